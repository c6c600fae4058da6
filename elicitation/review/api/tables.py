"""The endpoints for the tables that differ: between a change request's base and proposal, or between two versions."""

from typing import Annotated

from elicitation.core.comparison.changed_rows import ChangedEntry, ChangedRows, RowState
from elicitation.review.api.review import ReviewView
from elicitation.review.services.comparison import answers_behind, change_if_assigned, compare, proposed_by
from groundwork.api import Exact, Flag, From, Input, Page, Reply
from networks.api.base import NetworkView
from networks.services.access import version_of


class ChangedTable(Reply):
    node: Annotated[str, From("node.name")]
    fitted: bool
    """Whether this is the fitted table, and not the source's."""
    parents: Annotated[list[str], From("node.parents")]
    outcomes: Annotated[list[str], From("node.outcomes")]
    removed_outcomes: Annotated[
        list[str], From(lambda table: [table.old.outcomes[i] for i in table.removed_outcomes] if table.old else [])
    ]
    changed_rows: Annotated[int, From("changed_rows.size")]
    removed_rows: Annotated[int, From("removed_rows.size")]


class RowAnswer(Reply):
    name: str
    question: Annotated[str, From("question.id")]
    outcomes: Annotated[list[str], From("question.outcomes")]
    share_of: Annotated[str | None, From("question.share_of")]
    numbers: list[float] | None
    """Null for “I don't know”."""
    confidence: str
    comment: str


class ComparedRow(Reply):
    state: RowState
    given: dict[str, str]
    entries: list[ChangedEntry]
    """For the table's `outcomes`, and then its `removed_outcomes`."""
    answers: list[RowAnswer]
    """In a change request, those that the row was made from."""


class WhichTable(Input):
    node: Exact
    fitted: Flag = False


class Differences(ReviewView):
    """An endpoint that has `self.comparison`, of a change request or of two versions, as its path says."""

    def find(self) -> None:
        if "number" in self.kwargs:
            super().find()
            self.comparison = proposed_by(self.change)
        else:
            NetworkView.find(self)
            self.comparison = compare(*(version_of(self.network, self.kwargs[end]) for end in ("before", "after")))


class Tables(Differences):
    def get(self) -> Page[ChangedTable]:
        """The tables that differ, the one with the largest change of an entry first."""
        return self.page(self.comparison.diff.tables_by_shift, ChangedTable.of)


class Rows(Differences):
    def get(self, query: WhichTable) -> Page[ComparedRow]:
        """The rows of a table that differs, before and after: the largest changes, removed rows, and then the rest."""
        table = self.comparison.table(query.node, query.fitted)
        answered_in = change_if_assigned(self.change) if "number" in self.kwargs else None
        return self.page(
            ChangedRows(table),
            together=lambda rows: [
                ComparedRow.of(row, answers=said)
                for row, said in zip(rows, answers_behind(rows, table, answered_in), strict=True)
            ],
        )
