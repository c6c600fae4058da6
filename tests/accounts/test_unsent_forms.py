"""What the page that keeps a form must never do. The browser tests follow it to its result."""

from axes.models import AccessAttempt
from django.test import Client

from tests.support.people import PASSWORD

OWN = {"Origin": "http://testserver"}


def test_a_wrong_password_keeps_the_text_and_stores_neither(owner, client):
    sent = {"display_name": '"><b>typed', "sign-in-username": "owner", "sign-in-password": "nearly right"}
    response = client.post("/account/", sent)
    assert response.status_code == 401
    assert 'name="display_name" value="&quot;&gt;&lt;b&gt;typed"' in response.text
    assert "nearly" not in response.text
    assert "no-store" in response["Cache-Control"]
    assert "typed" not in str(AccessAttempt.objects.values().get())
    assert "nearly" not in str(AccessAttempt.objects.values().get())


def test_guessing_there_is_paused_too(owner, client):
    for password in ["wrong"] * 10 + [PASSWORD]:
        response = client.post("/account/", {"email": "", "sign-in-username": "owner", "sign-in-password": password})
    assert response.status_code == 429
    assert client.get("/account/").status_code == 302


def test_no_password_is_written_into_the_page(db, client):
    assert PASSWORD not in client.post("/account/password/", {"old_password": PASSWORD, "other": "x"}).text


def test_only_a_form_of_our_own_is_offered_again(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert 'value="typed"' in client.post("/account/", {"display_name": "typed"}, headers=OWN).text
    for headers in ({"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {}):
        assert "typed" not in client.post("/account/", {"display_name": "typed"}, headers=headers).text
    owner.refresh_from_db()
    assert not owner.display_name


def test_a_forms_address_leads_to_a_page_and_a_wrong_method_is_worded(network, owner, client):
    client.force_login(owner)
    settings = f"/networks/{network.pk}/settings/"
    assert client.get(settings + "edit/")["Location"] == settings
    assert client.get(f"/people/{owner.pk}/reset/")["Location"] == f"/people/{owner.pk}/"
    assert client.get("/sign-out/")["Location"] == "/"
    refused = client.post("/jobs/")
    assert (refused.status_code, refused["Allow"]) == (405, "GET, HEAD")
    assert "Nothing was done" in refused.text
    assert client.post("/api/schema/").json()["error"]["code"] == "method_not_allowed"
