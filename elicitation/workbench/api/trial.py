"""The endpoint that tries a change request on evidence. It is a POST because evidence is JSON, and changes nothing."""

from typing import Annotated, Any

from elicitation.changes.api.base import ChangeView
from elicitation.core.comparison.side_by_side import Trial
from elicitation.workbench.services.try_change import candidate_of
from groundwork.api import Exact, Input, as_is, optional
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.shapes import QueryEvidence
from networks.models import Role


class TrialRequest(Input):
    evidence: Annotated[Any, as_is(QueryEvidence)] = optional()
    """As in a query, in the request's new names. A node or an outcome that it renames or removes keeps its old one."""
    order: list[Exact] = optional()
    """The decisions, where the arcs leave their order open."""


class Trying(ChangeView):
    roles = {"POST": Role.VIEWER}

    def post(self, body: TrialRequest, wait: bool) -> Trial | Accepted:
        """The probabilities given the evidence, before and after the change, even while answers are missing."""
        found = candidate_of(self.change, wait)
        return accepted(found) if isinstance(found, Job) else found.tried_on(body.evidence, body.order).trial()
