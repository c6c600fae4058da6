from itertools import combinations, product

import networkx as nx
import numpy as np

import bayeskeep as bk
from tests.integration.core.cases import apart, diagnosis, feasible, on, read_off
from tests.support import oracle
from tests.support.constraints import perturbed
from tests.support.networks import garden, random_network


def by_brute_force(network, constraint):
    graph = nx.DiGraph({node.name: network.children[node.name] for node in network})
    given, axes = constraint["given"], constraint["given"] + constraint["variables"]
    table = np.nan_to_num(np.array(constraint["table"], dtype=float)).reshape(network.sizes(axes))
    table = (table.T * oracle.marginal(network, given).T).T

    def r(fixed):
        return table[tuple(fixed.get(name, slice(None)) for name in axes)].sum()

    for a, b in combinations(axes, 2):
        others = [name for name in axes if name not in (a, b)]
        for known in (some for size in range(len(others) + 1) for some in combinations(others, size)):
            worst = 0
            for i, j, *rest in product(*map(range, network.sizes([a, b, *known]))):
                if r(z := dict(zip(known, rest, strict=True))):
                    worst = max(worst, abs(r(z | {a: i, b: j}) - r(z | {a: i}) * r(z | {b: j}) / r(z)))
            if worst > 1e-6 and not {a, b} <= set(given) and nx.is_d_separator(graph, {a}, {b}, set(known)):
                yield constraint["name"], a, b, known


def frees_a_possible_row(network, constraint):
    reach = np.ravel(oracle.marginal(network, constraint["given"]))
    return reach[np.isnan(np.array(constraint["table"], dtype=float).reshape(len(reach), -1)[:, 0])].any()


def test_against_brute_force():
    total = 0
    for seed in range(150):
        network, stated, _ = feasible(seed, conditional=0.5)
        stated = [constraint for constraint in stated if not frees_a_possible_row(network, constraint)]
        found = bk.incident(network, stated)
        expected = {entry for constraint in stated for entry in by_brute_force(network, constraint)}
        assert {(d.constraint, d.a, d.b, d.given) for d in found.dependencies} == expected, seed
        assert found.inconsistent == sorted({name for name, *_ in expected})
        assert sorted(found.consistent + found.inconsistent) == [constraint["name"] for constraint in stated]
        total += len(expected)
    assert total > 100


def test_what_the_graph_holds_is_consistent_also_when_grouped_or_partial():
    for seed in range(150):
        rng, network = np.random.default_rng(seed), random_network(seed, max_parents=2, max_outcomes=4)
        stated = read_off(network, oracle.joint(perturbed(network, rng)), rng, 4, grouped=0.6)
        stated += [c | {"name": "own"} for c in read_off(network, oracle.joint(network), rng, 1, 1, 0.5, 0.3)]
        assert bk.incident(network, stated).dependencies == [], seed


def test_sentences():
    found = bk.incident(apart(), [on("A B", [0.4, 0.1, 0.1, 0.4]), on("C", [0.1, 0.9], "S")])
    assert (found.consistent, found.inconsistent) == (["S"], ["R"])
    assert [dependency.sentence for dependency in found.dependencies] == [
        '"R" makes "A" and "B" dependent, while the network\'s arcs make them independent.'
    ]
    table = [0.9, 0.1, 0.5, 0.5, 0.9, 0.1, 0.1, 0.9]
    (dependency,) = bk.incident(garden(), [on("slippery", table, given="sprinkler wet")]).dependencies
    assert '"sprinkler" and "slippery" dependent once "wet" is known' in dependency.sentence


def test_a_fitted_network_is_judged_by_its_source():
    stated = [on("disease fault", [0.1, 0.1, 0.1, 0.7])]
    assert bk.incident(bk.integrate(diagnosis(), stated).network, stated).inconsistent == ["R"]
