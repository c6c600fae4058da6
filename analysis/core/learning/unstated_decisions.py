"""Sets aside what a record says of the nodes that follow from a decision which it does not state.

How that decision was made is not known, and any guess would be learned into the tables below it. If all the patients
were treated, supposing that half were would credit the untreated with their recoveries. The other nodes have the same
distribution under every policy, so the record still counts for those.
"""

from dataclasses import replace

import numpy as np

from networks.core.inference.diagrams import decisions_of
from networks.core.inference.records import MISSING, Observations
from networks.core.network import Network


def without_consequences(network: Network, observations: Observations) -> tuple[Observations, list[str]]:
    """The records without those values, and the names of the decisions that cost any record a value."""
    columns, wanting = dict(observations.columns), []
    for name in decisions_of(network):
        codes = observations.columns.get(name, np.full(observations.count, MISSING))
        is_unstated = (codes == MISSING) | (codes >= network[name].width)
        later = columns.keys() & network.descendants([name]) - {name}
        if any((observations.columns[each][is_unstated] != MISSING).any() for each in later):
            columns |= {each: np.where(is_unstated, MISSING, columns[each]) for each in later}
            wanting.append(name)
    return replace(observations, columns=columns), wanting
