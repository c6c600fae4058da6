"""Correcting an operation keeps the experts' answers, and any edit that cannot keep them asks first."""

import pytest
from django.urls import reverse

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.agreement import agreed
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.html_forms import form_in
from tests.support.operations import op
from tests.support.review import address, merged, proposed, reread

MISSPELT, HAIL = (op("add_outcomes", node="rain", outcomes=[name]) for name in ("hial", "hail"))
FROST = op("add_node", node="frost", outcomes=["yes", "no"])


@pytest.fixture
def change(network, engineer):
    """Ann has answered all ten of its questions: two about rain, and eight about wet."""
    change = open_change(engineer, network, "Hail", [MISSPELT])
    answer_all(engineer, change, name="Ann")
    return change


@pytest.fixture
def site(client, engineer):
    client.force_login(engineer)
    return client


def editing(site, change, index=0):
    link = reverse("changes:edit", args=[change.network_id, change.number, index])
    assert link in site.get(change.get_absolute_url()).text
    return form_in(site.get(link), "Save the operation")


def answers(change):
    return len(agreed(reread(change)).answers)


def test_a_misspelt_outcome_is_corrected_in_the_page_and_keeps_its_answers(site, change):
    form = editing(site, change)
    assert form.values["outcomes"][0] == "hial"
    form.send(outcomes="hail")
    assert answers(change) == 10
    assert load(proposed(change).proposal)["rain"].outcomes == ("none", "light", "heavy", "hail")


def test_it_is_corrected_through_rest_in_either_way(api, engineer, change):
    path = f"/api/v1{change.get_absolute_url()}"
    assert api(engineer).put(path + "operations/0/", {"operation": HAIL}).data["operations"][0]["outcomes"] == ["hail"]
    assert api(engineer).patch(path, {"operations": [HAIL | {"outcomes": ["ice"]}]}).status_code == 200
    assert (answers(change), reread(change).operations[0]["outcomes"]) == (10, ["ice"])
    assert api(engineer).put(path + "operations/1/", {"operation": HAIL}).status_code == 404
    assert api(engineer).put(path + "operations/0/", {"operation": HAIL}, headers={"If-Match": "1"}).status_code == 409


def test_an_edit_keeps_what_its_form_does_not_ask_and_later_operations_follow(site, network, engineer):
    styled = FROST | {"description": "At dawn", "outcome_titles": {"yes": "Frosty"}}
    change = open_change(engineer, network, "Frost", [styled, op("add_arc", parent="frost", child="slippery")])
    editing(site, change).send(node="ice", outcomes=["some", "no"])
    added, arc = reread(change).operations
    assert (added["description"], added["outcome_titles"], arc["parent"]) == ("At dawn", {"some": "Frosty"}, "ice")


def test_two_requests_that_add_a_node_of_one_name_both_land(site, network, owner, engineer):
    first, second = (open_change(author, network, "Frost", [FROST]) for author in (owner, engineer))
    answer_all(owner, first, numbers=lambda _: [0.1])
    answer_all(engineer, second, numbers=lambda _: [0.3])
    merged(proposed(first), engineer)
    editing(site, second).send(node="hoar")
    form_in(site.get(second.get_absolute_url()), "Rebase").send()
    value = load(merged(proposed(second), owner).proposal)
    assert (value["frost"].table[0], value["hoar"].table[0]) == (0.1, 0.3)


@pytest.mark.parametrize(
    ("button", "again", "left"),
    [("Take out", "Take it out", ("draft", [])), ("Withdraw", "Withdraw", ("withdrawn", [MISSPELT]))],
)
def test_taking_out_and_withdrawing_say_whose_answers_go_first(site, change, button, again, left):
    asked = form_in(site.get(change.get_absolute_url()), button).send(follow=True)
    assert "10 of Ann&#x27;s answers about rain and wet" in asked.text
    assert (reread(change).is_open, answers(change)) == (True, 10)
    form = form_in(asked, again)
    form.send(accept_losses=form.unticked["accept_losses"])
    assert (reread(change).status, reread(change).operations) == left


def test_a_go_ahead_does_not_cover_answers_that_came_after_it_was_drawn(site, change, engineer):
    form = form_in(form_in(site.get(change.get_absolute_url()), "Take out").send(follow=True), "Take it out")
    answer_all(engineer, change, name="Bob")
    assert "Bob" in form.send(accept_losses=form.unticked["accept_losses"], follow=True).text
    assert reread(change).operations == [MISSPELT]


def test_an_edit_that_loses_answers_asks_in_its_form(site, network, engineer):
    change = open_change(engineer, network, "Again", [op("reassess", node="slippery")])
    answer_all(engineer, change, name="Ann")
    asked = editing(site, change).send({"given-wet": "yes"})
    assert ("1 of Ann&#x27;s answers about slippery" in asked.text, answers(change)) == (True, 2)
    form = form_in(asked, "Save the operation")
    form.send(accept_losses=form.unticked["accept_losses"])
    assert (reread(change).operations[0]["given"], answers(change)) == ({"wet": "yes"}, 1)


def test_rest_lists_the_losses_and_needs_them_accepted(api, engineer, change):
    path = f"/api/v1{change.get_absolute_url()}"
    refused = api(engineer).patch(path, {"operations": []})
    assert (refused.status_code, answers(change)) == (409, 10)
    assert "10 of Ann's answers about rain and wet" in " ".join(refused.json()["error"]["detail"]["losses"])
    assert api(engineer).patch(path, {"operations": [], "accept_losses": True}).data["operations"] == []


def test_rejecting_says_so_first_and_keeps_the_comment(client, change, owner):
    client.force_login(owner)
    asked = form_in(client.get(address(change)), "Reject").send(comment="Not needed")
    assert ("10 of Ann&#x27;s answers about rain and wet" in asked.text, reread(change).is_open) == (True, True)
    form = form_in(asked, "Reject")
    form.send(accept_losses=form.unticked["accept_losses"])
    assert (reread(change).status, change.events.last().comment) == ("rejected", "Not needed")
