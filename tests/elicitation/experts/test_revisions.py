"""Which of an expert's answers counts, and that REST's reply says so truly."""

from datetime import timedelta
from itertools import permutations

import pytest
from django.utils import timezone

from elicitation.assignments.models import Answer, Assignment
from elicitation.assignments.services.question_queue import own_answers
from elicitation.changes.models import Status
from elicitation.changes.services.open_change import store_edit
from elicitation.panels.services.agreement import agreed
from tests.support.experts import afresh, answer, left_for
from tests.support.operations import HAIL
from tests.support.review import proposed, reread

ANSWERS = "/api/v1/assignment/answers/"
REORDER = {"op": "reorder_outcomes", "node": "wet", "outcomes": ["no", "yes"]}


@pytest.fixture
def send(holder, expert):
    """`send(number, seconds)` answers a question about wet by a clock that many seconds ahead, and gives the fate."""
    start, key = timezone.now(), next(question.id for question in left_for(expert) if question.node == "wet")

    def send(number, seconds=None, **fields):
        if seconds is not None:
            fields["given_at"] = (start + timedelta(seconds=seconds)).isoformat()
        body = {"edition": expert.edition_id, "answers": [{"question": key, "numbers": [number], **fields}]}
        return holder.post(ANSWERS, body).json()["answers"][0]["fate"]

    return send


def counting(expert):
    """By the expert's own questions and by the pool, which must agree."""
    own = own_answers(afresh(expert))
    assert own == agreed(reread(expert.change)).answers
    return list(own.values())


def edit(change, *operations):
    change = reread(change)
    store_edit(change.author, change, change.revision, operations=list(operations))


def test_a_retry_from_a_fast_clock_does_not_undo_the_revision(send, expert):
    assert [send(0.1, 60), send(0.2, 61), send(0.1, 60), send(0.2, 61)] == ["saved", "saved", "superseded", "saved"]
    assert (counting(expert), Answer.objects.count()) == ([[0.2]], 2)


@pytest.mark.parametrize("ahead", [-60, 60])
@pytest.mark.parametrize("order", list(permutations([1, 2, 3])))
def test_one_clocks_last_answer_counts_in_whatever_order_they_arrive(send, expert, ahead, order):
    fates = [send(n / 10, ahead + n) for n in order * 2]
    assert fates == ["saved" if n == max((order * 2)[: i + 1]) else "superseded" for i, n in enumerate(order * 2)]
    assert (counting(expert), Answer.objects.count()) == ([[0.3]], 3)


def test_a_true_clock_revises_a_fast_one_whose_retry_then_does_nothing(send, expert):
    assert [send(0.1, 3600), send(0.2), send(0.1, 3600)] == ["saved", "saved", "superseded"]
    assert counting(expert) == [[0.2]]


def test_of_two_answers_with_one_time_the_second_counts(send, expert):
    assert [send(0.1, -5), send(0.2, -5), send(0.1, -5)] == ["saved", "saved", "superseded"]
    assert counting(expert) == [[0.2]]


def test_a_revision_keeps_the_comment_unless_it_gives_one(send):
    send(0.1, confidence="sure", comment="From the records.")
    send(0.2)
    send(0.3, comment="")
    assert list(Answer.objects.order_by("pk").values_list("confidence", "comment"))[1:] == [
        ("sure", "From the records."),
        ("sure", ""),
    ]


def test_an_answer_to_a_question_that_is_gone_is_not_called_saved_and_leaves_the_proposal(send, expert, change):
    edit(change, {"op": "reassess", "node": "season"})
    answer(expert, lambda question: [0.3])
    proposed(reread(change))
    assert send(0.1) == "gone"
    assert (counting(expert), reread(change).status) == ([[0.3]], Status.IN_REVIEW)


def test_an_answer_that_was_gone_counts_if_its_question_comes_back(send, expert, change):
    edit(change, {"op": "reassess", "node": "season"})
    assert send(0.1) == "gone"
    edit(change, HAIL)
    assert counting(expert) == [[0.1]]


def test_an_answer_for_a_table_that_was_taken_from_the_expert_is_gone(send, expert, change):
    Assignment.objects.update(tables=[agreed(change).plan.working_copy.network["rain"].key])
    assert send(0.1) == "gone"


def test_an_answer_from_before_an_edit_gives_way_to_one_from_after_it(send, expert, change):
    edit(change, HAIL, REORDER)
    answer(expert, lambda question: [0.4], only=lambda question: question.node == "wet")
    assert send(0.1, -60) == "superseded"
    assert counting(expert) == [[0.4], [0.4]]
    assert send(0.1) == "saved"
    assert sorted(counting(expert)) == [[0.4], [0.9]]


def test_an_expert_who_is_set_aside_does_not_withdraw_the_proposal(send, expert, invite, change):
    answer(invite("Second expert"))
    Assignment.objects.filter(pk=expert.pk).update(set_aside=True)
    proposed(reread(change))
    send(0.1)
    assert reread(change).status == Status.IN_REVIEW
