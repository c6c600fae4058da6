import json

import pytest
from django.urls import reverse

from integration.services.entered_constraints import stated_by
from tests.support.review import in_review, merged


@pytest.fixture
def site(client, engineer):
    client.force_login(engineer)
    return client


@pytest.fixture
def url(network):
    return lambda name, *arguments: reverse(f"integration:{name}", args=[network.pk, *arguments])


@pytest.fixture
def stated(network, engineer):
    """`stated()` is what the engineer has entered, as JSON."""

    def stated():
        network.refresh_from_db()
        return stated_by(engineer, network)

    return stated


@pytest.fixture
def checked(site, url, run_jobs):
    """`checked(*constraints)` enters them, and gives the Constraints tab once they are checked."""

    def checked(*constraints):
        assert "Checking the constraints" in site.post(url("json"), {"text": json.dumps(constraints)}, follow=True).text
        run_jobs()
        return site.get(url("constraints"))

    return checked


@pytest.fixture
def meanwhile(network, owner, engineer):
    """`meanwhile(*operations)` merges somebody else's change."""

    def meanwhile(*operations):
        merged(in_review(owner, network, *operations), engineer)
        network.refresh_from_db()

    return meanwhile
