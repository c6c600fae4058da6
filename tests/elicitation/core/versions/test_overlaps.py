"""Nothing that was merged is overwritten by a rebase or a revert without a named overlap."""

from contextlib import suppress
from itertools import count, product

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.plan import plan
from groundwork.errors import Error
from tests.support.networks import garden, random_network
from tests.support.operations import changed, content, op, random_answers, set_row, umbrella, with_special_cases

REASSESSED = set_row("slippery", [0.5, 0.5], wet="yes")
SPLIT = op("split_outcome", node="wet", outcome="yes", into=["damp", "soaked"])
ARC = op("add_arc", parent="season", child="slippery")
HAIL = op("add_outcomes", node="rain", outcomes=["hail"])


def titled(node, **titles):
    return op("edit_node", node=node, outcome_titles=titles)


def overlaps(theirs, mine, confirmations=()):
    found = bk.rebase([mine], garden(), changed(garden(), theirs), confirmations)
    assert not found.obstacles
    return [sentence.removeprefix("This request and a newer version both change ") for sentence in found.overlaps]


@pytest.mark.parametrize(
    "mine",
    [
        ARC,
        SPLIT,
        op("add_node", node="frost", outcomes=["yes", "no"], children=["slippery"]),
        op("remove_arc", parent="wet", child="slippery"),
        op("remove_outcome", node="wet", outcome="yes"),
    ],
)
def test_whatever_replaces_a_reassessed_row_overlaps(mine):
    assert overlaps(REASSESSED, mine) == ['the table of "slippery" given wet = yes.']


@pytest.mark.parametrize("mine", [titled("wet", yes="Sodden"), SPLIT])
def test_whatever_replaces_an_outcomes_title_overlaps(mine):
    assert overlaps(titled("wet", yes="Wet"), mine) == ['the title of the outcome "yes" of "wet".']


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        (REASSESSED, REASSESSED),
        (REASSESSED, SPLIT | {"outcome": "no"}),
        (REASSESSED, op("add_outcomes", node="wet", outcomes=["frozen"])),
        (titled("wet", yes="Wet"), titled("wet", no="Dry")),
        (op("rename_node", node="wet", to="damp"), op("rename_node", node="wet", to="damp")),
    ],
)
def test_what_leaves_the_newer_work_alone_does_not(theirs, mine):
    assert overlaps(theirs, mine, with_special_cases(plan(garden(), [mine])).confirmations) == []


def test_answers_to_a_whole_table_overlap_and_answers_beside_the_kept_rows_do_not():
    mine, new = [op("add_outcomes", node="wet", outcomes=["frozen"])], changed(garden(), REASSESSED)
    in_full = plan(garden(), mine)
    assert bk.rebase(mine, garden(), new, [], random_answers(in_full)).overlaps
    assert bk.rebase(mine, garden(), new).overlaps
    assert not bk.rebase(mine, garden(), new, answers={}).overlaps
    kept = with_special_cases(in_full)
    assert not bk.rebase(mine, garden(), new, kept.confirmations, random_answers(kept)).overlaps


@pytest.mark.parametrize(
    ("undone", "later"),
    [
        (ARC, titled("slippery", yes="Treacherous")),
        (HAIL, op("reorder_outcomes", node="wet", outcomes=["no", "yes"])),
        (HAIL, op("reorder_outcomes", node="sprinkler", outcomes=["off", "on"])),
        (op("reorder_outcomes", node="wet", outcomes=["no", "yes"]), REASSESSED),
    ],
)
def test_a_revert_keeps_what_came_later(undone, later):
    second = changed(garden(), undone)
    third = changed(second, later)
    found = bk.rebase(bk.operations_between(second, garden()), second, third)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert content(changed(third, *found.operations)) == content(changed(garden(), later))


def test_reverting_a_confirmed_outcome_keeps_a_later_row_of_its_child():
    made, later = with_special_cases(plan(garden(), [HAIL])), set_row("wet", [0.5, 0.5], rain="none", sprinkler="on")
    second = made.apply(random_answers(made))
    third = changed(second, later)
    found = bk.rebase(bk.operations_between(second, garden()), second, third)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert content(changed(third, *found.operations)) == content(changed(garden(), later))


def test_a_constraint_follows_splits_and_merges_in_python_too():
    stated = [op("integrate", constraints=[{"name": "R", "variables": ["rain"], "table": [0.5, 0.25, 0.25]}])]
    split = changed(garden(), op("split_outcome", node="rain", outcome="none", into=["none", "mist"]))
    again = changed(split, op("split_outcome", node="rain", outcome="none", into=["none", "dew"]))
    new = changed(again, op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some"))
    (constraint,) = bk.rebase(stated, garden(), new).operations[0]["constraints"]
    assert (constraint["groups"], constraint["table"]) == ({"rain": [["none", "dew", "mist"], ["some"]]}, [0.5, 0.5])


@pytest.mark.parametrize("file", ["new.json", "new.bif"])
def test_a_constraint_follows_a_split_to_a_file_by_the_operations_that_were_merged(file, tmp_path):
    stated = [op("integrate", constraints=[{"name": "R", "variables": ["rain"], "table": [0.5, 0.25, 0.25]}])]
    merged = [[op("split_outcome", node="rain", outcome="none", into=["none", part])] for part in ("mist", "dew")]
    bk.write(changed(changed(garden(), *merged[0]), *merged[1]), tmp_path / file)
    (constraint,) = bk.rebase(stated, garden(), bk.read(tmp_path / file), merged=merged).operations[0]["constraints"]
    assert constraint["groups"] == {"rain": [["none", "dew", "mist"], ["light"], ["heavy"]]}


def test_a_restated_source_goes_through_a_rebase_and_a_revert():
    def sourced(source):
        return op("integrate", constraints=[{"name": "R", "variables": ["wet"], "table": [0.6, 0.4], "source": source}])

    first = changed(garden(), sourced("A"))
    second = changed(first, sourced("B"))
    third = changed(second, op("rename_node", node="wet", to="damp"))
    reverted = bk.rebase(bk.operations_between(second, first), second, third)
    assert [c.source for c in changed(third, *reverted.operations).constraints] == ["A"]
    assert bk.rebase([sourced("C")], first, third).overlaps[0].endswith('the constraint "R".')
    assert not bk.rebase([sourced("B")], first, third).overlaps


def any_operation(rng, network, fresh):
    def pick(items):
        return list(items)[rng.integers(len(items))]

    node, other = pick(network.nodes.values()), pick(network.nodes)
    name, outcome, parent = node.name, pick(node.outcomes), pick(node.parents or [other])
    given, shuffled = {p: pick(network[p].outcomes) for p in node.parents}, rng.permutation(node.outcomes).tolist()
    return pick(
        [
            op("add_outcomes", node=name, outcomes=[fresh]),
            op("split_outcome", node=name, outcome=outcome, into=[fresh, outcome]),
            op("add_node", node=fresh, outcomes=["t", "f"], children=[name]),
            op("add_arc", parent=other, child=name),
            op("remove_arc", parent=parent, child=name),
            op("reverse_arc", parent=parent, child=name),
            op("remove_node", node=name),
            op("merge_outcomes", node=name, outcomes=shuffled[:2], into=fresh),
            op("remove_outcome", node=name, outcome=outcome),
            op("rename_node", node=name, to=fresh),
            op("rename_outcome", node=name, outcome=outcome, to=fresh),
            op("reorder_outcomes", node=name, outcomes=shuffled),
            op("edit_node", node=name, **{pick(["title", "description"]): fresh}),
            titled(name, **{outcome: fresh}),
            op("reassess", node=name, given=given),
            set_row(name, rng.dirichlet(np.ones(node.width)).tolist(), **given),
        ]
    )


def any_plan(rng, network, prefix):
    made, wanted, names = plan(network, []), rng.integers(1, 4), count()
    while len(made.operations) < wanted:
        with suppress(Error):
            made = plan(network, [*made.operations, any_operation(rng, made.structure, f"{prefix}{next(names)}")])
    return made


def finished(made, seed):
    confirmed = with_special_cases(made)
    return confirmed.apply(random_answers(confirmed, seed))


def statements(network):
    """Every word and row by its keys, spelt out without the code under test."""
    found = {}
    for node in network:
        found |= {(node.key, field): getattr(node, field) for field in ("name", "title", "description")}
        for key, name, title in zip(node.outcome_keys, node.outcomes, node.outcome_titles, strict=True):
            found |= {(node.key, "name", key): name, (node.key, "title", key): title}
        axes = [[(network[p].key, key) for key in network[p].outcome_keys] for p in node.parents]
        for given, row in zip(product(*axes), node.rows.tolist(), strict=True):
            found[node.key, "row", frozenset(given)] = dict(zip(node.outcome_keys, row, strict=True))
    return found


def rows_at(place, stated):
    """The rows that stand for the same outcomes, where a table may have more parents or fewer."""
    node, _, given = place
    rows = [(at[2], row) for at, row in stated.items() if at[:2] == (node, "row")]
    return [row for at, row in rows if all(dict(given).get(parent, key) == key for parent, key in at)]


def is_kept(row, now, lineage, node):
    """New outcomes scale a row, and the parts of a split share an entry. Neither overwrites it."""
    sums = {key: sum(p for part, p in now.items() if key in lineage.sources(node, [part])) for key in row}
    return sum(sums.values()) > 0 and {key: p / sum(sums.values()) for key, p in sums.items()} == pytest.approx(row)


@pytest.mark.parametrize("seeds", [range(60), pytest.param(range(60, 600), marks=pytest.mark.slow)])
@pytest.mark.parametrize("way", ["rebase", "revert"])
def test_no_merged_number_or_word_is_overwritten_without_a_named_overlap(way, seeds):
    checked = 0
    for seed in seeds:
        rng, first = np.random.default_rng(seed), random_network(seed, nodes=4, max_parents=2)
        mine = any_plan(rng, first, "mine")
        old = first if way == "rebase" else finished(mine, seed)
        operations = mine.operations if way == "rebase" else bk.operations_between(old, first)
        new = finished(any_plan(rng, old, "theirs"), seed + 1)
        found = bk.rebase(operations, old, new)
        if found.obstacles:
            continue
        made = plan(new, found.operations)
        before, after = statements(old), statements(finished(made, seed + 2))
        for place, value in statements(new).items():
            if not value or before.get(place) == value:
                continue
            if place[1] == "row":
                earlier, later = rows_at(place, before), rows_at(place, after)
                kept = later and all(is_kept(value, row, made.working_copy.lineage, place[0]) for row in later)
                kept = kept or (earlier and all(row == value for row in earlier))
            else:
                kept = after.get(place) == value or (place[1] == "name" and place in before and place not in after)
            name = f'"{new.by_key[place[0]].name}"'
            assert kept or any(name in sentence for sentence in found.overlaps), (seed, place)
            checked += not kept
    assert checked > len(seeds) / 3


def test_a_diagram_is_reverted_and_rebased_like_any_network():
    second = changed(umbrella(), op("add_outcomes", node="take", outcomes=["hat"]))
    later = [op("rename_node", node="take", to="choice")]
    later += [op("reorder_outcomes", node="weather", outcomes=["rain", "sun"])]
    third = changed(second, *later)
    found = bk.rebase(bk.operations_between(second, umbrella()), second, third)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert content(changed(third, *found.operations)) == content(changed(umbrella(), *later))
    informed = changed(second, op("add_arc", parent="weather", child="take"))
    (overlap,) = bk.rebase(bk.operations_between(second, umbrella()), second, informed).overlaps
    assert 'the parents of "take"' in overlap


@pytest.mark.parametrize("theirs", [SPLIT, op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="some")])
def test_a_constraint_that_only_followed_its_outcomes_can_be_retired_or_restated(theirs):
    def stating(*table):
        return op("integrate", constraints=[{"name": "R", "variables": ["wet", "rain"], "table": list(table)}])

    first = changed(garden(), stating(0.1, 0.2, 0.2, 0.3, 0.1, 0.1))
    second, retiring = changed(first, theirs), op("retire_constraint", name="R")
    assert 'Carries the constraint "R" over to the new outcomes.' in bk.compare(first, second).summary
    for mine in (retiring, stating(0.2, 0.1, 0.2, 0.3, 0.1, 0.1)):
        assert bk.rebase([mine], first, second).overlaps == []
    restated = changed(changed(first, stating(0.2, 0.1, 0.2, 0.3, 0.1, 0.1)), theirs)
    assert 'Restates the constraint "R".' in bk.compare(first, restated).summary
    assert bk.rebase([retiring], first, restated).overlaps[0].endswith('the constraint "R".')
