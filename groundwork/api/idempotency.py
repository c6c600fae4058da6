"""A POST that is sent again with the same `Idempotency-Key` gets the first answer, and does nothing.

The key is claimed by inserting a receipt before the view runs, so of two requests that race, one alone proceeds.
It is renewed while the view runs, so a retry can tell a slow request from one whose process has died.
Answers can hold secrets that are otherwise stored only as digests, such as an expert's link, so they are encrypted
under the credentials that came with the request, which are not stored either.
"""

import hashlib
import json
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import OperationalError, connection
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from groundwork.middleware import View
from groundwork.models import Receipt
from groundwork.refusals import Refusal, is_api, respond

HEADER = "Idempotency-Key"
KEPT = timedelta(days=1)

REUSED = Refusal(409, "key_reused", f"This {HEADER} came with a different request before. Use a new key for each.")
RUNNING = Refusal(409, "in_progress", f"A request with this {HEADER} has yet to be answered. Try again shortly.")
INTERRUPTED = Refusal(
    409,
    "interrupted",
    f"The request with this {HEADER} was cut off, and will not be answered. "
    "Look whether it took effect, and if it did not, send it with a new key.",
)


def idempotent_posts(view: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and is_api(request) and request.headers.get(HEADER):
            return _once(request, view)
        return view(request)

    return middleware


def _once(request: HttpRequest, view: View) -> HttpResponse:
    credentials = request.headers.get("Authorization") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    caller = (request.user.pk, credentials, request.headers[HEADER])
    content = _content(request)
    fingerprint = _mac("fingerprint", caller, content).hex()
    cipher = Fernet(urlsafe_b64encode(_mac("cipher", caller, content)))

    Receipt.objects.filter(renewed__lt=Now() - KEPT).delete()
    # Callers without an account are told apart by the secret in their path or body.
    digest = _mac("receipt", caller).hex() if request.user.pk else fingerprint
    receipt, is_first = Receipt.objects.get_or_create(digest=digest, defaults={"fingerprint": fingerprint})
    if receipt.fingerprint != fingerprint:
        return respond(request, REUSED)
    if receipt.response:
        return _replay(cipher.decrypt(bytes(receipt.response)))
    if not is_first:
        lapsed = Now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
        is_dead = Receipt.objects.filter(pk=digest, response=None, renewed__lt=lapsed).exists()
        return respond(request, INTERRUPTED if is_dead else RUNNING)

    with _renewing(digest):
        response = view(request)
    # What the view has done must be reported, even if the database fails now.
    with suppress(OperationalError):
        _settle(receipt, response, cipher)
    return response


def _settle(receipt: Receipt, response: HttpResponse, cipher: Fernet) -> None:
    # A refusal stored nothing and a download changes nothing, so both may run again. After a fault, nobody knows.
    if response.streaming or (response.status_code >= 400 and response.status_code != 500):
        receipt.delete()
    else:
        head = json.dumps([response.status_code, dict(response.headers)]).encode()
        receipt.response = cipher.encrypt(head + b"\n" + response.content)
        receipt.save(update_fields=["response"])


@contextmanager
def _renewing(digest: str) -> Iterator[None]:
    done = Event()

    def renew() -> None:
        while not done.wait(settings.JOB_LEASE_SECONDS / 5):
            with suppress(OperationalError):
                Receipt.objects.filter(pk=digest).update(renewed=Now())
            connection.close()

    Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _content(request: HttpRequest) -> tuple[object, ...]:
    """What the request asks for. A client picks a new multipart boundary each time, so that is left out."""
    if request.content_type != "multipart/form-data":
        return request.get_full_path(), hashlib.sha256(request.body).digest()
    files = hashlib.sha256()
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            files.update(repr((name, upload.name, upload.size)).encode() + upload.read())
            upload.seek(0)
    return request.get_full_path(), list(request.POST.lists()), files.digest()


def _mac(purpose: str, *values: object) -> bytes:
    return salted_hmac(f"idempotency {purpose}", repr(values), algorithm="sha256").digest()


def _replay(stored: bytes) -> HttpResponse:
    head, content = stored.split(b"\n", 1)
    status, headers = json.loads(head)
    return HttpResponse(content, status=status, headers=headers | {"Idempotent-Replayed": "true"})
