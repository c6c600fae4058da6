"""What holds for any allowed sequence of operations, with any confirmations."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from elicitation.core.plan import plan
from networks.core.inference import reachable_fillers
from networks.core.origins import Origin, origins_of
from networks.core.validation import checked
from tests.support import oracle
from tests.support.operations import random_answers
from tests.support.random_plans import ASKING, COMPUTING, COPYING, PLAIN, pick, random_plan


def rows_of(made, question):
    block, slot = made.questionnaire.place(question.id)
    return block.rows[block.slots == slot].tolist()


def entries_asked(made):
    return Counter(
        (question.node, row, outcome)
        for question in made.questions
        for row in rows_of(made, question)
        for outcome in question.outcomes
    )


@pytest.mark.parametrize("seed", range(120))
def test_any_sequence_gives_a_valid_network_with_no_entry_asked_twice(seed):
    made = random_plan(seed, ASKING + PLAIN + COMPUTING, COPYING)
    answers = random_answers(made, seed)
    after = checked(made.apply(answers))
    assert set(entries_asked(made).values()) <= {1}
    assert len({question.id for question in made.questions}) == made.count
    assert not reachable_fillers(after)
    assert not any((origins_of(node.origins) == Origin.ACCEPTED_FILLER).any() for node in after)
    for question in made.questions:
        node = after[question.node]
        for row in node.rows[rows_of(made, question)]:
            numbers = row[[node.index(outcome) for outcome in (*question.outcomes, *question.remainder)]]
            assert numbers[: len(question.outcomes)] / numbers.sum() == pytest.approx(answers[question.id])


def old_entry(made, node, row, column):
    """The base's entry with the same keys, found without the product's index arrays."""
    old, network = made.base.by_key[node.key], made.structure
    given = {
        network[p].key: network[p].outcome_keys[network[p].index(o)] for p, o in network.given(node.name, row).items()
    }
    at = tuple(made.base[p].outcome_keys.index(given[made.base[p].key]) for p in old.parents)
    return old.table[at][old.outcome_keys.index(node.outcome_keys[column])]


@pytest.mark.parametrize("seed", range(80))
def test_no_entry_is_invented(seed):
    """Each is asked, or is an old entry, perhaps scaled by what its row's new outcomes leave, or is part of a zero."""
    made = random_plan(seed, ASKING + PLAIN)
    answers = random_answers(made, seed)
    settled, scale = set(), Counter()
    for question in made.questions:
        (row,) = rows_of(made, question)
        is_new = question.form == "new_outcomes"
        scale[question.node, row] += sum(answers[question.id]) * is_new
        settled |= {(question.node, row, o) for o in (*question.outcomes, *(() if is_new else question.remainder))}
    for node in made.apply(answers):
        for (row, column), entry in np.ndenumerate(node.rows):
            origin = origins_of(node.origins).reshape(node.rows.shape)[row, column]
            if (node.name, row, node.outcomes[column]) in settled:
                assert origin == Origin.ASSESSED
            elif origin == Origin.DERIVED:
                assert entry == 0
            else:
                old = old_entry(made, node, row, column)
                assert entry == pytest.approx(old * (1 - scale[node.name, row]), abs=1e-15)
                assert origin == (Origin.IMPORTED if entry == old else Origin.RESCALED)


@pytest.mark.parametrize("seed", range(100))
def test_the_bound_is_never_below_the_true_distance(seed):
    rng = np.random.default_rng(seed)
    made = random_plan(seed, ASKING + PLAIN + COMPUTING, COPYING)
    node = pick(rng, made.structure.nodes.values())
    made = plan(made.base, made.operations, made.confirmations, [{node.name: pick(rng, node.outcomes)}])
    answers = random_answers(made, seed, concentration=0.2)
    truth = made.apply(answers)
    assert made.bound(answers) == 0
    for share in (0.5, 0.8, 0.95):
        some = {question.id: answers[question.id] for question in made.questions[: int(share * made.count)]}
        filled, bounds = made.apply(some, fill=True), made.bounds(some)
        cases = [({}, bounds.prior), (made.evidence[0], bounds.cases[0])]
        for evidence, bound in cases + [(dict([o]), b) for o, b in (bounds.new_outcomes | bounds.reassessed).items()]:
            with np.errstate(invalid="ignore"):
                distance = abs(oracle.joint(filled, evidence) - oracle.joint(truth, evidence)).sum() / 2
            assert not distance > bound + 1e-12  # NaN where the evidence cannot occur
        assert max(bounds.prior, *bounds.cases) <= made.bound(some) + 1e-12


@pytest.mark.parametrize("seed", range(60))
def test_the_bound_holds_against_the_most_extreme_answers(seed):
    """With only a question or two left, the bound is not capped at 1, and such answers come close to it."""
    rng = np.random.default_rng(seed)
    made = random_plan(seed, ASKING, COPYING)
    answers = random_answers(made, seed)
    left = [made.questions[i] for i in rng.permutation(made.count)[: 1 + seed % 3]]
    some = {id: numbers for id, numbers in answers.items() if id not in [question.id for question in left]}
    filled, bound = oracle.joint(made.apply(some, fill=True)), made.bounds(some).prior
    for corner in product(*(np.eye(len(question.outcomes) + 1)[:, :-1] for question in left)):
        truth = made.apply(some | {question.id: numbers for question, numbers in zip(left, corner, strict=True)})
        assert abs(filled - oracle.joint(truth)).sum() / 2 <= bound + 1e-12
