"""A conditional constraint says nothing about how likely its conditions are, so a fit keeps that as it was.

A projection for R(Y given Z) leaves Q(Z) alone, but reading tables afresh and the finishing steps may let it
drift. So wherever no other constraint has a claim on Q(Z), the fit holds it in place with one more target.
"""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx
import numpy as np

from networks.core.inference import joint
from networks.core.network import Network
from networks.core.targets import Target, normalised


def anchors(network: Network, targets: Sequence[Target]) -> dict[Target, Target]:
    """For the conditional targets that are linked only to ones with the same conditions, P(Z) as a target."""
    if not any(target.constraint.given for target in targets):
        return {}
    links: nx.Graph = nx.Graph((target, name) for target in targets for name in network.ancestors(target.scope))
    found = {}
    for component in nx.connected_components(links):
        linked = [target for target in targets if target in component]
        if all(target.constraint.given for target in linked) and len(set(map(_conditions, linked))) == 1:
            found.update({target: _anchor(network, target) for target in linked})
    return found


def _conditions(target: Target) -> frozenset:
    constraint = target.constraint
    return frozenset(zip(constraint.given, map(frozenset, constraint.groups), strict=False))


def _anchor(network: Network, target: Target) -> Target:
    constraint, axes = target.constraint, len(target.constraint.given)
    shape = constraint.table.shape[:axes]
    blank = replace(
        constraint, variables=constraint.given, given=(), groups=constraint.groups[:axes], table=np.zeros(shape)
    )
    anchor = Target.of(network, blank)
    prior = normalised(anchor.masses(joint(network, constraint.given).ravel()))
    return Target.of(network, replace(blank, table=prior.reshape(shape)))
