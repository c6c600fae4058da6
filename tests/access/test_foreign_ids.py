"""An id counts only under the network and the request that it belongs to, even for somebody who may see both."""

from dataclasses import replace

from tests.access.callers import assert_none
from tests.access.doors import doors
from tests.access.world import PRIVATE, populate

IDS = {"assignment_id", "case_id", "id", "invitation_id"}


def test_ids_under_another_network(world, callers):
    twin, found = populate(str.upper), []
    for door in doors(world):
        keys = door.match.kwargs.keys()
        has_id = keys & IDS or "job" in door.query
        if "network_id" in keys and (has_id or door.data.keys() & {"case", "follow"}):
            moved = replace(door, path=door.path.replace(str(world.network), str(twin.network)))
            if not has_id:
                digest = {"digest": twin.digests["failing"]} if "digest" in door.data else {"table": "COUGH"}
                # A refusal gives back the comment that was typed, which must not pass for the other network's.
                typed = {"comment": "OPINION"} if "comment" in door.data else {}
                moved = replace(moved, data=door.data | digest | typed)
            reply = callers.entitled(door).knock(moved)
            if reply.changed or PRIVATE in reply.text or (has_id and reply.status != 404):
                found.append(f"{door} {door.query} gives {reply}")
    assert_none(found)


def test_an_assignment_under_another_request(world, callers):
    here, there = (f"/changes/{world.changes[name]}/" for name in ("asking", "failing"))
    moved = [replace(d, path=d.path.replace(here, there)) for d in doors(world) if "assignment_id" in d.match.kwargs]
    assert {callers.entitled(door).knock(door).status for door in moved} == {404}
