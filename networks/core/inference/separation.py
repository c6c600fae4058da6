"""d-separation in linear time, by the walk that Shachter (1998) calls Bayes-Ball.

A ball that comes from a child passes through an unobserved node in every direction. One that comes from a
parent goes on to the children of an unobserved node, and bounces back to the parents of an observed one.
"""

from collections.abc import Iterable

from networks.core.network import Network


def d_separated(network: Network, a: str, b: str, given: Iterable[str] = ()) -> bool:
    """Whether the arcs alone make two nodes independent. Added nodes count as observed only if they are `given`."""
    return network[b].name not in reached(network, [a], given)


def reached(network: Network, starts: Iterable[str], given: Iterable[str]) -> set[str]:
    """The nodes that are not d-separated from `starts`, and each given node that is not, given the other ones."""
    observed = {network[name].name for name in given}
    pending = [(network[name].name, True) for name in starts]
    seen = set(pending)
    for name, from_child in pending:
        onward = [] if name in observed else [(child, False) for child in network.children[name]]
        if from_child != (name in observed):
            onward += [(parent, True) for parent in network.nodes[name].parents]
        pending += [visit for visit in onward if visit not in seen]
        seen.update(onward)
    return {name for name, _ in seen}
