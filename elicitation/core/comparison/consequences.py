"""Works out the consequences of a change for review: the cases and marginals that move, and what needs attention.

It is worked out once and stored as JSON. Whatever cannot be worked out, because a network is too large or rests on
rows that nobody has assessed, is said in `notes`, and the rest can still be reviewed.
"""

from collections.abc import Callable, Sequence
from typing import Any

from elicitation.core.comparison.matching import matching
from elicitation.core.comparison.moved_answers import MovedAnswer, moved_answers
from elicitation.core.comparison.moved_marginals import Movements, known_marginals, movements
from elicitation.core.comparison.policies import BestPolicy, best_policy
from elicitation.core.comparison.ruled_out import RuledOut, ruled_out
from elicitation.core.comparison.shifts import Coverage, Shift, largest_shifts
from elicitation.core.comparison.summary import summary
from elicitation.core.tables import filler_rows
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.public_shape import PublicShape
from groundwork.shapes import Shape
from integration.core.reuse import needs_fit
from networks.core.diff import Diff, lineage_between
from networks.core.labels import distinctly_labelled
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Node


class GraphChange(Shape):
    """The nodes and arcs that are added or removed, by name. An arc is its parent and its child."""

    new_nodes: list[str]
    removed_nodes: list[str]
    new_arcs: list[tuple[str, str]]
    removed_arcs: list[tuple[str, str]]


class FillerCount(Shape):
    """The rows of one table that hold fillers."""

    node: str
    label: str
    not_assessed: int
    accepted: int
    before: int
    """How many there were, of both kinds."""


class Consequences(Displayed, PublicShape):
    """What going from one network to another changes, as a reviewer is shown it."""

    summary: list[str]
    graph: GraphChange
    marginals: Movements
    refit: Movements | None
    """From the new source to the new fitted network, unless the old fit still stands."""
    moved_answers: list[MovedAnswer]
    fillers: list[FillerCount]
    policy: BestPolicy | None
    notes: list[str]
    # A review that an earlier release stored has none of the following.
    shifts: list[Shift] = []
    """The cases that change most, largest first, each about another node."""
    searched: Coverage = "none"
    """Whether all the single findings were tried for `shifts`, or only part of them, or none."""
    impossible: list[RuledOut] = []
    """What was possible and no longer is, the likeliest first."""
    impossible_unchecked: bool = False
    """Whether that could not be worked out, so that an empty list proves nothing. `notes` has the reason."""

    def __repr__(self) -> str:
        return f"<Consequences: {' '.join(self.summary[:3]) or 'No change.'}{' …' if self.summary[3:] else ''}>"


def consequences(
    before: Network,
    after: Network,
    progress: Callable[[str], object] = str,
    lineage: Lineage | None = None,
    order: Sequence[str] = (),
) -> Consequences:
    """Compare two networks. `lineage` says how outcomes were split and merged, by default as `after` remembers it.

    `order` is that of the decisions of `before`, where its arcs leave it open.
    """
    progress("Comparing the tables")
    diff = Diff(before, after)
    sentences = summary(diff, lineage)
    progress("Comparing the marginals")
    (then, why_not_then), (now, why_not_now) = known_marginals(before), known_marginals(after)
    refit = None
    if after.constraints and needs_fit(before, after.source, after.constraints, after.method):
        progress("Measuring what the fit moves")
        refit = movements(after.source, known_marginals(after.source)[0], after, now)
    progress("Searching for the cases that change most")
    cases, case_notes = _cases(before, after, lineage or lineage_between(before, after))
    progress("Comparing the best policies")
    policy, unsolved_then, unsolved_now = best_policy(before, after, order)
    return Consequences(
        summary=sentences,
        graph=_graph(diff),
        marginals=movements(before, then, after, now),
        refit=refit,
        moved_answers=moved_answers(before, after),
        fillers=[count for node in after.source if (count := _fillers(before.source.by_key.get(node.key), node))],
        policy=policy,
        notes=[
            *_notes("Marginals", why_not_then, why_not_now),
            *_notes("Policies", unsolved_then, unsolved_now),
            *([_order_note(after, policy.order)] if policy and policy.order else []),
            *case_notes,
        ],
        **cases,
    )


def _cases(before: Network, after: Network, lineage: Lineage) -> tuple[dict[str, Any], list[str]]:
    """The fields that say what happens given evidence, and a note for each that cannot be worked out."""
    found: dict[str, Any] = {}
    notes, matches, shown = [], matching(before, after, lineage), distinctly_labelled(after)
    try:
        found["shifts"], found["searched"] = largest_shifts(before, shown, matches)
    except Error as error:
        notes.append(f"The cases that change most are left out. {error}")
    try:
        found["impossible"] = ruled_out(before, shown, matches)
    except Error as error:
        found["impossible_unchecked"] = True
        notes.append(f"Whether anything becomes impossible could not be checked. {error}")
    return found, notes


def _graph(diff: Diff) -> GraphChange:
    then, now = diff.before.by_key, diff.after.by_key
    return GraphChange(
        new_nodes=[node.name for node in diff.new_nodes],
        removed_nodes=[node.name for node in diff.removed_nodes],
        new_arcs=[(now[parent].name, now[child].name) for parent, child in diff.new_arcs],
        removed_arcs=[(then[parent].name, then[child].name) for parent, child in diff.removed_arcs],
    )


def _order_note(diagram: Network, order: list[str]) -> str:
    taken = ", then ".join(diagram[name].label for name in order)
    return f"The arcs leave the order of the decisions open. The best policy is that for {taken}."


def _notes(subject: str, then: str, now: str) -> list[str]:
    reasons = {"before and after": now} if then == now else {"before": then, "after": now}
    return [f"{subject} {when} the change are left out. {why}" for when, why in reasons.items() if why]


def _fillers(old: Node | None, node: Node) -> FillerCount | None:
    if not (rows := int(filler_rows(node).sum())):
        return None
    open_rows, before = len(node.unassessed_rows), int(filler_rows(old).sum()) if old else 0
    return FillerCount(
        node=node.name, label=node.label, not_assessed=open_rows, accepted=rows - open_rows, before=before
    )
