"""How many answers it takes to restore a removed outcome, against the paper's special cases.

In each network six nodes are drawn from those that have children and at least three outcomes. Each loses its last
outcome, so that adding it again can give back exactly the published network. A simulated expert answers from the
published tables and confirms a shortcut only where it holds; the plan sees only those answers. Every number is one
answer, and so is every confirmation that is offered, on both sides. The true error is the most that any probability
in any node's marginal is off when we stop, given the restored outcome too where the bound must hold for that.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.harness import NETWORKS, Measurement, Row, published
from elicitation.core.carried_answers import carry
from elicitation.core.offers import Offer
from elicitation.core.plan import Plan, plan
from elicitation.core.questions import Question
from networks.core.inference import probability, query
from networks.core.network import Network
from networks.core.node import Array

TEN = ["alarm", "insurance", "hailfinder", "hepar2", "child", "pathfinder", "water", "barley", "mildew", "munin"]
SEED = 0
TARGET = 0.01
EXACT = 1e-9


@dataclass(frozen=True)
class Expert:
    """A simulated expert, who believes `truth` and is asked about one outcome of one of its nodes."""

    truth: Network
    node: str
    outcome: str

    def answer(self, question: Question) -> list[float]:
        node, given = self.truth[question.node], question.given
        row = node.table[tuple(self.truth[p].index(given[p]) if p in given else 0 for p in node.parents)]
        return [float(row[node.index(outcome)]) for outcome in question.outcomes]

    def choose(self, offer: Offer) -> list[str] | None:
        """The values with which a shortcut holds and saves something, if there are any."""
        node, at = self.truth[offer.table.name], self.truth[self.node].index(self.outcome)
        axes = [*node.parents, node.name]
        axis = axes.index(self.node)
        new = node.table.take([at], axis)

        def holds(name: str, option: str) -> bool:
            if offer.case == "only_parents":
                return not np.allclose(new, new.take([0], axes.index(option)), 0, EXACT)
            if offer.case == "only_outcomes":
                return bool(new.take(self.truth[name].index(option), axes.index(name)).any())
            old = node.table.take([self.truth[name].index(option)], axis)
            return np.allclose(new, old, 0, EXACT) if offer.case == "same_as" else _is_shift(old, new)

        options = [(choice.node.name if choice.node else "", o) for choice in offer.choices for o in choice.options]
        values = [option.value for name, option in options if holds(name, option.name)]
        if offer.choices[0].many:
            return values if len(values) < len(options) and (values or offer.case == "only_parents") else None
        return values[:1] or None


def _is_shift(old: Array, new: Array) -> bool:
    old, new = old.reshape(-1, old.shape[-1]), new.reshape(-1, old.shape[-1])
    widest = (old > 0).sum(axis=1).argmax()
    shifted = old * new[widest] / np.where(old[widest] > 0, old[widest], 1)
    totals = shifted.sum(axis=1, keepdims=True)
    return bool(totals.all()) and np.allclose(shifted / totals, new, 0, EXACT)


@dataclass(frozen=True)
class Session:
    ours: int
    papers: int
    error: float


def experts(truth: Network, seed: int = SEED) -> list[Expert]:
    names = sorted(node.name for node in truth if node.width >= 3 and truth.children[node.name])
    drawn = np.random.default_rng(seed).permutation(len(names))[:6]
    return [Expert(truth, names[i], truth[names[i]].outcomes[-1]) for i in drawn]


def restore(expert: Expert, given_outcome: bool) -> Session:
    removal = plan(expert.truth, [{"op": "remove_outcome", "node": expert.node, "outcome": expert.outcome}])
    # A row in which the outcome was certain needs some numbers meanwhile. Restoring it scales them to nothing.
    base = removal.apply({q.id: [1 / (len(q.outcomes) + 1)] * len(q.outcomes) for q in removal.questions})
    made = plan(base, [{"op": "add_outcomes", "node": expert.node, "outcomes": [expert.outcome]}])
    chosen: dict[str, list[str]] = {offer.id: [] for offer in made.offers}
    made, spent = made.choosing(chosen), len(chosen)
    papers = spent + made.numbers

    def is_enough(made: Plan, answers: dict[str, list[float]]) -> bool:
        bounds = made.bounds(answers)
        return (bounds.worst if given_outcome else bounds.prior) <= TARGET

    answers: dict[str, list[float]] = {}
    begun: set[str] = set()
    while not is_enough(made, answers):
        # Ranking again after every answer would take hours, so the rounds grow, and the last is cut where it suffices.
        questions = made.ranked(answers, 1 + len(answers) // 10, given_outcome)
        if (table := next((q.node for q in questions if q.node not in begun), None)) is not None:
            begun.add(table)
            for offer in made.promising(answers, TARGET):
                if offer.table.name == table:
                    spent += 1
                    if (values := expert.choose(offer)) is not None:
                        chosen[offer.id] = values
                        before, made = made, made.choosing(chosen)
                        answers = {id: found.numbers for id, found in carry(before, answers, made).items()}
                        break
            continue
        given = [(question.id, expert.answer(question)) for question in questions]
        given = _shortest(given, lambda some, made=made, answers=answers: is_enough(made, answers | dict(some)))
        answers |= dict(given)
        spent += sum(len(numbers) for _, numbers in given)
    return Session(spent, papers, _error(expert, made.apply(answers, fill=True), given_outcome))


def _shortest(items: list, suffices: Callable[[list], bool]) -> list:
    """The shortest beginning of `items` that suffices, or all of them."""
    if len(items) == 1 or not suffices(items):
        return items
    return next(items[:n] for n in range(1, len(items) + 1) if suffices(items[:n]))


def _error(expert: Expert, filled: Network, given_outcome: bool) -> float:
    cases, error = [{}, {expert.node: expert.outcome}][: 1 + given_outcome], 0.0
    for evidence in cases:
        if probability(expert.truth, evidence) > 0:
            found, true = query(filled, evidence), query(expert.truth, evidence)
            error = max(error, *(abs(found[name][o] - p) for name in true for o, p in true[name].items()))
    assert error <= TARGET, f"The bound of {TARGET} is below the true error, {error}, for {expert.node}."
    return error


def measure(name: str, given_outcome: bool, seed: int = SEED) -> Measurement:
    sessions = [restore(expert, given_outcome) for expert in experts(published(name), seed)]
    label = f"{name}, true error {max(session.error for session in sessions):.4f}"
    return Measurement(label, sum(s.ours for s in sessions), sum(s.papers for s in sessions))


def rows(networks: list[str]) -> Iterator[Row]:
    """The target is for these ten networks together, so another choice of networks is only measured."""
    names, target = (TEN, 3) if networks in (NETWORKS, TEN) else ([name for name in networks if name in TEN], None)
    for given_outcome, work in ((False, "Answers, bound on the prior"), (True, "Answers, bound given the outcome")):
        if found := [measure(name, given_outcome) for name in names]:
            yield Row(work, "The paper's special cases", found, None if given_outcome else target, unit="answers")
