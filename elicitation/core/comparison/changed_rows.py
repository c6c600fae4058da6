"""The rows of a changed table as review lists them: the largest changes first, then removed rows, then the rest."""

from collections.abc import Sequence
from math import isnan
from typing import Any, Literal

import numpy as np
from propcache import cached_property

from groundwork.shapes import Shape
from networks.core.diff import TableDiff
from networks.core.origins import Origin, origins_of

RowState = Literal["new", "changed", "removed", "kept"]


class ChangedEntry(Shape):
    before: tuple[float, float] | None
    """The least and the greatest old entry, which differ only where a parent is gone."""
    after: float | None
    origin: str | None
    changed: bool


class ChangedRow(Shape):
    state: RowState
    index: int
    """In the new table, or in the old one if the row is removed."""
    given: dict[str, str]
    entries: list[ChangedEntry]
    """One for each of the table's `outcomes`, and then one for each of its `removed_outcomes`."""


class ChangedRows(Sequence[ChangedRow]):
    """The rows of a changed table, as a lazy sequence, so that a page of a large table is quick."""

    def __init__(self, table: TableDiff) -> None:
        self.table = table
        kept = np.flatnonzero(~table.changed.any(axis=1))
        changed = table.changed_rows[np.argsort(-table.row_shifts[table.changed_rows], kind="stable")]
        self.order = np.concatenate([changed, ~table.removed_rows, kept])

    def __len__(self) -> int:
        return len(self.order)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[i] for i in range(len(self))[at]]
        row = int(self.order[at])
        return self._row(row) if row >= 0 else self._removed(~row)

    @cached_property
    def _gone(self) -> tuple[np.ndarray, np.ndarray]:
        """The old entries of the removed outcomes, behind each new row."""
        old, columns = self.table.old, self.table.removed_outcomes
        if not (old and columns):
            return (np.empty((len(self.table.node.rows), 0)),) * 2
        return self.table.aligned(old.table, tuple(old.outcome_keys[i] for i in columns))

    def _row(self, row: int) -> ChangedRow:
        table, node = self.table, self.table.node
        origins = origins_of(node.origins.reshape(node.rows.shape)[row]).tolist()
        columns = zip(_ranges(table.earlier, row), node.rows[row].tolist(), origins, table.changed[row], strict=True)
        entries = [
            ChangedEntry(before=before, after=after, origin=Origin(origin).name.lower(), changed=bool(changed))
            for before, after, origin, changed in columns
        ]
        entries += map(_removed_entry, _ranges(self._gone, row))
        is_new = not any(entry.before for entry in entries)
        return ChangedRow(
            state="new" if is_new else "changed" if table.changed[row].any() else "kept",
            index=row,
            given=table.after.given(node.name, row),
            entries=entries,
        )

    def _removed(self, row: int) -> ChangedRow:
        table, old = self.table, self.table.old
        assert old
        was = {key: (p, p) for key, p in zip(old.outcome_keys or ("",), old.rows[row].tolist(), strict=True)}
        keys = [*(table.node.outcome_keys or ("",)), *(old.outcome_keys[i] for i in table.removed_outcomes)]
        entries = [_removed_entry(was.get(key)) for key in keys]
        return ChangedRow(state="removed", index=row, given=table.before.given(old.name, row), entries=entries)


def _ranges(sides: tuple[np.ndarray, np.ndarray], row: int) -> list[tuple[float, float] | None]:
    pairs = zip(sides[0][row].tolist(), sides[1][row].tolist(), strict=True)
    return [None if isnan(pair[0]) else pair for pair in pairs]


def _removed_entry(before: tuple[float, float] | None) -> ChangedEntry:
    return ChangedEntry(before=before, after=None, origin=None, changed=before is not None)
