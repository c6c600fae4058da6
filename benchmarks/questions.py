"""How many answers it takes to restore a removed outcome, against the paper's special cases.

In each network six nodes are drawn from those with at least three outcomes, and each loses one drawn outcome. A
simulated expert is then put through what the form would show: every statement of `plan.offers`, and then the ranked
questions. It answers from the published tables and confirms a shortcut only where that holds; the plan sees only its
answers. Every number is one answer, and so is every statement that is offered, on both sides. The true error is the
most that any marginal probability is off when we stop, given the restored outcome too where the bound must hold for it.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from benchmarks.harness import NETWORKS, Measurement, Row, published
from elicitation.core.plan import Plan, plan
from elicitation.core.questions.blocks import Question
from elicitation.core.questions.offers import Offer
from networks.core.inference import probability, query
from networks.core.inference.evidence import masks_of
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array

TEN = ["alarm", "insurance", "hailfinder", "hepar2", "child", "pathfinder", "water", "barley", "mildew", "munin"]
SEEDS = range(5)
TARGET = 0.01
EXACT = 1e-9

Answers = dict[str, list[float]]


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

    def choose(self, made: Plan, offer: Offer) -> list[str] | None:
        """The choices with which a shortcut holds, if any: it then asks less, and gives back the published table."""
        name = offer.table.name
        for values in self._choices(offer):
            tried = made.confirming([*made.confirmations, offer.confirmation(values)])
            blocks = tried.questionnaire.blocks
            asked = [q for block in blocks if block.node.name == name for q in block.questions(range(len(block)))]
            found = tried.filled({question.id: self.answer(question) for question in asked})
            if tried.numbers < made.numbers and np.allclose(
                self.in_own_order(found, name), self.truth[name].table, 0, EXACT
            ):
                return values
        return None

    def _choices(self, offer: Offer) -> list[list[str]]:
        if not offer.choices:
            return [[]]
        if offer.case == "noisy_max":
            return list(map(list, product(*([option.value for option in c.options] for c in offer.choices))))
        values = {option.name: option.value for option in offer.choices[0].options}
        node, at = self.truth[offer.table.name], self.truth[self.node].index(self.outcome)
        if offer.case == "only_parents":
            new = node.table.take([at], [*node.parents, node.name].index(self.node))
            matter = [p for axis, p in enumerate(node.parents) if np.ptp(new, axis).max() > EXACT]
            return [[values[parent] for parent in matter]]
        if offer.case == "still_impossible":
            beside = self.truth[self.node].outcomes[max(0, at - 1) : at + 2]
            return [[values[outcome] for outcome in beside if outcome != self.outcome], list(values.values())]
        return [[value] for value in values.values()]

    def in_own_order(self, found: Network, name: str) -> Array:
        """A table of `found`, with the outcome back in the place that it has in the truth."""
        axes = [*found[name].parents, name]
        order = [found[self.node].index(outcome) for outcome in self.truth[self.node].outcomes]
        return found[name].table.take(order, axes.index(self.node))

    def reach_given_outcome(self, names: Collection[str]) -> dict[str, Array]:
        """The true probability of each row of these tables, given the outcome."""
        scopes, evidence = [self.truth[name].parents for name in names], {self.node: self.outcome}
        return dict(zip(names, map(np.ravel, joints(self.truth, scopes, masks_of(self.truth, evidence))), strict=True))


@dataclass(frozen=True)
class Session:
    ours: int
    papers: int
    error: float


def experts(truth: Network, seed: int, last: bool = False) -> list[Expert]:
    """With `last`, only nodes that have children are drawn, and each loses its last outcome."""
    rng = np.random.default_rng(seed)
    names = sorted(node.name for node in truth if node.width >= 3 and (truth.children[node.name] or not last))
    nodes = [truth[names[i]] for i in rng.permutation(len(names))[:6]]
    return [Expert(truth, node.name, node.outcomes[-1 if last else rng.integers(node.width)]) for node in nodes]


def restoring(expert: Expert) -> Plan:
    """The plan that gives the outcome back to a network without it, with the paper's special cases confirmed."""
    removal = plan(expert.truth, [{"op": "remove_outcome", "node": expert.node, "outcome": expert.outcome}])
    # A row in which the outcome was certain is uniform meanwhile. Restoring it scales that to nothing.
    base = removal.apply({q.id: [1 / (len(q.outcomes) + 1)] * len(q.outcomes) for q in removal.questions})
    made = plan(base, [{"op": "add_outcomes", "node": expert.node, "outcomes": [expert.outcome]}])
    return made.confirming([offer.confirmation() for offer in made.offers])


def with_shortcuts(expert: Expert, special: Plan) -> Plan:
    """The plan with those of its offered shortcuts confirmed that hold exactly, the best one for each table."""
    shortcuts: dict[str, object] = {}
    for offer in sorted((offer for offer in special.offers if offer.is_shortcut), key=lambda o: (-o.saves, o.case)):
        if offer.table.name not in shortcuts and (values := expert.choose(special, offer)) is not None:
            shortcuts[offer.table.name] = offer.confirmation(values)
    return special.confirming([*special.confirmations, *shortcuts.values()])


def restore(expert: Expert, given_outcome: bool) -> Session:
    special = restoring(expert)
    made = with_shortcuts(expert, special)
    answers = answers_for_bound(expert, made, given_outcome, TARGET)
    return Session(
        ours=len(special.offers) + sum(map(len, answers.values())),
        papers=len(special.confirmations) + special.numbers,
        error=_error(expert, made.apply(answers, fill=True), given_outcome),
    )


def answers_for_bound(expert: Expert, made: Plan, given_outcome: bool, target: float) -> Answers:
    """Ranking again after every answer would take hours, so the rounds grow, and the last is cut where it suffices."""
    given: list[tuple[str, list[float]]] = []

    def suffice(count: int) -> bool:
        bounds = made.bounds(dict(given[:count]))
        return (bounds.worst if given_outcome else bounds.prior) <= target

    before = 0
    while not suffice(len(given)):
        before = len(given)
        given += [(q.id, expert.answer(q)) for q in made.ranked(dict(given), 1 + before // 10, given_outcome)]
    return dict(given[: bisect_left(range(len(given)), True, lo=before, key=suffice)])


def _error(expert: Expert, filled: Network, given_outcome: bool) -> float:
    cases, error = [{}, {expert.node: expert.outcome}][: 1 + given_outcome], 0.0
    for evidence in cases:
        if probability(expert.truth, evidence) > 0:
            found, true = query(filled, evidence), query(expert.truth, evidence)
            error = max(error, *(abs(found[name][o] - p) for name in true for o, p in true[name].items()))
    assert error <= TARGET, f"The bound of {TARGET} is below the true error, {error}, for {expert.node}."
    return error


def measure(name: str, seed: int, given_outcome: bool, last: bool) -> Measurement:
    sessions = [restore(expert, given_outcome) for expert in experts(published(name), seed, last)]
    label = f"{name}, seed {seed}, true error {max(session.error for session in sessions):.4f}"
    return Measurement(label, sum(s.ours for s in sessions), sum(s.papers for s in sessions))


def rows(networks: list[str]) -> Iterator[Row]:
    """The target is for these ten networks together, so another choice of networks is only measured."""
    names, target = (TEN, 3) if networks in (NETWORKS, TEN) else ([name for name in networks if name in TEN], None)
    for work, given_outcome, last, wanted in (
        ("Answers, bound on the prior", False, False, target),
        ("Answers, bound given the outcome", True, False, None),
        ("Answers for a parent's last outcome", False, True, None),
    ):
        if found := [measure(name, seed, given_outcome, last) for name in names for seed in SEEDS]:
            yield Row(work, "The paper's special cases", found, wanted, unit="answers")
