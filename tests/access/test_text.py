"""What people write stays text, and no name is special. tests/browser/test_hostile_names.py runs the scripts too."""

import csv
import io
import re
from collections import Counter
from email.message import Message
from html.parser import HTMLParser

import pytest
from openpyxl import load_workbook

from networks.core.formats import FORMATS, read_bytes, restored, spelling_of
from networks.models import Network
from networks.services.load_version import load
from tests.access.callers import Caller, Callers, assert_none, undone
from tests.access.doors import doors
from tests.access.doors.door import get, patch, post
from tests.access.hostile import TAG, markup, reserved
from tests.access.world import PRIVATE, document, populate, private

PASSING = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|bk_\w+|\bnow\b|\w+\s(second|minute)s?\sago")
"""Random ids, secrets and times, which differ from one world to the next."""


class Page(HTMLParser):
    def __init__(self, reply):
        super().__init__()
        self.names, self.words = set(), []
        self.feed(reply.content.decode())

    def handle_starttag(self, tag, attributes):
        self.names |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.words.append(data)


def replies(text):
    """To every request of the table, which must all be carried out."""
    with undone():
        world = populate(text)
        callers = Callers(world)
        found = [(door, callers.entitled(door).knock(door)) for door in doors(world, text)]
    assert_none([f"{d} gives {reply}" for d, reply in found if not reply.got_through or reply.changed != d.writes])
    return found


def cells_of(reply):
    """Each text in a spreadsheet, and whether it would be run as a formula."""
    if reply.content.startswith(b"PK"):
        cells = (cell for sheet in load_workbook(io.BytesIO(reply.content)) for row in sheet for cell in row)
        return [(cell.value, cell.data_type == "f") for cell in cells if isinstance(cell.value, str)]
    rows = csv.reader(io.StringIO(reply.content.decode("utf-8-sig")))
    return [(cell, cell.startswith(tuple("=+@"))) for row in rows for cell in row]


def test_markup_stays_text_in_pages_downloads_and_mail(mailoutbox):
    found, sheets = [], 0
    for door, reply in replies(markup):
        assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        if reply.is_html:
            page = Page(reply)
            found += [f"{door} lets markup through"] * (TAG in page.names)
            found += [f"{door} escapes twice"] * (f"&lt;{TAG}" in "".join(page.words))
        if (disposition := reply.headers.get("Content-Disposition", "")).startswith("attachment"):
            header = Message()
            header["Content-Disposition"] = disposition
            assert re.fullmatch(r'[^/\\"<>]+\.(csv|xlsx|html)', header.get_filename()), disposition
            if reply.is_html:
                assert TAG in "".join(page.words), door
                continue
            cells = cells_of(reply)
            assert any(TAG in text for text, _ in cells), door
            found += [f"{door} has the formula {text}" for text, is_formula in cells if is_formula]
            sheets += 1
    assert_none(found)
    assert sheets

    assert any(markup("grading") in mail.subject and markup("expert") in mail.body for mail in mailoutbox)
    assert any(markup("clinic") in mail.body for mail in mailoutbox)
    assert {mail.message().get_content_type() for mail in mailoutbox} == {"text/plain"}
    assert not any("&lt;" in mail.body for mail in mailoutbox)


def test_a_line_break_in_a_title_adds_no_header_to_a_mail(mailoutbox):
    world, engineer = populate(), Caller("engineer")
    request = f"/api/v1/networks/{world.network}/changes/{world.changes['asking']}/"
    titled = patch((), request, title="A title\r\nBcc: outsider@example.org")
    assert engineer.send(titled).got_through
    assert engineer.send(post((), f"{request}assignments/{world.expert.id}/reminders/")).got_through
    mail = mailoutbox[-1]
    assert (mail.recipients(), mail.message()["Bcc"]) == (["expert@example.org"], None)


@pytest.mark.slow
def test_pages_say_the_same_whatever_the_names_are():
    def words(reply):
        text = re.sub(rf"{PRIVATE}_([a-z]+)", lambda found: reserved(found[1]), " ".join(Page(reply).words))
        return Counter(re.findall(r"\b[a-z_]+\b|\d+\.\d+", PASSING.sub("", text).lower()))

    pairs = zip(replies(private), replies(reserved), strict=True)
    pages = [(door, words(plain), words(odd)) for (door, plain), (_, odd) in pairs if plain.is_html]
    assert_none([f"{door} loses {plain - odd} and gains {odd - plain}" for door, plain, odd in pages if plain != odd])


@pytest.mark.parametrize("text", [markup, reserved])
def test_every_export_comes_back_untouched(text, owner):
    stated = document(text)
    stated["nodes"] = stated["nodes"][:3]  # BIF holds no decisions.
    stated["nodes"][1]["table"] = [0.5, 0.5]
    caller = Caller(owner.username)
    address = caller.send(post((), "/api/v1/networks/", **stated)).headers["Location"]
    value = load(Network.objects.get(name=text("clinic")).latest)
    for format in FORMATS:
        reply = caller.send(get((), address + "download/", format=format))
        reading = read_bytes(reply.content, f"returned.{format}")
        back = restored(reading.network, spelling_of(value, reading.format))
        assert {n.name: n.outcomes for n in back} == {n.name: n.outcomes for n in value}, format
