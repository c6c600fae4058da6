from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.operations import op, set_row
from tests.support.review import merged, proposed

LINKED = {"name": "R", "variables": ["season", "sprinkler"], "table": [0.3, 0.3, 0.05, 0.35]}


def test_a_revert_undoes_one_change_and_keeps_later_ones(api, network, owner, engineer, land, root):
    land(op("remove_arc", parent="sprinkler", child="wet"))
    land(set_row("season", [0.5, 0.5]), op("rename_node", node="rain", to="showers"))
    response = api(engineer).post(root + "versions/2/revert/")
    assert (response.status_code, response.data["base"]) == (201, 3)
    value = load(merged(proposed(network.changes.get(number=3)), owner).proposal)
    assert value["wet"].table_digest == load(network.versions.get(number=1))["wet"].table_digest
    assert (value["wet"].parents, value["season"].table[0]) == (("showers", "sprinkler"), 0.5)


def test_a_restore_gives_the_very_same_content(page, network, owner, engineer, land):
    fitted = land(op("integrate", constraints=[LINKED])).proposal
    network.refresh_from_db()
    split = open_change(
        owner, network, "Split", [op("split_outcome", node="season", outcome="wet", into=["cold", "mild"])]
    )
    answer_all(owner, split)
    merged(proposed(split), engineer)
    land(op("retire_constraint", name="R"), op("remove_node", node="rain"))
    page.post(reverse("history:restore", args=[network.pk, 2]))
    assert merged(proposed(network.changes.get(number=4)), owner).proposal.digest == fitted.digest


def test_a_revert_that_would_undo_later_work_waits_for_its_author(api, engineer, land, root):
    land(set_row("season", [0.5, 0.5]))
    land(set_row("season", [0.1, 0.9]))
    assert api(engineer).post(root + "versions/2/revert/").data["is_behind"]


def test_there_must_be_something_to_undo(api, engineer, viewer, root):
    assert "cannot be reverted" in api(engineer).post(root + "versions/1/revert/").data["error"]["message"]
    assert "already the same" in api(engineer).post(root + "versions/1/restore/").data["error"]["message"]
    assert api(viewer).post(root + "versions/1/restore/").status_code == 403


def test_one_overlap_of_a_revert_is_left_and_another_overruled(api, network, owner, engineer, land, root):
    land(set_row("season", [0.5, 0.5]), op("edit_node", node="rain", title="Showers"))
    land(set_row("season", [0.1, 0.9]), op("edit_node", node="rain", title="Rainfall"))
    rest = api(engineer)
    made = rest.post(root + "versions/2/revert/").json()
    address = f"{root}changes/{made['number']}/"
    assert rest.post(address + "rebase/", {}, format="json").text.count("both change") == 4  # in words and as a list
    rest.patch(
        address, {"operations": [each for each in made["operations"] if each["op"] == "set_rows"]}, format="json"
    )
    assert rest.post(address + "rebase/", {"overrule": True}, format="json").status_code == 200
    value = load(merged(proposed(network.changes.get(number=made["number"])), owner).proposal)
    assert (value["season"].table[0], value["rain"].title) == (0.6, "Rainfall")
