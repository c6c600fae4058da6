"""The way in: fit constraints to a source, which either meets them or says why nothing can.

A fit is a pure function of the source, the set of constraints and the method. It never builds on an earlier fit, so
the same set gives the same bits however it was put together, and a retired constraint leaves no trace.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.wording import quoted
from integration.core.addnode_eipfp import Fitting
from integration.core.conflicts import refuse_conflict, refuse_starved_rows
from integration.core.methods import method_named
from integration.core.progress import Progress, Watch
from integration.core.result import Result, Stalled
from integration.core.reuse import needs_fit, reused
from integration.core.stand_ins import stand_ins
from integration.core.zeros import refuse_zeros
from networks.core.constraint import Constraint
from networks.core.constraint_json import check_constrainable
from networks.core.folding import fold
from networks.core.inference import one_thread, refuse_fillers
from networks.core.network import DEFAULT_METHOD, Network
from networks.core.targets import TOLERANCE, Target, targets_of
from networks.core.validation import repeated


def integrate(
    network: Network, constraints: Iterable[Constraint], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Add constraints to the ones that the network has, and fit them all with this method."""
    return fit(network.source, joined(network.constraints, constraints), method, progress)


def joined(earlier: Iterable[Constraint], stated: Iterable[Constraint]) -> list[Constraint]:
    """The earlier constraints and the stated ones. One with an earlier one's name restates it, and takes its place."""
    return list({constraint.name: constraint for constraint in (*earlier, *stated)}.values())


@one_thread
def fit(
    source: Network, constraints: Iterable[Constraint], method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Raises `Clash` on a proof that the constraints cannot be met, and `Error` if this method cannot meet them."""
    chosen, source, constraints = method_named(method), source.source, _by_name(constraints)
    if not constraints:
        return Result(source)
    start, targets = prepared(source, constraints)
    fitting = Fitting(start, chosen, targets, targets, Watch(progress))
    if chosen.smooths:
        refuse_zeros(start, targets, fitting.watch)
        result = fitting.run()
    else:
        result = _met(fitting)
        refuse_starved_rows(start, targets, result.after, fitting.watch)
    return replace(result, network=replace(result.network, constraints=constraints, method=method, fitted_from=source))


def check(source: Network, constraints: Iterable[Constraint], progress: Progress | None = None) -> None:
    """Raise `Clash` if the constraints cannot all be met. Meeting them is the quickest proof that they can."""
    fit(source, constraints, "addnode", progress)


def refit(
    before: Network, source: Network, constraints: Iterable[Constraint], method: str, progress: Progress | None = None
) -> Network:
    """The fitted network after a change to the source of `before`, with the constraints as carried over."""
    constraints = _by_name(constraints)
    if constraints and not needs_fit(before, source, constraints, method):
        return reused(before, source, constraints)
    return fit(source, constraints, method, progress).network


def prepared(source: Network, constraints: Sequence[Constraint]) -> tuple[Network, list[Target]]:
    """The network to start from and the targets, or a refusal of what no fit may be asked."""
    if len(constraints) > limits.CONSTRAINTS:
        raise TooLarge(f"There would be {len(constraints):,} constraints, and the limit is {limits.CONSTRAINTS}.")
    if twice := repeated(constraint.name for constraint in constraints):
        raise Error(f"More than one constraint is called {quoted(twice)}.")
    names = sorted({name for constraint in constraints for name in constraint.axes})
    check_constrainable(source, names)
    start = fold(source)  # A file may bring added nodes without the constraints behind them.
    refuse_fillers(start, names)
    return start, targets_of(start, constraints)


def _by_name(constraints: Iterable[Constraint]) -> tuple[Constraint, ...]:
    return tuple(sorted(constraints, key=lambda constraint: constraint.name))


def _met(fitting: Fitting) -> Result:
    try:
        return replace(fitting, is_patient=False, notes=[]).run().within(TOLERANCE)
    except Stalled as stalled:
        residual = stalled.residual
    refuse_conflict(fitting.source, fitting.stated, fitting.watch)
    for another in chain([fitting], stand_ins(fitting)):
        try:
            return another.run().within(TOLERANCE)
        except Stalled as stalled:
            residual = min(residual, stalled.residual)
    raise Error(
        f"The fit ran out of time {residual:.2g} away from the constraints, with no proof that they conflict. "
        "Try fewer constraints at once, or ask for a compromise."
    )
