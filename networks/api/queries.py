"""The endpoints that query or solve a version or a proposal. They change nothing, but are POSTs as evidence is JSON."""

from typing import Annotated, Any

from groundwork.api import Exact, Reply, as_is, optional
from groundwork.errors import Error
from networks.api.base import NetworkView, VersionOrProposal
from networks.api.shapes import QueryEvidence
from networks.core.inference import query, solve
from networks.models import Role
from networks.services.load_version import load


class DecisionOrder(VersionOrProposal):
    order: list[Exact] = optional()
    """The decisions, where the arcs leave their order open."""


class QueryRequest(DecisionOrder):
    evidence: Annotated[Any, as_is(QueryEvidence)] = optional()
    """For each node, its outcome, a list of those it may have, a number, or a weight for each outcome."""
    nodes: list[Exact] = optional()
    """By default, all chance nodes."""


class QueryResult(Reply):
    version: int | None
    """Null for a proposal."""
    probabilities: dict[str, dict[str, float]]


class PolicyRule(Reply):
    given: dict[str, str]
    """Only the observations that can alter the choice."""
    choice: str
    probability: float
    """How often this situation arises under the policy."""
    utilities: dict[str, float]
    """For each outcome, the expected sum of the utilities at stake."""
    margin: float | None
    """By how much the choice beats the next best. Null if there is no other."""


class Solution(Reply):
    version: int | None
    """Null for a proposal."""
    expected_utility: float
    policies: dict[str, list[PolicyRule]]
    """In the order of the decisions."""


class Querying(NetworkView):
    roles = {"POST": Role.VIEWER}

    def post(self, body: QueryRequest) -> QueryResult:
        """Each chance node's probabilities given the evidence. Decisions that are not set follow the best policy."""
        value = load(version := self.version_in(body))
        found = query(value, body.evidence, body.order)
        for name in (names := body.sent().get("nodes", found)):
            if value[name].name not in found:
                raise Error(f'"{name}" is not an ordinary chance node, so a query says nothing about it.')
        return QueryResult.of(version, version=version.number, probabilities={name: found[name] for name in names})


class Solving(NetworkView):
    roles = {"POST": Role.VIEWER}

    def post(self, body: DecisionOrder) -> Solution:
        """An influence diagram's best policy, and its expected utility."""
        best = solve(load(version := self.version_in(body)), body.order)
        return Solution.of(best, version=version.number, policies={name: best.rules(name) for name in best.policies})
