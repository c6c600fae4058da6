"""The smallest changes of one row that would make a failing saved case pass (Chan and Darwiche, 2002).

What a case expects is a few inequalities between sums over the joint distribution, and each sum is a line in any one
entry. So the values of an entry that pass form an interval. The changes are ranked by how far they move the entry's
log odds, which bounds how far they can move the log odds of any other probability.

The lines are those of the fitted tables and of the present policy, but a refit may push back and a policy may switch.
So each change is made in the source, refitted, and run. One that falls short is tried larger, and else dropped.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, isfinite, log10
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from analysis.core.curves import target_lines
from analysis.core.entries import with_entry
from analysis.core.refitting import after_change
from analysis.core.steepest_entries import checked_limit
from groundwork.errors import Error, FailedFit
from networks.core.inference.evidence import allowed
from networks.core.network import Network
from networks.core.node import Node
from networks.core.saved_cases import Case, Verdict, run
from networks.core.targets import target_in
from networks.core.utility_expressions import NotFinite

SPARE_ROWS = 15
"""How many more rows are tried than are wanted, since some may fail their check."""
LARGEST_STRETCH = 16
"""A change that falls short is doubled, in log odds, up to this many times its size."""
HALVINGS = 6
"""The steps in which one that then passes is brought back towards the least that does."""


@dataclass(frozen=True)
class Mend:
    """A change of one entry of the source, with the rest of its row scaled, after which the case passes."""

    node: str
    given: dict[str, str]
    outcome: str
    value: float
    to: float
    log_odds: float | None
    """The size of the change, in natural log odds. It is null for one from or to 0 or 1, and those come last."""
    numbers: list[float]
    """The whole new row."""
    probability: float
    """What the case's outcomes then come to."""
    breaks: list[str]
    """The other saved cases that pass now, and would fail."""

    @property
    def operation(self) -> dict[str, Any]:
        """The operation that makes the change."""
        rows = [{"given": self.given, "numbers": self.numbers}]
        return {"op": "set_rows", "node": self.node, "rows": rows, "origin": "derived"}


class _Candidate(NamedTuple):
    node: Node
    row: int
    column: int
    nearest: float
    farthest: float
    """With `nearest`, the ends of the interval in which the fitted entry passes."""


class _Trial(NamedTuple):
    to: float
    network: Network
    verdict: Verdict


def mends(
    network: Network,
    case: Case,
    others: Sequence[Case] = (),
    limit: int = 5,
    progress: Callable[[str], object] = lambda _: None,
) -> list[Mend]:
    """The smallest changes that pass the case, each of another row. There are none for a case that passes already."""
    checked_limit(limit)
    target_in(network, case.target)
    if (verdict := run(case, network)).passed:
        return []
    if verdict.probability is None:
        raise Error(verdict.reason)
    passing = [other for other in others if run(other, network).passed]
    found: list[Mend] = []
    for candidate in _candidates(network, case, limit + SPARE_ROWS):
        # A check only ever makes a change larger, and later candidates start larger still.
        if sum(_size(mend.value, mend.to) <= _size(*_move(candidate)) for mend in found) >= limit:
            break
        progress(f'Trying a change of "{candidate.node.label}"')
        if trial := _least_that_passes(network, case, candidate):
            found.append(_mend(network, candidate, trial, passing))
    return sorted(found, key=lambda mend: _size(mend.value, mend.to))[:limit]


def _candidates(network: Network, case: Case, count: int) -> Iterator[_Candidate]:
    """For the rows that need the least, the entry to change and the values at which it passes."""
    chosen = allowed(network[case.target], case.outcomes)
    if case.range:
        low, high = case.range
        groups, conditions = np.array([chosen, ~chosen], float), np.array([[1 - low, -low], [high - 1, high]])
    else:
        groups = np.vstack([chosen, np.eye(len(chosen))[~chosen]])
        conditions = np.eye(len(groups))[0] - np.eye(len(groups))[1:]
    found = target_lines(network, case.target, groups, case.evidence, case.order or None)
    entries, values = found.entries, found.entries.values
    lowest, highest = np.zeros(len(values)), np.ones(len(values))
    for condition in conditions:  # Its weighted sum of the groups' probabilities must not be negative.
        now, slopes = condition @ found.totals, found.slopes_of(condition)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            crossing = values - now / slopes
        crossing[abs(crossing) < 1e-12 * values] = 0
        crossing[abs(crossing - 1) < 1e-12] = 1
        lowest = np.where(slopes > 0, np.maximum(lowest, crossing), lowest)
        highest = np.where(slopes < 0, np.minimum(highest, crossing), np.where((slopes == 0) & (now < 0), -1, highest))
    rises = lowest > values
    nearest, farthest = np.where(rises, lowest, highest).clip(0, 1), np.where(rises, highest, lowest)
    keeps_evidence = 1 + (nearest - values) * found.evidence_slopes > 1e-9
    is_open = (lowest <= highest + 1e-12) & keeps_evidence & (nearest != values)
    scores = np.where(is_open, 1 / (1e-30 + _size(values, nearest)), 0)
    for position in entries.best_of_rows(scores, count):
        yield _Candidate(*entries.at(position), float(nearest[position]), float(farthest[position]))


def _move(candidate: _Candidate) -> tuple[float, float]:
    return float(candidate.node.rows[candidate.row, candidate.column]), candidate.nearest


def _size(before: Any, after: Any) -> Any:
    """The change in log odds. One from or to 0 or 1 counts as larger than any other, and then by its distance."""
    with np.errstate(invalid="ignore"):
        shift = abs(logit(after) - logit(before))
    return np.where(np.isfinite(shift), shift, 1e4 * (1 + abs(after - before)))


def _least_that_passes(network: Network, case: Case, candidate: _Candidate) -> _Trial | None:
    source, row, column = network.source[candidate.node.name], candidate.row, candidate.column
    value, (fitted, nearest) = float(source.rows[row, column]), _move(candidate)

    def attempt(to: float) -> _Trial | None:
        try:
            after = after_change(network, with_entry(source, row, column, to))
        except (FailedFit, NotFinite):
            return None
        return _Trial(to, after, run(case, after))

    if value == fitted and (trial := attempt(_rounded(nearest, candidate.farthest))) and trial.verdict.passed:
        return trial
    if not network.constraints and not network.is_influence_diagram:
        return None
    end = float(nearest > fitted)

    def stretched(times: float) -> _Trial | None:
        if min(value, fitted, nearest) > 0 and max(value, fitted, nearest) < 1:
            to = expit(logit(value) + times * (logit(nearest) - logit(fitted)))
        else:
            to = np.clip(value + times * (nearest - fitted), 0, 1)
        return attempt(_rounded(float(to), end))

    return _search(stretched, case, run(case, network))


def _search(stretched: Callable[[float], _Trial | None], case: Case, before: Verdict) -> _Trial | None:
    """Doubles a change until it passes or overshoots, and then bisects. Gives the smallest trial that passed."""

    def side(verdict: Verdict) -> bool:
        return bool(case.range and verdict.probability is not None and verdict.probability > case.range[1])

    best, short, enough, halvings = None, 0.0, None, 0
    while halvings < HALVINGS and (enough or short < LARGEST_STRETCH):
        times = (short + enough) / 2 if enough else max(1, 2 * short)
        halvings += bool(enough)
        trial = stretched(times)
        if trial and not trial.verdict.passed and side(trial.verdict) == side(before):
            short = times
        else:
            best, enough = trial if trial and trial.verdict.passed else best, times
    return best


def _rounded(nearest: float, farthest: float) -> float:
    """A number from `nearest` towards `farthest` that is short to write, with three significant digits if that fits."""
    if not 0 < nearest < 1:
        return nearest
    outwards = ceil if farthest > nearest else floor
    zeros = -floor(log10(min(nearest, 1 - nearest)))
    for decimals in range(zeros + 2, min(zeros + 12, 300)):
        number = outwards(round(nearest * 10**decimals, 6)) / 10**decimals
        if abs(number - nearest) <= abs(farthest - nearest):
            return number
    return nearest


def _mend(network: Network, candidate: _Candidate, trial: _Trial, passing: Sequence[Case]) -> Mend:
    name, row, column = candidate.node.name, candidate.row, candidate.column
    value = float(network.source[name].rows[row, column])
    shift = abs(float(logit(trial.to)) - float(logit(value)))
    assert trial.verdict.probability is not None
    return Mend(
        node=name,
        given=network.given(name, row),
        outcome=candidate.node.outcomes[column],
        value=value,
        to=trial.to,
        log_odds=shift if isfinite(shift) else None,
        numbers=trial.network.source[name].rows[row].tolist(),
        probability=trial.verdict.probability,
        breaks=[other.name for other in passing if not run(other, trial.network).passed],
    )
