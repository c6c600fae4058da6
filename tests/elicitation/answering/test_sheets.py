import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elicitation.answering.agreement import agreed
from elicitation.answering.assignments import assign
from elicitation.answering.confirming import own_plan
from elicitation.answering.grids import empty_sheet, grids, read_sheet
from elicitation.changes.editing import open_change
from groundwork.errors import Error
from networks.core.spreadsheets import Unit, write_xlsx
from tests.support.answering import afresh, left_for


def grid_for(expert, name):
    expert = afresh(expert)
    return next(grid for grid in grids(expert, own_plan(expert)) if grid.first.node == name)


def numbers(grid, data, unit=Unit.PERCENTAGES):
    return {tuple(question.value.given.values()): found for question, found in read_sheet(grid, data, unit).answers}


@pytest.mark.parametrize(
    "data",
    [
        "rain\tsprinkler\tyes\tno\nhail\ton\t90\t10\nhail\toff\t\t40\nnone\ton\t50\t50\n",
        b"\xef\xbb\xbfRain;Sprinkler;No\nHail;Off;40,0%\nHail;On;10%\n",
        write_xlsx({"Rows": [["rain", "sprinkler", "yes", "no"], ["hail", "on", 0.9, 0.1], ["hail", "off", 0.6, 0.4]]}),
    ],
    ids=["paste", "csv", "xlsx"],
)
def test_rows_are_read_however_they_come(expert, data):
    assert numbers(grid_for(expert, "wet"), data) == {("hail", "on"): [0.9], ("hail", "off"): [0.6]}


def test_the_empty_sheet_can_be_filled_in(expert):
    grid = grid_for(expert, "rain")
    filled = empty_sheet(grid).decode("utf-8-sig").replace('"dry",""', '"dry",2')
    assert numbers(grid, filled) == {("dry",): [0.02]}


def test_utilities_may_be_negative(network, engineer):
    operation = {"op": "add_node", "node": "cost", "kind": "utility", "parents": ["wet"]}
    expert = assign(engineer, open_change(engineer, network, "Add a cost", [operation]), "First expert")
    assert numbers(grid_for(expert, "cost"), "wet,cost\nyes,-250\nno,0\n") == {("yes",): [-250], ("no",): [0]}


def test_an_empty_cell_is_not_a_zero(invite):
    with pytest.raises(Error, match="season = dry leaves 2 parts empty"):
        numbers(grid_for(invite(confirmations=[]), "rain"), "season,none,light,heavy,hail\ndry,50,20,,\n")


def test_the_page_saves_only_after_the_preview(expert, change, client, home):
    preview = client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,7", "unit": "percentages"})
    assert "hail: 7 in 100" in preview.text
    assert not agreed(change).answers
    client.post(home + "sheet/", {"answers": preview.context["answers"], "edition": expert.edition_id})
    assert sorted(agreed(change).answers.values()) == [[0.02], [0.07]]


def test_a_refused_paste_is_kept_and_its_cell_is_named(client, home):
    page = client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,lots", "unit": "percentages"}).text
    assert "B3" in page
    assert "wet,lots" in page


def test_rest_previews_a_file_in_the_shape_that_saves_it(expert, change, holder):
    question = next(question.id for question in left_for(expert) if question.node == "rain")
    file = SimpleUploadedFile("rows.csv", b"season,hail\ndry,0.02\n")
    read = holder.post("/api/v1/assignment/sheet/", {"question": question, "file": file}, format="multipart").json()
    holder.post("/api/v1/assignment/answers/", {"answers": read["answers"]})
    assert list(agreed(change).answers.values()) == [[0.02]]


def test_rest_gives_the_empty_sheet_that_the_page_does(client, home, expert, holder):
    question = next(question.id for question in left_for(expert) if question.node == "rain")
    sheet = holder.get("/api/v1/assignment/sheet/", {"question": question}).getvalue()
    assert b"dry" in sheet
    assert sheet == client.get(home + "empty-sheet/", {"id": question}).getvalue()
