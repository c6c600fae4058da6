"""Ranks a network's entries by how fast a target's probability changes with each.

The entries are the source's, since those are what can be changed. A fit pushes back against a change of the tables that
it reads, so the curves do not hold for those. Each of their entries is moved a little either way and refitted instead.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice, product
from math import ceil

import numpy as np

from analysis.core.curves import Curves, curves
from analysis.core.entries import highest
from analysis.core.refitting import TRIED_FOR_EACH, refitted_tables, shortlist
from analysis.core.variation import ROUNDING, Variation
from groundwork.errors import Error
from networks.core.inference import Evidence
from networks.core.inference.queries import Order
from networks.core.network import Network
from networks.core.node import Kind

STEP = 0.005
"""The most that an entry is moved before a refit, and the share by which the target's odds should then move at most."""


@dataclass
class EntrySensitivity:
    """One entry of the source, with the derivative of the target's probability by it, after any refit."""

    node: str
    given: dict[str, str]
    outcome: str
    value: float
    derivative: float
    """The rest of the row is scaled in proportion, or shares equally if it is all zero."""


def steepest_entries(
    network: Network,
    node: str,
    outcome: str,
    evidence: Evidence | None = None,
    limit: int | None = 50,
    order: Order = None,
    progress: Callable[[str], object] = str,
) -> list[EntrySensitivity]:
    """The `limit` entries by which P(node = outcome | evidence) has the largest derivatives, of either sign."""
    limit = sum(node.table.size for node in network) if limit is None else checked_limit(limit)
    if refitted := refitted_tables(network):
        variation = Variation(network, node, outcome, evidence, order, {})
        listed = _from_curves(variation.curves, limit, refitted) + list(_from_trials(variation, limit, progress))
        listed = sorted(listed, key=lambda entry: -np.float32(abs(entry.derivative)))[:limit]
    else:
        listed = _from_curves(curves(network, node, outcome, evidence, order), limit, ())
    return listed + list(islice(_without_effect(network.source, listed), limit - len(listed)))


def _from_curves(found: Curves, limit: int, left_out: Collection[str]) -> list[EntrySensitivity]:
    entries, sizes = found.lines.entries, abs(found.derivatives)
    if left_out:
        sizes *= entries.spread(np.array([table.name not in left_out for table in entries.nodes]))
    steepest = highest(sizes, limit)
    numbers = zip(entries.values[steepest].tolist(), found.derivatives[steepest].tolist(), strict=True)
    return [
        EntrySensitivity(table.name, given, its_outcome, value, derivative)
        for (table, given, its_outcome), (value, derivative) in zip(
            map(entries.named, steepest.tolist()), numbers, strict=True
        )
    ]


def _from_trials(variation: Variation, limit: int, progress: Callable[[str], object]) -> Iterator[EntrySensitivity]:
    """The entries that a fit reads and that have an effect. Of many, only those estimated to be steepest are tried."""
    assert variation.by_trials
    entries = variation.by_trials.entries
    is_varied = entries.spread(np.array([n.name in variation.refitted and n.width > 1 for n in entries.nodes])) > 0
    estimates, now = abs(variation.estimated_slopes), variation.probability
    steps = STEP / np.maximum(estimates / max(now * (1 - now), 1e-9), 1)
    positions = shortlist(is_varied, ceil(limit / TRIED_FOR_EACH), lambda: estimates)
    for number, position in enumerate(positions, 1):
        progress(f"Trying entry {number} of {len(positions)}")
        value, step = float(entries.values[position]), float(steps[position])
        (low, at_low), (high, at_high) = (
            variation.towards(entries, position, end) for end in (max(value - step, 0), min(value + step, 1))
        )
        if abs(at_high - at_low) > ROUNDING * now:
            table, given, outcome = entries.named(position)
            yield EntrySensitivity(table.name, given, outcome, value, (at_high - at_low) / (high - low))


def checked_limit(limit: int) -> int:
    if isinstance(limit, bool) or not hasattr(limit, "__index__") or limit < 1:
        raise Error(f"The limit is {limit!r:.40}, and should be a whole number of at least 1.")
    return limit


def _without_effect(network: Network, listed: list[EntrySensitivity]) -> Iterator[EntrySensitivity]:
    """All the other entries of the ordinary chance nodes."""
    taken = {(entry.node, *entry.given.values(), entry.outcome) for entry in listed}
    for node in network:
        if node.kind is Kind.CHANCE and node.name not in network.observed:
            places = product([node.name], *(network[parent].outcomes for parent in node.parents), node.outcomes)
            for place, value in zip(places, node.table.flat, strict=True):
                if place not in taken:
                    given = dict(zip(node.parents, place[1:], strict=False))
                    yield EntrySensitivity(node.name, given, place[-1], float(value), 0.0)
