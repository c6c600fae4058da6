"""An expert's link shows its own assignment and nothing more, and only while it lives."""

from dataclasses import replace

import pytest
from django.utils import timezone

from elicitation.assignments.models import Link
from elicitation.changes.models import ChangeRequest
from tests.access.callers import assert_none
from tests.access.doors import doors
from tests.access.doors.door import EXPERT
from tests.access.world import private

RIVALS = ("rival_name", "rival@", "rival_remark", "own_remark", "0.3137", "31.37", "31.4", "31 in 100")
ELSEWHERE = ("purpose", "survey", "source", "census", "case", "comment", "grounds", "assessor", "lowering", "renaming")


@pytest.fixture
def by_link(world):
    return [door for door in doors(world) if door.who == EXPERT]


def door_to(world, method, ending):
    return next(door for door in doors(world) if door.method == method and door.path.endswith(ending))


def test_a_link_shows_its_own_answers_and_nothing_else(world, callers, by_link):
    shown = "".join(callers["expert"].knock(door).content.decode() for door in by_link)
    assert private("remark") in shown
    secrets = [*RIVALS, *map(private, ELSEWHERE), world.rival.secret]
    assert [secret for secret in secrets if secret in shown] == []


def test_a_second_round_shows_the_others_unnamed(world, callers, by_link):
    assert callers["owner"].send(door_to(world, "POST", "panel/round/")).got_through
    shown = "".join(callers["expert"].knock(door).text for door in by_link)
    assert "rival_remark" in shown
    assert "rival_name" not in shown
    assert "rival@" not in shown


def test_a_link_cannot_reach_the_questions_of_another(world, callers, by_link):
    for door in by_link:
        if "edition" in door.query:
            reply = callers["expert"].knock(replace(door, query={"edition": world.rival.edition}))
            assert not reply.content.strip()
        elif "answers" in door.data:
            reply = callers["expert"].knock(replace(door, data=door.data | {"edition": world.rival.edition}))
            assert (reply.status, reply.changed) == (400, False)


@pytest.mark.parametrize("end", ["revoked", "replaced", "expired"])
def test_a_dead_link_shows_nothing(world, callers, by_link, end):
    if end == "expired":
        Link.objects.update(expires_at=timezone.now())
    else:
        assert callers["owner"].send(door_to(world, "DELETE" if end == "revoked" else "POST", "link/")).got_through
    replies = [(door, callers["expert"].knock(door)) for door in by_link]
    assert_none(
        [f"{d} gives {r}" for d, r in replies if r.status not in (401, 404) or r.changed or private("") in r.text]
    )


def test_a_link_changes_nothing_once_its_request_is_closed(world, callers, by_link):
    assert callers["engineer"].send(door_to(world, "POST", f"changes/{world.changes['asking']}/withdraw/")).got_through
    assert not ChangeRequest.objects.get(network=world.network, number=world.changes["asking"]).is_open
    assert_none([str(door) for door in by_link if callers["expert"].knock(door).changed])
