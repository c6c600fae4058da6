"""Refusals and times are written for people, in no library's words."""

import re
from datetime import UTC, datetime
from typing import Annotated, Literal

import pytest
from django import forms
from django.template import Context, Template
from pydantic import Field

import bayeskeep as bk
from groundwork.errors import Error
from groundwork.forms import TextOrFile, cleaned
from groundwork.shapes import Name, Number, parse
from tests.support.servers import ROOT


@pytest.mark.parametrize(
    ("shape", "data", "words"),
    [
        (Annotated[tuple[Name, ...], Field(min_length=2)], ["a"], "It: this should have at least 2 items."),
        (Annotated[list[int], Field(min_length=1)], [], "It: this should have at least 1 item."),
        (Annotated[str, Field(max_length=2)], "abc", "It: this should have at most 2 characters."),
        (list[Name], [1], "It, item 1: this should be text."),
        (dict[str, Number], {"a": "1"}, 'It, "a": this should be a number.'),
        (dict[str, Number], [], "It: this should be an object with keys."),
        (Number, float("nan"), "It: this should be a finite number."),
        (Annotated[float, Field(ge=0)], -1, "It: this should be at least 0."),
        (int, 1.5, "It: this should be a whole number."),
        (bool, "perhaps", "It: this should be true or false."),
        (Literal["a", "b"], "c", 'It: this should be "a" or "b".'),
        (Name | list[Name], 1, "It: this should be text."),
        (list[Number] | Number, ["a"], "It, item 1: this should be a number."),
        (Name, " ", "It: a name cannot be empty."),
    ],
)
def test_a_fault_in_json(shape, data, words):
    with pytest.raises(Error) as refusal:
        parse(shape, data, "It")
    assert str(refusal.value) == words


def test_a_split_into_one_part():
    node = bk.example()["off_work"]
    split = {"op": "split_outcome", "node": node.name, "outcome": node.outcomes[0], "into": ["one"]}
    with pytest.raises(Error, match=r"at least (2|two)") as refusal:
        bk.plan(bk.example(), [split])
    assert "validation" not in str(refusal.value)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ([], "This should be an object with keys."),
        ({"username": 1, "role": "viewer"}, '"username": This should be text.'),
        ({"username": "a", "role": "boss"}, '"role": This should be "viewer", "engineer" or "owner".'),
    ],
)
def test_a_fault_in_a_rest_body(api, owner, network, body, words):
    assert api(owner).post(f"/api/v1/networks/{network.pk}/members/", body).json()["error"]["message"] == words


def test_a_fault_of_a_whole_form():
    with pytest.raises(Error, match=r"^Either paste the text or choose a file\.$"):
        cleaned(TextOrFile({}))
    with pytest.raises(Error, match=r"^Count: Enter a whole number\.$"):
        cleaned(type("Counted", (forms.Form,), {"count": forms.IntegerField()})({"count": "many"}))


def test_a_time_names_its_zone(settings):
    settings.TIME_ZONE = "Europe/Berlin"
    page = Template("{{ time|moment }}").render(Context({"time": datetime(2026, 3, 1, 23, 30, tzinfo=UTC)}))
    assert page == '<time datetime="2026-03-02T00:30:00+01:00">2 Mar 2026, 00:30 CET</time>'


def test_no_template_writes_a_time_without_its_zone():
    templates = [path for path in (ROOT / "templates").rglob("*") if path.is_file()]
    assert templates
    assert not [path.name for path in templates if re.search(r"\|(date|time)\b", path.read_text())]
