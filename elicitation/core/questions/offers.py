"""Offers: the special cases and shortcuts that can be confirmed, and which of them are put to an expert.

Every special case that saves anything is offered. A shortcut's statement costs an answer whether it holds or not, so
it is offered only if it is expected to save more than that, and only the best few are for any change to a table.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from elicitation.core.open_tables import SPECIAL_CASES, TableChange
from elicitation.core.questions.blocks import digest
from elicitation.core.questions.confirmable import Parameter
from elicitation.core.questions.confirmations import CONFIRMABLES, obstacle
from elicitation.core.questions.fill_tables import Filled
from elicitation.core.questions.lay_out_table import Confirmations
from elicitation.core.questions.worksheet import ConfirmedCases, Worksheet
from elicitation.core.shortcuts import SHORTCUTS
from groundwork.errors import Error
from groundwork.public import Public
from groundwork.wording import quoted
from networks.core.node import Indices, Node
from networks.core.origins import Origin

AT_MOST = 2
"""The most shortcuts that are put to an expert for one change to one table."""


@dataclass(frozen=True)
class Option:
    value: str
    """Follows from keys, so it can be stored and still means the same after a rename."""
    name: str
    label: str


@dataclass(frozen=True)
class Choice:
    """A case's parameter as it is put to an expert: among the outcomes of `node`, or with no node, among parents."""

    prompt: str
    node: Node | None
    options: tuple[Option, ...]
    many: bool = False
    """Whether several options may be chosen: at least one outcome, or any number of parents."""
    has_an_answer: bool = True
    """Whether the prompt makes sense for these options."""


@dataclass(frozen=True, eq=False, repr=False)
class Offer(Public):
    """A special case or a shortcut that can be confirmed for one change to one table."""

    __internal__ = (
        "change", "new_labels", "whole_label", "is_ambiguous", "is_worth_asking", "suits_the_form", "expected_saving",
    )  # fmt: skip

    id: str
    case: str
    table: Node
    about: Node
    change: TableChange
    new_labels: tuple[str, ...]
    """The new outcomes, or the parts."""
    whole_label: str | None
    """The outcome that was split."""
    choices: tuple[Choice, ...]
    saves: int
    """The most numbers that it can save. A table with several changes needs all its special cases for that."""
    chosen: tuple[str, ...] | None
    """The values that were chosen, if it is confirmed."""
    is_ambiguous: bool
    """Whether the same node changes the table more than once."""

    @property
    def is_shortcut(self) -> bool:
        return self.case in SHORTCUTS

    @property
    def is_worth_asking(self) -> bool:
        """Saying yes or no costs an answer, and a shortcut with many choices costs one for each."""
        return self.saves > (max(1, len(self.choices)) if self.is_shortcut else 0)

    @property
    def suits_the_form(self) -> bool:
        """Whether a person could answer all its prompts. Noisy-MAX needs an outcome that means absent, for example."""
        return all(choice.has_an_answer for choice in self.choices)

    @property
    def expected_saving(self) -> float:
        """The numbers that a shortcut saves on average, less the choices that it costs if it holds."""
        return SHORTCUTS[self.case].CHANCE * (self.saves - len(self.choices))

    def confirmation(self, values: Collection[str] = ()) -> dict[str, Any]:
        """Return the JSON that confirms this offer, given the `value` of each option that was picked in its `choices`.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "add_outcomes", "node": "off_work", "outcomes": ["part time"]}])
        >>> plan.offers[0].confirmation()
        {'table': 'off_work', 'about': 'off_work', 'case': 'ignored_outcome'}
        """
        said: dict[str, Any] = {"table": self.table.name, "about": self.about.name, "case": self.case}
        if self.is_ambiguous:
            said["operation"] = self.change.operation
        if not set(values) <= {option.value for choice in self.choices for option in choice.options}:
            raise Error(f'That is not one of the choices for the table of "{self.table.name}".')
        for choice in self.choices:
            names = [option.name for option in choice.options if option.value in values]
            if choice.node is None:
                said["parents"] = names
            elif not names or (len(names) > 1 and not choice.many):
                labels = quoted((option.label for option in choice.options), "or")
                raise Error(f'Choose {"at least " * choice.many}one outcome of "{choice.node.label}": {labels}.')
            elif choice.many:
                said["nearest"] = names
            elif choice.node.key == self.about.key:
                said["outcome"] = names[0]
            else:
                said.setdefault("off", {})[choice.node.name] = names[0]
        return said


def offered(offers: Sequence[Offer]) -> list[Offer]:
    """Select the offers that are worth putting to an expert, or are confirmed already. Their order is kept."""
    best: set[Offer] = set()
    taken: Counter[tuple[str, TableChange]] = Counter()
    for offer in sorted((o for o in offers if o.is_shortcut), key=lambda o: -o.expected_saving):
        if offer.expected_saving > 1 and taken[offer.table.key, offer.change] < AT_MOST:
            taken[offer.table.key, offer.change] += 1
            best.add(offer)
    return [o for o in offers if o.chosen is not None or (o in best if o.is_shortcut else o.is_worth_asking)]


def confirmable(
    worksheets: Mapping[str, Worksheet], confirmations: Confirmations, savings: Mapping[str, int]
) -> list[Offer]:
    """All that could be confirmed, the special cases first. `savings` is what those save in each table."""
    found = [
        offer
        for name, worksheet in worksheets.items()
        for change in worksheet.table.changes
        for offer in _offers(worksheet, change, confirmations.get((worksheet.node.key, change), {}), savings[name])
    ]
    return sorted(found, key=lambda offer: offer.is_shortcut)


def _offers(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases, savings: int) -> Iterator[Offer]:
    if case := SPECIAL_CASES.get(change.cause):
        yield _offer(worksheet, change, case, cases, savings)
    for case, shortcut in SHORTCUTS.items():
        if not obstacle(case, worksheet, change, cases):
            yield _offer(worksheet, change, case, cases, shortcut.saves(worksheet, change))


def derived_rows(worksheet: Worksheet, change: TableChange, filled: Filled) -> Indices:
    """The rows with entries that a change's shortcut has derived from the answers so far."""
    is_own = worksheet.is_own(change) and change.cause in SPECIAL_CASES
    rows = np.flatnonzero(worksheet.kept) if is_own else worksheet.at_stake(change)[0]
    origins = filled.network[worksheet.node.name].origins.reshape(-1, worksheet.node.width)
    found = (origins == Origin.DERIVED).any(axis=1) & ~filled.open.get(worksheet.node.name, np.False_)
    return rows[found[rows]]


def _offer(worksheet: Worksheet, change: TableChange, case: str, cases: ConfirmedCases, saves: int) -> Offer:
    about = worksheet.about(change)
    chosen, network = None, worksheet.working_copy.network
    if confirmed := cases.get(case):
        named = [*confirmed.outcomes.items(), *((about.name, index) for index in confirmed.nearest)]
        outcomes = (_outcome(network[name], index) for name, index in named)
        chosen = tuple(option.value for option in (*outcomes, *(_parent(network[name]) for name in confirmed.parents)))
    identity = worksheet.node.key, about.key, case, change.cause.name, change.whole, *sorted(change.outcomes)
    return Offer(
        f"c{digest(*identity):016x}",
        case,
        worksheet.node,
        about,
        change,
        tuple(label for label, new in zip(about.outcome_labels, worksheet.changed(change), strict=True) if new),
        worksheet.working_copy.former[about.key, change.whole].label if change.whole else None,
        tuple(_choice(worksheet, parameter) for parameter in CONFIRMABLES[case].parameters(worksheet, change)),
        saves,
        chosen,
        sum(other.about == about.key for other in worksheet.table.changes) > 1,
    )


def _choice(worksheet: Worksheet, parameter: Parameter) -> Choice:
    node, allowed = parameter.node, np.flatnonzero(parameter.allowed).tolist()
    options = (_outcome(node, i) if node else _parent(worksheet.parents[i]) for i in allowed)
    return Choice(parameter.prompt, node, tuple(options), parameter.many, parameter.has_an_answer)


def _outcome(node: Node, index: int) -> Option:
    return Option(
        f"o{digest(node.key, node.outcome_keys[index]):016x}", node.outcomes[index], node.outcome_labels[index]
    )


def _parent(node: Node) -> Option:
    return Option(f"p{digest(node.key):016x}", node.name, node.label)
