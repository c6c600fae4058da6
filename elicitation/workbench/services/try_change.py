"""Tries a change request on some evidence: its base beside its proposal, or beside its provisional network.

Making a provisional network can take long, since it estimates, fits and plans the inference. That is an analysis,
done once for each state of the request. Each set of evidence then costs two queries.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.runner import Analysis, are_small
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.cached_plan import plan_on
from elicitation.core.comparison.side_by_side import SideBySide
from elicitation.core.plan import Plan, plan
from elicitation.core.provisional import completed, open_tables, provisional_network
from elicitation.core.questions.answers import Answers
from elicitation.panels.services.agreement import agreed
from groundwork.cache import CACHE
from groundwork.shapes import Json, Shape
from integration.core.reuse import needs_fit
from integration.tasks import fit_progress
from jobs.kinds import Progress
from jobs.models import Job
from networks.core.diff import lineage_between
from networks.core.formats.bayeskeep_json.network import network_json, read_json
from networks.core.inference import Evidence
from networks.core.inference.stored_plan import inference_plan_of
from networks.core.labels import distinctly_labelled
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.services.load_version import load

QUICK_QUESTIONS = 500
YET_TO_LEARN = "The tables have not learned from the records yet. They do when the request is sent for review."


@dataclass(frozen=True)
class Candidate:
    """The network that a request would give, with the one that it starts from."""

    before: Network
    after: Network
    lineage: Lineage
    provisional: Sequence[str] = ()
    """The tables of `after` that still have open questions."""
    is_yet_to_learn: bool = False

    def tried_on(self, evidence: Evidence | None, order: Sequence[str] | None, lazily: bool = False) -> SideBySide:
        found = SideBySide(self.before, self.after, self.lineage, evidence, order, self.provisional, lazily)
        if self.is_yet_to_learn:
            found.notes.insert(0, YET_TO_LEARN)
        return found


class Preparation(Shape):
    """The slow parts of a provisional network."""

    answers: dict[str, list[float]]
    """Given and estimated."""
    fitted: Json | None
    """The whole network, if it needed a fit."""
    inference_plan: str
    """In Base64."""


def candidate_of(change: ChangeRequest, wait: bool = False) -> Candidate | Job:
    """What the request would give as it now stands, or the job that is working that out, unless the caller will `wait`.

    Raises `Error` if there is no such network, as when its constraints conflict.
    """
    key = candidate_of, change.base_id, change.pk, change.inputs, change.proposal_id
    if known := CACHE.get(key):
        return known
    before, made, provisional = load(change.base), plan_on(change.base, change.operations), []
    if change.proposal:
        after = load(change.proposal)
    else:
        agreement = agreed(change)
        made, answers = agreement.plan, {**agreement.answers, **agreement.estimates.answers}
        stated = {"operations": change.operations, "confirmations": made.confirmations, "answers": answers}
        found = PREPARATION.run(change.base, wait=wait, is_slow=_is_slow(made, answers), **stated)
        if isinstance(found, Job):
            return found
        after = read_json(found.fitted).network if found.fitted else provisional_network(made, found.answers)
        after = replace(distinctly_labelled(after), inference_plan=b64decode(found.inference_plan))
        provisional = open_tables(made, answers)
    lineage = lineage_between(before, after, [made.working_copy.lineage])
    candidate = Candidate(before, after, lineage, provisional, bool(made.learning) and not change.proposal)
    CACHE.put(key, candidate)
    return candidate


def _is_slow(made: Plan, answers: Answers) -> bool:
    if made.count - len(answers) > QUICK_QUESTIONS or not are_small(made.base, made.working_copy.network):
        return True
    return _needs_fit(made, made.filled(answers))


def _needs_fit(made: Plan, source: Network) -> bool:
    return needs_fit(made.base, source, made.constraints, made.method)


def _prepare(
    base: Network, progress: Progress, operations: Any, confirmations: Any, answers: Answers, is_slow: bool
) -> Preparation:
    progress("Estimating the answers that are missing")
    made = plan(base, operations, confirmations)
    answers = completed(made, answers)
    network = provisional_network(made, answers, fit_progress(progress))
    progress("Planning the inference")
    return Preparation(
        answers={id: list(numbers) for id, numbers in answers.items()},
        fitted=network_json(network) if _needs_fit(made, network.source) else None,
        inference_plan=b64encode(inference_plan_of(network)).decode(),
    )


PREPARATION = Analysis(
    "prepare_trial", "Preparing the network to try", Preparation, _prepare, lambda base, is_slow, **_: not is_slow
)
