import pytest

from elicitation.core.plan import plan
from elicitation.core.versions.operations_between import operations_between
from tests.support.networks import garden
from tests.support.operations import changed, content, op, set_row

LINKED = {"name": "R", "variables": ["season", "sprinkler"], "table": [0.3, 0.3, 0.05, 0.35]}
WET = {"name": "W", "variables": ["wet"], "table": [0.6, 0.4]}
CHANGES = {
    "a row": [set_row("slippery", [0.5, 0.5], wet="no")],
    "new outcomes": [op("add_outcomes", node="season", outcomes=["mixed"])],
    "a split": [op("split_outcome", node="wet", outcome="yes", into=["yes", "soaked"])],
    "a new node": [op("add_node", node="frost", outcomes=["yes", "no"], parents=["season"], children=["slippery"])],
    "a removed node": [op("remove_node", node="rain")],
    "a reversed arc": [op("reverse_arc", parent="rain", child="wet")],
    "a merge": [op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some")],
    "an order": [op("reorder_outcomes", node="rain", outcomes=["heavy", "none", "light"])],
    "renames": [op("rename_node", node="wet", to="damp"), op("rename_outcome", node="damp", outcome="no", to="dry")],
    "swapped names": [op("rename_node", node=a, to=b) for a, b in [("wet", "x"), ("rain", "wet"), ("x", "rain")]],
    "looks": [op("edit_node", node="rain", title="Rain", description="Last night", outcome_titles={"none": "None"})],
    "a constraint": [op("integrate", constraints=[LINKED], method="addnode")],
}


@pytest.mark.parametrize("constrained", [False, True])
@pytest.mark.parametrize("name", CHANGES)
def test_the_operations_lead_there_and_back_to_the_bit(name, constrained):
    before = changed(garden(), op("integrate", constraints=[WET])) if constrained else garden()
    after = changed(before, *CHANGES[name])
    for start, end in [(before, after), (after, before)]:
        made = plan(start, operations_between(start, end))
        assert not made.questions
        reached = made.apply({})
        assert content(reached.source) == content(end.source)
        assert content(reached) == content(end)


def test_a_row_is_said_as_a_row():
    after = changed(garden(), *CHANGES["a row"])
    assert operations_between(after, garden()) == [
        set_row("slippery", [0.02, 0.98], wet="no") | {"origin": "imported"},
    ]


def test_equal_networks_need_none():
    assert operations_between(garden(), garden()) == []
