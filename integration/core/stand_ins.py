"""When constraints stall without a conflict, a linear program gives easier targets that imply them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from integration.core.addnode_eipfp import FINE_AIM, Fitting
from integration.core.conflicts import nearest_solution
from integration.core.feasibility import Program, programs
from integration.core.result import measure
from networks.core.targets import TOLERANCE, Target, normalised


def stand_ins(fitting: Fitting) -> Iterator[Fitting]:
    """Further fits to try, each judged by the stated constraints."""
    targets = fitting.stated
    if not (found := list(programs(fitting.source, targets))):
        return
    program = found[-1]
    exact, gap = program.solve(0), 0.0
    if exact and exact.slack:
        gap, _, nearest = nearest_solution(program, exact, fitting.watch)
        between = [replace(t, wanted=normalised(masses)) for t, masses in zip(targets, nearest.masses, strict=True)]
        note = "The constraints disagree by less than the tolerance, so the fit aimed between them."
        yield replace(fitting, targets=between, aim=FINE_AIM, notes=[note])
    if all(target.is_joint for target in targets):
        return
    # With the probability elsewhere fixed too, the targets are joint ones, on which Newton's method is surest.
    if elsewhere := _elsewhere(fitting):
        yield from _with_rows_fixed(fitting, program, elsewhere, (gap + TOLERANCE) / 2)
    yield from _with_rows_fixed(fitting, program, {}, (gap + TOLERANCE) / 2)


def _elsewhere(fitting: Fitting) -> dict[Target, Target]:
    """For each target that leaves possible combinations out, a target whose one row and cell is all of those."""
    found = {}
    for target, marginal in zip(fitting.stated, measure(fitting.source, fitting.stated), strict=True):
        is_stated = target.cell_of < target.wanted.size
        if marginal[~is_stated].any():
            found[target] = replace(target, wanted=np.ones((1, 1)), cell_of=is_stated.astype(np.intp))
    return found


def _with_rows_fixed(
    fitting: Fitting, program: Program, elsewhere: Mapping[Target, Target], tolerance: float
) -> Iterator[Fitting]:
    """Each constraint as a single row, with probabilities for its conditions that make the rarest likeliest."""
    targets = [*fitting.stated, *elsewhere.values()]
    if not (even := Program(fitting.source, targets, program.bags).solve(tolerance, evenly=True)):
        return
    masses = dict(zip(targets, even.masses, strict=True))
    joint, rarest = [], 1.0
    for target in fitting.stated:
        cells = np.append(masses[target], masses[elsewhere[target]] if target in elsewhere else [])
        joint.append(replace(target, wanted=normalised(cells[None])))
        rarest = min(rarest, masses[target].sum(axis=1).min() / cells.sum())
    note = "The constraints leave their conditions little room, so a linear program chose those probabilities."
    # The rarest row must still be met as exactly as the others.
    yield replace(fitting, targets=joint, aim=max(FINE_AIM * rarest, 1e-14), notes=[note])
