"""Stores a network's saved cases, carries them through changes, and runs them on versions and on proposals."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.services import audit
from groundwork import revisions
from groundwork.cache import cached
from groundwork.errors import Error, Stale
from groundwork.shapes import Name, parse
from networks.core.inference.diagrams import is_order_open
from networks.core.lineage import Lineage
from networks.core.network import Network as NetworkValue
from networks.core.outcome_references import OutcomeReference, carried, reference_to
from networks.core.saved_cases import Case, Verdict, check_case, described, run
from networks.models import Network, Role, SavedCase, Version
from networks.services.access import require
from networks.services.load_version import load

EDITED, DELETED = "edited a saved case", "deleted a saved case"
"""The actions in the audit log, where reviews look for them."""

lineage_wanted = Signal()
"""Sent with a `proposal`. Its change request, which this app cannot import, answers with its `Lineage`."""


@dataclass(frozen=True)
class CaseResult:
    """The result of running one saved case on one network."""

    saved: SavedCase
    case: Case | None
    """In the names of the version that it ran on, unless it could not be carried there."""
    verdict: Verdict
    findings: Sequence[str] = ()
    expectation: str = ""
    """With `findings`, the case in words."""


def lineage_of(proposal: Version) -> Lineage:
    """How the request that made a proposal split and merged outcomes."""
    [(_, lineage)] = lineage_wanted.send(Version, proposal=proposal)
    return cast(Lineage, lineage)


def case_in(network: Network, case_id: int) -> SavedCase:
    return get_object_or_404(network.cases, pk=case_id)


def cases_after(base: Version, proposed: NetworkValue, lineage: Lineage) -> list[Case]:
    """The cases that can be carried from `base` to `proposed` by this `lineage`, in the names of `proposed`."""
    found = (_resolved(saved, _carried(saved, base, proposed, lineage), proposed) for saved in base.network.cases.all())
    return [case for case in found if isinstance(case, Case)]


def remains_of(version: Version, saved: SavedCase) -> Case:
    """The case without whatever `version` no longer has, as a start for mending it."""
    found: list[tuple[str, Any]] = []
    for reference in _references(saved):
        try:
            found.append(reference.remains_on(load(version)))
        except Error:
            found.append(("", ()))
    (target, outcomes), *evidence = found
    findings = {name: held for name, held in evidence if held}
    return Case(saved.name, findings, target, outcomes, saved.range, _order(saved, load(version)))


def case_on(version: Version, saved: SavedCase) -> Case | Error:
    """The case in the names of a version or of a proposal, or the reason why it cannot be carried there."""
    return _resolved(saved, _references_on(version, saved), load(version))


def result_on(version: Version, saved: SavedCase) -> CaseResult:
    return _result(saved, _references_on(version, saved), load(version), lambda case: _verdict(version, case))


def verdict_on_proposal(proposal: Version, case: Case) -> Verdict:
    """How a case in the latest version's names would fare on a proposal, if it were saved."""
    value = load(proposal.network.latest)
    check_case(case, value)
    return result_on(proposal, SavedCase(**_fields(case, value))).verdict


def results_on(version: Version) -> list[CaseResult]:
    return [result_on(version, saved) for saved in version.network.cases.all()]


def results_after(base: Version, proposed: NetworkValue, lineage: Lineage) -> list[CaseResult]:
    """Every case, carried through the change with this `lineage` that made `proposed` from `base`, and run there."""
    return [
        _result(saved, _carried(saved, base, proposed, lineage), proposed, lambda case: run(case, proposed))
        for saved in base.network.cases.all()
    ]


def carry_cases(base: Version, merged: Version, lineage: Lineage) -> None:
    """Updates the stored cases for a merge. Call it in that transaction, after `advance` has locked `save_case` out."""
    for saved in base.network.cases.all():
        references = _carried(saved, base, load(merged), lineage)
        if references != _references(saved):
            SavedCase.objects.filter(pk=saved.pk).update(**_stored(references))


def save_case(
    user: User, network: Network, case: Case, saved: SavedCase | None = None, revision: int | None = None
) -> SavedCase:
    """Add a case, or replace `saved`. It may fail today: that is how one states what a coming change must achieve."""
    require(user, network.pk, Role.ENGINEER)
    value = load(network.latest)
    parse(Name, case.name, "The name")
    check_case(case, value)
    fields = _fields(case, value)
    with _unique(case.name), transaction.atomic():
        _keep_merges_out(network)
        if saved is None:
            audit.record(user, "saved a case", case.name, network=network.pk)
            return network.cases.create(**fields)
        revisions.advance(saved, revision)
        audit.record(user, EDITED, _as_it_was(network.latest, saved), network=network.pk)
        network.cases.filter(pk=saved.pk).update(**fields)
        return network.cases.get(pk=saved.pk)


@transaction.atomic
def delete_case(user: User, saved: SavedCase, revision: int | None = None) -> None:
    require(user, saved.network_id, Role.ENGINEER)
    _keep_merges_out(saved.network)
    revisions.advance(saved, revision)
    audit.record(user, DELETED, _as_it_was(saved.network.latest, saved), network=saved.network_id)
    saved.delete()


def _as_it_was(latest: Version, saved: SavedCase) -> str:
    """A case's name and what it has expected so far, so that a reviewer can judge an edit of it."""
    if isinstance(case := case_on(latest, saved), Error):
        return f'"{saved.name}", which could not run.'
    findings, expectation = described(case, load(latest))
    given = f"given {'; '.join(findings)}, " if findings else ""
    return f'"{saved.name}", which said: {given}{expectation}.'


def _keep_merges_out(network: Network) -> None:
    """Locks the network until the transaction ends, since a merge meanwhile would neither run nor carry a new case."""
    if not Network.objects.filter(pk=network.pk, head=network.head).update(head=network.head):
        raise Stale("The network has just got a new version. Check the case against it, and then retry.")


@contextmanager
def _unique(name: str) -> Iterator[None]:
    try:
        yield
    except IntegrityError:
        raise Error(f'This network already has a saved case called "{name}". Choose another name.') from None


def _references(saved: SavedCase) -> list[OutcomeReference]:
    """The stored references to the case's target, and then to its findings."""
    return [OutcomeReference.model_validate(reference) for reference in (saved.target, *saved.evidence)]


def _references_on(version: Version, saved: SavedCase) -> list[OutcomeReference]:
    """Stored references are carried at a merge, so for a proposal they have yet to follow its splits and merges."""
    if version.number or not version.parent:
        return _references(saved)
    return _carried(saved, version.parent, load(version), lineage_of(version))


def _fields(case: Case, value: NetworkValue) -> dict[str, Any]:
    stated = [(case.target, case.outcomes), *case.evidence.items()]
    low, high = case.range or (None, None)
    fields = {"name": case.name, "low": low, "high": high, "order": [value[name].key for name in case.order]}
    return fields | _stored([reference_to(value[name], held) for name, held in stated])


def _stored(references: Sequence[OutcomeReference]) -> dict[str, Any]:
    target, *evidence = (reference.model_dump(mode="json") for reference in references)
    return {"target": target, "evidence": evidence}


def _carried(saved: SavedCase, base: Version, after: NetworkValue, lineage: Lineage) -> list[OutcomeReference]:
    return [carried(reference, load(base), after, lineage) for reference in _references(saved)]


def _resolved(saved: SavedCase, references: Sequence[OutcomeReference], network: NetworkValue) -> Case | Error:
    try:
        target, outcomes = references[0].outcomes_on(network)
        evidence = [reference.on(network) for reference in references[1:]]
    except Error as error:
        return error
    return Case(saved.name, dict(evidence), target, outcomes, saved.range, _order(saved, network))


def _order(saved: SavedCase, network: NetworkValue) -> tuple[str, ...]:
    """The names of the case's decisions that are still there. An order that the arcs have since settled prevails."""
    keys = saved.order if saved.order and is_order_open(network) else ()
    return tuple(network.by_key[key].name for key in keys if key in network.by_key)


def _result(
    saved: SavedCase, references: Sequence[OutcomeReference], network: NetworkValue, judge: Callable[[Case], Verdict]
) -> CaseResult:
    case = _resolved(saved, references, network)
    if isinstance(case, Error):
        return CaseResult(saved, None, Verdict(None, str(case)))
    return CaseResult(saved, case, judge(case), *described(case, network))


@cached(key=lambda version, case: (version.pk, repr(case)))
def _verdict(version: Version, case: Case) -> Verdict:
    return run(case, load(version))
