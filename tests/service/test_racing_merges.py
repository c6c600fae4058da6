from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.models import User
from networks.services.creation import create_network
from tests.support.networks import garden
from tests.support.operations import set_row
from tests.support.review import in_review
from tests.support.servers import Api

pytestmark = pytest.mark.service


def rivals(username):
    """A network, and the numbers and digests of ten requests on its first version."""
    owner = User.objects.get(username=username)
    network = create_network(owner, garden(), "Imported")
    changes = [in_review(owner, network, set_row("season", [i / 20, 1 - i / 20])) for i in range(1, 11)]
    return network.pk, [(change.number, change.proposal.digest) for change in changes]


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_of_twenty_racing_merges_exactly_one_wins(new_server, database, request):
    on_postgres = database == "postgres"
    server = new_server(**{"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if on_postgres else {})
    # The requests are proposed before the server starts, so that its job process does not take their jobs.
    owner = server.user("owner")
    network, changes = server.call(rivals, owner.username)
    server.start()

    def merge(change):
        number, digest = change
        return Api(server.url, owner.token).post(f"networks/{network}/changes/{number}/merge/", json={"digest": digest})

    with ThreadPoolExecutor(20) as pool:
        responses = list(pool.map(merge, sorted(changes * 2)))
    assert sorted(response.status_code for response in responses) == [201] + [409] * 19
    statuses = [owner.api.get(f"networks/{network}/changes/{n}/review/").json()["status"] for n, _ in changes]
    assert sorted(statuses) == ["in_review"] * 9 + ["merged"]
