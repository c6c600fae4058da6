"""The difference between any two versions of a network, for pages and REST.

    {% include "review/head.html" %}                    in the head block
    {% include "review/comparison.html" with comparison=... found=... %}

`found` is a `Consequences`: a change request keeps its own, and for two other versions it is an analysis.
"""

from dataclasses import dataclass

from django.http import Http404
from propcache import cached_property

from elicitation.changes.models import ChangeRequest
from elicitation.core.comparison.changed_rows import ChangedRow
from elicitation.core.comparison.neighbourhood import Neighbourhood, neighbourhood
from elicitation.panels.services.provenance import NamedAnswer, who_answered
from groundwork.cache import cached
from groundwork.errors import Stale
from networks.core.diff import Diff, TableDiff
from networks.models import Version
from networks.services.load_version import load


@dataclass(frozen=True)
class Comparison:
    before: Version
    after: Version

    @cached_property
    def diff(self) -> Diff:
        return Diff(load(self.before), load(self.after))

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return neighbourhood(self.diff)

    def table(self, node: str, fitted: bool) -> TableDiff:
        for table in self.diff.tables:
            if (table.node.name, table.fitted) == (node, fitted):
                return table
        raise Http404("That table does not differ.")


@cached(key=lambda before, after: (before.pk, after.pk, after.number))
def compare(before: Version, after: Version) -> Comparison:
    return Comparison(before, after)


def proposed_by(change: ChangeRequest) -> Comparison:
    if change.proposal is None:
        raise Stale("This change request has no proposed network now. Send it for review.")
    return compare(change.base, change.proposal)


def change_if_assigned(change: ChangeRequest) -> ChangeRequest | None:
    """The request if it has assignments, and otherwise None, so that no plan is made to look for who answered."""
    return change if change.assignments.exists() else None


def answers_behind(
    rows: list[ChangedRow], table: TableDiff, answered_in: ChangeRequest | None
) -> list[list[NamedAnswer]]:
    """For each row, what the experts said. Their answers went into the source, and into no row that is removed."""
    if not answered_in or table.fitted:
        return [[] for _ in rows]
    said = who_answered(answered_in, table.node.name, [row.index for row in rows if row.state != "removed"])
    return [[] if row.state == "removed" else said[row.index] for row in rows]
