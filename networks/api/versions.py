"""The endpoints that read a version: its nodes, the rows of its tables, and its files."""

from typing import Annotated, Literal

from django.http import HttpResponseBase
from pydantic import Field
from pydantic_core import from_json

from groundwork.api import Download, Exact, Filled, Flag, From, Page, Reply, Sent, Time, optional
from groundwork.downloads import download, streamed
from groundwork.errors import Error
from groundwork.shapes import parse
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import NetworkView, VersionOrProposal
from networks.api.shapes import ImportNote, Pair
from networks.core.formats import left_out
from networks.core.formats.bayeskeep_json.network import NetworkShape
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin
from networks.core.rows import matching_rows, unassessed_rows
from networks.core.spreadsheets import MEDIA_TYPES
from networks.services import downloads
from networks.services.access import version_of
from networks.services.cases_in_files import export_chunks
from networks.services.load_version import load

NetworkJson = Annotated[HttpResponseBase, Sent(200, NetworkShape)]


class VersionSummary(Reply):
    number: int
    author: Annotated[str, From("author.username")]
    message: str
    created_at: Time
    node_count: int
    method: str
    digest: str
    """A hash of the whole content, which approvals name."""
    import_report: list[ImportNote]


class NodeSummary(Reply):
    name: str
    title: str
    description: str
    kind: Kind
    outcomes: list[str]
    outcome_titles: list[str]
    parents: list[str]
    children: list[str]
    position: Pair | None
    weights: list[float] | None
    """Of the parents, in a weighted sum."""
    expression: str
    """The formula of a utility that has one. It calls the parents `x0`, `x1` and so on."""
    row_count: int
    constraints: list[str]
    """The names of those that mention the node."""


class TableRow(Reply):
    node: Annotated[str, From("node.name")]
    row: Annotated[int, From("index")]
    """Counts from 0, with the last parent fastest."""
    given: dict[str, str]
    numbers: list[float]
    """One for each outcome, or the one utility."""
    origins: Annotated[
        list[str],
        From(lambda row: [entry.origin.label for entry in row.entries]),
        Field(description=", ".join(f"`{origin.label}`" for origin in Origin)),
    ]
    versions: Annotated[list[int], From(lambda row: [entry.version for entry in row.entries])]
    """The number of the version that set each entry, or 0 if it is the proposal itself."""
    source_numbers: Annotated[list[float] | None, From("source")]
    """Before the fit, where they differ."""
    experience: float
    """The number of cases behind the row, or 0 for none."""


class NodeChoice(VersionOrProposal):
    node: Exact = optional()
    """Only the node of this name."""


class RowChoice(VersionOrProposal):
    node: Exact
    given: Filled = "{}"
    """Only rows with these outcomes of parents, as JSON: `{"smoke": "yes"}`."""


class FileChoice(VersionOrProposal):
    format: Literal[*downloads.TYPES] = "json"  # type: ignore[valid-type]
    """CSV and XLSX hold the tables."""
    node: Exact = optional()
    """In CSV or XLSX, only this node's table."""
    unfolded: Flag = False
    """Write added nodes as they are, for the other tool to observe."""


class Versions(NetworkView):
    def get(self) -> Page[VersionSummary]:
        """Newest first."""
        merged = self.network.versions.filter(number__isnull=False)
        return self.page(merged.select_related("author").order_by("-number"), VersionSummary.of)


class OneVersion(NetworkView):
    def get(self, number: int) -> VersionSummary:
        """Who made a version and when, with its import report."""
        return VersionSummary.of(version_of(self.network, number))


class VersionNetwork(NetworkView):
    def get(self, number: int) -> NetworkJson:
        """The whole network in the format `bayeskeep/1`."""
        version = version_of(self.network, number)
        return streamed(export_chunks(version, "json"), "application/json")


class Nodes(NetworkView):
    def get(self, query: NodeChoice) -> Page[NodeSummary]:
        """The nodes without their tables. Added nodes are left out."""
        value = load(self.version_in(query))
        nodes = [value.source[query.node]] if query.node else list(value.source)
        return self.page(nodes, lambda node: _summary(value, node))


class TableRows(NetworkView):
    def get(self, query: RowChoice) -> Page[TableRow]:
        """The rows of a node's fitted table, with where each entry came from."""
        try:
            given = parse(dict[str, str], from_json(query.given), '"given"')
        except ValueError:
            raise Error('"given" should be JSON, such as {"smoke": "yes"}.') from None
        return self.page(matching_rows(load(self.version_in(query)), query.node, given), TableRow.of)


class UnassessedRows(NetworkView):
    def get(self, query: VersionOrProposal) -> Page[TableRow]:
        """The rows that hold a filler. The operations `reassess` and `accept_fillers` settle them."""
        return self.page(unassessed_rows(load(self.version_in(query))), TableRow.of)


class VersionFile(NetworkView):
    def get(self, query: FileChoice, wait: bool) -> NetworkJson | Download | Accepted:
        """A version as a file, which records that version so that it can come back.

        The header `BayesKeep-Left-Out` lists what the version has and the format cannot hold, such as `colours, units`.
        """
        version, wanted = self.version_in(query), downloads.Wanted(query.format, query.node or "", query.unfolded)
        found = downloads.version_file(version, wanted, wait)
        response = accepted(found) if isinstance(found, Job) else download(*found)
        if wanted.format not in MEDIA_TYPES and (lacking := left_out(load(version), wanted.format)):
            response["BayesKeep-Left-Out"] = ", ".join(each.what for each in lacking)
        return response


def _summary(network: Network, node: Node) -> NodeSummary:
    return NodeSummary.of(
        node,
        children=network.source.children[node.name],
        row_count=len(node.rows),
        constraints=[constraint.name for constraint in network.constraints if node.name in constraint.axes],
    )
