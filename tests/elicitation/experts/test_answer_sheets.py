import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from elicitation.assignments.models import Answer
from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.wording import Words, set_wording
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.grids import grids
from elicitation.experts.services.spreadsheets import empty_sheet, read_sheet
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from groundwork.errors import Error
from networks.core.spreadsheets import Unit, write_xlsx
from tests.support.experts import afresh, answer, left_for
from tests.support.review import merged, proposed


def grid_for(expert, name):
    expert = afresh(expert)
    return next(grid for grid in grids(expert, own_plan(expert)) if grid.first.node == name)


def numbers(expert, name, data):
    plan = own_plan(expert)
    reading = read_sheet(grid_for(expert, name), Words(expert.change, plan), data, Unit.PERCENTAGES)
    return {tuple(plan.question(key).given.values()): found for key, found in reading.answers.items()}


def save(client, home, preview):
    fields = {"answers": preview.context["answers"], "edition": preview.context["assignment"].edition_id}
    return client.post(home + "sheet/", fields, follow=True)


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
    assert numbers(expert, "wet", data) == {("hail", "on"): [0.9], ("hail", "off"): [0.6]}


def test_the_empty_sheet_can_be_filled_in(expert):
    grid = grid_for(expert, "rain")
    filled = empty_sheet(grid).decode("utf-8-sig").replace('"dry",""', '"dry",2')
    assert numbers(expert, "rain", filled) == {("dry",): [0.02]}


def test_utilities_may_be_negative(network, engineer):
    operation = {"op": "add_node", "node": "cost", "kind": "utility", "parents": ["wet"]}
    expert = assign(engineer, open_change(engineer, network, "Add a cost", [operation]), "First expert")
    assert numbers(expert, "cost", "wet,cost\nyes,-250\nno,0\n") == {("yes",): [-250], ("no",): [0]}


def test_an_empty_cell_is_not_a_zero(invite):
    with pytest.raises(Error, match="season = dry leaves 2 parts empty"):
        numbers(invite(confirmations=[]), "rain", "season,none,light,heavy,hail\ndry,50,20,,\n")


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


def test_a_typing_error_is_refused_unless_the_numbers_are_said_to_be_counts(client, invite, engineer):
    home = f"/answer/{renew(engineer, invite(confirmations=[])).secret}/"
    text = "season,none,light,heavy,hail\ndry,5,20,20,10\n"
    refused = client.post(home + "sheet/", {"text": text, "unit": "percentages"})
    assert "sums to 55, and should sum to 100" in refused.text
    assert "answers" not in refused.context
    assert "none: 9.09 in 100" in client.post(home + "sheet/", {"text": text, "unit": "counts"}).text


def test_a_sheet_may_use_the_words_that_the_grid_shows(client, home, expert, change, engineer):
    set_wording(engineer, change, "sprinkler", title="Watering")
    set_wording(engineer, change, "wet", phrases={"yes": "that are soaked", "no": "that stay dry"})
    query = f"?id={grid_for(expert, 'wet').first.id}"
    grid = client.get(f"{home}grid/{query}").context
    assert grid["labels"] == ["are soaked", "stay dry"]
    row = [{"rain": "hail", "Watering": "on"}[parent] for parent in grid["parents"]]
    text = f"{','.join(grid['parents'] + grid['labels'])}\n{','.join(row)},90,10\n"
    save(client, home, client.post(f"{home}sheet/{query}", {"text": text, "unit": "percentages"}))
    assert list(agreed(change).answers.values()) == [[0.9]]


def test_saving_a_sheet_keeps_the_rows_comments_and_confidence(client, home, expert, holder):
    answer(expert, only=lambda question: question.node == "rain", confidence="sure", comment="From the records.")
    save(client, home, client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,7", "unit": "percentages"}))
    found = [
        question["answer"] for question in holder.get("/api/v1/assignment/questions/?open=false").json()["results"]
    ]
    assert sorted((given["numbers"], given["confidence"], given["comment"]) for given in found) == [
        ([0.02], "sure", "From the records."),
        ([0.07], "sure", "From the records."),
    ]


def test_a_sheet_that_is_saved_after_the_merge_is_said_to_be_lost(client, home, expert, change, owner):
    answer(expert)
    preview = client.post(home + "sheet/", {"text": "season,hail\ndry,2", "unit": "percentages"})
    merged(proposed(change), owner)
    page = save(client, home, preview)
    assert (page.status_code, Answer.objects.count()) == (409, 4)
    assert "That was not saved" in page.text
    assert "Thank you" not in page.text


@pytest.fixture
def long_sheets(monkeypatch):
    monkeypatch.setattr("networks.core.spreadsheets.cells.QUICK_TEXT_BYTES", 10)


def test_a_long_sheet_is_read_by_a_job_and_then_previewed(long_sheets, client, home, change, run_jobs):
    url = client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,7", "unit": "percentages"}).url
    assert "Reading the spreadsheet" in client.get(url).text
    run_jobs()
    save(client, home, client.get(url))
    assert sorted(agreed(change).answers.values()) == [[0.02], [0.07]]


def test_a_long_paste_that_is_refused_is_kept_and_is_its_senders_alone(
    long_sheets, client, home, invite, engineer, run_jobs
):
    url = client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,lots", "unit": "percentages"}).url
    run_jobs()
    assert all(words in client.get(url).text for words in ("B3", "wet,lots"))
    other = f"/answer/{renew(engineer, invite('Second expert')).secret}/"
    assert client.get(url.replace(home, other)).status_code == 404


def test_rest_waits_for_a_long_sheet(long_sheets, expert, holder, run_jobs):
    body = {"question": grid_for(expert, "rain").first.id, "text": "season,hail\ndry,0.02"}
    run_jobs()
    assert [found["numbers"] for found in holder.post("/api/v1/assignment/sheet/", body).json()["answers"]] == [[0.02]]
    assert run_jobs() == []


def test_rest_answers_202_until_a_long_sheet_is_read_if_the_caller_prefers(long_sheets, expert, holder, run_jobs):
    def post(number):
        body = {"question": grid_for(expert, "rain").first.id, "text": f"season,hail\ndry,{number}"}
        return holder.post("/api/v1/assignment/sheet/", body, headers={"Prefer": "respond-async"})

    assert [post(number).status_code for number in (0.02, 0.02, "lots", 0.03)] == [202, 202, 202, 413]
    assert len(run_jobs()) == 2
    assert [found["numbers"] for found in post(0.02).json()["answers"]] == [[0.02]]
    assert "B2" in post("lots").json()["error"]["message"]
