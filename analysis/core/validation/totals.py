"""Sums up how well a network predicts records. `disclosure` says which of these totals viewers may see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.core.records.case_control import as_sampled, choosing_node
from analysis.core.records.records import Observed
from analysis.core.validation.classes import Classified, classified
from analysis.core.validation.curves import OutcomeCurves, curves
from analysis.core.validation.scoring import Report, log_likelihoods, predictions, silent
from networks.core.network import Network
from networks.core.node import Array, Node


@dataclass(frozen=True)
class TargetScores:
    """How well one target is predicted from the rest of each record. Records count by their weights.

    The means are over the records that state the target and whose other values are possible, or None without any.
    """

    target: str
    label: str
    cases: float
    """How many the means are over."""
    unstated: int
    """How many records do not state the target."""
    log_loss: float | None
    """The mean of -ln P(the stated outcome), in nats. It is infinite if one of them was given no chance."""
    brier: float | None
    """The mean squared error, summed over the outcomes, from 0 to 2."""
    accuracy: float | None
    """The share in which the stated outcome was the likeliest."""
    auc: float | None
    """The mean area under the ROC curves of the outcomes that have one."""
    baseline_log_loss: float | None
    """The log loss of always predicting the outcomes' shares among these records."""
    outcomes: list[str]
    """Outcomes that no record tells apart, such as the parts of a split, count as one."""
    confusion: list[list[float]]
    """The number of cases, with a row for each stated outcome and a column for each likeliest one."""
    curves: list[OutcomeCurves]


@dataclass(frozen=True)
class Scores:
    """How well one version predicts one set of records."""

    records: int
    impossible: int
    """How many records have probability zero."""
    log_loss: float | None
    """The mean of -ln P(the whole record) over the others, in nats."""
    distinct_values: int
    """How many values the version tells apart in the records. Two log losses compare only if this is the same."""
    absent: list[str]
    """The nodes that the records speak of and the version lacks."""
    targets: list[TargetScores]
    is_learned: bool = False
    """Whether the version has learned from some or all of these records, so that the scores flatter it."""
    learned_share: float = 0.0
    """The share of their cases that it has learned from."""
    chosen_by: str = ""
    """The title of the node by whose outcome the records were chosen, if any. The scores are then those of the version
    with the records' own shares of those outcomes, in place of its prevalence."""

    @property
    def design_note(self) -> str:
        """What a reader has to know about scores of records that were chosen by an outcome."""
        return self.chosen_by and (
            f'The records were chosen by the outcome of "{self.chosen_by}", so the network is scored with their shares '
            "of those outcomes. The scores do not check its prevalence, and are not those of the population."
        )


@dataclass(frozen=True)
class Scored:
    """Each record's scores, from which the totals and the surprises are taken."""

    network: Network
    observed: Observed
    log_likelihoods: Array
    targets: dict[str, Classified]

    @property
    def impossible(self) -> list[int]:
        """The indices of the records that have probability zero."""
        return np.flatnonzero(np.isneginf(self.log_likelihoods) & self.observed.counts).tolist()


def scored(network: Network, observed: Observed, targets: Sequence[str], progress: Report = silent) -> Scored:
    def part(index: int) -> Report:
        return lambda message, fraction: progress(message, (index + fraction) / (len(targets) + 1))

    sampled = as_sampled(network, observed)
    by_target = {
        name: classified(network[name], observed, predictions(sampled, observed, name, part(index)))
        for index, name in enumerate(targets)
    }
    return Scored(network, observed, log_likelihoods(sampled, observed, part(len(targets))), by_target)


def totals(found: Scored, learned_share: float = 0.0) -> Scores:
    observed, choosing = found.observed, choosing_node(found.network, found.observed)
    possible = observed.counts & np.isfinite(found.log_likelihoods)
    return Scores(
        records=int(observed.counts.sum()),
        impossible=len(found.impossible),
        log_loss=_mean(-found.log_likelihoods[possible], observed.weights[possible]),
        distinct_values=sum(int((np.bincount(c + 1)[1:] > 0).sum()) for c in observed.observations.columns.values()),
        absent=list(observed.absent),
        targets=[target_scores(found.network[name], each) for name, each in found.targets.items()],
        is_learned=learned_share > 0,
        learned_share=learned_share,
        chosen_by=choosing.label if choosing else "",
    )


def target_scores(node: Node, found: Classified) -> TargetScores:
    count, weights, stated, likeliest = len(found.names), found.weights, found.stated, found.likeliest
    confusion = np.bincount(stated * count + likeliest, weights, count * count).reshape(count, count)
    by_class = [
        curves(name, label, found.probabilities[:, i], stated == i, weights)
        for i, (name, label) in enumerate(zip(found.names, found.labels, strict=True))
    ]
    areas = [each.auc for each in by_class if each.auc is not None]
    with np.errstate(divide="ignore"):
        losses = -np.log(found.of_stated)
    return TargetScores(
        target=node.name,
        label=node.label,
        cases=float(weights.sum()),
        unstated=found.unstated,
        log_loss=_mean(losses, weights),
        brier=_mean(np.maximum((found.probabilities**2).sum(axis=1) - 2 * found.of_stated + 1, 0), weights),
        accuracy=_mean(1.0 * (likeliest == stated), weights),
        auc=sum(areas) / len(areas) if areas else None,
        baseline_log_loss=_mean(-np.log(confusion.sum(axis=1)[stated] / weights.sum()), weights),
        outcomes=found.names,
        confusion=confusion.astype(float).tolist(),
        curves=by_class,
    )


def _mean(values: Array, weights: Array) -> float | None:
    return float(np.average(values, weights=weights)) + 0.0 if len(values) else None
