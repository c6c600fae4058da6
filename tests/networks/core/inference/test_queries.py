import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from groundwork.errors import Error, TooLarge
from networks.core.inference import Impossible, families, joint, marginals, probability, query
from networks.core.network import Network
from tests.support import oracle
from tests.support.networks import garden, node, random_network


def possible_evidence(network, rng, count=3):
    """Findings that agree with one possible cell of the joint. Some allow a second outcome."""
    table = oracle.joint(network)
    cell = rng.choice(np.argwhere(table > 0))
    found = {name: network[name].outcomes[i] for name, i in zip(oracle.names(network), cell, strict=True)}
    chosen = rng.permutation(list(found))[: rng.integers(count + 1)].tolist()
    return {name: [found[name], "o0"] if rng.random() < 0.3 else found[name] for name in chosen}


def brute_probability(network, evidence):
    masks = [np.isin(network[name].outcomes, found) for name, found in evidence.items()]
    return oracle.marginal(network, list(evidence))[np.ix_(*masks)].sum()


def assert_query_is_right(network, evidence):
    found = query(network, evidence)
    assert list(found) == oracle.names(network)
    for name, distribution in found.items():
        assert tuple(distribution) == network[name].outcomes
        assert {type(p) for p in distribution.values()} == {float}
        np.testing.assert_allclose(list(distribution.values()), oracle.marginal(network, [name], evidence), atol=1e-13)


@pytest.mark.parametrize("seed", range(60))
def test_every_question_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    network = random_network(seed, nodes=1 + seed % 8, zeros=seed % 3 * 0.4)
    if seed % 8 > 4:
        last = f"n{seed % 8}"
        network = replace(network, observed={last: f"o{oracle.marginal(network, [last]).argmax()}"})
    names = oracle.names(network)
    for _ in range(3):
        evidence = possible_evidence(network, rng)
        assert_query_is_right(network, evidence)
        some = rng.permutation(names)[:3].tolist()
        np.testing.assert_allclose(
            joint(network, some, evidence), oracle.marginal(network, some, evidence), strict=True
        )
        for name, found in [*marginals(network, evidence).items(), *marginals(network, evidence, some).items()]:
            np.testing.assert_allclose(found, oracle.marginal(network, [name], evidence), strict=True)
        for name, found in families(network, names, evidence).items():
            np.testing.assert_allclose(found, oracle.marginal(network, [*network[name].parents, name], evidence))
        assert probability(network, evidence) == pytest.approx(brute_probability(network, evidence))


@pytest.mark.parametrize("seed", range(30))
def test_impossible_evidence_names_a_clash_from_which_no_finding_can_be_dropped(seed):
    network = random_network(seed, nodes=7, zeros=0.6)
    cell = np.random.default_rng(seed).choice(np.argwhere(oracle.joint(network) == 0))
    evidence = {name: f"o{i}" for name, i in zip(network.nodes, cell, strict=True)}
    with pytest.raises(Impossible) as refusal:
        query(network, evidence)
    clash = refusal.value.nodes
    assert probability(network, evidence) == brute_probability(network, {name: evidence[name] for name in clash}) == 0
    for fewer in combinations(clash, len(clash) - 1):
        assert brute_probability(network, {name: evidence[name] for name in fewer}) > 0


def test_the_message_of_a_clash_leaves_other_findings_out():
    with pytest.raises(Error, match="the findings wet = yes, rain = none and sprinkler = off cannot hold together"):
        joint(garden(), ["season"], {"wet": "yes", "slippery": "no", "rain": "none", "sprinkler": "off"})


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"rian": "none"}, 'no node "rian". Did you mean "rain"'),
        ({"rain": "some"}, '"rain" has no outcome "some"'),
        ({"rain": ["none", "some"]}, '"rain" has no outcome "some"'),
        ({"rain": 0}, 'finding on "rain" must be the name of an outcome'),
        ({"rain": None}, 'finding on "rain" must be'),
        ({"rain": []}, 'finding on "rain" must be'),
        ({"rain": [0.2, 0.3, 0.5]}, 'finding on "rain" must be'),
        ({3: "none"}, 'no node "3"'),
        ({"slippery": "no"}, '"slippery" is an added node'),
        (["rain"], "must map nodes to outcomes"),
        ("", "must map nodes to outcomes"),
    ],
)
def test_bad_evidence_is_refused(evidence, message):
    with pytest.raises(Error, match=message):
        query(replace(garden(), observed={"slippery": "yes"}), evidence)


def test_a_joint_names_each_variable_once():
    with pytest.raises(Error, match='"rain" more than once'):
        joint(garden(), ["rain", "wet", "rain"])


def test_networks_with_nothing_to_sum():
    assert query(Network.of("empty", [])) == {}
    assert query(Network.of("constant", [node("a", "only", [1])]), {"a": "only"}) == {"a": {"only": 1}}
    assert joint(garden(), []) == probability(garden(), {}) == 1


@pytest.mark.parametrize("agreeing", [600, 1199])
def test_a_thousand_findings_do_not_underflow_even_where_they_pull_both_ways(agreeing):
    signs = [node(f"sign {i}", "yes no", [[0.99, 0.01], [0.01, 0.99]], ["cause"]) for i in range(1199)]
    network = Network.of("signs", [node("cause", "yes no", [0.5, 0.5]), *signs])
    evidence = {sign.name: "yes" if i < agreeing else "no" for i, sign in enumerate(signs)}
    expected = [0.99, 0.01] if agreeing == 600 else [1, 0]
    np.testing.assert_allclose(list(query(network, evidence)["cause"].values()), expected)
    np.testing.assert_allclose(joint(network, ["cause"], evidence), expected)


@pytest.mark.parametrize("settled", [False, True])
def test_findings_that_pull_both_ways_beyond_the_range_of_any_float_are_weighed_exactly(settled):
    """Each half of the signs favours the cause at its end of an exact link by 1e6000."""
    link = node("copy", "yes no", [[1, 0], [0, 1]], ["cause"])
    table = [[1, 1e-300], [1e-300, 1]]
    signs = [node(f"{parent} {i}", "yes no", table, [parent]) for parent in ("cause", "copy") for i in range(20)]
    network = Network.of("signs", [node("cause", "yes no", [0.3, 0.7]), link, *signs])
    evidence = {sign.name: "yes" if sign.parents == ("cause",) else "no" for sign in signs}
    if settled:
        evidence = {name: outcome for name, outcome in evidence.items() if outcome == "yes"} | {"copy": "no"}
    expected = [0, 1] if settled else [0.3, 0.7]
    np.testing.assert_allclose(list(query(network, evidence)["cause"].values()), expected, atol=1e-10)
    np.testing.assert_allclose(joint(network, ["copy", "cause"], evidence), np.diag(expected), atol=1e-10)


@pytest.mark.parametrize("seed", range(16))
def test_the_contraction_in_logarithms_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr("networks.core.inference.logarithms.RARE", np.inf)
    network = random_network(seed, nodes=1 + seed % 8, zeros=seed % 3 * 0.4)
    evidence, some = possible_evidence(network, np.random.default_rng(seed)), oracle.names(network)[::-3]
    assert_query_is_right(network, evidence)
    np.testing.assert_allclose(joint(network, some, evidence), oracle.marginal(network, some, evidence), strict=True)
    assert probability(network, evidence) == pytest.approx(brute_probability(network, evidence))


def test_the_contraction_in_logarithms_follows_an_annealed_tree(monkeypatch):
    network, evidence = pairs(18), {"0 1": "yes", "5 9": "no"}
    expected = marginals(network, evidence)
    monkeypatch.setattr("networks.core.inference.logarithms.RARE", np.inf)
    for name, found in marginals(network, evidence).items():
        np.testing.assert_allclose(found, expected[name])


def test_a_long_chain_needs_no_recursion():
    links = [node(f"n{i + 1}", "a b", [[0.9999, 0.0001], [0.0001, 0.9999]], [f"n{i}"]) for i in range(5000)]
    network = Network.of("chain", [node("n0", "a b", [0.5, 0.5]), *links])
    assert query(network, {"n5000": "a"})["n0"]["a"] == pytest.approx((1 + 0.9998**5000) / 2)


def pairs(causes):
    """A sign for every two causes: too much for one tree, although each sign has only two ancestors."""
    table = [[[0.9, 0.1], [0.6, 0.4]], [[0.5, 0.5], [0.2, 0.8]]]
    signs = [node(f"{a} {b}", "yes no", table, [f"c{a}", f"c{b}"]) for a, b in combinations(range(causes), 2)]
    return Network.of("pairs", [*(node(f"c{i}", "yes no", [0.5, 0.5]) for i in range(causes)), *signs])


@pytest.mark.parametrize("causes", [26, 40])
def test_a_network_too_costly_or_too_large_for_one_tree_is_answered_in_parts(causes):
    found = query(pairs(causes), {"0 1": "yes"})
    assert found["c0"]["yes"] == pytest.approx(1.5 / 2.2)
    assert found["12 13"]["yes"] == pytest.approx(0.55)


def test_what_no_part_can_answer_is_refused():
    network = pairs(45)
    with pytest.raises(TooLarge, match="the limit is"):
        query(network, {sign.name: "yes" for sign in network if sign.parents})
    with pytest.raises(TooLarge):
        joint(network, list(network.nodes)[:70])


def test_threads_share_a_network():
    network, rng = random_network(1, nodes=8), np.random.default_rng(0)
    cases = [possible_evidence(network, rng) for _ in range(100)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda evidence: query(network, evidence), cases))
    assert found == [query(replace(network), evidence) for evidence in cases]


def test_changing_an_answer_changes_no_later_one():
    network = garden()
    marginals(network)["rain"][:] = 0
    families(network, ["season"])["season"][:] = 0
    assert_query_is_right(network, {})


def test_a_query_does_not_keep_its_network_alive():
    network = garden()
    query(network)
    reference = weakref.ref(network)
    del network
    gc.collect()
    assert reference() is None
