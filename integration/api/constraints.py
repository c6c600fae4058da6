"""The endpoints that read the accepted constraints and try others. Nothing here stores a constraint."""

from typing import Annotated, Any, Literal

from groundwork.api import Input, Reply, as_is
from integration import tasks
from integration.core.methods import METHODS
from jobs.api.jobs import Accepted, accepted
from networks.api.base import NetworkView
from networks.core.constraint_json import ConstraintShape, write_constraints
from networks.core.network import DEFAULT_METHOD
from networks.services.load_version import load

Constraints = Annotated[Any, as_is(list[ConstraintShape])]


class AcceptedConstraints(Reply):
    method: str
    constraints: Constraints
    added_nodes: list[str]


class Stated(Input):
    constraints: Constraints = []
    """Tried together with the accepted ones."""


class StatedWithMethod(Stated):
    method: Literal[*METHODS] = DEFAULT_METHOD  # type: ignore[valid-type]


class ConstraintsView(NetworkView):
    tag = "constraints"


class Listing(ConstraintsView):
    def get(self) -> AcceptedConstraints:
        """The latest version's constraints. To integrate or retire one, open a change request."""
        value = load(self.network.latest)
        constraints = write_constraints(value, value.constraints)
        return AcceptedConstraints(method=value.method, constraints=constraints, added_nodes=list(value.observed))


class Checking(ConstraintsView):
    def post(self, body: Stated) -> Accepted:
        """Runs INCIDENT and looks for conflicts.

        The job's result has `consistent` (R+), `inconsistent` (R-), `dependencies`, `conflict` and `compromise`.
        `studies` says how each study is weighed, and `arcs` offers arcs that could take the place of added nodes.
        """
        return accepted(tasks.start(tasks.CHECK, self.user, self.network, **dict(body)))


class Comparing(ConstraintsView):
    def post(self, body: Stated) -> Accepted:
        """Runs every method. The job's result has a row of scores, or a `failure`, for each."""
        return accepted(tasks.start(tasks.COMPARE, self.user, self.network, **dict(body)))


class Fitting(ConstraintsView):
    def post(self, body: StatedWithMethod) -> Accepted:
        """Runs one method, and keeps nothing. The job's result is the report that review would show."""
        return accepted(tasks.start(tasks.FIT, self.user, self.network, **dict(body)))
