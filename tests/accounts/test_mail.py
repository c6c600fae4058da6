"""Invitations and reset links, through a real SMTP server."""

import pytest

from accounts.models import Invitation
from accounts.services import passwords


def invite(client, administrator):
    client.force_login(administrator)
    return client.post("/people/", {"email": "new@example.org"}, follow=True)


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtps"])
def test_an_invitation_arrives(smtp, scheme, client, administrator):
    server = smtp(scheme)
    page = invite(client, administrator)
    (message,) = server.messages
    assert message["To"] == "new@example.org"
    assert page.context["shown"]["secret"] in message.get_content()
    assert f"{Invitation.objects.get().expires:%H:%M} UTC." in message.get_content()
    assert "was mailed to new@example.org" in page.text
    assert server.logins == ([] if scheme == "smtp" else [("sender", "p@ss")])


@pytest.mark.parametrize("behaviour", ["refuse", "hang"])
def test_an_invitation_that_cannot_be_mailed_is_shown_to_pass_on(smtp, behaviour, client, administrator):
    smtp().behaviour = behaviour
    page = invite(client, administrator)
    assert "The mail to new@example.org could not be sent" in page.text
    assert "was mailed" not in page.text
    assert client.get(page.context["shown"]["secret"]).status_code == 200


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps"])
def test_nothing_is_sent_to_a_server_whose_certificate_is_not_trusted(smtp, scheme, monkeypatch, api, administrator):
    server = smtp(scheme)
    monkeypatch.delenv("SSL_CERT_FILE")
    assert not api(administrator).post("/api/v1/people/invitations/", {"email": "new@example.org"}).json()["mailed"]
    assert server.messages == server.logins == []


@pytest.mark.parametrize("behaviour", ["refuse", "hang"])
def test_a_reset_mail_that_fails_says_so_and_can_be_asked_for_again_at_once(smtp, behaviour, client, owner):
    server = smtp()
    server.behaviour = behaviour
    page = client.post("/reset/", {"email": owner.email}, follow=True).text
    assert "The mail could not be sent" in page
    assert "on its way" not in page
    server.behaviour = "accept"
    assert "on its way" in client.post("/reset/", {"email": owner.email}, follow=True).text
    assert len(server.messages) == owner.resets.count() == 1


def test_an_administrators_link_does_not_hold_back_the_mail(smtp, client, owner, administrator):
    server = smtp()
    passwords.reset_link(owner, administrator=administrator)
    client.post("/reset/", {"email": owner.email})
    assert len(server.messages) == 1
