"""Estimating the rows that are not asked, with a simulated expert who believes a known table."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from scipy.special import expit

import bayeskeep as bk
from elicitation.core.plan import plan
from elicitation.core.questions.estimating.grid import distance
from elicitation.core.tables import estimated_rows, estimates, fillers
from groundwork.errors import Error
from networks.core.network import Network
from tests.support import oracle
from tests.support.diagrams import decision, utility
from tests.support.networks import garden, node
from tests.support.operations import HAIL, done, integrate, op, origins, random_answers, said, with_special_cases
from tests.support.random_plans import ASKING, COPYING, PLAIN, random_plan

REASSESS = op("reassess", node="y")
BINARY = np.indices([2] * 6)
GRADES = np.indices([3] * 4)


def with_child(table):
    """Uniform parents x0, x1, ... of a node y with this table."""
    outcomes = [" ".join("abcdefghij"[:size]) for size in table.shape]
    parents = [node(f"x{i}", outcomes[i], np.full(size, 1 / size)) for i, size in enumerate(table.shape[:-1])]
    return Network.of("test", [*parents, node("y", outcomes[-1], table, [parent.name for parent in parents])])


def yes_no(chance):
    return np.stack([chance, 1 - chance], axis=-1).astype(float)


def ordinal(score):
    return np.diff(expit(np.array([-1.0, 1.0]) - score[..., None]), prepend=0, append=1)


SMOOTH = with_child(ordinal(np.tensordot([1.0, -0.6, 0.8, 0.4], GRADES - 1, 1)))


def interview(made, truth, tolerance=0.05):
    answers = {}
    while questions := made.next(answers, tolerance=tolerance):
        [question] = questions
        known = truth[question.node]
        row = known.rows[truth.row_of(known.name, question.given)]
        answers[question.id] = [float(row[known.index(name) if known.outcomes else 0]) for name in question.outcomes]
    return answers


@pytest.mark.parametrize(
    ("table", "most"),
    [
        (yes_no(1 * BINARY.any(axis=0)), 6),
        (yes_no(1 * BINARY.all(axis=0)), 6),
        (np.eye(3)[GRADES.max(axis=0)], 10),
        (yes_no(0.95 * np.exp(-np.tensordot([0.2, 0.9, 0.4, 1.2, 0.1, 0.6], BINARY, 1))), 20),
        (SMOOTH["y"].table, 27),
    ],
    ids=["any", "all", "worst", "noisy-or", "ordinal"],
)
def test_a_regular_table_is_found_from_few_rows(table, most):
    truth = with_child(table)
    made = plan(truth, [REASSESS])
    answers = interview(made, truth)
    found = made.apply(answers, fill="estimate")["y"]
    assert len(answers) <= most
    assert distance(found.rows, truth["y"].rows).mean() <= 0.05
    assert found.estimated_error == made.estimate(answers).errors["y"] <= 0.05
    assert found.rows[estimated_rows(found)].min() > 0
    assert estimated_rows(found).sum() == len(found.rows) - len(answers)
    assert {tuple(row[:-1]) for row in found.rows[~estimated_rows(found)]} == set(map(tuple, answers.values()))


def test_a_table_without_a_pattern_is_asked_nearly_in_full():
    truth = with_child(np.random.default_rng(0).dirichlet([1, 1, 1], (3, 3, 3)))
    assert len(interview(plan(truth, [REASSESS]), truth)) >= 23


def test_a_smaller_tolerance_asks_more_and_zero_asks_every_row():
    made = plan(SMOOTH, [op("reassess", node="y", given={"x0": "a"})])
    tolerances = (0.2, 0.01, 0)
    counts = [len(interview(made, SMOOTH, tolerance)) for tolerance in tolerances]
    likely = [made.estimate({}).likely_questions(tolerance)["y"] for tolerance in tolerances]
    assert counts[0] < counts[1] < counts[2] == 27
    assert likely[0] < likely[1] < likely[2] == 27


def test_the_numbers_that_a_reassessment_replaces_play_no_part():
    blank = with_child(np.full(SMOOTH["y"].table.shape, 1 / 3))
    a, b = (list(interview(plan(base, [REASSESS]), SMOOTH).items()) for base in (SMOOTH, blank))
    assert a == b


def test_a_new_outcome_is_estimated_from_the_kept_rows_which_do_not_move():
    base = done(SMOOTH, op("remove_outcome", node="x0", outcome="b"))
    made = with_special_cases(plan(base, [op("add_outcomes", node="x0", outcomes=["b"])]))
    answers = interview(made, SMOOTH)
    table = made.apply(answers, fill="estimate")["y"].table
    assert len(answers) <= 7
    assert np.array_equal(table[:2], base["y"].table)
    assert distance(table[2], SMOOTH["y"].table[1]).mean() <= 0.05


def test_the_row_that_a_new_outcome_reaches_most_is_asked_first():
    base = SMOOTH.with_nodes(node(f"x{i}", "a b c", [0.005, 0.99, 0.005]) for i in (1, 2, 3))
    made = with_special_cases(plan(base, [op("add_outcomes", node="x0", outcomes=["new"])]))
    answers = {made.next({})[0].id: [0.001]}
    [question] = made.next(answers)
    assert question.given == {"x0": "new", "x1": "b", "x2": "b", "x3": "b"}
    assert made.estimate(answers | {question.id: [0.0, 1.0]}).errors["y"] <= 1 - 0.99**3 + 1e-12


def test_errors_are_infinite_until_they_can_be_told_and_zero_when_nothing_is_open():
    made = plan(garden(), [op("reassess", node="wet"), op("reassess", node="season")])
    answers = random_answers(made)
    assert made.estimate({}).errors == {"season": inf, "wet": inf}
    assert made.estimate(answers).errors == {"season": 0, "wet": 0}
    assert (made.next(answers), made.estimate(answers).answers) == ([], {})
    assert made.apply(answers, fill="estimate")["wet"].estimated_error is None
    assert made.apply({}, fill="estimate")["wet"].estimated_error == pytest.approx(1)


def test_several_questions_and_examples_are_open_and_distinct():
    made = plan(SMOOTH, [REASSESS])
    estimate = made.estimate(interview(made, SMOOTH))
    assert sorted(question.id for question in estimate.next(1000)) == sorted(estimate.answers)
    assert len({question.id for question in estimate.examples(3)} & estimate.answers.keys()) == 3


def test_estimated_rows_can_be_asked_later_and_stay_marked_until_then():
    made = plan(SMOOTH, [REASSESS])
    answers = interview(made, SMOOTH)
    network = bk.from_json(bk.to_json(made.apply(answers, fill="estimate")))
    grown = with_special_cases(plan(network, [op("add_outcomes", node="y", outcomes=["d"])]))
    assert np.array_equal(estimated_rows(grown.apply(random_answers(grown))["y"]), estimated_rows(network["y"]))

    later = plan(network, [op("reassess", node="y", only_estimated=True)])
    assert {question.id for question in later.questions} == made.estimate(answers).answers.keys()
    assert 0 < len(interview(later, SMOOTH)) < 10  # the rows that were answered before are known
    finished = later.apply(interview(later, SMOOTH, tolerance=0))
    assert finished["y"].estimated_error is None
    with pytest.raises(Error, match='No row of "y" is estimated'):
        plan(finished, later.operations)


@pytest.mark.parametrize(
    ("operation", "marked"),
    [
        (op("remove_arc", parent="x0", child="y"), {"y"}),
        (op("remove_node", node="x0"), {"y"}),
        (op("reverse_arc", parent="x0", child="y"), {"x0", "y"}),
        (op("merge_outcomes", node="x0", outcomes=["a", "b", "c"], into="any"), {"y"}),
        (op("merge_outcomes", node="y", outcomes=["a", "b", "c"], into="any"), {"y"}),
    ],
)
def test_what_is_computed_from_estimates_is_estimated(operation, marked):
    made = plan(SMOOTH, [REASSESS])
    network = made.apply(interview(made, SMOOTH), fill="estimate")
    changed = done(network, operation)
    assert {each.name for each in changed if estimated_rows(each).any()} == marked
    assert {changed[name].estimated_error for name in marked} == {network["y"].estimated_error}


def test_a_new_outcome_is_sought_until_it_is_found():
    rare = np.zeros((3, 3, 2))
    rare[1, 2, 0] = 0.6
    truth = with_child(np.stack([(1 - rare) * 0.3, (1 - rare) * 0.7, rare], axis=-1))
    base = done(truth, op("remove_outcome", node="y", outcome="c"))
    made = with_special_cases(plan(base, [op("add_outcomes", node="y", outcomes=["c"])]))
    assert [0.6] in interview(made, truth).values()


def test_a_utility_is_estimated_in_its_own_units():
    worth = 1000 * np.tensordot([3.0, -1, 2, 0.5], GRADES, 1) - 4000
    parents = [*(SMOOTH[f"x{i}"] for i in range(3)), decision("x3", "a b c")]
    truth = Network.of("test", [*parents, utility("y", worth, [parent.name for parent in parents])])
    made = plan(truth, [REASSESS])
    answers = interview(made, truth)
    assert len(answers) <= 20
    assert abs(made.apply(answers, fill="estimate")["y"].table[..., 0] - worth).mean() <= 0.05 * np.ptp(worth)
    assert made.bounds(answers, fill="estimate").refusal


def test_constraints_are_fitted_to_the_estimates():
    base = done(SMOOTH, integrate(["y"], [0.2, 0.3, 0.5]))
    made = plan(base, [REASSESS])
    network = made.apply(interview(made, SMOOTH), fill="estimate")
    assert list(bk.query(network)["y"].values()) == pytest.approx([0.2, 0.3, 0.5], abs=1e-6)
    assert estimated_rows(network.source["y"]).any()
    assert network["y"].estimated_error == network.source["y"].estimated_error > 0


def test_the_rows_that_a_shortcut_derives_from_are_all_asked():
    truth = with_child(yes_no(1 - 0.9 * 0.5 ** (1 - BINARY).sum(axis=0)))
    made = plan(truth, [REASSESS], [said("y", "y", "noisy_max")])
    found = made.apply(interview(made, truth, tolerance=0.9), fill="estimate")["y"]
    assert found.table == pytest.approx(truth["y"].table)
    assert found.estimated_error is None


def test_copies_of_estimated_rows_are_estimated():
    operations = [HAIL, op("add_outcomes", node="sprinkler", outcomes=["mist"])]
    made = with_special_cases(plan(garden(), operations))
    made = made.confirming([*made.confirmations, said("wet", "sprinkler", "same_as", outcome="on")])
    wet = made.apply({}, fill="estimate")["wet"]
    table = np.moveaxis(wet.table, wet.parents.index("rain"), 0)[-1]
    assert np.array_equal(table[-1], table[made.structure["sprinkler"].index("on")])
    assert (np.moveaxis(np.array(origins(wet)), wet.parents.index("rain"), 0)[-1] == "estimated").all()


@pytest.mark.parametrize("seed", range(60))
def test_any_request_can_be_estimated_within_the_proved_bound(seed):
    made = random_plan(seed, [*ASKING, *PLAIN], COPYING)
    full, answers = random_answers(made, seed), {}
    for _ in range(made.count // 2):
        id = made.next(answers)[0].id
        answers[id] = full[id]
    estimate = made.estimate(answers)
    assert estimate.answers.keys() == full.keys() - answers.keys()
    found, stated = made.apply(answers, fill="estimate"), made.apply(answers | estimate.answers)
    for each, left in zip(found, made.filled(answers), strict=True):
        assert np.array_equal(each.table, stated[each.name].table)
        assert np.array_equal(estimates(each.origins), fillers(left.origins))
        assert (each.estimated_error is None) != estimates(each.origins).any()
    names = list(found.nodes)
    apart = abs(oracle.marginal(found, names) - oracle.marginal(made.apply(full), names)).sum() / 2
    assert apart <= made.bounds(answers, fill="estimate").prior + 1e-9


def test_a_table_with_more_answers_than_are_remembered_is_estimated():
    truth = with_child(ordinal(np.tensordot([0.3, -0.2, 0.4], np.indices([10, 10, 5]) - 3, 1)))
    truth = truth.with_nodes(replace(each, ordered=True) for each in truth)
    made = plan(truth, [REASSESS])
    asked = np.random.default_rng(0).permutation(made.questions)[:400]
    answers = {q.id: truth["y"].rows[truth.row_of("y", q.given), :-1].tolist() for q in asked}
    found = made.apply(answers, fill="estimate")["y"]
    assert max(distance(found.rows, truth["y"].rows).mean(), found.estimated_error) < 0.01


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda made: made.next({}, count=-1), "count of questions is -1"),
        (lambda made: made.next({}, tolerance=5), "tolerance is 5"),
        (lambda made: made.next({}, tolerance=float("nan")), "tolerance is nan"),
        (lambda made: made.estimate({"q0": [0.5]}), "No question has the id"),
        (lambda made: made.apply({}, fill="guess"), "fill is 'guess'"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(Error, match=message):
        call(plan(garden(), [HAIL]))
