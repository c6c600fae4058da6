from elicitation.core.comparison.changed_rows import ChangedRows
from networks.core.diff import Diff
from tests.support.networks import garden
from tests.support.operations import MERGE, after, set_row


def table_of(name, *operations):
    return next(table for table in Diff(garden(), after(*operations)).tables if table.node.name == name)


def test_the_changed_row_comes_first():
    rows = ChangedRows(table_of("wet", set_row("wet", [0.6, 0.4], rain="light", sprinkler="off")))
    assert [(row.index, row.state) for row in rows[:3]] == [(3, "changed"), (0, "kept"), (1, "kept")]
    entry = rows[0].entries[0]
    assert (entry.before, entry.after, entry.origin, entry.changed) == ((0.7, 0.7), 0.6, "assessed", True)


def test_a_merge_shows_the_new_rows_beside_those_that_they_replace():
    rows = ChangedRows(table_of("wet", MERGE))
    assert [row.state for row in rows] == ["new"] * 2 + ["removed"] * 4 + ["kept"] * 2
    assert rows[3].given == {"rain": "light", "sprinkler": "off"}
    assert [(entry.before, entry.after) for entry in rows[3].entries] == [((0.7, 0.7), None), ((0.3, 0.3), None)]


def test_removed_outcomes_keep_their_old_numbers():
    table = table_of("rain", MERGE)
    assert table.removed_outcomes == [1, 2]
    (entries,) = (row.entries for row in ChangedRows(table) if row.given == {"season": "dry"})
    assert [entry.before for entry in entries] == [(0.8, 0.8), None, (0.15, 0.15), (0.05, 0.05)]
    assert [entry.changed for entry in entries] == [False, True, True, True]


def test_a_removed_parent_leaves_a_range():
    rows = ChangedRows(table_of("slippery", {"op": "remove_arc", "parent": "wet", "child": "slippery"}))
    assert rows[0].entries[0].before == (0.02, 0.35)
