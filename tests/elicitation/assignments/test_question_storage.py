"""Stored questions cost what has changed, and are written in transactions that hold nobody up."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from elicitation.assignments.models import Question
from elicitation.assignments.services import editions, question_queue
from elicitation.assignments.services.entries import Entry
from elicitation.changes.services.open_change import open_change
from elicitation.drafting.services.rebase_change import rebase_change
from elicitation.experts.services.save_answers import save_answers
from elicitation.panels.services.assignments import assign, edit_assignment
from tests.support.experts import afresh, answer, left_for
from tests.support.review import edited, in_review, merged, reread

HAIL = {"op": "add_outcomes", "node": "rain", "outcomes": ["hail"]}


def test_a_rebase_that_changes_no_question_stores_none(expert, change, network, owner, engineer):
    answer(expert, only=lambda question: question.node == "rain")
    stored = set(Question.objects.values_list("pk", flat=True))
    merged(in_review(owner, network, {"op": "edit_node", "node": "wet", "title": "Wet grass"}), engineer)
    merged(in_review(owner, network, {"op": "rename_node", "node": "sprinkler", "to": "hose"}), engineer)
    rebase_change(engineer, reread(change))
    assert [list(question.given) for question in left_for(expert)] == [["rain", "hose"]] * 2
    assert set(Question.objects.values_list("pk", flat=True)) == stored
    assert len(question_queue.own_answers(afresh(expert))) == 2


def test_a_further_operation_stores_only_its_own_questions(expert, change):
    edited(change, HAIL, {"op": "reassess", "node": "season"})
    assert len(left_for(expert)) == Question.objects.count() == 5


def test_old_editions_keep_their_answers_and_little_else(expert, change):
    answer(expert, only=lambda question: question.node == "rain")
    for n in range(6):
        edited(change, HAIL | {"outcomes": [f"hail {n}"]})
        left_for(expert)
    assert Question.objects.count() == 2 + (2 + editions.WHOLE_EDITIONS) * 10
    edited(change, HAIL)
    assert [question.node for question in left_for(expert)] == ["wet"] * 2


def test_a_narrower_share_asks_only_its_own_tables(expert, engineer):
    edit_assignment(engineer, expert, tables=["wet"])
    assert [question.node for question in left_for(expert)] == ["wet"] * 2


def test_questions_are_written_a_batch_to_a_transaction(network, engineer, monkeypatch):
    monkeypatch.setattr(editions, "BATCH", 4)
    expert = assign(engineer, open_change(engineer, network, "Add hail", [HAIL]), "First expert")
    with CaptureQueriesContext(connection) as queries:
        publish = question_queue.prepare(expert)
    steps = [
        query["sql"].split()[0]
        for query in queries
        if "RELEASE" in query["sql"] or 'INTO "elicitation_question"' in query["sql"]
    ]
    assert steps[-6:] == ["INSERT", "RELEASE"] * 3
    assert not question_queue.questions_of(reread(expert.change).assignments.get()).exists()
    assert publish()
    assert len(left_for(expert)) == 10


def test_an_answer_that_arrives_during_preparation_is_not_written_over(expert, change):
    asked = left_for(expert)[0]
    edited(change, HAIL, {"op": "reassess", "node": "season"})
    publish = question_queue.prepare(reread(change).assignments.get())
    save_answers(reread(change).assignments.get(), [Entry(asked.id, [0.1])], expert.edition_id)
    assert not publish()
    assert question_queue.own_answers(afresh(expert)) == {asked.id: [0.1]}
