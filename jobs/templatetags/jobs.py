"""The template filter that says whether a user may cancel a job."""

from django import template

from accounts.models import User
from jobs.models import Job
from jobs.services import allowed

register = template.Library()


@register.filter
def may_cancel(user: User, job: Job) -> bool:
    return user.is_authenticated and allowed(user, job, "cancel")
