import numpy as np
import pytest

import bayeskeep as bk
from groundwork import limits
from groundwork.errors import TooLarge
from networks.core.folding import fold
from networks.core.inference import joint
from networks.core.network import Network
from networks.core.origins import Origin, origins_of
from networks.core.validation import checked
from tests.support import oracle
from tests.support.constraints import overlapping, weighted
from tests.support.networks import garden, node, random_network, shared


def arcs(network):
    return {(parent, node.name) for node in network for parent in node.parents}


def test_folding_is_exact():
    for seed in range(200):
        rng, network = np.random.default_rng(seed), random_network(seed, nodes=7, zeros=0.2 * (seed % 2))
        scopes = [tuple(rng.choice(list(network.nodes), rng.integers(1, 4), replace=False).tolist()) for _ in range(3)]
        fitted = weighted(network, {scope: rng.random(network.sizes(scope)) for scope in scopes})
        folded = checked(fold(fitted))
        assert (list(folded.nodes), folded.observed) == (list(network.nodes), {})
        assert arcs(folded) >= arcs(network)
        np.testing.assert_allclose(oracle.joint(folded), oracle.joint(fitted), rtol=1e-9, atol=0)


def test_a_network_without_added_nodes_is_itself():
    network = garden()
    assert fold(network) is network


def test_only_the_ancestors_change_and_they_are_stamped():
    network = garden()
    folded = fold(weighted(network, {("rain",): np.array([1.0, 2, 4])}))
    assert arcs(folded) == arcs(network)
    assert [node.name for node in folded if node is not network[node.name]] == ["season", "rain"]
    assert (origins_of(folded["rain"].origins) == Origin.FITTED).all()


def test_the_order_adds_the_fewest_arcs():
    """Folding the hub first would link all its spokes."""
    network = Network.of("star", [node(name, "x y", [0.5, 0.5]) for name in "ABCDE"])
    folded = fold(weighted(network, {("C", spoke): np.array([3.0, 1, 2, 5]) for spoke in "ABDE"}))
    assert len(arcs(folded)) == 4


def test_a_likelihood_that_cancels_adds_no_arc():
    network = garden()
    rows = [0.5, 0.5] * 6
    stated = [
        {"name": "R", "variables": ["wet"], "given": ["rain", "sprinkler"], "table": [*rows[:2], 0, 1, *rows[4:]]}
    ]
    folded = fold(bk.integrate(network, stated, "addnode").network)
    assert arcs(folded) == arcs(network)
    assert folded["rain"] is network["rain"]


def test_a_row_that_the_likelihood_rules_out_keeps_its_entries():
    folded = fold(weighted(garden(), {("season", "rain"): np.array([1.0, 2, 3, 0, 0, 0])}))
    assert folded["rain"].table[1].tolist() == garden()["rain"].table[1].tolist()


def test_a_table_past_the_limit_is_refused_with_the_alternative(monkeypatch):
    fitted = weighted(garden(), {("season", "sprinkler", "slippery"): np.arange(1.0, 9) ** 2 + 1})
    monkeypatch.setattr(limits, "TABLE_ENTRIES", 12)
    with pytest.raises(TooLarge, match=r'"slippery" a table of 16 entries.*with its added nodes instead'):
        fold(fitted)


def test_on_published_networks():
    alarm, barley = (bk.read(shared(f"networks/{name}.bif.gz")) for name in ("alarm", "barley"))
    stated = overlapping(alarm, 0, tilt=2)[:3]
    folded = fold(bk.integrate(alarm, stated, "addnode").network)
    for constraint in stated:
        np.testing.assert_allclose(joint(folded, constraint["variables"]).ravel(), constraint["table"], atol=1e-6)
    leaves = [name for name, children in barley.children.items() if not children][:3]
    rng = np.random.default_rng(0)
    with pytest.raises(TooLarge, match="Folding the added nodes"):
        fold(weighted(barley, {(leaf,): rng.random(barley[leaf].width) for leaf in leaves}))
