"""Jobs that try constraints on a version, and change nothing. A fit is kept only through a change request.

Each sees the version's accepted constraints together with the stated ones, which restate any of the same name.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from accounts.models import User
from groundwork.errors import Conflict, Error
from integration.core.compromise import compromise
from integration.core.fit import check, fit
from integration.core.incident import incident
from integration.core.methods import method_named
from integration.core.progress import Progress as Fitting
from integration.core.report import compare, findings, report
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import submit
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints
from networks.core.network import Network as NetworkValue
from networks.models import Network, Role, Version
from networks.services.access import require
from networks.services.job_access import for_its_starter
from networks.services.loading import load

Work = Callable[..., Any]


def start(kind: Kind, user: User, network: Network, constraints: Any, **options: str) -> Job:
    """Bad input is refused here, and not by the job."""
    require(user, network.pk, Role.ENGINEER)
    if not _together(load(network.latest), constraints):
        raise Error("There is no constraint to try. State at least one.")
    if "method" in options:
        method_named(options["method"])
    return submit(kind, user, _arguments(network, constraints) | options, network.pk)


def latest(kind: Kind, user: User, network: Network, constraints: Any) -> Job | None:
    """The user's latest job of this kind, if it was for these constraints and the latest version."""
    job = Job.objects.filter(kind=kind.name, user=user, network=network.pk).first()
    return job if job and job.arguments == _arguments(network, constraints) else None


def reporting(progress: Progress) -> Fitting:
    """A fit's progress as a job's."""

    def tell(stage: str, iteration: int, residual: float) -> None:
        figures = f": iteration {iteration:,}, {residual:.1e} from the targets" if iteration else ""
        progress(stage + figures, None, {"stage": stage, "iteration": iteration, "residual": residual})

    return tell


def _arguments(network: Network, constraints: Any) -> dict[str, Any]:
    return {"version": network.latest.number, "constraints": constraints}


def _together(value: NetworkValue, stated: Any) -> list[Constraint]:
    return list({found.name: found for found in (*value.constraints, *read_constraints(value, stated))}.values())


def _kind(name: str, title: str, work: Work) -> Kind:
    def run(job: Job, progress: Progress) -> Save:
        options = dict(job.arguments)
        version = Version.objects.filter(network=job.network, number=options.pop("version")).first()
        if version is None:
            raise Error("The network has been deleted.")
        value = load(version)
        result = work(
            value.source, _together(value, options.pop("constraints")), progress=reporting(progress), **options
        )
        return lambda: Done(result)

    return register(Kind(name, title, run, for_its_starter))


def _check(source: NetworkValue, constraints: list[Constraint], progress: Fitting) -> dict[str, Any]:
    found = findings(incident(source, constraints, progress)) | {"conflict": None, "compromise": None}
    try:
        check(source, constraints, progress)
    except Conflict as clash:
        found["conflict"] = {"message": str(clash), "constraints": clash.constraints, **clash.detail}
        with suppress(Conflict):  # Nothing can be saved of them, and the conflict says why.
            found["compromise"] = compromise(source, constraints, progress).as_json()
    return found


def _fit(source: NetworkValue, constraints: list[Constraint], method: str, progress: Fitting) -> dict[str, Any]:
    return report(fit(source, constraints, method, progress), progress)


CHECK = _kind("check", "Checking the constraints", _check)
COMPARE = _kind("compare", "Running every method", compare)
FIT = _kind("fit", "Fitting the constraints", _fit)
