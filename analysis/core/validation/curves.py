"""The ROC curve and the calibration of the probabilities of one outcome, against all the others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.core.validation.classes import evened
from networks.core.node import Array

ROC_POINTS = 100
BINS = 10
FEWEST_RECORDS = 10
"""The fewest that a mean is taken over for all to see. The probability that one record got tells what it says."""


@dataclass(frozen=True)
class CalibrationBin:
    """The cases in which an outcome's probability fell in one tenth of its range, or in several with few records."""

    cases: float
    predicted: float
    """Their mean probability."""
    observed: float
    """The share of them that had the outcome."""


@dataclass(frozen=True)
class OutcomeCurves:
    outcome: str
    label: str
    cases: float
    """How many had this outcome."""
    auc: float | None
    """The chance that a case with the outcome got a higher probability than one without. A tie counts as half."""
    roc: list[tuple[float, float]]
    """At most a hundred points, each a rate of false positives and a rate of true positives."""
    calibration: list[CalibrationBin]


def curves(
    outcome: str, label: str, probabilities: Array, occurred: NDArray[np.bool_], weights: Array
) -> OutcomeCurves:
    probabilities, with_it = evened(probabilities), weights * occurred
    auc, roc = _roc(probabilities, with_it, weights - with_it) if occurred.any() and not occurred.all() else (None, [])
    bins = _bins(probabilities)
    sums = zip(*(np.bincount(bins, each).tolist() for each in (weights, weights * probabilities, with_it)), strict=True)
    calibration = [CalibrationBin(cases, expected / cases, seen / cases) for cases, expected, seen in sums if cases]
    return OutcomeCurves(outcome, label, float(with_it.sum()), auc, roc, calibration)


def _bins(probabilities: Array) -> NDArray[np.intp]:
    """Each record's bin. A tenth with too few records joins those above it, or at the top those below."""
    tenths = np.minimum((probabilities * BINS + 1e-9).astype(int), BINS - 1)
    bins, current, held = np.zeros(BINS, np.intp), 0, 0
    for tenth, count in enumerate(np.bincount(tenths).tolist()):
        bins[tenth], held = current, held + count
        if held >= FEWEST_RECORDS:
            current, held = current + 1, 0
    return np.minimum(bins, max(current - 1, 0))[tenths]


def _roc(probabilities: Array, positives: Array, negatives: Array) -> tuple[float, list[tuple[float, float]]]:
    _, rank = np.unique(-probabilities, return_inverse=True)
    false, true = (np.append(0, np.bincount(rank, each).cumsum()) / each.sum() for each in (negatives, positives))
    # The points are spaced evenly along the curve, whose two rates add up to between 0 and 2.
    spaced = np.searchsorted(false + true, np.linspace(0, 2, ROC_POINTS)).clip(max=len(false) - 1)
    shown = np.arange(len(false)) if len(false) <= ROC_POINTS else np.unique(spaced)
    return float(np.trapezoid(true, false)), list(zip(false[shown].tolist(), true[shown].tolist(), strict=True))
