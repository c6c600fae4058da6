"""Find the fewest new arcs with which the tables could hold a constraint that has an added node.

A new arc starts from the child's old rows, so it changes nothing and asks no expert, and the fit does the rest. The
search adds one arc at a time, from the constraint's nodes to each other and to their near ancestors. It ranks sets of
arcs by how much of the added node's effect they could carry, and offers a set only after a fit has needed no node.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from math import prod

import numpy as np
import scipy

from groundwork import limits
from groundwork.errors import Error, TooLarge
from integration.core.fit import fit
from integration.core.incident import incident
from integration.core.methods import METHODS, Nodes
from integration.core.progress import Progress, Tracker
from integration.core.result import Result
from integration.core.studies.pooling import pools
from networks.core.constraint import Constraint
from networks.core.inference import joint, one_thread
from networks.core.inference.separation import d_separated
from networks.core.network import Network
from networks.core.node import Node

Arc = tuple[str, str]
Arcs = tuple[Arc, ...]

MOST_CONSTRAINTS = 5
MOST_ARCS = 6
MOST_FITS = 20
"""For one constraint."""
MOST_OFFERS = 2
BEAM_WIDTH = 12
LARGEST_TABLE = 100_000
DEPENDENCIES_TESTED = 50


@dataclass(frozen=True)
class ArcOffer:
    """New arcs that would take the place of an added node."""

    constraints: list[str]
    """The constraint that would lose its node, or the studies of the same cells."""
    arcs: list[dict[str, str]]
    """Each has a `parent` and a `child`."""
    numbers: int
    """How many more free numbers the tables would have."""
    i_divergence: float
    """How far the whole fit would then change the network, in bits."""
    i_divergence_with_node: float
    added_nodes: int
    """How many nodes other constraints would still need."""
    operations: list[dict[str, object]]
    """What a change request does to add the arcs."""


def with_copied_rows(child: Node, parent: Node) -> Node:
    """The child with one more parent, and each of its old rows repeated for every outcome of that.

    Entries keep their origins, so review still tells when the fit moves an expert's answer. A row's cases are
    shared equally among its copies.
    """
    table = child.table[..., None, :].repeat(parent.width, axis=-2)
    origins = child.origins[..., None, :].repeat(parent.width, axis=-2)
    experience = child.experience.repeat(parent.width) / parent.width
    return replace(child, parents=(*child.parents, parent.name), table=table, origins=origins, experience=experience)


@one_thread
def arcs_instead(result: Result, progress: Progress | None = None) -> list[ArcOffer]:
    """For each of the first few constraints that the fit had to give a node, the best ways to do without it."""
    network = result.network
    if not result.additions or METHODS[network.method].nodes is not Nodes.NEEDED or network.source.observed:
        return []
    named = {constraint.name: constraint for constraint in network.constraints}
    together = {name: pool.names for pool in pools(network.source, network.constraints) for name in pool.names}
    needy = sorted({tuple(together.get(name, [name])) for name in _in_nodes(result)})
    searches = (_offers(result, [named[name] for name in names], progress) for names in needy[:MOST_CONSTRAINTS])
    return [offer for offers in searches for offer in offers]


def _offers(present: Result, own: Sequence[Constraint], progress: Progress | None) -> list[ArcOffer]:
    """Each set of arcs is tried with this constraint alone, which is quick, and only then with all the others."""
    network = present.network
    source, names, fits = network.source, [constraint.name for constraint in own], 0

    def holding(arcs: Arcs, constraints: Sequence[Constraint]) -> Result | None:
        with suppress(Error):
            result = fit(_with_arcs(source, arcs), constraints, network.method, progress)
            return result if names[0] not in _in_nodes(result) else None
        return None

    if len(own) < len(network.constraints) and holding((), own):
        return []  # It has its node because of the others.
    for candidates in islice(_candidates(source, own, progress), MOST_ARCS):
        offers: list[ArcOffer] = []
        for arcs in candidates[: MOST_FITS - fits]:
            if offers and not _is_direct(arcs, own[0]):
                break
            fits, result = fits + 1, holding(arcs, own)
            if result and len(own) < len(network.constraints):
                result = holding(arcs, network.constraints)
            offers += [_offer(present, names, arcs, result)] if result else []
        if offers or fits == MOST_FITS:
            return sorted(offers, key=lambda offer: (round(offer.i_divergence, 6), offer.numbers))[:MOST_OFFERS]
    return []


def _candidates(source: Network, own: Sequence[Constraint], progress: Progress | None) -> Iterator[list[Arcs]]:
    """The sets of one arc that are worth a fit, then those of two, and so on. Direct ones come first."""
    scope, tracker = own[0].axes, Tracker(progress)
    ideal = fit(source, own, "addnode", progress).network
    dependencies = incident(source, own, progress).dependencies[:DEPENDENCIES_TESTED]
    near = {*scope, *(parent for name in scope for parent in source[name].parents)}
    near |= {parent for name in near for parent in source[name].parents}

    @cache
    def entropy(child: str, new_parents: frozenset[str]) -> float:
        """Of the child given its parents, where the added node meets the constraint."""
        tracker.tick("Looking for arcs")
        with suppress(TooLarge):
            family = joint(ideal, [*source[child].parents, *sorted(new_parents), child])
            return float(scipy.special.entr(family).sum() - scipy.special.entr(family.sum(axis=-1)).sum())
        return np.inf

    def rank(arcs: Arcs) -> tuple[int, float, Arcs]:
        graph = _with_arcs(source, arcs)
        missing = sum(d_separated(graph, found.a, found.b, found.given) for found in dependencies)
        new = {child: frozenset(p for p, c in arcs if c == child) for _, child in arcs}
        loss = sum(entropy(child, parents) - entropy(child, frozenset()) for child, parents in new.items())
        return missing, round(loss, 12), arcs

    beam: list[Arcs] = [()]
    while beam:
        longer = {tuple(sorted([*arcs, arc])) for arcs in beam for arc in _new_arcs(source, arcs, scope, near)}
        ranked = sorted(map(rank, longer))
        direct, indirect = ([r for r in ranked if _is_direct(r[2], own[0]) == wanted] for wanted in (True, False))
        yield [arcs for missing, _, arcs in (*direct[:4], *indirect[:2]) if not missing]
        beam = [arcs for *_, arcs in (*direct[:BEAM_WIDTH], *indirect[: BEAM_WIDTH // 4])]


def _new_arcs(source: Network, arcs: Arcs, parents: Iterable[str], children: set[str]) -> Iterator[Arc]:
    graph = _with_arcs(source, arcs)
    for parent in parents:
        for child in map(graph.__getitem__, children - graph.ancestors([parent])):
            fits = child.table.size * graph[parent].width <= LARGEST_TABLE and len(child.parents) < limits.PARENTS
            if fits and parent not in child.parents:
                yield parent, child.name


def _is_direct(arcs: Arcs, constraint: Constraint) -> bool:
    return all(child in constraint.axes for _, child in arcs)


def _with_arcs(source: Network, arcs: Arcs) -> Network:
    for parent, child in arcs:
        source = source.with_nodes([with_copied_rows(source[child], source[parent])])
    return source


def _in_nodes(result: Result) -> set[str]:
    return {name for added in result.additions for name in added.reasons}


def _offer(present: Result, names: list[str], arcs: Arcs, result: Result) -> ArcOffer:
    def numbers(network: Network) -> int:
        children = map(network.__getitem__, {child for _, child in arcs})
        return sum(prod(network.sizes(child.parents)) * (child.width - 1) for child in children)

    ends = [{"parent": parent, "child": child} for parent, child in arcs]
    operations: list[dict[str, object]] = [{"op": "add_arc", **arc, "copy_rows": True} for arc in ends]
    more = numbers(result.network.source) - numbers(present.network.source)
    return ArcOffer(names, ends, more, result.i_divergence, present.i_divergence, len(result.additions), operations)
