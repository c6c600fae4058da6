import pytest

from groundwork.cache import CACHE
from tests.access.callers import Callers, assert_none, undone
from tests.access.doors import doors
from tests.access.world import populate

pytestmark = pytest.mark.slow


def counts(nodes):
    """For every GET, in a process that has yet to load the network: its queries, and whether it shows a job."""
    with undone():
        world = populate(nodes=nodes)
        callers, found = Callers(world), []
        for door in doors(world):
            if door.method == "GET":
                CACHE.clear()
                reply = callers.entitled(door).knock(door)
                assert reply.got_through, f"{door}: {reply}"
                found.append((door, reply.queries, b"/progress/" in reply.content))
        return found


def test_no_page_or_endpoint_makes_more_queries_of_a_larger_network():
    """Starting a job takes queries of its own, so one that only a large network needs is compared with a larger."""
    faults = []
    for (door, *small), (_, *large), (_, *larger) in zip(counts(5), counts(300), counts(600), strict=True):
        (few, _), (many, _) = (small, large) if small[1] == large[1] else (large, larger)
        if many > few:
            faults.append(f"{door}: {few} queries, and then {many}")
    assert_none(faults)
