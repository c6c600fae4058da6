"""Prove that constraints conflict, find a set from which none can be dropped, and explain it in sentences."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt

import numpy as np

from groundwork.errors import Conflict
from groundwork.wording import assignments, listed, quoted
from integration.core.conflicts.detail import Cell, Detail, Row, conflict
from integration.core.conflicts.feasibility import NOISE, Program, Solution, programs
from integration.core.conflicts.zeros import MOST_NAMED, refuse_zeros
from integration.core.progress import Tracker
from integration.core.result import measure
from networks.core.folding import aligned
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint, normalised
from networks.core.network import Network
from networks.core.node import Array

STAGE = "Looking for a conflict"

RARE = 1e-3


def refuse_conflict(network: Network, constraints: Sequence[IndexedConstraint], tracker: Tracker) -> None:
    """Raise `Conflict` if the network's zeros or a linear program prove that the constraints cannot all hold."""
    refuse_zeros(network, constraints, tracker)
    if not (proof := _proof(network, constraints, tracker)):
        return
    blamed = [constraint for constraint, blame in zip(constraints, proof[1].blame, strict=True) if blame.max() > NOISE]
    blamed += [
        t for t, blame in zip(constraints, proof[1].row_blame, strict=True) if t not in blamed and blame.max() > NOISE
    ]
    if len(blamed) < len(constraints):
        proof = _proof(network, [constraint for constraint in constraints if constraint in blamed], tracker) or proof
    for constraint in proof[0].constraints:
        proof = _proof(network, [other for other in proof[0].constraints if other is not constraint], tracker) or proof
    raise _explained(*proof, tracker)


def refuse_starved_rows(
    network: Network, constraints: Sequence[IndexedConstraint], after: Sequence[Array], tracker: Tracker
) -> None:
    """Raise `Conflict` if a fit met the constraints by making a stated row all but impossible, and had to."""
    reach = [constraint.masses(marginal).sum(axis=1) for constraint, marginal in zip(constraints, after, strict=True)]
    if min(rows.min() for rows in reach) < RARE:
        for constraint, rows, marginal in zip(constraints, reach, measure(network, constraints), strict=True):
            if (rows < np.minimum(RARE, constraint.masses(marginal).sum(axis=1) / 20)).any():
                refuse_conflict(network, constraints, tracker)
                return


def _proof(
    network: Network, constraints: Sequence[IndexedConstraint], tracker: Tracker
) -> tuple[Program, Solution] | None:
    for program in programs(network, constraints) if constraints else ():
        tracker.tick(STAGE)
        if solution := _refutation(program):
            return program, solution
    return None


def _refutation(program: Program) -> Solution | None:
    """A solution that proves a conflict, if there is one.

    It shows that no distribution is within the tolerance, or only ones in which a stated row is all but impossible.
    """
    exact = program.solve(0)
    if exact and exact.slack > TOLERANCE * max(masses.sum() for masses in exact.masses):
        return exact
    tolerant = program.solve(TOLERANCE)
    return tolerant if tolerant and tolerant.slack else None


def nearest_solution(program: Program, proof: Solution, tracker: Tracker) -> tuple[float, Solution, Solution]:
    """The least residual that any distribution has, a proof that none has less, and one that has about that."""
    if all(constraint.is_joint for constraint in program.constraints):
        proof = program.solve(0) or proof
        return proof.slack, proof, proof
    low, high, nearest = NOISE, 1.0, proof
    while high > 1.001 * low:
        tracker.tick(STAGE)
        middle = sqrt(low * high)
        solution = program.solve(middle)
        if solution and solution.slack:
            low, proof = middle, solution
        else:
            high, nearest = middle, solution or nearest
    return low, proof, nearest


def _explained(program: Program, solution: Solution, tracker: Tracker) -> Conflict:
    constraints, names = program.constraints, sorted(constraint.name for constraint in program.constraints)
    opening = f"{quoted(names)} cannot {'hold' if len(names) == 1 else 'hold together'}"
    if not _refutation(Program(program.network, constraints, program.bags, zeros=False)):
        opening += " in this network, whose tables rule out combinations of outcomes that they would need"
    tolerant = program.solve(TOLERANCE)
    if tolerant and not tolerant.slack:
        return _starved(opening, constraints, solution)
    gap, proof, nearest = nearest_solution(program, solution, tracker)
    cells = [
        Cell(constraint.name, constraint.cell(i), float(constraint.wanted.flat[i]), float(normalised(masses).flat[i]))
        for constraint, blame, masses in zip(constraints, proof.blame, nearest.masses, strict=True)
        for i in np.flatnonzero(blame > NOISE).tolist()
    ]
    cells.sort(key=lambda cell: (-round(abs(cell.stated - cell.nearest), 9), cell.constraint))
    is_rounding = gap <= _rounding(constraints) + NOISE
    places = listed((f'{assignments(c.outcomes)} in "{c.constraint}" ({c.stated:.6g})' for c in cells), most=4)
    verdict = (
        "That is no more than rounding would explain, so the compromise will change little."
        if is_rounding
        else "That is more than rounding would explain. Correct or drop one of them, or accept the compromise."
    )
    return conflict(
        f"{opening}.{_shared_marginal(constraints)} At least one number has to move by {gap:.3g}, "
        f"among {places}. {verdict}",
        names,
        Detail("rounding" if is_rounding else "disagreement", gap, cells[:MOST_NAMED]),
    )


def _starved(opening: str, constraints: Sequence[IndexedConstraint], solution: Solution) -> Conflict:
    rows = [
        Row(constraint.name, constraint.row(i))
        for constraint, blame in zip(constraints, solution.row_blame, strict=True)
        for i in np.flatnonzero(blame > NOISE).tolist()
        if not constraint.is_joint
    ]
    places = listed((f'{assignments(row.given) or "the groups"} in "{row.constraint}"' for row in rows), "or", most=4)
    return conflict(
        f"{opening}. They leave no probability for a stated row: {places}. "
        "Leave the row free, change one of them, or accept the compromise.",
        [constraint.name for constraint in constraints],
        Detail("impossible row", rows=rows[:MOST_NAMED]),
    )


def _rounding(constraints: Sequence[IndexedConstraint]) -> float:
    """Half a unit in the last decimal of the coarsest table: at least the second, as 0.5 may stand for 0.50."""
    decimals = [
        next(
            (d for d in range(2, 7) if np.allclose(constraint.wanted, constraint.wanted.round(d), rtol=0, atol=1e-12)),
            None,
        )
        for constraint in constraints
    ]
    # A table without a last decimal may have been rounded, and then scaled to sum to one.
    return 0.5 * 10.0 ** -min(filter(None, decimals), default=3)


def _shared_marginal(constraints: Sequence[IndexedConstraint]) -> str:
    """A sentence on where two joint constraints differ most about the variables that they share, if any do."""
    worst, sentence = TOLERANCE, ""
    for a, b in combinations(sorted((t.original for t in constraints if t.is_joint), key=lambda c: c.name), 2):
        groups = dict(zip(b.axes, b.groups, strict=True))
        if shared := [name for name, its in zip(a.axes, a.groups, strict=True) if groups.get(name) == its]:
            p, q = (aligned(c.table, c.axes, (*shared, *{*c.axes} - {*shared})) for c in (a, b))
            p, q = (table.sum(axis=tuple(range(len(shared), table.ndim))) for table in (p, q))
            at = np.unravel_index(abs(p - q).round(12).argmax(), p.shape)
            if abs(p[at] - q[at]) > worst:
                cell = assignments({name: " or ".join(groups[name][i]) for name, i in zip(shared, at, strict=True)})
                worst = abs(p[at] - q[at])
                sentence = f' The probability of {cell} is {p[at]:.7g} by "{a.name}" and {q[at]:.7g} by "{b.name}".'
    return sentence
