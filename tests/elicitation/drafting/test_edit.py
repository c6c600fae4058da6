import pytest
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from tests.support.operations import op, set_row
from tests.support.review import in_review, merged, reread

HAIL = op("add_outcomes", node="rain", outcomes=["hail"])


@pytest.fixture
def changes(network):
    return f"/api/v1/networks/{network.pk}/changes/"


def test_opening_gives_the_cost_and_the_next_number(api, engineer, viewer, changes):
    api(engineer).post(changes, {"operations": []})
    response = api(engineer).post(changes, {"operations": [HAIL], "reason": "It hails"})
    assert response.status_code == 201
    assert (response.data["number"], response.data["title"]) == (2, 'Add the outcome "hail" to "rain"')
    assert (response.data["cost"]["in_general"], response.data["cost"]["with_special_cases"]) == (14, 4)
    assert [found["number"] for found in api(viewer).get(changes + "?status=draft").data["results"]] == [2, 1]


def test_a_title_that_nobody_chose_follows_the_operations(api, engineer, changes):
    titled = [op("edit_node", node="wet", title="Wet grass"), HAIL]
    assert api(engineer).post(changes, {"operations": titled[:1]}).data["title"] == 'Edit the title of "wet"'
    assert api(engineer).patch(changes + "1/", {"operations": titled}).data["title"] == "Change wet and rain"
    typed = [op("add_node", node="mud", outcomes=["yes", "no"]), op("set_rows", node="mud", rows=[{"numbers": [1, 0]}])]
    assert api(engineer).patch(changes + "1/", {"operations": typed}).data["title"] == 'Add the node "mud"'
    api(engineer).patch(changes + "1/", {"title": "Mine"})
    assert api(engineer).patch(changes + "1/", {"operations": [HAIL]}).data["title"] == "Mine"


def test_a_title_says_that_nodes_are_added_if_all_are_new(api, engineer, changes):
    new = [op("add_node", node=name, outcomes=["yes", "no"]) for name in ("mud", "moss")]
    assert api(engineer).post(changes, {"operations": new}).data["title"] == "Add mud and moss"
    assert api(engineer).post(changes, {"operations": [*new, HAIL]}).data["title"] == "Change mud, moss and rain"


def test_the_title_of_a_reassessment_calls_its_row_by_titles(api, engineer, owner, network, changes):
    titled = op("edit_node", node="season", title="Time of year", outcome_titles={"dry": "Summer"})
    merged(in_review(engineer, network, titled), owner)
    made = api(engineer).post(changes, {"operations": [op("reassess", node="rain", given={"season": "dry"})]})
    assert made.data["title"] == 'Reassess "rain" given Time of year = Summer'


def test_a_bad_operation_stores_nothing(api, engineer, network, changes):
    response = api(engineer).post(changes, {"operations": [HAIL, op("remove_node", node="rian")]})
    assert response.status_code == 400
    assert 'Operation 2 cannot be done (Remove the node "rian")' in response.data["error"]["message"]
    assert not network.changes.exists()


def test_operations_that_are_no_list_are_refused(api, engineer, network, changes):
    open_change(engineer, network, "Hail", [HAIL])
    assert api(engineer).patch(changes + "1/", {"operations": 1}).status_code == 400


def test_only_the_author_edits_and_withdraws(api, owner, engineer, network, changes):
    open_change(engineer, network, "Hail", [HAIL])
    assert api(owner).patch(changes + "1/", {"operations": []}).status_code == 403
    assert api(owner).post(changes + "1/withdraw/").status_code == 403
    assert api(engineer).post(changes + "1/withdraw/").data["status"] == "withdrawn"
    assert "withdrawn" in api(engineer).patch(changes + "1/", {"title": "Again"}).data["error"]["message"]


def test_a_stale_edit_is_refused(api, engineer, network, changes):
    open_change(engineer, network, "Hail", [HAIL])
    assert api(engineer).patch(changes + "1/", {"title": "One"}, headers={"If-Match": '"1"'}).data["revision"] == 2
    assert api(engineer).patch(changes + "1/", {"title": "Two"}, headers={"If-Match": '"1"'}).status_code == 409
    assert api(engineer).patch(changes + "1/", {"reason": "Why"}).data["title"] == "One"


def test_new_operations_end_the_review_and_new_wording_does_not(api, engineer, network, changes):
    change = in_review(engineer, network, set_row("season", [0.5, 0.5]))
    assert api(engineer).patch(changes + "1/", {"title": "Even"}).data["status"] == "in_review"
    assert api(engineer).patch(changes + "1/", {"operations": [HAIL]}).data["status"] == "draft"
    assert reread(change).proposal is None


def test_an_operation_that_others_need_stays(client, engineer, network):
    change = open_change(engineer, network, "Hail", [HAIL, op("rename_outcome", node="rain", outcome="hail", to="ice")])
    client.force_login(engineer)
    first, second = (reverse("changes:remove", args=[network.pk, 1, index]) for index in (0, 1))
    assert "was not taken out" in client.post(first, {"revision": 1}, follow=True).text
    client.post(second, {"revision": 1})
    assert "has changed since" in client.post(first, {"revision": 1}, follow=True).text
    assert reread(change).operations == [HAIL]


def test_the_inbox_says_what_waits_for_whom(api, client, owner, engineer, viewer, network):
    def tasks(user):
        return [(item["task"], item["change"]["title"]) for item in api(user).get("/api/v1/inbox/").data["results"]]

    open_change(engineer, network, "Hail", [HAIL])
    change = in_review(engineer, network, set_row("season", [0.5, 0.5]), title="Even")
    assert tasks(owner) == [("review", "Even")]
    assert tasks(engineer) == [("finish", "Hail"), ("wait", "Even")]
    assert tasks(viewer) == []
    merged(change, owner)
    assert tasks(engineer) == [("rebase", "Hail")]
    client.force_login(engineer)
    assert "Behind the latest version" in client.get(reverse("changes:inbox")).text
