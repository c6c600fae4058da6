import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import encode_multipart

from accounts.models import AuditEntry, Token
from accounts.services import tokens
from groundwork.models import Receipt
from tests.support.programs import wait_for

pytestmark = pytest.mark.urls("tests.groundwork.urls")


def create_token(client, name="script"):
    return client.post("/api/v1/account/tokens/", {"name": name}, headers={"Idempotency-Key": "one"})


def test_a_retry_gets_the_first_answer_whose_secret_is_not_stored(api, owner):
    client = api(owner)
    first, again = create_token(client), create_token(client)
    assert (again.status_code, again.json(), again["Idempotent-Replayed"]) == (201, first.json(), "true")
    assert Token.objects.filter(name="script").count() == 1
    assert first.json()["token"].encode() not in bytes(Receipt.objects.get().response)


def test_a_key_serves_one_request_of_one_user(api, owner, engineer):
    client = api(owner)
    first = create_token(client)
    assert create_token(client, "other").json()["error"]["code"] == "key_reused"
    assert create_token(api(engineer)).json()["token"] != first.json()["token"]
    owner.tokens.all().delete()
    assert create_token(client).status_code == 401


def test_a_refusal_frees_the_key(api, owner):
    client = api(owner)
    assert [create_token(client, name).status_code for name in ("", "script")] == [400, 201]


def test_a_request_that_was_never_answered_is_not_repeated(api, owner):
    client = api(owner)
    create_token(client)
    Receipt.objects.update(response=None)
    assert create_token(client).json()["error"]["code"] == "in_progress"


def test_an_upload_is_recognised_under_another_boundary(api, owner):
    client = api(owner)

    def upload(boundary, content):
        body = encode_multipart(boundary, {"file": SimpleUploadedFile("a.bif", content)})
        content_type = f"multipart/form-data; boundary={boundary}"
        return client.post("/api/upload/", body, content_type=content_type, headers={"Idempotency-Key": "one"})

    assert upload("first", b"network").json() == upload("second", b"network").json() == {"text": "network"}
    assert upload("third", b"another").status_code == 409
    assert AuditEntry.objects.filter(action="uploaded").count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_slow_request_renews_its_receipt(api, owner, settings, monkeypatch):
    def slowly(*arguments):
        first = Receipt.objects.get().renewed
        wait_for(lambda: Receipt.objects.get().renewed > first)
        return create(*arguments)

    client, create, settings.JOB_LEASE_SECONDS = api(owner), tokens.create, 0.1
    monkeypatch.setattr(tokens, "create", slowly)
    assert create_token(client).status_code == 201
