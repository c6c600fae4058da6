"""Somebody keeps editing one exported file, and brings it back more than once."""

import pytest

from elicitation.history.services.return_file import return_file
from elicitation.history.services.revert_version import revert
from networks.core.formats import read_bytes, write_bytes
from networks.services.load_version import load
from networks.services.version_tags import tag_of
from tests.support.operations import changed, op, set_row
from tests.support.review import merged, proposed, reread

FIRST = [
    set_row("slippery", [0.45, 0.55], wet="yes"),
    op("rename_node", node="season", to="month"),
    op("add_node", node="mud", outcomes=["deep", "none"], parents=["wet"], children=[]),
]


@pytest.fixture(params=["xdsl", "bif", "json"])
def bring(request, network, engineer):
    """Brings back the export of version 1 with these operations done to it."""
    exported = read_bytes(write_bytes(load(network.latest), request.param)).network
    record = tag_of(network.latest)

    def bring(*operations, user=engineer):
        network.refresh_from_db()
        return return_file(user, network, write_bytes(changed(exported, *operations), request.param, record), "mine")

    return bring


@pytest.fixture
def first(bring, owner):
    return merged(proposed(bring(*FIRST)), owner)


def imported(*arguments, **given):
    return set_row(*arguments, **given) | {"origin": "imported"}


def test_only_the_further_edit_is_proposed(first, bring, land):
    land(set_row("sprinkler", [0.5, 0.5]))
    change = reread(bring(*FIRST, set_row("slippery", [0.1, 0.9], wet="no")))
    assert (change.operations, change.is_behind) == ([imported("slippery", [0.1, 0.9], wet="no")], False)
    assert "apart from those merged as version 2" in change.reason
    assert bring(*FIRST) is None


def test_a_merged_edit_is_edited_again_and_then_undone(first, bring, owner):
    second = reread(bring(*FIRST, set_row("slippery", [0.5, 0.5], wet="yes")))
    assert (second.operations, second.is_behind) == ([imported("slippery", [0.5, 0.5], wet="yes")], False)
    merged(proposed(second), owner)
    assert bring(*FIRST[1:]).operations == [imported("slippery", [0.35, 0.65], wet="yes")]


def test_another_export_of_that_version_undoes_nothing(first, bring):
    assert bring() is None
    change = reread(bring(set_row("slippery", [0.1, 0.9], wet="no")))
    assert (change.operations, change.is_behind) == ([imported("slippery", [0.1, 0.9], wet="no")], False)


def test_a_colleagues_number_is_still_a_conflict(first, bring, land, owner):
    again = set_row("slippery", [0.5, 0.5], wet="yes")
    assert reread(bring(again, user=owner)).is_behind
    land(set_row("slippery", [0.6, 0.4], wet="yes"))
    assert reread(bring(*FIRST, again)).is_behind


def test_an_edit_that_was_reverted_can_be_proposed_again(bring, owner, engineer):
    first = merged(proposed(bring(FIRST[0])), owner)
    merged(proposed(revert(owner, first.proposal)), engineer)
    assert reread(bring(FIRST[0])).operations == [FIRST[0] | {"origin": "imported"}]
