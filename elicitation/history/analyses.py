"""What history works out by inference on a whole network: the needless arcs, and the consequences between versions.

A page gets a small network's at once. For a large one it gets a job, whose result then serves everyone for a day.
"""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from elicitation.core.consequences import Consequences, consequences
from elicitation.core.needless_arcs import ArcWorth, needless_arcs
from elicitation.review.comparison import Comparison
from groundwork.cache import cached
from groundwork.errors import Error
from jobs.chores import chore
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job, Status
from jobs.services import awaited, latest
from networks.models import Version
from networks.services.job_access import never_cancelled
from networks.services.loading import load

# Within these, planning and inference take well under 300 ms, which is not worth a wait for a job.
AT_ONCE_NODES = 300
AT_ONCE_ENTRIES = 15_000
KEPT = timedelta(days=1)


@cached(key=lambda version: version.pk)
def ranked_arcs(version: Version) -> list[ArcWorth]:
    return needless_arcs(load(version))


def arcs_or_job(version: Version) -> list[ArcWorth] | Job:
    if _is_small(version):
        return ranked_arcs(version)
    job = _job(RANK, version)
    return [ArcWorth(**arc) for arc in job.result] if job.status == Status.SUCCEEDED else job


def consequences_or_job(comparison: Comparison) -> Consequences | Job:
    if _is_small(comparison.before) and _is_small(comparison.after):
        return comparison.consequences
    job = _job(COMPARE, comparison.before, comparison.after)
    return Consequences.model_validate(job.result, strict=False) if job.status == Status.SUCCEEDED else job


def _is_small(version: Version) -> bool:
    return version.node_count <= AT_ONCE_NODES and sum(node.table.size for node in load(version)) <= AT_ONCE_ENTRIES


def _job(kind: Kind, *versions: Version) -> Job:
    ids = [str(version.pk) for version in versions]
    key = " ".join(ids)
    job = latest(kind, key)
    if job and job.status == Status.SUCCEEDED:
        return job
    return awaited(kind, key, {"versions": ids}, versions[0].network_id)


def _versions(job: Job) -> list[Version]:
    try:
        return [Version.objects.select_related("network").get(pk=pk) for pk in job.arguments["versions"]]
    except Version.DoesNotExist:
        raise Error("The network has been deleted.") from None


def _rank(job: Job, progress: Progress) -> Save:
    progress("Working out what removing each arc would lose")
    arcs = [asdict(arc) for arc in ranked_arcs(*_versions(job))]
    return lambda: Done(arcs)


def _compare(job: Job, progress: Progress) -> Save:
    before, after = map(load, _versions(job))
    found = consequences(before, after, progress).model_dump(mode="json")
    return lambda: Done(found)


RANK = register(Kind("rank_arcs", "Ranking the arcs", _rank, never_cancelled))
COMPARE = register(Kind("compare_versions", "Working out the consequences", _compare, never_cancelled))


@chore
def forget_old_analyses() -> None:
    Job.objects.filter(kind__in=[RANK.name, COMPARE.name], finished__lt=timezone.now() - KEPT).delete()
