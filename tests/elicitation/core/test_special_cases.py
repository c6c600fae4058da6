"""The paper's three cases: its counts, its equations, and how several changes compose."""

from math import prod

import numpy as np
import pytest

from elicitation.core.plan import plan
from groundwork.errors import Error
from networks.core.network import Network
from tests.support.networks import garden, node, random_network
from tests.support.operations import (
    numbers_asked,
    op,
    origins,
    random_answers,
    said,
    successors,
    umbrella,
    with_special_cases,
)

SEEDS = range(25)


def others(network, name, but=None):
    return prod(network[parent].width for parent in network[name].parents if parent != but)


def setting(seed):
    network = random_network(seed, zeros=0.3 * (seed % 2))
    return network, network[f"n{seed % 4}"], 2 + seed % 3


def counts(made):
    special = with_special_cases(made)
    found = {cost.table: (cost.general, cost.special) for cost in made.costs}
    assert found == {name: (numbers_asked(made, name), numbers_asked(special, name)) for name in found}
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_ignored_outcome(seed):
    network, a, k = setting(seed)
    m, k = a.width, k - 1
    made = plan(network, [op("add_outcomes", node=a.name, outcomes=[f"new{i}" for i in range(k)])])
    expected = {a.name: ((m + k - 1) * others(network, a.name), k * others(network, a.name))}
    for b in network.children[a.name]:
        each = (network[b].width - 1) * others(network, b, a.name)
        expected[b] = ((m + k) * each, k * each)
    assert counts(made) == expected

    made = with_special_cases(made)
    after = made.apply(random_answers(made))
    old, new = np.split(after[a.name].table, [m], axis=-1)
    assert np.allclose(old, (1 - new.sum(axis=-1, keepdims=True)) * a.table, rtol=0, atol=1e-15)
    for b in network.children[a.name]:
        assert (after[b].table.take(range(m), after[b].parents.index(a.name)) == network[b].table).all()
    assert all(after[node.name] is node for node in network if node.name not in expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_split_outcome(seed):
    network, a, k = setting(seed)
    m = a.width
    made = plan(network, [op("split_outcome", node=a.name, outcome="o0", into=[f"part{i}" for i in range(k)])])
    expected = {a.name: ((m + k - 2) * others(network, a.name), (k - 1) * np.count_nonzero(a.table[..., 0]))}
    for b in network.children[a.name]:
        each = (network[b].width - 1) * others(network, b, a.name)
        expected[b] = ((m + k - 1) * each, k * each)
    assert counts(made) == expected

    made = with_special_cases(made)
    after = made.apply(random_answers(made))
    parts, rest = np.split(after[a.name].table, [k], axis=-1)
    assert np.allclose(parts.sum(axis=-1), a.table[..., 0], rtol=0, atol=1e-15)
    assert (rest == a.table[..., 1:]).all()
    for b in network.children[a.name]:
        axis = after[b].parents.index(a.name)
        assert (np.delete(after[b].table, range(k), axis) == np.delete(network[b].table, 0, axis)).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_assumed_constant(seed):
    network, b, k = setting(seed)
    operations = [op("add_node", node="a", outcomes=[f"a{i}" for i in range(k)], children=[b.name])]
    each = (b.width - 1) * others(network, b.name)
    assert counts(plan(network, operations)) == {"a": (k - 1, k - 1), b.name: (k * each, (k - 1) * each)}

    made = plan(network, operations, [said(b.name, "a", "assumed_constant", outcome="a1")])
    assert (made.apply(random_answers(made))[b.name].table[..., 1, :] == b.table).all()


def test_entries_are_marked_by_how_they_were_made():
    made = with_special_cases(plan(garden(), [op("add_outcomes", node="season", outcomes=["monsoon"])]))
    after = made.apply(random_answers(made))
    assert origins(after["season"]) == ["rescaled", "rescaled", "assessed"]
    assert origins(after["rain"]) == [["imported"] * 3, ["imported"] * 3, ["assessed"] * 3]


def test_a_split_and_a_new_outcome_give_one_row_two_questions():
    operations = [
        op("split_outcome", node="sprinkler", outcome="on", into=["mist", "on"]),
        op("add_outcomes", node="sprinkler", outcomes=["broken"]),
    ]
    made = with_special_cases(plan(garden(), operations))
    own = {question.share_of: question for question in made.questions if question.node == "sprinkler"}
    assert (own["on"].outcomes, own["on"].remainder) == (["mist"], ("on",))
    assert (own[None].outcomes, own[None].remainder_labels) == (["broken"], ("mist", "on", "off"))
    answers = {own["on"].id: [0.4], own[None].id: [0.2]}
    assert made.row(own["on"].id, answers).numbers == pytest.approx([0.08, 0.12, 0.6, 0.2])
    assert successors(made, "sprinkler", "on") == ["mist", "on~2"]


def test_an_entry_is_kept_only_if_every_change_keeps_it():
    operations = [op("add_outcomes", node="rain", outcomes=["hail"]), op("add_arc", parent="season", child="wet")]
    rain, season = said("wet", "rain", "ignored_outcome"), said("wet", "season", "assumed_constant", outcome="dry")
    asked = [numbers_asked(plan(garden(), operations, some), "wet") for some in ([], [rain], [season], [rain, season])]
    assert asked == [16, 16, 16, 10]


def test_confirmations_follow_a_rename_in_the_same_request():
    operations = [
        op("add_arc", parent="season", child="wet"),
        op("rename_node", node="season", to="time"),
        op("rename_outcome", node="time", outcome="wet", to="rainy"),
        op("reorder_outcomes", node="time", outcomes=["rainy", "dry"]),
    ]
    for about, outcome in (("season", "wet"), ("time", "rainy")):
        made = plan(garden(), operations, [said("wet", about, "assumed_constant", outcome=outcome)])
        assert {question.given["time"] for question in made.questions} == {"dry"}


def test_a_decision_has_no_table_and_a_utility_takes_one_number_a_row():
    made = plan(umbrella(), [op("add_outcomes", node="take", outcomes=["hat"])])
    assert counts(made) == {"comfort": (6, 2)}
    made = with_special_cases(made)
    after = made.apply({q.id: [-5 if q.given["weather"] == "rain" else 90] for q in made.questions})
    assert after["comfort"].table[..., 0].tolist() == [[20, 100, 90], [70, 0, -5]]


TWICE = [op("add_outcomes", node="rain", outcomes=[name]) for name in ("hail", "snow")]


def test_operation_says_which_change_is_meant():
    both = [said("wet", "rain", "ignored_outcome", operation=index) for index in (0, 1)]
    assert [numbers_asked(plan(garden(), TWICE, both[:n]), "wet") for n in (1, 2)] == [10, 4]


@pytest.mark.parametrize(
    ("confirmation", "message"),
    [
        (said("wet", "rain", "ignored_outcome"), 'Say which, with "operation": 0 or 1'),
        (said("wet", "rain", "split_outcome"), "matches no change.*ignored_outcome about"),
        (said("wet", "sprinkler", "ignored_outcome"), "matches no change"),
        (said("slippery", "rain", "ignored_outcome"), 'nothing to assess there.*"rain" and "wet"'),
        (said("wett", "rain", "ignored_outcome"), 'Did you mean "wet"'),
        (said("wet", "rain", "ignored"), 'Confirmation 1, "case"'),
        (said("wet", "rain", "ignored_outcome", operation=0, outcome="none"), "takes no outcome"),
        (said("wet", "season", "assumed_constant"), 'should be "dry" or "wet", and is missing'),
        (said("wet", "season", "assumed_constant", outcome="hot"), 'and is "hot"'),
    ],
)
def test_a_confirmation_that_matches_nothing_is_refused(confirmation, message):
    with pytest.raises(Error, match=message):
        plan(garden(), [*TWICE, op("add_arc", parent="season", child="wet")], [confirmation])


def test_contradictory_confirmations_are_refused():
    both = [said("wet", "season", "assumed_constant", outcome=outcome) for outcome in ("dry", "wet")]
    with pytest.raises(Error, match=r"Confirmation 2.*says otherwise"):
        plan(garden(), [op("add_arc", parent="season", child="wet")], both)


def test_the_shares_of_a_rare_outcome_are_asked_and_only_those_of_an_impossible_one_are_not():
    sign = node("sign", "yes no", [[1e-12, 1 - 1e-12], [0, 1]], ["cause"])
    network = Network.of("rare", [node("cause", "a b", [0.5, 0.5]), sign])
    split = op("split_outcome", node="sign", outcome="yes", into=["mild", "severe"])
    made = plan(network, [split], [said("sign", "sign", "split_outcome")])
    assert [question.given for question in made.questions] == [{"cause": "a"}]
