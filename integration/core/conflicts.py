"""A conflict is declared on proof alone, with a set from which no constraint can be dropped, and by how much."""

from collections.abc import Sequence
from itertools import combinations
from math import sqrt

import numpy as np

from groundwork.wording import assignments, listed, quoted
from integration.core.clash import Cell, Clash, Detail, Row
from integration.core.feasibility import NOISE, Program, Solution, programs
from integration.core.progress import Watch
from integration.core.result import measure
from integration.core.zeros import MOST_NAMED, refuse_zeros
from networks.core.folding import aligned
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import TOLERANCE, Target, normalised

STAGE = "Looking for a conflict"

RARE = 1e-3


def refuse_conflict(network: Network, targets: Sequence[Target], watch: Watch) -> None:
    refuse_zeros(network, targets, watch)
    if not (proof := _proof(network, targets, watch)):
        return
    blamed = [target for target, blame in zip(targets, proof[1].blame, strict=True) if blame.max() > NOISE]
    blamed += [
        t for t, blame in zip(targets, proof[1].row_blame, strict=True) if t not in blamed and blame.max() > NOISE
    ]
    if len(blamed) < len(targets):
        proof = _proof(network, [target for target in targets if target in blamed], watch) or proof
    for target in proof[0].targets:
        proof = _proof(network, [other for other in proof[0].targets if other is not target], watch) or proof
    raise _explained(*proof, watch)


def refuse_starved_rows(network: Network, targets: Sequence[Target], after: Sequence[Array], watch: Watch) -> None:
    """A fit can get within the tolerance by making a stated row all but impossible. See if it had to."""
    reach = [target.masses(marginal).sum(axis=1) for target, marginal in zip(targets, after, strict=True)]
    if min(rows.min() for rows in reach) < RARE:
        for target, rows, marginal in zip(targets, reach, measure(network, targets), strict=True):
            if (rows < np.minimum(RARE, target.masses(marginal).sum(axis=1) / 20)).any():
                refuse_conflict(network, targets, watch)
                return


def _proof(network: Network, targets: Sequence[Target], watch: Watch) -> tuple[Program, Solution] | None:
    for program in programs(network, targets) if targets else ():
        watch.tick(STAGE)
        if solution := _refutation(program):
            return program, solution
    return None


def _refutation(program: Program) -> Solution | None:
    """No distribution is within the tolerance, or else only ones in which a stated row is all but impossible."""
    exact = program.solve(0)
    if exact and exact.slack > TOLERANCE * max(masses.sum() for masses in exact.masses):
        return exact
    tolerant = program.solve(TOLERANCE)
    return tolerant if tolerant and tolerant.slack else None


def nearest_solution(program: Program, proof: Solution, watch: Watch) -> tuple[float, Solution, Solution]:
    """The least residual that any distribution has, a proof that none has less, and one that has about that."""
    if all(target.is_joint for target in program.targets):
        proof = program.solve(0) or proof
        return proof.slack, proof, proof
    low, high, nearest = NOISE, 1.0, proof
    while high > 1.001 * low:
        watch.tick(STAGE)
        middle = sqrt(low * high)
        solution = program.solve(middle)
        if solution and solution.slack:
            low, proof = middle, solution
        else:
            high, nearest = middle, solution or nearest
    return low, proof, nearest


def _explained(program: Program, solution: Solution, watch: Watch) -> Clash:
    targets, names = program.targets, sorted(target.name for target in program.targets)
    opening = f"{quoted(names)} cannot {'hold' if len(names) == 1 else 'hold together'}"
    if not _refutation(Program(program.network, targets, program.bags, zeros=False)):
        opening += " in this network, whose tables rule out combinations of outcomes that they would need"
    tolerant = program.solve(TOLERANCE)
    if tolerant and not tolerant.slack:
        return _starved(opening, targets, solution)
    gap, proof, nearest = nearest_solution(program, solution, watch)
    cells = [
        Cell(target.name, target.cell(i), float(target.wanted.flat[i]), float(normalised(masses).flat[i]))
        for target, blame, masses in zip(targets, proof.blame, nearest.masses, strict=True)
        for i in np.flatnonzero(blame > NOISE).tolist()
    ]
    cells.sort(key=lambda cell: (-round(abs(cell.stated - cell.nearest), 9), cell.constraint))
    is_rounding = gap <= _rounding(targets) + NOISE
    places = listed((f'{assignments(c.outcomes)} in "{c.constraint}" ({c.stated:.6g})' for c in cells), most=4)
    verdict = (
        "That is no more than rounding would explain, so the compromise will change little."
        if is_rounding
        else "That is more than rounding would explain. Correct or drop one of them, or accept the compromise."
    )
    return Clash.of(
        f"{opening}.{_shared_marginal(targets)} At least one number has to move by {gap:.3g}, "
        f"among {places}. {verdict}",
        names,
        Detail("rounding" if is_rounding else "disagreement", gap, cells[:MOST_NAMED]),
    )


def _starved(opening: str, targets: Sequence[Target], solution: Solution) -> Clash:
    rows = [
        Row(target.name, target.row(i))
        for target, blame in zip(targets, solution.row_blame, strict=True)
        for i in np.flatnonzero(blame > NOISE).tolist()
        if not target.is_joint
    ]
    places = listed((f'{assignments(row.given) or "the groups"} in "{row.constraint}"' for row in rows), "or", most=4)
    return Clash.of(
        f"{opening}. They leave no probability for a stated row: {places}. "
        "Leave the row free, change one of them, or accept the compromise.",
        [target.name for target in targets],
        Detail("impossible row", rows=rows[:MOST_NAMED]),
    )


def _rounding(targets: Sequence[Target]) -> float:
    """Half a unit in the last decimal of the coarsest table: at least the second, as 0.5 may stand for 0.50."""
    decimals = [
        next((d for d in range(2, 7) if np.allclose(target.wanted, target.wanted.round(d), rtol=0, atol=1e-12)), None)
        for target in targets
    ]
    # A table without a last decimal may have been rounded, and then scaled to sum to one.
    return 0.5 * 10.0 ** -min(filter(None, decimals), default=3)


def _shared_marginal(targets: Sequence[Target]) -> str:
    """A sentence on where two joint constraints differ most about the variables that they share, if any do."""
    worst, sentence = TOLERANCE, ""
    for a, b in combinations(sorted((t.constraint for t in targets if t.is_joint), key=lambda c: c.name), 2):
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
