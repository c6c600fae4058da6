"""The operations that need no expert, and the refusals."""

import copy
from dataclasses import replace

import numpy as np
import pytest

from elicitation.core.operations import SHAPES, read_operations
from elicitation.core.plan import plan
from groundwork import limits
from groundwork.errors import Error, TooLarge
from networks.core.formats.bayeskeep_json.node import node_json
from networks.core.inference import query, reachable_fillers, solve
from networks.core.network import Network
from networks.core.origins import numbered, versions_of
from tests.support import oracle
from tests.support.networks import garden, node, random_network
from tests.support.operations import done, op, origins, random_answers, successors, umbrella, with_special_cases

SEEDS = range(40)


def arcs(network):
    return [(parent, child.name) for child in network for parent in child.parents]


@pytest.mark.parametrize("seed", SEEDS)
def test_sequences_of_exact_operations_keep_the_joint(seed):
    rng, before = np.random.default_rng(seed), random_network(seed, nodes=6, zeros=0.4)
    network = before
    for _ in range(6):
        names = list(network.nodes)
        if arcs(network) and rng.random() < 0.7:
            parent, child = arcs(network)[rng.integers(len(arcs(network)))]
            if any(parent in network.ancestors([other]) for other in set(network[child].parents) - {parent}):
                continue
            network = done(network, op("reverse_arc", parent=parent, child=child))
        elif len(names) > 2:
            network = done(network, op("remove_node", node=names[rng.integers(len(names))]))
        names = list(network.nodes)
        assert abs(oracle.marginal(network, names) - oracle.marginal(before, names)).max() < 1e-12
        assert not reachable_fillers(network)


@pytest.mark.parametrize("seed", range(10))
def test_renaming_and_reordering_keep_numbers_keys_and_stamps(seed):
    network = random_network(seed, zeros=0.3)
    network = network.with_nodes(replace(n, origins=numbered(n.origins, 7)) for n in network)
    backwards = network["n1"].outcomes[::-1]
    after = done(
        network,
        op("reorder_outcomes", node="n1", outcomes=backwards),
        op("rename_outcome", node="n1", outcome="o0", to="zero"),
        op("rename_node", node="n1", to="one"),
    )
    assert (after["one"].key, after["one"].outcome_keys, after["one"].outcomes[-1]) == ("n1", backwards, "zero")
    rest = ["n0", "n2", "n3", "n4"]
    assert np.allclose(oracle.marginal(after, ["one", *rest])[::-1], oracle.marginal(network, ["n1", *rest]), 0, 1e-15)
    assert all((versions_of(n.origins) == 7).all() for n in after)


@pytest.mark.parametrize("seed", SEEDS)
def test_removing_an_arc_averages_and_states_the_divergence(seed):
    network = random_network(seed, zeros=0.3)
    for parent, child in arcs(network)[:2]:
        made = plan(network, [op("remove_arc", parent=parent, child=child)])
        after = made.apply({})
        family = [*after[child].parents, child]
        assert np.allclose(oracle.marginal(after, family), oracle.marginal(network, family), 0, 1e-12)
        assert made.losses[0].bits == pytest.approx(oracle.divergence(oracle.joint(network), oracle.joint(after)))


@pytest.mark.parametrize("seed", range(20))
def test_merging_keeps_each_family_and_states_the_divergence(seed):
    network = random_network(seed, max_outcomes=4, zeros=0.2)
    made = plan(network, [op("merge_outcomes", node="n1", outcomes=["o1", "o0"], into="both")])
    after = made.filled({})
    assert after["n1"].outcomes == ("both", *network["n1"].outcomes[2:])
    assert successors(made, "n1", "o0") == successors(made, "n1", "o1") == ["both"]
    old = oracle.marginal(network, ["n1", *network["n1"].parents])
    assert np.allclose(oracle.marginal(after, ["n1", *network["n1"].parents])[0], old[0] + old[1], 0, 1e-12)

    twice = [0, *range(after["n1"].width)]
    blurred = network.with_nodes(
        replace(network[name], table=after[name].table.take(twice, after[name].parents.index("n1")))
        for name in network.children["n1"]
    )
    expected = oracle.divergence(oracle.joint(network), oracle.joint(blurred))
    assert made.losses[0].bits == pytest.approx(expected, abs=1e-12)


def test_removing_an_outcome_renormalises_and_states_the_divergence():
    made = plan(garden(), [op("remove_outcome", node="rain", outcome="heavy")])
    after = made.apply({})
    assert after["rain"].table[1] == pytest.approx([3 / 7, 4 / 7])
    assert origins(after["rain"]) == [["rescaled"] * 2] * 2
    assert successors(made, "rain", "heavy") == []
    assert made.losses[0].bits == pytest.approx(oracle.divergence(oracle.joint(after), oracle.joint(garden())[:, :2]))
    assert "probability was 0.15" in made.losses[0].words


def gate():
    """b copies a, whose third outcome never occurs, and c depends on both."""
    rows = [[[0.9, 0.1]] * 3, [[0.6, 0.4]] * 3, [[0.2, 0.8]] * 3]
    return Network.of(
        "gate",
        [node("a", "x y z", [0.5, 0.5, 0]), node("b", "x y z", np.eye(3), ["a"]), node("c", "t f", rows, ["a", "b"])],
    )


def test_a_row_in_which_the_removed_outcome_was_certain_is_asked():
    (question,) = plan(gate(), [op("remove_outcome", node="b", outcome="x")]).questions
    assert (question.node, question.given, question.outcomes) == ("b", {"a": "x"}, ["y"])


def test_a_row_that_cannot_occur_gets_a_filler_and_is_asked_once_it_can():
    network = done(gate(), op("remove_arc", parent="a", child="c"))
    assert origins(network["c"]) == [["derived"] * 2, ["derived"] * 2, ["not assessed"] * 2]
    assert not plan(network, [op("rename_node", node="a", to="first")]).questions

    for operation in (op("reassess", node="a"), op("set_rows", node="a", rows=[{"numbers": [0.4, 0.4, 0.2]}])):
        made = plan(network, [operation])
        assert [question.given for question in made.questions if question.node == "c"] == [{"b": "z"}]
        after = made.apply(random_answers(made))
        assert origins(after["c"])[2] == ["assessed"] * 2
        assert (after["c"].table[:2] == network["c"].table[:2]).all()


def test_a_filler_is_asked_if_the_request_that_makes_it_also_makes_it_reachable():
    network = gate().with_nodes([node("c", "t f", [[1, 0], [1, 0], [0.5, 0.5]], ["b"])])
    made = plan(network, [op("reverse_arc", parent="b", child="c"), op("reassess", node="c")])
    assert [q.given for q in made.questions if q.node == "b"] == [{"a": a, "c": "f"} for a in "xy"]
    assert not reachable_fillers(made.apply(random_answers(made)))


def test_reversal_keeps_what_the_tables_say_about_a_row_that_cannot_occur():
    network = gate().with_nodes([node("c", "t f", [[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]], ["b"])])
    after = done(network, op("reverse_arc", parent="b", child="c"))
    assert (after["c"].table[2].tolist(), origins(after["c"])[2]) == ([0.2, 0.8], ["derived"] * 2)


def test_a_filler_accepted_while_it_made_no_difference_is_asked_once_it_does():
    network = done(gate(), op("remove_arc", parent="a", child="c"))
    reassess, accept = op("reassess", node="a"), op("accept_fillers")
    assert [question.node for question in plan(done(network, accept), [reassess]).questions] == ["a", "c"]
    assert [question.node for question in plan(network, [reassess, accept]).questions] == ["a"]


def incomplete():
    made = plan(garden(), [op("reassess", node="rain", given={"season": "wet"})])
    return made.structure


def test_fillers_that_were_reachable_already_are_asked_or_accepted_only_on_request():
    assert [q.node for q in plan(incomplete(), [op("reassess", node="season")]).questions] == ["season"]
    made = plan(incomplete(), [op("reassess", node="rain", only_fillers=True)])
    assert [question.given for question in made.questions] == [{"season": "wet"}]
    for operation in (op("accept_fillers"), op("accept_fillers", node="rain")):
        accepted = done(incomplete(), operation)
        assert origins(accepted["rain"]) == [["imported"] * 3, ["accepted filler"] * 3]
        assert query(accepted)["rain"]["heavy"] == pytest.approx(0.6 * 0.05 + 0.4 / 3)


@pytest.mark.parametrize(
    "operation",
    [
        op("reverse_arc", parent="season", child="rain"),
        op("remove_node", node="rain"),
        op("remove_arc", parent="rain", child="wet"),
    ],
)
def test_nothing_is_computed_from_a_reachable_filler(operation):
    with pytest.raises(Error, match='not assessed: "rain" given season = wet'):
        plan(incomplete(), [operation])


def test_a_filler_is_not_rescaled_into_knowledge():
    made = with_special_cases(plan(incomplete(), [op("add_outcomes", node="rain", outcomes=["hail"])]))
    assert origins(made.apply(random_answers(made))["rain"])[1] == ["not assessed"] * 4


def test_a_network_is_built_from_nothing():
    operations = [
        op("add_node", node="a", outcomes=["t", "f"], title="A", position=[1, 2], outcome_titles={"t": "True"}),
        op("add_node", node="b", outcomes=["t", "f"]),
        op("add_arc", parent="a", child="b"),
        op("set_rows", node="b", rows=[{"given": {"a": "f"}, "numbers": [0, 1]}]),
        op("edit_node", node="b", description="Follows A."),
    ]
    made = plan(Network("empty", {}), operations)
    assert [str(question) for question in made.questions] == ['"a"', '"b" given a = t']
    assert not made.offers
    after = made.apply({question.id: [0.5] for question in made.questions})
    assert query(after)["b"]["t"] == 0.25
    assert (after["a"].label, after["a"].position, after["a"].outcome_labels) == ("A", (1, 2), ("True", "f"))
    assert after["b"].description == "Follows A."


def test_keys_are_never_used_again():
    made = plan(
        garden(),
        [
            op("remove_node", node="slippery"),
            op("add_node", node="slippery", outcomes=["yes", "no"]),
            op("remove_outcome", node="rain", outcome="heavy"),
            op("add_outcomes", node="rain", outcomes=["heavy"]),
        ],
    )
    assert (made.structure["slippery"].key, made.structure["rain"].outcome_keys[-1]) == ("slippery~2", "heavy~2")


def test_set_rows_marks_only_what_it_changes():
    rows = [{"given": {"season": "dry"}, "numbers": [0.8, 0.1, 0.1]}]
    after = done(garden(), op("set_rows", node="rain", rows=rows))
    assert origins(after["rain"]) == [["imported", "assessed", "assessed"], ["imported"] * 3]


def test_replace_nodes_undoes_a_change_exactly():
    before = garden()
    made = plan(
        before,
        [
            op("add_node", node="wind", outcomes=["t", "f"], children=["wet"]),
            op("split_outcome", node="rain", outcome="heavy", into=["storm", "flood"]),
            op("rename_node", node="wet", to="soaked"),
        ],
    )
    changed = made.apply(random_answers(made))
    back = done(changed, op("replace_nodes", nodes=[node_json(before[n]) for n in ("rain", "wet")], remove=["wind"]))
    assert {n.name: node_json(n) for n in back} == {n.name: node_json(n) for n in before}
    assert back["season"] is before["season"]


def test_removing_a_chance_node_from_a_diagram_keeps_the_expected_utility():
    after = done(umbrella(), op("remove_node", node="weather"))
    assert set(after["comfort"].parents) == {"take", "forecast"}
    assert solve(after).expected_utility == pytest.approx(solve(umbrella()).expected_utility)


def test_an_average_that_depends_on_a_policy_is_asked():
    made = plan(umbrella(), [op("remove_arc", parent="weather", child="comfort")])
    assert [question.given for question in made.questions] == [{"take": "yes"}, {"take": "no"}]
    blind = op("remove_arc", parent="forecast", child="take")
    after = done(umbrella(), blind, op("remove_arc", parent="weather", child="comfort"))
    assert after["comfort"].table.ravel() == pytest.approx([35, 70])


def test_weighted_sums_gain_and_lose_parents():
    made = plan(
        umbrella(),
        [
            op("add_node", node="total", kind="utility", parents=["comfort"], weights=[2]),
            op("add_node", node="cost", kind="utility", parents=["take"]),
            op("add_arc", parent="cost", child="total", weight=-1),
        ],
    )
    after = made.apply({question.id: [3] for question in made.questions})
    assert solve(after).expected_utility == pytest.approx(2 * solve(umbrella()).expected_utility - 3)
    assert done(after, op("remove_node", node="comfort"))["total"].weights == (-1,)


HAIL = op("add_outcomes", node="rain", outcomes=["hail"])
DRY = {"given": {"season": "dry"}, "numbers": [0.25] * 4}


@pytest.mark.parametrize(
    ("operations", "message"),
    [
        ({"op": "remove_node"}, "The operations: this should be a list"),
        (["remove_node"], 'Operation 1 should be an object whose "op" is'),
        ([op("add_outcome")], 'Did you mean "add_outcomes"'),
        ([op("remove_node", node="rain", force=True)], 'Operation 1 .remove_node., "force": there is no such key'),
        ([op("add_outcomes", node="rain", outcomes=["a", "a"])], '"a" more than once'),
        ([op("add_outcomes", node="rain", outcomes=["light"])], 'already has an outcome "light"'),
        ([op("split_outcome", node="rain", outcome="light", into=["a"])], "at least 2"),
        ([op("split_outcome", node="rain", outcome="hail", into=["a", "b"])], 'has no outcome "hail"'),
        ([HAIL, op("remove_node", node="rian")], 'Operation 2 cannot be done .Remove the node "rian".*Did you mean'),
        ([op("add_node", node="wet", outcomes=["a"])], "already a node"),
        ([op("add_node", node="a")], "has no outcomes"),
        ([op("add_node", node="a", outcomes=["t"], parents=["wet"], children=["rain"])], "cycle"),
        ([op("add_arc", parent="rain", child="rain")], "cycle"),
        ([op("add_arc", parent="rain", child="wet")], "already there"),
        ([op("add_arc", parent="season", child="wet", weight=1)], "not a weighted sum"),
        ([op("remove_arc", parent="season", child="wet")], 'no such arc.*"rain" and "sprinkler"'),
        ([op("add_arc", parent="season", child="wet"), op("reverse_arc", parent="season", child="wet")], '"rain"'),
        ([HAIL, op("reverse_arc", parent="rain", child="wet")], "before operation 1, or make it a second request"),
        ([HAIL, op("remove_arc", parent="wet", child="slippery")], "second request"),
        ([HAIL, op("merge_outcomes", node="rain", outcomes=["hail", "heavy"], into="bad")], "second request"),
        ([op("remove_outcome", node="wet", outcome=name) for name in ("yes", "no")], "Remove the node instead"),
        ([op("rename_node", node="rain", to="wet")], "already a node"),
        ([op("rename_outcome", node="rain", outcome="none", to="light")], "already has an outcome"),
        ([op("reorder_outcomes", node="rain", outcomes=["light", "none"])], "List every outcome"),
        ([op("reassess", node="rain", given={"wet": "yes"})], '"wet" is not a parent of "rain"'),
        ([op("reassess", node="rain", only_fillers=True)], "holds a filler"),
        ([op("set_rows", node="rain", rows=[DRY])], "season = dry has 4 numbers, and needs 3"),
        ([op("set_rows", node="rain", rows=[{"numbers": [1, 0, 0]}])], 'needs an outcome of "season"'),
        ([op("set_rows", node="season", rows=[{"numbers": [0.7, 0.7]}])], "sums to 1.4"),
        ([op("set_rows", node="season", rows=[{"numbers": [1.5, -0.5]}])], "negative"),
        ([HAIL, op("set_rows", node="rain", rows=[DRY, DRY])], "given twice"),
        ([HAIL, op("set_rows", node="rain", rows=[DRY]), op("reassess", node="rain")], "after this one"),
        ([op("replace_nodes", remove=["wet"])], 'must also give "slippery"'),
        ([op("replace_nodes", nodes=[node_json(node("season", "a b", [1, 0]))])], 'must also give "rain"'),
        ([op("replace_nodes", nodes=[node_json(node("season", "a b", [1, 0], key="k"))])], 'called "season"'),
        ([op("retire_constraint", name="R1")], "no such constraint"),
        ([op("integrate", method="best")], "addnode-eipfp"),
    ],
)
def test_an_operation_that_cannot_be_done_says_why(operations, message):
    stated = copy.deepcopy(operations)
    with pytest.raises(Error, match=message):
        plan(garden(), operations)
    assert operations == stated


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (op("remove_node", node="forecast"), 'known at the decision "take"'),
        (op("remove_node", node="take"), 'remove its arcs to "comfort"'),
        (op("reverse_arc", parent="forecast", child="take"), "between chance nodes"),
        (op("add_outcomes", node="comfort", outcomes=["a"]), "cannot have outcomes"),
        (op("reassess", node="take"), "has no table"),
    ],
)
def test_refusals_in_a_diagram(operation, message):
    with pytest.raises(Error, match=message):
        plan(umbrella(), [operation])


def test_limits_are_checked_before_allocating(monkeypatch):
    wide = [op("add_node", node=f"p{i}", outcomes=[str(n) for n in range(100)]) for i in range(6)]

    def child(parents):
        return op("add_node", node="c", outcomes=["t", "f"], parents=[f"p{i}" for i in range(parents)])

    with pytest.raises(TooLarge, match=r"Operation 7.*2,000,000,000,000 entries"):
        plan(garden(), [*wide, child(6)])
    with pytest.raises(TooLarge, match='1,000,006 questions, most of them about "c"'):
        plan(garden(), [*wide, child(3)])
    monkeypatch.setattr(limits, "NETWORK_ENTRIES", 1_000)
    with pytest.raises(TooLarge, match=r"Operation 7.*entries in all"):
        plan(garden(), [*wide, child(2)])
    with pytest.raises(TooLarge, match="1,001 operations"):
        plan(garden(), [HAIL] * (limits.OPERATIONS + 1))


def test_every_operation_reads_as_a_sentence():
    sentences = {
        'Give the outcomes of "n" values, in m': op("set_scale", node="n", unit="m", values={"a": 1}),
        'State that the arc from "a" to "b" is rising': op("set_direction", parent="a", child="b", direction="rising"),
        'Colour "a" and "b" red': op("set_colour", nodes=["a", "b"], colour="red"),
        'Put "a" in the group "G"': op("set_group", nodes=["a"], group="G"),
        'For "n", cite "A"; "B"': op("set_references", node="n", references=["A", "B"]),
        'Give the arc from "a" to "b" the reason "R"': op("set_reason", parent="a", child="b", reason="R"),
        'Give the table of "n" by a rule: a * 2': op("set_rule", node="n", rule="formula", formula="a * 2"),
        'Add the outcome "hail" to "rain"': HAIL,
        'Split the outcome "a" of "n" into "b" and "c"': op("split_outcome", node="n", outcome="a", into=["b", "c"]),
        'Add the decision "n"; outcomes: "a"': op("add_node", node="n", outcomes=["a"], kind="decision"),
        'Add the arc from "a" to "b"': op("add_arc", parent="a", child="b"),
        'Remove the arc from "a" to "b"': op("remove_arc", parent="a", child="b"),
        'Reverse the arc from "a" to "b"': op("reverse_arc", parent="a", child="b"),
        'Remove the node "n"': op("remove_node", node="n"),
        'Merge the outcomes "a" and "b" of "n" into "c"': op("merge_outcomes", node="n", outcomes=["a", "b"], into="c"),
        'Remove the outcome "a" of "n"': op("remove_outcome", node="n", outcome="a"),
        'Rename "n" to "m"': op("rename_node", node="n", to="m"),
        'Rename the outcome "a" of "n" to "b"': op("rename_outcome", node="n", outcome="a", to="b"),
        'Put the outcomes of "n" in the order "b" and "a"': op("reorder_outcomes", node="n", outcomes=["b", "a"]),
        'Edit the title and position of "n"': op("edit_node", node="n", title="", position=[0, 0]),
        'Reassess "n" given a = b': op("reassess", node="n", given={"a": "b"}),
        'Accept the fillers in the rows of "n" that are not assessed': op("accept_fillers", node="n"),
        'Set 1 row of "n"': op("set_rows", node="n", rows=[DRY]),
        'Replace the node "m" whole; remove "n"': op(
            "replace_nodes", nodes=[node_json(node("m", "a", [1]))], remove=["n"]
        ),
        'Learn the table of "n" from the records "v"': op("learn", records="v", nodes=["n"]),
        "Fit the constraints again by the method addnode": op("integrate", method="addnode"),
        'Retire the constraint "R"': op("retire_constraint", name="R"),
    }
    assert {operation["op"] for operation in sentences.values()} == set(SHAPES)
    assert list(map(str, read_operations(list(sentences.values())))) == list(sentences)
