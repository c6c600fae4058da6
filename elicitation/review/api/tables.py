"""REST for the tables that differ: between a change request's base and proposal, or between two numbered versions."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.changes.api import ChangeView
from elicitation.changes.models import ChangeRequest
from elicitation.core.comparison.changed_rows import ChangedEntry, ChangedRows, RowState
from elicitation.review.api.views import TAGS
from elicitation.review.services.comparison import Comparison, answers_behind, change_if_assigned, compare, proposed_by
from groundwork.api.fields import Flag, Input, Shaped, Text
from networks.core.diff import TableDiff
from networks.services.access import network_for, version_of


class ChangedTableSerializer(serializers.Serializer):
    node = serializers.CharField(source="node.name")
    fitted = serializers.BooleanField(help_text="Whether this is the fitted table, and not the source's.")
    parents = Shaped(list[str], source="node.parents")
    outcomes = Shaped(list[str], source="node.outcomes")
    removed_outcomes = serializers.SerializerMethodField()
    changed_rows = serializers.IntegerField(source="changed_rows.size")
    removed_rows = serializers.IntegerField(source="removed_rows.size")

    def get_removed_outcomes(self, table: TableDiff) -> list[str]:
        return [table.old.outcomes[i] for i in table.removed_outcomes] if table.old else []


class RowAnswerSerializer(serializers.Serializer):
    name = serializers.CharField()
    question = serializers.CharField(source="question.id")
    outcomes = Shaped(list[str], source="question.outcomes")
    share_of = serializers.CharField(source="question.share_of", allow_null=True)
    numbers = Shaped(list[float] | None, help_text="Null for “I don't know”.")
    confidence = serializers.CharField(allow_blank=True)
    comment = serializers.CharField(allow_blank=True)


class ChangedRowSerializer(serializers.Serializer):
    state = Shaped(RowState)
    given = Shaped(dict[str, str])
    entries = Shaped(list[ChangedEntry], help_text="For the table's `outcomes`, and then its `removed_outcomes`.")
    answers = RowAnswerSerializer(many=True, help_text="In a change request, those that the row was made from.")


class WhichTable(Input):
    node = Text(trim_whitespace=False)
    fitted = Flag(default=False)


class Differences(ChangeView, generics.GenericAPIView):
    def compared(self) -> tuple[Comparison, ChangeRequest | None]:
        if "number" in self.kwargs:
            change = self.change()
            return proposed_by(change), change_if_assigned(change)
        network = network_for(signed_in_user(self.request), self.kwargs["network_id"])
        return compare(version_of(network, self.kwargs["before"]), version_of(network, self.kwargs["after"])), None

    def page_of(self, items: Any) -> list[Any]:
        return list(self.paginate_queryset(items) or ())


class Tables(Differences):
    @extend_schema(tags=TAGS, responses=ChangedTableSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The tables that differ, the one with the largest change of an entry first."""
        tables = self.page_of(self.compared()[0].diff.tables_by_shift)
        return self.get_paginated_response(ChangedTableSerializer(tables, many=True).data)


class Rows(Differences):
    @extend_schema(tags=TAGS, parameters=[WhichTable], responses=ChangedRowSerializer(many=True))
    def get(self, request: Request, **_: Any) -> Response:
        """The rows of a table that differs, before and after: the largest changes, removed rows, and then the rest."""
        comparison, answered_in = self.compared()
        table = comparison.table(**WhichTable.read(request.query_params))
        rows = self.page_of(ChangedRows(table))
        found = [
            dict(row, answers=said) for row, said in zip(rows, answers_behind(rows, table, answered_in), strict=True)
        ]
        return self.get_paginated_response(ChangedRowSerializer(found, many=True).data)
