from datetime import timedelta

from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from tests.support.people import PASSWORD


def sign_in(username, password=PASSWORD, address="127.0.0.1"):
    return Client().post("/sign-in/", {"username": username, "password": password}, REMOTE_ADDR=address).status_code


def exchange(password):
    body = {"username": "owner", "password": password, "name": "script"}
    return Client().post("/api/v1/sign-in/", body, content_type="application/json")


def test_guessing_pauses_one_name_at_one_address_for_a_while(owner, engineer):
    assert [sign_in(name, "wrong") for name in ["owner", "Owner"] * 5] == [200] * 9 + [429]
    assert sign_in("owner") == exchange(PASSWORD).status_code == 429
    assert sign_in("engineer") == sign_in("OWNER", address="127.0.0.2") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("owner") == 302


def test_guessing_through_rest_is_paused_too(owner):
    codes = [exchange("wrong").json()["error"]["code"] for _ in range(10)]
    assert codes == ["unauthenticated"] * 9 + ["throttled"]


def test_no_guess_or_link_is_stored(owner):
    sign_in("owner", "nearly right")
    exchange("nearly right")
    Client().post("/sign-in/?next=/join/nearly/", {"username": "owner", "password": "wrong", "next": "/join/nearly/"})
    assert "nearly" not in str(list(AccessAttempt.objects.values()))


def test_a_script_gets_uses_and_revokes_a_token(owner, client):
    issued = exchange(PASSWORD).json()
    headers = {"Authorization": f"Bearer {issued['token']}"}
    assert issued["token"] not in str(owner.tokens.values().get())
    assert client.get("/api/v1/account/", headers=headers).json()["username"] == "owner"
    assert client.get("/api/v1/account/tokens/", headers=headers).json()["results"][0]["last_used"]
    assert client.delete(f"/api/v1/account/tokens/{issued['id']}/", headers=headers).status_code == 204
    assert client.get("/api/v1/account/", headers=headers).status_code == 401


def test_a_token_is_its_owners_alone(owner, outsider, api):
    token_id = exchange(PASSWORD).json()["id"]
    assert api(outsider).delete(f"/api/v1/account/tokens/{token_id}/").status_code == 404


def test_a_session_needs_a_csrf_token_for_rest(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.get("/api/v1/account/").status_code == 200
    assert client.post("/api/v1/account/tokens/", {"name": "x"}, content_type="application/json").status_code == 403
