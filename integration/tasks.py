"""The jobs that check constraints, try a fit and compare the methods, without changing the network.

A fit becomes part of a network only through a change request.

Each sees the version's accepted constraints together with the stated ones, which restate any of the same name.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.urls import reverse

from accounts.models import User
from groundwork.errors import Conflict, Error
from integration.core.conflicts.compromise import compromise
from integration.core.fit import check, fit, with_restated
from integration.core.incident import incident
from integration.core.methods import METHODS, Nodes, method_named
from integration.core.progress import Progress as Fitting
from integration.core.reporting.report import advice, compare, incident_json, report
from integration.services.sheets import reading_kind
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import submit
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints
from networks.core.network import DEFAULT_METHOD
from networks.core.network import Network as NetworkValue
from networks.models import Network, Role, Version
from networks.services.access import require
from networks.services.job_access import for_its_starter
from networks.services.load_version import load

Work = Callable[..., Any]


def start(kind: Kind, user: User, network: Network, constraints: Any, **options: str) -> Job:
    """Start a job that tries `constraints`, which are JSON, on the latest version. Bad input is refused at once."""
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


def fit_progress(progress: Progress, fraction: float | None = None) -> Fitting:
    """The callback through which a fit reports its progress to a job."""

    def tell(stage: str, iteration: int, residual: float) -> None:
        figures = f": iteration {iteration:,}, {residual:.1e} from the constraints" if iteration else ""
        progress(stage + figures, fraction, {"stage": stage, "iteration": iteration, "residual": residual})

    return tell


def _arguments(network: Network, constraints: Any) -> dict[str, Any]:
    return {"version": network.latest.number, "constraints": constraints}


def _together(value: NetworkValue, stated: Any) -> list[Constraint]:
    return with_restated(value.constraints, read_constraints(value, stated))


def _network_of(job: Job) -> NetworkValue:
    version = Version.objects.filter(network=job.network, number=job.arguments["version"]).first()
    if version is None:
        raise Error("The network has been deleted.")
    return load(version)


def _kind(name: str, title: str, work: Work, label: str = "") -> Kind:
    """A kind of job that calls `work`. With a `label`, its result is shown on the Constraints tab."""

    def run(job: Job, progress: Progress) -> Save:
        value = _network_of(job)
        options = {key: option for key, option in job.arguments.items() if key not in ("version", "constraints")}
        result = work(value, _together(value, job.arguments["constraints"]), progress, **options)
        link = reverse("integration:constraints", args=[job.network]) if label else ""
        return lambda: Done(result, link, label)

    return register(Kind(name, title, run, for_its_starter))


def _check(value: NetworkValue, constraints: list[Constraint], job_progress: Progress) -> dict[str, Any]:
    """Where there are studies to weigh or nodes to replace by arcs, this fits by a method that changes tables."""
    source, progress = value.source, fit_progress(job_progress)
    method = value.method if value.method in METHODS and METHODS[value.method].nodes is Nodes.NEEDED else DEFAULT_METHOD
    sorted_out = incident(source, constraints, progress)
    found = incident_json(sorted_out)
    found.update(conflict=None, compromise=None, studies=[], arcs=[], method=method)
    try:
        if sorted_out.inconsistent or value.observed or any(constraint.is_study for constraint in constraints):
            found |= advice(fit(source, constraints, method, progress), sorted_out, progress)
        else:
            check(source, constraints, progress)
    except Conflict as conflict:
        found["conflict"] = {"message": str(conflict), "constraints": conflict.constraints, **conflict.detail}
        with suppress(Conflict):  # Nothing can be saved of them, and the conflict says why.
            found["compromise"] = compromise(source, constraints, progress).as_json()
    return found


def _compare(value: NetworkValue, constraints: list[Constraint], progress: Progress) -> list[dict[str, Any]]:
    """Run every method. Each stage begins with its method's title, which tells how full the job's bar is."""

    def tell(stage: str, iteration: int, residual: float) -> None:
        done = next(n for n, method in enumerate(METHODS.values()) if stage.startswith(f"{method.title},"))
        fit_progress(progress, done / len(METHODS))(stage, iteration, residual)

    return compare(value.source, constraints, tell)


def _fit(value: NetworkValue, constraints: list[Constraint], progress: Progress, method: str) -> dict[str, Any]:
    return report(fit(value.source, constraints, method, fit_progress(progress)), fit_progress(progress))


CHECK = _kind("check", "Checking the constraints", _check, "What the check found")
COMPARE = _kind("compare", "Running every method", _compare, "Comparison of the methods")
FIT = _kind("fit", "Fitting the constraints", _fit)
READ_SHEET = reading_kind("constraint sheet", _network_of)
