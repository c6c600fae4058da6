"""How to declare a kind of job. An app does so in its `tasks` module, which is imported at start-up.

    def check(job: Job, progress: Progress) -> Save:
        found = incident(...)                       # outside any transaction; job.arguments is JSON
        progress("Comparing", 0.5, {"sweep": 3})    # as often as you like; fraction and detail are optional

        def save() -> Done:                         # committed together with the job's status, or not at all
            report = Report.objects.create(...)
            return Done({"consistent": found.consistent}, report.get_absolute_url(), "What the check found")

        return save

    CHECK = register(Kind("check", "Checking constraints", check, allows))

Start one with `jobs.services.submit`, and show it with `{% include "jobs/progress.html" with job=job %}`. An `Error`
from either function fails the job with its message. The first may run more than once, so writing belongs in the second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol
from uuid import UUID

from accounts.models import User
from jobs.models import Job

Action = Literal["see", "cancel"]


class Progress(Protocol):
    """Tells whoever is waiting what the job is doing, and which fraction of the whole is done."""

    def __call__(self, message: str, fraction: float | None = None, detail: dict[str, Any] | None = None) -> None: ...


def step(progress: Progress, number: int, count: int) -> Progress:
    """The progress of one of `count` equal steps, numbered from 1. It says "3 of 6", and fills its share of the bar."""

    def report(message: str, fraction: float | None = None, detail: dict[str, Any] | None = None) -> None:
        progress(f"{number} of {count} · {message}", (number - 1 + (fraction or 0)) / count, detail)

    return report


@dataclass(frozen=True)
class Done:
    """What a job has made."""

    result: Any = None
    """JSON, for programs."""
    link: str = ""
    """The page that shows the result. Whoever is watching the job is taken there."""
    label: str = ""
    """What the list of jobs calls the result, such as "Change request #3"."""
    network: UUID | None = None
    """The network that the job has created, if it began without one."""


Save = Callable[[], Done]


@dataclass(frozen=True)
class Kind:
    """A kind of job. `name` is stored with each job, `title` is shown, and `allows` says who may see or cancel one."""

    name: str
    title: str
    run: Callable[[Job, Progress], Save]
    allows: Callable[[User, Job, Action], bool]


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.name] = kind
    return kind
