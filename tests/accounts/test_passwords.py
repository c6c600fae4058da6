import re

from django.test import Client

from tests.support.people import PASSWORD

NEW = {"new_password1": "another long password", "new_password2": "another long password"}


def test_a_reset_by_mail_works_once_and_shuts_everybody_else_out(owner, api, outbox, client):
    script = api(owner)
    client.force_login(owner)
    for address in ("OWNER@example.org", "owner@example.org", "nobody@example.org"):
        assert Client().post("/reset/", {"email": address}).status_code == 302
    (message,) = outbox
    link = re.search(r"http\S+", message.body)[0]
    assert Client().get(link).status_code == 200
    assert [Client().post(link, NEW).status_code for _ in range(2)] == [302, 400]
    owner.refresh_from_db()
    assert owner.check_password(NEW["new_password1"])
    assert script.get("/api/v1/account/").status_code == client.get("/api/v1/account/").status_code == 401


def test_without_mail_an_administrator_makes_the_link(administrator, owner, api, client):
    assert "bayeskeep reset-password" in client.get("/reset/").text
    assert api(owner).post(f"/api/v1/people/{administrator.pk}/reset/").status_code == 403
    link = api(administrator).post(f"/api/v1/people/{owner.pk}/reset/").json()["link"]
    assert client.post(link, NEW).status_code == 302


def test_changing_needs_the_old_password_and_a_good_new_one(owner, api):
    def change(old, new):
        return api(owner).post("/api/v1/account/password/", {"new_password": new, "old_password": old})

    assert list(change("wrong", "short").json()["error"]["detail"]["fields"]) == ["old_password", "new_password"]
    assert change(PASSWORD, NEW["new_password1"]).status_code == 204
    owner.refresh_from_db()
    assert owner.check_password(NEW["new_password1"])


def test_changing_on_the_page_keeps_that_session(owner, client):
    client.force_login(owner)
    assert client.post("/account/password/", {"old_password": PASSWORD, **NEW}).status_code == 302
    assert client.get("/account/").status_code == 200
