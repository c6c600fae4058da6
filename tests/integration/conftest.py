import pytest
from django.urls import reverse


@pytest.fixture
def site(client, engineer):
    client.force_login(engineer)
    return client


@pytest.fixture
def url(network):
    return lambda name, *arguments: reverse(f"integration:{name}", args=[network.pk, *arguments])
