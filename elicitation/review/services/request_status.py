"""The status of a change request, derived from its proposal, its discussion, the saved cases and the members.

The inbox, the lists, the request's pages, REST and the merge all ask here, so they cannot disagree.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from django.db.models import TextChoices
from django.urls import reverse
from propcache import cached_property

from accounts.models import AuditEntry, User
from analysis.records.services.comparison import PAGE_SECONDS, SetComparison, compare_scores
from elicitation.changes.models import ChangeRequest, Status
from elicitation.changes.services.learning import learning_obstacles
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.expert_status import statuses
from elicitation.review.models import Act, AskedReviewer, Event, Review
from elicitation.review.services.consequences import ProposalConsequences
from elicitation.review.services.saved_cases import CaseComparison, case_edits, current_cases
from groundwork.shapes import Shape
from jobs.models import Job
from jobs.models import Status as JobStatus
from networks.models import Membership, Role
from networks.services.access import at_least


class Stage(TextChoices):
    """A request's status in one word. The stored `Status` knows nothing of approvals, cases or newer versions."""

    DRAFT = "draft", "Draft"
    PREPARING = "preparing", "Preparing the review"
    IN_REVIEW = "in_review", "In review"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    BEHIND = "behind", "Needs a rebase"
    BLOCKED = "blocked", "Blocked"
    READY = "ready", "Ready to merge"
    MERGED = "merged", "Merged"
    REJECTED = "rejected", "Rejected"
    WITHDRAWN = "withdrawn", "Withdrawn"


class Blocker(Shape):
    """One thing that keeps a change request from being merged."""

    code: Literal[
        "closed",
        "behind",
        "not_proposed",
        "no_change",
        "records",
        "changes_requested",
        "failing_case",
        "objection",
        "approval",
        "acknowledgement",
    ]
    message: str


class ReviewerState(TextChoices):
    AWAITED = "awaited", "Awaited"
    APPROVED = "approved", "Approved"
    REQUESTED_CHANGES = "requested_changes", "Requested changes"


class Reviewer(NamedTuple):
    """Somebody who is asked by name, with their decision on the current proposal."""

    user: User
    state: ReviewerState


class RequestStatus:
    """The status of one request at one moment. Each part is fetched when it is first needed."""

    def __init__(self, change: ChangeRequest, reader: User | None = None) -> None:
        """Without a `reader`, the scores of records are those that any member may see."""
        self.change, self.reader = change, reader

    @cached_property
    def attempt(self) -> Review | None:
        """The latest attempt to propose the request."""
        change = self.change
        attempt = Review.objects.select_related("job").filter(change=change).first()
        job = attempt.job if attempt and not change.proposal_id else None
        if job and job.status == JobStatus.SUCCEEDED and job.arguments["inputs"] == change.inputs:
            # The job ended just after the request was read, which would show neither its progress nor its proposal.
            change.refresh_from_db(fields=["status", "proposal"])
        return attempt

    @cached_property
    def review(self) -> Review | None:
        """The stored review of the request's current proposal, if it has one."""
        made = self.attempt and self.change.proposal_id and self.attempt.version_id == self.change.proposal_id
        return self.attempt if made else None

    @property
    def job(self) -> Job | None:
        """The job that is proposing the request as it now stands, or that tried to in vain."""
        job = self.attempt.job if self.attempt and self.change.is_open else None
        if job and job.status != JobStatus.SUCCEEDED and job.arguments["inputs"] == self.change.inputs:
            return job
        return None

    @cached_property
    def case_edits(self) -> list[AuditEntry]:
        return case_edits(self.change)

    @property
    def is_preparing(self) -> bool:
        return bool(self.job and self.job.is_active)

    @cached_property
    def missing(self) -> list[str]:
        """What keeps the request from being proposed."""
        return (self.obstacles or agreed(self.change).missing) if self.change.is_open and not self.review else []

    @cached_property
    def obstacles(self) -> list[str]:
        """Why an open request cannot learn from the records that it names, as when they have been deleted."""
        return learning_obstacles(self.change.base, self.change.operations) if self.change.is_open else []

    @cached_property
    def awaited(self) -> list[str]:
        """For each expert who has something left to do, a sentence that says what."""
        return [str(expert) for expert in statuses(self.change) if expert.is_awaited] if self.change.is_open else []

    @property
    def digest(self) -> str:
        return self.change.proposal.digest if self.change.proposal else ""

    @property
    def digests(self) -> set[str]:
        """The digests whose decisions hold: the proposal's, and earlier ones that differ from it only in layout."""
        return {self.digest, *(self.review.equivalent_digests if self.review else ())}

    @property
    def is_layout_only(self) -> bool:
        """Whether the proposal changes only positions and colours, and so needs no approval."""
        return bool(self.review and self.review.is_layout_only)

    @cached_property
    def consequences(self) -> ProposalConsequences | None:
        return ProposalConsequences.model_validate(self.review.findings) if self.review else None

    @property
    def to_acknowledge(self) -> str:
        return self.consequences.to_acknowledge if self.consequences else ""

    @cached_property
    def cases(self) -> list[CaseComparison]:
        return current_cases(self.change, self.review, self.case_revisions) if self.review else []

    @cached_property
    def records(self) -> list[SetComparison]:
        """The scores of the network's records before and after. Those that take long are pending, and never block."""
        if not (self.review and self.change.proposal):
            return []
        for_engineer = self.reader is not None and self.reader.pk in self.engineers
        return compare_scores(self.change.proposal, PAGE_SECONDS, for_engineer=for_engineer)

    @cached_property
    def case_revisions(self) -> set[tuple[int, int]]:
        """The id and the revision of each of the network's saved cases."""
        return set(self.change.network.cases.values_list("pk", "revision"))

    @cached_property
    def events(self) -> list[Event]:
        return list(self.change.events.select_related("actor", "reviewer"))

    @cached_property
    def engineers(self) -> set[int]:
        """The ids of the users who may act on the network's requests."""
        members = Membership.objects.filter(network=self.change.network_id, user__is_active=True)
        return set(members.filter(role__in=at_least(Role.ENGINEER)).values_list("user_id", flat=True))

    @cached_property
    def asked(self) -> list[User]:
        """Those who are asked by name to review it, and still may."""
        return [row.member.user for row in _asked_reviewers([self.change.pk])]

    @property
    def reviewers(self) -> list[Reviewer]:
        states = {event.actor_id: ReviewerState(event.act) for event in self.approvals + self.objections}
        return [Reviewer(user, states.get(user.pk, ReviewerState.AWAITED)) for user in self.asked]

    @cached_property
    def approvals(self) -> list[Event]:
        """The approvals that count: they name this proposal, and their makers have not asked for changes since."""
        return [e for e in self._latest_decisions(self.events) if e.act == Act.APPROVED and e.digest in self.digests]

    @cached_property
    def objections(self) -> list[Event]:
        """The requests for changes to this very proposal. Sending it again lifts none: only its maker's approval."""
        decisions = self._latest_decisions(event for event in self.events if event.digest in self.digests)
        return [event for event in decisions if event.act == Act.REQUESTED_CHANGES]

    def _latest_decisions(self, events: Iterable[Event]) -> list[Event]:
        """Each reviewer's last approval or request for changes. While it is open, only an engineer's counts."""
        latest = {event.actor_id: event for event in events if event.act in (Act.APPROVED, Act.REQUESTED_CHANGES)}
        latest.pop(self.change.author_id, None)
        return [event for person, event in latest.items() if not self.change.is_open or person in self.engineers]

    def waiver(self, case: CaseComparison) -> Event | None:
        waivers = (event for event in self.events if event.act == Act.WAIVED and event.digest in self.digests)
        return next((event for event in waivers if (event.case, event.case_revision) == (case.id, case.revision)), None)

    @cached_property
    def blockers(self) -> list[Blocker]:
        """All that keeps the request from being merged."""
        change = self.change
        if not change.is_open:
            return [Blocker(code="closed", message=f"This change request is {change.get_status_display().lower()}.")]
        found = [Blocker(code="records", message=obstacle) for obstacle in self.obstacles]
        if change.is_behind:
            versions = f"version {change.base.number}, and the network is at version {change.network.latest.number}"
            found.append(Blocker(code="behind", message=f"It was made for {versions}. Rebase it first."))
        if change.status == Status.CHANGES_REQUESTED:
            message = "Changes were requested. Make them, and send it for review again."
            return [*found, Blocker(code="changes_requested", message=message)]
        if not self.consequences:
            return [*found, Blocker(code="not_proposed", message="It has no proposed network yet.")]
        if self._changes_nothing:
            return [*found, Blocker(code="no_change", message="It changes nothing. Edit it, or withdraw it.")]
        found += self._failing_cases + self._awaited_approvals
        if self.to_acknowledge and not any(approval.acknowledged for approval in self.approvals):
            found.append(Blocker(code="acknowledgement", message=f"{self.to_acknowledge} That must be acknowledged."))
        return found

    @property
    def _changes_nothing(self) -> bool:
        return self.digest == self.change.base.digest

    @property
    def _failing_cases(self) -> list[Blocker]:
        advice = "Update the case, or waive it with a reason."
        failing = (case for case in self.cases if not case.after.passed and not self.waiver(case))
        return [Blocker(code="failing_case", message=f'The saved case "{c.name}" fails. {advice}') for c in failing]

    @property
    def _awaited_approvals(self) -> list[Blocker]:
        objection = "requested changes to this same proposal. Change it, or get their approval."
        found = [Blocker(code="objection", message=f"{event.actor} {objection}") for event in self.objections]
        if not found and len(self.engineers) > 1 and not (self.approvals or self.is_layout_only):
            return [Blocker(code="approval", message="An engineer other than its author must approve it.")]
        return found

    @cached_property
    def stage(self) -> Stage:
        """The status in one word. The saved cases are looked at last, since they may have to be run again."""
        change = self.change
        if not change.is_open:
            return Stage(change.status)
        if change.is_behind:
            return Stage.BEHIND
        if self.is_preparing:
            return Stage.PREPARING
        if change.status != Status.IN_REVIEW:
            return Stage(change.status)
        if self._changes_nothing or self.obstacles:
            return Stage.BLOCKED
        if self._awaited_approvals:
            return Stage.IN_REVIEW
        return Stage.BLOCKED if self._failing_cases else Stage.READY

    def awaits_review_by(self, user: User) -> bool:
        """Whether `user` may approve the proposal, and has not. A change of layout awaits only those who are named."""
        change = self.change
        if change.status != Status.IN_REVIEW or change.is_behind or self._changes_nothing:
            return False
        if self.is_layout_only and user not in (*self.asked, *(objection.actor for objection in self.objections)):
            return False
        return user.pk in self.engineers - {change.author_id, *(approval.actor_id for approval in self.approvals)}

    @property
    def address(self) -> str:
        """The page of the request's next step, or of its record."""
        change = self.change
        if self.stage in (Stage.DRAFT, Stage.BEHIND, Stage.WITHDRAWN):
            return change.get_absolute_url()
        return reverse("review:detail", args=[change.network_id, change.number])


def _asked_reviewers(changes: list[int]) -> Iterable[AskedReviewer]:
    may_review = {"member__role__in": at_least(Role.ENGINEER), "member__user__is_active": True}
    return AskedReviewer.objects.filter(change__in=changes, **may_review).select_related("member__user")


def statuses_of(changes: Iterable[ChangeRequest]) -> list[RequestStatus]:
    """The statuses of many requests, in a few queries for all of them. Read the requests with `listed_changes`."""
    by_pk = {change.pk: RequestStatus(change) for change in changes}
    still_open = [pk for pk, status in by_pk.items() if status.change.is_open]
    reviews = Review.objects.filter(change__in=still_open).select_related("job").defer("findings", "report")
    attempts = {review.change_id: review for review in reviews}
    networks: dict[object, RequestStatus] = {}
    for pk in still_open:
        status = by_pk[pk]
        status.attempt, status.events, status.asked = attempts.get(pk), [], []
        if status.change.status == Status.IN_REVIEW:
            first = networks.setdefault(status.change.network_id, status)
            status.engineers, status.case_revisions = first.engineers, first.case_revisions
    in_review = [pk for pk in still_open if by_pk[pk].change.status == Status.IN_REVIEW]
    for event in Event.objects.filter(change__in=in_review).exclude(digest="").select_related("actor"):
        by_pk[event.change_id].events.append(event)
    never_learning = ChangeRequest.objects.filter(pk__in=still_open).exclude(operations__icontains='"learn"')
    for pk in never_learning.values_list("pk", flat=True):
        by_pk[pk].obstacles = []
    for row in _asked_reviewers(still_open):
        by_pk[row.change_id].asked.append(row.member.user)
    return list(by_pk.values())
