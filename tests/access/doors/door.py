"""A door is one request to a page or an endpoint, with the people who may make it."""

from dataclasses import dataclass
from functools import partial

from django.urls import resolve

from tests.access.world import USERS

EXPERT = frozenset({"expert"})  # has a link, and no account
SIGNED_IN = frozenset(USERS)
ANYONE = SIGNED_IN | EXPERT | {"anonymous"}
ADMINISTRATOR = frozenset({"administrator"})  # of the instance, and no member of the network
OWNER = frozenset({"owner"})
ENGINEER = OWNER | {"engineer"}
VIEWER = ENGINEER | {"viewer"}
AUTHOR = frozenset({"engineer"})  # of the request, assignment, job or token in the address
REVIEWER = ENGINEER - AUTHOR

NEW_PASSWORD = "another long test password"


@dataclass(frozen=True)
class File:
    name: str
    content: str


@dataclass(frozen=True)
class Door:
    method: str
    writes: bool
    who: frozenset[str]
    path: str
    data: dict
    query: dict
    htmx: bool

    @property
    def match(self):
        return resolve(self.path)

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    def __str__(self):
        return f"{self.method} /{self.match.route}"


def _door(method, writes, who, path, query=None, /, htmx=False, **data):
    """The keywords are the body, or the query string of a method that has no body."""
    data, query = ({}, data) if method in ("GET", "DELETE") else (data, query or {})
    return Door(method, writes, who, path, data, query, htmx)


get = partial(_door, "GET", False)
ask = partial(_door, "POST", False)
post, put, patch, delete = (partial(_door, method, True) for method in ("POST", "PUT", "PATCH", "DELETE"))


def csv_file(*rows):
    return File(
        "sheet.csv", "\n".join(",".join('"{}"'.format(cell.replace('"', '""')) for cell in row) for row in rows)
    )
