"""REST for reading the accepted constraints, and for trying others. Nothing here stores a constraint."""

from typing import ClassVar
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers, views
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from groundwork.api.fields import Flag, Input, Shaped, Text
from groundwork.limits import NAME_LENGTH
from integration import tasks
from integration.core.methods import METHODS
from integration.services.sheets import read_sheet, start_reading
from jobs.api import JobSerializer, accepted
from jobs.kinds import Kind
from networks.core.constraint_json import ConstraintShape, write_constraints
from networks.core.network import DEFAULT_METHOD
from networks.core.spreadsheets import Unit, is_quick
from networks.models import Role
from networks.services.access import network_for
from networks.services.load_version import load

TAGS = ["constraints"]


class AcceptedSerializer(serializers.Serializer):
    method = serializers.CharField()
    constraints = Shaped(list[ConstraintShape])
    added_nodes = Shaped(list[str])


class SheetReadingSerializer(serializers.Serializer):
    constraint = Shaped(ConstraintShape)
    notes = Shaped(list[str], help_text="How the sheet was read.")


class Stated(Input):
    constraints = Shaped(list[ConstraintShape], default=list, help_text="Tried together with the accepted ones.")


class StatedWithMethod(Stated):
    method = serializers.ChoiceField(list(METHODS), default=DEFAULT_METHOD)


class ConstraintSheet(Input):
    file = serializers.FileField(help_text="CSV or XLSX.")
    name = Text(max_length=NAME_LENGTH)
    given = serializers.ListField(child=Text(), default=list, help_text="By default, as the headings or sums say.")
    joint = Flag(default=False, help_text="Nothing is given, whatever the sums suggest.")
    unit = serializers.ChoiceField([unit.value for unit in Unit], required=False)
    nodes = serializers.ListField(child=Text(), default=list, help_text="First down, then across, if it names none.")
    encoding = Text(required=False, help_text="Of a CSV file. By default, Unicode or else Windows-1252.")


class Accepted(views.APIView):
    @extend_schema(tags=TAGS, responses=AcceptedSerializer)
    def get(self, request: Request, network_id: UUID) -> Response:
        """The latest version's constraints. To integrate or retire one, open a change request."""
        value = load(network_for(signed_in_user(request), network_id).latest)
        constraints = write_constraints(value, value.constraints)
        return Response({"method": value.method, "constraints": constraints, "added_nodes": list(value.observed)})


class Trial(views.APIView):
    kind: ClassVar[Kind]
    body: ClassVar[type[Input]] = Stated

    @extend_schema(tags=TAGS, request=Stated, responses={202: JobSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
        return accepted(tasks.start(self.kind, signed_in_user(request), network, **self.body.read(request.data)))


class Checking(Trial):
    """Runs INCIDENT and looks for conflicts.

    The job's result has `consistent` (R+), `inconsistent` (R-), `dependencies`, `conflict` and `compromise`.
    """

    kind = tasks.CHECK


class Comparing(Trial):
    """Runs every method. The job's result has a row of scores, or a `failure`, for each."""

    kind = tasks.COMPARE


@extend_schema_view(post=extend_schema(request=StatedWithMethod))
class Fitting(Trial):
    """Runs one method, and keeps nothing. The job's result is the report that review would show."""

    kind, body = tasks.FIT, StatedWithMethod


class ReadingSheet(views.APIView):
    parser_classes = [MultiPartParser]

    @extend_schema(tags=TAGS, request=ConstraintSheet, responses={200: SheetReadingSerializer, 202: JobSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        """Reads a spreadsheet as a constraint. Nothing is stored. A long one gives a job, with the same result."""
        network = network_for(user := signed_in_user(request), network_id, Role.ENGINEER)
        options = dict(ConstraintSheet.read(request.data))
        if is_quick(data := options.pop("file").read()):
            return Response(read_sheet(load(network.latest), data, **options))
        return accepted(start_reading(tasks.READ_SHEET, user, network, data, options, version=network.latest.number))
