"""What an expert can be asked to confirm: the special cases, and shortcuts that could save more than they cost."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from elicitation.core.changes import SPECIAL_CASES, Cause, Change, Indices
from elicitation.core.confirmations import narrowed, obstacle, picks
from elicitation.core.filling import Filled
from elicitation.core.layout import Confirmations
from elicitation.core.questions import Block, Form, digest
from elicitation.core.shortcuts import SHORTCUTS
from elicitation.core.worksheet import Cases, Worksheet
from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.node import Node
from networks.core.origins import Origin

ODDS = {"only_outcomes": 10}
LONG_ODDS = 50
"""How many numbers must be at stake for a shortcut to be likely to repay its asking. Published tables often have
zeros, and seldom obey the other shortcuts exactly."""


@dataclass(frozen=True)
class Option:
    value: str
    """Follows from keys, so it can be stored and still means the same after a rename."""
    name: str
    label: str


@dataclass(frozen=True)
class Choice:
    """Among the outcomes of `node`, or where there is no node, among parents."""

    node: Node | None
    options: tuple[Option, ...]
    many: bool = False
    """Whether any number of options may be chosen, and not exactly one. To choose no outcome is to choose all."""


@dataclass(frozen=True, eq=False)
class Offer:
    id: str
    case: str
    table: Node
    about: Node
    change: Change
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

    def is_promising(self, needed: int) -> bool:
        """Whether to put a shortcut to an expert from whom this many numbers of its table are still needed."""
        return self.is_shortcut and self.chosen is None and min(needed, self.saves) >= ODDS.get(self.case, LONG_ODDS)

    def confirmation(self, values: Collection[str] = ()) -> dict[str, Any]:
        """The confirmation as JSON, from the values of the options that the expert chose."""
        said: dict[str, Any] = {"table": self.table.name, "about": self.about.name, "case": self.case}
        if self.is_ambiguous:
            said["operation"] = self.change.operation
        if not set(values) <= {option.value for choice in self.choices for option in choice.options}:
            raise Error(f'That is not one of the choices for the table of "{self.table.name}".')
        for choice in self.choices:
            names = [option.name for option in choice.options if option.value in values]
            if choice.node is None:
                said["parents"] = names
            elif choice.many:
                if names:
                    said.setdefault("possible", {})[choice.node.name] = names
            elif len(names) != 1:
                labels = quoted((option.label for option in choice.options), "or")
                raise Error(f'Choose one outcome of "{choice.node.label}": {labels}.')
            elif choice.node.key == self.about.key:
                said["outcome"] = names[0]
            else:
                said.setdefault("off", {})[choice.node.name] = names[0]
        return said


def offers(sheets: Mapping[str, Worksheet], confirmations: Confirmations, savings: Mapping[str, int]) -> list[Offer]:
    """All that could be confirmed, the special cases first. `savings` is what those save in each table."""
    found = [
        offer
        for name, sheet in sheets.items()
        for change in sheet.table.changes
        for offer in _offers(sheet, change, confirmations.get((sheet.node.key, change), {}), savings[name])
    ]
    return sorted(found, key=lambda offer: offer.is_shortcut)


def _offers(sheet: Worksheet, change: Change, cases: Cases, savings: int) -> Iterator[Offer]:
    if case := SPECIAL_CASES.get(change.cause):
        yield _offer(sheet, change, case, cases, savings)
    for case, shortcut in SHORTCUTS.items():
        if not obstacle(case, sheet, change, cases):
            rows, size = _at_stake(sheet, change)
            yield _offer(sheet, change, case, cases, max(0, len(rows) - shortcut.fewest_rows(sheet, change)) * size)


def _at_stake(sheet: Worksheet, change: Change) -> tuple[Indices, int]:
    """The rows that a shortcut for this change has a say in, and the numbers that each costs without one."""
    if sheet.is_own(change) and change.cause in SPECIAL_CASES:
        return next(((block.rows, block.size) for block in sheet.blocks if _serves(block, change)), (np.arange(0), 0))
    keeps_nothing = sheet.in_full and (sheet.has_one_change or change.cause is Cause.NEW_TABLE)
    return sheet.rows if keeps_nothing else np.flatnonzero(sheet.regions[change]), sheet.row_size


def derived_rows(sheet: Worksheet, change: Change, filled: Filled) -> Indices:
    """The rows with entries that a change's shortcut has derived from the answers so far."""
    is_own = sheet.is_own(change) and change.cause in SPECIAL_CASES
    rows = np.flatnonzero(sheet.kept) if is_own else _at_stake(sheet, change)[0]
    origins = filled.network[sheet.node.name].origins.reshape(-1, sheet.node.width)
    found = (origins == Origin.DERIVED).any(axis=1) & ~filled.open.get(sheet.node.name, np.False_)
    return rows[found[rows]]


def _serves(block: Block, change: Change) -> bool:
    return block.form is not Form.ROW and (block.whole.key if block.whole else "") == change.whole


def _offer(sheet: Worksheet, change: Change, case: str, cases: Cases, saves: int) -> Offer:
    about = sheet.about(change)
    choices = [
        Choice(node, tuple(_outcome(node, i) for i in np.flatnonzero(allowed).tolist()))
        for node, allowed in picks(case, sheet, change)
    ]
    if case == "only_parents":
        choices.append(
            Choice(None, tuple(_parent(parent) for parent in sheet.parents if parent is not about), many=True)
        )
    for node in narrowed(case, sheet, change):
        choices.append(Choice(node, tuple(_outcome(node, i) for i in range(node.width)), many=True))
    chosen, network = None, sheet.draft.network
    if confirmed := cases.get(case):
        named = [*confirmed.outcomes.items(), *((name, i) for name, found in confirmed.possible.items() for i in found)]
        outcomes = (_outcome(network[name], index) for name, index in named)
        chosen = tuple(option.value for option in (*outcomes, *(_parent(network[name]) for name in confirmed.parents)))
    return Offer(
        f"c{digest(sheet.node.key, about.key, case, change.cause.name, change.whole, *sorted(change.outcomes)):016x}",
        case,
        sheet.node,
        about,
        change,
        tuple(label for label, new in zip(about.outcome_labels, sheet.changed(change), strict=True) if new),
        sheet.draft.former[about.key, change.whole].label if change.whole else None,
        tuple(choices),
        saves,
        chosen,
        sum(other.about == about.key for other in sheet.table.changes) > 1,
    )


def _outcome(node: Node, index: int) -> Option:
    return Option(
        f"o{digest(node.key, node.outcome_keys[index]):016x}", node.outcomes[index], node.outcome_labels[index]
    )


def _parent(node: Node) -> Option:
    return Option(f"p{digest(node.key):016x}", node.name, node.label)
