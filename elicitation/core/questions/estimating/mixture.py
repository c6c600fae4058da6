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
from scipy.spatial.distance import cdist

from elicitation.core.questions.estimating.grid import Grid, distance
from elicitation.core.questions.estimating.kernels import Kernels
from elicitation.core.questions.estimating.links import links_for
from networks.core.inference.threads import one_thread
from networks.core.node import Array, Indices

SCALES = np.array([0.005, 0.04, 0.15, 0.4])
"""The distances by which a model may typically miss, for each unit of its process's standard deviation."""
PRECISION = 0.004
"""A prediction this close counts as exact."""
TEMPERING = 0.45
"""The power of the likelihood. No model is true of an expert's table, so at full power one would win too soon."""
DRAWS = 48
"""How many models are drawn to stand for the mixture."""
RECENT, LEFT_OUT = 6, 64
"""How many of the latest answers are compared with their prediction from those before, and from all the others."""
MEMORY, LEAST_MEMORY = 320, 16
"""The most known rows that are learned from. The latest are taken."""
ENTRIES = 2_000_000
"""Roughly the largest array that is made, which shortens the memory where there are very many models."""


class Prediction(NamedTuple):
    """What the mixture expects of some rows."""

    rows: Array
    disagreement: Array
    """The models' mean total variation distance from their mean."""
    doubt: Array
    """How far the prediction is likely to miss: by the disagreement, and by what each model expects of itself."""
    deviation: Array
    """The processes' standard deviation, which says how far a row is from those that are known."""


class Forecast(NamedTuple):
    open: Prediction
    """For the grid's open rows."""
    misses: Array
    """How far each of the latest answers was from the prediction that was made without it or any later one."""
    leave_one_out: float
    """How far an answer is from its prediction by all the others, on average, for each unit of deviation."""


@cached(LRUCache(ENTRIES, lambda found: found.open.rows.size + 500), key=Grid.digest, lock=Lock())
@one_thread
def forecast(grid: Grid) -> Forecast:
    """Predict the grid's open rows. It is cached by content, since an answer changes only one of a request's grids."""
    mixture, rows = _Mixture(grid), grid.open
    step = max(1, ENTRIES // (DRAWS * max(len(mixture.known), 4 * grid.values.shape[1])))
    parts = [mixture.predict(rows[start : start + step]) for start in range(0, len(rows), step)]
    answers = np.arange(len(mixture.known))[::-1][: grid.answered][::-1]
    return Forecast(
        Prediction(*map(np.concatenate, zip(*parts, strict=True))),
        mixture.misses(answers[-RECENT:]),
        mixture.leave_one_out(answers[-LEFT_OUT:]) if len(answers) > 1 else 0,
    )


class _Mixture:
    """Arrays over models have the axes (kernels, links, baselines)."""

    def __init__(self, grid: Grid) -> None:
        self.kernels, self.links = kernels, links = Kernels(grid), links_for(grid)
        self.anchors, self.pairs, self.blend, baseline_prior = _baselines(grid)
        prior = np.einsum("k,l,b->klb", kernels.prior, [link.prior for link in links], baseline_prior)
        self.shape, width = prior.shape, grid.values.shape[1]
        memory = int(np.clip(ENTRIES // (prior.size * width), LEAST_MEMORY, MEMORY))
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
        models, self.scale = self._draw(np.array([len(known)]))
        self.kernel, self.link, self.baseline = (axis.ravel() for axis in models)
        """Of each model that is drawn after all the known rows."""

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

    def misses(self, times: Indices) -> Array:
        """How far these known rows are from their predictions, each made from the rows before it."""
        models, _ = self._draw(times)
        return distance(self._combine(self.earlier[*models, times], times)[0], self.values[times])

    def leave_one_out(self, times: Indices) -> float:
        """The mean distance of these known rows from their predictions by all the others, over the deviation."""
        columns = self.whitening[:, :, times]
        precisions = (columns**2).sum(axis=1)
        predictions = np.empty((DRAWS, len(times), self.values.shape[1]))
        for link, own in self._by_link():
            residuals = columns[self.kernel[own]].swapaxes(1, 2) @ self._surprises(link, own)
            linked = self.links[link].forward(self.values[times])
            predictions[own] = self.links[link].back(linked - residuals / precisions[self.kernel[own], :, None])
        deviations = np.minimum((precisions[self.kernel] ** -0.5).mean(axis=0), 3)
        return float(np.mean(distance(predictions.mean(axis=0), self.values[times]) / deviations))

    def predict(self, rows: Indices) -> Prediction:
        used, places = np.unique(self.kernel, return_inverse=True)
        gains = self.whitening[used] @ self.kernels.covariance(used, self.known, rows)
        deviations = np.sqrt(np.maximum(self.kernels.variance[used, None] - (gains**2).sum(axis=1), 0))[places]
        predictions = np.empty((DRAWS, len(rows), self.values.shape[1]))
        for link, own in self._by_link():
            shifts = [
                gains[place].T @ each for place, each in zip(places[own], self._surprises(link, own), strict=True)
            ]
            predictions[own] = self.links[link].back(self._baseline(link, self.baseline[own], rows) + shifts)
        median, disagreement = self._combine(predictions, np.full(len(rows), len(self.known)))
        # A row that is nearly certain has less room to be wrong.
        room = 0.2 + 1.6 * np.sqrt(np.maximum(1 - (median**2).sum(axis=1), 0))
        doubt = 0.7 * disagreement + room * _spread(self.scale, deviations).mean(axis=0)
        return Prediction(median, disagreement, doubt, deviations.mean(axis=0))

    def _combine(self, predictions: Array, times: Indices) -> tuple[Array, Array]:
        """One prediction for each row, made after so many known rows, and the models' disagreement about it.

        Experts reuse rows. So a prediction is drawn towards a known row that is close to it, the more so the more
        often the known rows have repeated each other.
        """
        median = _median(predictions)
        disagreement = distance(predictions, predictions.mean(axis=0)).mean(axis=0)
        is_repeat = np.tril(cdist(self.values, self.values, "cityblock") < PRECISION, -1).any(axis=1)
        repeats = np.append(0, is_repeat.cumsum())[times, None] / np.maximum(times, 1)[:, None]
        pull = np.exp(-cdist(median, self.values, "cityblock") / (disagreement[:, None] + 0.01))
        pull *= (np.arange(len(self.known)) < times[:, None]) * 12 * repeats / (1 - repeats)
        return (median + pull @ self.values) / (1 + pull.sum(axis=1, keepdims=True)), disagreement

    def _by_link(self) -> list[tuple[int, Indices]]:
        """Each link that was drawn, with its draws."""
        return [(link, np.flatnonzero(self.link == link)) for link in np.unique(self.link)]

    def _surprises(self, link: int, draws: Indices) -> Array:
        return self.surprises[link][self.kernel[draws], self.baseline[draws]]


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


def _median(predictions: Array) -> Array:
    """From (draws, rows, outcomes). Two of Weiszfeld's steps lead from the mean towards the geometric median."""
    rows = predictions.mean(axis=0)
    for _ in range(2):
        pull = 1 / (distance(predictions, rows) + 0.01)
        rows = np.einsum("dr,dro->ro", pull / pull.sum(axis=0), predictions)
    return np.asarray(rows)
