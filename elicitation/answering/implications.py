"""What one expert's answers imply, in sentences, so that a slip shows before they are submitted.

Nothing is said that rests on a row which this expert has not answered.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np

from elicitation.answering.models import Assignment
from elicitation.answering.wording import Words, distribution, frequency
from elicitation.core.plan import Plan
from groundwork.errors import TooLarge
from networks.core.inference import joint, reachable_fillers
from networks.core.network import Network
from networks.core.node import Kind, Node

SENTENCES = 8


@dataclass(frozen=True)
class DerivedRow:
    offer: str
    heading: str
    figures: str


@dataclass(frozen=True)
class Implications:
    sentences: list[str]
    derived: list[DerivedRow]
    """For each confirmed shortcut, one row that it works out."""
    faults: list[str]
    """Where the answers contradict a shortcut."""


def implications(
    assignment: Assignment, words: Words, plan: Plan, answers: Mapping[str, Sequence[float]]
) -> Implications:
    network = plan.filled(answers)
    tables = (network[name] for name, sheet in plan.sheets.items() if assignment.covers(sheet.node.key))
    sentences: list[str] = []
    with suppress(TooLarge):
        settled = [node for node in islice(tables, SENTENCES) if _is_settled(network, node)]
        sentences += (_overall(words, plan.base.source, network, node) for node in settled)
        sentences += islice(_telling(words, network, plan.new_outcomes, settled), SENTENCES)

    derived = []
    for offer in plan.offers:
        holds = offer.is_shortcut and offer.chosen is not None and assignment.covers(offer.table.key)
        if holds and (row := plan.derived_row(offer, answers)):
            heading = words.about(offer.table, words.given(row.given))
            derived.append(DerivedRow(offer.id, heading, words.row(offer.table, row.numbers)))
    return Implications(sentences, derived, plan.faults(answers))


def _is_settled(network: Network, node: Node) -> bool:
    is_chance = all(network[name].kind is Kind.CHANCE for name in network.ancestors([node.name]))
    return is_chance and not reachable_fillers(network, [node.name])


def _overall(words: Words, before: Network, after: Network, node: Node) -> str:
    now = joint(after, [node.name]).tolist()
    old = before.by_key.get(node.key)
    if old is None or old.outcome_keys != node.outcome_keys or not _is_settled(before, old):
        return f"Among all {words.subject}, {words.title(node)} comes to: {distribution(node.outcome_labels, now)}."
    then = joint(before, [old.name]).tolist()
    moved = int(np.subtract(now, then).argmax())
    these = f"{words.subject.capitalize()} {words.condition(node, node.outcomes[moved])}"
    if frequency(now[moved]) == frequency(then[moved]):
        return f"{these} stay at {frequency(now[moved])}."
    return f"{these} go from {frequency(then[moved])} to {frequency(now[moved])}."


def _telling(words: Words, network: Network, new: list[tuple[str, str]], settled: list[Node]) -> Iterator[str]:
    """Experts judge effects from causes. Reading back from the most telling effect is a check from the other side."""
    for name, outcome in new:
        cause = network[name]
        for effect in (node for node in settled if name in node.parents):
            both = joint(network, [name, effect.name])
            chances = both[cause.index(outcome)] / np.where(both.sum(axis=0) > 0, both.sum(axis=0), 1)
            sign = words.condition(effect, effect.outcomes[int(chances.argmax())])
            found = f"{frequency(float(chances.max()))} are ones {words.condition(cause, outcome)}"
            yield f"Of {words.subject} {sign}, {found}."
