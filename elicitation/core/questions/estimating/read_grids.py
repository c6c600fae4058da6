"""Reading each block of a worksheet's questions as a grid, together with the existing rows that it may resemble."""

from dataclasses import dataclass, replace

import numpy as np

from elicitation.core.open_tables import Cause, Mask
from elicitation.core.questions.answers import rest_of
from elicitation.core.questions.blocks import Block, Form, outcomes_in
from elicitation.core.questions.estimating.grid import Grid, normalised
from elicitation.core.questions.estimating.mixture import MEMORY
from elicitation.core.questions.fill_tables import Filled
from elicitation.core.questions.worksheet import Worksheet
from elicitation.core.tables import estimated_rows, filler_rows
from networks.core.node import Array, Indices


@dataclass(frozen=True)
class BlockGrid:
    """A grid whose first rows are a block's questions. Any others are kept rows."""

    block: Block
    grid: Grid
    low: float = 0
    unit: float = 1
    """A utility is `low` plus `unit` times its number in the grid."""

    @property
    def is_informed(self) -> bool:
        """Whether there is anything to predict from."""
        return bool(len(self.grid.known)) or self.grid.has_references

    def numbers(self, rows: Array) -> Array:
        """The answers that would give these rows of the grid."""
        return self.low + self.unit * rows[:, : self.block.size]


def read_grid(worksheet: Worksheet, block: Block, filled: Filled, numbers: Array, slots: Indices) -> BlockGrid:
    """The grid of a block whose questions `slots` were answered in that order. `filled` holds all the answers."""
    node, rows = filled.network[worksheet.node.name], block.first_rows
    values, kept = numbers[slots], rows[:0]
    if block.form is not Form.UTILITY:
        values = np.column_stack([values[:, : block.size], rest_of(values)])
    if block.form in (Form.NEW_OUTCOMES, Form.SHARES):
        references = _old_entries(worksheet, block)
    else:
        settled = (worksheet.kept | worksheet.stated) & ~filled.open.get(node.name, np.False_)
        real = settled & ~filler_rows(node)
        references = np.concatenate(
            [node.rows[_neighbours(worksheet, rows, settled, real)], _old_rows(worksheet, rows)], 1
        )
        if not references.shape[1] and not block.is_shared:
            kept = np.flatnonzero(real & ~estimated_rows(node))
            kept = kept[np.linspace(0, len(kept) - 1, min(len(kept), MEMORY // 2)).astype(int)]
        references, known = references[..., block.outcomes], node.rows[np.ix_(kept, block.outcomes)]
        if block.form is Form.ROW:
            references, known = normalised(references), normalised(known)
        values = np.concatenate([known, values])
        if len(kept):
            references = np.empty((len(rows) + len(kept), 0, references.shape[2]))

    positions, ordered = _positions(block, np.append(rows, kept))
    order = np.append(len(rows) + np.arange(len(kept)), slots)
    grid = Grid(positions, references, order, values, len(slots), ordered, node.ordered and block.form is Form.ROW)
    return _in_units_of_range(block, grid) if block.form is Form.UTILITY else BlockGrid(block, grid)


def _positions(block: Block, rows: Indices) -> tuple[Array, tuple[int, ...]]:
    """The position of each parent that varies among the rows, and which of those parents are ordered."""
    ranks = {axis: np.unique(outcomes_in(rows, block.parents, axis), return_inverse=True)[1] for axis in block.axes}
    axes = [axis for axis in ranks if ranks[axis].any()]
    positions = np.array([ranks[axis] / ranks[axis].max() for axis in axes]).reshape(len(axes), len(rows)).T
    return positions, tuple(column for column, axis in enumerate(axes) if block.parents[axis].ordered)


def _neighbours(worksheet: Worksheet, rows: Indices, settled: Mask, real: Mask) -> Indices:
    """(rows, references): the rows with one parent moved to one outcome, wherever all of those are settled."""
    moved = (
        worksheet.moved(rows, axis, i) for axis, parent in enumerate(worksheet.parents) for i in range(parent.width)
    )
    found = [near for near in moved if settled[near].all() and real[near].any()] if real.any() else []
    return np.array(found, np.intp).reshape(len(found), len(rows)).T


def _old_rows(worksheet: Worksheet, rows: Indices) -> Array:
    """(rows, 0 or 1, outcomes): what the rows were before, if no special case keeps that among the others.

    A reassessment is to be a fresh judgement, so the numbers that it replaces play no part.
    """
    is_fresh = any(change.cause in (Cause.REASSESSED, Cause.NEW_TABLE) for change in worksheet.table.changes)
    if is_fresh or worksheet.kept.any() or worksheet.from_filler[rows].all() or (worksheet.sources[rows] < 0).any():
        return np.empty((len(rows), 0, worksheet.node.width))
    if not worksheet.node.outcomes:
        return worksheet.table.old.rows[worksheet.sources[rows], None]
    parts = (worksheet.columns[:, None] == worksheet.columns).sum(axis=1)
    return np.asarray(worksheet.old(rows) / parts)[:, None]


def _old_entries(worksheet: Worksheet, block: Block) -> Array:
    """For a node's own new outcomes or parts: a reference in which they are as likely as each old outcome was."""
    old = worksheet.table.old.rows[worksheet.sources[block.first_rows], :, None].clip(0, 1)
    return np.concatenate([np.repeat(old / block.size, block.size, axis=2), 1 - old], axis=2)


def _in_units_of_range(block: Block, grid: Grid) -> BlockGrid:
    seen = np.append(grid.values, grid.references)
    low, high = (float(seen.min()), float(seen.max())) if seen.size else (0, 0)
    unit = high - low or 1
    values, references = ((utilities - low) / unit for utilities in (grid.values, grid.references))
    values, references = (np.concatenate([scaled, 1 - scaled], axis=-1) for scaled in (values, references))
    return BlockGrid(block, replace(grid, values=values, references=references, is_utility=True), low, high - low)
