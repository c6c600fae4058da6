from datetime import timedelta

import pytest
from django.utils import timezone

from elicitation.assignments.models import Answer
from elicitation.assignments.services.entries import Entry
from elicitation.changes.models import Status
from elicitation.experts.services.save_answers import save_answers, submit
from elicitation.panels.services.agreement import agreed
from groundwork.errors import Error, Stale
from tests.support.experts import afresh, answer, left_for
from tests.support.review import merged, proposed, reread


def ago(seconds):
    return timezone.now() - timedelta(seconds=seconds)


def test_a_revision_counts_and_the_earlier_answer_stays_on_record(expert, change):
    key = left_for(expert)[0].id
    save_answers(expert, [Entry(key, [0.1])])
    save_answers(expert, [Entry(key, [0.3], confidence="sure", comment="I looked it up.")])
    assert agreed(change).answers == {key: [0.3]}
    assert [row.numbers for row in Answer.objects.order_by("pk")] == [[0.1], [0.3]]


def test_a_delayed_retry_does_not_overwrite_a_later_revision(expert, change):
    key = left_for(expert)[0].id
    assert save_answers(expert, [Entry(key, [0.3], given_at=ago(5))]) == ["saved"]
    assert save_answers(expert, [Entry(key, [0.1], given_at=ago(9))]) == ["superseded"]
    assert agreed(change).answers == {key: [0.3]}


def test_a_clock_that_runs_ahead_does_not_block_revisions(expert, change):
    key = left_for(expert)[0].id
    save_answers(expert, [Entry(key, [0.1], given_at=ago(-3600))])
    save_answers(expert, [Entry(key, [0.3])])
    assert agreed(change).answers == {key: [0.3]}


def test_a_repeated_save_does_nothing_and_a_revision_lapses_the_proposal(expert, change):
    entries = [Entry(question.id, [0.1], given_at=ago(5)) for question in left_for(expert)]
    save_answers(expert, entries)
    proposed(change)
    assert save_answers(expert, entries) == ["saved"] * 4
    assert (reread(change).status, Answer.objects.count()) == (Status.IN_REVIEW, 4)
    save_answers(expert, [Entry(entries[0].question, [0.2])])
    assert (reread(change).status, reread(change).proposal) == (Status.DRAFT, None)


@pytest.mark.parametrize("bad", [[1.2], [-0.1], [float("nan")], [0.1, 0.2], ["0.1"], None])
def test_one_bad_answer_stores_none(expert, bad):
    first, second, *_ = left_for(expert)
    with pytest.raises(Error, match=second.node):
        save_answers(expert, [Entry(first.id, [0.1]), Entry(second.id, bad)])
    assert not Answer.objects.exists()


def test_another_assignments_edition_cannot_be_written_to(expert, invite):
    other = invite("Second expert")
    with pytest.raises(Error, match="has no question"):
        save_answers(expert, [Entry(left_for(other)[0].id, [0.1])], other.edition_id)


def test_nothing_changes_after_a_merge(expert, change, owner):
    key = left_for(expert)[0].id
    answer(expert)
    merged(proposed(change), owner)
    with pytest.raises(Stale, match="merged"):
        save_answers(expert, [Entry(key, [0.9])])
    assert Answer.objects.count() == 4


def test_submitting_needs_a_reply_to_every_question(expert):
    answer(expert, only=lambda question: question.node == "rain")
    with pytest.raises(Error, match="no answer yet to 2 questions"):
        submit(afresh(expert))
    answer(expert, lambda question: None, unknown=True)
    submit(afresh(expert))
    assert afresh(expert).submitted_at


def test_the_last_submission_starts_the_review(expert, change, run_jobs, django_capture_on_commit_callbacks):
    answer(expert)
    with django_capture_on_commit_callbacks(execute=True):
        submit(afresh(expert))
    run_jobs()
    assert reread(change).status == Status.IN_REVIEW
