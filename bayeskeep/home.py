"""The directory where an instance keeps its SQLite database and its secret, readable by their owner alone."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_dir


def directory() -> Path:
    home = Path(os.environ.get("BAYESKEEP_HOME") or user_data_dir("bayeskeep")).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def database() -> Path:
    """The SQLite file. It is created here, since SQLite would make it and its journals readable by all."""
    path = directory() / "bayeskeep.sqlite3"
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path


def remember_port(port: int) -> None:
    """Notes where the server listens, so that a link that another command prints leads there."""
    path = directory() / "port"
    path.touch(mode=0o600)
    path.write_text(str(port))


def remembered_port() -> int | None:
    with suppress(FileNotFoundError, ValueError):
        return int((directory() / "port").read_text())
    return None


def secret_key() -> str:
    """The instance's secret key, which is generated on first use."""
    path = directory() / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=path.parent) as partial, suppress(FileExistsError):
            partial.write(secrets.token_urlsafe(50))
            partial.flush()
            os.fsync(partial.fileno())
            os.link(partial.name, path)
    return path.read_text().strip()
