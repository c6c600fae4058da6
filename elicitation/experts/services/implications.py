"""What one expert's answers imply, in sentences, so that a slip shows before they are submitted.

Nothing is said that rests on a row which this expert has not answered, until they have no question left. Only then
are estimated rows shown and counted, so that no prediction can sway an answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from elicitation.assignments.models import Assignment
from elicitation.assignments.services import estimates
from elicitation.assignments.services.entries import to_parts
from elicitation.assignments.services.statements import statement
from elicitation.assignments.services.wording import Words, frequency
from elicitation.core.plan import Plan
from elicitation.core.questions.blocks import Form, Question
from elicitation.panels.services.reversals import ReversedRow, reversed_answers
from groundwork.errors import TooLarge
from networks.core.inference import joint, reachable_fillers
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.services.targets import targets_of

TARGETS, TABLES, NEW_OUTCOMES = 3, 5, 3
"""The most that are spoken of, so that the sentences fit on a phone."""


@dataclass(frozen=True)
class DerivedRow:
    """A row that a shortcut works out from the answers."""

    offer: str
    heading: str
    figures: str
    statement: str
    is_own: bool
    """Whether this expert confirmed the shortcut. Otherwise it is another's, which holds for everyone."""


@dataclass(frozen=True)
class EstimatedRow:
    """A row that was not asked, with its estimate in words. Answering its `question` corrects it."""

    question: str
    heading: str
    figures: str


@dataclass(frozen=True)
class ImpliedOutcome:
    label: str
    figure: str
    before: str | None
    """What it was before the request, unless the outcome is new or that was not known."""


@dataclass(frozen=True)
class ImpliedTarget:
    """How often each outcome of one of the network's targets comes out by this expert's answers, with no evidence."""

    title: str
    outcomes: list[ImpliedOutcome]

    @property
    def has_before(self) -> bool:
        return any(outcome.before for outcome in self.outcomes)


@dataclass(frozen=True)
class Implications:
    targets: list[ImpliedTarget]
    """The first few that this expert's tables lead to."""
    sentences: list[str]
    derived: list[DerivedRow]
    """For each confirmed shortcut, one row that it works out."""
    faults: list[str]
    """Where the answers contradict a shortcut."""
    reversals: list[ReversedRow]
    """The answers that go against the direction of an influence."""
    estimated: int
    """How many questions are estimated, once the expert has none left."""
    examples: list[EstimatedRow]
    """A few of those, to check."""


def implications(
    assignment: Assignment, words: Words, plan: Plan, answers: Mapping[str, Sequence[float]]
) -> Implications:
    left = estimates.remaining(assignment, plan) if assignment.is_estimating else None
    is_finished = left is not None and left.done == left.total
    guesses = estimates.estimated_by(assignment, plan).answers if is_finished else {}
    network = plan.filled({**answers, **guesses})
    tables = [name for name, worksheet in plan.worksheets.items() if assignment.covers(worksheet.node.key)]
    targets, sentences = list[ImpliedTarget](), list[str]()
    with suppress(TooLarge):
        named = (network[name] for name in targets_of(assignment.change.network, network))
        reached = (node for node in named if not set(tables).isdisjoint(network.ancestors([node.name])))
        known = islice((node for node in reached if _is_settled(network, node)), TARGETS)
        targets += (_target(words, plan.base.source, network, node) for node in known)
    with suppress(TooLarge):
        settled = [node for node in map(network.__getitem__, tables[:TABLES]) if _is_settled(network, node)]
        sentences += (_overall(words, plan.base.source, network, node) for node in settled)
        sentences += islice(_telling(words, network, plan.new_outcomes, settled), NEW_OUTCOMES)

    derived, own = [], dict(assignment.confirmations.filter(holds=True).values_list("offer", "choices"))
    for offer in plan.offers:
        holds = offer.is_shortcut and offer.chosen is not None and assignment.covers(offer.table.key)
        if holds and (row := plan.derived_row(offer, answers)):
            heading = words.about(offer.table, words.given(row.given))
            figures, said = words.row(offer.table, row.numbers), statement(words, offer).confirmed()
            derived.append(
                DerivedRow(offer.id, heading, figures, said, own.get(offer.id) == sorted(offer.chosen or ()))
            )
    examples = [
        EstimatedRow(key, words.heading(plan.question(key)), _roughly(words, plan.question(key), numbers))
        for key, numbers in (estimates.examples(assignment, plan) if guesses else {}).items()
    ]
    reversals = list(reversed_answers(plan, answers))
    return Implications(targets, sentences, derived, plan.faults(answers), reversals, len(guesses), examples)


def _roughly(words: Words, question: Question, numbers: Sequence[float]) -> str:
    """An estimate in words, with no more digits than it deserves."""
    if question.form is Form.UTILITY:
        return f"about {words.answer(question, [float(f'{numbers[0]:.3g}')])}"
    parts = zip(words.parts(question), to_parts(question, numbers), strict=True)
    return "; ".join(f"{label}: about {frequency(p, decimals=0)}" for label, p in parts)


def _is_settled(network: Network, node: Node) -> bool:
    """Whether the node's probabilities rest on no decision and on no unanswered row."""
    is_chance = all(network[name].kind is Kind.CHANCE for name in network.ancestors([node.name]))
    return is_chance and not reachable_fillers(network, [node.name])


def _earlier(before: Network, node: Node) -> dict[str, float]:
    """The node's probabilities before the request, by its outcomes' keys. It is empty if they were not known."""
    if (old := before.by_key.get(node.key)) and _is_settled(before, old):
        return dict(zip(old.outcome_keys, joint(before, [old.name]).tolist(), strict=True))
    return {}


def _target(words: Words, before: Network, after: Network, node: Node) -> ImpliedTarget:
    now, then = joint(after, [node.name]).tolist(), _earlier(before, node)
    outcomes = [
        ImpliedOutcome(label, frequency(chance), frequency(then[key]) if key in then else None)
        for (key, label), chance in zip(words.labels(node).items(), now, strict=True)
    ]
    return ImpliedTarget(words.title(node), outcomes)


def _overall(words: Words, before: Network, after: Network, node: Node) -> str:
    """A sentence on how common the node's commonest new outcome is, or with none, the outcome that gains the most."""
    now, then = joint(after, [node.name]), _earlier(before, node)
    index = max(
        range(node.width), key=lambda i: (node.outcome_keys[i] not in then, now[i] - then.get(node.outcome_keys[i], 0))
    )
    chance, earlier = float(now[index]), then.get(node.outcome_keys[index])
    sentence = f"Among all {words.subject}, {words.claim(node, node.outcomes[index], chance)}"
    if earlier is None:
        return f"{sentence}."
    was = frequency(earlier)
    return f"{sentence}, as before." if was == frequency(chance) else f"{sentence}. Before, it was {was}."


def _telling(words: Words, network: Network, new: list[tuple[str, str]], settled: list[Node]) -> Iterator[str]:
    """Sentences on how common each new outcome is given its most telling effect.

    The answers run from cause to effect, so this checks them from the other side.
    """
    for name, outcome in new:
        cause = network[name]
        signs = []
        for effect in (node for node in settled if name in node.parents):
            both = joint(network, [name, effect.name])
            chances = both[cause.index(outcome)] / np.where(both.sum(axis=0) > 0, both.sum(axis=0), 1)
            signs.append((float(chances.max()), words.condition(effect, effect.outcomes[int(chances.argmax())])))
        if signs:
            chance, sign = max(signs)
            yield f"Among {words.subject} {sign}, {words.claim(cause, outcome, chance)}."
