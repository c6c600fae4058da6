"""Link functions: scales on which the parents' effects on a row may simply add up.

Each classical way to generate a table is additive on one of them:

    probabilities                     weighted sums, Cain's interpolation
    log of the cumulative sum         noisy-OR and noisy-MAX, and from the other end noisy-AND and noisy-MIN
    logit of the cumulative sum       logistic and ordinal regression
    log of the probabilities          softmax
    quantiles                         ranked nodes, InterBeta, and any distribution that slides along its outcomes
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from elicitation.core.questions.estimating.grid import Grid, normalised
from networks.core.node import Array

OFFSET = 0.012
"""Added to a probability before a logit or a softmax, so that a zero is not infinitely far from 1%."""
LEAST = 0.004
"""The noisy gates' links raise a smaller probability to this. Unlike an offset, that leaves their products exact."""
QUANTILES = 16


class Link(NamedTuple):
    forward: Callable[[Array], Array]
    back: Callable[[Array], Array]
    """Gives a distribution for any numbers."""
    prior: float = 1


def links_for(grid: Grid) -> list[Link]:
    """The links to try. Those that rely on the outcomes' order are tried even where it is not stated."""
    if grid.is_utility:
        return [Link(np.asarray, np.asarray)]
    width, order = grid.values.shape[1], 2 if grid.is_ordered else 1
    links = [
        Link(np.asarray, normalised),
        Link(lambda rows: _log(_cumulative(rows)), lambda logs: _differences(_exp(logs)), order),
        Link(lambda rows: _log(1 - _cumulative(rows)), lambda logs: _differences(1 - _exp(logs)), order),
        Link(_logits, lambda logits: _differences(expit(logits) * (1 + 2 * OFFSET) - OFFSET), 2 * order),
    ]
    if width > 2:  # for two outcomes these are the logit and the probabilities again
        links += [
            Link(lambda rows: np.log(rows + OFFSET), _softmax),
            Link(_quantiles, partial(_from_quantiles, width), 2 * order),
        ]
    return links


def _cumulative(rows: Array) -> Array:
    return np.minimum(rows.cumsum(axis=-1)[..., :-1], 1)


def _differences(cumulative: Array) -> Array:
    return normalised(np.diff(cumulative.clip(0, 1), prepend=0, append=1))


def _log(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, LEAST))


def _exp(logs: Array) -> Array:
    probabilities = np.exp(np.minimum(logs, 0))
    return np.where(probabilities > 1.02 * LEAST, probabilities, 0)


def _logits(rows: Array) -> Array:
    cumulative = _cumulative(rows)
    return np.log((cumulative + OFFSET) / (1 - cumulative + OFFSET))


def _softmax(logs: Array) -> Array:
    return normalised(softmax(logs, axis=-1) * (1 + logs.shape[-1] * OFFSET) - OFFSET)


def _quantiles(rows: Array) -> Array:
    """The mean outcome number within each of some equally likely slices of a row."""
    ends = np.arange(1, QUANTILES + 1)[:, None]
    return np.asarray((ends - QUANTILES * _cumulative(rows)[..., None, :]).clip(0, 1).sum(axis=-1))


def _from_quantiles(width: int, means: Array) -> Array:
    """Each slice's probability is shared between the two outcomes on either side of its mean."""
    flat = means.reshape(-1, QUANTILES).clip(0, width - 1)
    lower = np.minimum(flat.astype(int), width - 2)
    share, size = (flat - lower).ravel(), len(flat) * width
    places = (lower + width * np.arange(len(flat))[:, None]).ravel()
    rows = np.bincount(places, 1 - share, size) + np.bincount(places + 1, share, size)
    return rows.reshape(*means.shape[:-1], width) / QUANTILES
