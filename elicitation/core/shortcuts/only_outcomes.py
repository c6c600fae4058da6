"""Only these outcomes go with the new ones, so the other entries are zero and are not asked.

In a node's own table the expert names the parents' outcomes under which the new outcomes can occur at all. In a
child's table the expert names the child's outcomes that can occur in the new rows.
"""

import numpy as np

from elicitation.core.changes import Cause, Change
from elicitation.core.questions import Block, Form
from elicitation.core.shortcuts import conditions
from elicitation.core.worksheet import Cases, Confirmed, Formula, Picks, Worksheet
from networks.core.node import Node


def obstacle(sheet: Worksheet, change: Change, cases: Cases) -> str:
    if sheet.is_own(change) and (change.cause is Cause.SPLIT or not sheet.parents):
        return "in a node's own table it is for new outcomes of a node that has parents"
    return (
        conditions.needs_special_case(sheet, change, cases)
        or conditions.needs_own_question(sheet, change)
        or conditions.needs_probabilities(sheet)
    )


def picks(sheet: Worksheet, change: Change) -> Picks:
    return []


def narrowed(sheet: Worksheet, change: Change) -> tuple[Node, ...]:
    """The nodes whose possible outcomes the expert may name."""
    return sheet.parents if sheet.is_own(change) else (sheet.node,)


def fewest_rows(sheet: Worksheet, change: Change) -> int:
    return 1


def apply(sheet: Worksheet, change: Change, confirmed: Confirmed) -> None:
    if sheet.is_own(change):
        for axis, parent in enumerate(sheet.parents):
            if possible := confirmed.possible.get(parent.name):
                sheet.ruled_out |= ~sheet.rows_with(axis, np.isin(np.arange(parent.width), possible))
        return
    rows = np.flatnonzero(sheet.regions[change])
    outcomes = np.array(confirmed.possible.get(sheet.node.name, range(sheet.node.width)))
    if len(outcomes) == 1:
        certain = np.isin(np.arange(sheet.node.width), outcomes).astype(float)
        sheet.derive(Formula(rows, rows[:0], lambda table, network: (certain, None)))
    else:
        sheet.asked[rows] = False
        sheet.add(Block(sheet.node, sheet.parents, Form.ROW, outcomes[:-1], outcomes[-1:], rows, sheet.all_axes))
