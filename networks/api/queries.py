"""Asking a version questions. These are POSTs because evidence is JSON; they change nothing."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from groundwork.api.fields import Shaped
from groundwork.errors import Error
from networks.api.base import NetworkView, VersionChoice, name_field
from networks.api.shapes import Evidence
from networks.core.inference import query, solve
from networks.services.load_version import load


class Solving(VersionChoice):
    order = serializers.ListField(
        child=name_field(), required=False, help_text="The decisions, where the arcs leave their order open."
    )


class Query(Solving):
    evidence = Shaped(Evidence, required=False, help_text="For each node, its outcome or a list of those it may have.")
    nodes = serializers.ListField(child=name_field(), required=False, help_text="By default, all chance nodes.")


class QueryResultSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    probabilities = Shaped(dict[str, dict[str, float]])


class RuleSerializer(serializers.Serializer):
    given = Shaped(dict[str, str], help_text="Only the observations that can alter the choice.")
    choice = serializers.CharField()
    probability = serializers.FloatField(help_text="How often this situation arises under the policy.")
    utilities = Shaped(dict[str, float], help_text="For each outcome, the expected sum of the utilities at stake.")


class SolutionSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    expected_utility = serializers.FloatField()
    policies = serializers.DictField(child=RuleSerializer(many=True), help_text="In the order of the decisions.")


class Querying(NetworkView):
    @extend_schema(request=Query, responses=QueryResultSerializer)
    def post(self, request: Request, network_id: UUID) -> Response:
        """Each chance node's probabilities given the evidence. Decisions that are not set follow the best policy."""
        asked = Query.read(request.data)
        version = self.version_in(asked)
        value = load(version)
        found = query(value, asked.get("evidence"), asked.get("order"))
        for name in asked.get("nodes", ()):
            if value[name].name not in found:
                raise Error(f'"{name}" is not an ordinary chance node, so a query says nothing about it.')
        return Response(
            {"version": version.number, "probabilities": {name: found[name] for name in asked.get("nodes", found)}}
        )


class Solution(NetworkView):
    @extend_schema(request=Solving, responses=SolutionSerializer)
    def post(self, request: Request, network_id: UUID) -> Response:
        """An influence diagram's best policy, and its expected utility."""
        asked = Solving.read(request.data)
        version = self.version_in(asked)
        solution = solve(load(version), asked.get("order"))
        policies = {name: [rule._asdict() for rule in solution.rules(name)] for name in solution.policies}
        return Response(
            {"version": version.number, "expected_utility": solution.expected_utility, "policies": policies}
        )
