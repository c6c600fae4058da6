"""A change request as JSON."""

from typing import Annotated, Any
from uuid import UUID

from elicitation.changes.models import Status
from elicitation.changes.services.cached_plan import plan_on
from elicitation.core.operations import Operation
from elicitation.drafting.services.cost import RequestCost, cost_of
from elicitation.review.services.request_status import RequestStatus, Stage
from groundwork.api import From, Reply, Time, as_is

Operations = Annotated[Any, as_is(list[Operation])]


class ChangeSummary(Reply):
    network: Annotated[UUID, From("network_id")]
    number: int
    title: str
    status: Status
    created_at: Time
    updated_at: Time
    author: Annotated[str, From("author.username")]
    base: Annotated[int, From("base.number")]
    """The version that it changes."""
    is_behind: bool
    """Whether it must be rebased before it can merge."""
    stage: Annotated[Stage, From(lambda change: RequestStatus(change).stage)]
    """The status that the pages show."""


class ChangeDetails(ChangeSummary):
    reason: str
    revision: int
    operations: Operations
    cost: Annotated[RequestCost, From(lambda change: cost_of(plan_on(change.base, change.operations)))]
    """The numbers that an expert must give."""


def summary_of(status: RequestStatus) -> ChangeSummary:
    """For lists, whose statuses are fetched together to save a few queries for each request."""
    return ChangeSummary.of(status.change, stage=status.stage)
