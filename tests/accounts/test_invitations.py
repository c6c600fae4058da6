import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Invitation, User
from accounts.services import invitations
from groundwork.errors import Error
from tests.support.people import PASSWORD


def join(link, username="newcomer", password=PASSWORD):
    return Client().post(link, {"username": username, "password1": password, "password2": password})


def test_the_latest_printed_link_makes_one_administrator(db, client):
    earlier, link = invitations.first_account_link(), invitations.first_account_link()
    assert join(earlier).status_code == 400
    assert "Create the first account" in client.get(link).text
    assert "too short" in join(link, password="short").text
    assert join(link).status_code == 302
    assert join(link, "second").status_code == 400
    assert User.objects.get().is_administrator
    assert invitations.first_account_link() == ""


def test_an_administrator_invites_by_mail(administrator, api, outbox):
    issued = api(administrator).post("/api/v1/people/invitations/", {"email": "new@example.org"}).json()
    assert issued["mailed"]
    assert issued["link"] in outbox[0].body
    assert issued["link"].split("/")[-2] not in str(Invitation.objects.values().get())
    assert "taken" in join(issued["link"], "ADMINISTRATOR").text
    join(issued["link"])
    assert not User.objects.get(username="newcomer").is_administrator


def test_nobody_else_invites_without_a_network(owner, api, client):
    client.force_login(owner)
    assert api(owner).post("/api/v1/people/invitations/", {}).status_code == 403
    assert client.post("/people/").status_code == 403
    assert not Invitation.objects.exists()


def test_a_link_ends_when_withdrawn_or_expired_or_its_inviter_leaves(administrator, api):
    withdrawn, expired, orphaned = (invitations.invite(administrator) for _ in range(3))
    api(administrator).delete(f"/api/v1/people/invitations/{withdrawn.invitation.pk}/")
    Invitation.objects.filter(pk=expired.invitation.pk).update(expires=timezone.now())
    assert join(withdrawn.link).status_code == join(expired.link).status_code == 400
    User.objects.update(is_active=False)
    assert join(orphaned.link).status_code == 400


def test_of_two_who_hold_one_link_one_joins(administrator):
    invitation = invitations.invite(administrator).invitation
    invitations.accept(invitation, User(username="first"))
    with pytest.raises(Error, match="has been used"):
        invitations.accept(invitation, User(username="second"))


def test_an_existing_user_accepts_an_invitation_to_a_network(network, owner, outsider, client):
    link = invitations.invite_to(network.pk, network.name, "viewer", owner).link
    client.force_login(outsider)
    assert "Join as outsider" in client.get(link).text
    client.post(link)
    assert outsider.memberships.get().role == "viewer"
