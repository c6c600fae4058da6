"""Reading and writing network files."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from bayeskeep.library.values import AnyNetwork, as_network
from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.formats import Reading, read_bytes, write_chunks
from networks.core.network import Network

AnyPath = str | PathLike[str]


def read(path: AnyPath, encoding: str | None = None) -> Network:
    """The network in a file of any supported format, gzipped or not.

    Give an `encoding`, such as `"gbk"`, if the file is neither Unicode nor Windows-1252 and does not declare its own.
    """
    return read_with_report(path, encoding).network


def read_with_report(path: AnyPath, encoding: str | None = None) -> Reading:
    """The `.network`, and a `.report` of what was normalised, not assessed or not kept."""
    with _reaching(path) as file:
        if file.stat().st_size > limits.UNPACKED_BYTES:
            raise TooLarge(f"{path}: A file has at most {limits.UNPACKED_BYTES // limits.MIB} MiB.")
        return read_bytes(file.read_bytes(), file.name, encoding)


def write(network: AnyNetwork, path: AnyPath, unfolded: bool = False) -> None:
    """Write the format that the path's extension names. `unfolded` keeps added nodes in other tools' formats."""
    chunks = write_chunks(as_network(network), Path(path).name, unfolded=unfolded)
    with _reaching(path) as file, file.open("wb") as opened:
        opened.writelines(chunks)


@contextmanager
def _reaching(path: AnyPath) -> Iterator[Path]:
    try:
        yield Path(path)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}.") from None
