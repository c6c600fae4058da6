"""Predicting a table's open rows by a mixture of Gaussian processes.

A *model* is a kernel, a link and a baseline: on the link's scale, a row is its baseline plus a Gaussian process. The
baseline is one of the row's references, a blend of two, or nothing. Each model is weighed by how well it predicted
each known row from those before it. With the rows in that order, one Cholesky factor gives all those predictions.

The mixture's prediction is the models' weighted median, which has the least expected total variation distance. So
where the likely models agree on a logic gate, the unlikely ones do not blur it.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from scipy.linalg.lapack import dtrtri

from elicitation.core.open_tables import Indices
from elicitation.core.questions.estimating.grid import Grid, distance
from elicitation.core.questions.estimating.kernels import Kernels
from elicitation.core.questions.estimating.links import links_for
from networks.core.inference.threads import one_thread
from networks.core.node import Array

SCALES = np.array([0.005, 0.04, 0.15, 0.4])
"""The distances by which a model may typically miss, for each unit of its process's standard deviation."""
PRECISION = 0.004
"""A prediction this close counts as exact."""
TEMPERING = 0.45
"""The power of the likelihood. No model is true of an expert's table, so at full power one would win too soon."""
DRAWS = 48
"""How many models are drawn to stand for the mixture."""
RECENT = 16
"""For how many of the latest answers the mixture's own prediction is worked out."""
MEMORY = 320
"""The most known rows that are learned from. The latest are taken."""
ENTRIES = 2_000_000
"""Roughly the largest array that is made, which shortens the memory where there are very many models."""


class Prediction(NamedTuple):
    """What the mixture expects of some rows. The last two fields are total variation distances."""

    rows: Array
    disagreement: Array
    """How far the models are from their mean."""
    spread: Array
    """How far each model expects to miss."""

    @property
    def doubt(self) -> Array:
        return 0.7 * self.disagreement + self.spread


class Forecast(NamedTuple):
    open: Prediction
    """For the grid's open rows."""
    misses: Array
    """How far each of the latest answers was from the prediction that was made without it or any later one."""
    doubts: Array
    """How unsure those predictions were."""


@cached(LRUCache(ENTRIES, lambda found: found.open.rows.size + 500), key=Grid.digest, lock=Lock())
@one_thread
def forecast(grid: Grid) -> Forecast:
    """Predict the grid's open rows. It is cached by content, since an answer changes only one of a request's grids."""
    mixture, rows = _Mixture(grid), grid.open
    count = len(mixture.known)
    step = max(1, ENTRIES // (DRAWS * max(count, 4 * grid.values.shape[1])))
    parts = [mixture.predict(rows[start : start + step]) for start in range(0, len(rows), step)]
    recent = np.arange(count - min(count, grid.answered, RECENT), count)
    before = mixture.predicted_before(recent)
    misses = distance(before.rows, mixture.values[recent])
    return Forecast(Prediction(*map(np.concatenate, zip(*parts, strict=True))), misses, before.doubt)


class _Mixture:
    """Arrays over models have the axes (kernels, links, baselines)."""

    def __init__(self, grid: Grid) -> None:
        self.kernels, self.links = kernels, links = Kernels(grid), links_for(grid)
        self.anchors, self.pairs, self.blend, baseline_prior = _baselines(grid)
        prior = np.einsum("k,l,b->klb", kernels.prior, [link.prior for link in links], baseline_prior)
        self.shape, width = prior.shape, grid.values.shape[1]
        memory = int(np.clip(ENTRIES // (prior.size * width), RECENT, MEMORY))
        self.known, self.values = known, values = grid.known[-memory:], grid.values[-memory:]

        noise = kernels.noise[:, None, None] * np.eye(len(known))
        factors = np.linalg.cholesky(kernels.covariance(kernels.all, known, known) + noise)
        self.whitening = np.array([dtrtri(factor, lower=1)[0] for factor in factors]) if len(known) else factors
        self.deviations = np.einsum("kii->ki", factors)
        self.surprises: list[Array] = []
        """For each link, (kernels, baselines, known, numbers): how far each row was from its prediction, whitened."""
        self.earlier = np.empty((*self.shape, len(known), width))
        """Each model's prediction of each known row from those before it."""
        for index, link in enumerate(links):
            linked = link.forward(values)
            surprises = self.whitening[:, None] @ (linked - self._baseline(index, np.arange(self.shape[2]), known))
            self.earlier[:, index] = link.back(linked - self.deviations[:, None, :, None] * surprises)
            self.surprises.append(surprises)

        # A miss has a Lomax distribution, whose heavy tail forgives a model one odd row.
        expected = PRECISION + _spread(SCALES, self.deviations[:, None, None, :, None])
        likelihood = -np.log(expected) - 2 * np.log1p(distance(self.earlier, values)[..., None] / expected)
        start = np.zeros((*self.shape, 1, len(SCALES)))
        evidence = np.concatenate([start, likelihood], axis=3).cumsum(axis=3)
        self.scores = np.log(prior)[..., None, None] + TEMPERING * evidence
        """(kernels, links, baselines, known + 1, scales): each model's log weight, before each row and after all."""

    def _baseline(self, link: int, baselines: Indices, rows: Indices) -> Array:
        """(baselines, rows, numbers), on the link's scale."""
        needed, places = np.unique(self.pairs[baselines], return_inverse=True)
        linked = self.links[link].forward(self.anchors[np.ix_(rows, needed)]).swapaxes(0, 1)
        first, second = linked[places.reshape(-1, 2).T]
        return np.asarray(first + self.blend[baselines, None, None] * (second - first))

    def _draw(self, times: Indices) -> tuple[tuple[Indices, ...], Array]:
        """Models in proportion to their weights after so many known rows, and each one's scale: (draws, times)."""
        scores = self.scores[:, :, :, times].reshape(np.prod(self.shape), len(times), len(SCALES))
        weights = np.exp(scores - scores.max(axis=(0, 2), keepdims=True))
        totals = weights.sum(axis=2)
        order = np.argsort(-totals.astype(np.float32), axis=0, kind="stable")  # rounding must not reorder ties
        steps = (np.arange(DRAWS) + 0.5) / DRAWS
        drawn = np.empty((DRAWS, len(times)), np.intp)
        for time in range(len(times)):
            reached = totals[order[:, time], time].cumsum()
            drawn[:, time] = order[reached.searchsorted(steps * reached[-1]), time]
        chosen = weights[drawn, np.arange(len(times))]
        return np.unravel_index(drawn, self.shape), chosen @ SCALES / chosen.sum(axis=2)

    def predicted_before(self, times: Indices) -> Prediction:
        """The predictions for these known rows, each from the rows before it."""
        models, scales = self._draw(times)
        return _combine(self.earlier[*models, times], _spread(scales, self.deviations[models[0], times]))

    def predict(self, rows: Indices) -> Prediction:
        models, scales = self._draw(np.array([len(self.known)]))
        kernels, links, baselines = (axis.ravel() for axis in models)
        used, places = np.unique(kernels, return_inverse=True)
        gains = self.whitening[used] @ self.kernels.covariance(used, self.known, rows)
        deviations = np.sqrt(np.maximum(self.kernels.variance[used, None] - (gains**2).sum(axis=1), 0))
        predictions = np.empty((DRAWS, len(rows), self.values.shape[1]))
        for link in np.unique(links):
            own = np.flatnonzero(links == link)
            shifts = [gains[places[i]].T @ self.surprises[link][kernels[i], baselines[i]] for i in own]
            predictions[own] = self.links[link].back(self._baseline(link, baselines[own], rows) + shifts)
        return _combine(predictions, _spread(scales, deviations[places]))


def _baselines(grid: Grid) -> tuple[Array, Indices, Array, Array]:
    """The rows that baselines are made of, and for each baseline two of those, the share of the second, and a prior.

    A new outcome may act like an old one, lie between two neighbours, or lie beyond either end.
    """
    references = grid.references
    rows, count, width = references.shape
    anchors = [references, np.full((rows, 1, width), 1 / width)]
    found = [(count, count, 0.0, 0.3), *((i, i, 0, 1 / count) for i in range(count))]
    if count > 1:
        found += [(i, i + 1, 0.5, 1 / count) for i in range(count - 1)]
        found += [(0, 1, -1, 0.5 / count), (count - 1, count - 2, -1, 0.5 / count)]
    if count > 2:
        anchors.append(references.mean(axis=1, keepdims=True))
        found.append((count + 1, count + 1, 0, 0.3))
    table = np.array(found)
    return np.concatenate(anchors, axis=1), table[:, :2].astype(np.intp), table[:, 2], table[:, 3]


def _spread(scales: Array, deviations: Array) -> Array:
    return np.minimum(scales * deviations, 0.5)


def _combine(predictions: Array, spreads: Array) -> Prediction:
    """From (draws, rows, outcomes) and (draws, rows). Two Weiszfeld steps lead from the mean towards the median."""
    rows = predictions.mean(axis=0)
    disagreement = distance(predictions, rows).mean(axis=0)
    for _ in range(2):
        pull = 1 / (distance(predictions, rows) + 0.01)
        rows = np.einsum("dr,dro->ro", pull / pull.sum(axis=0), predictions)
    # A row that is nearly certain has less room to be wrong.
    room = 0.2 + 1.6 * np.sqrt(np.maximum(1 - (rows**2).sum(axis=1), 0))
    return Prediction(rows, disagreement, spreads.mean(axis=0) * room)
