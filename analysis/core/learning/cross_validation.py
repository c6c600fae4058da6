"""Scores learning fairly: the records are dealt into folds, and each fold is predicted after learning from the rest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from analysis.core.records.case_control import as_sampled
from analysis.core.records.records import Observed
from analysis.core.validation.classes import classified
from analysis.core.validation.scoring import Report, log_likelihoods, predictions, silent
from analysis.core.validation.totals import Scored, Scores, totals
from analysis.core.validation.worsening import ScoreChange, score_changes
from groundwork.errors import Error
from networks.core.inference.records import Rows
from networks.core.network import Network
from networks.core.node import Array

FOLDS, MOST_FOLDS = 5, 20
Folds = Annotated[int, Field(ge=2, le=MOST_FOLDS)]
Training = Callable[[Observed, Report], Network]
"""Gives the network, fitted to its constraints, that has learned from some of the records."""


@dataclass(frozen=True)
class CrossValidation:
    """The scores of some records without learning, and after learning from the other folds alone."""

    folds: int
    before: Scores
    after: Scores
    changes: list[ScoreChange]


def cross_validate(
    untrained: Network,
    train: Training,
    observed: Observed,
    targets: Sequence[str],
    folds: int = FOLDS,
    progress: Report = silent,
) -> CrossValidation:
    whole = observed.weights * observed.counts
    shares = fold_weights(whole, folds)
    if not shares.any(axis=1).all():
        raise Error(f"Cross-validation with {folds} folds needs at least {folds} records.")

    def report(fold: int, message: str, fraction: float) -> None:
        progress(f"Fold {fold + 1} of {folds} · {message}", (fold + fraction) / folds)

    rests = (replace(observed, weights=np.delete(shares, fold, axis=0).sum(axis=0)) for fold in range(folds))
    trained = (train(rest, partial(report, fold)) for fold, rest in enumerate(rests))
    before = _scores([untrained], observed, whole[None], targets)
    after = _scores(trained, observed, shares, targets)
    return CrossValidation(folds, before, after, score_changes(before, after, [(name, name) for name in targets]))


def fold_weights(weights: Array, folds: int) -> Array:
    """Each record's weight in each fold, in the shape (folds, records).

    The records are shuffled, always alike, and their cases are dealt out in turn. So a record that stands for a hundred
    cases is spread over the folds as a hundred records would be.
    """
    order, cases = np.random.default_rng(0).permutation(len(weights)), np.ceil(weights)
    ends = np.empty(len(weights))
    ends[order] = cases[order].cumsum()

    def dealt(count: Array) -> Array:
        return np.asarray(count // folds + (count % folds > np.arange(folds)[:, None]))

    return np.asarray((dealt(ends) - dealt(ends - cases)) * weights / np.maximum(cases, 1))


def _scores(networks: Iterable[Network], observed: Observed, shares: Array, targets: Sequence[str]) -> Scores:
    """The totals when each network scores the records that have a weight in its row of `shares`."""
    logs = []
    predicted: dict[str, list[Array]] = {name: [] for name in targets}
    for network, weights in zip(networks, shares, strict=True):
        held_out = _taken(observed, np.flatnonzero(weights), weights[weights > 0])
        sampled = as_sampled(network, observed)
        logs.append(log_likelihoods(sampled, held_out))
        for name in targets:
            predicted[name].append(predictions(sampled, held_out, name))
    indices = shares.nonzero()[1]
    together = _taken(observed, indices, shares[shares > 0])
    by_target = {name: classified(network[name], together, np.concatenate(predicted[name])) for name in targets}
    found = Scored(network, together, np.concatenate(logs), by_target)
    return replace(totals(found), records=len(set(indices.tolist())), impossible=len(set(indices[found.impossible])))


def _taken(observed: Observed, indices: Rows, weights: Array) -> Observed:
    return replace(
        observed, observations=observed.observations.take(indices), weights=weights, rows=observed.rows[indices]
    )
