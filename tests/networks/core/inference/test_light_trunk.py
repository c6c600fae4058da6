"""Networks whose tables all fit in the circuit, while their loops do not."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from analysis.core.gradients import by_circuit
from analysis.core.steepest_entries import steepest_entries
from networks.core.inference import Impossible, circuit, enumeration, posterior, query
from networks.core.inference.compiled import compiled
from networks.core.inference.trunk import LightTrunk
from tests.support import oracle
from tests.support.finite_differences import difference
from tests.support.grid_networks import grid
from tests.support.networks import node


@pytest.fixture
def network(monkeypatch):
    monkeypatch.setattr(circuit, "SMALL", 8)
    monkeypatch.setattr(enumeration, "MOST_NODES", 0)
    monkeypatch.setattr(posterior, "MANY_FINDINGS", 2)
    square = grid(3)
    rows = square["n1_1"].table.copy()
    rows[0] = 1, 0
    made = square.with_nodes([replace(square["n1_1"], table=rows), node("coin", "heads tails", [0.4, 0.6])])
    assert isinstance(compiled(made).propagation().trunk, LightTrunk)
    return made


CASES = [{}, {"n2_2": "a"}, {"n0_1": "a", "n2_1": "b", "coin": "tails"}, {"n1_1": "b", "n2_0": "a"}]


def test_marginals_agree_with_brute_force_on_the_recording_pass_and_on_later_ones(network):
    for evidence in CASES * 2:
        for name, found in query(network, evidence).items():
            np.testing.assert_allclose(list(found.values()), oracle.marginal(network, [name], evidence), atol=1e-14)
    assert [query(network, case) for case in CASES] == [query(replace(network), case) for case in CASES]


def test_impossible_findings_are_named(network):
    with pytest.raises(Impossible, match="n0_1 = a and n1_1 = b cannot hold together"):
        query(network, {"n0_1": "a", "n2_2": "a", "n1_1": "b"})


def test_threads_get_their_own_answers(network):
    expected = [query(network, case) for case in CASES] * 200
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda case: query(network, case), CASES * 200)) == expected


@pytest.mark.parametrize("evidence", CASES)
def test_derivatives_are_the_finite_differences(network, evidence):
    assert by_circuit(network, {}, "n1_2", np.eye(2), ["n1_2"], network.nodes.keys())
    for entry in steepest_entries(network, "n1_2", "a", evidence, limit=None):
        expected = difference(lambda other: oracle.marginal(other, ["n1_2"], evidence)[0], network, entry)
        assert entry.derivative == pytest.approx(expected, rel=1e-5, abs=1e-6), entry
