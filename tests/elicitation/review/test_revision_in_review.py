from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.question_queue import questions_of
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import save_answers
from tests.support.experts import afresh, answer_all, special_cases
from tests.support.operations import HAIL
from tests.support.review import address, proposed, reread


def test_the_discussion_says_once_whose_revision_made_it_a_draft_again(network, engineer, client):
    change = open_change(engineer, network, "Add hail", [HAIL])
    expert = answer_all(engineer, change, special_cases(change))
    proposed(change)
    for number in (0.1, 0.2):
        save_answers(afresh(expert), [Entry(questions_of(expert).first().key, [number])])
    assert reread(change).status == "draft"
    assert [str(event) for event in change.events.all()] == [
        "engineer sent this for review",
        "Simulated expert gave or revised an answer, so this is a draft again",
    ]
    client.force_login(engineer)
    assert "<strong>Simulated expert</strong>" in client.get(address(change)).text
