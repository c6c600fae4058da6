"""Presents a trial as a card for each node, whose outcomes are links that set or clear a finding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from zlib import crc32

from django.http import QueryDict
from propcache import cached_property

from elicitation.core.comparison.moved_marginals import ROUNDING
from elicitation.core.comparison.side_by_side import ComparedOutcomes, NodePair, SideBySide
from elicitation.workbench.services.try_change import Candidate
from groundwork.wording import listed
from networks.core.node import Node
from networks.core.number_text import percent_text, utility_text
from networks.pages.visits import EVIDENCE

MOST_LINES = 10
"""A card among the results leaves out the least probable of its outcomes beyond these."""


def address(query: QueryDict, changes: dict[str, Sequence[str]]) -> str:
    """A link to the same page with these parameters replaced, from its first page of results."""
    changed = query.copy()
    for name, values in {"page": (), **changes}.items():
        changed.setlist(name, list(values))
    return f"?{changed.urlencode()}"


def _signed(text: str, difference: float) -> str:
    return f"{'+' if difference > 0 else '−'}{text}"


def utility_change(before: float | None, after: float | None) -> str:
    if before is None or after is None or abs(after - before) <= ROUNDING * max(abs(before), abs(after)):
        return ""
    return _signed(utility_text(abs(after - before)), after - before)


@dataclass(frozen=True)
class Line:
    """One outcome of a card, or several that belong together, or a utility's expected value."""

    label: str
    note: str
    """What it was called, or that it is new or removed."""
    before: float | None
    after: float | None
    link: str = ""
    is_set: bool = False
    is_part: bool = False
    """Whether it is one of the outcomes that the line above adds up."""

    @property
    def texts(self) -> list[str]:
        """The numbers before and after, and their difference. Only a utility has no link."""
        text = percent_text if self.link else utility_text
        both = ["–" if number is None else text(number) for number in (self.before, self.after)]
        if not self.link:
            return [*both, utility_change(self.before, self.after)]
        step = 0 if self.before is None or self.after is None else self.after - self.before
        return [*both, _signed(f"{float(f'{100 * abs(step):.2g}'):g}", step) if abs(step) > ROUNDING else ""]


class Card:
    """One node, before and after."""

    def __init__(self, compared: NodePair, trial: SideBySide, candidate: Candidate, query: QueryDict) -> None:
        self.compared, self._trial, self._query = compared, trial, query
        self.old, self.new = compared.old, compared.new
        self.node: Node = self.new or candidate.before[compared.earlier or ""]
        # A finding may be under the node's old name, unless another node has taken that.
        self._names = {self.node.name, *([self.old.name] if self.old and self.old.name not in candidate.after else [])}

    @cached_property
    def finding(self) -> list[str] | dict[str, float]:
        return (self._trial.after if self.new else self._trial.before).evidence.get(self.node.name, [])

    @cached_property
    def has_finding(self) -> bool:
        return any(EVIDENCE + name in self._query for name in self._names)

    def is_called(self, name: str) -> bool:
        return name in self._names

    @property
    def number(self) -> int:
        """Identifies the card whatever the evidence, so that the link that was pressed keeps the focus."""
        return crc32(self.node.key.encode())

    @property
    def has_likelihood(self) -> bool:
        return isinstance(self.finding, dict)

    @property
    def weights(self) -> list[tuple[str, float]]:
        """The finding as a likelihood, with the weights as they were typed."""
        typed = self._query.getlist(EVIDENCE + self.node.name) if self.has_likelihood else []
        weights = {outcome: weight for outcome, _, weight in (text.rpartition(":") for text in typed)}
        known = self.finding if isinstance(self.finding, dict) else dict.fromkeys(self.finding or self.node.outcomes, 1)
        pairs = zip(self.node.outcomes, self.node.outcome_labels, strict=True)
        return [(label, float(weights.get(outcome, known.get(outcome, 0)))) for outcome, label in pairs]

    @property
    def open_link(self) -> str:
        return address(self._query, {"node": [self.node.name]})

    @property
    def clear_link(self) -> str:
        is_open = self.is_called(self._query.get("node", ""))
        return address(self._query, self._cleared | ({"node": ()} if is_open else {}))

    @property
    def _cleared(self) -> dict[str, Sequence[str]]:
        """The changes to the address that take away the node's finding."""
        return {EVIDENCE + name: () for name in self._names}

    @cached_property
    def lines(self) -> list[Line]:
        return [line for outcomes in self.compared.outcomes for line in self._lines(outcomes)]

    @cached_property
    def likeliest_lines(self) -> list[Line]:
        rows = self.compared.outcomes
        shown = nlargest(MOST_LINES, range(len(rows)), key=lambda i: max(rows[i].before or 0, rows[i].after or 0))
        return [line for i in sorted(shown) for line in self._lines(rows[i])]

    @property
    def left_out(self) -> int:
        return max(0, len(self.compared.outcomes) - MOST_LINES)

    def _lines(self, row: ComparedOutcomes) -> Iterator[Line]:
        if not self.node.outcomes:
            yield Line("Expected value", "", row.before, row.after)
            return
        was, label = _labelled(self.old, row.earlier), _labelled(self.new, row.later)
        node, outcomes = (self.new, row.later) if row.later else (self.old, row.earlier)
        note = f"was {was}" if was and label and was != label else ""
        if self.old and self.new and not (was and label):
            note = "new" if label else "removed"
        yield Line(label or was, note, row.before, row.after, *self._choice(node, outcomes))
        found = self._trial.after.probabilities.get(self.node.name, {})
        for part in row.later if len(row.later) > 1 else ():
            yield Line(self.node.label_of(part), "", None, found.get(part), *self._choice(node, [part]), is_part=True)

    def _choice(self, node: Node | None, outcomes: list[str]) -> tuple[str, bool]:
        """The link that makes these outcomes the finding, or clears it if they are, and whether they are."""
        assert node
        held = (self._trial.after if node is self.new else self._trial.before).evidence.get(node.name)
        if self.has_finding and held == outcomes:
            return self.clear_link, True
        return address(self._query, self._cleared | {EVIDENCE + node.name: outcomes}), False


def _labelled(node: Node | None, outcomes: list[str]) -> str:
    return listed(map(node.label_of, outcomes), "or") if node else ""
