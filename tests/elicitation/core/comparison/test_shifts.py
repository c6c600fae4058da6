from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.comparison import shifts
from elicitation.core.comparison.consequences import Consequences
from networks.core import inference
from networks.core.network import Network
from networks.core.origins import Origin, stamps
from tests.support import oracle
from tests.support.diagrams import decision, random_diagram, umbrella
from tests.support.networks import garden, node, random_network, shared
from tests.support.operations import HAIL, MERGE, SLICKER, SPLIT, changed, done, op, random_answers, said, set_row
from tests.support.random_plans import ASKING, COMPUTING, COPYING, PLAIN, random_plan


def redrawn(network, name, seed):
    """The network with another table for one node, of which about a fifth is zeros."""
    rng, old = np.random.default_rng(seed), network[name]
    table = rng.dirichlet(np.ones(old.width), old.table.shape[:-1])
    table[(rng.random(table.shape) < 0.3) & (table < table.max(axis=-1, keepdims=True))] = 0
    return network.with_nodes([replace(old, table=table / table.sum(axis=-1, keepdims=True))])


def with_added_node(network, seed):
    rng = np.random.default_rng(seed)
    parents = rng.permutation(oracle.names(network))[:2].tolist()
    weights = rng.random(network.sizes(parents))
    weights.flat[0] *= seed % 2
    added = node("added", "yes no", np.stack([weights, 1 - weights], -1), parents)
    return replace(network.with_nodes([added]), observed={"added": "yes"})


def random_pair(seed):
    before = random_network(seed, nodes=6, zeros=0.15)
    now = redrawn(before, f"n{seed % 6}", seed)
    return [
        (before, now),
        (before, with_added_node(before, seed // 4)),
        (with_added_node(before, 1), with_added_node(now, 1)),
        (with_added_node(before, seed // 4), before),
    ][seed % 4]


def largest_single_shift(before, now):
    largest = 0
    for pair in permutations(oracle.names(before), 2):
        for old, new in zip(oracle.marginal(before, pair), oracle.marginal(now, pair), strict=True):
            if min(old.sum(), new.sum()) >= 0.01:
                largest = max(largest, abs(old / old.sum() - new / new.sum()).max())
    return largest


def probability(network, query):
    return oracle.marginal(network, [query.node], query.evidence) @ np.isin(network[query.node].outcomes, query.outcome)


def assert_true(found, before, now):
    for shift in found:
        assert (shift.before, shift.after) == pytest.approx(
            (probability(before, shift.earlier), probability(now, shift))
        )
        assert (
            min(inference.probability(before, shift.earlier.evidence), inference.probability(now, shift.evidence))
            > 0.00999
        )
    assert [round(shift.size, 9) for shift in found] == sorted((round(shift.size, 9) for shift in found), reverse=True)
    assert len({shift.node for shift in found}) == len(found)


@pytest.mark.parametrize("seed", range(48))
def test_the_largest_shift_is_at_least_that_of_any_single_finding(seed):
    before, now = random_pair(seed)
    found = bk.compare(before, now)
    assert max((shift.size for shift in found.shifts), default=0) >= largest_single_shift(before, now) - 1e-9
    assert (found.searched, found.notes) == ("all", [])
    assert_true(found.shifts, before, now)
    assert Consequences.model_validate_json(found.model_dump_json()) == found


@pytest.mark.parametrize("seed", range(48))
def test_what_is_listed_as_impossible_is_exactly_what_was_possible_and_no_longer_is(seed):
    before, now = random_pair(seed)
    old, new = oracle.joint(before), oracle.joint(now)
    covered = np.zeros(old.shape, bool)
    for lost in bk.compare(before, now).impossible:
        assert (probability(before, lost), probability(now, lost)) == (pytest.approx(lost.before), 0)
        assert lost.before > 0
        assert bool(lost.certain) == (np.count_nonzero(oracle.marginal(now, [lost.node], lost.evidence)) == 1)
        stated = lost.evidence | {lost.node: lost.outcome}
        covered[tuple(now[n].index(stated[n]) if n in stated else slice(None) for n in oracle.names(now))] = True
    assert np.array_equal(covered & (old > 0), (new == 0) & (old > 0))


def test_findings_are_added_where_one_is_not_enough():
    causes = [node(name, "yes no", [0.25, 0.75]) for name in "abc"]
    table = np.full((2, 2, 2, 2), 0.5)
    table[0, 0, 0] = 0.9, 0.1
    before = Network.of("three causes", [*causes, node("effect", "yes no", table, "abc")])
    shift = bk.compare(before, done(before, set_row("effect", [0.1, 0.9], a="yes", b="yes", c="yes"))).shifts[0]
    assert (shift.node, shift.outcome, shift.evidence) == ("effect", "yes", dict.fromkeys("abc", "yes"))
    assert (shift.before, shift.after) == pytest.approx((0.9, 0.1))


@pytest.mark.parametrize(
    "operation",
    [
        op("rename_node", node="wet", to="damp"),
        op("reorder_outcomes", node="rain", outcomes=["heavy", "none", "light"]),
        op("reverse_arc", parent="rain", child="wet"),
        op("remove_node", node="rain"),
        op("add_node", node="mud", outcomes=["yes", "no"], parents=["wet"]),
    ],
)
def test_an_exact_operation_shifts_nothing(operation):
    found = bk.compare(garden(), changed(garden(), operation))
    assert (found.shifts, found.impossible, found.searched) == ([], [], "all")


@pytest.mark.parametrize(
    "operations",
    [
        [SPLIT],
        [MERGE],
        [HAIL],
        [op("split_outcome", node="rain", outcome="light", into=["mist", "drizzle"]), HAIL],
        [op("remove_outcome", node="rain", outcome="heavy")],
        [SLICKER, op("rename_node", node="wet", to="damp"), op("rename_outcome", node="damp", outcome="yes", to="so")],
        [op("add_node", node="shade", outcomes=["yes", "no"], children=["slippery"])],
    ],
)
def test_shifts_follow_the_outcomes_through_a_change(operations):
    found = bk.compare(garden(), now := changed(garden(), *operations))
    assert found.shifts
    assert found.impossible == []
    assert_true(found.shifts, garden(), now)
    assert "hail" not in str(found.shifts)


@pytest.mark.parametrize("seed", range(80))
def test_whatever_is_said_of_any_sequence_of_operations_or_of_its_reversal_is_true(seed):
    made = random_plan(seed, ASKING + PLAIN + COMPUTING, COPYING)
    for before, now in permutations([made.base, made.apply(random_answers(made, seed))]):
        found = bk.compare(before, now)
        assert_true(found.shifts, before, now)
        for lost in found.impossible:
            assert (probability(before, lost.earlier), probability(now, lost)) == (pytest.approx(lost.before), 0)
            assert lost.before > 0


def test_a_split_outcome_stands_for_its_parts_even_if_nothing_says_how_it_was_split():
    made = bk.plan(garden(), [SPLIT], [said("wet", "wet", "split_outcome"), said("slippery", "wet", "split_outcome")])
    now = made.apply({question.id: [0.2] for question in made.questions})
    for later in (now, replace(now, lineages=())):
        shift = next(shift for shift in bk.compare(garden(), later).shifts if shift.node == "slippery")
        assert (shift.earlier.evidence, shift.evidence) == ({"wet": "yes"}, {"wet": ["damp", "soaked"]})
        assert (shift.given, shift.before, shift.after) == (["wet = damp or soaked"], 0.35, pytest.approx(0.2))


def test_a_zero_is_stated_without_the_parents_that_play_no_part():
    rows = [set_row("wet", [1, 0], rain="heavy", sprinkler=state) for state in ("on", "off")]
    (lost,) = bk.compare(garden(), done(garden(), *rows)).impossible
    assert (lost.label, lost.given, lost.certain) == ("wet = no", ["rain = heavy"], "wet = yes")
    assert lost.before == pytest.approx(0.25 * 0.01 + 0.75 * 0.03)


def test_a_zero_in_a_row_that_cannot_occur_rules_nothing_out():
    before = done(garden(), set_row("season", [1, 0]))
    assert bk.compare(before, done(before, set_row("rain", [0, 0, 1], season="wet"))).impossible == []


@pytest.mark.parametrize("operation", [HAIL, op("add_node", node="mud", outcomes=["yes", "no"], parents=["wet"])])
def test_zeros_in_new_entries_rule_nothing_out(operation):
    made = bk.plan(garden(), [operation])
    kept = {("rain", "none"), ("rain", "light"), ("rain", "heavy")}

    def answer(question):
        if question.node == "rain" or not kept.isdisjoint(question.given.items()):
            return [0.2] * len(question.outcomes)
        return [0.0]

    assert bk.compare(garden(), made.apply({q.id: answer(q) for q in made.questions})).impossible == []


def test_an_outcome_that_only_a_removed_one_led_to_is_listed():
    before = done(garden(), set_row("rain", [0.8, 0.2, 0], season="dry"))
    (lost,) = bk.compare(before, done(before, op("remove_outcome", node="season", outcome="wet"))).impossible
    assert (lost.label, lost.given, lost.before) == ("rain = heavy", [], pytest.approx(0.12))


def test_a_zero_that_passes_through_a_new_node_is_found():
    before = garden()
    slime = node("slime", "yes no", [[0.5, 0.5], [0, 1]], ["wet"])
    now = before.with_nodes([slime, node("slippery", "yes no", [[0.7, 0.3], [0, 1]], ["slime"])])
    (lost,) = bk.compare(before, now).impossible
    assert (lost.label, lost.given, lost.before) == ("slippery = yes", ["wet = no"], pytest.approx(0.02))


@pytest.mark.parametrize("origin", [Origin.NOT_ASSESSED, Origin.ACCEPTED_FILLER])
def test_assessing_a_filler_rules_nothing_out(origin):
    filler = replace(garden()["wet"], table=np.full((3, 2, 2), 0.5), origins=stamps((3, 2, 2), origin))
    found = bk.compare(garden().with_nodes([filler]), garden())
    assert found.impossible == []
    assert bool(found.shifts) == (origin is Origin.ACCEPTED_FILLER)


def test_nodes_that_rest_on_unassessed_rows_are_left_out():
    unknown = replace(garden()["slippery"], origins=stamps((2, 2), Origin.NOT_ASSESSED))
    found = bk.compare(garden(), done(garden(), set_row("season", [0.1, 0.9])).with_nodes([unknown]))
    assert (found.searched, bool(found.shifts)) == ("part", True)
    assert "slippery" not in str(found.shifts)


def test_a_row_that_the_best_policy_avoids_is_found_by_forcing_the_decision():
    rows = [set_row("soaked", [0.5, 0.5], weather="rain", umbrella="take")]
    before = done(umbrella(), set_row("weather", [0.9, 0.1]), set_row("forecast", [0.9, 0.1], weather="rain"))
    shift = next(shift for shift in bk.compare(before, done(before, *rows)).shifts if shift.node == "soaked")
    assert (shift.evidence, shift.before, shift.after) == ({"umbrella": "take", "weather": "rain"}, 0, 0.5)
    (lost,) = bk.compare(done(before, *rows), before).impossible
    assert (lost.evidence, lost.before) == ({"umbrella": "take"}, pytest.approx(0.05))


def test_a_diagram_with_an_open_order_is_searched_where_no_policy_matters():
    before = umbrella().with_nodes([decision("hat", "on off")])
    found = bk.compare(before, done(before, set_row("weather", [0.2, 0.8])))
    assert (found.searched, {shift.node for shift in found.shifts}) == ("part", {"weather", "forecast"})


@pytest.mark.parametrize("seed", range(8))
def test_a_diagram_shifts_as_its_queries_do(seed):
    before = random_diagram(seed)
    before = before.with_nodes([replace(before["d1"], parents=(*before["d1"].parents, "d0"))])
    now = redrawn(before, "c2", seed)
    found = bk.compare(before, now).shifts
    for shift in found:
        answers = [bk.query(side, shift.evidence)[shift.node][shift.outcome] for side in (before, now)]
        assert [shift.before, shift.after] == pytest.approx(answers)
    for name, outcome in product(["c0", "c1", "c2", "c3", "c4", "d0", "d1"], "ab"):
        if min(inference.probability(side, {name: outcome}) for side in (before, now)) >= 0.01:
            old, new = (bk.query(side, {name: outcome}) for side in (before, now))
            assert max(abs(old[n]["a"] - new[n]["a"]) for n in old) <= (found[0].size if found else 0) + 1e-9


def test_a_costly_network_is_searched_around_the_change(monkeypatch):
    before = random_network(3, nodes=18)
    now = redrawn(before, "n2", 0)
    monkeypatch.setattr(shifts, "WORK", 60_000)
    found = bk.compare(before, now)
    assert (found.searched, bool(found.shifts)) == ("part", True)
    for shift in found.shifts:
        assert shift.after == pytest.approx(bk.query(now, shift.evidence)[shift.node][shift.outcome])


@pytest.mark.slow
def test_on_munin_the_change_to_a_row_is_found():
    before = bk.read(shared("networks/munin.bif.gz"))
    name = next(n.name for n in before if len(n.parents) == 2 and before.children[n.name])
    now = redrawn(before, name, 0)
    shift = bk.compare(before, now).shifts[0]
    answers = [bk.query(side, shift.evidence)[shift.node][shift.outcome] for side in (before, now)]
    assert [shift.before, shift.after] == pytest.approx(answers)
    assert shift.size > 0.5
