"""All the worksheets of a request: those of its open tables, and of fillers that it makes reachable."""

import numpy as np

from elicitation.core.changes import Mask
from elicitation.core.draft import Draft
from elicitation.core.filling import fill
from elicitation.core.layout import Confirmations, lay_out
from elicitation.core.worksheet import Worksheet
from networks.core.inference import reachable_fillers
from networks.core.origins import Origin


def worksheets(draft: Draft, confirmations: Confirmations) -> dict[str, Worksheet]:
    """By the table's name, parents first."""
    network = draft.network
    sheets = {node.name: lay_out(draft, node, confirmations) for node in map(network.by_key.__getitem__, draft.open)}
    for name, rows in _woken(draft, sheets).items():
        sheets[name] = lay_out(draft, network[name], confirmations, rows)
    return {name: sheets[name] for name in network.order if name in sheets}


def _woken(draft: Draft, sheets: dict[str, Worksheet]) -> dict[str, Mask]:
    """The fillers that some answers could make reachable, and that were not reachable before."""
    holding = [
        node.name
        for node in draft.network
        if node.key not in draft.stated
        and (sheets[node.name].table.old if node.name in sheets else node).unassessed_rows.size
    ]
    if not holding:
        return {}
    # Fillers rule nothing out, so whatever any answers could reach is reached here.
    filled = fill(draft.network, sheets, {}, Origin.ACCEPTED_FILLER).network
    now = reachable_fillers(filled, holding)
    old = {name: draft.base.by_key.get(filled[name].key) for name in now}
    before = reachable_fillers(draft.base, [node.name for node in old.values() if node])
    woken = {}
    for name in now.keys() & holding:
        rows = np.isin(np.arange(len(filled[name].rows)), now[name])
        if (node := old[name]) and node.name in before:
            sources = draft.old_rows([draft.base[parent] for parent in node.parents], filled[name])
            rows &= ~np.isin(sources, before[node.name])
        if rows.any():
            woken[name] = rows
    return woken
