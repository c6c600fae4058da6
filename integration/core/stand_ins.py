"""When constraints stall without a conflict, a linear program gives easier targets that imply them."""

from collections.abc import Iterator
from dataclasses import replace

from integration.core.addnode_eipfp import FINE_AIM, Fitting
from integration.core.conflicts import nearest_solution
from integration.core.feasibility import programs
from networks.core.targets import TOLERANCE, normalised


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
    if not all(t.is_joint for t in targets) and (even := program.solve((gap + TOLERANCE) / 2, evenly=True)):
        # All of a constraint's rows become one, in which the rarest must still be met as exactly as the others.
        joint = [replace(t, wanted=normalised(m.reshape(1, -1))) for t, m in zip(targets, even.masses, strict=True)]
        rarest = min(normalised(masses.sum(axis=1)).min() for masses in even.masses)
        note = "The constraints leave their conditions little room, so a linear program chose those probabilities."
        yield replace(fitting, targets=joint, aim=max(FINE_AIM * rarest, 1e-14), notes=[note])
