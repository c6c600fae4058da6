"""Knocking on a door as somebody. Whatever the request changed is noted and then undone, so every knock finds the
world as it was populated."""

import gzip
import io
import json
from contextlib import contextmanager
from dataclasses import dataclass
from http.cookies import SimpleCookie
from traceback import format_exception
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone

from accounts.models import User
from accounts.services import tokens
from tests.access.doors.door import File
from tests.access.world import USERS


@dataclass
class Reply:
    status: int
    headers: dict
    content: bytes
    changed: bool
    queries: int
    crash: str

    def __str__(self):
        return f"{self.status} {self.crash or self.content[-200:]}"

    @property
    def text(self):
        """All that it says: in its headers, and inside any packing."""
        content = gzip.decompress(self.content) if self.content.startswith(b"\x1f\x8b") else self.content
        if content.startswith(b"PK"):
            with ZipFile(io.BytesIO(content)) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        return f"{self.headers}\n{content.decode()}"

    @property
    def is_html(self):
        return self.headers.get("Content-Type", "").startswith("text/html")

    @property
    def asks_to_sign_in(self):
        target = self.headers.get("Location") or self.headers.get("HX-Redirect", "")
        return self.status == 401 or target.startswith("/sign-in/?next=")

    @property
    def got_through(self):
        return self.status < 400 and not self.asks_to_sign_in


class Caller:
    """A user has a session for pages and a token for REST. The expert has only `secret`."""

    def __init__(self, name, secret=""):
        self.client, self.session = Client(raise_request_exception=False), ""
        self.authorization = f"Link {secret}" if name == "expert" else ""
        if name in USERS:
            user = User.objects.get(username=name)
            token, secret = tokens.create(user, "tests")
            user.tokens.filter(pk=token.pk).update(last_used=timezone.now())
            self.client.force_login(user)
            self.authorization, self.session = f"Bearer {secret}", self.client.session.session_key

    def knock(self, door, **headers):
        with undone():
            return self.send(door, **headers)

    def send(self, door, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers |= {"HX-Request": "true"} if door.htmx else {}
        self.client.cookies = SimpleCookie()
        if door.is_api and self.authorization:
            headers["Authorization"] = self.authorization
        elif self.session:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.session
        with _watched() as watch:
            address = f"{door.path}?{urlencode(door.query, doseq=True)}"
            response = self.client.generic(door.method, address, *_body(door), headers=headers)
            content = response.getvalue()
        crash = "".join(format_exception(response.exc_info[1])[-3:]) if response.exc_info else ""
        return Reply(response.status_code, dict(response.headers), content, watch.changed(), watch.queries, crash)


class Callers(dict):
    def __init__(self, world):
        super().__init__({name: Caller(name, world.expert.secret) for name in ("anonymous", "expert", *USERS)})

    def entitled(self, door):
        """One of those who should get through."""
        return self[next(name for name in ("engineer", "owner", "administrator", "expert") if name in door.who)]


def assert_none(faults):
    __tracebackhide__ = True
    if faults:
        pytest.fail("\n".join(dict.fromkeys(faults)))


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _body(door):
    if any(isinstance(value, File) for value in door.data.values()):
        files = {k: SimpleUploadedFile(v.name, v.content.encode()) for k, v in door.data.items() if isinstance(v, File)}
        fields = {key: "" if value is None else value for key, value in door.data.items()}  # A form has no null.
        return encode_multipart(BOUNDARY, fields | files), MULTIPART_CONTENT
    if door.is_api:
        return json.dumps(door.data), "application/json"
    return urlencode(door.data, doseq=True), "application/x-www-form-urlencoded"


class _Watch:
    """Counts queries, and compares the tables that they write. A write that only locks changes nothing."""

    def __init__(self):
        self.queries, self.before, self.is_reading = 0, {}, False

    def __call__(self, execute, sql, params, many, context):
        if not self.is_reading:
            self.queries += 1
            if sql.startswith(("INSERT", "UPDATE", "DELETE")) and (table := sql.split('"')[1]) not in self.before:
                self.before[table] = self.rows(table)
        return execute(sql, params, many, context)

    def rows(self, table):
        self.is_reading = True
        with connection.cursor() as cursor:
            cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1')
            rows = cursor.fetchall()
        self.is_reading = False
        return rows

    def changed(self):
        return any(rows != self.rows(table) for table, rows in self.before.items())


@contextmanager
def _watched():
    with connection.execute_wrapper(watch := _Watch()):
        yield watch
