"""Sets the scores of a version or a proposal beside those of the version that it follows, for every set of records."""

from dataclasses import dataclass, field
from math import inf
from time import monotonic
from uuid import UUID

from analysis.core.validation.totals import Scores, TargetScores
from analysis.core.validation.worsening import ScoreChange, score_changes, worsenings
from analysis.records.models import RecordSet
from analysis.records.services.record_sets import possible_targets, sets_of, targets_for
from analysis.records.services.scores import scores_on
from groundwork.errors import Error
from jobs.models import Job
from networks.models import Version
from networks.services.load_version import load

PAGE_SECONDS = 0.1
"""A review that has spent this long on small sets leaves the rest pending, as it does all large ones."""


@dataclass(frozen=True)
class SetComparison:
    """The totals of one set of records, before and after a change."""

    id: UUID
    name: str
    records: int
    is_pending: bool = False
    """Whether they are still being worked out. Ask again shortly."""
    fraction: float | None = None
    """How much of that work is done."""
    refusal: str = ""
    """Why there are no scores."""
    changes: list[ScoreChange] = field(default_factory=list)
    worse: list[str] = field(default_factory=list)
    """In words, each loss that has risen noticeably."""
    before: Scores | None = None
    after: Scores | None = None

    @property
    def targets(self) -> list[tuple[TargetScores, TargetScores]]:
        """Each target's scores before and after, where there are both."""
        pairs = zip(self.before.targets, self.after.targets, strict=False) if self.before and self.after else ()
        return [(before, after) for before, after in pairs if before.cases and after.cases]


def compare_scores(
    version: Version, seconds: float = inf, wait: bool = False, for_engineer: bool = False
) -> list[SetComparison]:
    """Unless the caller will `wait`, long work goes to jobs, and no set is begun after `seconds`."""
    deadline = monotonic() + seconds
    if version.parent_id is None:
        raise Error("The first version has no earlier one to be compared with.")
    return [
        _compared(found, version, wait, for_engineer)
        if monotonic() < deadline
        else SetComparison(found.pk, found.name, found.count, True)
        for found in sets_of(version.network)
    ]


def _compared(found: RecordSet, version: Version, wait: bool, for_engineer: bool) -> SetComparison:
    assert version.parent
    named, then, now = (found.pk, found.name, found.count), load(version.parent), load(version)
    shared = [node.key for node in possible_targets([n.key for n in possible_targets(found.nodes, now)], then)]
    targets = targets_for(found.network, shared, found.targets, then)
    pairs = [(node.name, now.source.by_key[node.key].name) for node in targets]
    try:
        before = scores_on(found, version.parent, [old for old, _ in pairs], wait, for_engineer)
        after = scores_on(found, version, [new for _, new in pairs], wait, for_engineer)
    except Error as error:
        return SetComparison(*named, refusal=str(error))
    if isinstance(before, Job) or isinstance(after, Job):
        if errors := [side.error for side in (before, after) if isinstance(side, Job) and side.error]:
            return SetComparison(*named, refusal=errors[0]["message"])
        fraction = sum(side.fraction or 0 if isinstance(side, Job) else 1 for side in (before, after)) / 2
        return SetComparison(*named, is_pending=True, fraction=fraction)
    changes = score_changes(before, after, pairs, then.source.learned_from == now.source.learned_from)
    worse = [str(change) for change in worsenings(changes)]
    return SetComparison(*named, changes=changes, worse=worse, before=before, after=after)
