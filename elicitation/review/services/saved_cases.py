"""Runs the network's saved cases before and after a change request, for its review.

Cases belong to the network and may be edited during a review, so the stored results are used only while
they are for the very cases that the network has. Once the request is closed they are its record.
"""

from accounts.models import AuditEntry
from accounts.services import audit
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.review.models import Review
from groundwork.shapes import Shape
from networks.core.network import Network as NetworkValue
from networks.services.load_version import load
from networks.services.saved_cases import DELETED, EDITED, results_after, results_on


class CaseVerdict(Shape):
    probability: float | None
    passed: bool
    reason: str
    margin: float | None = None
    """For a case that expects a decision, the least by which that choice beats the others."""


class CaseComparison(Shape):
    id: int
    revision: int
    name: str
    findings: list[str]
    expectation: str
    """With `findings`, the case in words."""
    before: CaseVerdict
    after: CaseVerdict


def compare_cases(change: ChangeRequest, proposed: NetworkValue) -> list[CaseComparison]:
    before = {result.saved.pk: result for result in results_on(change.base)}
    return [
        CaseComparison(
            id=result.saved.pk,
            revision=result.saved.revision,
            name=result.saved.name,
            findings=list(result.findings),
            expectation=result.expectation,
            before=CaseVerdict.model_validate(before.get(result.saved.pk, result).verdict, from_attributes=True),
            after=CaseVerdict.model_validate(result.verdict, from_attributes=True),
        )
        for result in results_after(change.base, proposed, plan_on(change.base, change.operations).working_copy.lineage)
    ]


def current_cases(change: ChangeRequest, review: Review, revisions: set[tuple[int, int]]) -> list[CaseComparison]:
    """The stored results if they are for these ids and revisions of cases, and otherwise fresh ones."""
    assert change.proposal
    stored = [CaseComparison.model_validate(case) for case in review.cases]
    if not change.is_open or {(case.id, case.revision) for case in stored} == revisions:
        return stored
    cases = compare_cases(change, load(change.proposal))
    Review.objects.filter(pk=review.pk, version=change.proposal, version__number=None).update(cases=cases)
    return cases


def case_edits(change: ChangeRequest) -> list[AuditEntry]:
    """The edits and deletions of saved cases that a request's reviewers should know of, oldest first.

    They need no approval, and can lift a block. They count from the base version on, since a case can be edited before
    the request that it would block is opened, or from the opening if a rebase has made the base newer than that.
    """
    since = min(change.base.created_at, change.created_at)
    edits = audit.of_network(change.network_id).filter(action__in=(EDITED, DELETED), time__gte=since)
    return list((edits if change.is_open else edits.filter(time__lte=change.updated_at)).order_by("pk"))
