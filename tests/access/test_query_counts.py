import pytest

from groundwork.cache import CACHE
from tests.access.callers import Callers, assert_none, undone
from tests.access.doors import doors
from tests.access.world import populate

pytestmark = pytest.mark.slow


def counts(nodes):
    """For every GET, in a process that has yet to load the network."""
    with undone():
        world = populate(nodes=nodes)
        callers, found = Callers(world), []
        for door in doors(world):
            if door.method == "GET":
                CACHE.clear()
                reply = callers.entitled(door).knock(door)
                assert reply.got_through, f"{door}: {reply}"
                found.append((door, reply.queries))
        return found


def test_no_page_or_endpoint_makes_more_queries_of_a_larger_network():
    pairs = zip(counts(5), counts(300), strict=True)
    assert_none([f"{door}: {few} queries, and then {many}" for (door, few), (_, many) in pairs if many > few])
