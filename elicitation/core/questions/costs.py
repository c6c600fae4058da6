"""Counts the numbers that an expert must give for each table, with and without the paper's special cases."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from elicitation.core.open_tables import SPECIAL_CASES
from elicitation.core.questions.lay_out_table import Confirmations
from elicitation.core.questions.worksheet import Confirmed, Worksheet
from elicitation.core.working_copy import WorkingCopy

Worksheets = Mapping[str, Worksheet]


@dataclass(frozen=True)
class Cost:
    table: str
    general: int
    """With nothing confirmed."""
    special: int
    """With all the paper's special cases confirmed."""
    asked: int
    """With the confirmations so far."""


def costs(order: Iterable[str], general: Worksheets, special: Worksheets, asked: Worksheets) -> list[Cost]:
    ways = (general, special, asked)
    return [
        Cost(name, *(way[name].numbers if name in way else 0 for way in ways))
        for name in order
        if any(name in way for way in ways)
    ]


def all_special_cases(working_copy: WorkingCopy, confirmations: Confirmations) -> Confirmations:
    """Confirmations of every special case and no shortcut.

    An assumed constant that nobody has named is taken to be the first outcome.
    """
    special = {}
    for key, table in working_copy.open.items():
        for change in table.changes:
            if case := SPECIAL_CASES.get(change.cause):
                first = Confirmed({working_copy.network.by_key[change.about].name: 0})
                special[key, change] = {case: confirmations.get((key, change), {}).get(case, first)}
    return special
