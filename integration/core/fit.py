"""Fit a network to constraints by a named method, or say why they cannot be met.

A fit is a pure function of the source, the set of constraints and the method. It never builds on an earlier fit, so
the same set gives the same bits however it was put together, and a retired constraint leaves no trace.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from groundwork import limits
from groundwork.errors import Error, FailedFit, TooLarge
from groundwork.wording import quoted
from integration.core.addnode import LeastChange, addnode
from integration.core.addnode_eipfp import addnode_eipfp
from integration.core.attempts import attempts
from integration.core.conflicts.proof import refuse_starved_rows
from integration.core.conflicts.zeros import refuse_zeros
from integration.core.eipfp import eipfp, eipfp_smooth
from integration.core.factorization import addnode_factorization
from integration.core.methods import Nodes, method_named
from integration.core.problem import Problem
from integration.core.progress import Progress, Tracker
from integration.core.result import Result, Stalled
from integration.core.reuse import needs_fit, reused
from integration.core.studies.weighing import weighed
from networks.core.constraint import Constraint
from networks.core.constraint_json import check_constrainable
from networks.core.folding import fold
from networks.core.indexed_constraint import TOLERANCE, IndexedConstraint, indexed
from networks.core.inference import one_thread, refuse_fillers
from networks.core.network import DEFAULT_METHOD, Network
from networks.core.validation import repeated


def integrate(
    network: Network, constraints: Iterable[Constraint], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Add constraints to the ones that the network has, or restate those, and fit them all with this method."""
    return fit(network.source, with_restated(network.constraints, constraints), method, progress)


def with_restated(earlier: Iterable[Constraint], stated: Iterable[Constraint]) -> list[Constraint]:
    """The earlier constraints and the stated ones. One with an earlier one's name restates it, and takes its place."""
    return list({constraint.name: constraint for constraint in (*earlier, *stated)}.values())


@one_thread
def fit(
    source: Network, constraints: Iterable[Constraint], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Fit the source to exactly these constraints.

    Raises `Conflict` on a proof that they cannot be met, and `FailedFit` if this method cannot meet them.
    """
    chosen, source, constraints = method_named(method), source.source, _by_name(constraints)
    if not constraints:
        return Result(source)
    start, stated = prepared(source, constraints)
    problem = weighed(Problem(start, chosen, stated, stated, Tracker(progress)))
    result = _smoothed(problem) if chosen.smooths else _met(problem)
    return replace(result, network=replace(result.network, constraints=constraints, method=method, fitted_from=source))


def check(source: Network, constraints: Iterable[Constraint], progress: Progress | None = None) -> None:
    """Raise `Conflict` if the constraints cannot all be met. Meeting them is the quickest proof that they can."""
    fit(source, constraints, "addnode", progress)


def refit(
    before: Network, source: Network, constraints: Iterable[Constraint], method: str, progress: Progress | None = None
) -> Network:
    """The fitted network after a change to the source of `before`, with the constraints as carried over."""
    constraints = _by_name(constraints)
    if constraints and not needs_fit(before, source, constraints, method):
        return reused(before, source, constraints)
    return fit(source, constraints, method, progress).network


def prepared(source: Network, constraints: Sequence[Constraint]) -> tuple[Network, list[IndexedConstraint]]:
    """The network to start from and the indexed constraints. Refuses what no method could be asked to fit."""
    if len(constraints) > limits.CONSTRAINTS:
        raise TooLarge(f"There would be {len(constraints):,} constraints, and the limit is {limits.CONSTRAINTS}.")
    if twice := repeated(constraint.name for constraint in constraints):
        raise Error(f"More than one constraint is called {quoted(twice)}.")
    names = sorted({name for constraint in constraints for name in constraint.axes})
    check_constrainable(source, names)
    start = fold(source)  # A file may bring added nodes without the constraints behind them.
    refuse_fillers(start, names)
    return start, indexed(start, constraints)


def _by_name(constraints: Iterable[Constraint]) -> tuple[Constraint, ...]:
    return tuple(sorted(constraints, key=lambda constraint: constraint.name))


def _met(problem: Problem) -> Result:
    residual = inf
    for attempt in attempts(problem):
        try:
            least = addnode(attempt)
            refuse_starved_rows(problem.source, problem.stated, least.after, problem.tracker)
            return _by_method(least).within(TOLERANCE)
        except Stalled as stalled:
            residual = min(residual, stalled.residual)
    raise FailedFit(
        f"The fit ran out of time {residual:.2g} away from the constraints, with no proof that they conflict. "
        "Try fewer constraints at once, or ask for a compromise."
    )


def _by_method(least: LeastChange) -> Result:
    method = least.problem.method
    if method.nodes is Nodes.ALL:
        return least.result
    if method.nodes is Nodes.NONE:
        return eipfp(least)
    return addnode_factorization(least) if method.factorizes else addnode_eipfp(least)


def _smoothed(problem: Problem) -> Result:
    """Smoothing accepts constraints that conflict, and those have no minimum."""
    refuse_zeros(problem.source, problem.stated, problem.tracker)
    least = None
    with suppress(Stalled):
        least = addnode(problem)
    return eipfp_smooth(problem, least)
