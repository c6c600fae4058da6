import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from integration.services.entered_constraints import stated_by
from networks.services.creation import create_example
from tests.integration.page_forms import press, shown
from tests.support.operations import op

WET = {"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}
ENTER = "Enter and check"


def test_a_grid_takes_numbers_as_people_type_them_and_leaves_empty_rows_free(site, url, stated):
    grid = site.get(url("grid") + "?variables=rain&given=Season")
    assert "now 0.15" in grid.text
    press(grid, ENTER, name="R", per=100, cell=["70", "1 in 5", "10%", "", "", ""])
    (found,) = stated()
    assert (found["given"], found["table"]) == (["season"], [0.7, 0.2, 0.1, None, None, None])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["0.5", "lots"], "The cell wet = no"),
        (["0.5", "0.7"], "sums to 1.2"),
        (["1.1", "-0.1"], "The cell wet = no is negative"),
        (["0.5", ""], "The cell wet = no is empty"),
    ],
)
def test_a_bad_cell_is_named_and_what_was_typed_stays(site, url, stated, cells, message):
    page = press(site.get(url("grid") + "?variables=wet"), ENTER, name="Mine", per=1, cell=cells).text
    assert message in page
    assert all(f'value="{typed}"' in page for typed in (*cells, "Mine"))
    assert not stated()


def test_outcomes_can_share_a_cell(site, url, stated):
    grid = url("grid") + "?variables=rain&groups:rain=1&groups:rain=2&groups:rain=2"
    assert "light or heavy" in site.get(grid).text
    press(site.get(grid), ENTER, name="R", per=1, cell=["0.5", "0.5"])
    assert stated()[0]["groups"] == {"rain": [["none"], ["light", "heavy"]]}


def test_a_grid_takes_counts(site, url, stated):
    grid = site.get(url("grid") + "?variables=wet&given=season")
    assert '"1.900" is not a count' in shown(press(grid, ENTER, name="R", per=0, cell=["1.900", "100", "", ""]))
    press(grid, ENTER, name="R", per=0, cell=["1,900", "100", "0", "0"])
    assert stated()[0]["table"] == [0.95, 0.05, None, None]


def test_editing_replaces(site, url, stated):
    site.post(url("json"), {"text": json.dumps(WET)})
    grid = site.get(url("edit") + "?name=W")
    assert 'value="0.6"' in grid.text
    press(grid, ENTER, name="V", per=1, cell=["0.1", "0.9"])
    assert stated() == [WET | {"name": "V", "table": [0.1, 0.9]}]


def test_a_second_of_one_name_replaces_the_first_only_after_a_warning(site, url, stated):
    site.post(url("json"), {"text": json.dumps(WET)})
    second = WET | {"table": [0.5, 0.5]}
    warned = site.post(url("json"), {"text": json.dumps(second)})
    assert "already entered" in warned.text
    assert stated() == [WET]
    press(warned, ENTER, text=json.dumps(second))
    assert stated() == [second]


def test_an_edit_in_another_tab_is_not_overwritten_unannounced(site, url, stated):
    site.post(url("json"), {"text": json.dumps(WET)})
    grid = site.get(url("edit") + "?name=W")
    press(grid, ENTER, name="W", per=1, cell=["0.1", "0.9"])
    refused = press(grid, ENTER, name="W", per=1, cell=["0.2", "0.8"])
    assert "edited elsewhere" in refused.text
    assert 'value="0.2"' in refused.text
    assert stated()[0]["table"] == [0.1, 0.9]


def test_a_constraint_that_leaves_out_an_outcome_says_so(site, url, meanwhile):
    partial = {"name": "Some", "variables": ["rain"], "groups": {"rain": [["none"], ["heavy"]]}, "table": [0.7, 0.3]}
    meanwhile(op("integrate", constraints=[partial]))
    assert 'It leaves out "light" of rain' in shown(site.get(url("constraints")))


def test_json_comes_in_a_file_as_windows_saves_it(site, url, stated):
    site.post(url("json"), {"file": SimpleUploadedFile("w.json", json.dumps([WET], indent=1).encode("utf-8-sig"))})
    assert stated() == [WET]


def test_bad_json_names_its_line_and_stays_in_the_form(site, url):
    page = site.post(url("json"), {"text": '[\n{"name": oops}]'}).text
    assert "Line 2" in page
    assert "oops" in page


def test_nobody_else_sees_or_discards_it(site, client, url, stated, owner):
    site.post(url("json"), {"text": json.dumps(WET | {"name": "Private"})})
    ((found, _),) = site.get(url("constraints")).context["entered"]
    client.force_login(owner)
    assert "Private" not in client.get(url("constraints")).text
    client.post(url("discard", found.id))
    assert stated()


def test_discarding_one_that_is_gone_leads_back_to_the_page(site, url, stated):
    page = site.post(url("json"), {"text": json.dumps(WET)}, follow=True)
    press(page, "Discard")
    assert stated() == []
    for again in (press(page, "Discard"), site.post(url("discard", 10**30), follow=True)):
        assert "had already been" in again.text
        assert again.wsgi_request.path == url("constraints")


def test_the_example_comes_with_constraints_to_try(owner):
    assert len(stated_by(owner, create_example(owner))) == 2
