"""Every URL, with every method, as everybody, against the table in `doors`."""

import re
from dataclasses import replace

import pytest
from django.urls import URLResolver, get_resolver

from accounts.models import User
from groundwork.secrets import new_secret
from networks.models import Network
from networks.services.members import remove_member
from tests.access.callers import Caller, assert_none
from tests.access.doors import doors
from tests.access.doors.door import ANYONE, ENGINEER, EXPERT, SIGNED_IN, VIEWER
from tests.access.world import PRIVATE

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def routes(patterns, prefix=""):
    for found in patterns:
        route = prefix + str(found.pattern)
        yield from routes(found.url_patterns, route) if isinstance(found, URLResolver) else [route]


def is_refused_rightly(reply, door, name):
    if door.who == EXPERT:
        return reply.status == (401 if door.is_api else 404)
    if name not in SIGNED_IN:
        return reply.asks_to_sign_in
    if name in ENGINEER and door.match.namespace == "integration":  # Each has entered constraints of their own.
        return reply.status == 404
    if "network_id" in door.match.kwargs:
        return reply.status == (403 if name in VIEWER else 404)
    return reply.status in (403, 404)


def harm(door, reply, name="outsider"):
    """What a refusal must not do. Asking to sign in repeats what the caller sent."""
    sent = str([door.query, door.data])
    leaks = name not in VIEWER and any(word not in sent for word in re.findall(rf"{PRIVATE}\w*", reply.text))
    return ["changes the database"] * reply.changed + ["shows the network's text"] * leaks


def faults(door, reply, name):
    if name not in door.who:
        return harm(door, reply, name) + [f"is wrongly answered: {reply}"] * (not is_refused_rightly(reply, door, name))
    if not reply.got_through:
        return [f"is refused: {reply}"]
    if reply.changed != door.writes:
        return ["changes the database" if reply.changed else "changes nothing"]
    is_invitation = door.path.startswith("/join/")
    return harm(door, reply, name) if door.who != EXPERT and door.method == "GET" and not is_invitation else []


def test_the_table_has_every_url(world):
    assert {door.match.route for door in doors(world)} == set(routes(get_resolver().url_patterns))


@pytest.mark.parametrize("name", sorted(ANYONE))
def test_who_gets_through(world, name):
    caller = Caller(name, world.expert.secret)
    table = doors(world, secret=None if name in EXPERT else new_secret())
    assert_none([f"{door} {fault}" for door in table for fault in faults(door, caller.knock(door), name)])


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(ANYONE))
def test_a_method_that_the_table_lacks_does_nothing(world, name):
    """Django's own views answer OPTIONS, HEAD may go wherever GET does, and a GET may be sent to a page above."""
    caller, table = Caller(name, world.expert.secret), doors(world, secret=None if name in EXPERT else new_secret())
    listed, found = {str(door) for door in table}, []
    for door in {door.match.route: door for door in reversed(table)}.values():
        for other in (replace(door, method=method) for method in sorted(METHODS)):
            may_read = other.method == "HEAD" and door.method == "GET" and name in door.who
            if str(other) not in listed and not may_read:
                reply = caller.knock(other)
                is_sent_up = other.method == "GET" and other.path.startswith(reply.headers.get("Location", "?"))
                is_bare = reply.status == 405 and not reply.content and other.method != "HEAD"
                got_through = reply.got_through and other.method != "OPTIONS" and not is_sent_up
                is_answered = reply.status >= 500 or is_bare or got_through
                found += [
                    f"{other} {fault}" for fault in harm(other, reply, name) + [f"gives {reply.status}"] * is_answered
                ]
    assert_none(found)


def test_a_member_who_is_removed_keeps_no_job_assignment_or_task(world):
    caller = Caller("engineer")
    remove_member(User.objects.get(username="owner"), Network.objects.get(pk=world.network), "engineer")
    gone, found = [str(world.network), *(str(world.jobs[name]) for name in ("check", "queued", "export"))], []
    for door in doors(world, secret=new_secret()):
        if any(key in door.path for key in gone):
            reply = caller.knock(door)
            found += [
                f"{door} {fault}" for fault in harm(door, reply) + [f"gives {reply.status}"] * (reply.status != 404)
            ]
        elif door.method == "GET" and door.who == SIGNED_IN:
            text = caller.knock(door).text
            found += [f"{door} shows {key}" for key in (PRIVATE, *gone) if key in text]
    assert_none(found)


def test_a_session_without_its_csrf_token_changes_nothing(world, callers):
    """As when another site makes the browser send the request. Signing in through REST uses no session."""
    for caller in callers.values():
        caller.authorization, caller.client.handler.enforce_csrf_checks = "", True
    writes = [door for door in doors(world) if door.writes and door.who != EXPERT and door.path != "/api/v1/sign-in/"]
    replies = [(door, callers.entitled(door).knock(door)) for door in writes]
    assert_none([f"{door} gives {reply}" for door, reply in replies if reply.status != 403 or reply.changed])
