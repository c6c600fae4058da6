"""Reading and writing network files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from bayeskeep.library.values import AnyNetwork, as_network
from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.formats import Reading, Topic, export_notices, read_bytes, write_chunks
from networks.core.network import Network

AnyPath = str | PathLike[str]


def read(path: AnyPath, encoding: str | None = None) -> Network:
    """Read a network from a BIF, XMLBIF, XDSL, NET, DNE or JSON file, which may be gzipped.

    The file's content decides its format. Give an `encoding`, such as `"gbk"`, if the file is neither Unicode nor
    Windows-1252 and does not declare its own. It warns where it has to guess what the file means. For all that was
    normalised or left out, use `read_with_report`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bk.write(bk.example(), "clinic.bif.gz")
    >>> bk.read("clinic.bif.gz")["fever"].outcomes
    ('none', 'mild', 'high')
    """
    reading = read_with_report(path, encoding)
    for note in reading.report:
        if note.topic is Topic.INTERPRETED or any(row.has_wrong_sum for row in note.rows):
            warnings.warn(f"{path}: {note}", stacklevel=2)
    return reading.network


def read_with_report(path: AnyPath, encoding: str | None = None) -> Reading:
    """Read a network as `read` does, and also report what was normalised, interpreted, not assessed or not kept.

    The result has the `network`, and the `report` as a tuple of notes.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> from pathlib import Path
    >>> text = "variable rain { type discrete [2] { yes, no }; } probability (rain) { table 20, 80; }"
    >>> _ = Path("rain.bif").write_text(text)
    >>> bk.read_with_report("rain.bif").report[0].message
    '"rain" has 1 row in percent.'
    """
    with reaching(path) as file:
        if file.stat().st_size > limits.UNPACKED_BYTES:
            raise TooLarge(f"{path}: A file has at most {limits.UNPACKED_BYTES // limits.MIB} MiB.")
        return read_bytes(file.read_bytes(), file.name, encoding)


def write(network: AnyNetwork, path: AnyPath, unfolded: bool = False) -> None:
    """Write a network to a file, in the format that the path's extension names.

    The extensions are `.json`, `.bif`, `.xmlbif`, `.xdsl`, `.net` and `.dne`, each with or without `.gz`. Only JSON
    keeps constraints, origins and saved cases. For the other formats, the nodes that a fit added are folded into
    ordinary tables, so that other tools show the same probabilities. With `unfolded` they stay, and must be observed in
    that tool. A warning names what the format leaves out, and any tool that is known to misread it.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bk.write(bk.example(), "clinic.net")
    >>> bk.query(bk.read("clinic.net")) == bk.query(bk.example())
    True
    """
    if notices := write_with_notices(as_network(network), path, unfolded):
        warnings.warn(" ".join(notices), stacklevel=2)


def write_with_notices(network: Network, path: AnyPath, unfolded: bool) -> list[str]:
    """Write the file, and return its `export_notices`."""
    chunks = write_chunks(network, name := Path(path).name, unfolded=unfolded)
    with reaching(path) as file, file.open("wb") as opened:
        opened.writelines(chunks)
    return export_notices(network, name, unfolded)


@contextmanager
def reaching(path: AnyPath) -> Iterator[Path]:
    try:
        yield Path(path)
    except OSError as error:
        raise Error(f"{path}: {error.strerror}.") from None
