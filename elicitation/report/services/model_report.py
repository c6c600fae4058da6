"""Gathers what the server knows of a version or a proposal, and writes its report."""

from collections.abc import Iterator

import numpy as np
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from analysis.core.validation.totals import Scores, scored
from analysis.records.services.disclosure import disclosed
from analysis.records.services.observations import observed_on
from analysis.records.services.scores import arguments_for, totals_for
from elicitation.assignments.models import Answer, Confirmation
from elicitation.report.core.document import document
from elicitation.report.core.subject import RunCase, Subject
from elicitation.report.services.experts_section import experts_section
from elicitation.report.services.history_section import history_section
from elicitation.report.services.names import expert_names
from elicitation.sensitivity.services.expert_ranges import ranges_on
from groundwork.errors import Error
from jobs.kinds import Progress, step
from networks.core.node import stamps_of
from networks.core.origins import versions_of
from networks.models import Version
from networks.services.load_version import load
from networks.services.saved_cases import results_on
from networks.services.targets import targets_of


def model_report(version: Version, named: bool, progress: Progress) -> bytes:
    network, value = version.network, load(version)
    if not version.number and not hasattr(version, "change"):
        raise Error("This proposal has been replaced. Send its change request for review again.")
    base = version.number or (version.parent and version.parent.number) or 0
    line = network.versions.filter(Q(number__lte=base) | Q(pk=version.pk)).order_by(F("number").desc(nulls_first=True))
    answers = Answer.objects.filter(question__edition__assignment__change=OuterRef("pk"))
    replies = Confirmation.objects.filter(assignment__change=OuterRef("pk"))
    asked = network.changes.filter(Exists(answers) | Exists(replies), proposal__in=line)
    asked = asked.select_related("base__network", "proposal").order_by(F("proposal__number").asc(nulls_last=True))
    merged = network.changes.filter(proposal__number__lte=base).values_list("proposal__number", "restores")
    restores = {number: restored for number, restored in merged if number and restored}
    standing = _standing(version, restores)
    experts = experts_section(list(asked), standing, expert_names(network, named), step(progress, 1, 4))
    step(progress, 2, 4)("Running the saved cases")
    subject = Subject(
        value,
        targets=targets_of(network, value),
        cases=[RunCase(result.saved.name, result.case, result.verdict) for result in results_on(version)],
        scores=list(_scores(version, step(progress, 3, 4))),
        ranges=ranges_on(version),
        restores=restores,
        facts=[
            (
                "Version",
                str(version.number or f"Proposed in change request {version.change.number}, on version {base}"),
            ),
            ("Digest", version.digest[:16]),
            ("Written", str(timezone.localdate())),
        ],
        caveats=_caveats(version),
        experts=experts,
        history=history_section(line),
    )
    return document(subject, step(progress, 4, 4))


def _standing(version: Version, restores: dict[int, int]) -> set[int]:
    """The numbers of the versions that set entries of this one, or entries that a revert may have brought back."""
    found = set(versions_of(np.unique(stamps_of(load(version).source))).tolist())
    return found | set(range(1 + max((restores[number] for number in found & restores.keys()), default=0)))


def _caveats(version: Version) -> list[str]:
    if not version.number:
        return ["This is a proposal, which has not been merged."]
    latest = version.network.latest.number
    older = f"The latest version is {latest}. The purpose, targets, saved cases and records are those of today."
    return [older] * (version.number != latest)


def _scores(version: Version, progress: Progress) -> Iterator[tuple[str, Scores | str]]:
    for found in version.network.record_sets.defer("data").select_related("version"):
        try:
            asked = arguments_for(found, version, ())
            each = scored(load(version), observed_on(found, version), asked["targets"], progress)
            yield found.name, disclosed(totals_for(each, **asked), each.network, found.pk)
        except Error as error:
            yield found.name, str(error)
