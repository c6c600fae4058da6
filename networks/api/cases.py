"""The endpoints for saved cases, each of which comes with its result."""

from typing import Annotated, Any

from django.urls import reverse
from pydantic import WithJsonSchema

from groundwork.api import Created, From, Input, Page, Reply, Title
from groundwork.shapes import adapter
from networks.api.base import NetworkView, VersionOrProposal
from networks.api.shapes import Pair, QueryEvidence
from networks.core.case_json import CaseJson
from networks.models import SavedCase, Version
from networks.services import saved_cases


class CaseDefinition(Input, CaseJson):
    name: Title
    evidence: Annotated[dict[str, Any], WithJsonSchema(adapter(QueryEvidence).json_schema())] = {}
    """For each node, its outcome, a list of those it may have, a number, or a likelihood for each outcome."""


class CaseResult(Reply):
    """`evidence`, `target`, `outcomes` and `order` are null where the version lacks something that the case needs."""

    id: Annotated[int, From("saved.pk")]
    revision: Annotated[int, From("saved.revision")]
    name: Annotated[str, From("saved.name")]
    evidence: Annotated[dict[str, list[str | float] | dict[str, float]] | None, From("case.evidence")]
    target: Annotated[str | None, From("case.target")]
    outcomes: Annotated[list[str] | None, From("case.outcomes")]
    range: Annotated[Pair | None, From("saved.range")]
    order: Annotated[list[str] | None, From("case.order")]
    passed: Annotated[bool, From("verdict.passed")]
    probability: Annotated[float | None, From("verdict.probability")]
    """The total for the outcomes. For a decision, how often one of them is a best choice."""
    margin: Annotated[float | None, From("verdict.margin")]
    """For a decision, the least by which the expected choice beats the others. Negative where another is better."""
    reason: Annotated[str, From("verdict.reason")]
    """Why the case fails."""


def _run(version: Version, saved: SavedCase) -> CaseResult:
    return CaseResult.of(saved_cases.result_on(version, saved))


class Cases(NetworkView):
    def get(self, query: VersionOrProposal) -> Page[CaseResult]:
        """The network's cases, run on a version or a proposal."""
        version = self.version_in(query)
        return self.page(self.network.cases.all(), lambda saved: _run(version, saved))

    def post(self, body: CaseDefinition) -> Created[CaseResult]:
        """Saves a case in the names of the latest version. Every change request then runs it."""
        saved = saved_cases.save_case(self.user, self.network, body.case())
        self.headers["Location"] = reverse("api-case", args=[self.network.pk, saved.pk])
        return _run(self.network.latest, saved)


class OneCase(NetworkView):
    def find(self) -> None:
        super().find()
        self.saved = saved_cases.case_in(self.network, self.kwargs["case_id"])

    def get(self) -> CaseResult:
        """A saved case, run on the latest version."""
        return _run(self.network.latest, self.saved)

    def put(self, body: CaseDefinition, revision: int | None) -> CaseResult:
        """Replaces a saved case. Any waiver of it lapses."""
        saved = saved_cases.save_case(self.user, self.network, body.case(), self.saved, revision)
        return _run(self.network.latest, saved)

    def delete(self, revision: int | None) -> None:
        """Deletes a saved case."""
        saved_cases.delete_case(self.user, self.saved, revision)
