"""What a sheet says of its own numbers is believed, and a typing error is never taken for something else."""

import pytest

from groundwork.errors import Error
from networks.core.network import Network
from networks.core.spreadsheets import Unit, read_cells, read_constraint, read_rows
from tests.support.networks import node

WARD = Network.of(
    "ward",
    [
        node("failure", "yes no", [0.5, 0.5], title="Heart failure"),
        node("history", "yes no", [[0.9, 0.1], [0.2, 0.8]], ["failure"]),
        node("pressure", "low normal high", [0.2, 0.5, 0.3]),
        node("output", "low normal high", [0.2, 0.5, 0.3]),
        node("grade", "a b c d", [0.25] * 4),
    ],
)
HISTORY = {"name": "R", "variables": ["history"], "given": ["failure"]}


def constraint(sheet, **settled):
    return read_constraint(read_cells(sheet), WARD, "R", exact=True, **settled).constraint


def rows(sheet, name, *settled):
    return read_rows(read_cells(sheet), WARD[name], [WARD[parent] for parent in WARD[name].parents], *settled).rows


@pytest.mark.parametrize(
    "sheet",
    [
        "failure,P(history = yes | failure)\nyes,95%\nno,5%",
        "failure,P（history = yes｜failure）\nyes,0.95\nno,0.05",
        "failure,P(history = yes given failure)\nyes,0.95\nno,0.05",
        "failure,P(history = no | failure)\nyes,0.05\nno,0.95",
        "Heart failure;Pr(history=yes|Heart failure) (%)\nyes;95\nno;5",
        "failure,P(history = yes | failure),P(history = no | failure)\nyes,95,5\nno,5,95",
        "P(history | failure),yes,no\nyes,0.95,0.05\nno,0.05,0.95",
        "P(history | failure),yes,no\nyes,190,10\nno,25,475",
        "history given failure,yes,no\nyes,190,10\nno,25,475",
        "Table 2: P(history | failure)\nfailure \\ history,yes,no\nyes,190,10\nno,25,475",
        "history,failure,P(history | failure)\nyes,yes,0.95\nyes,no,0.05\nno,yes,0.05\nno,no,0.95",
    ],
)
def test_the_heading_says_what_is_given(sheet):
    assert constraint(sheet) == HISTORY | {"table": pytest.approx([0.95, 0.05, 0.05, 0.95])}


def test_the_outcomes_that_a_heading_does_not_name_share_the_rest():
    found = constraint("failure,P(pressure = normal | failure)\nyes,20%\nno,80%")
    assert found["groups"] == {"pressure": [["low", "high"], ["normal"]]}
    assert (found["given"], found["table"]) == (["failure"], [0.8, 0.2, 0.2, 0.8])


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("P(history | failure),yes,no\nyes,0.9,0.3\nno,0.1,0.7", "Cell B.: .* sums to"),
        ("P(history | failure),yes,no\nyes,0.1,0.2\nno,0.3,0.4", "Cell B2: .* sums to 0.3"),
        ("history,P(history | failure = yes)\nyes,0.9\nno,0.1", 'Cell B1: .* speaks of "failure"'),
        ("failure,P(history | failure)\nyes,0.9\nno,0.1", 'Cell B1: .* speaks of "history"'),
        ("history,P(history | old age)\nyes,0.9\nno,0.1", 'Cell B1: .* is given "old age"'),
        ("failure,P(history = yes | failure = no)\nyes,0.9\nno,0.1", 'Cell B1: .* one outcome of "failure"'),
        ("failure,P(history = yes)\nyes,95%\nno,5%", "no cell for failure = yes, history = no"),
        ("failure,P(history = yes | failure)\nyes,120%\nno,5%", "Cell B2: .* sums to 1.2"),
    ],
)
def test_a_table_that_is_not_what_its_heading_says_is_refused(sheet, message):
    with pytest.raises(Error, match=message):
        constraint(sheet)


def test_a_heading_is_not_overruled_by_the_user_or_by_the_question():
    sheet = "P(failure | history),yes,no\nyes,0.9,0.1\nno,0.1,0.9"
    with pytest.raises(Error, match=r"Cell A1: .* history given failure"):
        constraint(sheet, given=["failure"])
    with pytest.raises(Error, match="Cell A1: This is not what is asked"):
        rows(sheet, "history")
    assert rows("failure,P(history = yes | failure)\nyes,95%", "history") == {("yes",): {"yes": 0.95}}


@pytest.mark.parametrize("unit", [Unit.PERCENTAGES, Unit.PROBABILITIES])
@pytest.mark.parametrize(("row", "total"), [("5,20,20,10", 55), ("5,2,2,1", 10), ("55,25,20,10,110", 110)])
def test_a_mistyped_answer_is_not_rescaled(row, total, unit):
    with pytest.raises(Error, match=f"Cell A2: .* sums to {total}, and should sum to 100"):
        rows(f"a,b,c,d,Total\n{row}", "grade", unit)


def test_an_answer_is_counts_when_the_expert_says_so():
    assert rows("a,b,c,d\n5,20,15,10", "grade", Unit.COUNTS) == {(): {"a": 0.1, "b": 0.4, "c": 0.3, "d": 0.2}}


@pytest.mark.parametrize(
    "sheet",
    [
        "failure \\ history,yes,no\nyes,85,10\nno,3,92",
        "failure \\ history,yes,no,Total\nyes,85,10,95\nno,3,92,95\nTotal,88,102,190",
        "failure \\ history,yes,no\nyes,850,15\nno,3,97",
        "failure \\ history,yes,no\nyes,1,1\nno,0,1",
        "a,b,c,d\n5,20,20,10",
    ],
)
def test_whole_numbers_that_could_be_a_slip_are_asked_about(sheet):
    with pytest.raises(Error, match=r"Cell .* or say that these are counts"):
        constraint(sheet)
    assert sum(constraint(sheet, unit=Unit.COUNTS)["table"]) == pytest.approx(1)
    assert constraint(f"Number of patients\n{sheet}") == constraint(sheet, unit=Unit.COUNTS)


def test_percentages_are_not_rescaled_as_counts():
    with pytest.raises(Error, match="Cell B2: This is a share"):
        constraint("failure,p\nyes,30%\nno,60%", unit=Unit.COUNTS)


def test_a_comma_in_a_count_parts_thousands():
    assert constraint("failure\tcount\nyes\t1,900\nno\t100")["table"] == [0.95, 0.05]
    assert constraint("failure\tpatients\nyes\t1,900\nno\t100", unit=Unit.COUNTS)["table"] == [0.95, 0.05]
    assert rows("yes\tno\n1,900\t100", "failure", Unit.COUNTS) == {(): {"yes": 0.95, "no": 0.05}}


def test_a_sheet_may_label_groups_as_the_grid_does():
    found = constraint("P(output | pressure),low,normal,high\nnormal or high,10,60,30\nLow,50,30,20")
    assert found["groups"] == {"pressure": [["low"], ["normal", "high"]]}
    assert found["table"] == [0.5, 0.3, 0.2, 0.1, 0.6, 0.3]
    with pytest.raises(Error, match='"normal" is in more than one group'):
        constraint("pressure,p\nlow or normal,0.5\nnormal or high,0.5")


def test_a_sheet_may_use_the_words_that_the_expert_sees():
    aliases = {
        "failure": {"": "The heart", "yes": "is failing", "no": "is sound"},
        "history": {"yes": "Has a history", "no": "Has none"},
    }
    sheet = "The heart\tHas none\tHas a history\nis sound\t70\t30\nyes\t10\t90"
    assert rows(sheet, "history", Unit.PERCENTAGES, aliases) == {
        ("no",): {"yes": 0.3, "no": 0.7},
        ("yes",): {"yes": 0.9, "no": 0.1},
    }


@pytest.mark.parametrize(("unit", "is_in_doubt"), [(None, True), (Unit.PERCENTAGES, False)])
def test_whole_numbers_that_sum_to_a_hundred_could_be_counts(unit, is_in_doubt):
    reading = read_constraint(read_cells("pressure,\nlow,20\nnormal,50\nhigh,30"), WARD, "R", unit=unit)
    assert any("counts of 100 cases" in note for note in reading.notes) == is_in_doubt
