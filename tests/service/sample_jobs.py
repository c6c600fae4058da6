"""Follows a sample job on a real server."""

from pathlib import Path

from tests.jobs.samples import remote
from tests.support.programs import wait_for


class SampleJob:
    def __init__(self, server, account, **arguments):
        self.server, self.api = server, account.api
        self.id = server.call(remote.submit, account.username, arguments)

    def read(self):
        return self.api.get(f"jobs/{self.id}/").json()

    def pid(self):
        """The process that computes, once it has started."""
        return wait_for(lambda: self.read()["detail"].get("pid"))

    def ending(self):
        """The status, the attempts, and how many times a result was saved."""
        job = self.api.finished(self.id)
        return job["status"], job["attempt"], self.server.call(remote.times_saved, self.id)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True
