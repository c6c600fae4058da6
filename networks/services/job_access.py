"""Who may see and cancel a network's jobs. Each kind of job names one of these rules."""

from accounts.models import User
from jobs.kinds import Action
from jobs.models import Job
from networks.models import Role
from networks.services.access import has_role


def for_members(user: User, job: Job, action: Action) -> bool:
    return _holds(user, job, Role.VIEWER)


def for_its_starter(user: User, job: Job, action: Action) -> bool:
    return job.user_id == user.pk and _holds(user, job, Role.VIEWER)


def never_cancelled(user: User, job: Job, action: Action) -> bool:
    """For the system's own work, which any member may be waiting for."""
    return action == "see" and _holds(user, job, Role.VIEWER)


def cancelled_by_engineers(user: User, job: Job, action: Action) -> bool:
    return _holds(user, job, Role.ENGINEER if action == "cancel" else Role.VIEWER)


def _holds(user: User, job: Job, role: Role) -> bool:
    return job.network is not None and has_role(user, job.network, role)
