from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from networks.core.constraint_json import read_constraints
from networks.core.diff import Diff, TableDiff
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin, numbered, stamps
from tests.support.networks import garden, node


def with_row(network, name, row, numbers):
    rows = network[name].rows.copy()
    rows[row] = numbers
    return network.with_nodes([replace(network[name], table=rows.reshape(network[name].table.shape))])


def test_a_network_does_not_differ_from_itself():
    diff = Diff(garden(), garden())
    assert not any([diff.new_nodes, diff.removed_nodes, diff.new_arcs, diff.removed_arcs, diff.tables])


def test_one_changed_row_is_found_alone():
    (table,) = Diff(garden(), with_row(garden(), "wet", 3, [0.6, 0.4])).tables
    assert (table.node.name, table.changed_rows.tolist(), table.removed_rows.size) == ("wet", [3], 0)
    assert table.earlier[0][3].tolist() == [0.7, 0.3]


def test_renames_and_new_orders_change_no_entry():
    before = garden()
    rain, wet = before["rain"], before["wet"]
    renamed = replace(
        rain, name="showers", outcomes=("a", "b", "c"), outcome_keys=rain.outcome_keys[::-1], table=rain.table[:, ::-1]
    )
    turned = replace(
        wet, parents=("sprinkler", "showers"), table=wet.table[::-1].swapaxes(0, 1), origins=wet.origins.swapaxes(0, 1)
    )
    diff = Diff(before, before.with_nodes([renamed, turned], without=["rain"]))
    assert not any([diff.new_nodes, diff.removed_nodes, diff.new_arcs, diff.removed_arcs, diff.tables])


def test_the_same_array_under_reordered_outcomes_is_a_change():
    before = garden()
    swapped = replace(before["season"], outcomes=("wet", "dry"), outcome_keys=("wet", "dry"))
    assert [table.node.name for table in Diff(before, before.with_nodes([swapped])).tables] == ["season", "rain"]


def test_another_origin_is_a_change_and_another_version_is_not():
    before = garden()
    season = before["season"]
    assert not Diff(before, before.with_nodes([replace(season, origins=numbered(season.origins, 7))])).tables
    (table,) = Diff(before, before.with_nodes([replace(season, origins=stamps((2,), Origin.ASSESSED))])).tables
    assert table.changed.all()


def test_a_utility_is_compared_and_a_decision_has_no_table():
    choice = Node("choice", ("go", "stay"), kind=Kind.DECISION)
    before, after = (
        Network.of("", [choice, node("gain", "", [[1], [gain]], ["choice"], kind=Kind.UTILITY)]) for gain in (2, 3)
    )
    (table,) = Diff(before, after).tables
    assert (table.changed_rows.tolist(), table.earlier[1].tolist()) == ([1], [[1], [2]])


def test_source_and_fitted_tables_are_told_apart():
    before = garden()
    source = with_row(before, "slippery", 0, [0.5, 0.5])
    constraints = read_constraints(source, [{"name": "R", "variables": ["season"], "table": [0.5, 0.5]}])
    after = replace(with_row(source, "season", 0, [0.5, 0.5]), constraints=tuple(constraints), fitted_from=source)
    for diff in (Diff(before, after), Diff(after, before)):
        assert [(table.node.name, table.fitted) for table in diff.tables] == [("slippery", False), ("season", True)]
    assert Diff(before, after).constraints == [(None, constraints[0])]


def test_a_constraint_is_the_same_under_a_rename_and_not_with_other_numbers():
    def constrained(name, table):
        source = Network.of("", [node(name, "dry wet", [0.6, 0.4], key="season")])
        constraints = read_constraints(source, [{"name": "R", "variables": [name], "table": table}])
        return replace(source, constraints=tuple(constraints), fitted_from=source)

    assert not Diff(constrained("season", [0.5, 0.5]), constrained("time", [0.5, 0.5])).constraints
    assert len(Diff(constrained("season", [0.5, 0.5]), constrained("season", [0.4, 0.6])).constraints) == 1


def random_family(rng):
    """A child with some of four parents, each with some of four outcomes, all in any order."""
    outcomes = {name: tuple(rng.permutation(list("wxyz"))[: rng.integers(1, 5)]) for name in [*"abcd", "child"]}
    parents = tuple(rng.permutation(list("abcd"))[: rng.integers(0, 5)])
    table = rng.integers(0, 2, [len(outcomes[name]) for name in (*parents, "child")]).astype(float)
    roots = [Node(name, outcomes[name], table=np.ones(len(outcomes[name]))) for name in "abcd"]
    return Network.of("", [*roots, Node("child", outcomes["child"], parents, table)])


def entries(network):
    axes = [*network["child"].parents, "child"]
    cells = product(*(network[name].outcomes for name in axes))
    return [(dict(zip(axes, cell, strict=True)), x) for cell, x in zip(cells, network["child"].table.flat, strict=True)]


@pytest.mark.parametrize("seed", range(60))
def test_entries_are_aligned_as_a_search_by_outcomes_finds_them(seed):
    rng = np.random.default_rng(seed)
    before, after = random_family(rng), random_family(rng)
    table = TableDiff(before, after, after["child"])
    old = entries(before)
    for i, (cell, number) in enumerate(entries(after)):
        met = [x for other, x in old if all(cell.get(name, outcome) == outcome for name, outcome in other.items())]
        np.testing.assert_equal([side.flat[i] for side in table.earlier], [min(met), max(met)] if met else [np.nan] * 2)
        assert table.changed.flat[i] == (set(met) != {number})
    assert table.removed_rows.tolist() == [
        row
        for row in range(len(before["child"].rows))
        if any(
            name in after["child"].parents and outcome not in after[name].outcomes
            for name, outcome in before.given("child", row).items()
        )
    ]
