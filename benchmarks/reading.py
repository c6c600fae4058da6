"""Reading a BIF file from disk, with the one parser for all dialects, checks and import report included."""

from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
import pyagrum

from benchmarks.harness import Row, bif_path, side_by_side
from networks.core.formats import read_bytes
from networks.core.network import Network


def rows(networks: list[str]) -> Iterator[Row]:
    measurements = [
        side_by_side(name, repeat(bif_path(name), 50), _ours, [_theirs], _check, seconds=2) for name in networks
    ]
    yield Row("Reading BIF", "pyagrum.loadBN", measurements, mean_target=1)


def _ours(path: Path) -> Network:
    return read_bytes(path.read_bytes(), path.name).network


def _theirs(path: Path) -> pyagrum.BayesNet:
    return pyagrum.loadBN(str(path))


def _check(ours: Network, theirs: pyagrum.BayesNet) -> None:
    assert set(ours.nodes) == theirs.names()
    for node in ours:
        table = theirs.cpt(node.name).reorganize([node.name, *reversed(node.parents)]).toarray()
        # The peer keeps single precision, and does not normalise.
        assert np.allclose(node.table, table, rtol=0, atol=1e-5), node.name
