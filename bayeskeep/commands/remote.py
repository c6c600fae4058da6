"""The commands `pull` and `push`, which move a network between a file and a server through REST.

The token comes from the environment or a prompt, so it is in no file and no list of processes. It goes only to the
address on the command line: no file names a server, and no redirect is followed. It leaves this machine unencrypted
only if the user says so.
"""

import re
import sys
from itertools import count
from pathlib import Path
from typing import Any

import click
import requests

from bayeskeep.commands.options import FILE, encoding_option
from groundwork import environment
from groundwork.errors import Error
from networks.core.formats import export_notices, format_named, read_bytes
from networks.core.formats.registry import NATIVE
from networks.core.formats.version_tag import VersionTag

TIMEOUTS = 10, 900
"""Seconds to connect, and to wait while the server writes or compares a large file."""
_ADDRESS = re.compile(r"(https?://[^\s@?#]+?)/(?:api/v1/)?networks/([0-9a-f-]{36})(?:[/?#]\S*)?")
_IN_THE_CLEAR = re.compile(r"http://(?!(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?/)")

http_option = click.option("--allow-http", is_flag=True, help="Send the token unencrypted to another machine.")


@click.command()
@click.argument("address")
@click.argument("file", type=FILE)
@click.option("--version", type=click.IntRange(1), help="By default the latest.")
@http_option
def pull(address: str, file: Path, version: int | None, allow_http: bool) -> None:
    """Write a version of the network at ADDRESS to FILE.

    ADDRESS is that of the network's page. The token is read from BAYESKEEP_TOKEN.
    If FILE has been edited since it was pulled, it is first renamed to FILE.1.bak.
    """
    format = format_named(file.name).name + ".gz" * (file.suffix.lower() == ".gz")
    remote = _Remote(address, allow_http)
    version = version or remote.json("GET", "")["version"]
    content = remote.download(format, version)
    if file.is_file() and (held := file.read_bytes()) != content and not _is_as_pulled(held, format, remote):
        backups = (file.with_name(f"{file.name}.{number}.bak") for number in count(1))
        kept = file.rename(next(backup for backup in backups if not backup.exists()))
        click.echo(f"{file} may have had edits, so it is kept as {kept}.")
    file.write_bytes(content)
    if format_named(file.name) is not NATIVE:  # Only JSON shows what the file lacks.
        whole = read_bytes(remote.download(NATIVE.name, version)).network
        for notice in export_notices(whole, file.name):
            click.echo(notice)
    click.echo(f"Wrote version {version} to {file}.")


@click.command()
@click.argument("address")
@click.argument("file", type=FILE)
@click.option("--version", type=click.IntRange(1), help="The version that FILE came from, if it no longer records it.")
@encoding_option
@http_option
def push(address: str, file: Path, version: int | None, encoding: str | None, allow_http: bool) -> None:
    """Open a change request at ADDRESS with the edits made to FILE since it was pulled.

    What others have merged meanwhile stays. If the edits conflict with it, the status is 1.
    """
    upload, fields = {"file": (file.name, file.read_bytes())}, {"version": version, "encoding": encoding}
    remote = _Remote(address, allow_http)
    reply = remote.json("POST", "returned-file/", files=upload, data=fields)
    for sentence in reply.get("cases", ()):
        click.echo(sentence)
    if not (change := reply["change"]):
        click.echo(f"{file} has no new edits of the network, so no request is needed.")
        return
    click.echo(f"Opened change request #{change['number']}: {remote.page}changes/{change['number']}/")
    if change["is_behind"]:
        raise Error(
            f"The edits conflict with what was merged after version {change['base']}, so the request cannot merge yet. "
            "Settle that on its page, or close it, pull, and edit again."
        )


class _Remote:
    """One network on a server."""

    def __init__(self, address: str, allow_http: bool) -> None:
        if not (found := _ADDRESS.fullmatch(address)):
            raise Error("Give the address of a network's page, such as https://example.org/networks/ID/.")
        if _IN_THE_CLEAR.match(address) and not allow_http:
            raise Error("Over http://, anyone on the way could read the token. Use https://, or else --allow-http.")
        self.server, id = found.groups()
        self.page, self._api = f"{self.server}/networks/{id}/", f"{self.server}/api/v1/networks/{id}/"
        self._token = _token()

    def json(self, method: str, path: str, **options: Any) -> Any:
        try:
            return self.call(method, path, **options).json()
        except requests.JSONDecodeError:
            raise Error(f"{self.server} does not answer as BayesKeep does. Check the address.") from None

    def download(self, format: str, version: int | str) -> bytes:
        return self.call("GET", "download/", params={"format": format, "version": version}).content

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        try:
            reply = requests.request(
                method, self._api + path, auth=self._signed, allow_redirects=False, timeout=TIMEOUTS, **options
            )
        except requests.RequestException as error:
            raise Error(f"The call to {self.server} failed: {error}") from None
        if reply.status_code >= 300:
            raise Error(self._refusal(reply))
        return reply

    def _signed(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        """Add the token. A plain header would give way to any entry for the host in `.netrc`."""
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _refusal(self, reply: requests.Response) -> str:
        if reply.is_redirect:
            target = reply.headers["Location"]
            return f"{self.server} redirects to {target}, and the token is not sent on. Give the final address."
        try:
            error = reply.json()["error"]
            return error["message"] + " Use --version." * (error["detail"] == {"needs": "version"})
        except (ValueError, KeyError, TypeError):
            return f"{self.server} answered {reply.status_code} {reply.reason}."


def _is_as_pulled(content: bytes, format: str, remote: _Remote) -> bool:
    """Whether the server would write the same file for the version that it records."""
    try:
        version = VersionTag.read(read_bytes(content).record).version
        return remote.download(format, version) == content
    except Error:
        return False


def _token() -> str:
    token = environment.text("BAYESKEEP_TOKEN").strip()
    if not token and sys.stdin.isatty():
        token = click.prompt("API token", hide_input=True, err=True).strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise Error("Set BAYESKEEP_TOKEN to an API token. You can make one under your name in the pages.")
    return token
