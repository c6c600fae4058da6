"""Where a request sets something that a newer version has set too."""

from collections.abc import Iterable, Mapping

import numpy as np

from elicitation.core import operations as op
from elicitation.core.versions.translation import Translation
from groundwork.wording import counted, row_name
from networks.core.diff import Diff
from networks.core.network import Network


class Overlaps:
    """Show it each operation just before `translation` gets it, while the names are still those that it uses."""

    def __init__(self, old: Network, new: Network, translation: Translation) -> None:
        self.old, self.new, self.translation = old.source, new.source, translation
        self.tables = {table.node.key: table for table in Diff(old.source, new.source).tables}
        self.constraints = {found.name for pair in Diff(old, new).constraints for found in pair if found}
        self.method = new.method if new.constraints and new.method != old.method else None
        self.things: list[str] = []
        self.rows: dict[str, set[int]] = {}

    def sentences(self) -> list[str]:
        for name, rows in self.rows.items():
            more = f" and {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
            self.things.append(f"the table of {row_name(name, self.new.given(name, min(rows)))}{more}")
        return [f"This request and a newer version both change {thing}." for thing in dict.fromkeys(self.things)]

    def look_at(self, operation: op.Operation) -> None:
        key = self.translation.key(getattr(operation, "node", None) or "")
        match operation:
            case op.RenameNode():
                self._claim(key, "name", operation.to)
            case op.RenameOutcome(node=name, outcome=outcome):
                if self.translation.outcome(name, outcome) not in (outcome, operation.to):
                    self.things.append(f'the name of the outcome "{outcome}" of "{name}"')
            case op.ReorderOutcomes():
                self._claim(key, "outcomes", tuple(operation.outcomes), by="outcome_keys")
            case op.EditNode():
                for field in operation.model_dump(include={"title", "description"}, exclude_none=True):
                    self._claim(key, field, getattr(operation, field))
            case op.RemoveNode():
                self.claim_rows(key, {})
            case op.Reassess(only_fillers=False):
                self.claim_rows(key, self._keyed(operation.given))
            case op.SetRows():
                for row in operation.rows:
                    self.claim_rows(key, self._keyed(row.given))
            case op.ReplaceNodes():
                for key in [*map(self.translation.key, operation.remove), *(n.key or n.name for n in operation.nodes)]:
                    self._claim(key, "outcomes", None, by="outcome_keys")
                    self.claim_rows(key, {})
            case op.Integrate():
                self._claim_constraints((constraint.name for constraint in operation.constraints), operation.method)
            case op.RetireConstraint():
                self._claim_constraints([operation.name], None)

    def claim_rows(self, key: str, given: Mapping[str, str]) -> None:
        """The request sets the rows of this node that agree with `given`, all in keys."""
        if not (table := self.tables.get(key)):
            return
        outcomes = {self.new[name].key: self.new[name].outcome_keys for name in table.node.parents}
        if all(outcome in outcomes.get(parent, ()) for parent, outcome in given.items()):
            at = tuple(keys.index(given[key]) if key in given else slice(None) for key, keys in outcomes.items())
            rows = np.arange(len(table.node.rows)).reshape(table.node.table.shape[:-1])[at].ravel()
            if changed := rows[table.changed[rows].any(axis=1)].tolist():
                self.rows.setdefault(table.node.name, set()).update(changed)

    def _keyed(self, given: Mapping[str, str]) -> dict[str, str]:
        return {self.translation.key(name): self.translation.outcome_key(name, found) for name, found in given.items()}

    def _claim(self, key: str, field: str, mine: object, by: str = "") -> None:
        """The request sets `field` to `mine`. Whether the newer version set it too is judged by the field `by`."""
        then, now = self.old.by_key.get(key), self.new.by_key.get(key)
        if then and now and getattr(then, by or field) != getattr(now, by or field) and getattr(now, field) != mine:
            self.things.append(f'the {field} of "{now.name}"')

    def _claim_constraints(self, names: Iterable[str], method: str | None) -> None:
        self.things += [f'the constraint "{name}"' for name in sorted(names) if name in self.constraints]
        if method and self.method not in (None, method):
            self.things.append("the method of fitting")
