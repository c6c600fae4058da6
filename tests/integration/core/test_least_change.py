"""A fit changes the network little: within twice AddNode's minimum, and to a local minimum on its graph."""

from functools import cache

import numpy as np
import pytest

import bayeskeep as bk
from networks.core.inference import joint
from tests.integration.core.cases import feasible, on, read_off, residual, weak_chain
from tests.integration.core.optimiser import optimised_bits
from tests.support import oracle
from tests.support.constraints import perturbed
from tests.support.networks import garden, node, random_network, shared

ADDING = ["addnode-eipfp", "addnode-merge", "addnode-factorization"]
KINKED_TUBE = [on("BP", [0.44, 0.20, 0.36, 0.39, 0.21, 0.40], given="KINKEDTUBE")]
PUBLISHED = ["alarm", "andes", "asia", "child", "hailfinder", "hepar2", "insurance", "sachs", "water", "win95pts"]

read = cache(bk.read)


def one_node_given_another(network, rng):
    """Each row is mixed with a tenth of a random one, which moves it by a few points. Zeros stay zero."""
    pair = rng.choice(sorted(each.name for each in network if each.width > 1), 2, replace=False).tolist()
    table = joint(network, pair)
    noise = rng.dirichlet(np.ones(table.shape[1]), len(table)) * (table > 0)
    with np.errstate(invalid="ignore"):
        rows = 0.9 * table / table.sum(1, keepdims=True) + 0.1 * noise / noise.sum(1, keepdims=True)
    return on(pair[1], [None if np.isnan(entry) else entry for entry in rows.ravel().tolist()], given=pair[0])


def small_case(seed):
    """One to three joint constraints that the graph can hold, a quarter of them on tables with zeros."""
    rng = np.random.default_rng(seed)
    network = random_network(seed, nodes=5, max_parents=2, zeros=0.15 * (seed % 4 == 0))
    truth = oracle.joint(perturbed(network, rng, [0.3, 0.5, 1][seed % 3]))
    return network, read_off(network, truth, rng, rng.integers(1, 4))


@pytest.mark.parametrize("method", ADDING)
def test_a_weak_path_gets_a_node_and_leaves_the_tables_along_it_alone(method):
    network = read(shared("networks/alarm.bif.gz"))
    result = bk.integrate(network, KINKED_TUBE, method)
    assert result.incident.inconsistent == []
    assert result.i_divergence == pytest.approx(0.0005, abs=5e-5)
    assert bk.query(result.network, {"CO": "NORMAL", "TPR": "NORMAL"})["BP"]["LOW"] == pytest.approx(0.1, abs=0.005)
    assert f"Added nodes need only {result.minimum:.3g} bits" in result.additions[0].reasons["R"]


@pytest.mark.slow
def test_one_node_given_another_stays_within_the_limit_on_published_networks():
    paths = [shared(f"networks/{name}.bif.gz") for name in PUBLISHED] * 6
    paths += sorted(shared("literature").glob("*.json.gz"))
    in_tables = 0
    for seed, path in enumerate(paths):
        network = bk.accept_fillers(read(path))
        stated = one_node_given_another(network, np.random.default_rng(seed))
        result, least = (bk.integrate(network, [stated], method) for method in ("addnode-eipfp", "addnode"))
        assert result.i_divergence <= 2 * least.i_divergence + 0.001, (path.name, seed)
        assert result.residual <= 1e-6, (path.name, seed)
        conditions = [joint(each, stated["given"]) for each in (result.network, network)]
        np.testing.assert_allclose(*conditions, rtol=0, atol=2e-6, err_msg=f"{path.name}, {seed}")
        in_tables += not result.added_nodes
    assert len(paths) >= 150
    assert in_tables >= 30


@pytest.mark.parametrize("method", ADDING)
def test_constraints_of_every_kind_stay_within_the_limit(method):
    for seed in range(60):
        network, stated, _ = feasible(seed, conditional=0.5, grouped=0.3, partial=0.2)
        moved, least = (
            oracle.divergence(oracle.joint(bk.integrate(network, stated, each).network), oracle.joint(network))
            for each in (method, "addnode")
        )
        assert moved <= 2 * least + 0.001, seed


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:This fit changes the network")
@pytest.mark.parametrize("method", ["addnode-eipfp", "eipfp"])
def test_table_fits_end_within_a_hundredth_of_a_general_optimiser(method):
    near = 0
    for seed in range(100):
        network, stated = small_case(seed)
        result = bk.integrate(network, stated, method)
        best = optimised_bits(result.network, {tuple(c["variables"]): c["table"] for c in stated})
        near += np.isfinite(best) and result.i_divergence <= 1.01 * best + 1e-7
    assert near >= 98


def test_only_the_costly_constraint_gets_a_node():
    network = weak_chain().with_nodes([node("D", "yes no", [0.5, 0.5])])
    result = bk.integrate(network, [on("A C", [0.26, 0.24, 0.24, 0.26]), on("D", [0.48, 0.52], "S")])
    assert result.added_nodes == ["constraint_R"]
    assert result.network["B"] is network["B"]
    np.testing.assert_allclose(result.network["D"].table, [0.48, 0.52])


def test_tables_that_meet_the_constraints_past_the_limit_are_not_kept():
    result = bk.integrate(weak_chain(), [on("A C", [0.2545, 0.2455, 0.2455, 0.2545])])
    assert "changed the network too much, by" in result.additions[0].reasons["R"]


def test_a_method_without_nodes_is_flagged_past_the_limit():
    stated = [on("A C", [0.26, 0.24, 0.24, 0.26])]
    with pytest.warns(UserWarning, match=r"changes the network by 0\.0\d+ bits, where added nodes would need only"):
        forced = bk.integrate(weak_chain(), stated, "eipfp")
    assert forced.beyond_limit
    assert forced.limit == pytest.approx(2 * bk.integrate(weak_chain(), stated, "addnode").i_divergence + 0.001)
    assert not bk.integrate(weak_chain(), stated).beyond_limit
    flagged = [row["method"] for row in bk.compare_methods(weak_chain(), stated) if row["beyond_limit"]]
    assert flagged == ["eipfp", "eipfp-smooth"]


@pytest.mark.parametrize("method", ["addnode-eipfp", "eipfp"])
def test_a_condition_that_no_other_constraint_moves_stays_where_it_was(method):
    stated = [on("wet", [0.3, 0.7, 0.9, 0.1], given="season"), on("slippery", [0.5, 0.5, 0.1, 0.9], "S", given="wet")]
    fitted = bk.integrate(garden(), stated, method).network
    assert residual(fitted, stated) <= 1e-6
    assert oracle.marginal(fitted, ["season"])[0] == pytest.approx(0.6, abs=1e-6)
