import gzip
import logging

import pytest
from django.core import mail as outgoing
from django.test import Client

from groundwork import mail
from groundwork.downloads import download
from groundwork.secrets import new_secret

pytestmark = pytest.mark.urls("tests.groundwork.urls")


@pytest.fixture
def browser(owner):
    client = Client(raise_request_exception=False)
    client.force_login(owner)
    return client


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("/fail/error/", 400, "No &lt;b&gt;node&lt;/b&gt;."),
        ("/fail/away/", 503, "database is not answering"),
        ("/fail/full/", 503, "may be full"),
        ("/fail/bug/", 500, "fault of its own"),
        ("/nowhere/", 404, "nothing at this address"),
        ("/people/", 403, "Only an administrator"),
    ],
)
def test_a_refusal_is_a_page_under_the_policy(browser, address, status, words):
    response = browser.get(address)
    assert response.status_code == status
    assert words in response.text
    assert "<main" in response.text
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert response["Referrer-Policy"] == "strict-origin"


def test_an_expired_form_says_what_to_do(db):
    response = Client(enforce_csrf_checks=True).post("/sign-in/")
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_pages_need_a_session_and_ignore_tokens(api, owner, client):
    assert api(owner).get("/account/")["Location"] == "/sign-in/?next=/account/"
    fragment = client.get("/account/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/jobs/"})
    assert fragment["HX-Redirect"] == "/sign-in/?next=/jobs/"


def test_secrets_stay_out_of_the_log(client, db, caplog):
    secret = new_secret()
    client.get(f"/join/{secret}/")
    (console,) = (handler for handler in logging.root.handlers if handler.name == "console")
    assert "/join/[secret]/" in console.format(caplog.records[-1])
    assert not logging.getLogger("django").handlers


def test_a_name_cannot_break_out_of_a_download_header():
    assert download(b"", '../a"\r\nb.bif')["Content-Disposition"] == 'attachment; filename="_a___b.bif"'


def test_mail_is_plain_text_with_a_subject_of_one_line(settings):
    context = {"user": {"username": "<a&b>"}}
    assert not mail.send("owner@example.org", "", "accounts/mail/reset.txt", context)
    settings.EMAIL_URL = "memorymail://"
    assert mail.send("owner@example.org", "One\nBcc: two", "accounts/mail/reset.txt", context)
    (message,) = outgoing.outbox
    assert message.subject == "One Bcc: two"
    assert "<a&b>" in message.body


def test_only_pages_that_are_read_are_compressed(browser):
    accepting = {"headers": {"Accept-Encoding": "gzip"}}
    assert b"No &lt;b&gt;node" in gzip.decompress(browser.get("/fail/error/", **accepting).content)
    assert "No &lt;b&gt;node" in browser.post("/fail/error/", **accepting).text
    schema = browser.get("/api/schema/", **accepting)
    assert schema.status_code == 200
    assert "Content-Encoding" not in schema
