"""Finds the rows of a proposal that a reviewer should take with care: estimated ones, and those against a direction."""

from collections.abc import Iterator

import numpy as np

from elicitation.core.tables import estimated_rows
from elicitation.panels.services.agreement import Agreement
from elicitation.panels.services.pooled_estimates import EstimatedTable
from elicitation.panels.services.reversals import ReversedRow, reversed_in_panel
from networks.core.diff import Diff
from networks.core.directions import rows_against_direction
from networks.core.origins import Origin, origins_of


def estimated_tables(sources: Diff) -> Iterator[EstimatedTable]:
    """The changed tables that hold estimated rows."""
    for node in (table.node for table in sources.tables):
        if count := int(estimated_rows(node).sum()):
            yield EstimatedTable(
                table=node.name, title=node.label, estimated=count, total=len(node.rows), error=node.estimated_error
            )


def reversed_rows(agreement: Agreement, sources: Diff) -> Iterator[ReversedRow]:
    """The experts' reversals, and then those among the rows that the operations state themselves."""
    yield from reversed_in_panel(agreement)
    for table in sources.tables:
        node, worksheet = table.node, agreement.plan.worksheets.get(table.node.name)
        is_given = np.isin(origins_of(node.origins), [Origin.ASSESSED, Origin.IMPORTED]).reshape(node.rows.shape)
        stated = np.asarray((table.changed & is_given).any(axis=1) & (worksheet.stated if worksheet else True))
        for found in rows_against_direction(sources.after, node.name) if stated.any() else ():
            if stated[found.row] or stated[found.other]:
                yield ReversedRow(table=node.name, words=found.words)
