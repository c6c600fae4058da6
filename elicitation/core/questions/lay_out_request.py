"""Makes a worksheet for each table that a request must ask about: its open tables, and any with fillers now in use."""

import numpy as np

from elicitation.core.open_tables import Mask
from elicitation.core.questions.fill_tables import fill
from elicitation.core.questions.lay_out_table import Confirmations, lay_out
from elicitation.core.questions.stopping import reach
from elicitation.core.questions.worksheet import Worksheet
from elicitation.core.tables import filler_rows
from elicitation.core.working_copy import WorkingCopy
from networks.core.origins import Origin


def lay_out_request(working_copy: WorkingCopy, confirmations: Confirmations) -> dict[str, Worksheet]:
    """The worksheet of each table that has something to ask, by the node's name, parents first."""
    network = working_copy.network
    worksheets = {
        node.name: lay_out(working_copy, node, confirmations)
        for node in map(network.by_key.__getitem__, working_copy.open)
    }
    for name, rows in _newly_reachable(working_copy, worksheets).items():
        worksheets[name] = lay_out(working_copy, network[name], confirmations, rows)
    return {name: worksheets[name] for name in network.order if name in worksheets}


def _newly_reachable(working_copy: WorkingCopy, worksheets: dict[str, Worksheet]) -> dict[str, Mask]:
    """For each table, the rows with fillers that some answers could make reachable, and that were not before.

    Accepted fillers are among them: they were accepted while they made no difference.
    """
    network, base = working_copy.network, working_copy.base
    below = network.descendants(network.not_shared_with(base))
    fillers = {
        name: worksheets[name].kept & worksheets[name].from_filler if name in worksheets else filler_rows(network[name])
        for name in below
        if network[name].key not in working_copy.stated
    }
    if not (holding := sorted(name for name, rows in fillers.items() if rows.any())):
        return {}
    # The fillers for what is asked rule nothing out, so whatever any answers could reach is reached here.
    now = reach(fill(network, worksheets, {}, Origin.NOT_ASSESSED).network, holding)
    old = {name: node for name in holding if (node := base.by_key.get(network[name].key))}
    before = reach(base, [node.name for node in old.values()])
    for name, node in old.items():
        sources = working_copy.old_rows([base[parent] for parent in node.parents], network[name])
        was_reachable = filler_rows(node) & (before[node.name] > 0)
        now[name] = np.where(np.append(was_reachable, False)[sources], 0, now[name])
    return {name: rows for name in holding if (rows := fillers[name] & (now[name] > 0)).any()}
