"""Where a change request stands. `Standing.blockers` is the one list of what keeps it from being merged."""

from functools import cached_property
from typing import Literal

from elicitation.answering.agreement import agreed
from elicitation.changes.models import ChangeRequest, Status
from elicitation.review.cases import CaseComparison, current_cases
from elicitation.review.findings import Findings
from elicitation.review.models import Act, Event, Review
from groundwork.shapes import Shape
from groundwork.wording import counted
from jobs.models import Job
from jobs.models import Status as JobStatus
from networks.models import Role
from networks.services.access import at_least


class Blocker(Shape):
    code: Literal[
        "closed",
        "behind",
        "not_proposed",
        "no_change",
        "changes_requested",
        "failing_case",
        "approval",
        "acknowledgement",
    ]
    message: str


class Standing:
    """A reading of the request at one moment. Most parts are fetched when they are first needed."""

    def __init__(self, change: ChangeRequest) -> None:
        self.change = change
        self.attempt = Review.objects.select_related("job").filter(change=change).first()
        job = self.attempt.job if self.attempt and not change.proposal_id else None
        if job and job.status == JobStatus.SUCCEEDED and job.arguments["inputs"] == change.inputs:
            # The job ended just after the request was read, which would show neither its progress nor its proposal.
            change.refresh_from_db(fields=["status", "proposal"])

    @cached_property
    def review(self) -> Review | None:
        """The attempt, if it made the request's proposal."""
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
    def missing(self) -> list[str]:
        """What keeps the request from being proposed."""
        return agreed(self.change).missing if self.change.is_open and not self.review else []

    @property
    def digest(self) -> str:
        return self.change.proposal.digest if self.change.proposal else ""

    @cached_property
    def findings(self) -> Findings | None:
        return Findings.model_validate(self.review.findings) if self.review else None

    @cached_property
    def cases(self) -> list[CaseComparison]:
        return current_cases(self.change, self.review) if self.review else []

    @cached_property
    def events(self) -> list[Event]:
        return list(self.change.events.select_related("actor"))

    @cached_property
    def engineers(self) -> set[int]:
        members = self.change.network.memberships.filter(role__in=at_least(Role.ENGINEER), user__is_active=True)
        return set(members.values_list("user_id", flat=True))

    @cached_property
    def approvals(self) -> list[Event]:
        """Each person's latest decision, if it approves this very network and, until it closes, they still may."""
        latest = {event.actor_id: event for event in self.events if event.act in (Act.APPROVED, Act.REQUESTED_CHANGES)}
        return [
            event
            for person, event in latest.items()
            if event.act == Act.APPROVED and event.digest == self.digest
            if person in self.engineers or not self.change.is_open
        ]

    def waiver(self, case: CaseComparison) -> Event | None:
        wanted = (Act.WAIVED, self.digest, case.id, case.revision)
        return next((e for e in self.events if (e.act, e.digest, e.case, e.case_revision) == wanted), None)

    @property
    def moves_answers(self) -> bool:
        return bool(self.findings and self.findings.moved_answers)

    @cached_property
    def blockers(self) -> list[Blocker]:
        change = self.change
        if not change.is_open:
            return [Blocker(code="closed", message=f"This change request is {change.get_status_display().lower()}.")]
        found = []
        if change.is_behind:
            versions = f"version {change.base.number}, and the network is at version {change.network.latest.number}"
            found.append(Blocker(code="behind", message=f"It was made for {versions}. Rebase it first."))
        if change.status == Status.CHANGES_REQUESTED:
            message = "Changes were requested. Make them, and send it for review again."
            return [*found, Blocker(code="changes_requested", message=message)]
        if not self.findings:
            return [*found, Blocker(code="not_proposed", message="It has no proposed network yet.")]
        if self.digest == change.base.digest:
            return [*found, Blocker(code="no_change", message="It changes nothing. Edit it, or withdraw it.")]

        for case in self.cases:
            if not case.after.passed and not self.waiver(case):
                message = f'The saved case "{case.name}" fails. Update the case, or waive it with a reason.'
                found.append(Blocker(code="failing_case", message=message))
        if len(self.engineers) > 1 and not self.approvals:
            found.append(Blocker(code="approval", message="An engineer other than its author must approve it."))
        if self.moves_answers and not any(approval.acknowledged for approval in self.approvals):
            moved = counted(len(self.findings.moved_answers), "answer")
            found.append(Blocker(code="acknowledgement", message=f"The fit moves {moved}, which must be acknowledged."))
        return found
