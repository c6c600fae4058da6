"""A best case that is answered as the worst is flagged to the expert, in the panel and in review."""

import pytest

from elicitation.assignments.services.entries import Entry
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import save_answers
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from elicitation.review.services.request_status import RequestStatus
from tests.support.estimating import REASSESS, habitat, true_answer
from tests.support.experts import afresh, answer, left_for
from tests.support.review import in_review, proposed

TRUTH = habitat()
BEST = dict.fromkeys(["heat", "drought", "pests"], "none")
FLAG = "Where heat is none, drought is none and pests is none, risk leans more to"


@pytest.fixture
def network(keep):
    return keep(TRUTH)


@pytest.fixture
def change(network, engineer):
    return open_change(engineer, network, "Reassess the risk", [REASSESS])


def test_one_experts_reversed_row_is_flagged_until_it_is_corrected(client, change, engineer, path):
    careful, hasty = assign(engineer, change, "Careful", weight=9), assign(engineer, change, "Hasty")
    [best] = [question for question in left_for(hasty) if question.given == BEST]
    answer(careful, lambda question: true_answer(TRUTH, question))
    answer(hasty, lambda question: [0.05] if question == best else true_answer(TRUTH, question))
    looks = [f"/answer/{renew(engineer, expert).secret}/summary/" for expert in (careful, hasty)]
    assert [FLAG in client.get(look).text for look in looks] == [False, True]
    client.force_login(engineer)
    assert f"Hasty:</strong> {FLAG}" in client.get(path + "answers/").text
    proposed(change)
    assert f"Hasty:</strong> {FLAG}" in client.get(path + "review/").text

    save_answers(afresh(hasty), [Entry(best.id, true_answer(TRUTH, best))])
    proposed(change)
    assert not any(FLAG in client.get(page).text for page in (looks[1], path + "answers/", path + "review/"))


def test_a_reversed_row_that_an_operation_states_is_flagged_in_review(network, engineer):
    stated = {"op": "set_rows", "node": "risk", "rows": [{"given": BEST, "numbers": [0.05, 0.95]}]}
    [found] = RequestStatus(in_review(engineer, network, stated)).consequences.reversals
    assert found.words.startswith(FLAG)
