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
def test_a_failed_reset_mail_reveals_no_account_and_starts_no_pause(smtp, behaviour, client, owner, administrator):
    def reply(email):
        page = client.post("/reset/", {"email": email}, follow=True)
        return page.redirect_chain, list(map(str, page.context["messages"]))

    server = smtp()
    server.behaviour = behaviour
    failed = reply(owner.email)
    assert "Should none arrive, try again" in failed[1][0]
    server.behaviour = "accept"
    assert failed == reply("nobody@example.org") == reply(owner.email)
    assert len(server.messages) == owner.resets.count() == 1
    client.force_login(administrator)
    assert client.get("/account/audit/").text.count("Could not mail a link to reset a password") == 1


def test_an_administrators_link_does_not_hold_back_the_mail(smtp, client, owner, administrator):
    server = smtp()
    passwords.reset_link(owner, administrator=administrator)
    client.post("/reset/", {"email": owner.email})
    assert len(server.messages) == 1
