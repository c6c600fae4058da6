"""What the engineer can do: make assignments and links, follow the answers, decide, ask again and stop early."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.assignments.models import Assignment
from elicitation.changes.models import ChangeRequest
from elicitation.panels.api.base import PanelView
from elicitation.panels.services import assignments, links, opinions, rounds, stop_early
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.expert_status import ExpertStatus, State, status_of, statuses
from elicitation.panels.services.follow_expert import decide
from elicitation.panels.services.overview import Overview
from elicitation.panels.tasks import current_overview
from groundwork import limits
from groundwork.api.fields import Flag, Input, Integer, Number, Shaped, Text
from groundwork.revisions import IF_MATCH, if_match
from jobs.api import JobSerializer


class AssignmentSerializer(serializers.Serializer):
    """An assignment, and what its expert still owes."""

    id = serializers.IntegerField(source="assignment.pk")
    name = serializers.CharField(source="assignment.name")
    weight = serializers.FloatField(source="assignment.weight")
    set_aside = serializers.BooleanField(source="assignment.set_aside")
    revision = serializers.IntegerField(source="assignment.revision")
    mailed_at = serializers.DateTimeField(source="assignment.mailed_at", allow_null=True)
    tables = serializers.SerializerMethodField(help_text="The tables that it asks about, or none for all.")
    has_link = serializers.SerializerMethodField(help_text="False for a member's own, and for a link that is dead.")
    status = serializers.ChoiceField(State.choices, source="state")
    submitted_at = serializers.DateTimeField(allow_null=True, help_text="Null again once more is asked of the expert.")
    confirmations = serializers.IntegerField(help_text="How many steps of confirming wait for a reply.")
    questions = serializers.IntegerField(source="total", help_text="Given what is confirmed so far.")
    done = serializers.IntegerField(help_text="How many of them are answered.")

    def get_tables(self, status: ExpertStatus) -> list[str]:
        return assignments.table_names(status.assignment)

    def get_has_link(self, status: ExpertStatus) -> bool:
        return links.valid_until(status.assignment) is not None


class LinkSerializer(serializers.Serializer):
    """Shown this once."""

    url = serializers.CharField(help_text="For the expert to open.")
    secret = serializers.CharField(help_text="For `Authorization: Link <secret>` at /api/v1/assignment/.")
    expires_at = serializers.DateTimeField()
    mailed = serializers.BooleanField()


class InvitedSerializer(AssignmentSerializer):
    link = LinkSerializer()


class Share(Input):
    tables = serializers.ListField(child=Text(trim_whitespace=False), required=False, help_text="By default all.")
    weight = Number(min_value=assignments.LIGHTEST, max_value=assignments.HEAVIEST, required=False)


class NewAssignment(Share):
    name = Text(max_length=limits.NAME_LENGTH)
    email = serializers.EmailField(max_length=254, required=False, help_text="Gets the link, if mail is configured.")
    gaps = Flag(required=False, help_text="Ask only the questions that the others did not know.")


class AssignmentEdit(Share):
    name = Text(max_length=limits.NAME_LENGTH, required=False)
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, help_text="A new address ends the links mailed to the old."
    )
    set_aside = Flag(required=False, help_text="Keep its confirmations and answers, but do not use them.")


def _shown(assignment: Assignment) -> dict[str, Any]:
    return AssignmentSerializer(status_of(assignments.assignment_in(assignment.change, assignment.pk))).data


class Assignments(PanelView):
    serializer_class = AssignmentSerializer

    @extend_schema(responses=AssignmentSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The request's assignments."""
        page = self.paginate_queryset(statuses(self.change()))
        return self.get_paginated_response(AssignmentSerializer(page, many=True).data)

    @extend_schema(request=NewAssignment, responses={201: InvitedSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Makes an assignment for an expert, and its link."""
        assignment = assignments.assign(signed_in_user(request), self.change(), **NewAssignment.read(request.data))
        link = links.renew(signed_in_user(request), assignment, request._request, send=True)
        return Response({**_shown(assignment), "link": asdict(link)}, 201)


class OwnAssignment(PanelView):
    @extend_schema(request=None, responses=AssignmentSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Your own assignment, which needs no link. It is made the first time."""
        return Response(_shown(assignments.assign_self(signed_in_user(request), self.change())))


class OneAssignment(PanelView):
    @extend_schema(responses=AssignmentSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """An assignment, and how far it has got."""
        return Response(AssignmentSerializer(status_of(self.assignment())).data)

    @extend_schema(request=AssignmentEdit, responses=AssignmentSerializer, parameters=[IF_MATCH])
    def patch(self, request: Request, **path: Any) -> Response:
        """Corrects the name or the address, shares out tables, sets a weight, or sets the answers aside."""
        assignment = self.assignment()
        assignments.edit_assignment(
            signed_in_user(request), assignment, if_match(request), **AssignmentEdit.read(request.data)
        )
        return Response(_shown(assignment))


class AssignmentLink(PanelView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Makes a link that replaces any earlier ones, and mails it if it can."""
        return Response(
            asdict(links.renew(signed_in_user(request), self.assignment(), request._request, send=True)), 201
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, **path: Any) -> Response:
        """Revokes every link. The answers so far still count, unless they are set aside."""
        links.revoke(signed_in_user(request), self.assignment())
        return Response(status=204)


class Reminder(PanelView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Mails a reminder with one more link."""
        return Response(asdict(links.remind(signed_in_user(request), self.assignment(), request._request)), 201)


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


class DecidedSerializer(PanelSerializer):
    losses = Shaped(list[str], help_text="The answers that the decision put out of use. Undoing it brings them back.")


class Decisions(PanelView):
    @extend_schema(request=ConfirmationDecision, responses=DecidedSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Settles a table's confirmations. The request then waits for the other experts to answer what they lack."""
        change = self.change()
        losses = decide(signed_in_user(request), change, **ConfirmationDecision.read(request.data))
        return Response({**_panel(change).data, "losses": losses})


class AnswerFilter(Input):
    only = serializers.ChoiceField(opinions.Selection.choices, default=opinions.Selection.ALL)


class PanelAnswers(PanelView):
    @extend_schema(parameters=[AnswerFilter], responses=opinions.AnsweredQuestion)
    def get(self, request: Request, **path: Any) -> Response:
        """The questions that have answers, each with what every expert said."""
        agreement = agreed(self.change())
        page = self.paginate_queryset(opinions.selected(agreement, AnswerFilter.read(request.query_params)["only"]))
        return self.get_paginated_response(opinions.items(agreement, page or ()))


class EarlyStop(Input):
    tolerance = Number(min_value=0, max_value=stop_early.WIDEST_TOLERANCE, default=stop_early.DEFAULT_TOLERANCE)


class Stop(PanelView):
    @extend_schema(request=EarlyStop, responses=PanelSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        """Stops early, if every bound is within the tolerance. The missing rows will get marked fillers."""
        change = self.change()
        stop_early.stop_early(signed_in_user(request), change, **EarlyStop.read(request.data))
        return _panel(change)

    @extend_schema(responses={200: PanelSerializer})
    def delete(self, request: Request, **path: Any) -> Response:
        """Asks for every answer again."""
        change = self.change()
        stop_early.resume(signed_in_user(request), change)
        return _panel(change)


class SomeQuestions(Input):
    questions = serializers.ListField(child=Text(max_length=32), max_length=limits.ANSWERS_AT_ONCE)


class Fillers(PanelView):
    @extend_schema(request=SomeQuestions, responses=PanelSerializer)
    def put(self, request: Request, **path: Any) -> Response:
        """Accepts fillers for exactly these of the questions that nobody knew."""
        change = self.change()
        stop_early.accept_fillers(signed_in_user(request), change, **SomeQuestions.read(request.data))
        return _panel(change)


class SecondRound(SomeQuestions):
    comment = Text(required=False, allow_blank=True, max_length=limits.COMMENT_LENGTH)


class Round(PanelView):
    @extend_schema(request=SecondRound, responses=PanelSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Asks these questions again, showing each expert the others' answers and reasons, unnamed."""
        change = self.change()
        rounds.second_round(signed_in_user(request), change, **SecondRound.read(request.data))
        return _panel(change)

    @extend_schema(responses={200: PanelSerializer})
    def delete(self, request: Request, **path: Any) -> Response:
        """Waits no longer for what was asked again or sent back. The earlier answers stand."""
        change = self.change()
        rounds.close_round(signed_in_user(request), change)
        return _panel(change)
