"""The shortcut "averaged over": the old rows were averages over a new parent, or over the parts of a split.

    old(y | u) = Σa P(a | u) new(y | a, u)

In one reference combination u of the other parents, the rows for all outcomes a but one are asked, and the average
gives the last. Those rows fix the odds ratios between the outcomes. Every other combination gets rows with the same
ratios, new(y | a, u) ∝ reference(y | a) c(y, u), and c is found by proportional fitting so that its average is kept.
"""

from functools import partial

import numpy as np

from elicitation.core.open_tables import Cause, Mask, TableChange
from elicitation.core.questions.answers import SLACK
from elicitation.core.questions.confirmable import Parameter, Terms
from elicitation.core.questions.worksheet import Confirmed, ConfirmedCases, Formula, Worksheet
from elicitation.core.shortcuts import conditions
from groundwork.errors import Error
from networks.core.inference import joint, refuse_fillers
from networks.core.network import Network
from networks.core.node import Array, Indices, Kind

CHANCE = 1 / 4
SWEEPS = 5_000
TOLERANCE = 1e-13
ADVICE = "Revise the answers, or withdraw the shortcut."


def statement(terms: Terms) -> str:
    figures = f"The existing figures for {terms.table}"
    if terms.cause is Cause.SPLIT:
        return f"{figures} in {terms.whole} are the average over {terms.all_new}."
    return f"{figures} are the average over all {terms.subject}, whatever their {terms.about}."


def obstacle(worksheet: Worksheet, change: TableChange, cases: ConfirmedCases) -> str:
    network = worksheet.working_copy.network
    if change.cause not in (Cause.NEW_PARENT, Cause.SPLIT):
        return "it is for a new parent, or for the parts of a split"
    if "assumed_constant" in cases:
        return "the old table cannot be both an average and the rows for one outcome"
    if any(network[name].kind is Kind.DECISION for name in network.ancestors(worksheet.node.parents)):
        return "the average would depend on a policy"
    split = conditions.needs_special_case(worksheet, change, cases) if change.cause is Cause.SPLIT else ""
    return conditions.needs_parent(worksheet, change) or split or conditions.needs_formula(worksheet)


def parameters(worksheet: Worksheet, change: TableChange) -> list[Parameter]:
    """The outcome whose rows are not asked."""
    prompt = "One is then worked out for you. Choose the commonest."
    return [Parameter(prompt, worksheet.about(change), _outcomes(worksheet, change), defaults_to_last=True)]


def saves(worksheet: Worksheet, change: TableChange) -> int:
    return worksheet.saved_by_asking(change, int(_outcomes(worksheet, change).sum()) - 1)


def _outcomes(worksheet: Worksheet, change: TableChange) -> Mask:
    return worksheet.changed(change) if change.cause is Cause.SPLIT else np.ones(worksheet.about(change).width, bool)


def apply(worksheet: Worksheet, change: TableChange, confirmed: Confirmed) -> None:
    outcomes = _outcomes(worksheet, change)
    implied = confirmed.outcomes[worksheet.about(change).name]
    grid = worksheet.along(worksheet.axis(change))[
        :, np.append(np.setdiff1d(np.flatnonzero(outcomes), implied), implied)
    ]
    old = worksheet.old(grid[:, 0])
    reached = joint(worksheet.working_copy.network, worksheet.node.parents).ravel()[grid] > 0
    best, covered = conditions.reference(old, ~worksheet.from_filler[grid[:, 0]], reached[:, -1])
    if covered.size:
        order = np.append(best, covered[covered != best])
        rows, asked = grid[order], grid.shape[1] - 1
        solved = partial(_solved, worksheet, rows, old[order] / old[order].sum(axis=1, keepdims=True))
        worksheet.derive(Formula(rows.ravel()[asked:], rows.ravel()[:asked], solved, uses_ancestors=True))


def _solved(worksheet: Worksheet, rows: Indices, old: Array, table: Array, network: Network) -> tuple[Array, None]:
    """`rows` is (combinations, outcomes), with the reference combination first and the implied outcome last."""
    refuse_fillers(network, worksheet.node.parents)
    reach = joint(network, worksheet.node.parents).ravel()[rows]
    if not reach[0, -1]:
        raise Error(f"The row {worksheet.name(rows[0, -1])} cannot occur, so no average can give it. {ADVICE}")
    reach[~reach.any(axis=1)] = reach.sum(axis=0)  # a combination that cannot occur has no weights of its own
    weights = reach / reach.sum(axis=1, keepdims=True)

    asked = table[rows[0, :-1]]
    last = (old[0] - weights[0, :-1] @ asked) / weights[0, -1]
    if last.min() < -SLACK or not last.max() > 0:
        raise Error(
            f'For the old average to be kept, "{worksheet.node.outcomes[last.argmin()]}" would need a negative '
            f"probability in the row {worksheet.name(rows[0, -1])}. {ADVICE}"
        )
    last = last.clip(0)
    ratios = np.vstack([asked, last / last.sum()])

    weights, old, scale = weights[1:], old[1:], old[1:].copy()
    with np.errstate(all="ignore"):  # rows with no solution become NaN or stall, and are refused below
        for _ in range(SWEEPS):
            average = scale * ((weights / (scale @ ratios.T)) @ ratios)
            met = abs(average - old).max(axis=1) <= TOLERANCE
            if met.all() or np.isnan(average).any():
                break
            scale *= old / np.where(old > 0, average, 1)
    if not met.all():
        worst = int(np.nan_to_num(abs(average - old), nan=np.inf).max(axis=1).argmax())
        raise Error(
            f"No rows with these ratios have the old average for {worksheet.name(rows[worst + 1, 0])}. {ADVICE}"
        )
    solved = scale[:, None, :] * ratios
    solved /= solved.sum(axis=-1, keepdims=True)
    return np.vstack([ratios[-1], solved.reshape(-1, ratios.shape[1])]), None
