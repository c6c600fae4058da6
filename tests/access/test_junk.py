"""Whatever stands in an address or a form, the answer is never a server error.

The names of the parameters are found by watching which ones a view looks for.
"""

from dataclasses import replace
from urllib.parse import quote

import pytest
from django.http import QueryDict

from tests.access.callers import assert_none
from tests.access.doors import doors
from tests.access.doors.door import File

JUNK = ("", "9" * 30, "-1", "a\0b", "²[{")
NUMBERS = (0, 2**31, 10**30)


@pytest.fixture
def looked_for(monkeypatch):
    """The keys that are read from query strings and forms."""
    keys = set()

    def watch(method):
        def watched(self, key, *rest, **options):
            keys.add(key)
            return method(self, key, *rest, **options)

        return watched

    for name in ("__getitem__", "__contains__", "getlist"):
        monkeypatch.setattr(QueryDict, name, watch(getattr(QueryDict, name)))
    return keys


def crashes(callers, door, what, changed):
    reply = callers.entitled(door).knock(changed)
    return [f"{door} with {what}: {reply}"] * (reply.status >= 500)


def test_in_a_path(world, callers):
    found = []
    for door in {str(door): door for door in doors(world)}.values():
        route, known = door.match.route.split("/"), door.path.split("/")[1:]
        for place, part in enumerate(route):
            if part.startswith("<") and not part.startswith("<uuid:"):
                for junk in NUMBERS if part.startswith("<int:") else filter(None, JUNK):
                    path = "/".join(["", *known[:place], quote(str(junk)), *known[place + 1 :]])
                    found += crashes(callers, door, f"{part} = {junk!r}", replace(door, path=path))
    assert_none(found)


@pytest.mark.slow
@pytest.mark.parametrize("place", ["query", "data"])
def test_in_a_parameter(world, callers, looked_for, place):
    found, tried = [], set()
    for door in doors(world):
        if (place == "query") == (door.method in ("GET", "DELETE")):
            looked_for.clear()
            callers.entitled(door).knock(door)
            sent = getattr(door, place)
            for key in sorted(filter(None, looked_for | sent.keys())):
                if (str(door), key, key in sent) not in tried:
                    tried.add((str(door), key, key in sent))
                    for junk in JUNK:
                        # Only a form that holds a file can bring a NUL as it is, and not as %00.
                        unread = {"unread": File("a", "a")} if "\0" in junk and place == "data" else {}
                        changed = replace(door, **{place: sent | {key: junk} | unread})
                        found += crashes(callers, door, f"{key} = {junk!r}", changed)
    assert_none(found)
