"""Question ids, checking answers, and carrying them from one plan to another."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from elicitation.core.plan import plan
from elicitation.core.questions.answers import check_answer
from elicitation.core.questions.blocks import Question
from elicitation.core.questions.carried_answers import carry
from groundwork.errors import Error
from tests.support.networks import garden
from tests.support.operations import answers_from, done, op, random_answers, with_special_cases

DRY = op("reassess", node="rain", given={"season": "dry"})
HAIL = op("add_outcomes", node="rain", outcomes=["hail"])
SPLIT = op("split_outcome", node="rain", outcome="heavy", into=["storm", "flood"])


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (0.5, "should be a list"),
        ("01", "should be a list"),
        ([0.5], 'has 1 number, and needs 2, for "none" and "light"'),
        ([0.5, -0.1], "negative"),
        ([0.5, float("nan")], "not finite"),
        ([float("inf"), 0], "not finite"),
        ([10**400, 0], "not finite"),
        ([1e308, 1e308], "more than 1"),
        ([True, 0], "True, which is not a number"),
        ([np.True_, 0], "not a number"),
        (["0.5", 0], "not a number"),
        ([None, 0], "not a number"),
        ([0.5, 0.50001], "sums to 1.00001"),
    ],
)
def test_a_bad_answer_is_refused_with_its_row(answer, fault):
    made = plan(garden(), [DRY])
    (question,) = made.questions
    stored = Question(**json.loads(json.dumps(asdict(question))))
    for use in (made.apply, made.bound, lambda answers: check_answer(stored, answers[question.id])):
        with pytest.raises(Error, match=f'The answer for "rain" given season = dry .*{fault}'):
            use({question.id: answer})


def test_missing_and_unknown_answers_are_refused():
    made = plan(garden(), [DRY])
    with pytest.raises(Error, match='No answer was given to 1 question: "rain" given season = dry'):
        made.apply({})
    with pytest.raises(Error, match="No question has the id 'q1'"):
        made.apply({"q1": [0.5, 0.5]})
    with pytest.raises(Error, match="should map"):
        made.apply([[0.5, 0.5]])


@pytest.mark.parametrize("answer", [[0.7, 0.3], np.array([0.3, 0.7 + 9e-10]), (1, 0), [0.1 + 0.2, 0.7 - 1e-16]])
def test_a_sum_of_one_leaves_exactly_nothing(answer):
    made = plan(garden(), [DRY])
    row = made.apply({made.questions[0].id: answer})["rain"].table[0]
    assert row[2] == 0
    assert row.sum() == pytest.approx(1, abs=1e-15)


def test_ids_outlive_renames():
    renamed = done(
        garden(),
        op("rename_node", node="season", to="time"),
        op("rename_outcome", node="wet", outcome="yes", to="soaked"),
        op("reorder_outcomes", node="sprinkler", outcomes=["off", "on"]),
    )
    before, after = (with_special_cases(plan(network, [HAIL, SPLIT])) for network in (garden(), renamed))
    assert {q.id: q.given_keys for q in before.questions} == {q.id: q.given_keys for q in after.questions}


def carried(before, after):
    """The answers to `before` as `after` gets them, and the network that they gave."""
    answers = random_answers(before)
    return {id: found.numbers for id, found in carry(before, answers, after).items()}, before.apply(answers)


def assert_agree(numbers, expected):
    assert numbers.keys() == expected.keys()
    assert all(numbers[id] == pytest.approx(expected[id]) for id in expected)


def test_whole_rows_settle_the_questions_of_the_special_cases():
    general = plan(garden(), [HAIL, SPLIT])
    special = with_special_cases(general)
    numbers, truth = carried(general, special)
    assert_agree(numbers, answers_from(truth, special))


def test_withdrawing_a_case_keeps_only_the_whole_rows():
    general = plan(garden(), [HAIL])
    numbers, _ = carried(with_special_cases(general), general)
    assert [general.question(id).given["rain"] for id in numbers] == ["hail", "hail"]


def test_answers_follow_a_reordering():
    after = plan(done(garden(), op("reorder_outcomes", node="rain", outcomes=["heavy", "none", "light"])), [DRY])
    numbers, truth = carried(plan(garden(), [DRY]), after)
    assert_agree(numbers, answers_from(truth, after))


def changed(*operations):
    made = plan(garden(), operations)
    return made.apply(random_answers(made))


def test_an_answer_stays_behind_where_its_remainder_is_another_outcome():
    before, after = (
        plan(garden(), [DRY]),
        plan(changed(op("remove_outcome", node="rain", outcome="heavy"), HAIL), [DRY]),
    )
    assert before.questions[0].id == after.questions[0].id
    assert carried(before, after)[0] == {}


def test_an_answer_stays_behind_where_its_row_gains_a_parent():
    after = plan(changed(op("add_arc", parent="sprinkler", child="rain")), [DRY])
    assert carried(plan(garden(), [DRY]), after)[0] == {}


def test_answers_follow_a_new_outcome_whose_key_the_new_base_has_taken():
    base = changed(HAIL, op("rename_outcome", node="rain", outcome="hail", to="sleet"))
    after = plan(base, [HAIL])
    numbers, _ = carried(with_special_cases(plan(garden(), [HAIL])), after)
    assert [after.question(id).given["rain"] for id in numbers] == ["hail", "hail"]
