"""The endpoints that compare versions, trace a row, revert, restore, and rank arcs."""

from typing import Annotated

from pydantic import Field

from analysis.core.needless_arcs import ArcWorth
from elicitation.core.comparison.consequences import Consequences
from elicitation.drafting.api.shapes import ChangeDetails
from elicitation.history.services.analyses import NEEDLESS_ARCS, consequences_between
from elicitation.history.services.revert_version import restore, revert
from elicitation.history.services.trace_entries import Trace, trace
from groundwork.api import Created, Exact, Input, Integer, Page, Reply
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import NetworkView
from networks.services.access import version_of


class Comparison(Reply):
    consequences: Consequences


class TracedRow(Input):
    node: Exact
    row: Annotated[Integer, Field(ge=0)]
    """Its index in the table, from 0."""


class HistoryView(NetworkView):
    tag = "history"


class Comparing(HistoryView):
    def get(self, before: int, after: int, wait: bool) -> Comparison | Accepted:
        """What differs between two versions, and its consequences."""
        found = consequences_between(version_of(self.network, before), version_of(self.network, after), wait=wait)
        return accepted(found) if isinstance(found, Job) else Comparison(consequences=found)


class Tracing(HistoryView):
    def get(self, number: int, query: TracedRow) -> Trace:
        """The changes, people and comments that set the entries of one row. The latest of its `settings` is first."""
        return trace(version_of(self.network, number), query.node, query.row)


class Reverting(HistoryView):
    def post(self, number: int) -> Created[ChangeDetails]:
        """Opens a change request that undoes this version and keeps later ones. If they conflict, it `is_behind`."""
        return ChangeDetails.of(revert(self.user, version_of(self.network, number)))


class Restoring(HistoryView):
    def post(self, number: int) -> Created[ChangeDetails]:
        """Opens a change request that undoes everything since this version."""
        return ChangeDetails.of(restore(self.user, version_of(self.network, number)))


class NeedlessArcs(HistoryView):
    def get(self, wait: bool) -> Page[ArcWorth] | Accepted:
        """The arcs, the least I-divergence for each number that removing it would save first.

        `i_divergence` is in bits, and `largest_change` is that of an entry in a row that can occur.
        """
        arcs = NEEDLESS_ARCS.run(self.network.latest, wait=wait)
        return accepted(arcs) if isinstance(arcs, Job) else self.page(arcs)
