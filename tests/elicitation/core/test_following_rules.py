"""A rule outlives later changes, which ask only for what it lacks."""

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.comparison.summary import summary
from elicitation.core.plan import plan
from elicitation.core.versions.operations_between import operations_between
from elicitation.core.versions.returned_file import operations_in
from networks.core.diff import Diff
from networks.core.drawing.graph_json import beliefs
from networks.core.formats import FORMATS, read_bytes, write_bytes
from tests.support.operations import changed, content, done, op, set_row
from tests.support.rules import RULES, pond

LUSH = op("add_outcomes", node="cover", outcomes=["lush"])
RENAMES = [
    op("rename_node", node="depth", to='depth "at most"'),
    op("rename_outcome", node="habitat", outcome="good", to="fine"),
    op("rename_outcome", node="cover", outcome="good", to="dense"),
]


def ruled(kind):
    return done(pond(), RULES[kind])


def answered(network, *operations):
    """The plan, once the outcomes' own table is stated, so that only what depends on them is left."""
    return plan(network, [*operations, set_row("cover", [0.25] * 4)])


@pytest.mark.parametrize("kind", RULES)
def test_it_follows_renames_and_a_parents_new_order(kind):
    name, order = RULES[kind]["node"], op("reorder_outcomes", node="depth", outcomes=["deep", "middling", "shallow"])
    after = done(ruled(kind), order, *RENAMES, op("set_rule", node=name, spread=0.3))
    expected = done(pond(), RULES[kind] | {"spread": 0.3}, order)
    assert after[name].generator
    assert after[name].table == pytest.approx(expected[name].table)


@pytest.mark.parametrize("kind", ["any", "worst", "score"])
def test_the_parts_of_a_split_parent_take_over_its_score(kind):
    made = plan(ruled(kind), [op("split_outcome", node="cover", outcome="good", into=["dense", "lush"])])
    assert {question.node for question in made.questions} == {"cover"}
    habitat = made.structure["habitat"]
    assert habitat.generator
    assert np.array_equal(habitat.table, ruled(kind)["habitat"].table[[0, 1, 2, 2]])


@pytest.mark.parametrize(
    ("kind", "lacks", "amendment", "like"),
    [
        ("score", 'the score for "lush" of "cover"', {"scores": {"cover": {"lush": 1}}}, 1),
        ("worst", 'the outcome that "lush" of "cover" calls for', {"levels": {"cover": {"lush": "good"}}}, 2),
        ("any", 'the choice of whether "lush" of "cover" counts', {"when": {"cover": ["fair", "good"]}}, 0),
    ],
)
def test_a_new_outcome_asks_only_for_its_score(kind, lacks, amendment, like):
    made = answered(ruled(kind), LUSH)
    assert [(gap.node, gap.words) for gap in made.rule_gaps] == [("habitat", f'The rule of "habitat" lacks {lacks}.')]
    assert {question.node for question in made.questions} == {"habitat"}
    made = answered(ruled(kind), LUSH, op("set_rule", node="habitat", **amendment))
    assert (made.questions, made.rule_gaps) == ([], [])
    assert np.array_equal(made.apply({})["habitat"].table, ruled(kind)["habitat"].table[[0, 1, 2, like]])


def test_a_new_parent_asks_only_for_its_scores():
    arc = op("add_arc", parent="ponds", child="habitat")
    assert '"one", "two" or "four" of "ponds"' in plan(ruled("score"), [arc]).rule_gaps[0].words
    habitat = done(
        ruled("score"), arc, op("set_rule", node="habitat", scores={"ponds": {"one": 0, "two": 0, "four": 9}})
    )
    assert np.array_equal(habitat["habitat"].table[:, :, 0], ruled("score")["habitat"].table)
    assert (habitat["habitat"].table[:, :, 2, 2] == 1).all()


def test_a_new_outcome_of_its_own_asks_only_for_its_threshold():
    superb = op("add_outcomes", node="habitat", outcomes=["superb"])
    assert plan(ruled("score"), [superb]).rule_gaps[0].words.endswith('lacks the threshold for "superb".')
    assert plan(ruled("any"), [superb]).rule_gaps
    after = done(ruled("score"), superb, op("set_rule", node="habitat", thresholds={"superb": 8}))
    assert after["habitat"].table[2].argmax(axis=1).tolist() == [1, 3, 2]


@pytest.mark.parametrize(
    "change",
    [
        op("add_outcomes", node="ponds", outcomes=["ten"], values={"ten": 10}),
        op("split_outcome", node="depth", outcome="deep", into=["deep", "deeper"], cuts=[2.5]),
        op("split_outcome", node="volume", outcome="large", into=["large", "vast"], cuts=[10]),
        op("merge_outcomes", node="depth", outcomes=["shallow", "middling"], into="low"),
        op("remove_outcome", node="ponds", outcome="two"),
        op("set_scale", node="ponds", values={"one": 1, "two": 3, "four": 5}),
    ],
)
def test_a_formula_asks_nothing(change):
    made = plan(ruled("formula"), [change])
    assert "volume" not in {question.node for question in made.questions}
    assert made.structure["volume"].generator == plan(pond(), [change, RULES["formula"]]).structure["volume"].generator


def test_opening_an_interval_does_not_leave_the_rows_of_the_closed_one():
    depths = {"shallow": [0, 1], "middling": [1, 2]}
    opened, closed = (op("set_scale", node="depth", intervals=depths | {"deep": [2, end]}) for end in (None, 9))
    made = plan(ruled("formula"), [opened])
    assert 'how far the numbers go in "deep" of "depth"' in made.rule_gaps[0].words
    assert {question.node for question in made.questions} == {"volume"}
    assert content(done(ruled("formula"), opened, closed)) == content(done(ruled("formula"), closed))


def test_a_formula_that_outgrows_the_outcomes_waits_for_another():
    below = op("add_outcomes", node="ponds", outcomes=["drained"], values={"drained": -1})
    assert "do not cover" in plan(ruled("formula"), [below]).rule_gaps[0].words
    made = plan(
        ruled("formula"), [below, op("add_outcomes", node="volume", outcomes=["loss"], intervals={"loss": [-9, 0]})]
    )
    assert (made.rule_gaps, {question.node for question in made.questions}) == ([], {"ponds"})


def test_a_formula_is_asked_again_for_a_new_parent():
    (gap,) = plan(ruled("formula"), [op("add_arc", parent="cover", child="volume")]).rule_gaps
    assert "in place of depth * ponds" in gap.words


@pytest.mark.parametrize(
    "change",
    [
        set_row("habitat", [0.5, 0.5, 0], cover="poor", depth="deep"),
        op("reassess", node="habitat"),
        op("remove_arc", parent="cover", child="habitat"),
    ],
)
def test_other_numbers_end_the_rule_and_review_says_so(change):
    after = changed(
        ruled("score"),
        change,
        op("split_outcome", node="ponds", outcome="one", into=["a", "b"], values={"a": 0, "b": 1}),
    )
    assert after["habitat"].generator is None
    assert any('"habitat" no longer follows its rule' in line for line in summary(Diff(ruled("score"), after)))


@pytest.mark.parametrize("kind", RULES)
def test_it_is_reverted_and_restored(kind):
    for before, after in [(pond(), ruled(kind)), (ruled(kind), pond()), (done(ruled(kind), *RENAMES), ruled(kind))]:
        assert content(done(before, *operations_between(before, after))) == content(after)


@pytest.mark.parametrize("kind", RULES)
def test_it_is_rebased_over_renames_and_a_new_order(kind):
    turn = op("reorder_outcomes", node="habitat", outcomes=["good", "fair", "poor"])
    new = done(pond(), turn, *RENAMES)
    found = bk.rebase([RULES[kind]], pond(), new)
    assert (found.obstacles, found.overlaps) == ([], [])
    name = RULES[kind]["node"]
    assert done(new, *found.operations)[name].table == pytest.approx(done(ruled(kind), turn)[name].table)


def test_two_rules_for_one_table_overlap():
    assert "the table of" in bk.rebase([RULES["any"]], pond(), ruled("score")).overlaps[0]


@pytest.mark.parametrize("format", FORMATS)
def test_it_outlives_a_trip_through_another_tool(format):
    version = done(pond(), RULES["score"], RULES["formula"])
    opened = read_bytes(write_bytes(version, format)).network
    edited = done(opened, set_row("cover", [0.5, 0.25, 0.25]), op("rename_node", node="ponds", to="pools"))
    after = done(version, *operations_in(read_bytes(write_bytes(edited, format)), version))
    assert [(n.generator, n.details) for n in after] == [(n.generator, n.details) for n in version]


def test_rules_and_scales_go_together_with_constraints():
    survey = {"name": "S", "variables": ["habitat"], "given": ["cover"], "table": [0.6, 0.3, 0.1] * 2 + [0.1, 0.3, 0.6]}
    fitted = done(pond(), RULES["score"] | {"spread": 2}, op("integrate", constraints=[survey]))
    after = done(fitted, op("set_scale", node="habitat", values={"poor": 0, "fair": 1, "good": 2}))
    for network in (after, read_bytes(write_bytes(after, "json")).network):
        assert network.source["habitat"].generator == fitted.source["habitat"].generator is not None
        assert bk.query(network, {"cover": "good"})["habitat"]["good"] == pytest.approx(0.6, abs=1e-5)
        assert bk.query(network, {"habitat": 2})["habitat"]["good"] == 1


def test_a_formula_values_a_numeric_decision():
    dig = op("add_node", node="dig", kind="decision", outcomes=["no", "yes"], values={"no": 0, "yes": 1})
    gain = op("add_node", node="gain", kind="utility", parents=["dig", "depth"], unit="€")
    diagram = done(pond(), dig, gain, op("set_rule", node="gain", rule="formula", formula="dig * (2 - depth)"))
    assert bk.solve(diagram).expected_utility == pytest.approx(2 - 1.375)
    assert beliefs(diagram, {"dig": ("0",)}, None)["numbers"]["dig"] == {"moments": (0, 0), "found": ["no"]}


def with_depths_up_to(high):
    intervals = {"shallow": [0, 1], "middling": [1, 2], "deep": [2, high]}
    return done(pond(), op("set_scale", node="depth", unit="m", intervals=intervals))


def test_a_formula_follows_a_revert_of_its_parents_intervals():
    deeper = with_depths_up_to(9)
    later = done(deeper, RULES["formula"])
    reverted = done(later, *operations_between(deeper, pond()))["volume"]
    assert reverted.has_table_of(ruled("formula")["volume"])
    assert reverted.generator == ruled("formula")["volume"].generator


def test_a_formula_waits_if_a_revert_opens_an_interval():
    (gap,) = plan(ruled("formula"), operations_between(pond(), with_depths_up_to(None))).rule_gaps
    assert "depends on how far the numbers go" in gap.words


def test_a_formula_is_not_put_back_over_intervals_that_have_changed_since():
    bringing_back = operations_between(pond(), with_rule := ruled("formula"))
    after = done(with_depths_up_to(None), *bringing_back)
    assert np.array_equal(after["volume"].table, with_rule["volume"].table)
    assert not after["volume"].generator
    assert content(bk.from_json(bk.to_json(after))) == content(after)
