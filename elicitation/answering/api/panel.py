"""What the engineer can do: make assignments and links, follow the answers, decide, ask again and stop early."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import acting
from elicitation.answering import assignments, links, rounds, stances, stopping
from elicitation.answering.api.access import PanelView
from elicitation.answering.models import Assignment
from elicitation.answering.overview import Overview
from elicitation.answering.tasks import current_overview
from elicitation.changes.models import ChangeRequest
from groundwork import limits
from groundwork.api.fields import Flag, Input, Integer, Number, Shaped, Text
from groundwork.revisions import IF_MATCH, if_match
from jobs.api import JobSerializer


class AssignmentSerializer(serializers.ModelSerializer):
    tables = serializers.SerializerMethodField(help_text="The tables that it asks about, or none for all.")
    has_link = serializers.SerializerMethodField(help_text="False for a member's own, and for a link that is dead.")
    questions = serializers.IntegerField(
        source="edition.count", allow_null=True, read_only=True, help_text="Null until they are first fetched."
    )
    done = serializers.IntegerField(read_only=True, allow_null=True, help_text="How many of them are answered.")

    class Meta:
        model = Assignment
        read_only_fields = ["id", "name", "weight", "set_aside", "revision", "submitted_at", "mailed_at"]
        fields = [*read_only_fields, "tables", "has_link", "questions", "done"]

    def get_tables(self, assignment: Assignment) -> list[str]:
        return assignments.table_names(assignment)

    def get_has_link(self, assignment: Assignment) -> bool:
        return links.valid_until(assignment) is not None


class LinkSerializer(serializers.Serializer):
    """Shown this once."""

    url = serializers.CharField(help_text="For the expert to open.")
    secret = serializers.CharField(help_text="For `Authorization: Link <secret>` at /api/v1/assignment/.")
    expires_at = serializers.DateTimeField()
    mailed = serializers.BooleanField()


class InvitedSerializer(AssignmentSerializer):
    link = LinkSerializer(read_only=True)

    class Meta(AssignmentSerializer.Meta):
        fields = [*AssignmentSerializer.Meta.fields, "link"]


class Share(Input):
    tables = serializers.ListField(child=Text(trim_whitespace=False), required=False, help_text="By default all.")
    weight = Number(min_value=assignments.LIGHTEST, max_value=assignments.HEAVIEST, required=False)


class NewAssignment(Share):
    name = Text(max_length=limits.NAME_LENGTH)
    email = serializers.EmailField(max_length=254, required=False, help_text="Gets the link, if mail is configured.")
    gaps = Flag(required=False, help_text="Ask only the questions that the others did not know.")


class AssignmentEdit(Share):
    set_aside = Flag(required=False, help_text="Keep its confirmations and answers, but do not use them.")


def _shown(assignment: Assignment) -> dict[str, Any]:
    return AssignmentSerializer(assignments.assignment_in(assignment.change, assignment.pk)).data


class Assignments(PanelView, generics.ListAPIView):
    """The request's assignments."""

    serializer_class = AssignmentSerializer
    queryset = Assignment.objects.none()

    def get_queryset(self) -> QuerySet[Assignment]:
        return assignments.assignments_of(self.change())

    @extend_schema(request=NewAssignment, responses={201: InvitedSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Makes an assignment for an expert, and its link."""
        assignment = assignments.assign(acting(request), self.change(), **NewAssignment.read(request.data))
        link = links.renew(acting(request), assignment, request._request, send=True)
        return Response({**_shown(assignment), "link": asdict(link)}, 201)


class OwnAssignment(PanelView):
    @extend_schema(request=None, responses=AssignmentSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Your own assignment, which needs no link. It is made the first time."""
        return Response(_shown(assignments.assign_self(acting(request), self.change())))


class OneAssignment(PanelView):
    @extend_schema(responses=AssignmentSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """An assignment, and how far it has got."""
        return Response(AssignmentSerializer(self.assignment()).data)

    @extend_schema(request=AssignmentEdit, responses=AssignmentSerializer, parameters=[IF_MATCH])
    def patch(self, request: Request, **path: Any) -> Response:
        """Shares out tables, sets a weight, or sets the answers aside."""
        assignment = self.assignment()
        assignments.edit_assignment(acting(request), assignment, if_match(request), **AssignmentEdit.read(request.data))
        return Response(_shown(assignment))


class AssignmentLink(PanelView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Makes a link that replaces any earlier ones, and mails it if it can."""
        return Response(asdict(links.renew(acting(request), self.assignment(), request._request, send=True)), 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **path: Any) -> Response:
        """Revokes every link. The answers so far still count, unless they are set aside."""
        links.revoke(acting(request), self.assignment())
        return Response(status=204)


class Reminder(PanelView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Mails a reminder with one more link."""
        return Response(asdict(links.remind(acting(request), self.assignment(), request._request)), 201)


class PanelSerializer(serializers.Serializer):
    overview = Shaped(Overview | None, help_text="While there is a `job`, this is the last one made, if any.")
    job = JobSerializer(allow_null=True, help_text="On a large request, the job that takes in the latest answers.")


def _panel(change: ChangeRequest) -> Response:
    overview, job = current_overview(change)
    return Response(PanelSerializer({"overview": overview, "job": job}).data)


class Panel(PanelView):
    @extend_schema(responses=PanelSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """The answers so far: what is missing, the bounds, and where experts differ."""
        return _panel(self.change())


class ConfirmationDecision(Input):
    table = Text(trim_whitespace=False)
    follow = Integer(allow_null=True, help_text="The assignment whose confirmations hold for all. Null undoes that.")


class Decisions(PanelView):
    @extend_schema(request=ConfirmationDecision, responses=PanelSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Settles a table's confirmations. The other experts are then asked the rows that they lack."""
        change = self.change()
        stances.decide(acting(request), change, **ConfirmationDecision.read(request.data))
        return _panel(change)


class EarlyStop(Input):
    tolerance = Number(min_value=0, max_value=stopping.WIDEST_TOLERANCE, default=stopping.DEFAULT_TOLERANCE)


class Stop(PanelView):
    @extend_schema(request=EarlyStop, responses=PanelSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        """Stops early, if every bound is within the tolerance. The missing rows will get marked fillers."""
        change = self.change()
        stopping.stop_early(acting(request), change, **EarlyStop.read(request.data))
        return _panel(change)

    @extend_schema(responses={200: PanelSerializer})
    def delete(self, request: Request, **path: Any) -> Response:
        """Asks for every answer again."""
        change = self.change()
        stopping.resume(acting(request), change)
        return _panel(change)


class SomeQuestions(Input):
    questions = serializers.ListField(child=Text(max_length=32), max_length=limits.ANSWERS_AT_ONCE)


class Fillers(PanelView):
    @extend_schema(request=SomeQuestions, responses=PanelSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        """Accepts fillers for exactly these of the questions that nobody knew."""
        change = self.change()
        stopping.accept_fillers(acting(request), change, **SomeQuestions.read(request.data))
        return _panel(change)


class SecondRound(SomeQuestions):
    comment = Text(required=False, allow_blank=True, max_length=limits.COMMENT_LENGTH)


class Round(PanelView):
    @extend_schema(request=SecondRound, responses=PanelSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Asks these questions again, showing each expert the others' answers and reasons, unnamed."""
        change = self.change()
        rounds.second_round(acting(request), change, **SecondRound.read(request.data))
        return _panel(change)

    @extend_schema(responses={200: PanelSerializer})
    def delete(self, request: Request, **path: Any) -> Response:
        """Waits no longer for what was asked again or sent back. The earlier answers stand."""
        change = self.change()
        rounds.close_round(acting(request), change)
        return _panel(change)
