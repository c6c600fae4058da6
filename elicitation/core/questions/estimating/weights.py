"""How much each row of a table counts in its estimated error.

Where a request adds or splits outcomes, a row weighs its probability given each new outcome, since that is the case
which the request is about. Otherwise all rows that can occur weigh the same: in a model of failures, the rare rows
are the point. A table may thus have several weightings, and its error is the greatest under any.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from elicitation.core.open_tables import Cause, Mask
from elicitation.core.questions.blocks import Form
from elicitation.core.questions.stopping import RANKING_OUTCOMES, reach
from elicitation.core.questions.worksheet import Worksheet
from groundwork.errors import TooLarge
from networks.core.inference import Impossible, with_random_decisions
from networks.core.inference.evidence import masks_of
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.node import Array


def row_weights(network: Network, worksheets: Mapping[str, Worksheet]) -> dict[str, Array]:
    """For each table, (weightings, rows). Each weighting sums to one, or to zero if none of its rows can occur."""
    found: dict[str, list[Array]] = {name: [] for name in worksheets}
    covered = {name: np.zeros(len(worksheet.rows), bool) for name, worksheet in worksheets.items()}
    plain = with_random_decisions(network)
    for (about, outcome), tables in list(_new_outcomes(worksheets).items())[:RANKING_OUTCOMES]:
        with suppress(Impossible, TooLarge):
            given = joints(plain, [network[name].parents for name in tables], masks_of(plain, {about: outcome}))
            for name, weights in zip(tables, given, strict=True):
                found[name].append(weights.ravel())
                covered[name] |= _rows_about(worksheets[name], about, outcome)

    others = {name: _set_by_answers(worksheet) & ~covered[name] for name, worksheet in worksheets.items()}
    others = {name: rows for name, rows in others.items() if rows.any()}
    with suppress(TooLarge):
        others = {name: others[name] & (reached > 0) for name, reached in reach(network, others).items()}
    for name, rows in others.items():
        found[name].append(rows / max(rows.sum(), 1))
    return {name: np.array(weightings) for name, weightings in found.items()}


def _new_outcomes(worksheets: Mapping[str, Worksheet]) -> dict[tuple[str, str], list[str]]:
    """The tables that each new outcome or part changes, by the names of its node and itself."""
    tables = defaultdict(list)
    for name, worksheet in worksheets.items():
        for change in worksheet.table.changes:
            if change.cause in (Cause.NEW_OUTCOMES, Cause.SPLIT) and not worksheet.table.is_new:
                about = worksheet.about(change)
                for index in np.flatnonzero(worksheet.changed(change)):
                    tables[about.name, about.outcomes[index]].append(name)
    return tables


def _rows_about(worksheet: Worksheet, about: str, outcome: str) -> Mask:
    """The rows that are open only because of a new outcome: a child's rows for it, or the node's own kept rows."""
    if about == worksheet.node.name:
        return worksheet.kept
    if about not in worksheet.node.parents:  # a later operation removed the arc
        return np.zeros_like(worksheet.kept)
    axis = worksheet.node.parents.index(about)
    return worksheet.rows_with(axis, np.array(worksheet.parents[axis].outcomes) == outcome)


def _set_by_answers(worksheet: Worksheet) -> Mask:
    rows = ~worksheet.kept & ~worksheet.stated
    for block in worksheet.blocks:
        rows[block.rows] = True
    return rows


def question_weights(worksheet: Worksheet, weights: Array) -> list[Array]:
    """For each block, (weightings, questions): the weight of each question's rows, and of their copies."""
    weights = weights.T.copy()
    for rows, sources in reversed(worksheet.copies):
        np.add.at(weights, sources, weights[rows])
    found = []
    for block in worksheet.blocks:
        # Shares move only what their whole once had.
        whole = worksheet.old(block.rows)[:, block.columns[0]] if block.form is Form.SHARES else 1
        found.append(np.array([np.bincount(block.slots, each[block.rows] * whole) for each in weights.T], float))
    return found
