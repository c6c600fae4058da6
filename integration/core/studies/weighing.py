"""Turn the studies of a problem into exact tables that can all be met, which every method then fits like any others."""

from dataclasses import replace

from integration.core.conflicts.zeros import refuse_zeros
from integration.core.problem import Problem
from integration.core.result import measure
from integration.core.studies.overlaps import without_clashes
from integration.core.studies.pooling import pools
from networks.core.indexed_constraint import IndexedConstraint, indexed


def weighed(problem: Problem) -> Problem:
    """Raises `Conflict` if a study has cases in a cell that the source rules out."""
    source, originals = problem.source, [constraint.original for constraint in problem.stated]
    if not (found := pools(source, originals)):
        return problem
    refuse_zeros(source, [IndexedConstraint.of(source, c.counted()) for c in originals if c.is_study], problem.tracker)
    totals = [IndexedConstraint.of(source, pool.total) for pool in found]
    before = map(IndexedConstraint.table, totals, measure(source, totals))
    pooled = [pool.pooled(masses) for pool, masses in zip(found, before, strict=True)]
    stated = indexed(source, [*(constraint for constraint in originals if not constraint.is_study), *pooled])
    return without_clashes(replace(problem.of(stated), pools={pool.names[0]: pool for pool in found}))
