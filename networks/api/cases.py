"""Saved cases, each with its result."""

from typing import Any
from uuid import UUID

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from groundwork.api.fields import Input, Shaped, Text
from groundwork.limits import NAME_LENGTH
from groundwork.revisions import IF_MATCH, if_match
from groundwork.shapes import parse
from networks.api.base import NetworkView, VersionChoice, name_field
from networks.api.shapes import Evidence, Pair
from networks.core.saved_cases import Case
from networks.models import Role, SavedCase, Version
from networks.services import saved_cases

RANGE = "Where the outcomes' total probability should lie. Without it, no other outcome should be more likely."
ORDER = "The decisions of an influence diagram, where its arcs leave their order open."


class CaseDefinition(Input):
    name = Text(max_length=NAME_LENGTH)
    evidence = Shaped(Evidence, required=False)
    target = name_field()
    outcomes = serializers.ListField(child=name_field(), min_length=1, help_text="Of the target. They are added up.")
    range = Shaped(Pair | None, required=False, allow_null=True, help_text=RANGE)
    order = serializers.ListField(child=name_field(), required=False, help_text=ORDER)

    @classmethod
    def case(cls, data: Any) -> Case:
        sent = cls.read(data)
        found: dict[str, Any] = parse(dict[str, Any], sent.get("evidence", {}), '"evidence"')
        evidence = {name: tuple(held) if isinstance(held, list) else (held,) for name, held in found.items()}
        ends: list[float] | None = parse(Pair | None, sent.get("range"), '"range"')
        expected, order = (ends[0], ends[1]) if ends else None, tuple(sent.get("order", ()))
        return Case(sent["name"], evidence, sent["target"], tuple(sent["outcomes"]), expected, order)


class SavedCaseSerializer(serializers.Serializer):
    """`evidence`, `target`, `outcomes` and `order` are null where the version lacks something that the case needs."""

    id = serializers.IntegerField(source="saved.pk")
    revision = serializers.IntegerField(source="saved.revision")
    name = serializers.CharField(source="saved.name")
    evidence = Shaped(dict[str, list[str]], source="case.evidence", allow_null=True)
    target = serializers.CharField(source="case.target", allow_null=True)
    outcomes = Shaped(list[str], source="case.outcomes", allow_null=True)
    range = Shaped(Pair | None, source="saved.range", help_text=RANGE)
    order = Shaped(list[str], source="case.order", allow_null=True, help_text=ORDER)
    passed = serializers.BooleanField(source="verdict.passed")
    probability = serializers.FloatField(source="verdict.probability", allow_null=True)
    reason = serializers.CharField(source="verdict.reason", help_text="Why the case fails.")


def _shown(version: Version, saved: SavedCase) -> Any:
    return SavedCaseSerializer(saved_cases.result_on(version, saved)).data


class Cases(NetworkView):
    roles = {"POST": Role.ENGINEER}
    serializer_class = SavedCaseSerializer

    @extend_schema(parameters=[VersionChoice], responses=SavedCaseSerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The network's cases, run on a version."""
        version = self.version_in(VersionChoice.read(request.query_params))
        return self.paged([saved_cases.result_on(version, saved) for saved in self.page_of(self.network.cases.all())])

    @extend_schema(request=CaseDefinition, responses={201: SavedCaseSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        """Saves a case in the names of the latest version. Every change request then runs it."""
        saved = saved_cases.save_case(self.user, self.network, CaseDefinition.case(request.data))
        location = reverse("api-case", args=[network_id, saved.pk])
        return Response(_shown(self.network.latest, saved), 201, headers={"Location": location})


class OneCase(NetworkView):
    roles = {"PUT": Role.ENGINEER, "DELETE": Role.ENGINEER}
    serializer_class = SavedCaseSerializer

    def get(self, request: Request, network_id: UUID, case_id: int) -> Response:
        """A saved case, run on the latest version."""
        return Response(_shown(self.network.latest, saved_cases.case_in(self.network, case_id)))

    @extend_schema(request=CaseDefinition, parameters=[IF_MATCH])
    def put(self, request: Request, network_id: UUID, case_id: int) -> Response:
        """Replaces a saved case. Any waiver of it lapses."""
        saved = saved_cases.case_in(self.network, case_id)
        saved = saved_cases.save_case(
            self.user, self.network, CaseDefinition.case(request.data), saved, if_match(request)
        )
        return Response(_shown(self.network.latest, saved))

    @extend_schema(parameters=[IF_MATCH])
    def delete(self, request: Request, network_id: UUID, case_id: int) -> Response:
        """Deletes a saved case."""
        saved_cases.delete_case(self.user, saved_cases.case_in(self.network, case_id), if_match(request))
        return Response(status=204)
