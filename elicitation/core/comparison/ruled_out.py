"""Finds what a change makes impossible, and so what it makes certain. No evidence can ever bring that back.

A combination of outcomes is impossible exactly when some table gives it a zero. So it is enough to look at each table
that has a new zero, and to compare the joint distribution of its family before and after. Only outcomes that both
versions have are compared. Hence nothing is listed for a row that could not occur, for an outcome that is itself
removed, or for entries that are new or held fillers.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elicitation.core.comparison.matching import Conclusion, Match, conclusion, in_words
from elicitation.core.comparison.reach import changed_tables
from elicitation.core.tables import filler_rows
from networks.core.diff import TableDiff
from networks.core.folding import aligned
from networks.core.inference import with_random_decisions
from networks.core.inference.compiled import compiled
from networks.core.inference.diagrams import decisions_of
from networks.core.inference.posterior import all_marginals, joints
from networks.core.network import Network
from networks.core.node import Array, Node

MOST_RULED_OUT = 100
MOST_CELLS = 100_000

Matches = Mapping[str, list[Match]]


class RuledOut(Conclusion):
    """An outcome that was possible given the evidence, and no longer is."""

    before: float | None
    """Its probability then, unless that depends on what is decided."""
    certain: str
    """In titles, the outcome that is certain instead, if only one is left."""


class _Zero(NamedTuple):
    target: Match
    findings: list[Match]
    probability: float
    """Of the target and the findings together, before."""
    before: float
    left: list[Match | None]
    """What the target's node can still be. None stands for the outcomes that have no match."""


def ruled_out(before: Network, after: Network, matches: Matches) -> list[RuledOut]:
    """What was possible and no longer is, with no needless finding, and the likeliest first.

    In an influence diagram, possible means under some policy.
    """
    then, now = with_random_decisions(before), with_random_decisions(after)
    tables = changed_tables(then, now)
    zeros = list(_in_families(then, now, [table for table in tables if _has_new_zero(table)], matches))
    if zeros or any(table.removed_outcomes for table in tables):
        zeros += _in_marginals(then, now, tables, matches)
    distinct: dict[frozenset[Match], _Zero] = {}
    for zero in sorted(zeros, key=lambda zero: -zero.probability):
        distinct.setdefault(frozenset([zero.target, *zero.findings]), zero)
    return [_described(before, after, then, zero) for zero in islice(distinct.values(), MOST_RULED_OUT)]


def _has_new_zero(table: TableDiff) -> bool:
    is_compared = table.old or table.node.name in table.after.observed
    return bool(is_compared and ((table.node.rows == 0) & (table.earlier[1] != 0)).any())


def _in_families(then: Network, now: Network, tables: list[TableDiff], matches: Matches) -> Iterator[_Zero]:
    scopes = {table.node.key: scope for table in tables if (scope := _scope(now, table.node, matches))}
    if not scopes:
        return
    names = [[tuple(side.by_key[key].name for key in scope) for scope in scopes.values()] for side in (then, now)]
    for (key, scope), old_names, old, new in zip(
        scopes.items(), names[0], joints(then, names[0], {}), joints(now, names[1], {}), strict=True
    ):
        axes = [matches[member] for member in scope]
        was, will_be = _by_match(old, new, axes)
        lost = will_be == 0
        if key in scope:
            # A row that can no longer occur is the doing of another table, and is listed there.
            lost &= will_be.any(axis=-1, keepdims=True)
            old = old * ~_fillers(then, then.by_key[key], old_names)
        yield from islice(_zeros(lost & (_by_match(old, new, axes)[0] > 0), was, will_be, axes), MOST_RULED_OUT)


def _in_marginals(then: Network, now: Network, tables: list[TableDiff], matches: Matches) -> Iterator[_Zero]:
    """The outcomes that can no longer occur at all, also where their own table is unchanged."""
    old, new = all_marginals(then, {}), all_marginals(now, {})
    unfounded = then.descendants(t.old.name for t in tables if t.old and filler_rows(t.old).any())
    for key, axis in matches.items():
        name, marginal = then.by_key[key].name, new[compiled(now).slices[now.by_key[key].name]]
        if name not in unfounded and not marginal.all():
            was, will_be = _by_match(old[compiled(then).slices[name]], marginal, [axis])
            yield from _zeros((was > 0) & (will_be == 0), was, will_be, [axis])


def _scope(network: Network, node: Node, matches: Matches) -> list[str]:
    """The keys of a node's parents, and then its own. A new parent is stood in for by the old nodes around it."""
    names = list(node.parents)
    for name in names:
        if network[name].key not in matches:
            families = ((*network[member].parents, member) for member in (name, *network.children[name]))
            names += dict.fromkeys(other for family in families for other in family if other not in names)
    names = [name for name in names if network[name].key in matches and name != node.name]
    if prod(network.sizes(names)) > MOST_CELLS:
        names = [name for name in names if name in node.parents]
    if node.key not in matches:
        names.sort(key=network.order.index)
    return [key for name in (*names, node.name) if (key := network[name].key) in matches]


def _fillers(network: Network, node: Node, scope: tuple[str, ...]) -> NDArray[np.bool_]:
    """Over the nodes of `scope`, where the node's row may be a filler."""
    rows = filler_rows(node).reshape(network.sizes(node.parents))
    others = tuple(axis for axis, name in enumerate(node.parents) if name not in scope)
    return aligned(np.asarray(rows.any(axis=others)), tuple(n for n in node.parents if n in scope), scope) > 0


def _by_match(old: Array, new: Array, axes: list[list[Match]]) -> tuple[Array, Array]:
    """Sum both versions' joints to a place for each match. Outcomes that have none share one more, at the end."""
    both = [old, new]
    for axis, matches in enumerate(axes):
        groups = [[match.outcomes[side] for match in matches if not match.is_presumed] for side in (0, 1)]
        rests = [tuple(set(range(both[side].shape[axis])).difference(*groups[side])) for side in (0, 1)]
        for side, joint in enumerate(both):
            places = [*groups[side], rests[side]] if any(rests) else groups[side]
            both[side] = np.stack([joint.take(np.array(group, int), axis).sum(axis) for group in places], axis)
    return both[0], both[1]


def _zeros(lost: NDArray[np.bool_], was: Array, will_be: Array, axes: list[list[Match]]) -> Iterator[_Zero]:
    """Cover the `lost` cells with statements, the likeliest first. Each leaves out the nodes that play no part."""
    known = [[match for match in matches if not match.is_presumed] for matches in axes]
    left = (was * lost)[tuple(slice(len(matches)) for matches in known)]
    while left.any():
        cell = {axis: int(i) for axis, i in enumerate(np.unravel_index(left.argmax(), left.shape))}
        for axis in list(cell):
            if not will_be[_index(wider := {a: i for a, i in cell.items() if a != axis}, left.ndim)].any():
                cell = wider
        left[_index(cell, left.ndim)] = 0
        last, target = cell.popitem()
        others = tuple(axis for axis in range(left.ndim) if axis != last)
        old, new = (joint[_index(cell, left.ndim)].sum(axis=others) for joint in (was, will_be))
        possible = [match for match, p in zip([*known[last], None], new, strict=False) if p]
        findings = [known[axis][i] for axis, i in cell.items()]
        yield _Zero(known[last][target], findings, old[target], old[target] / old.sum(), possible)


def _index(cell: dict[int, int], axes: int) -> tuple[slice, ...]:
    return tuple(slice(cell[axis], cell[axis] + 1) if axis in cell else slice(None) for axis in range(axes))


def _described(before: Network, after: Network, then: Network, zero: _Zero) -> RuledOut:
    stated = conclusion(before, after, zero.target, zero.findings)
    named = {stated.earlier.node, *stated.earlier.evidence}
    is_open = not (then.ancestors(named) - named).isdisjoint(decisions_of(before))
    only = zero.left[0] if len(zero.left) == 1 else None
    certain = in_words(after.by_key[only.key], only.outcomes[1]) if only else ""
    return RuledOut(**dict(stated), before=None if is_open else zero.before, certain=certain)
