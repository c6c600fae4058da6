"""Cross-validates learning from a stored set of records, as a job.

For a version that has learned from the set, the request that did so is carried out again for each fold. For any other
version, the question is what learning would do now.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from analysis.core.learning.cross_validation import FOLDS, CrossValidation, cross_validate
from analysis.core.learning.learn import learn_all, unlearned
from analysis.core.records.records import Observed
from analysis.core.validation.scoring import Report, silent
from analysis.records.models import RecordSet
from analysis.records.services.access import for_its_readers
from analysis.records.services.disclosure import disclosed
from analysis.records.services.observations import DELETED, observed_on
from analysis.records.services.overlaps import learned_part
from analysis.records.services.scores import arguments_for
from analysis.runner import Analysis
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.learning import StoredLearner
from elicitation.core.operations.learning import Learn
from elicitation.core.plan import plan
from elicitation.panels.services.agreement import agreed
from elicitation.review.services.request_status import RequestStatus
from groundwork.errors import Error
from integration.core.fit import refit
from jobs.kinds import Progress
from jobs.models import Job
from networks.core.network import Network
from networks.models import Version


@dataclass(frozen=True)
class CrossValidated(CrossValidation):
    change: int | None
    """The number of the change request whose learning was repeated, if the version has learned from the records."""


def cross_validation_of(
    found: RecordSet,
    version: Version,
    targets: Sequence[str] = (),
    folds: int = FOLDS,
    wait: bool = False,
    for_engineer: bool = False,
) -> CrossValidated | Job:
    """Totals alone, which a viewer may see unless they would give away a few records."""
    arguments = arguments_for(found, version, targets)
    return CROSS_VALIDATION.run(version, wait=wait, folds=folds, for_engineer=for_engineer, **arguments)


def _cross_validate(
    network: Network, progress: Progress, records: str, on: str, targets: list[str], folds: int, **arguments: Any
) -> CrossValidated:
    if not (found := RecordSet.objects.defer("data").filter(pk=records).first()):
        raise Error(DELETED)
    base, change = Version.objects.get(pk=on), None
    if found.digest in network.learned_from:
        change, index = _request_that_learned(base, found.digest)
        agreement, base = agreed(change), change.base
        made, start = agreement.plan, agreement.plan.source(agreement.answers, agreement.fill)
        observed = observed_on(found, base, start)
    else:
        made, index = plan(network, [{"op": "learn", "records": records}]), 0
        start, observed = network.source, observed_on(found, base)

    def train(rest: Observed | None, report: Report = silent) -> Network:
        def learner(operation: Learn, source: Network) -> Network:
            if operation is not made.learning[index]:
                return StoredLearner(base, report)(operation, source)
            if rest is None:
                return source
            return learn_all(source, rest, [found.digest], operation.experience, operation.nodes, report).network

        return refit(made.base, made.learning_by(learner).learned(start), made.constraints, made.method)

    if later := [name for name in targets if network[name].key not in start.by_key]:
        raise Error(f'"{later[0]}" was added after the network had learned from these records.')
    names = [start.by_key[network[name].key].name for name in targets]
    untrained = train(None)
    observed = unlearned(observed, learned_part(found, observed, untrained))
    scores = cross_validate(untrained, train, observed, names, folds, progress)
    for side in () if arguments.get("for_engineer") else (scores.before, scores.after):
        disclosed(side, untrained, records)
    return CrossValidated(**vars(scores), change=change.number if change else None)


def _request_that_learned(version: Version, digest: str) -> tuple[ChangeRequest, int]:
    """The latest request behind a version that learned from these records, and which of its `learn` operations did."""
    changes, numbered = version.network.changes, version if version.number else version.parent
    assert numbered
    merged = changes.filter(proposal__number__lte=numbered.number)
    for change in (*changes.filter(proposal=version), *merged.order_by("-proposal__number")):
        if any(operation["op"] == "learn" for operation in change.operations):
            consequences = RequestStatus(change).consequences
            if digest in (digests := [each.digest for each in consequences.learning] if consequences else []):
                return change, digests.index(digest)
    raise Error("The network learned from these records before it was imported, so that cannot be repeated here.")


CROSS_VALIDATION = Analysis(
    "cross_validate", "Cross-validating", CrossValidated, _cross_validate, lambda *_, **__: False, for_its_readers
)
