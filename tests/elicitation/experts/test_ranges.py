"""The lowest and highest plausible values are stored with an answer, follow it, and are shown to the panel."""

import pytest

from elicitation.assignments.models import Answer
from elicitation.assignments.services.confirmations import set_confirmations
from elicitation.assignments.services.question_queue import questions_of
from elicitation.changes.services.open_change import open_change, store_edit
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.overview import summarise
from elicitation.panels.services.rounds import second_round
from elicitation.templatetags.answers import strips
from tests.support.experts import afresh, answer, left_for, special_cases
from tests.support.html_forms import form_in
from tests.support.review import proposed, reread

RAIN = {"op": "reassess", "node": "rain", "given": {"season": "dry"}}


@pytest.fixture
def send(holder, expert):
    """Answers the question about hail in the dry season, and gives the reply and the ranges that then count."""
    key = next(question.id for question in left_for(expert) if question.given == {"season": "dry"})

    def send(**fields):
        reply = holder.post("/api/v1/assignment/answers/", {"answers": [{"question": key, **fields}]}, format="json")
        stored = next(q for q in holder.get("/api/v1/assignment/questions/").json()["results"] if q["id"] == key)
        return reply, stored["answer"] and stored["answer"]["ranges"]

    return send


def ranges_of(assignment):
    return [question.ranges for question in questions_of(afresh(assignment)).filter(answer__isnull=False)]


def test_ranges_come_back_and_last_until_they_are_replaced(send):
    assert send(numbers=[0.2], ranges=[[0, 0.3]])[1] == [[0, 0.3], None]
    assert send(typed=["", "90"], out_of=100, ranges=[None, ["1 in 2", "90"]])[1] == [None, [0.5, 0.9]]
    assert send(numbers=[0.25])[1] == [None, [0.5, 0.9]]
    assert send(numbers=[0.25], ranges=[])[1] is None
    send(numbers=[0.2], ranges=[[0, 0.3]])
    assert send(unknown=True)[1] is None


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"numbers": [0.5], "ranges": [[0.1, 0.3]]}, "50% outside its range of 10% to 30%"),
        ({"numbers": [0.2], "ranges": [[0.3, 0.1]]}, "must lie between"),
        ({"numbers": [0.2], "ranges": [[0.1, 1.5]]}, "above all"),
        ({"numbers": [0.2], "ranges": [["few", "many"]]}, "In a range for"),
        ({"numbers": [0.2], "ranges": [None] * 3}, "3 ranges, for 2 parts"),
        ({"numbers": [0.2], "ranges": [[0.1]]}, "ranges"),
        ({"numbers": [0.2], "ranges": [[True, 0.3]]}, "ranges"),
        ({"unknown": True, "ranges": [[0.1, 0.3]]}, "takes no ranges"),
        ({"numbers": [0.5]}, "given earlier"),
    ],
)
def test_a_bad_range_is_refused_and_the_earlier_stands(send, fields, words):
    send(numbers=[0.2], ranges=[[0.15, 0.25]])
    reply, ranges = send(**fields)
    assert (reply.status_code, ranges) == (400, [[0.15, 0.25], None])
    assert words in reply.json()["error"]["message"]


def test_a_retry_adds_nothing_but_a_new_range_at_the_same_time_does(send):
    for high in (0.3, 0.3, 0.4):
        ranges = send(numbers=[0.2], ranges=[[0.1, high]], given_at="2020-01-01T00:00:00Z")[1]
    assert (Answer.objects.count(), ranges[0]) == (2, [0.1, 0.4])


def test_a_spreadsheet_keeps_the_ranges(client, home, send, expert):
    send(numbers=[0.2], ranges=[[0.1, 0.3]])

    def paste(hail):
        return form_in(
            client.post(home + "sheet/", {"text": f"season,hail\ndry,{hail}", "unit": "percentages"}), "Save 1"
        )

    paste(25).send()
    assert "outside its range" in paste(35).send(follow=True).text
    assert "hail: 25 in 100 (plausibly 10 in 100 to 30 in 100)" in client.get(home + "summary/").text


def test_ranges_follow_their_outcomes_to_a_reordered_question(network, engineer):
    change = open_change(engineer, network, "Afresh", [RAIN])
    expert = assign(engineer, change, "First expert")
    answer(expert, lambda question: [0.5, 0.3], ranges=[[0.4, 0.6], [0.2, 0.35]])
    change = reread(change)
    reorder = {"op": "reorder_outcomes", "node": "rain", "outcomes": ["heavy", "none", "light"]}
    store_edit(engineer, change, change.revision, operations=[reorder, RAIN])
    assert ranges_of(expert) == [[None, [0.4, 0.6], [0.2, 0.35]]]
    assert questions_of(afresh(expert)).get().numbers == pytest.approx([0.2, 0.5])


@pytest.mark.parametrize(
    ("operation", "carried"),
    [
        ({"op": "add_outcomes", "node": "rain", "outcomes": ["hail"]}, [[0.2, 0.3], None]),
        ({"op": "split_outcome", "node": "rain", "outcome": "heavy", "into": ["downpour", "storm"]}, None),
    ],
)
def test_a_range_goes_to_a_smaller_question_only_if_it_asks_the_same_number(network, engineer, operation, carried):
    change = open_change(engineer, network, "More", [operation])
    expert = assign(engineer, change, "First expert")
    answer(expert, only=lambda question: question.node == "rain", ranges=[[0, 1], [0, 1], [0.1, 1], [0.2, 0.3]])
    set_confirmations(expert, special_cases(change))
    assert ranges_of(expert) == [carried] * 2


def test_the_panel_and_the_review_plot_ranges_and_a_second_round_shows_them(client, invite, change, engineer, path):
    first, second = invite(), invite("Second expert")
    answer(first, lambda question: [0.2], ranges=[[0.1, 0.3]])
    assert [strip.dots[0].range for strip in strips(summarise(reread(change)).ranges[0])] == [["10.00%", "30.00%"]]
    answer(second, lambda question: [0.4], ranges=[None, [0.5, 0.75]])
    overview = summarise(reread(change))
    (strip,) = strips(overview.disagreements[0])
    assert [(dot.place, dot.range) for dot in strip.dots] == [
        ("20.00%", ["10.00%", "30.00%"]),
        ("40.00%", ["25.00%", "50.00%"]),
    ]
    proposed(change)
    client.force_login(engineer)
    for page in ("answers/", "review/", "answers/given/?only=ranged"):
        assert client.get(path + page).text.count('class="range"') == 8
    second_round(engineer, reread(change), [key := overview.disagreements[0].question])
    assert "plausibly 10 in 100" in questions_of(afresh(second)).get(key=key).answer.sent_back.others[0]["answer"]
