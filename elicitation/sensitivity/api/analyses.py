"""The endpoints of sensitivity. Those that take evidence are POSTs, because it is JSON, and they change nothing."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from analysis.core.information import Information
from analysis.core.steepest_entries import EntrySensitivity
from analysis.core.table_tornado import TableTornado
from analysis.core.tornado import TornadoBar
from elicitation.sensitivity.services.analyses import INFORMATION, STEEPEST, mends_on, table_tornado_on, tornado_on
from elicitation.sensitivity.services.asking_again import reassessing
from groundwork.api import Exact, Integer, Reply, as_is, optional
from groundwork.errors import Error
from groundwork.shapes import Json, Number
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import NetworkView, VersionOrProposal
from networks.api.shapes import QueryEvidence
from networks.core.inference.evidence import masks_of
from networks.core.targets import target_in
from networks.models import Role, Version
from networks.services.load_version import load
from networks.services.saved_cases import case_in
from networks.services.targets import targets_of

Limit = Annotated[Integer, Field(ge=1, le=1000)]


class TargetQuestion(VersionOrProposal):
    node: Exact = optional()
    """The target. By default, the first of the network's targets."""
    evidence: Annotated[Any, as_is(QueryEvidence)] = optional()
    order: list[Exact] = optional()
    """The decisions of an influence diagram, where the arcs leave their order open."""


class SensitivityQuestion(TargetQuestion):
    outcome: Exact
    limit: Limit = 50


class TornadoQuestion(TargetQuestion):
    outcome: Exact
    limit: Limit = 15
    odds: Annotated[Number, Field(ge=1, le=1e6)] = 2
    """In a row without an expert's range, an entry's odds are divided and multiplied by this."""
    margin: Annotated[Number, Field(ge=0, le=1)] = 0
    """In such a row, an entry moves by at least this either way."""


class MendChoice(VersionOrProposal):
    limit: Annotated[Integer, Field(ge=1, le=20)] = 5


@dataclass
class SteepestEntries:
    entries: list[EntrySensitivity]


class TornadoReply(Reply):
    probability: float
    bars: list[TornadoBar]
    """The widest first, and one for a row at most."""
    untried: int
    """How many entries would each need a refit or a new policy, and were left out as estimated to matter less."""
    operations: list[Json]
    """Those of a request that asks again about the rows that matter and were only imported, estimated or filled in."""


class PassingChange(Reply):
    node: str
    given: dict[str, str]
    outcome: str
    value: float
    to: float
    log_odds: float | None
    """The size of the change. It is null for one from or to 0 or 1."""
    probability: float
    """What the case's outcomes then come to."""
    breaks: list[str]
    """The other saved cases that pass now, and would fail."""
    operation: Json
    """What a change request needs to make the change."""


class PassingChanges(Reply):
    changes: list[PassingChange]


class AnalysisView(NetworkView):
    tag = "sensitivity"
    roles = {"POST": Role.VIEWER}

    def question_in(self, body: TargetQuestion) -> tuple[Version, dict[str, Any]]:
        """The version, and the arguments of the analysis. What is wrong with them is refused before any job starts."""
        value = load(version := self.version_in(body))
        if not (node := body.node or next(iter(targets_of(self.network, value)), "")):
            raise Error('Give the target as "node", since the network has no targets of its own.')
        masks_of(value, body.evidence)
        question = dict(body) | {"node": target_in(value, node).name}
        if "outcome" in question:
            value[node].index(question["outcome"])
        del question["version"]
        return version, question


class Derivatives(AnalysisView):
    def post(self, body: SensitivityQuestion, wait: bool) -> SteepestEntries | Accepted:
        """The entries by which the probability of the target's outcome has the largest derivatives, the steepest first.

        They are the entries of the source, and each derivative includes the refit to any constraints.
        """
        version, question = self.question_in(body)
        found = STEEPEST.run(version, wait=wait, **question)
        return accepted(found) if isinstance(found, Job) else SteepestEntries(found)


class Tornadoes(AnalysisView):
    def post(self, body: TornadoQuestion, wait: bool) -> TornadoReply | Accepted:
        """The rows over whose ranges that probability swings most. The experts' ranges are used where there are any.

        Each end of a bar is what that change of the source gives, after any refit and under the new best policy.
        """
        version, question = self.question_in(body)
        found = tornado_on(version, wait=wait, **question)
        if isinstance(found, Job):
            return accepted(found)
        return TornadoReply.of(found, operations=reassessing(found.doubtful))


class TableTornadoes(AnalysisView):
    def post(self, body: TornadoQuestion, wait: bool) -> TableTornado | Accepted:
        """The tables that move that probability most, when all the rows of one move together within their ranges."""
        version, question = self.question_in(body)
        found = table_tornado_on(version, wait=wait, **question)
        return accepted(found) if isinstance(found, Job) else found


class Observations(AnalysisView):
    def post(self, body: TargetQuestion, wait: bool) -> Information | Accepted:
        """How many bits observing each other node would tell about the target, and the target's entropy."""
        version, question = self.question_in(body)
        found = INFORMATION.run(version, wait=wait, **question)
        return accepted(found) if isinstance(found, Job) else found


class Mending(AnalysisView):
    def get(self, case_id: int, query: MendChoice, wait: bool) -> PassingChanges | Accepted:
        """The smallest changes of one row that would make a failing saved case pass. Each has been run."""
        found = mends_on(self.version_in(query), case_in(self.network, case_id), query.limit, wait)
        return accepted(found) if isinstance(found, Job) else PassingChanges(changes=list(map(PassingChange.of, found)))
