"""The forms in which a fitting problem is tried, in order, until one meets the constraints.

A quick fit comes first, then a search for a conflict, a patient fit, and easier constraints that imply the stated ones.
Each attempt starts again from the source.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from integration.core.conflicts.feasibility import Program, programs
from integration.core.conflicts.proof import nearest_solution, refuse_conflict
from integration.core.problem import FINE_AIM, Problem
from integration.core.result import measure
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint, normalised


def attempts(problem: Problem) -> Iterator[Problem]:
    """The problem in each form that is worth trying, in order. Raises `Conflict` on a proof that none can work."""
    # 1. A quick fit, since a conflict is proved in less time than a patient fit takes to give up.
    yield replace(problem, is_patient=False)
    # 2. A proof that the constraints conflict.
    refuse_conflict(problem.source, problem.stated, problem.tracker)
    # 3. A patient fit.
    yield problem
    # 4. If they disagree by less than the tolerance, constraints that lie between them.
    if not (found := list(programs(problem.source, problem.stated))):
        return
    program, gap = found[-1], 0.0
    if (exact := program.solve(0)) and exact.slack:
        gap, _, nearest = nearest_solution(program, exact, problem.tracker)
        between = [replace(c, wanted=normalised(m)) for c, m in zip(problem.stated, nearest.masses, strict=True)]
        note = "The constraints disagree by less than the tolerance, so the fit aimed between them."
        yield replace(problem, constraints=between, aim=FINE_AIM, notes=(note,))
    if all(constraint.is_joint for constraint in problem.stated):
        return
    # 5. Joint constraints that imply the stated ones. Newton's method is surest on those.
    if elsewhere := _elsewhere(problem):
        yield from _with_rows_fixed(problem, program, elsewhere, (gap + TOLERANCE) / 2)
    # 6. The same, but leaving free how much probability lies outside the stated rows.
    yield from _with_rows_fixed(problem, program, {}, (gap + TOLERANCE) / 2)


def _elsewhere(problem: Problem) -> dict[IndexedConstraint, IndexedConstraint]:
    """For each constraint that leaves possible combinations out, another whose only cell is all of those."""
    found = {}
    for constraint, marginal in zip(problem.stated, measure(problem.source, problem.stated), strict=True):
        is_stated = constraint.cell_of < constraint.wanted.size
        if marginal[~is_stated].any():
            found[constraint] = replace(constraint, wanted=np.ones((1, 1)), cell_of=is_stated.astype(np.intp))
    return found


def _with_rows_fixed(
    problem: Problem, program: Program, elsewhere: Mapping[IndexedConstraint, IndexedConstraint], tolerance: float
) -> Iterator[Problem]:
    """Each constraint as a single row, with probabilities for its conditions that make the rarest likeliest."""
    constraints = [*problem.stated, *elsewhere.values()]
    if not (even := Program(problem.source, constraints, program.bags).solve(tolerance, evenly=True)):
        return
    masses = dict(zip(constraints, even.masses, strict=True))
    joint, rarest = [], 1.0
    for constraint in problem.stated:
        cells = np.append(masses[constraint], masses[elsewhere[constraint]] if constraint in elsewhere else [])
        joint.append(replace(constraint, wanted=normalised(cells[None])))
        rarest = min(rarest, masses[constraint].sum(axis=1).min() / cells.sum())
    note = "The constraints leave their conditions little room, so a linear program chose those probabilities."
    # The rarest row must still be met as exactly as the others.
    yield replace(problem, constraints=joint, aim=max(FINE_AIM * rarest, 1e-14), notes=(note,))
