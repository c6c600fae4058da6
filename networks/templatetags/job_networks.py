"""The template filter that finds each job's network, since the `jobs` app knows only the networks' ids."""

from collections.abc import Iterable

from django import template

from accounts.models import User
from jobs.models import Job
from networks.models import Network
from networks.services.access import networks_of

register = template.Library()


@register.filter
def with_networks(jobs: Iterable[Job], user: User) -> list[tuple[Job, Network | None]]:
    """Each job with its network, if it has one of which `user` is a member."""
    ids = [job.network for job in jobs if job.network]
    networks = networks_of(user).in_bulk(ids)
    return [(job, networks.get(job.network) if job.network else None) for job in jobs]
