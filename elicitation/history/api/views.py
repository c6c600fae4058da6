"""REST for comparing versions, tracing a row, reverting, restoring, and ranking arcs."""

from dataclasses import asdict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.core.comparison.consequences import Consequences
from elicitation.drafting.api.views import ChangeSerializer
from elicitation.history.services.analyses import CONSEQUENCES, NEEDLESS_ARCS
from elicitation.history.services.revert_version import restore, revert
from elicitation.history.services.trace_entries import Setting, TracedEntry, trace
from groundwork.api.fields import Input, Integer, Shaped, Text
from jobs.api import PREFER, JobSerializer, accepted, prefers_job
from jobs.models import Job
from networks.models import Role
from networks.services.access import network_for, version_of

TAGS = ["history"]


class ComparisonSerializer(serializers.Serializer):
    consequences = Shaped(Consequences)


class TraceSerializer(serializers.Serializer):
    node = serializers.CharField()
    given = Shaped(dict[str, str])
    entries = Shaped(list[TracedEntry])
    settings = Shaped(list[Setting], help_text="The versions that set them, the latest first.")


class ArcWorthSerializer(serializers.Serializer):
    parent = serializers.CharField()  # type: ignore[assignment]  # Declared fields leave the class, so nothing clashes.
    child = serializers.CharField()
    numbers_saved = serializers.IntegerField()
    i_divergence = serializers.FloatField(help_text="In bits.")
    largest_change = serializers.FloatField(help_text="Of an entry, in a row that can occur.")


class TracedRow(Input):
    node = Text(trim_whitespace=False)
    row = Integer(min_value=0, help_text="Its index in the table, from 0.")


class Comparing(views.APIView):
    @extend_schema(tags=TAGS, parameters=[PREFER], responses={200: ComparisonSerializer, 202: JobSerializer})
    def get(self, request: Request, network_id: UUID, before: int, after: int) -> Response:
        """What differs between two versions, and its consequences."""
        network = network_for(signed_in_user(request), network_id)
        found = CONSEQUENCES.run(version_of(network, before), version_of(network, after), wait=not prefers_job(request))
        return accepted(found) if isinstance(found, Job) else Response({"consequences": found.model_dump(mode="json")})


class Tracing(views.APIView):
    @extend_schema(tags=TAGS, parameters=[TracedRow], responses=TraceSerializer)
    def get(self, request: Request, network_id: UUID, number: int) -> Response:
        """The changes, people and comments that set the entries of one row."""
        version = version_of(network_for(signed_in_user(request), network_id), number)
        asked = TracedRow.read(request.query_params)
        return Response(asdict(trace(version, asked["node"], asked["row"])))


class Reverting(views.APIView):
    @extend_schema(tags=TAGS, request=None, responses={201: ChangeSerializer})
    def post(self, request: Request, network_id: UUID, number: int) -> Response:
        """Opens a change request that undoes this version and keeps later ones. If they conflict, it `is_behind`."""
        version = version_of(network_for(signed_in_user(request), network_id, Role.ENGINEER), number)
        return Response(ChangeSerializer(revert(signed_in_user(request), version)).data, 201)


class Restoring(views.APIView):
    @extend_schema(tags=TAGS, request=None, responses={201: ChangeSerializer})
    def post(self, request: Request, network_id: UUID, number: int) -> Response:
        """Opens a change request that undoes everything since this version."""
        version = version_of(network_for(signed_in_user(request), network_id, Role.ENGINEER), number)
        return Response(ChangeSerializer(restore(signed_in_user(request), version)).data, 201)


class NeedlessArcs(generics.GenericAPIView):
    serializer_class = ArcWorthSerializer

    @extend_schema(tags=TAGS, parameters=[PREFER], responses={200: ArcWorthSerializer(many=True), 202: JobSerializer})
    def get(self, request: Request, network_id: UUID) -> Response:
        """The arcs, the least I-divergence for each number that removing it would save first."""
        arcs = NEEDLESS_ARCS.run(network_for(signed_in_user(request), network_id).latest, wait=not prefers_job(request))
        if isinstance(arcs, Job):
            return accepted(arcs)
        return self.get_paginated_response(ArcWorthSerializer(self.paginate_queryset(arcs), many=True).data)
