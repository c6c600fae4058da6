"""An expert is told what numbers the outcomes stand for."""

import pytest

from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.wording import Words
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.grids import grids
from elicitation.experts.services.spreadsheets import read_sheet
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from networks.core.spreadsheets import Unit
from tests.support.experts import afresh, left_for
from tests.support.operations import op
from tests.support.rules import pond


@pytest.fixture
def asked(keep, engineer):
    def asked(*operations):
        expert = afresh(assign(engineer, open_change(engineer, keep(pond()), "", operations), "Simulated expert"))
        return expert, Words(expert.change, own_plan(expert)), left_for(expert)

    return asked


def test_intervals_are_shown_and_can_be_pasted_back(asked, engineer, client):
    expert, words, questions = asked(op("reassess", node="volume", given={"depth": "deep", "ponds": "two"}))
    assert "where depth is deep (2 to 4 m) and where ponds is two, in" in words.sentence(questions[0])
    assert words.parts(questions[0]) == ["small (0 to 2)", "medium (2 to 6)", "large (6 or more)"]
    assert "deep (2 to 4 m)" in client.get(f"/answer/{renew(engineer, expert).secret}/grid/", follow=True).text

    (grid,) = grids(expert, own_plan(expert))
    pasted = "depth\tponds\tsmall (0 to 2)\tmedium (2 to 6)\ndeep (2 to 4 m)\ttwo\t10\t30\n"
    assert read_sheet(grid, words, pasted, Unit.PERCENTAGES).answers == {questions[0].id: pytest.approx([0.1, 0.3])}


def test_an_outcome_that_is_named_by_its_interval_gains_only_the_unit(asked):
    intervals = {"0 to 5": [0, 5], "5 or more": [5, None]}
    _, words, (question,) = asked(op("add_node", node="rain", outcomes=list(intervals), intervals=intervals, unit="mm"))
    assert words.parts(question) == ["0 to 5 mm", "5 mm or more"]


def test_an_interval_in_the_thousands_is_not_said_twice(asked):
    intervals = {"0 to 2000": [0, 2000], "2000 or more": [2000, None]}
    _, words, (question,) = asked(op("add_node", node="rain", outcomes=list(intervals), intervals=intervals, unit="mm"))
    assert words.parts(question) == ["0 to 2,000 mm", "2,000 mm or more"]


def test_a_utility_is_asked_in_its_unit(asked):
    _, words, questions = asked(op("add_node", node="cost", kind="utility", parents=["cover"], unit="€ a year"))
    assert words.sentence(questions[0]).endswith("what is cost, in € a year?")
