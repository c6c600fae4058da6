"""The rules for who may see and cancel a network's jobs. Each kind of job names one of them."""

from accounts.models import User
from jobs.kinds import Action
from jobs.models import Job
from networks.models import Role
from networks.services.access import has_role


def for_members(user: User, job: Job, action: Action) -> bool:
    """Any member of the network may see or cancel the job."""
    return _holds(user, job, Role.VIEWER)


def for_its_starter(user: User, job: Job, action: Action) -> bool:
    """Only the member who started the job may see or cancel it."""
    return job.user_id == user.pk and _holds(user, job, Role.VIEWER)


def never_cancelled(user: User, job: Job, action: Action) -> bool:
    """Any member may see the job and nobody may cancel it, since others may be waiting for it."""
    return action == "see" and _holds(user, job, Role.VIEWER)


def cancelled_by_engineers(user: User, job: Job, action: Action) -> bool:
    """Any member may see the job, and an engineer may cancel it."""
    return _holds(user, job, Role.ENGINEER if action == "cancel" else Role.VIEWER)


def _holds(user: User, job: Job, role: Role) -> bool:
    return job.network is not None and has_role(user, job.network, role)
