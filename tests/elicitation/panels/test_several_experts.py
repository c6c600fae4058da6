import pytest
from django.core.exceptions import PermissionDenied

from elicitation.assignments.models import Answer
from elicitation.assignments.services.question_queue import open_questions, with_answers
from elicitation.changes.services.open_change import store_edit
from elicitation.experts.services.save_answers import submit
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign, assign_self, edit_assignment
from elicitation.panels.services.expert_status import waiting_for
from elicitation.panels.services.follow_expert import decide
from elicitation.panels.services.links import revoke
from elicitation.panels.services.overview import summarise
from elicitation.panels.services.provenance import who_answered
from elicitation.panels.services.rounds import close_round, second_round, send_back
from groundwork.errors import Error, Stale
from networks.services.network_details import delete_network
from tests.support.experts import afresh, answer, left_for, special_cases
from tests.support.operations import HAIL
from tests.support.review import proposed, reread


@pytest.fixture
def two(invite):
    first, second = invite(), invite("Second expert", weight=3)
    answer(first, lambda question: [0.1], comment="Seldom seen.")
    answer(second, lambda question: [0.5], comment="Often seen.")
    return first, second


def pooled(change):
    return {number for (number,) in agreed(change).answers.values()}


def test_answers_are_pooled_with_weights(two, change):
    assert pooled(change) == {0.4}


def test_answers_outlast_their_link_until_they_are_set_aside(two, change, engineer):
    revoke(engineer, two[1])
    assert pooled(change) == {0.4}
    proposed(change)
    edit_assignment(engineer, two[1], set_aside=True)
    assert (pooled(change), reread(change).proposal) == ({0.1}, None)


def test_a_stale_edit_of_an_assignment_is_refused(expert, engineer):
    edit_assignment(engineer, expert, 1, weight=2)
    with pytest.raises(Stale):
        edit_assignment(engineer, expert, 1, weight=5)


def test_tables_can_be_shared_out(invite, change):
    own, child = special_cases(change)
    first, second = invite(confirmations=[own], tables=["rain"]), invite("Second expert", [child], tables=["wet"])
    assert [{question.node for question in left_for(expert)} for expert in (first, second)] == [{"rain"}, {"wet"}]
    answer(first)
    assert agreed(change).missing == ["There is no answer yet to 2 of 4 questions."]
    answer(second)
    assert agreed(change).missing == []


def test_the_engineer_decides_a_confirmation_and_the_others_are_asked_what_they_lack(invite, change, engineer):
    trusting, doubting = invite(), invite("Second expert", special_cases(change)[:1])
    answer(trusting)
    answer(doubting)
    submit(afresh(trusting))
    assert 'differ on what can be kept in "wet"' in agreed(change).missing[0]
    decide(engineer, change, "wet", doubting.pk)
    assert agreed(change).missing == []
    assert {question.given["rain"] for question in left_for(trusting)} == {"none", "light", "heavy"}
    assert afresh(trusting).submitted_at is None
    decide(engineer, change, "wet", trusting.pk)
    assert (agreed(change).plan.count, left_for(trusting), left_for(doubting)) == (4, [], [])


def test_a_decision_lapses_when_the_table_changes_otherwise(expert, change, engineer):
    decide(engineer, change, "wet", expert.pk)
    store_edit(engineer, change, change.revision, operations=[{**HAIL, "outcomes": ["snow"]}])
    assert not any(table.is_decided for table in summarise(reread(change)).confirmations)


def test_a_second_round_shows_the_others_unnamed(two, change, engineer):
    first, second = two
    overview = summarise(reread(change))
    assert (overview.disputed, overview.disagreements[0].disagreement) == (4, pytest.approx(0.4))
    key = overview.disagreements[0].question
    second_round(engineer, change, [key], "You differ here.")
    (question,) = with_answers(open_questions(afresh(first)))
    (other,) = question.answer.sent_back.others
    assert (set(other), other["reason"]) == ({"answer", "reason"}, "Often seen.")
    assert "50 in 100" in other["answer"]
    answer(first, lambda question: [0.3])
    assert agreed(change).missing == ["A second answer is awaited for 1 question."]
    close_round(engineer, change)
    assert (agreed(change).missing, left_for(second)) == ([], [])
    assert agreed(change).answers[key] == pytest.approx([0.45])


def test_a_row_that_is_sent_back_shows_nobody_elses_answer(two, change, owner):
    send_back(owner, change, [("wet", {"rain": "hail", "sprinkler": "on"})], "Too low?")
    (question,) = with_answers(open_questions(afresh(two[0])))
    assert question.value.given == {"rain": "hail", "sprinkler": "on"}
    assert (question.answer.sent_back.comment, question.answer.sent_back.others) == ("Too low?", [])
    with pytest.raises(Error, match="Nobody answered"):
        send_back(owner, change, [("wet", {"rain": "none", "sprinkler": "on"})], "")


def test_a_derived_row_leads_back_to_the_answer_that_it_follows_from(invite, change):
    shift = {"table": "wet", "about": "rain", "case": "one_shift", "outcome": "heavy"}
    answer(invite(confirmations=[*special_cases(change), shift]), comment="From memory.")
    found = who_answered(change, "wet", [0, 6, 7])
    assert found[0] == []
    assert found[6] == found[7]
    assert [(said.name, said.comment) for said in found[6]] == [("First expert", "From memory.")]


def test_an_engineer_has_one_assignment_of_their_own_which_waits_in_the_inbox(change, engineer, viewer):
    own = assign_self(engineer, change)
    assert [assign_self(engineer, change)] == list(waiting_for(engineer)) == [own]
    answer(own)
    submit(afresh(own))
    assert not waiting_for(engineer)
    with pytest.raises(PermissionDenied):
        assign(viewer, change, "First expert")


def test_a_network_is_deleted_with_its_answers(two, change, network, owner):
    second_round(owner, change, list(agreed(change).answers))
    delete_network(owner, network, network.name)
    assert not Answer.objects.exists()
