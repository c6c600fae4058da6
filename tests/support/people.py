"""The cast: four users, who are members of nothing until a test or a fixture makes them so."""

import pytest
from rest_framework.test import APIClient

from accounts.models import User
from accounts.services import tokens

PASSWORD = "a long test password"


def make_user(name, **fields):
    return User.objects.create_user(name, PASSWORD, email=f"{name}@example.org", **fields)


@pytest.fixture
def owner(db):
    return make_user("owner")


@pytest.fixture
def engineer(db):
    return make_user("engineer")


@pytest.fixture
def viewer(db):
    return make_user("viewer")


@pytest.fixture
def outsider(db):
    return make_user("outsider")


@pytest.fixture
def api(db):
    """`api(user)` is a client that sends JSON, with a token of that user's."""

    def connect(user):
        client = APIClient()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {tokens.create(user, 'tests')[1]}")
        return client

    return connect
