import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from integration.entered import stated_by
from networks.services.creation import create_example
from tests.elicitation.core.support import op
from tests.support.review import in_review, merged

WET = {"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}


@pytest.fixture
def stated(network, engineer):
    def stated():
        network.refresh_from_db()
        return stated_by(engineer, network)

    return stated


def test_a_grid_takes_numbers_as_people_type_them_and_leaves_empty_rows_free(site, url, stated):
    grid = url("grid") + "?variables=rain&given=Season"
    assert "now 0.15" in site.get(grid).text
    site.post(grid, {"name": "R", "per": 100, "cell": ["70", "1 in 5", "10%", "", "", ""]})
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
    page = site.post(url("grid") + "?variables=wet", {"name": "Mine", "per": 1, "cell": cells}).text
    assert message in page
    assert all(f'value="{typed}"' in page for typed in (*cells, "Mine"))
    assert not stated()


def test_outcomes_can_share_a_cell(site, url, stated):
    grid = url("grid") + "?variables=rain&groups:rain=1&groups:rain=2&groups:rain=2"
    assert "light or heavy" in site.get(grid).text
    site.post(grid, {"name": "R", "per": 1, "cell": ["0.5", "0.5"]})
    assert stated()[0]["groups"] == {"rain": [["none"], ["light", "heavy"]]}


def test_editing_replaces_and_a_second_of_the_name_is_refused(site, url, stated):
    site.post(url("json"), {"text": json.dumps(WET)})
    assert "already entered" in site.post(url("json"), {"text": json.dumps([WET])}).text
    assert 'value="0.6"' in site.get(url("edit") + "?name=W").text
    site.post(url("edit") + "?name=W", {"name": "V", "per": 1, "cell": ["0.1", "0.9"]})
    assert stated() == [WET | {"name": "V", "table": [0.1, 0.9]}]


def test_json_comes_in_a_file_as_windows_saves_it(site, url, stated):
    site.post(url("json"), {"file": SimpleUploadedFile("w.json", json.dumps([WET], indent=1).encode("utf-8-sig"))})
    assert stated() == [WET]


def test_bad_json_names_its_line_and_stays_in_the_form(site, url):
    page = site.post(url("json"), {"text": '[\n{"name": oops}]'}).text
    assert "Line 2" in page
    assert "oops" in page


def test_a_paste_is_previewed_before_anything_is_kept(site, url, stated):
    preview = site.post(url("sheet"), {"name": "Survey", "source": "A count", "text": "wet\tcount\nyes\t30\nno\t90"})
    assert "counts" in preview.text
    assert not stated()
    site.post(url("json"), {"text": preview.context["text"]})
    assert stated() == [{"name": "Survey", "variables": ["wet"], "table": [0.25, 0.75], "source": "A count"}]


def test_an_entered_constraint_keeps_its_meaning_as_the_network_changes(site, url, stated, network, owner, engineer):
    site.post(url("json"), {"text": json.dumps(WET)})
    moves = [op("reorder_outcomes", node="wet", outcomes=["no", "yes"]), op("rename_node", node="wet", to="damp")]
    merged(in_review(owner, network, *moves), engineer)
    assert stated() == [WET | {"variables": ["damp"], "groups": {"damp": [["yes"], ["no"]]}}]
    merged(in_review(owner, network, op("remove_node", node="damp")), engineer)
    assert stated() == []
    assert "Enter it again" in site.get(url("constraints")).text


def test_nobody_else_sees_or_discards_it(site, client, url, stated, owner):
    site.post(url("json"), {"text": json.dumps(WET | {"name": "Private"})})
    ((found, _),) = site.get(url("constraints")).context["entered"]
    client.force_login(owner)
    assert "Private" not in client.get(url("constraints")).text
    client.post(url("discard", found.id))
    assert stated()


def test_the_example_comes_with_constraints_to_try(owner):
    assert len(stated_by(owner, create_example(owner))) == 2
