"""The points at the top of a review that need a reviewer's attention, each in one sentence.

To add one, yield it here, and give its section further down the page the id that the point names.
"""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.records.pages.attention import remark_on
from elicitation.core.comparison.consequences import Consequences
from elicitation.review.services.consequences import ProposalConsequences
from elicitation.review.services.request_status import RequestStatus
from groundwork.shapes import Json
from groundwork.wording import counted, quoted
from integration.templatetags.fits import beyond_limit


class Point(NamedTuple):
    words: str
    section: str = ""
    """The id of the section that says more."""
    tone: str = "warning"


def attention(found: Consequences, status: RequestStatus | None = None) -> list[Point]:
    """The weightiest first. A comparison of two versions has no `status`."""
    return [*(_of_request(status) if status else ()), *_of_consequences(found)]


def _of_request(status: RequestStatus) -> Iterator[Point]:
    if failing := [case.name for case in status.cases if not case.after.passed and not status.waiver(case)]:
        subject = "saved case fails" if len(failing) == 1 else "saved cases fail"
        yield Point(f"{len(failing):,} {subject}: {quoted(failing)}.", "cases", "error")
    if status.case_edits:
        yield Point("Saved cases were edited or deleted, which needs no approval.", "case-edits")
    if remark := remark_on(status.records):
        yield Point(remark.words, "records", remark.tone)
    if status.review and (report := status.review.report):
        if not report["met"]:
            yield Point("The constraints are not met.", "fit", "error")
        if beyond_limit(report):
            yield Point("The fit moves the network much further than its constraints need.", "fit")
        yield from _of_studies(report.get("studies", []))
        if names := dict.fromkeys(name for offer in report.get("arcs", []) for name in offer["constraints"]):
            yield Point(f"New arcs could hold {quoted(names)} without an added node.", "fit", "info")


def _of_studies(studies: list[Json]) -> Iterator[Point]:
    for kind, words, tone in (
        ("network", "Further from the network than chance explains: {}.", "warning"),
        ("study", "Further from other constraints than chance explains: {}.", "warning"),
        ("chance", "A dependency in {} may be chance.", "info"),
    ):
        if names := [study["name"] for study in studies if any(said["kind"] == kind for said in study["remarks"])]:
            yield Point(words.format(quoted(names)), "fit", tone)


def _of_consequences(found: Consequences) -> Iterator[Point]:
    if found.policy and found.policy.warning:
        yield Point(found.policy.warning, "policy")
    if found.moved_answers:
        yield Point(f"The fit moves {counted(len(found.moved_answers), 'answer')} that experts gave.", "moved-answers")
    if rows := sum(table.not_assessed for table in found.fillers):
        yield Point(f"Nobody has assessed {counted(rows, 'row')}. Queries that depend on one are refused.", "fillers")
    if rows := sum(min(t.accepted, max(t.accepted + t.not_assessed - t.before, 0)) for t in found.fillers):
        yield Point(f"Fillers stand in for {counted(rows, 'more row')}.", "fillers")
    if isinstance(found, ProposalConsequences):
        yield from _of_proposal(found)
    yield from map(Point, found.notes)


def _of_proposal(found: ProposalConsequences) -> Iterator[Point]:
    for learned in found.learning:
        if learned.impossible:
            ruled_out = counted(learned.impossible, "record")
            yield Point(f'A zero rules out {ruled_out} of "{learned.name}", which could not be used.', "learning")
        if not learned.has_converged:
            yield Point(f'Learning from "{learned.name}" stopped before it had converged.', "learning")
        yield Point(f'It learns from "{learned.name}", so their scores flatter it. Cross-validate.', "learning", "info")
    if found.reversals:
        yield Point("Some rows go against the direction of an influence.", "reversals")
    if found.estimates:
        rows, tables = sum(table.estimated for table in found.estimates), quoted(t.title for t in found.estimates)
        yield Point(f"Estimates stand in for {counted(rows, 'row')} of {tables}.", "estimates")
    if found.losses:
        first, *others = found.losses
        more = f" Something is also lost in {counted(len(others), 'more operation')}." if others else ""
        yield Point(f"Not exact. {first.words}{more}")
