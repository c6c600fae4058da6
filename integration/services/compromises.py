"""Accepts a compromise: replaces conflicting constraints with the softened ones that a check has offered."""

from dataclasses import replace

from accounts.models import User
from groundwork.errors import Stale
from groundwork.shapes import Json
from integration import tasks
from integration.core.fit import with_restated
from integration.services.entered_constraints import as_stated, enter, entered_by
from jobs.models import Job
from networks.core.constraint_json import read_constraints
from networks.models import Network
from networks.services.load_version import load


def accept_compromise(user: User, network: Network, check: Job) -> list[Json]:
    """Enter the softened tables of the job `check` in place of the stated ones, and return what it did to each.

    An accepted constraint that is softened is entered too, and so restated when it is proposed.
    """
    entered, value = entered_by(user, network), load(network.latest)
    job = tasks.latest(tasks.CHECK, user, network, as_stated(network, entered))
    if not (job == check and check.result and (offered := check.result["compromise"])):
        raise Stale("Nothing was accepted: the constraints or the network have changed since that compromise.")
    names = {found["name"] for found in offered["softened"]}
    fitting = {found.id: found.constraint for found in entered if found.constraint}
    stated = {found.name: found for found in with_restated(value.constraints, list(fitting.values()))}
    softened = [
        replace(stated[found.name].softened(found.table), n=found.n)
        for found in read_constraints(value, offered["constraints"])
        if found.name in names
    ]
    enter(user, network, softened, [id for id, found in fitting.items() if found.name in names])
    return offered["softened"]
