"""Reading rows of one node's table from a spreadsheet. Any row, and any cell of a row, may be left empty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from groundwork.wording import counted, quoted
from networks.core.node import Array, Kind, Node
from networks.core.spreadsheets.cells import Cells, in_cell
from networks.core.spreadsheets.headings import read_headings
from networks.core.spreadsheets.layout import read_layout
from networks.core.spreadsheets.names import Aliases
from networks.core.spreadsheets.sheet import Sheet
from networks.core.spreadsheets.stated import Axes, Stated
from networks.core.spreadsheets.units import Unit
from networks.core.validation import EXACT, ROUNDING

UTILITY = ""
"""In place of the outcome, for the one number in a utility's row."""


@dataclass(frozen=True)
class RowsReading:
    rows: dict[tuple[str, ...], dict[str, float]]
    """By the parents' outcomes, the probabilities that are stated. A row that states all of them sums to one."""
    notes: tuple[str, ...]
    """How the sheet was read, in sentences for a preview."""


def read_rows(
    cells: Cells,
    node: Node,
    parents: Sequence[Node],
    unit: Unit = Unit.PROBABILITIES,
    aliases: Aliases | None = None,
) -> RowsReading:
    """The rows of `node` that a spreadsheet states.

    `unit` is that of bare numbers, where neither the headings nor the sums show it. `aliases` are the words that
    the expert's pages use, which the sheet may use too.
    """
    nodes = [*parents] if node.kind is Kind.UTILITY else [*parents, node]
    sheet = Sheet(cells, nodes, aliases)
    layout = read_layout(sheet, in_order=True)
    stated = Stated(sheet, layout, unit, are_utilities=node.kind is Kind.UTILITY)
    if absent := [needed.name for needed in nodes if needed not in stated.nodes]:
        raise in_cell((sheet.heading, 0), f"The table also needs the outcomes of {quoted(absent)}, in a column each.")
    order = [stated.nodes.index(needed) for needed in nodes]
    if node.kind is Kind.UTILITY:
        table, meaning = stated.numbers.transpose(order)[..., None], "utilities"
    else:
        for heading in read_headings(sheet, layout):
            if not heading.allows({parent.name for parent in parents}):
                raise in_cell(heading.place, f'This is not what is asked, which is "{node.name}" given its parents.')
        stated.check_not_negative()
        unit = _unit(stated, (order[-1],), unit)
        table, meaning = _probabilities(stated, (order[-1],), unit).transpose(order), unit

    rows: dict[tuple[str, ...], dict[str, float]] = {}
    present = ~np.isnan(table)
    for (*given, outcome), number in zip(np.argwhere(present).tolist(), table[present].tolist(), strict=True):
        row = rows.setdefault(tuple(parent.outcomes[i] for parent, i in zip(parents, given, strict=True)), {})
        row[(node.outcomes or [UTILITY])[outcome]] = number
    return RowsReading(rows, (*stated.notes, f"They were read as {meaning}, in {counted(len(rows), 'row')}."))


def _unit(stated: Stated, over: Axes, usual: Unit) -> Unit:
    """Someone who says "out of 100" gets counts only by a heading, so that a typing error is never rescaled."""
    may_infer = usual is Unit.PROBABILITIES
    if (stated.headed_unit or usual) is Unit.COUNTS and not stated.marked.any():
        return Unit.COUNTS
    if may_infer and stated.are_counts([over]):
        return Unit.COUNTS
    bare = stated.numbers[~stated.marked]
    shares = [Unit.PERCENTAGES] if (bare > 1 + ROUNDING).any() else [Unit.PROBABILITIES, Unit.PERCENTAGES]
    shares.sort(key=lambda unit: unit is not (stated.headed_unit or usual))
    if fitting := [unit for unit in shares if stated.sums_to_one(unit, over)]:
        return fitting[0]
    empty = np.isnan(stated.numbers)
    are_full = (empty.any(axis=over) == empty.all(axis=over)).all()
    are_counts = may_infer and are_full and (bare > 100).any() and stated.may_be_counts([over])
    return Unit.COUNTS if are_counts else shares[0]


def _probabilities(stated: Stated, over: Axes, unit: Unit) -> Array:
    table, sums = stated.in_unit(unit), stated.sums(unit, over)
    empty = np.isnan(table)
    if unit is Unit.COUNTS:
        if (gaps := empty & ~empty.all(axis=over, keepdims=True)).any():
            raise stated.refusal(gaps, "A row of counts needs all its numbers, since an empty cell is not a zero.")
        stated.check_counts()
        return table / np.where((sums > 0) & np.isfinite(sums), sums, np.nan)
    with np.errstate(over="ignore"):
        so_far = np.nansum(table, axis=over, keepdims=True)
    if (wrong := (abs(sums - 1) > ROUNDING) | (np.isnan(sums) & (so_far > 1 + 1e-9))).any():
        first = np.arange(wrong.size).reshape(wrong.shape) == wrong.argmax()
        total = so_far[first][0] * unit.per
        fault = f"The row that begins here sums to {total:.6g}, and should sum to {unit.per}."
        raise stated.refusal(first & ~empty, f"{fault} Mend it, or say that these are counts.")
    return table / np.where(abs(sums - 1) > EXACT, sums, 1)
