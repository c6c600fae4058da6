"""Every way of computing all the marginals gives the answers of brute force, and history never changes a bit."""

from dataclasses import replace

import numpy as np
import pytest

from groundwork.errors import Error
from networks.core.inference import Impossible, circuit, enumeration, marginals, posterior, probability, query, slicing
from tests.support import oracle
from tests.support.networks import garden, random_network


@pytest.fixture(params=["enumeration", "circuit", "merged circuit", "circuit and trunk", "trunk", "slicing"])
def each_way(request, monkeypatch):
    monkeypatch.setattr(circuit, "SMALL", {"circuit and trunk": 12, "trunk": 0}.get(request.param, 10_000))
    monkeypatch.setattr(circuit, "LEVEL_READS", {"circuit": 0, "merged circuit": 200}.get(request.param, 30))
    monkeypatch.setattr(enumeration, "MOST_NODES", 11 if request.param == "enumeration" else 0)
    monkeypatch.setattr(posterior, "HEAVY_TABLE", 0)
    monkeypatch.setattr(posterior, "MANY_FINDINGS", 0 if request.param == "slicing" else 2)
    monkeypatch.setattr(slicing, "MOST_COPIED", 12)


@pytest.mark.parametrize("seed", range(25))
def test_findings_and_likelihoods_agree_with_brute_force(seed, each_way):
    rng = np.random.default_rng(seed)
    network = random_network(seed, nodes=1 + seed % 9, zeros=seed % 3 * 0.3)
    if seed % 9 > 5:
        last = f"n{seed % 9}"
        network = replace(network, observed={last: f"o{oracle.marginal(network, [last]).argmax()}"})
    names = oracle.names(network)
    for share in (0.2, 0, 0.6, 1):
        evidence, joint = {}, oracle.joint(network)
        for axis in np.flatnonzero(rng.random(len(names)) < share):
            outcomes = network[names[axis]].outcomes
            if rng.random() < 0.5:
                weights = np.eye(len(outcomes))[chosen := rng.integers(len(outcomes))]
                evidence[names[axis]] = outcomes[chosen]
            else:
                weights = rng.permutation([0, 0.5, 3])[: len(outcomes)]
                evidence[names[axis]] = dict(zip(outcomes, weights.tolist(), strict=True))
            joint = joint * weights.reshape([-1 if other == axis else 1 for other in range(joint.ndim)])
        if not joint.any():
            with pytest.raises(Impossible):
                query(network, evidence)
            continue
        found, singly = query(network, evidence), marginals(network, evidence, names)
        for axis, name in enumerate(names):
            expected = np.einsum(joint, range(joint.ndim), [axis]) / joint.sum()
            np.testing.assert_allclose([list(found[name].values()), singly[name]], [expected] * 2, atol=1e-13)


def test_a_query_gives_the_same_bits_whatever_was_asked_before(each_way):
    network = random_network(3, nodes=30)
    cases = [{f"n{i}": "o1" for i in range(0, 30, step)} for step in (1, 2, 30, 7)] + [{}]
    assert [query(network, case) for case in cases * 2] == [query(replace(network), case) for case in cases] * 2


def test_a_network_with_zeros_gives_the_same_bits_once_those_are_dropped(monkeypatch):
    kept, only = [], circuit.Circuit.only
    monkeypatch.setattr(circuit.Circuit, "only", lambda self, is_kept: kept.append(is_kept) or only(self, is_kept))
    network = random_network(3, nodes=30, zeros=0.3)
    cases = [{name: max(found, key=found.get)} for name, found in query(replace(network)).items()]
    assert [query(network, case) for case in cases] == [query(replace(network), case) for case in cases]
    assert not kept[0].all()


def test_only_the_ratios_of_a_likelihood_matter():
    weak, strong = ({"wet": {"no": scale, "yes": 4 * scale}} for scale in (2**-900, 2**900))
    assert query(garden(), weak) == query(garden(), strong)
    wet = oracle.marginal(garden(), ["wet"])
    assert probability(garden(), weak) == pytest.approx(wet @ [1, 0.25])


@pytest.mark.parametrize(
    ("likelihood", "message"),
    [
        ({"yes": 0.8}, 'needs a number for every outcome, and lacks "no"'),
        ({"yes": 0, "no": 0}, "is 0 for every outcome"),
        ({"yes": -1, "no": 1}, '"wet" = "yes" must be 0 or more'),
        ({"yes": float("nan"), "no": 1}, "must be 0 or more"),
        ({"yes": "1", "no": 1}, "must be 0 or more"),
        ({"yes": 1, "no": 1, "maybe": 1}, 'has no outcome "maybe"'),
    ],
)
def test_a_likelihood_that_makes_no_sense_is_refused(likelihood, message):
    with pytest.raises(Error, match=message):
        query(garden(), {"wet": likelihood})
