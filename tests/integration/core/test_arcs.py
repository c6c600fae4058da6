"""Arcs that take the place of an added node."""

from itertools import combinations, permutations

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.comparison.moved_answers import moved_answers
from tests.integration.core import cases
from tests.integration.core.cases import apart, on, weak_chain
from tests.support import oracle
from tests.support.networks import garden, random_network
from tests.support.operations import op

LINKED = [0.4, 0.1, 0.1, 0.4]


def copying(parent, child):
    return op("add_arc", parent=parent, child=child, copy_rows=True)


def arcs_of(offer):
    return [(arc["parent"], arc["child"]) for arc in offer.arcs]


def test_an_arc_that_copies_rows_asks_nothing_and_changes_no_probability():
    plan = bk.plan(garden(), [copying("sprinkler", "slippery")])
    assert plan.count == 0
    assert plan.apply({})["slippery"].parents == ("wet", "sprinkler")
    assert oracle.joint(plan.apply({})) == pytest.approx(oracle.joint(garden()), abs=1e-15)


def test_review_still_tells_that_the_fit_moves_an_answer_in_the_copied_rows():
    assessed = bk.plan(garden(), [op("set_rows", node="sprinkler", rows=[{"numbers": [0.3, 0.7]}])]).apply({})
    operations = [copying("season", "sprinkler"), op("integrate", constraints=[on("season sprinkler", LINKED)])]
    assert {moved.node for moved in moved_answers(assessed, bk.plan(assessed, operations).apply({}))} == {"sprinkler"}


@pytest.mark.parametrize(
    ("operations", "words"),
    [
        ([copying("slippery", "rain")], "cycle"),
        ([op("reassess", node="slippery"), copying("rain", "slippery")], "Put it before operation 1"),
    ],
)
def test_it_is_refused_where_it_cannot_be_done(operations, words):
    with pytest.raises(bk.Error, match=words):
        bk.plan(garden(), operations)


def test_both_directions_are_offered_with_their_true_costs():
    stated = on("season sprinkler", LINKED)
    result = bk.integrate(garden(), [stated])
    offers = bk.arcs_instead(result)
    assert sorted(map(arcs_of, offers)) == [[("season", "sprinkler")], [("sprinkler", "season")]]
    for offer in offers:
        fitted = bk.plan(result.network, offer.operations).apply({})
        assert (fitted.observed, offer.numbers, offer.constraints) == ({}, 1, ["R"])
        assert cases.residual(fitted, [stated]) <= 1e-6
        assert offer.i_divergence == pytest.approx(oracle.divergence(oracle.joint(fitted), oracle.joint(garden())))
        assert arcs_of(offer)[0] not in [(arc.parent, arc.child) for arc in bk.needless_arcs(fitted)]


def test_a_weak_path_gets_the_one_direction_that_makes_no_cycle():
    assert list(map(arcs_of, bk.arcs_instead(bk.integrate(weak_chain(), [on("A C", LINKED)])))) == [[("A", "C")]]


def test_a_study_gets_arcs_only_for_the_dependency_that_is_clear():
    counts = np.array([205, 195, 48, 52, 55, 45, 190, 210])
    study = on("A B C", (counts / 1000).tolist(), n=1000)
    offers = bk.arcs_instead(bk.integrate(apart(), [study]))
    assert sorted(map(arcs_of, offers)) == [[("A", "B")], [("B", "A")]]


@pytest.mark.parametrize("seed", range(6))
def test_no_fewer_arcs_among_the_constraints_nodes_would_do(seed):
    network, names = random_network(seed, nodes=4, max_parents=1, max_outcomes=2), ["n1", "n2", "n3"]
    table = np.random.default_rng(seed).dirichlet(np.full(8, 3)).tolist()
    result = bk.integrate(network, [on(" ".join(names), table)])
    offer = bk.arcs_instead(result)[0]
    assert not bk.plan(result.network, offer.operations).apply({}).observed
    for arcs in combinations(permutations(names, 2), len(offer.arcs) - 1):
        try:
            plan = bk.plan(result.network, [copying(*arc) for arc in arcs])
        except bk.Error:  # a cycle, or an arc that is there
            continue
        assert plan.apply({}).observed, arcs


def test_nothing_is_offered_without_a_node_or_where_the_method_always_adds_one():
    assert not bk.arcs_instead(bk.integrate(apart(), [on("A", [0.3, 0.7])]))
    assert not bk.arcs_instead(bk.integrate(apart(), [on("A B", LINKED)], "addnode"))
