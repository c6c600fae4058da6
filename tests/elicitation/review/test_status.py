"""The inbox, the list, the request's pages and REST give one status."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from elicitation.changes.services.open_change import open_change, withdraw
from elicitation.review.services.decisions import approve, request_changes
from networks.models import Role
from tests.support.html_forms import form_in
from tests.support.operations import SLICKER, set_row
from tests.support.page_text import on_one_line
from tests.support.review import address, blockers, edited, in_review, merged, proposed, reread


@pytest.fixture
def tasks(api):
    return lambda user: [item["task"] for item in api(user).get("/api/v1/inbox/").data["results"]]


@pytest.fixture
def shown(api, client):
    """The stage that REST gives, once every other place has been found to show the same."""

    def shown(change, label):
        client.force_login(change.author)
        listing = reverse("changes:list", args=[change.network_id])
        for page in (reverse("changes:inbox"), listing, change.get_absolute_url(), address(change)):
            assert f'">{label}</span>' in client.get(page).text, page
        rest = api(change.author)
        (stage,) = {
            rest.get("/api/v1/inbox/").data["results"][0]["change"]["stage"],
            rest.get(f"/api/v1{listing}").data["results"][0]["stage"],
            rest.get(f"/api/v1{change.get_absolute_url()}").data["stage"],
            rest.get(f"/api/v1{address(change)}").data["stage"],
        }
        return stage

    return shown


@pytest.fixture
def third(network, viewer):
    network.memberships.filter(user=viewer).update(role=Role.ENGINEER)
    return viewer


def test_an_approved_request_is_ready_until_a_new_case_fails(request, shown, tasks, change, owner, engineer):
    assert (shown(change, "In review"), tasks(engineer)) == ("in_review", ["wait"])
    approve(owner, change, change.proposal.digest)
    assert (shown(change, "Ready to merge"), tasks(engineer)) == ("ready", ["merge"])
    request.getfixturevalue("guard")
    assert (shown(change, "Blocked"), tasks(engineer)) == ("blocked", ["unblock"])


def test_it_is_not_ready_once_its_approver_is_no_engineer(shown, tasks, change, network, engineer, third):
    approve(third, change, change.proposal.digest)
    network.memberships.filter(user=third).update(role=Role.VIEWER)
    assert (shown(change, "In review"), tasks(engineer)) == ("in_review", ["wait"])


def test_a_sole_engineer_waits_for_nobody(tasks, alone, owner):
    in_review(owner, alone, SLICKER)
    assert tasks(owner) == ["merge"]


def test_nobody_is_asked_to_review_a_request_that_changes_nothing(tasks, network, owner, engineer):
    in_review(engineer, network, {"op": "edit_node", "node": "wet"})
    assert (tasks(owner), tasks(engineer)) == ([], ["unblock"])


def test_an_objection_holds_against_the_same_proposal_until_its_maker_approves(client, tasks, change, owner, third):
    digest = change.proposal.digest
    for reviewer in (owner, third):
        approve(reviewer, change, digest)
    request_changes(owner, change, digest, "Too slick")
    proposed(change)
    assert (tasks(owner), tasks(third), tasks(change.author)) == (["review"], [], ["wait"])
    client.force_login(change.author)
    refused = client.post(address(change), {"act": "merge", "digest": digest})
    assert (refused.status_code, "owner requested changes to this same proposal" in refused.text) == (400, True)
    client.force_login(owner)
    form_in(client.get(address(change)), "Approve").send()
    assert blockers(change) == []


def test_an_objection_lapses_for_another_proposal_and_returns_with_its_own(change, owner, third):
    approve(third, change, change.proposal.digest)
    request_changes(owner, change, change.proposal.digest, "Too slick")
    assert blockers(proposed(edited(change, set_row("slippery", [0.5, 0.5], wet="yes")))) == ["approval"]
    assert blockers(proposed(edited(change, SLICKER))) == ["objection"]


def test_an_author_who_asks_for_changes_does_not_block_themselves(alone, owner):
    change = in_review(owner, alone, SLICKER)
    request_changes(owner, change, change.proposal.digest, "A second look")
    assert blockers(proposed(change)) == []


def test_an_overruling_rebase_is_marked_in_the_discussion(api, client, change, network, owner, engineer):
    merged(in_review(owner, network, set_row("slippery", [0.5, 0.5], wet="yes")), engineer)
    api(engineer).post(f"/api/v1{change.get_absolute_url()}rebase/", {"overrule": True})
    client.force_login(owner)
    assert "engineer</strong> rebased this, and overruled a newer version" in on_one_line(client.get(address(change)))
    assert "slippery" in change.events.get(act="overruled").comment


def test_the_inbox_and_the_list_take_as_many_queries_for_many_requests(guard, api, client, network, owner, engineer):
    client.force_login(engineer)
    rest, listing, counts = api(engineer), reverse("changes:list", args=[network.pk]), []
    for more in (1, 3):
        for _ in range(more):
            approve(owner, change := in_review(engineer, network, SLICKER), change.proposal.digest)
            in_review(owner, network, SLICKER)
            open_change(engineer, network, "A draft", [SLICKER])
        rest.get("/api/v1/inbox/")
        with CaptureQueriesContext(connection) as queries:
            for path in ("/inbox/", listing):
                assert (client.get(path).status_code, rest.get(f"/api/v1{path}").status_code) == (200, 200)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("button", ["Approve", "Request changes", "Waive", "Comment", "Reject"])
@pytest.mark.parametrize("meanwhile", ["edited", "withdrawn"])
def test_a_comment_outlives_the_form_that_it_was_typed_into(client, guard, change, owner, button, meanwhile):
    client.force_login(owner)
    form = form_in(client.get(address(change)), button)
    edited(change) if meanwhile == "edited" else withdraw(change.author, change)
    assert form.send(comment="Hard-won <words>", follow=True).text.count("Hard-won &lt;words&gt;") == 1


def test_a_refused_button_leads_back_to_a_page_that_can_be_reloaded(client, network, engineer):
    change = open_change(engineer, network, "Slicker", [SLICKER])
    client.force_login(engineer)
    page = client.get(change.get_absolute_url())
    withdraw(engineer, reread(change))
    for button, lands_on in [("Send for review", address(change)), ("Withdraw", change.get_absolute_url())]:
        response = form_in(page, button).send(follow=True)
        assert (response.redirect_chain, "can no longer change" in response.text) == ([(lands_on, 302)], True)
