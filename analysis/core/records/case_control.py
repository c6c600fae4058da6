"""Records that were chosen by the outcome of one node, as those of a case-control study are.

How many there are with each outcome was fixed by design, so they tell only of P(the rest | that node). The tables of
the node and its ancestors decide its prevalence, and are the only ones that the choice biases. Every other table is the
same among the chosen as in the population. So learning leaves the first kind alone, and scoring takes the prevalence
from the records and not from the network.
"""

from dataclasses import replace

import numpy as np

from analysis.core.records.records import Observed, Records
from groundwork.errors import Error
from groundwork.wording import counted
from networks.core.inference import refuse_fillers
from networks.core.inference.records import MISSING, Observations, posteriors
from networks.core.network import Network
from networks.core.node import Node, fresh_keys
from networks.core.targets import target_in


def chosen_by(records: Records, network: Network, name: str) -> Records:
    """The same records, as chosen by the outcome of this node, which each of them has to state."""
    node, observed = target_in(network, name), records.on(network)
    if unstated := int((observed.counts & (observed.allowed(node)[1] == MISSING)).sum()):
        raise Error(
            f'The records were chosen by "{name}", but {counted(unstated, "record does", "records do")} not state it. '
            "Fill it in, or leave those out."
        )
    return replace(records, chosen_by=node.key)


def choosing_node(network: Network, observed: Observed) -> Node | None:
    """The node by which the records were chosen, if any. They are refused if the version cannot allow for that."""
    if not observed.chosen_by:
        return None
    node = network.by_key.get(observed.chosen_by)
    if node is None or observed.is_choice_blurred:
        raise Error(
            "The records were chosen by outcomes that this version has merged, or by a node that it lacks. "
            "So the bias of that choice cannot be taken out."
        )
    return node


def biased_tables(network: Network, observed: Observed) -> set[str]:
    """The names of the nodes whose tables are not the same among these records as in the population."""
    node = choosing_node(network, observed)
    return network.ancestors([node.name]) if node else set()


def as_sampled(network: Network, observed: Observed) -> Network:
    """The network from which the records are a plain sample: it has their shares of the outcomes that chose them.

    That is the network given that a case was chosen, which is one more added node.
    """
    if not (node := choosing_node(network, observed)):
        return network
    refuse_fillers(network, [node.name, *network.observed])
    masks, codes = observed.allowed(node)
    cases = np.bincount(codes[observed.counts] % len(masks), observed.weights[observed.counts], len(masks))
    prevalences = masks @ posteriors(network, Observations({}, count=1), node.name)[0]
    chances = np.divide(cases, prevalences, out=np.zeros(len(masks)), where=prevalences > 0) @ masks
    if not chances.any():  # Every record is impossible.
        return network
    (name,), chances = fresh_keys(["chosen"], {*network.nodes, *network.by_key}), chances / chances.max()
    chosen = Node(name, ("yes", "no"), (node.name,), np.column_stack([chances, 1 - chances]))
    return replace(network.with_nodes([chosen]), observed={**network.observed, name: "yes"})
