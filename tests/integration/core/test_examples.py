"""The worked examples, and the published networks."""

import json
from functools import cache

import numpy as np
import pytest

import bayeskeep as bk
from networks.core.inference import joint
from tests.integration.core.cases import residual
from tests.support import oracle
from tests.support.constraints import overlapping
from tests.support.networks import shared


@cache
def examples():
    return json.loads(shared("examples/integration.json").read_text())


def test_every_example_has_a_test():
    assert len(examples()["cases"]) == 15


@pytest.mark.parametrize("index", range(15))
def test_example(index):
    case = examples()["cases"][index]
    network = bk.from_json(examples()["networks"][case["network"]])
    if "conflict" in case:
        with pytest.raises(bk.Conflict) as raised:
            bk.integrate(network, case["constraints"], case["method"])
        assert raised.value.constraints == case["conflict"]
        return
    result = bk.integrate(network, case["constraints"], case["method"])
    assert residual(result.network, case["constraints"]) <= 1e-6
    divergence = oracle.divergence(oracle.joint(result.network), oracle.joint(network))
    assert result.i_divergence == pytest.approx(divergence, abs=1e-10)
    for name, probability in case.get("first_outcome", {}).items():
        assert oracle.marginal(result.network, [name])[0] == pytest.approx(probability, abs=case["tolerance"])
    if "added_nodes" in case:
        assert len(result.added_nodes) == case["added_nodes"]
    if "i_divergence" in case:
        assert divergence == pytest.approx(case["i_divergence"], abs=case["tolerance"])
    if "i_divergence_at_most" in case:
        assert divergence <= case["i_divergence_at_most"]


@pytest.mark.parametrize(
    "name", ["child", "alarm", "insurance", "hailfinder", "hepar2", "win95pts", "pathfinder", "munin"]
)
def test_five_overlapping_constraints_on_a_published_network(name):
    network = bk.read(shared(f"networks/{name}.bif.gz"))
    for seed, tilt in ((0, 0), (1, 2)):
        stated = overlapping(network, seed, tilt)
        for method in ("addnode-eipfp", "addnode-merge", "addnode-factorization", "addnode"):
            fitted = bk.integrate(network, stated, method).network
            for constraint in stated:
                found = joint(fitted, constraint["variables"]).ravel()
                np.testing.assert_allclose(found, constraint["table"], rtol=0, atol=1e-6)


def test_large_tables_are_fitted_where_sweeps_suffice_and_get_nodes_where_steps_would_be_slow():
    network = bk.read(shared("networks/barley.bif.gz"))
    stated = overlapping(network, 5000, tilt=0)
    assert "would take too long" in next(iter(bk.integrate(network, stated).additions[0].reasons.values()))
    width = network["udb"].width
    shares = 0.9 * joint(network, ["udb"]) + 0.1 / width
    assert bk.integrate(network, [{"name": "R", "variables": ["udb"], "table": shares.tolist()}]).added_nodes == []
