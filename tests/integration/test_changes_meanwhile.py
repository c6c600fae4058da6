"""The network changes while a grid is open, or while a constraint waits to be proposed."""

import json

import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.assignments import assign_self
from tests.integration.page_forms import press, shown
from tests.support.experts import answer
from tests.support.operations import op
from tests.support.review import merged, proposed

ENTER = "Enter and check"
SLIP = {"name": "Slip", "variables": ["slippery"], "given": ["season"], "table": [0.123, 0.877, 0.4, 0.6]}


@pytest.fixture
def split(network, owner, engineer):
    def split():
        change = open_change(owner, network, "", [op("split_outcome", node="slippery", outcome="yes", into=["a", "b"])])
        answer(assign_self(owner, change), lambda question: [0.25] * len(question.outcomes))
        merged(proposed(change), engineer)

    return split


@pytest.mark.parametrize("address", ["grid/?variables=wet", "edit/?name=W"])
def test_an_open_grid_stores_its_numbers_on_the_outcomes_that_it_showed(site, url, stated, meanwhile, address):
    meanwhile(op("integrate", constraints=[{"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}]))
    grid = site.get(url("constraints") + address)
    meanwhile(op("reorder_outcomes", node="wet", outcomes=["no", "yes"]), op("rename_node", node="wet", to="damp"))
    press(grid, ENTER, name="W", per=1, cell=["0.7", "0.3"])
    assert stated() == [
        {"name": "W", "variables": ["damp"], "groups": {"damp": [["yes"], ["no"]]}, "table": [0.7, 0.3]}
    ]


def test_an_open_grid_whose_outcome_is_gone_keeps_what_was_typed(site, url, stated, split):
    grid = site.get(url("grid") + "?variables=slippery")
    split()
    refused = press(grid, ENTER, name="Mine", per=1, cell=["0.7", "0.3"])
    assert "no longer has one of the table’s nodes or outcomes" in refused.text
    assert "slippery yes no" in shown(refused)
    assert all(f'value="{typed}"' in refused.text for typed in ("0.7", "0.3", "Mine"))
    assert stated() == []


def test_an_entered_constraint_follows_a_split(site, url, stated, split):
    site.post(url("json"), {"text": json.dumps(SLIP)})
    split()
    assert stated() == [SLIP | {"groups": {"slippery": [["a", "b"], ["no"]]}}]
    assert "a or b no dry 0.123 0.877" in shown(site.get(url("constraints")))


def test_an_entered_constraint_follows_a_reorder_and_a_rename(site, url, stated, meanwhile):
    site.post(url("json"), {"text": json.dumps(SLIP)})
    meanwhile(op("reorder_outcomes", node="slippery", outcomes=["no", "yes"]), op("rename_node", node="season", to="s"))
    assert stated() == [SLIP | {"given": ["s"], "table": [0.877, 0.123, 0.6, 0.4]}]


def test_one_that_cannot_follow_still_shows_its_numbers_and_can_be_mended(site, url, stated, meanwhile):
    site.post(url("json"), {"text": json.dumps(SLIP)})
    meanwhile(op("rename_node", node="slippery", to="icy"))
    meanwhile(op("remove_node", node="icy"))
    assert stated() == []
    assert "season icy yes no dry 0.123 0.877 wet 0.4 0.6 The network cannot" in shown(site.get(url("constraints")))
    editing = site.get(url("edit") + "?name=Slip", follow=True)
    press(editing, ENTER, text=editing.context["form"]["text"].value().replace("icy", "wet"))
    assert stated() == [SLIP | {"variables": ["wet"]}]
    assert len(site.get(url("constraints")).context["entered"]) == 1
