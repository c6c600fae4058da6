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
    """Made here, since SQLite would make it readable by all. Its journal files copy this file's permissions."""
    path = directory() / "bayeskeep.sqlite3"
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path


def secret_key() -> str:
    path = directory() / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
