"""E-IPFP and E-IPFP-SMOOTH: meet constraints by changing the tables alone, and add no node.

E-IPFP is steps 4 and 5 of Sun and Peng's poster, with every constraint in R+. Neither method has a way to stay
within the limit that `addnode` sets, so their results say when they are past it.
"""

from groundwork.errors import FailedFit
from groundwork.wording import quoted
from integration.core.addnode import LeastChange
from integration.core.addnode_eipfp import addnode_eipfp
from integration.core.anchors import anchors, with_anchors
from integration.core.assembly import assemble
from integration.core.incident import first_missing_dependencies
from integration.core.problem import Problem
from integration.core.result import Result
from integration.core.solvers.projection import SMOOTH_SWEEPS
from integration.core.solvers.table_solver import THOROUGH, Shortfall, TableSolver
from integration.core.solvers.tables import Tables
from integration.core.studies.chance import Chance


def eipfp(least: LeastChange) -> Result:
    """Meet the constraints by changing tables alone, or raise a `FailedFit` that says why they cannot be."""
    problem, chance = least.problem, _chance(least)
    tables = chance.tables([], problem.constraints)
    solver = TableSolver(tables, THOROUGH, problem.aim, least.bits)
    while not solver.has_settled():  # Step 5
        tables.project()  # Step 4.1
        tables.read_afresh()  # Step 4.2
    if shortfall := solver.finish():
        raise _refusal(problem, shortfall)
    return chance.judged(assemble(problem, solver.tables, {}, least.bits))


def eipfp_smooth(problem: Problem, least: LeastChange | None) -> Result:
    """Fit the tables while the constraints give way a little at every projection, until the two agree."""
    if (chance := least and _chance(least)) and chance.doubted:
        tables = chance.tables([], problem.constraints)
    else:
        constraints = with_anchors(problem.constraints, anchors(problem.source, problem.constraints))
        tables = Tables(problem.source, [], constraints, problem.tracker)
    for _ in range(SMOOTH_SWEEPS):
        tables.project(smooth=True)
        tables.read_afresh()
        if tables.residuals[-1] <= problem.aim:
            break
    result = assemble(problem, tables, {}, least.bits if least else None)
    return chance.judged(result) if chance else result


def _chance(least: LeastChange) -> Chance:
    """What the default method puts down to chance is no reason to distort the tables either."""
    pools = least.problem.pools
    return Chance(least, pools.keys() & addnode_eipfp(least).chance if pools else set())


def _refusal(problem: Problem, shortfall: Shortfall) -> FailedFit:
    inconsistent = first_missing_dependencies(problem.source, problem.constraints, problem.tracker)
    names = sorted({constraint.name for constraint in inconsistent} or shortfall.names)
    causes = " ".join(list(inconsistent.values())[:3])
    return FailedFit(
        f"Changing tables alone did not meet {quoted(names)}. "
        f"{causes or 'The arcs allow every dependency that is stated, but the fit stalled.'} "
        'Add arcs, or use the method "addnode-eipfp", which adds nodes where they are needed.'
    )
