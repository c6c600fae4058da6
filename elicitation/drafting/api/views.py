"""REST for opening, listing, editing and withdrawing change requests, and for the inbox."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.cached_plan import plan_on
from elicitation.changes.services.lifecycle import change_for, listed_changes
from elicitation.changes.services.open_change import open_change, require_author, withdraw
from elicitation.core.operations import Operation
from elicitation.core.versions.correction import corrected_list
from elicitation.drafting.services.cost import RequestCost, cost_of
from elicitation.drafting.services.inbox import Task, inbox
from elicitation.drafting.services.revise_change import require_revision, revise_change, with_correction
from elicitation.review.services.request_status import RequestStatus, Stage, statuses_of
from groundwork.api.fields import Flag, Input, Shaped, Text
from groundwork.limits import COMMENT_LENGTH, NAME_LENGTH
from groundwork.revisions import IF_MATCH, if_match
from networks.models import Role
from networks.services.access import network_for

TAGS = ["change requests"]


class ChangeSummarySerializer(serializers.ModelSerializer):
    # In a list, the context holds `statuses` by primary key, which saves a few queries for each request.
    author = serializers.CharField(source="author.username", read_only=True)
    base = serializers.IntegerField(source="base.number", read_only=True, help_text="The version that it changes.")
    is_behind = serializers.BooleanField(read_only=True, help_text="Whether it must be rebased before it can merge.")

    stage = serializers.SerializerMethodField(help_text="The status that the pages show.")

    class Meta:
        model = ChangeRequest
        read_only_fields = ["network", "number", "title", "status", "created_at", "updated_at"]
        fields = [*read_only_fields, "author", "base", "is_behind", "stage"]

    def get_stage(self, change: ChangeRequest) -> Stage:
        return (self.context.get("statuses", {}).get(change.pk) or RequestStatus(change)).stage


class CostSerializer(serializers.Serializer):
    cost = Shaped(RequestCost, read_only=True, help_text="The numbers that an expert must give.")


class ChangeSerializer(ChangeSummarySerializer):
    operations = Shaped(list[Operation], read_only=True)
    cost = Shaped(RequestCost, read_only=True, help_text="The numbers that an expert must give.")

    class Meta:
        model = ChangeRequest
        read_only_fields = [*ChangeSummarySerializer.Meta.read_only_fields, "reason", "revision"]
        fields = [*ChangeSummarySerializer.Meta.fields, "reason", "revision", "operations", "cost"]

    def to_representation(self, change: ChangeRequest) -> dict[str, Any]:
        return super().to_representation(change) | {"cost": asdict(cost_of(plan_on(change.base, change.operations)))}


class Operations(Input):
    operations = Shaped(list[Operation])


class NewChange(Operations):
    title = Text(max_length=NAME_LENGTH, default="", help_text="By default it is made from the operations.")
    reason = Text(max_length=COMMENT_LENGTH, required=False, allow_blank=True)


class LossesAccepted(Input):
    accept_losses = Flag(
        default=False, help_text="Go on although answers or confirmations go out of use. A 409 lists these `losses`."
    )


class ChangeEdit(NewChange, LossesAccepted):
    pass


class OperationEdit(LossesAccepted):
    operation = Shaped(Operation)


class ChangeFilter(Input):
    status = serializers.ChoiceField(Status.choices, required=False)


class InboxItemSerializer(serializers.Serializer):
    task = serializers.ChoiceField(Task.choices)
    change = ChangeSummarySerializer(source="status.change")
    link = serializers.CharField(help_text="The page on which a person does it.")


@extend_schema(tags=TAGS)
class Changes(generics.GenericAPIView):
    serializer_class = ChangeSummarySerializer

    @extend_schema(parameters=[ChangeFilter], responses=ChangeSummarySerializer(many=True))
    def get(self, request: Request, network_id: UUID) -> Response:
        """The network's change requests, newest first."""
        changes = listed_changes().filter(network=network_for(signed_in_user(request), network_id))
        page = self.paginate_queryset(changes.filter(**ChangeFilter.read(request.query_params)))
        statuses = {status.change.pk: status for status in statuses_of(page or ())}
        return self.get_paginated_response(
            ChangeSummarySerializer(page, many=True, context={"statuses": statuses}).data
        )

    @extend_schema(request=NewChange, responses={201: ChangeSerializer})
    def post(self, request: Request, network_id: UUID) -> Response:
        """Opens a change request against the latest version."""
        network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
        change = open_change(signed_in_user(request), network, **NewChange.read(request.data))
        return Response(ChangeSerializer(change).data, 201)


@extend_schema(tags=TAGS)
class OneChange(views.APIView):
    @extend_schema(responses=ChangeSerializer)
    def get(self, request: Request, network_id: UUID, number: int) -> Response:
        """A change request, with its operations and what they cost."""
        return Response(ChangeSerializer(change_for(signed_in_user(request), network_id, number)).data)

    @extend_schema(request=ChangeEdit, parameters=[IF_MATCH], responses=ChangeSerializer)
    def patch(self, request: Request, network_id: UUID, number: int) -> Response:
        """Its author edits the wording or replaces the operations. Answers that still apply are kept."""
        change = change_for(signed_in_user(request), network_id, number)
        require_author(signed_in_user(request), change)
        require_revision(change, if_match(request))
        edit = ChangeEdit.read(request.data, partial=True)
        if "operations" in edit:
            edit["operations"] = corrected_list(change.operations, edit["operations"])
        revise_change(signed_in_user(request), change, **edit)
        return Response(ChangeSerializer(change).data)


class OneOperation(views.APIView):
    @extend_schema(tags=TAGS, request=OperationEdit, parameters=[IF_MATCH], responses=ChangeSerializer)
    def put(self, request: Request, network_id: UUID, number: int, index: int) -> Response:
        """Its author corrects one operation, counted from 0. Answers and later operations follow a corrected name."""
        change = change_for(signed_in_user(request), network_id, number)
        require_author(signed_in_user(request), change)
        require_revision(change, if_match(request))
        if index >= len(change.operations):
            raise Http404
        edit = OperationEdit.read(request.data)
        operations = with_correction(change, index, [edit.pop("operation")])
        revise_change(signed_in_user(request), change, operations=operations, **edit)
        return Response(ChangeSerializer(change).data)


class Withdrawal(views.APIView):
    @extend_schema(tags=TAGS, request=None, responses=ChangeSerializer)
    def post(self, request: Request, network_id: UUID, number: int) -> Response:
        """Its author closes it without merging."""
        change = change_for(signed_in_user(request), network_id, number)
        withdraw(signed_in_user(request), change)
        return Response(ChangeSerializer(change).data)


class Cost(views.APIView):
    @extend_schema(tags=TAGS, request=Operations, responses=CostSerializer)
    def post(self, request: Request, network_id: UUID) -> Response:
        """What these operations would ask of an expert. Nothing is stored."""
        network = network_for(signed_in_user(request), network_id, Role.ENGINEER)
        return Response({"cost": asdict(cost_of(plan_on(network.latest, **Operations.read(request.data))))})


class Inbox(generics.GenericAPIView):
    serializer_class = InboxItemSerializer

    @extend_schema(tags=TAGS, responses=InboxItemSerializer(many=True))
    def get(self, request: Request) -> Response:
        """What waits for you, in all your networks."""
        page = self.paginate_queryset(inbox(signed_in_user(request)))
        statuses = {item.status.change.pk: item.status for item in page or ()}
        return self.get_paginated_response(InboxItemSerializer(page, many=True, context={"statuses": statuses}).data)
