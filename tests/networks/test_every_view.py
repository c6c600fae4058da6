"""What holds for all of this app's views under a network, found from its URL tables."""

from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from networks import urls
from networks.api import urls as api_urls
from networks.core.saved_cases import Case
from networks.services.saved_cases import save_case
from tests.networks.samples import url
from tests.support.networks import random_network

PATTERNS = [*urls.of_a_network, *api_urls.of_a_network]
ARGUMENTS = {"number": 1, "username": "owner", "invitation_id": uuid4()}
OPEN_TO_VIEWERS = {"api-query", "api-solve"}
FOR_ENGINEERS = {"case", "case-new", "trail", "api-trail", "api-trail-download"}
FOR_OWNERS = {"member-add", "member-role", "member-remove", "invite", "invitation-withdraw", "delete"}
FOR_OWNERS |= {"api-members", "api-member", "api-invitations", "api-invitation"}
WRITES = ("post", "put", "patch", "delete")


def addresses(network, user):
    case = network.cases.first() or save_case(user, network, Case("A case", {}, "n0", ("o0",)))
    known = ARGUMENTS | {"case_id": case.pk}
    return {p.name: url(p.name, network, *(known[name] for name in p.pattern.converters)) for p in PATTERNS}


@pytest.fixture
def statuses(client, keep, owner):
    everywhere = addresses(keep(random_network(0)), owner)

    def ask(user, *methods, **options):
        """By view, less the methods that it does not have."""
        client.force_login(user)
        found = {
            name: {getattr(client, method)(to, **options).status_code for method in methods}
            for name, to in everywhere.items()
        }
        return {name: codes - {405} for name, codes in found.items() if codes != {405}}

    return ask


def test_an_outsider_finds_nothing(statuses, outsider):
    """An address that takes only POST sends a browser on to a page, which must not be found either."""
    assert set().union(*statuses(outsider, "get", *WRITES, follow=True).values()) == {404}


def test_a_viewer_changes_nothing(statuses, viewer):
    assert {name for name, codes in statuses(viewer, *WRITES).items() if codes != {403}} == OPEN_TO_VIEWERS
    assert {name for name, codes in statuses(viewer, "get").items() if 403 in codes} == {
        *FOR_ENGINEERS,
        "api-invitations",
    }


def test_an_engineer_manages_no_members(statuses, engineer):
    found = statuses(engineer, *WRITES)
    assert {name for name, codes in found.items() if codes == {403}} == FOR_OWNERS
    assert 403 in found["api-network"]


def test_the_number_of_queries_does_not_grow_with_the_network(client, keep, owner):
    client.force_login(owner)

    def counts(nodes):
        found = {}
        for name, address in addresses(keep(random_network(0, nodes, max_parents=2)), owner).items():
            with CaptureQueriesContext(connection) as queries:
                client.get(address, {"node": "n1"})
            found[name] = len(queries)
        return found

    assert counts(4) == counts(60)
