"""Access that has been taken away does not come back by an old link, session or token."""

import pytest
from django.test import Client

from accounts.models import Invitation, User
from accounts.services import invitations, passwords, people
from networks.models import Role
from networks.services import members
from networks.services.access import role_of
from tests.networks.samples import url
from tests.support.people import PASSWORD, make_user


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def join(link, username):
    return Client().post(link, {"username": username, "password1": PASSWORD, "password2": PASSWORD})


@pytest.fixture
def invite(network, owner):
    return lambda email="", role=Role.ENGINEER: members.invite(owner, network, role, email, None).link


@pytest.mark.parametrize("email", ["", "OUTSIDER@example.org", "another.address@example.org"])
def test_a_removed_member_cannot_rejoin_by_a_duplicate_invitation(network, owner, outsider, invite, email):
    first, duplicate, unrelated = invite(email), invite(email), invite("colleague@example.org")
    browser_of(outsider).post(first)
    assert role_of(outsider, network.pk) is Role.ENGINEER
    page = browser_of(owner).post(url("member-remove", network), {"username": "outsider"}, follow=True)
    assert "Withdraw any whose link they may have" in page.text
    for link in (duplicate, unrelated):
        assert browser_of(outsider).post(link).status_code in (400, 403)
    assert role_of(outsider, network.pk) is None
    assert join(unrelated, "colleague").status_code == 302
    browser_of(outsider).post(invite(email))
    assert role_of(outsider, network.pk) is Role.ENGINEER


def test_removal_ends_the_invitations_to_the_members_address(network, owner, viewer, invite):
    link = invite("Viewer@example.org")
    members.remove_member(owner, network, "viewer")
    assert join(link, "again").status_code == 400


@pytest.mark.parametrize("button", ["member-remove", "member-role"])
def test_a_link_without_an_address_lets_nobody_back_in_as_a_new_account(network, owner, engineer, invite, button):
    link, form = invite(), {"username": "engineer", "role": "viewer"}
    page = browser_of(owner).post(url(button, network), form, follow=True)
    assert "The invitations without an address have ended" in page.text
    assert join(link, "again").status_code == 400


def test_a_member_who_leaves_ends_nobody_elses_invitation(network, viewer, invite):
    link = invite()
    members.remove_member(viewer, network, "viewer")
    assert join(link, "colleague").status_code == 302


def test_a_demoted_member_does_not_get_the_role_back(network, owner, engineer, invite):
    link = invite(engineer.email)
    members.change_role(owner, network, "engineer", Role.VIEWER)
    browser_of(engineer).post(link)
    assert role_of(engineer, network.pk) is Role.VIEWER


@pytest.mark.parametrize("email", ["", "newcomer@example.org"])
def test_a_member_does_not_use_up_anothers_invitation(network, owner, viewer, invite, email):
    link = invite(email)
    for member in (owner, viewer):
        page = browser_of(member).get(link).text
        assert "You are already a member" in page
        assert "Join as" not in page
        assert browser_of(member).post(link).status_code == 403
    assert role_of(viewer, network.pk) is Role.VIEWER
    join(link, "newcomer")
    assert role_of(User.objects.get(username="newcomer"), network.pk) is Role.ENGINEER


def test_a_members_own_invitation_raises_their_role(network, viewer, invite):
    browser_of(viewer).post(invite(viewer.email))
    assert role_of(viewer, network.pk) is Role.ENGINEER


def test_a_demoted_administrators_links_end_for_good(administrator, owner):
    other = make_user("other", is_administrator=True)
    links = [invitations.invite(other).link, passwords.reset_link(owner, administrator=other)]
    for is_administrator in ("false", "true"):
        browser_of(administrator).post(f"/people/{other.pk}/", {"is_administrator": is_administrator})
        assert [Client().get(link).status_code for link in links] == [400, 400]


def test_a_stored_invitation_from_somebody_who_is_no_administrator_does_not_open(administrator):
    link = invitations.invite(administrator).link
    User.objects.update(is_administrator=False)
    assert Invitation.objects.exists()
    assert join(link, "newcomer").status_code == 400


def test_reactivation_brings_back_no_session_token_or_link(administrator, owner, api, invite):
    session, script, links = browser_of(owner), api(owner), [invite(), passwords.reset_link(owner)]
    for is_active in ("false", "true"):
        browser_of(administrator).post(f"/people/{owner.pk}/", {"is_active": is_active})
    assert session.get("/account/").status_code == 302
    assert script.get("/api/v1/account/").status_code == 401
    assert [Client().get(link).status_code for link in links] == [400, 400]
    session.post("/sign-in/", {"username": "owner", "password": PASSWORD})
    # Reactivating once more, as from a second tab, changes nothing.
    browser_of(administrator).post(f"/people/{owner.pk}/", {"is_active": "true"})
    assert session.get("/account/").status_code == 200


def test_a_deactivated_sole_owners_network_passes_to_an_engineer(administrator, network, owner, engineer, viewer):
    browser_of(administrator).post(f"/people/{owner.pk}/", {"is_active": "false"})
    assert [role_of(user, network.pk) for user in (engineer, viewer, administrator)] == [Role.OWNER, Role.VIEWER, None]
    assert "Became an owner" in browser_of(engineer).get(url("trail", network)).text
    people.set_status(administrator, engineer, is_active=False)
    assert role_of(viewer, network.pk) is Role.OWNER


def test_a_network_with_another_owner_gains_none(administrator, network, owner, engineer, viewer):
    members.change_role(owner, network, "viewer", Role.OWNER)
    people.set_status(administrator, owner, is_active=False)
    assert role_of(engineer, network.pk) is Role.ENGINEER


def test_a_network_stored_without_an_active_owner_can_be_left_and_gets_one(network, owner, engineer, viewer):
    User.objects.filter(pk=owner.pk).update(is_active=False)
    page = browser_of(viewer).post(url("member-remove", network), {"username": "viewer"}, follow=True)
    assert "You have left" in page.text
    members.appoint_missing_owners()
    assert role_of(engineer, network.pk) is Role.OWNER


def test_usernames_ignore_case_in_any_alphabet(administrator, network, owner):
    assert join(invitations.invite(administrator).link, "Émile").status_code == 302
    assert "This username is taken" in join(invitations.invite(administrator).link, "émile").text
    assert Client().post("/sign-in/", {"username": "éMILE", "password": PASSWORD}).status_code == 302
    assert members.add_member(owner, network, "émile", Role.VIEWER).user.username == "Émile"
