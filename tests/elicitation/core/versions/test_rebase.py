import numpy as np
import pytest

from elicitation.core.versions.operations_between import operations_between
from elicitation.core.versions.rebase import rebase
from tests.support import oracle
from tests.support.networks import garden
from tests.support.operations import changed, content, op, set_row

RENAMED = [op("rename_node", node="wet", to="damp"), op("rename_outcome", node="damp", outcome="yes", to="very")]
SPLIT = op("split_outcome", node="wet", outcome="yes", into=["damp", "soaked"])
REORDERED = op("reorder_outcomes", node="wet", outcomes=["no", "yes"])


def over(theirs, mine, old=None, answered=()):
    old = old or garden()
    new = changed(old, *theirs)
    return rebase(mine, old, new, answered=answered), new


def test_names_follow_their_renames_and_the_requests_own():
    mine = [
        op("reassess", node="slippery", given={"wet": "yes"}),
        op("rename_outcome", node="wet", outcome="no", to="dry"),
        op("split_outcome", node="wet", outcome="yes", into=["yes", "soaked"]),
        op("edit_node", node="wet", outcome_titles={"yes": "A little", "dry": "Not at all"}),
        op("add_node", node="moss", outcomes=["yes", "no"], parents=["wet"]),
    ]
    found, _ = over(RENAMED, mine)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert found.operations == [
        op("reassess", node="slippery", given={"damp": "very"}),
        op("rename_outcome", node="damp", outcome="no", to="dry"),
        op("split_outcome", node="damp", outcome="very", into=["yes", "soaked"]),
        op("edit_node", node="damp", outcome_titles={"yes": "A little", "dry": "Not at all"}),
        op("add_node", node="moss", outcomes=["yes", "no"], parents=["damp"]),
    ]


def test_a_name_that_now_belongs_to_another_node_is_not_mistaken_for_it():
    swap = [op("rename_node", node=a, to=b) for a, b in [("wet", "x"), ("rain", "wet"), ("x", "rain")]]
    found, _ = over(swap, [op("remove_node", node="rain")])
    assert found.operations == [op("remove_node", node="wet")]


def test_stated_numbers_follow_a_new_order():
    found, new = over([REORDERED], [set_row("wet", [0.8, 0.2], rain="none", sprinkler="on")])
    assert changed(new, *found.operations)["wet"].table[0, 0].tolist() == [0.2, 0.8]


@pytest.mark.parametrize(
    ("theirs", "groups"),
    [
        (RENAMED, [["very"], ["no"]]),
        ([REORDERED], [["yes"], ["no"]]),
        ([SPLIT], [["damp", "soaked"], ["no"]]),
        ([op("add_outcomes", node="wet", outcomes=["frozen"])], [["yes"], ["no"]]),
    ],
)
def test_a_constraint_keeps_its_meaning(theirs, groups):
    found, new = over(theirs, [op("integrate", constraints=[{"name": "R", "variables": ["wet"], "table": [0.7, 0.3]}])])
    fitted = changed(new, *found.operations)
    node = fitted.by_key["wet"]
    marginal = oracle.marginal(fitted, [node.name])
    sums = np.array([sum(marginal[node.index(outcome)] for outcome in group) for group in groups])
    assert sums / sums.sum() == pytest.approx([0.7, 0.3], abs=1e-6)


def test_a_constraint_does_not_take_in_what_was_merged_into_its_outcome():
    stated = {"name": "R", "variables": ["rain"], "groups": {"rain": [["none"], ["light"]]}, "table": [0.7, 0.3]}
    theirs = [op("merge_outcomes", node="rain", outcomes=["light", "heavy"], into="light")]
    found, _ = over(theirs, [op("integrate", constraints=[stated])])
    assert '"light" can no longer be told from "heavy"' in found.obstacles[0]


@pytest.mark.parametrize(
    ("theirs", "mine", "reason"),
    [
        (op("remove_node", node="rain"), op("add_outcomes", node="rain", outcomes=["hail"]), '"rain" has been removed'),
        (SPLIT, op("reassess", node="slippery", given={"wet": "yes"}), 'outcome "yes" of "wet" has been split'),
        (SPLIT, set_row("wet", [1, 0], rain="none", sprinkler="on"), "the numbers no longer fit"),
        (
            op("add_arc", parent="season", child="sprinkler"),
            op("add_arc", parent="sprinkler", child="season"),
            "cycle",
        ),
    ],
)
def test_an_obstacle_names_the_operation_and_the_cause(theirs, mine, reason):
    (obstacle,) = over([theirs], [mine])[0].obstacles
    assert obstacle.startswith("Operation 1")
    assert reason in obstacle


@pytest.mark.parametrize(
    ("theirs", "mine", "thing"),
    [
        (set_row("slippery", [1, 0], wet="no"), op("reassess", node="slippery"), '"slippery" given wet = no'),
        (set_row("slippery", [1, 0], wet="no"), set_row("slippery", [0, 1], wet="no"), '"slippery" given wet = no'),
        (set_row("slippery", [1, 0], wet="no"), op("remove_node", node="slippery"), '"slippery" given wet = no'),
        (RENAMED[0], op("rename_node", node="wet", to="moist"), 'the name of "damp"'),
        (op("edit_node", node="wet", title="A"), op("edit_node", node="wet", title="B"), 'the title of "wet"'),
    ],
)
def test_an_overlap_names_what_both_set(theirs, mine, thing):
    found, _ = over([theirs], [mine])
    assert not found.obstacles
    (overlap,) = found.overlaps
    assert thing in overlap


def test_other_rows_of_the_same_table_do_not_overlap():
    theirs = [set_row("slippery", [1, 0], wet="no")]
    assert not over(theirs, [op("reassess", node="slippery", given={"wet": "yes"})])[0].overlaps


def test_a_table_that_an_expert_gave_in_full_overlaps():
    theirs, mine = [set_row("slippery", [1, 0], wet="no")], [op("add_outcomes", node="wet", outcomes=["frozen"])]
    assert not over(theirs, mine)[0].overlaps
    assert over(theirs, mine, answered=["slippery"])[0].overlaps


def test_a_revert_keeps_later_renames_titles_and_rows():
    grown = changed(garden(), op("add_outcomes", node="rain", outcomes=["hail"]))
    later = [*RENAMED, op("edit_node", node="rain", title="Rain"), set_row("season", [0.5, 0.5])]
    found, new = over(later, operations_between(grown, garden()), grown)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert content(changed(new, *found.operations)) == content(changed(garden(), *later))


def test_a_whole_node_follows_a_new_order_of_its_parent():
    grown = changed(garden(), op("add_outcomes", node="slippery", outcomes=["icy"]))
    found, new = over([REORDERED], operations_between(grown, garden()), grown)
    assert (found.obstacles, found.overlaps) == ([], [])
    assert content(changed(new, *found.operations)) == content(changed(garden(), REORDERED))
