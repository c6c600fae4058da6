"""All that a report is written from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from propcache import cached_property

from analysis.core.ranges import Ranges
from analysis.core.validation.totals import Scores
from elicitation.report.core.markup import Section
from networks.core.drawing.on_paper import nearest
from networks.core.inference.diagrams import decisions_of, is_order_open
from networks.core.network import Network
from networks.core.node import Kind
from networks.core.saved_cases import Case, Verdict

MOST_NODES = 2_000

Report = Callable[[str], object]
"""Is told what is being done."""


class RunCase(NamedTuple):
    name: str
    case: Case | None
    """Nothing if it speaks of what this version lacks."""
    verdict: Verdict


@dataclass(frozen=True)
class Subject:
    """A network, and what is known about it besides. It holds no single record, so no report can show one."""

    network: Network
    targets: Sequence[str] = ()
    cases: Sequence[RunCase] = ()
    scores: Sequence[tuple[str, Scores | str]] = ()
    """For each set of records, its name, and its totals or why it has none."""
    ranges: Ranges = field(default_factory=dict)
    restores: Mapping[int, int] = field(default_factory=dict)
    """For the number of each version that is a revert or a restore, that of the one whose content it brought back."""
    stated_order: Sequence[str] | None = None
    facts: Sequence[tuple[str, str]] = ()
    """What identifies the version, for the head of the report."""
    caveats: Sequence[str] = ()
    experts: Section = field(default_factory=lambda: Section("", []))
    history: Section = field(default_factory=lambda: Section("", []))

    @cached_property
    def is_order_assumed(self) -> bool:
        return not self.stated_order and self.network.is_influence_diagram and is_order_open(self.network)

    @property
    def order(self) -> Sequence[str] | None:
        """The order of the decisions, where the arcs leave it open."""
        return decisions_of(self.network) if self.is_order_assumed else self.stated_order

    @cached_property
    def focus(self) -> list[str]:
        """The targets. Without any, those of the saved cases, or else the chance node with the most arcs."""
        source = self.network.source
        arcs = {n.name: len(n.parents) + len(source.children[n.name]) for n in source if n.kind is Kind.CHANCE}
        tested = dict.fromkeys(run.case.target for run in self.cases if run.case and run.case.target in arcs)
        return list(self.targets) or list(tested)[:3] or sorted(arcs, key=lambda name: -arcs[name])[:1]

    @cached_property
    def by_nearness(self) -> list[str]:
        """The nodes that the report describes, those nearest to the `focus` first."""
        source = self.network.source
        return list(dict.fromkeys([*nearest(source, self.focus, MOST_NODES), *source.nodes]))[:MOST_NODES]

    @cached_property
    def described(self) -> list[str]:
        """The same nodes, parents before children."""
        chosen = set(self.by_nearness)
        return [name for name in self.network.source.order if name in chosen]
