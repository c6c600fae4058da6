"""Scoring records with a network, and validating the network against them."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from analysis.core.records.case_control import chosen_by
from analysis.core.records.checksums import remembered_share
from analysis.core.records.matching import Corrections, Misfits
from analysis.core.records.records import Records
from analysis.core.records.sources import records_from
from analysis.core.validation.scoring import predictions
from analysis.core.validation.surprises import ImpossibleRecord, Surprise, impossible_records, surprises
from analysis.core.validation.totals import TargetScores, scored, target_scores
from bayeskeep.library.display.containers import Listing, Matrix
from bayeskeep.library.values import AnyNetwork, Json, as_network
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.shapes import parse
from groundwork.wording import counted, listed, quoted
from networks.core.network import Network
from networks.core.targets import target_in

AnyRecords = str | PathLike[str] | Iterable[Mapping[str, Any]] | Any
"""A path, a list of `{node: outcome}`, or a pandas DataFrame, whose class cannot be named without importing pandas."""


@dataclass(frozen=True, repr=False)
class Validation(Displayed, TargetScores):
    """A target's scores, with the records that stand out."""

    impossible: list[ImpossibleRecord]
    surprises: list[Surprise]
    is_learned: bool
    """Whether the network has learned from these records or some of them, so that the scores flatter it."""


@dataclass(frozen=True)
class CaseControl:
    """Records that were chosen by the outcome of a node. Get one from `case_control`."""

    records: AnyRecords
    node: str


def case_control(records: AnyRecords, node: str) -> CaseControl:
    """Say that records were chosen by the outcome of a node, as in a case-control study. Use the result in their place.

    They then say nothing of how common its outcomes are. `learn` leaves the tables of the node and its ancestors alone,
    and `validate` and `cross_validate` score the network with the records' own shares of those outcomes.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> records = [{"illness": "flu", "fever": "mild"}, {"illness": "cold", "fever": "none"}] * 50
    >>> learned = bk.learn(bk.example(), bk.case_control(records, "illness"))
    >>> round(bk.query(learned)["illness"]["flu"], 2), learned["fever"].experience.tolist()
    (0.13, [60.0, 60.0, 0.0])
    """
    return CaseControl(_plain(records), node)


def score(
    network: AnyNetwork, records: AnyRecords, target: str, matching: Json | None = None, encoding: str = ""
) -> Matrix:
    """Compute a target's probabilities for each record, given the record's other values.

    Parameters
    ----------
    records
        The path of a CSV, XLSX or Netica case file, a pandas DataFrame, or a list of `{node: outcome}` with missing
        values left out. A numeric node also takes numbers. They count as one sample of the population, unless they
        come from `case_control`.
    matching
        For columns and values that are not the names or titles of nodes and outcomes, such as
        `{"columns": {"temp": "fever", "id": None}, "values": {"temp": {"0": "none"}}, "weight": "count"}`.
    encoding
        That of a file which is neither Unicode nor Windows-1252.

    Returns
    -------
    An array with a row for each record and a column for each outcome. A record whose other values cannot occur
    together has a row of NaN, and a warning names it. Its `to_frame` gives the same with labels.

    Raises
    ------
    Error
        If a value does not fit its node. The message names the cell.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bk.score(bk.example(), [{"fever": "high"}, {}], "illness").round(2).tolist()
    [[0.17, 0.83, 0.0], [0.55, 0.13, 0.32]]
    """
    value = as_network(network)
    target_in(value, target)
    observed = read_records(value, records, matching, encoding).on(value)
    found = predictions(value, observed, target)
    warn_of_impossible(np.flatnonzero(np.isnan(found[:, 0])).tolist(), observed.rows, records)
    index: Any = getattr(_plain(records), "axes", [None])[0]  # A frame of scores keeps the index of a frame of records.
    return Matrix.of(found, index, value[target].outcomes, target)


def validate(
    network: AnyNetwork, records: AnyRecords, target: str, matching: Json | None = None, encoding: str = ""
) -> Validation:
    """Measure how well a network predicts a target, over the records that state it. The arguments are `score`'s.

    Returns
    -------
    The mean `log_loss` in nats, the `brier` score summed over the outcomes, the `accuracy`, and the `auc`, which is the
    mean over the outcomes. `confusion` has a row for each stated outcome and a column for each likeliest one, and
    `curves` has each outcome's `roc` and `calibration`. `surprises` are the records whose outcome was least expected.
    `impossible` names each record that has probability zero. If its target alone is to blame, the log loss is infinite.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> records = [
    ...     {"fever": "high", "illness": "flu"},
    ...     {"fever": "none", "sneezing": "yes", "illness": "cold"},
    ...     {"fever": "high", "illness": "cold"},
    ... ]
    >>> found = bk.validate(bk.example(), records, "illness")
    >>> round(found.log_loss, 2), round(found.accuracy, 2), found.surprises[0].index
    (0.89, 0.33, 2)
    """
    value = as_network(network)
    node = target_in(value, target)
    matched = read_records(value, records, matching, encoding)
    found = scored(value, matched.on(value), [target])
    if not len(found.targets[target].indices):
        but = f", apart from {counted(len(found.impossible), 'impossible record')}" if found.impossible else ""
        raise Error(f'No record states "{target}"{but}, so there is nothing to check its predictions against.')
    warn_of_impossible(found.impossible, found.observed.rows, records)
    if is_learned := bool(value.learned_from) and remembered_share(value, matched.digest, found.observed) > 0:
        advice = "For fair ones, give cross_validate the network from before it learned."
        warnings.warn(f"The network has learned from these records, so the scores flatter it. {advice}", stacklevel=2)
    figures = vars(target_scores(node, found.targets[target]))
    impossible, surprising = Listing(impossible_records(found)), Listing(surprises(found, target))
    return Validation(**figures, impossible=impossible, surprises=surprising, is_learned=is_learned)


def read_records(network: Network, records: AnyRecords, matching: Json | None = None, encoding: str = "") -> Records:
    """Matches records of any kind to a network, with a warning that names the columns which were left out."""
    try:
        found = records_from(_plain(records), network, parse(Corrections, matching or {}, "The matching"), encoding)
    except Misfits as error:
        raise Error(f"{error}\nMend the records, or say with `matching` what their columns and values mean.") from None
    if ignored := [heading for heading in found.ignored if heading.lower() not in ("id", "idnum", "unnamed: 0")]:
        warnings.warn(f"These columns name no node, and were left out: {quoted(ignored)}.", stacklevel=3)
    return chosen_by(found, network, records.node) if isinstance(records, CaseControl) else found


def _plain(records: AnyRecords) -> AnyRecords:
    return records.records if isinstance(records, CaseControl) else records


def warn_of_impossible(indices: list[int], rows: Any, records: AnyRecords) -> None:
    if indices:
        where = "in row" if isinstance(_plain(records), str | PathLike) else "at index"
        named = f"{where} {listed(map(str, rows[indices]))}"
        warnings.warn(f"{counted(len(indices), 'record is', 'records are')} impossible, {named}.", stacklevel=3)
