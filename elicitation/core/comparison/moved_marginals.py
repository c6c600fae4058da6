"""Measures how far each node's marginal distribution moves between two networks.

The distance is the total variation over the outcomes that both networks have, with all the others pooled as one.
So a split or a merge that keeps the total moves nothing, and a new outcome moves by the probability that it takes.
"""

from collections.abc import Iterable, Mapping

from groundwork.errors import Error
from groundwork.shapes import Shape
from groundwork.wording import counted, quoted
from networks.core.inference import marginals, reachable_fillers
from networks.core.network import Network
from networks.core.node import Array, Kind, Node

ROUNDING = 1e-9
MOST_LISTED = 100

Marginals = Mapping[str, Array]
"""By the nodes' keys."""


class OutcomeMovement(Shape):
    outcome: str
    label: str
    before: float | None
    after: float | None


class Movement(Shape):
    node: str
    label: str
    distance: float | None
    """Nothing for a node that has a marginal only afterwards."""
    outcomes: list[OutcomeMovement]


class Movements(Shape):
    moved: int
    """How many marginals move."""
    compared: int
    nodes: list[Movement]
    """The nodes that are new or have other outcomes, and then those that move most."""


def movements(before: Network, then: Marginals, after: Network, now: Marginals) -> Movements:
    """Compare the marginals `then` of the network `before` with the marginals `now` of `after`."""
    found = [_movement(before.by_key.get(key), then.get(key), after.by_key[key], p) for key, p in now.items()]
    distances = [movement.distance for movement in found if movement.distance is not None]
    shown = [m for m in found if _is_reshaped(m) or (m.distance or 0) > ROUNDING]
    shown.sort(key=lambda m: (not _is_reshaped(m), -(m.distance or 0)))
    return Movements(moved=sum(d > ROUNDING for d in distances), compared=len(distances), nodes=shown[:MOST_LISTED])


def known_marginals(network: Network) -> tuple[Marginals, str]:
    """The marginals that can be given, and why the others cannot."""
    names = [node.name for node in network if node.kind is Kind.CHANCE and node.name not in network.observed]
    try:
        fillers = reachable_fillers(network)
        tainted = resting_on(network, set(fillers))
        known = [name for name in names if name not in tainted]
        found = marginals(network, nodes=known if tainted else None) if known else {}
    except Error as error:
        return {}, str(error)
    why = ""
    if withheld := len(names) - len(known):
        tables = quoted(network[name].label for name in fillers)
        why = f"{counted(withheld, 'marginal')} would depend on rows of {tables} that are not assessed."
    return {network[name].key: p for name, p in found.items()}, why


def resting_on(network: Network, names: set[str], findings: Iterable[str] = ()) -> set[str]:
    """The nodes whose marginals may depend on the tables of `names`, given findings on some nodes. Any policy may.

    A table acts on its descendants. It acts against the arcs only among the ancestors of what is observed.
    """
    if not names:
        return names
    informed, found = network.ancestors([*findings, *network.observed]), set(names)
    for name in (frontier := list(names & informed)):
        neighbours = informed.intersection([*network[name].parents, *network.children[name]]) - found
        found |= neighbours
        frontier += neighbours
    return network.descendants(found | {node.name for node in network if node.kind is Kind.DECISION})


def _movement(old: Node | None, then: Array | None, node: Node, now: Array) -> Movement:
    was = dict(zip(old.outcome_keys, then.tolist(), strict=True)) if old and then is not None else {}
    outcomes = [
        OutcomeMovement(outcome=name, label=label, before=was.get(key), after=p)
        for key, name, label, p in zip(node.outcome_keys, node.outcomes, node.outcome_labels, now.tolist(), strict=True)
    ]
    if not (old and was):
        return Movement(node=node.name, label=node.label, distance=None, outcomes=outcomes)
    steps = [p - was[key] for key, p in zip(node.outcome_keys, now.tolist(), strict=True) if key in was]
    outcomes += [
        OutcomeMovement(outcome=name, label=label, before=was[key], after=None)
        for key, name, label in zip(old.outcome_keys, old.outcomes, old.outcome_labels, strict=True)
        if key not in node.outcome_keys
    ]
    distance = (sum(map(abs, steps)) + abs(sum(steps))) / 2
    return Movement(node=node.name, label=node.label, distance=distance, outcomes=outcomes)


def _is_reshaped(movement: Movement) -> bool:
    return any(outcome.before is None or outcome.after is None for outcome in movement.outcomes)
