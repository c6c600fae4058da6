"""Learning a network's tables from records, and scoring that by cross-validation."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import analysis.core.learning.cross_validation as validation
import analysis.core.learning.learn as learning
from analysis.core.learning.cross_validation import FOLDS, Folds
from analysis.core.learning.learn import EXPERIENCE
from analysis.core.records.checksums import Checksums
from analysis.core.records.records import Heirs, Observed, Records
from analysis.core.validation.scoring import Report
from analysis.core.validation.totals import TargetScores
from bayeskeep.library.records import AnyRecords, read_records, warn_of_impossible
from bayeskeep.library.values import AnyNetwork, Json, as_network
from elicitation.core.operations.learning import Learn
from elicitation.core.plan import Learner
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.shapes import parse
from integration.core.fit import refit
from networks.core.diff import lineage_between
from networks.core.network import Network
from networks.core.targets import target_in


@dataclass(frozen=True, repr=False)
class CrossValidation(Displayed):
    """A target's scores on records that were held out of the learning, as `validate` has them."""

    log_loss: float | None
    brier: float | None
    accuracy: float | None
    auc: float | None
    before: TargetScores
    """All the scores of the network as it is."""
    after: TargetScores
    """All the scores after learning from the other folds, of which the first four fields are a part."""


def learn(
    network: AnyNetwork,
    records: AnyRecords,
    experience: float = EXPERIENCE,
    nodes: Sequence[str] = (),
    matching: Json | None = None,
    encoding: str = "",
) -> Network:
    """Update a network's tables from records, weighed against the experience behind each row.

    A row becomes (experience * old row + counts), normalised, and EM finds the counts where values are missing. The
    row keeps its new experience, so that a later batch adds to it. The source learns, and constraints are fitted again.
    A zero stays zero, and a warning names the records that it rules out. Of a file that has grown since the network
    learned from it, only the new records are used.

    Parameters
    ----------
    records, matching, encoding
        As in `score`. If the records were chosen by an outcome, give `case_control(records, node)`, or they would teach
        a false prevalence.
    experience
        The number of cases that a row counts as, if it has no experience of its own.
    nodes
        Learn only these tables. By default all learn but those made from a rule or a noisy-MAX.

    Raises
    ------
    Error
        If the network has already learned from these records, in whatever order or format.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> network = bk.example()
    >>> network["vaccinated"].rows.tolist()
    [[0.35, 0.65]]
    >>> learned = bk.learn(network, [{"vaccinated": "yes"}] * 10)
    >>> learned["vaccinated"].rows.tolist(), learned["vaccinated"].experience.tolist()
    ([[0.675, 0.325]], [20.0])
    """
    value, operation = as_network(network), _operation(experience, nodes)
    found = read_records(value.source, records, matching, encoding)
    return _refitted(value, _learned(operation, value.source, found, records))


def cross_validate(
    network: AnyNetwork,
    records: AnyRecords,
    target: str,
    folds: int = FOLDS,
    experience: float = EXPERIENCE,
    nodes: Sequence[str] = (),
    matching: Json | None = None,
    encoding: str = "",
) -> CrossValidation:
    """Measure how well a network would predict a target after learning, on records that it did not learn from.

    The records are dealt into `folds`, and each fold is scored after learning from the others. Give the network from
    before it learned. The other arguments are `learn`'s.

    Returns
    -------
    The `log_loss`, `brier`, `accuracy` and `auc` over all the folds. `after` has these with the other scores of
    `validate`, and `before` has the same without any learning.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> found = bk.cross_validate(bk.example(), [{"fever": "high", "illness": "cold"}] * 20, "illness")
    >>> found.log_loss < found.before.log_loss
    True
    """
    value, operation = as_network(network), _operation(experience, nodes)
    target_in(value, target)
    found = read_records(value.source, records, matching, encoding)
    if found.digest in value.learned_from:
        raise Error("The network has already learned from these records. Give the network from before it did.")

    def train(rest: Observed, progress: Report) -> Network:
        learned = learning.learn_all(value.source, rest, (), operation.experience, operation.nodes, progress)
        return _refitted(value, learned.network)

    observed = found.on(value)
    observed = learning.unlearned(observed, Checksums(observed, value).remembered())
    scores = validation.cross_validate(value, train, observed, [target], parse(Folds, folds, "folds"))
    (before,), (after,) = scores.before.targets, scores.after.targets
    if not after.cases:
        raise Error(f'No possible record states "{target}", so there is nothing to check its predictions against.')
    return CrossValidation(after.log_loss, after.brier, after.accuracy, after.auc, before, after)


def learner_of(base: Network, records: Mapping[str, AnyRecords]) -> Learner:
    """What a plan needs for its `learn` operations. The records are in the names of `base`, and follow the changes."""
    if not isinstance(records, Mapping):
        raise Error('records should map the names that "learn" operations use to records, as in {"visits": frame}.')

    def learner(operation: Learn, source: Network) -> Network:
        if (given := records.get(operation.records)) is None:
            raise Error(
                f'The plan lacks the records "{operation.records}". Give it records={{"{operation.records}": ...}}.'
            )
        found = read_records(base.source, given)
        lineage = lineage_between(base, source)
        heirs = {
            values.key: {key: lineage.successors(source.by_key[values.key], [key]) for key in values.outcome_keys}
            for values in found.nodes
            if values.key in source.by_key
        }
        return _learned(operation, source, found, given, heirs)

    return learner


def _operation(experience: float, nodes: Sequence[str]) -> Learn:
    stated = {"op": "learn", "records": "records", "experience": experience, "nodes": nodes}
    return parse(Learn, stated, "The arguments")


def _learned(
    operation: Learn, source: Network, found: Records, given: AnyRecords, heirs: Heirs | None = None
) -> Network:
    learned = learning.learn(source, found.on(source, heirs), found.digest, operation.experience, operation.nodes)
    warn_of_impossible(learned.impossible, found.rows, given)
    if repeated := learned.summary.repeated:
        warnings.warn(f"The network had already learned from {repeated:,} records, now left out.", stacklevel=3)
    if learned.summary.unstated:
        warnings.warn(learned.summary.about_decisions, stacklevel=3)
    if not learned.summary.has_converged:
        warnings.warn(
            f"EM was still moving slowly when it stopped, after {learned.summary.passes} passes.", stacklevel=3
        )
    return learned.network


def _refitted(before: Network, source: Network) -> Network:
    return refit(before, source, before.constraints, before.method)
