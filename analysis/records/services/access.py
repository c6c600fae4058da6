"""The rules for who may see a job that reads records."""

from accounts.models import User
from jobs.kinds import Action
from jobs.models import Job
from networks.models import Role
from networks.services.access import has_role
from networks.services.job_access import never_cancelled


def for_engineers(user: User, job: Job, action: Action) -> bool:
    """Only engineers and owners may see the job, and only the one who started it may cancel it."""
    is_engineer = job.network is not None and has_role(user, job.network, Role.ENGINEER)
    return is_engineer and (action == "see" or job.user_id == user.pk)


def for_its_readers(user: User, job: Job, action: Action) -> bool:
    """Nobody may cancel a job of totals. Viewers see it only if it was not run for an engineer: see `disclosure`."""
    is_for_all = job.arguments.get("for_engineer") is False
    return never_cancelled(user, job, action) and (is_for_all or for_engineers(user, job, action))
