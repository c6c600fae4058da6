"""REST for proposing, deciding and merging."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.changes.api import ChangeView
from elicitation.changes.models import Status
from elicitation.review.models import Event
from elicitation.review.services import decisions
from elicitation.review.services.consequences import ProposalConsequences
from elicitation.review.services.merge_change import merge
from elicitation.review.services.propose_change import propose
from elicitation.review.services.request_status import Blocker, RequestStatus, Stage
from elicitation.review.services.saved_cases import CaseComparison
from groundwork.api.fields import Flag, Input, Integer, Shaped, Text
from jobs.api import JobSerializer, accepted

TAGS = ["review"]


class EventSerializer(serializers.ModelSerializer):
    actor = serializers.CharField(allow_null=True, help_text="Null where BayesKeep itself acted.")
    rows = Shaped(list[decisions.RowReference], help_text="The rows that were sent back.")

    class Meta:
        model = Event
        fields = ["id", "act", "actor", "comment", "digest", "acknowledged", "rows", "case", "case_name", "created_at"]
        read_only_fields = fields


class ReviewSerializer(serializers.Serializer):
    status = serializers.ChoiceField(Status.choices, source="change.status")
    stage = serializers.ChoiceField(Stage.choices, help_text="The status that the pages show.")
    digest = serializers.CharField(allow_blank=True, help_text="Of the proposed network. Decisions name it.")
    blockers = Shaped(list[Blocker], help_text="It can be merged when there are none, or only an acknowledgement.")
    missing = Shaped(list[str], help_text="What keeps it from being proposed.")
    awaited = Shaped(list[str], help_text="What each expert who has not submitted still owes.")
    job = JobSerializer(allow_null=True, help_text="The proposing job, while it runs or if it gave no proposal.")
    findings = Shaped(ProposalConsequences | None, source="consequences")
    report = Shaped(dict[str, Any] | None, source="review.report", allow_null=True, help_text="Of the fit, if any.")
    cases = Shaped(list[CaseComparison])
    approvals = EventSerializer(many=True, help_text="Those that count.")


class MergedSerializer(serializers.Serializer):
    version = serializers.IntegerField(source="number")
    digest = serializers.CharField()


class NewComment(Input):
    comment = Text()


class Rejection(Input):
    comment = Text(allow_blank=True, default="")


class Merge(Input):
    digest = Text(help_text="The review's `digest`, as you read it.")
    acknowledged = Flag(default=False, help_text="You accept the review's `moved_answers`.")


class Approval(Merge, Rejection):
    pass


class RequestForChanges(NewComment):
    digest = Text()
    rows = Shaped(list[decisions.RowReference], default=list, help_text="Rows to send back to their experts.")


class Waiver(Input):
    digest = Text()
    case = Integer(help_text="The saved case's `id`.")
    reason = Text()


def _recorded(event: Event) -> Response:
    return Response(EventSerializer(event).data, 201)


class OneReview(ChangeView):
    @extend_schema(tags=TAGS, responses=ReviewSerializer)
    def get(self, request: Request, **_: Any) -> Response:
        """The consequences of the proposed network, and what blocks its merge."""
        return Response(ReviewSerializer(RequestStatus(self.change())).data)


class Proposing(ChangeView):
    @extend_schema(tags=TAGS, request=None, responses={202: JobSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Sends the request for review. The job's result holds the `digest` of the proposed network."""
        return accepted(propose(signed_in_user(request), self.change()))


class Approving(ChangeView):
    @extend_schema(tags=TAGS, request=Approval, responses={201: EventSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Approves one proposed network. The approval lapses when the digest changes."""
        return _recorded(decisions.approve(signed_in_user(request), self.change(), **Approval.read(request.data)))


class RequestingChanges(ChangeView):
    @extend_schema(tags=TAGS, request=RequestForChanges, responses={201: EventSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Blocks the merge until the request is sent for review again."""
        change = self.change()
        return _recorded(
            decisions.request_changes(signed_in_user(request), change, **RequestForChanges.read(request.data))
        )


class Waiving(ChangeView):
    @extend_schema(tags=TAGS, request=Waiver, responses={201: EventSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Lets a saved case fail, for this proposed network alone."""
        return _recorded(decisions.waive(signed_in_user(request), self.change(), **Waiver.read(request.data)))


class Rejecting(ChangeView):
    @extend_schema(tags=TAGS, request=Rejection, responses={201: EventSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Closes the request for good."""
        return _recorded(decisions.reject(signed_in_user(request), self.change(), **Rejection.read(request.data)))


class Merging(ChangeView):
    @extend_schema(tags=TAGS, request=Merge, responses={201: MergedSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Makes the proposed network the latest version. A refusal lists the `blockers` in its `detail`."""
        version = merge(signed_in_user(request), self.change(), **Merge.read(request.data))
        return Response(MergedSerializer(version).data, 201)


class Timeline(ChangeView, generics.ListAPIView):
    serializer_class = EventSerializer
    queryset = Event.objects.select_related("actor")

    def get_queryset(self) -> QuerySet[Event]:
        return super().get_queryset().filter(change=self.change())

    @extend_schema(tags=TAGS, description="The comments and decisions, oldest first.")
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return self.list(request)

    @extend_schema(tags=TAGS, request=NewComment, responses={201: EventSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        """Adds a comment."""
        change = self.change()
        return _recorded(decisions.add_comment(signed_in_user(request), change, **NewComment.read(request.data)))
