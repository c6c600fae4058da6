"""Finds the networks that jobs belong to. The `jobs` app lies below this one, and knows only their ids."""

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
    networks = {
        found.pk: found for found in networks_of(user).filter(pk__in=[job.network for job in jobs if job.network])
    }
    return [(job, networks.get(job.network) if job.network else None) for job in jobs]
