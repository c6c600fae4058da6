"""Carries findings from one version of a network to another, through renames, splits and merges (see `matching`).

Where the other version cannot say the same, it gets the nearest finding that it can state, or else none.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from elicitation.core.comparison.matching import Match, matches_of
from groundwork.errors import Error
from groundwork.wording import listed
from networks.core import inference
from networks.core.inference import Evidence
from networks.core.inference.diagrams import decision_order, decisions_of, with_random_decisions
from networks.core.inference.evidence import masks_of
from networks.core.lineage import Lineage
from networks.core.network import Network
from networks.core.node import Array, Kind, Node

BEFORE, AFTER = 0, 1
Pair = tuple[Network, Network]
Findings = dict[str, list[str] | dict[str, float]]
"""For each node, the outcomes that it may have, or a likelihood."""


def evidence_for_both(networks: Pair, lineage: Lineage, evidence: Evidence | None) -> tuple[list[Findings], list[str]]:
    """The evidence for each version, and sentences about the findings that the two cannot be given alike.

    A finding is read in the names of the later version, or of the earlier if the later has no such node or outcome.
    """
    weights: tuple[dict[str, Array], dict[str, Array]] = {}, {}
    notes = []
    for home, node, stated in _stated(networks, evidence):
        if node.name in weights[home]:
            raise Error(f'There are two findings on "{node.name}", under its old name and its new one. Give one.')
        weights[home][node.name] = stated
        other, when = 1 - home, "Before the change" if home == AFTER else "After the change"
        if not (matches := matches_of(node.key, *networks, lineage)):
            notes.append(f"{when} there is no {node.label} to observe, so that finding is left out there.")
            continue
        twin = networks[other].by_key[node.key]
        carried, is_exact = _carried(networks[home], node, stated, twin, matches, home)
        if not carried.any() or (twin.kind is Kind.DECISION and np.count_nonzero(carried) > 1):
            found = listed(compress(node.outcome_labels, stated), "or")
            notes.append(f"{when}, no outcome of {twin.label} stands for {found}, so that finding is left out there.")
            continue
        weights[other][twin.name] = carried / carried.max()
        if not is_exact:
            notes.append(f"{when}, {twin.label} has other outcomes, so it gets the nearest finding that it can state.")
    return [
        {name: _finding(network[name], each) for name, each in found.items()}
        for network, found in zip(networks, weights, strict=True)
    ], notes


def _stated(networks: Pair, evidence: Evidence | None) -> Iterator[tuple[int, Node, Array]]:
    """Each finding's version, node and weights. If neither version takes it, the later one says why."""
    if not isinstance(evidence, Mapping):
        masks_of(networks[AFTER], evidence)
        return
    for name, finding in evidence.items():
        refusals = []
        for side in (AFTER, BEFORE):
            try:
                weights = masks_of(networks[side], {name: finding})[name]
            except Error as error:
                refusals.append(error)
            else:
                yield side, networks[side][name], weights.astype(float)
                break
        else:
            raise refusals[name not in networks[AFTER] and name in networks[BEFORE]]


def _carried(
    network: Network, node: Node, weights: Array, twin: Node, matches: list[Match], home: int
) -> tuple[Array, bool]:
    """The weights for the outcomes of `twin`, and whether they say just the same.

    Where one outcome of the twin stands for several with different weights, it gets their mean by prior probability,
    which is how probable the observation is under it.
    """
    carried, unmatched, is_exact = np.zeros(twin.width), weights > 0, True
    for match in matches:
        own = list(match.outcomes[home])
        unmatched[own], shares = False, None
        if np.ptp(weights[own]):
            prior = inference.marginals(with_random_decisions(network), nodes=[node.name])[node.name][own]
            is_exact, shares = False, prior if prior.any() else None
        carried[list(match.outcomes[1 - home])] = np.average(weights[own], weights=shares)
    return carried, is_exact and not unmatched.any()


def orders_for_both(networks: Pair, order: Sequence[str] | None) -> tuple[list[str] | None, list[str] | None]:
    """The order of the decisions for each version. One that cannot use it goes by its arcs."""
    if order is None:
        return None, None
    home = networks[BEFORE if set(order) == set(decisions_of(networks[BEFORE])) else AFTER]
    keys, found, refusals = [home[name].key for name in order], [], []
    for network in networks:
        try:
            found.append(decision_order(network, [network.by_key[key].name for key in keys if key in network.by_key]))
        except Error as error:
            found.append([])
            refusals.append(error)
    if len(refusals) == len(networks):
        raise refusals[AFTER]
    return found[BEFORE] or None, found[AFTER] or None


def _finding(node: Node, weights: Array) -> list[str] | dict[str, float]:
    if np.isin(weights, (0, 1)).all():
        return list(compress(node.outcomes, weights))
    return dict(zip(node.outcomes, weights.tolist(), strict=True))
