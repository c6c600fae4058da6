"""The endpoints that propose a change request, show its review, decide on it and merge it."""

from typing import Annotated, Any
from uuid import UUID

from accounts.api.shapes import AuditEntry
from analysis.records.services.comparison import SetComparison
from elicitation.changes.api.base import ChangeView
from elicitation.changes.models import Status
from elicitation.review.api.places import CommentPlace, NamedPlace
from elicitation.review.models import Act
from elicitation.review.services import decisions
from elicitation.review.services.consequences import ProposalConsequences
from elicitation.review.services.merge_change import merge
from elicitation.review.services.places import locate, place_named
from elicitation.review.services.propose_change import propose
from elicitation.review.services.request_status import Blocker, RequestStatus, Stage
from elicitation.review.services.saved_cases import CaseComparison
from groundwork.api import Created, Filled, Flag, From, Input, Integer, Page, Reply, Time, Trimmed, as_is, optional
from groundwork.shapes import Json
from jobs.api.jobs import Accepted, JobDetails, accepted

RowReferences = Annotated[Any, as_is(list[decisions.RowReference])]


class Event(Reply):
    id: int
    act: Act
    actor: Annotated[str | None, From(lambda event: event.who if event.actor or event.expert else None)]
    """Null where BayesKeep itself acted."""
    comment: str
    place: Annotated[CommentPlace | None, From(locate)]
    """The node, arc or row that a comment is about."""
    reviewer: Annotated[str | None, From("reviewer.username")]
    """Who was asked to review, or excused."""
    digest: str
    """Of the proposed network that the actor saw."""
    acknowledged: bool
    """Whether they accepted that the fit moves answers."""
    rows: RowReferences
    """The rows that were sent back."""
    case: int | None
    """The waived case's id. The event outlives the case."""
    case_name: str
    created_at: Time


class Review(Reply):
    status: Annotated[Status, From("change.status")]
    stage: Stage
    """The status that the pages show."""
    digest: str
    """Of the proposed network. Decisions name it."""
    proposal: Annotated[UUID | None, From("change.proposal_id")]
    """The proposed version's id, which analyses take as their `version`."""
    blockers: list[Blocker]
    """It can be merged when there are none, or only an acknowledgement."""
    missing: list[str]
    """What keeps it from being proposed."""
    awaited: list[str]
    """What each expert who has not submitted still owes."""
    job: JobDetails | None
    """The proposing job, while it runs or if it gave no proposal."""
    findings: Annotated[ProposalConsequences | None, From("consequences")]
    report: Annotated[Json | None, From("review.report")]
    """Of the fit, if any."""
    cases: list[CaseComparison]
    case_edits: list[AuditEntry]
    """Who edited or deleted a saved case since the base version, and what it said before. That needs no approval."""
    records: list[SetComparison]
    """The totals of each set of records, before and after. They never block the merge."""
    approvals: list[Event]
    """Those that count."""
    is_layout_only: bool
    """Whether it changes only positions and colours, and so needs no approval."""


class Merged(Reply):
    version: Annotated[int, From("number")]
    digest: str


class NewComment(Input):
    comment: Filled


class PlacedComment(NewComment):
    place: NamedPlace = optional()


class Rejection(Input):
    comment: Trimmed = ""


class Decision(Input):
    digest: Filled
    """The review's `digest`, as you read it."""


class Merge(Decision):
    acknowledged: Flag = False
    """You accept what the review lists as `impossible` and as `moved_answers`, and any `impossible_unchecked`."""


class Approval(Merge):
    comment: Trimmed = ""


class RequestForChanges(Decision, NewComment):
    rows: RowReferences = []
    """Rows to send back to their experts."""


class Waiver(Decision):
    case: Integer
    """The saved case's `id`."""
    reason: Filled


class ReviewView(ChangeView):
    tag = "review"


class OneReview(ReviewView):
    def get(self) -> Review:
        """The consequences of the proposed network, and what blocks its merge."""
        return Review.of(RequestStatus(self.change, self.user))


class Proposing(ReviewView):
    def post(self) -> Accepted:
        """Sends the request for review. The job's result holds the `digest` of the proposed network."""
        return accepted(propose(self.user, self.change))


class Approving(ReviewView):
    def post(self, body: Approval) -> Created[Event]:
        """Approves one proposed network. The approval lapses when that changes in more than its layout."""
        return Event.of(decisions.approve(self.user, self.change, **dict(body)))


class RequestingChanges(ReviewView):
    def post(self, body: RequestForChanges) -> Created[Event]:
        """Blocks the merge. If the same proposal is sent again, your `objection` blocks it until you approve."""
        return Event.of(decisions.request_changes(self.user, self.change, **dict(body)))


class Waiving(ReviewView):
    def post(self, body: Waiver) -> Created[Event]:
        """Lets a saved case fail, for this proposed network alone."""
        return Event.of(decisions.waive(self.user, self.change, **dict(body)))


class Rejecting(ReviewView):
    def post(self, body: Rejection) -> Created[Event]:
        """Closes the request for good."""
        return Event.of(decisions.reject(self.user, self.change, body.comment))


class Merging(ReviewView):
    def post(self, body: Merge) -> Created[Merged]:
        """Makes the proposed network the latest version. A refusal lists the `blockers` in its `detail`."""
        return Merged.of(merge(self.user, self.change, **dict(body)))


class Timeline(ReviewView):
    def get(self) -> Page[Event]:
        """The comments and decisions, oldest first."""
        return self.page(self.change.events.select_related("actor", "reviewer"), Event.of)

    def post(self, body: PlacedComment) -> Created[Event]:
        """Adds a comment, which may be about a node, an arc or a row."""
        place = place_named(self.change, **dict(body.place)) if body.place else None
        return Event.of(decisions.add_comment(self.user, self.change, body.comment, place))
