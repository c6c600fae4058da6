"""Seeded trials of studies on published networks. `pytest -s` prints the figures of docs/methods-integration.md."""

from functools import cache

import numpy as np
import pytest

import bayeskeep as bk
from networks.core.inference import joint
from networks.core.inference.separation import d_separated
from tests.support.constraints import perturbed
from tests.support.networks import shared

NAMES = ("alarm", "insurance", "hepar2")


@cache
def published(name):
    return bk.read(shared(f"networks/{name}.bif.gz"))


def trials(count, salt):
    for seed in range(count):
        yield published(NAMES[seed % 3]), np.random.default_rng([salt, seed])


def pair_of(network, rng):
    return rng.choice(sorted(network.nodes), 2, replace=False).tolist()


def sample(pair, table, n, rng, name="S"):
    counts = rng.multinomial(n, table.ravel() / table.sum())
    return {"name": name, "variables": pair, "table": (counts / n).tolist(), "n": n}


def exact(study):
    return {key: value for key, value in study.items() if key != "n"}


def distance(network, truth, studies):
    """The mean total variation between the two networks' tables of the studies' nodes."""
    return np.mean([abs(joint(network, s["variables"]) - joint(truth, s["variables"])).sum() / 2 for s in studies])


@pytest.mark.parametrize("count", [21, pytest.param(200, marks=pytest.mark.slow)])
def test_samples_of_the_network_itself_rarely_add_a_node_and_never_distort_it(count):
    added = 0
    for network, rng in trials(count, 1):
        pair = pair_of(network, rng)
        study = sample(pair, joint(network, pair), int(rng.choice([20, 50, 200, 1500])), rng)
        result, least = bk.integrate(network, [study]), bk.integrate(network, [study], "addnode")
        assert result.i_divergence <= 2 * least.i_divergence + 0.001, study
        added += bool(result.added_nodes)
    print(f"{added} of {count} got a node")
    assert added <= 0.05 * count


@pytest.mark.parametrize("count", [21, pytest.param(200, marks=pytest.mark.slow)])
def test_large_samples_with_a_dependency_that_the_arcs_lack_add_a_node(count):
    """The truth has an odds ratio of 4 between the commonest outcomes of two d-separated nodes, neither above 0.9."""
    added = 0
    for network, rng in trials(count, 2):
        marginals = bk.query(network)
        while not d_separated(network, *(pair := pair_of(network, rng))) or any(
            max(marginals[name].values()) > 0.9 for name in pair
        ):
            pass
        table = joint(network, pair).copy()
        rows, columns = (np.where(totals == totals.max(), 1, -1) for totals in (table.sum(1), table.sum(0)))
        study = sample(pair, table * 4 ** (np.outer(rows, columns) / 4), 1500, rng)
        added += bool(bk.integrate(network, [study]).added_nodes)
    print(f"{added} of {count} got a node")
    assert added >= 0.95 * count


@pytest.mark.parametrize("count", [9, pytest.param(30, marks=pytest.mark.slow)])
def test_a_study_of_a_changed_network_comes_nearer_to_it_weighed_than_exact_or_ignored(count):
    distances = []
    for network, rng in trials(count, 3):
        truth, pair = perturbed(network, rng, spread=1), pair_of(network, rng)
        study = sample(pair, joint(truth, pair), int(rng.integers(20, 201)), rng)
        ways = bk.integrate(network, [study]).network, bk.integrate(network, [exact(study)]).network, network
        distances.append([distance(way, truth, [study]) for way in ways])
    weighed, as_exact, ignored = np.mean(distances, axis=0)
    print(f"weighed {weighed:.4f}, exact {as_exact:.4f}, ignored {ignored:.4f}")
    assert weighed < min(as_exact, ignored)


@pytest.mark.slow
def test_thirty_overlapping_studies_together_come_nearer_too():
    network, rng = published("hepar2"), np.random.default_rng(4)
    truth, pairs = perturbed(network, rng), [pair_of(network, rng) for _ in range(30)]
    studies = [sample(p, joint(truth, p), int(rng.integers(20, 201)), rng, f"S{i}") for i, p in enumerate(pairs)]
    weighed, ignored = (distance(way, truth, studies) for way in (bk.integrate(network, studies).network, network))
    print(f"weighed {weighed:.4f}, ignored {ignored:.4f}")
    assert weighed < ignored
