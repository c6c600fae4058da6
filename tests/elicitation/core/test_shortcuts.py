"""Each shortcut asks less, and gives back a table that obeys it exactly."""

from dataclasses import replace

import numpy as np
import pytest

from elicitation.core.plan import plan
from elicitation.core.questions.carried_answers import carry
from groundwork.errors import Error
from networks.core.network import Network
from networks.core.noisy_max import NoisyMax
from tests.support import oracle
from tests.support.networks import garden, node
from tests.support.operations import (
    answers_from,
    done,
    numbers_asked,
    op,
    origins,
    random_answers,
    said,
    umbrella,
    with_special_cases,
)

SEEDS = range(15)
NEW = op("add_outcomes", node="a", outcomes=["new", "newer"])
SPLIT = op("split_outcome", node="a", outcome="a0", into=["p", "q", "r"])
PARENT = op("add_node", node="d", outcomes=["d0", "d1", "d2"], parents=["b"], children=["y"])


def family(seed, zeros=0.0):
    """y has the parents a, b and c, and b is also a parent of a."""
    rng = np.random.default_rng(seed)
    table = rng.dirichlet(np.ones(3), (2, 3, 2))
    table[(rng.random(table.shape) < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
    nodes = [
        node("a", "a0 a1", rng.dirichlet([3, 3], 3), ["b"]),
        node("b", "b0 b1 b2", rng.dirichlet([3, 3, 3])),
        node("c", "c0 c1", rng.dirichlet([3, 3])),
        node("y", "high low none", table / table.sum(axis=-1, keepdims=True), ["a", "b", "c"]),
    ]
    return Network.of("family", nodes)


def with_shortcut(network, operation, *shortcuts):
    made = with_special_cases(plan(network, [operation]))
    return made.confirming([*made.confirmations, *shortcuts])


def shifted(table, ratios):
    return table * ratios / (table * ratios).sum(axis=-1, keepdims=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_same_as(seed):
    network = family(seed, zeros=0.3)
    made = with_shortcut(network, NEW, said("y", "a", "same_as", outcome="a1"))
    y = made.apply(random_answers(made))["y"]
    assert numbers_asked(made, "y") == 0
    assert (y.table == network["y"].table[[0, 1, 1, 1]]).all()
    assert [set(np.ravel(rows)) for rows in origins(y)] == [{"imported"}, {"imported"}, {"derived"}, {"derived"}]

    made = with_shortcut(network, SPLIT, said("y", "a", "same_as"))
    y = made.apply(random_answers(made))["y"]
    assert numbers_asked(made, "y") == 0
    assert (y.table == network["y"].table[[0, 0, 0, 1]]).all()
    assert [set(np.ravel(rows)) for rows in origins(y)] == [{"derived"}, {"derived"}, {"derived"}, {"imported"}]


def test_same_as_composes_with_other_changes():
    operations = [
        SPLIT,
        op("add_outcomes", node="y", outcomes=["extreme"]),
        op("add_outcomes", node="c", outcomes=["c2"]),
    ]
    made = with_special_cases(plan(family(0), operations))
    made = made.confirming([*made.confirmations, said("y", "a", "same_as"), said("y", "c", "same_as", outcome="c0")])
    table = made.apply(random_answers(made))["y"].table
    assert numbers_asked(made, "y") == 12
    assert (table[:3] == table[0]).all()
    assert (table[:, :, 2] == table[:, :, 0]).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_only_parents(seed):
    made = with_shortcut(
        family(seed), NEW, said("y", "a", "only_parents", parents=["c"]), said("a", "a", "only_parents", parents=[])
    )
    after = made.apply(random_answers(made, seed))
    assert (numbers_asked(made, "a"), numbers_asked(made, "y")) == (2, 8)
    assert {tuple(question.given) for question in made.questions} == {(), ("a", "c")}
    assert (after["a"].table[:, 2:] == after["a"].table[0, 2:]).all()
    assert (after["y"].table[2:] == after["y"].table[2:, :1]).all()
    assert set(np.ravel(origins(after["y"])[2:])) == {"derived"}

    made = with_shortcut(family(seed), SPLIT, said("a", "a", "only_parents", parents=[]))
    answers = random_answers(made, seed)
    (question,) = (question for question in made.questions if question.share_of)
    shares = made.apply(answers)["a"].table[:, :2] / family(seed)["a"].table[:, :1]
    assert np.allclose(shares, answers[question.id], 0, 1e-15)


def repetitive(seed):
    """A family in which neither a nor y tells b0 from b2."""
    network = family(seed, zeros=0.3)
    a, y = network["a"], network["y"]
    return network.with_nodes([replace(a, table=a.table[[0, 1, 0]]), replace(y, table=y.table[:, [0, 1, 0]])])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("operation", "table", "about", "axis"),
    [(NEW, "a", "a", 0), (NEW, "y", "a", 1), (SPLIT, "a", "a", 0), (SPLIT, "y", "a", 1), (PARENT, "y", "d", 1)],
)
def test_still_alike(seed, operation, table, about, axis):
    plain = with_shortcut(repetitive(seed), operation)
    made = with_shortcut(repetitive(seed), operation, said(table, about, "still_alike"))
    (offer,) = (o for o in plain.confirmable if (o.table.name, o.case) == (table, "still_alike"))
    after = made.apply(random_answers(made, seed))
    assert plain.numbers - made.numbers == offer.saves >= numbers_asked(plain, table) / 3
    assert (after[table].table.take(0, axis) == after[table].table.take(2, axis)).all()
    assert "assessed" in np.take(origins(after[table]), 0, axis)
    assert "assessed" not in np.take(origins(after[table]), 2, axis)
    assert plain.apply(answers_from(after, plain))[table].table == pytest.approx(after[table].table)


def test_still_alike_asks_a_row_that_can_occur():
    network = repetitive(0).with_nodes([node("b", "b0 b1 b2", [0, 0.5, 0.5])])
    made = with_shortcut(network, NEW, said("a", "a", "still_alike"))
    assert {question.given["b"] for question in made.questions if question.node == "a"} == {"b1", "b2"}


def test_fillers_are_not_taken_for_rows_that_are_alike():
    network = plan(family(0), [op("reassess", node="y")]).apply({}, fill=True)
    made = with_shortcut(network, NEW, said("y", "a", "still_alike"))
    assert made.numbers == with_shortcut(network, NEW).numbers


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("operation", "shortcut", "new", "like"),
    [
        (NEW, said("y", "a", "still_impossible", nearest=["a1"]), np.s_[2:], lambda old: old[1]),
        (NEW, said("y", "a", "still_impossible", nearest=["a0", "a1"]), np.s_[2:], lambda old: old.sum(axis=0)),
        (SPLIT, said("y", "a", "still_impossible"), np.s_[:3], lambda old: old[0]),
        (PARENT, said("y", "d", "still_impossible"), np.s_[..., 1:, :], lambda old: old[..., None, :]),
    ],
)
def test_still_impossible_in_a_child(seed, operation, shortcut, new, like):
    network = family(seed, zeros=0.6)
    made = with_shortcut(network, operation, shortcut)
    y = made.apply(random_answers(made, seed))["y"]
    possible = np.broadcast_to(like(network["y"].table) > 0, y.table[new].shape)
    assert ((y.table[new] > 0) == possible).all()
    assert numbers_asked(made, "y") == (possible.sum(axis=-1) - 1).sum()
    assert set(np.array(origins(y))[new][~possible]) <= {"derived"}


def test_still_impossible_in_the_own_table():
    network = family(0).with_nodes([node("a", "a0 a1", [[1, 0], [0.5, 0.5], [0, 1]], ["b"])])
    made = with_shortcut(network, NEW, said("a", "a", "still_impossible", nearest=["a1"]))
    a = made.apply(random_answers(made))["a"]
    assert {question.given["b"] for question in made.questions if question.node == "a"} == {"b1", "b2"}
    assert (a.table[0].tolist(), origins(a)[0]) == ([1, 0, 0, 0], ["imported", "imported", "derived", "derived"])


def test_answers_are_not_reread_when_other_outcomes_are_possible():
    table = np.broadcast_to(np.array([[0.5, 0.5, 0], [0.5, 0, 0.5]])[:, None, None], (2, 3, 2, 3))
    network = family(0).with_nodes([node("y", "high low none", table, "abc")])
    whole = with_shortcut(network, NEW)
    low, none = (with_shortcut(network, NEW, said("y", "a", "still_impossible", nearest=[a])) for a in ("a0", "a1"))
    asked = [{question.id for question in made.questions if question.node == "y"} for made in (whole, low, none)]
    assert not asked[1] & asked[2]
    answers = dict.fromkeys(asked[0], (0.3, 0.7))
    assert [found.numbers for found in carry(whole, answers, low).values()] == [[0.3]] * 12
    assert carry(whole, answers, none) == {}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("zeros", [0, 0.4])
@pytest.mark.parametrize(
    ("operation", "shortcut", "axis", "like", "new"),
    [
        (NEW, said("y", "a", "one_shift", outcome="a1"), 0, 1, [2, 3]),
        (SPLIT, said("y", "a", "one_shift"), 0, 0, [0, 1, 2]),
        (PARENT, said("y", "d", "one_shift"), 3, ..., [1, 2]),
    ],
)
def test_one_shift_recovers_a_shifted_table(seed, zeros, operation, shortcut, axis, like, new):
    network, rng = family(seed, zeros), np.random.default_rng(seed)
    made = with_special_cases(plan(network, [operation]))
    truth = made.apply(random_answers(made, seed))
    table = truth["y"].table.copy()
    for outcome in new:
        np.moveaxis(table, axis, 0)[outcome] = shifted(network["y"].table[like], rng.lognormal(size=3))
    truth = truth.with_nodes([replace(truth["y"], table=table)])

    made = with_shortcut(network, operation, shortcut)
    assert zeros or numbers_asked(made, "y") == 2 * len(new)
    assert np.allclose(made.apply(answers_from(truth, made))["y"].table, table, 0, 1e-12)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("zeros", [0, 0.4])
def test_averaged_over_recovers_the_table_that_was_averaged(seed, zeros):
    rng, network = np.random.default_rng(seed), family(seed, zeros)
    made = plan(network, [PARENT])
    truth = made.apply(random_answers(made, seed, concentration=3))
    table = shifted(network["y"].table[..., None, :], rng.lognormal(size=(3, 3)))
    truth = truth.with_nodes([replace(truth["y"], table=table)])
    base = done(truth, op("remove_node", node="d"))

    made = plan(base, [PARENT], [said("y", "d", "averaged_over")])
    after = made.apply(answers_from(truth, made))
    assert zeros or numbers_asked(made, "y") == 4
    assert np.allclose(after["y"].table, table, 0, 1e-9)
    assert np.allclose(oracle.marginal(after, list("abcy")), oracle.marginal(base, list("abcy")), 0, 1e-12)


@pytest.mark.parametrize("seed", SEEDS)
def test_averaged_over_the_parts_of_a_split_keeps_the_whole(seed):
    network = family(seed)
    made = with_shortcut(network, SPLIT, said("y", "a", "averaged_over", outcome="p"))
    answers = {question.id: [0.1, 0.2] for question in made.questions}
    for question in made.questions:
        if question.node == "y":
            old = network["y"].table[0, int(question.given["b"][1]), int(question.given["c"][1])]
            answers[question.id] = shifted(old, [1.02 if question.given["a"] == "q" else 0.99, 1, 1])[:2]
    joint = oracle.marginal(made.apply(answers), list("abcy"))
    assert numbers_asked(made, "y") == 4
    assert np.allclose(joint[:3].sum(axis=0), oracle.marginal(network, list("abcy"))[0], 0, 1e-12)


def noisy(rng, sizes):
    def effects(size):
        return (*(tuple(rng.dirichlet(np.ones(3))) for _ in range(size - 1)), (0, 0, 1))

    return NoisyMax(tuple(tuple(range(n)) for n in sizes), tuple(map(effects, sizes)), tuple(rng.dirichlet([1, 1, 9])))


@pytest.mark.parametrize("seed", SEEDS)
def test_noisy_max_for_a_new_table_and_then_for_a_new_parent(seed):
    made_from = noisy(np.random.default_rng(seed), (2, 3, 2, 3))
    full = family(seed).with_nodes(
        [node("d", "d0 d1 d2", [[0.2, 0.3, 0.5]] * 3, ["b"]), node("y", "high low none", made_from.table(), "abcd")]
    )
    truth = family(seed).with_nodes([node("y", "high low none", made_from.table()[..., 2, :], "abc")])

    new = op("add_node", node="y", outcomes=["high", "low", "none"], parents=list("abc"))
    made = plan(truth.with_nodes([], without=["y"]), [new], [said("y", "y", "noisy_max")])
    after = made.apply(answers_from(truth, made))
    assert made.count == 5
    assert np.allclose(after["y"].table, truth["y"].table, 0, 1e-12)
    assert done(after, op("reorder_outcomes", node="b", outcomes=["b2", "b0", "b1"]))["y"].generator

    made = plan(after, [PARENT], [said("y", "d", "assumed_constant", outcome="d2"), said("y", "d", "noisy_max")])
    y = made.apply(answers_from(full, made))["y"]
    assert numbers_asked(made, "y") == 4
    assert np.allclose(y.generator.table(), made_from.table(), 0, 1e-12)
    assert (y.table[..., 2, :] == after["y"].table).all()


def test_noisy_max_with_the_absent_and_off_outcomes_first():
    table = noisy(np.random.default_rng(0), (2, 3, 2)).table()[::-1, :, :, ::-1]
    truth = family(0).with_nodes([node("y", "none low high", table, "abc")])
    shortcut = said("y", "y", "noisy_max", outcome="none", off={"a": "a0"})
    made = plan(truth, [op("reassess", node="y")], [shortcut])
    assert np.allclose(made.apply(answers_from(truth, made))["y"].table, table, 0, 1e-12)


def test_answers_that_contradict_a_shortcut_are_refused_and_leave_its_rows_open():
    made = plan(garden(), [op("reassess", node="wet")], [said("wet", "wet", "noisy_max", off={"rain": "none"})])
    answers = {q.id: [0.5 if q.given == {"rain": "none", "sprinkler": "off"} else 0.4] for q in made.questions}
    assert "does not fit noisy-MAX" in made.faults(answers)[0]
    assert made.bound(answers) > 0
    for fill in (False, True):
        with pytest.raises(Error, match=r'"wet" given rain = .* does not fit noisy-MAX'):
            made.apply(answers, fill)

    new = op("add_node", node="d", outcomes=["t", "f"], children=["slippery"])
    made = plan(garden(), [new], [said("slippery", "d", "averaged_over")])
    with pytest.raises(Error, match='"yes" would need a negative probability'):
        made.apply({question.id: [0.9] for question in made.questions})
    with pytest.raises(Error, match="average that depends on a filler"):
        made.bound({question.id: [0.3] for question in made.questions if question.node == "slippery"})


def test_a_shift_cannot_rule_out_a_whole_row():
    new = op("add_node", node="d", outcomes=["t", "f"], children=["wet"])
    made = with_shortcut(garden(), new, said("wet", "d", "one_shift"))
    with pytest.raises(Error, match='rules out every outcome of "wet" given rain = none, sprinkler = off'):
        made.apply({question.id: [1] for question in made.questions})


@pytest.mark.parametrize(
    ("shortcuts", "message"),
    [
        ([said("y", "a", "same_as", outcome="new")], 'should be "a0" or "a1"'),
        ([said("a", "a", "same_as", outcome="a0")], "change to a parent"),
        ([said("y", "a", "only_parents")], '"parents" lists those that matter'),
        ([said("y", "a", "only_parents", parents=["y"])], "not a parent"),
        ([said("y", "a", "still_impossible")], '"nearest" should list'),
        ([said("y", "a", "still_impossible", nearest=["new"])], 'should be "a0" or "a1"'),
        ([said("y", "a", "still_alike", nearest=["a0"])], '"nearest" belongs with'),
        ([said("y", "a", "averaged_over")], "for a new parent"),
        ([said("y", "a", "noisy_max")], "new or wholly reassessed"),
        ([said("y", "a", case, outcome="a0") for case in ("same_as", "one_shift")], "one shortcut"),
    ],
)
def test_a_shortcut_that_does_not_apply_is_refused(shortcuts, message):
    with pytest.raises(Error, match=message):
        with_shortcut(family(0), NEW, *shortcuts)


def test_a_shortcut_does_not_keep_old_rows_that_nobody_confirmed():
    with pytest.raises(Error, match='"ignored_outcome", so confirm that too'):
        plan(family(0), [NEW], [said("y", "a", "same_as", outcome="a0")])


def test_offers_follow_the_confirmations_so_far():
    made = plan(family(0), [NEW])
    assert [(offer.table.name, offer.case, offer.saves) for offer in made.offers] == [
        ("a", "ignored_outcome", 3),
        ("y", "ignored_outcome", 24),
    ]
    chosen = {offer.id: [] for offer in made.offers}
    offers = {(offer.table.name, offer.case): offer for offer in made.choosing(chosen).confirmable if offer.is_shortcut}
    saves = {("a", "only_parents"): 4, ("y", "same_as"): 24, ("y", "only_parents"): 20, ("y", "one_shift"): 20}
    assert {place: offer.saves for place, offer in offers.items() if offer.saves} == saves

    same = offers["y", "same_as"]
    chosen[same.id] = [same.choices[0].options[1].value]
    assert same.new_labels == ("new", "newer")
    assert made.choosing(chosen).confirmations[-1] == said("y", "a", "same_as", outcome="a1")
    assert [offer.chosen for offer in made.choosing(chosen).offers if offer.id == same.id] == [tuple(chosen[same.id])]
    with pytest.raises(Error, match='Choose one outcome of "a"'):
        same.confirmation([])

    renamed = done(
        family(0), op("rename_outcome", node="a", outcome="a1", to="old"), op("rename_node", node="y", to="z")
    )
    assert plan(renamed, [NEW]).choosing(chosen).confirmations[-1] == said("z", "a", "same_as", outcome="old")
    del chosen[made.offers[1].id]
    assert made.choosing(chosen).confirmations == [said("a", "a", "ignored_outcome")]


def shortcuts_offered(network, operation):
    return [(o.table.name, o.case) for o in with_shortcut(network, operation).offers if o.is_shortcut]


def test_an_expert_with_a_few_numbers_to_give_is_offered_no_shortcut():
    damp = op("add_outcomes", node="wet", outcomes=["damp"])
    assert shortcuts_offered(garden(), damp) == []
    assert any(offer.is_shortcut and offer.is_worth_asking for offer in with_shortcut(garden(), damp).confirmable)


def test_the_two_shortcuts_that_promise_most_are_offered():
    many = op("add_outcomes", node="a", outcomes=list("pqrstuvwxyz"))
    assert [case for table, case in shortcuts_offered(family(0), many) if table == "y"] == ["same_as", "only_parents"]
    offered = [case for table, case in shortcuts_offered(repetitive(0), many) if table == "y"]
    assert offered == ["still_alike", "still_impossible"]


def test_utilities_take_the_shortcuts_that_copy():
    made = with_special_cases(plan(umbrella(), [op("add_outcomes", node="take", outcomes=["hat"])]))
    assert {offer.case for offer in made.confirmable if offer.is_shortcut} == {"same_as", "only_parents", "still_alike"}


def test_one_derived_row_is_shown_once_the_answers_give_one():
    made = with_shortcut(family(0), NEW, said("y", "a", "one_shift", outcome="a1"))
    (offer,) = (offer for offer in made.offers if offer.case == "one_shift")
    answers = random_answers(made)
    row, after = made.derived_row(offer, answers), made.apply(answers)
    at = tuple(after[parent].index(outcome) for parent, outcome in row.given.items())
    assert made.derived_row(offer, {}) is None
    assert row.numbers == after["y"].table[at].tolist()
    assert row.given not in [question.given for question in made.questions]


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_derived_from_a_missing_answer_count_towards_the_bound(seed):
    made = with_shortcut(family(seed), NEW, said("y", "a", "one_shift", outcome="a1"))
    answers = random_answers(made, seed, concentration=0.5)
    last = [question.id for question in made.questions if question.given.get("a") == "newer"]
    some = {id: numbers for id, numbers in answers.items() if id not in last}
    filled = made.apply(some, fill=True)
    assert made.bound(some) == pytest.approx(oracle.marginal(filled, ["a"])[3])
    assert set(np.ravel(origins(filled["y"])[3])) == {"accepted filler"}


def test_a_child_with_one_outcome_needs_no_answer():
    network = family(0).with_nodes([node("y", "sure", np.ones((2, 3, 1)), "ab")])
    made = with_shortcut(network, NEW, said("y", "a", "only_parents", parents=[]))
    assert origins(made.apply(random_answers(made))["y"])[2:] == [[["derived"]] * 3] * 2
