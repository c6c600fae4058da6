"""The shortcuts that go on with a pattern in the old table, from the form to the merged version."""

import numpy as np
import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from networks.core.network import Network
from networks.services.load_version import load
from tests.support.checklists import items_in, ticks
from tests.support.experts import answer
from tests.support.networks import node
from tests.support.review import merged, proposed

GRADES = np.array([[0.7, 0.3, 0, 0], [0, 0.6, 0.4, 0], [0, 0, 0.5, 0.5]])


@pytest.fixture
def change(keep, engineer):
    """Three sites have the same figures, and the back has them the other way round."""
    table = np.stack([GRADES, GRADES, GRADES[:, ::-1], GRADES], axis=1)
    nodes = [
        node("dose", "low mid high", [0.5, 0.3, 0.2]),
        node("site", "arm leg back hand", [0.25] * 4),
        node("pain", "none mild bad severe", table, ["dose", "site"]),
    ]
    operation = {"op": "add_outcomes", "node": "dose", "outcomes": ["trace"]}
    return open_change(engineer, keep(Network.of("pain", nodes)), "Add trace", [operation])


def confirm(client, home, case):
    """Says yes to the special cases and to one shortcut, and gives the page on which that was offered."""
    while (page := client.get(home + "confirm/")).status_code == 200:
        assert client.post(home + "confirm/", ticks(page, "ignored_outcome", case)).status_code == 302
        last = page
    return last


@pytest.mark.parametrize(
    ("case", "tabs", "arm", "back"),
    [
        ("still_alike", ["dose", "pain"], [0.25] * 4, [0.25] * 4),
        ("still_impossible", ["dose", "pain: bad or severe", "pain: none or mild"], [0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]),
    ],
)
def test_a_pattern_is_offered_confirmed_and_merged(client, change, engineer, owner, case, tabs, arm, back):
    expert = assign(engineer, change, "First expert")
    home = f"/answer/{renew(engineer, expert).secret}/"
    page = confirm(client, home, case)
    assert {said.offer.case for said, _ in items_in(page)[0].statements} == {"still_alike", "still_impossible"}
    assert [title for _, title in client.get(home + "grid/").context["tabs"]] == tabs
    answer(expert)
    assert client.get(home + "summary/").context["implied"].derived
    pain = load(merged(proposed(change), owner).proposal)["pain"]
    assert pain.table[3].tolist() == [arm, arm, back, arm]
