from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection

from accounts.services import invitations
from groundwork.errors import Error
from networks.models import Role
from networks.services import members
from networks.services.access import role_of
from tests.networks.samples import url


def test_an_owner_manages_members_in_pages(client, network, owner, outsider):
    client.force_login(owner)
    assert (
        "Nobody has the username" in client.post(url("member-add", network), {"username": "x", "role": "viewer"}).text
    )
    client.post(url("member-add", network), {"username": "Outsider", "role": "viewer"})
    assert role_of(outsider, network.pk) is Role.VIEWER
    client.post(url("member-role", network), {"username": "outsider", "role": "engineer"})
    assert role_of(outsider, network.pk) is Role.ENGINEER
    client.post(url("member-remove", network), {"username": "outsider"})
    assert role_of(outsider, network.pk) is None


def test_an_owner_manages_members_through_rest(api, network, owner, outsider):
    client, new = api(owner), {"username": "outsider", "role": "viewer"}
    address = client.post(url("api-members", network), new)["Location"]
    assert client.post(url("api-members", network), new).status_code == 400
    assert client.put(address, {"role": "owner"}).json()["role"] == "owner"
    assert client.delete(address).status_code == 204
    assert client.get(url("api-members", network)).json()["count"] == 3
    actions = [entry["action"] for entry in client.get(url("api-trail", network)).json()["results"]]
    assert actions[:3] == ["removed a member", "changed a role", "added a member"]


def test_a_member_may_leave_and_remove_nobody_else(client, network, viewer):
    client.force_login(viewer)
    assert client.post(url("member-remove", network), {"username": "engineer"}).status_code == 403
    assert "You have left" in client.post(url("member-remove", network), {"username": "viewer"}, follow=True).text
    assert client.get(url("detail", network)).status_code == 404


def test_the_last_owner_stays(client, api, network, owner):
    client.force_login(owner)
    assert "last owner" in client.post(url("member-remove", network), {"username": "owner"}).text
    assert api(owner).put(url("api-member", network, "owner"), {"role": "viewer"}).status_code == 400
    assert role_of(owner, network.pk) is Role.OWNER


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("each_demotes", ["themselves", "the other"])
def test_two_owners_who_race_leave_one(network, owner, engineer, each_demotes):
    members.change_role(owner, network, "engineer", Role.OWNER)
    start = Barrier(2)

    def demote(user, other):
        start.wait()
        with suppress(Error, PermissionDenied):
            members.change_role(user, network, (user if each_demotes == "themselves" else other).username, Role.VIEWER)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(demote, [owner, engineer], [engineer, owner]))
    assert network.memberships.filter(role=Role.OWNER).count() == 1


def test_an_invitation_makes_a_member(client, network, owner, outsider):
    client.force_login(owner)
    link = client.post(url("invite", network), {"role": "engineer"}, follow=True).context["shown"]["secret"]
    client.force_login(outsider)
    client.post(link)
    assert role_of(outsider, network.pk) is Role.ENGINEER


def test_an_invitation_follows_a_rename(client, api, network, owner):
    link = members.invite(owner, network, Role.VIEWER, "", None).link
    api(owner).patch(f"/api/v1/networks/{network.pk}/", {"name": "Renamed"})
    assert "Join Renamed" in client.get(link).text


def test_an_invitation_lowers_no_role(network, owner):
    with pytest.raises(PermissionDenied, match="already a member"):
        invitations.accept(members.invite(owner, network, Role.VIEWER, owner.email, None).invitation, owner)
    assert role_of(owner, network.pk) is Role.OWNER


def test_invitations_end_with_their_senders_ownership(network, owner, engineer):
    members.invite(owner, network, Role.OWNER, "", None)
    members.change_role(owner, network, "engineer", Role.OWNER)
    members.change_role(engineer, network, "owner", Role.VIEWER)
    assert not members.invitations_to(engineer, network)


def test_invitations_through_rest(api, network, owner):
    client, address = api(owner), url("api-invitations", network)
    assert "/join/" in client.post(address, {"role": "viewer", "email": "new@example.org"}).json()["link"]
    [pending] = client.get(address).json()["results"]
    assert "link" not in pending
    assert client.delete(url("api-invitation", network, pending["id"])).status_code == 204
    assert client.get(address).json()["count"] == 0


def test_an_invitation_that_slipped_past_its_senders_demotion_admits_nobody(network, owner, outsider):
    invitation = members.invite(owner, network, Role.OWNER, "", None).invitation
    network.memberships.filter(user=owner).update(role=Role.VIEWER)
    with pytest.raises(Error, match="no longer owns"):
        invitations.accept(invitation, outsider)
    assert role_of(outsider, network.pk) is None
