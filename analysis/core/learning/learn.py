"""Updates a source's tables from records: each row becomes (experience * old row + expected counts), normalised.

A zero therefore stays zero, and a record that it rules out counts for nothing. A row's experience grows only by the
records that state its node, since a value that was imputed from the row is no evidence for the row. Records that
were chosen by an outcome teach only the tables that this does not bias: see `case_control`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import log
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from analysis.core.learning.counting import Batch, Counts
from analysis.core.learning.em import TOLERANCE, Maximisation
from analysis.core.learning.unstated_decisions import without_consequences
from analysis.core.records.case_control import biased_tables
from analysis.core.records.checksums import Checksums
from analysis.core.records.overlap import Overlap
from analysis.core.records.records import Observed
from analysis.core.validation.scoring import Report, silent
from groundwork.errors import Error
from groundwork.shapes import Number
from groundwork.wording import counted, quoted
from networks.core.constraint_json import MOST_CASES
from networks.core.folding import fold
from networks.core.inference.fillers import reachable_fillers, refuse_rows
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.origins import Origin, origins_of

EXPERIENCE = 10.0
Experience = Annotated[Number, Field(ge=0, le=MOST_CASES)]
UNMOVED = 1e-12
"""A row that moves less than this has only been rounded."""
ONE_CASE = 1 - 1e-9


@dataclass(frozen=True)
class LearningSummary:
    """What learning did, in totals that tell of no single record. Nodes are called by their titles."""

    records: int
    """How many were used."""
    impossible: int
    """How many more were not, because a zero rules them out."""
    experience: float
    """The cases that a row without any experience counted as."""
    tables: int
    rows: int
    """How many tables and rows have new numbers."""
    passes: int
    has_converged: bool
    hidden: list[str]
    """The nodes that no record states, and that learned through their descendants. They gain no experience."""
    uninformed: list[str]
    """The nodes on which no record bears."""
    generated: list[str]
    """The nodes that keep their rule or noisy-MAX."""
    fillers: int
    """How many rows keep their fillers, because less than one case falls in them."""
    repeated: int = field(default=0, kw_only=True)
    """How many records were left out, because the network had learned from them as part of another set."""
    undivided: list[str] = field(default_factory=list, kw_only=True)
    """The nodes with outcomes that the records only ever give together, as they do the parts of a later split."""
    biased: list[str] = field(default_factory=list, kw_only=True)
    """The nodes that keep their tables, because the records were chosen by the outcome of one of them."""
    unstated: list[str] = field(default_factory=list, kw_only=True)
    """The decisions that some records do not state, so that those teach nothing about what follows from them."""

    @property
    def about_decisions(self) -> str:
        return f"Records without the decision {quoted(self.unstated, 'or')} taught nothing about what follows from it."

    @property
    def sentences(self) -> list[str]:
        used, rows = counted(self.records, "record"), counted(self.rows, "row")
        optional = {
            f"It leaves out {counted(self.repeated, 'record')} that had already been learned from.": self.repeated,
            f"The way in which the records were chosen biases {quoted(self.biased)}, which did not learn.": self.biased,
            self.about_decisions: self.unstated,
            f"A zero rules out {counted(self.impossible, 'more record')}, which could not be used.": self.impossible,
            f"No record states {quoted(self.hidden)}, which learned through descendants alone.": self.hidden,
            f"Outcomes of {quoted(self.undivided)} that no record tells apart learned by inference.": self.undivided,
            f"The records say nothing of {quoted(self.uninformed)}, where nothing changes.": self.uninformed,
            f"A rule or a noisy-MAX still gives the numbers of {quoted(self.generated)}.": self.generated,
            f"Fillers remain in {counted(self.fillers, 'row')}, for want of one whole case.": self.fillers,
            f"EM was still moving slowly when it stopped, after {self.passes:,} passes.": not self.has_converged,
        }
        first = f"Learning from {used} gave new numbers to {rows} in {counted(self.tables, 'table')}."
        weight = f"A row without experience counted as {self.experience:,g} case{'s' * (self.experience != 1)}."
        return [first, weight, *(sentence for sentence, applies in optional.items() if applies)]


class Learned(NamedTuple):
    network: Network
    summary: LearningSummary
    impossible: list[int]
    """The indices of the records that a zero rules out."""


def refuse_repeat(network: Network, digest: str, records: str = "these records") -> None:
    if digest in network.learned_from:
        raise Error(
            f"The network has already learned from {records}, and they would count twice. "
            "To learn from them again, first revert the change that learned from them."
        )


def unlearned(observed: Observed, known: Overlap) -> Observed:
    """The records without the `known` cases, which the network has learned from as part of other sets."""
    if not known.is_certain:
        raise Error(
            "Some of these records repeat a set that the network has learned from, and would count twice. It cannot be "
            "told exactly which they are. Give a file with only the new records."
        )
    rest = replace(observed, weights=observed.weights - known.cases)
    if known.cases.any() and not rest.counts.any():
        raise Error(
            "The network has already learned from all of these records, as part of another set. To learn from a "
            "corrected file, first revert the change that learned from the earlier one."
        )
    return rest


def learnable(network: Network, names: Collection[str]) -> list[Node]:
    """The nodes with these names or, without any, all whose tables are not made from a rule or a noisy-MAX."""
    for node in map(network.__getitem__, names):
        if node.kind is not Kind.CHANCE:
            raise Error(f'"{node.name}" is a {node.kind}, and only chance nodes learn from records.')
    return [n for n in network if (n.name in names if names else n.kind is Kind.CHANCE and not n.generator)]


def learn(
    source: Network,
    observed: Observed,
    digest: str,
    experience: float = EXPERIENCE,
    names: Collection[str] = (),
    progress: Report = silent,
    compared: Mapping[str, Overlap] | None = None,
    fewest: int = 0,
) -> Learned:
    """Learns from the records that the source has not learned from yet, and has it remember them.

    `digest` identifies the records, `experience` is for rows that have none, and `names` is as in `learnable`.
    `compared` is as in `Checksums.remembered`. Where others will see the tables, `fewest` is how many cases it takes.
    """
    refuse_repeat(source, digest)
    checksums = Checksums(observed, source)
    rest = unlearned(observed, checksums.remembered(compared))
    if 0 < (cases := np.ceil(rest.weights[rest.counts]).sum()) < fewest:
        raise Error(
            f"There would be only {counted(int(cases), 'new record')} to learn from, and the changes in the tables "
            f"would show every member what so few say. Wait until there are {fewest}."
        )
    learned = learn_all(source, rest, [digest, *checksums.to_keep(digest)], experience, names, progress)
    return learned._replace(summary=replace(learned.summary, repeated=int(observed.counts.sum() - rest.counts.sum())))


def learn_all(
    source: Network,
    observed: Observed,
    marks: Sequence[str],
    experience: float,
    names: Collection[str],
    progress: Report,
) -> Learned:
    """Learns from records that are known to be new. The `marks` are added to what the source has `learned_from`."""
    if not (used := np.flatnonzero(observed.counts)).size:
        raise Error("No record says anything about the network’s nodes, so there is nothing to learn from.")
    source = fold(source) if source.observed else source
    observations, unstated = without_consequences(source, observed.observations.take(used))
    batch, which = Batch.of(source, observations, observed.weights[used])
    wanted, biased = learnable(source, names), biased_tables(source, observed)
    chosen, held = ([node for node in wanted if (node.name in biased) == is_held] for is_held in (False, True))
    if held and (names or not chosen):
        raise Error(
            f"The records were chosen by an outcome, which biases {quoted(node.name for node in held)}, so they cannot "
            "teach those tables. To use what they say of that outcome’s causes, enter their counts as a study."
        )
    learner = _Learner(
        source, [node for node in chosen if batch.bears_on[node.name].any()], batch, experience, progress
    )
    nodes = learner.learned_nodes()

    moved = {node.name: int((node.rows != source[node.name].rows).any(axis=1).sum()) for node in nodes}
    impossible = used[~learner.is_possible[which]].tolist()
    summary = LearningSummary(
        records=len(used) - len(impossible),
        impossible=len(impossible),
        experience=experience,
        tables=sum(map(bool, moved.values())),
        rows=sum(moved.values()),
        passes=learner.passes,
        has_converged=learner.has_converged,
        hidden=[node.label for node in nodes if moved[node.name] and not batch.states[node.name].any()],
        uninformed=[node.label for node in chosen if node.name not in moved],
        generated=[n.label for n in source if n.generator and n.kind is Kind.CHANCE and not names],
        fillers=sum(int(_is_filler(node).sum()) for node in nodes),
        undivided=[
            source[name].label
            for name in observed.observations.choices
            if name not in biased and _is_undivided(source[name], observed)
        ],
        biased=[node.label for node in held],
        unstated=[source[name].label for name in unstated],
    )
    changed = [node for node in nodes if node is not source[node.name]]
    network = replace(source.with_nodes(changed), learned_from=(*source.learned_from, *marks)) if changed else source
    return Learned(network, summary, impossible)


class _Learner:
    """Learns the tables of `nodes`. Complete records are counted once, and the others in every pass of EM."""

    def __init__(self, source: Network, nodes: list[Node], batch: Batch, experience: float, progress: Report) -> None:
        self._source, self._nodes, self._batch, self._progress = source, nodes, batch, progress
        self._names = [node.name for node in nodes]
        self._priors = {node.name: np.where(node.experience > 0, node.experience, experience) for node in nodes}
        self._fraction = 0.0
        self.passes, self.has_converged = 0, True
        self.is_possible = np.ones(len(batch.weights), bool)

    def learned_nodes(self) -> list[Node]:
        batch = self._batch
        self._refuse_hidden_fillers()
        is_complete = batch.are_complete(self._source)
        certain, logs = self._pass(batch.take(is_complete), self._source, is_stated=True)
        self.is_possible[is_complete] = logs > -np.inf
        stated, logs = self._pass(batch.take(~is_complete), self._source, is_stated=True)
        self.is_possible[~is_complete] = logs > -np.inf
        if not self._nodes:
            return []

        others = batch.take(~is_complete & self.is_possible)
        is_free = {
            node.name: ~_is_filler(node) | (_totals(certain[node.name] + stated[node.name]) >= ONE_CASE)
            for node in self._nodes
        }
        fitted = self._with_entries(self._maximised(certain, others, is_free))
        if len(others.weights):
            stated, _ = self._pass(others, fitted, is_stated=True)
        cases = {name: _totals(certain[name] + stated[name]) * is_free[name] for name in self._names}
        return [_learned(n, fitted[n.name].rows, self._priors[n.name], cases[n.name]) for n in self._nodes]

    def _refuse_hidden_fillers(self) -> None:
        """Refuses the fillers of a node that no record states: counts would rest on them, and cannot replace them."""
        batch = self._batch
        hidden = [name for name, bears in batch.bears_on.items() if bears.any() and not batch.states[name].any()]
        fillers = reachable_fillers(self._source, hidden)
        refuse_rows(self._source, {name: rows for name, rows in fillers.items() if name in hidden})

    def _maximised(self, certain: Counts, others: Batch, is_free: dict[str, NDArray[np.bool_]]) -> Array:
        def expect(entries: Array) -> tuple[Array, float]:
            # The steps shrink by about the same factor each time, so their logarithm says how far EM has come.
            self._fraction = max(self._fraction, min(1.0, log(max(em.move, TOLERANCE)) / log(TOLERANCE)))
            counts, logs = self._pass(others, self._with_entries(entries))
            return _joined([counts[name] for name in self._names]), float(logs @ others.weights)

        known = [self._priors[n.name][:, None] * n.rows + certain[n.name].reshape(n.rows.shape) for n in self._nodes]
        em = Maximisation(
            start=_joined([node.table for node in self._nodes]),
            widths=_joined([np.full(len(node.rows), node.width) for node in self._nodes]),
            known=_joined(known),
            is_free=_joined([is_free[name] for name in self._names]),
            expect=expect,
        )
        if not len(others.weights):
            return em.maximised(np.zeros_like(em.start))
        entries = em.run()
        self.has_converged = em.has_converged
        return entries

    def _pass(self, batch: Batch, network: Network, is_stated: bool = False) -> tuple[Counts, Array]:
        """Counts each table in the records that bear on it, or only in those that state its node."""
        self.passes += bool(len(batch.weights))
        message = f"Learning from the records: pass {self.passes:,}"
        among = batch.states if is_stated else batch.bears_on
        return batch.counts(network, self._names, among, lambda _: self._progress(message, self._fraction))

    def _with_entries(self, entries: Array) -> Network:
        tables = np.split(entries, np.cumsum([node.table.size for node in self._nodes[:-1]], dtype=int))
        return self._source.with_nodes(
            Node(node.name, node.outcomes, node.parents, table.reshape(node.table.shape), node.origins)
            for node, table in zip(self._nodes, tables, strict=True)
        )


def _learned(node: Node, rows: Array, prior: Array, cases: Array) -> Node:
    """The node with its learned rows, and the stated `cases` added to their experience. The rest is kept to the bit."""
    old = node.rows / node.rows.sum(axis=1, keepdims=True)
    is_moved = ((np.abs(rows - old).max(axis=1) > UNMOVED) & (rows != node.rows).any(axis=1)) | (
        _is_filler(node) & (cases > 0)
    )
    if not (is_moved.any() or cases.any()):
        return node
    origins = np.where(is_moved[:, None] & (node.rows > 0), np.uint32(Origin.LEARNED), node.origins.reshape(rows.shape))
    learned = replace(
        node,
        table=np.where(is_moved[:, None], rows, node.rows).reshape(node.table.shape),
        origins=origins.reshape(node.table.shape),
        estimated_error=node.estimated_error if (origins_of(origins) == Origin.ESTIMATED).any() else None,
    )
    return learned.with_experience(np.where(cases > 0, prior + cases, node.experience))


def _is_undivided(node: Node, observed: Observed) -> bool:
    """Whether some outcomes are among the records' values, and each value allows all of them or none."""
    masks, codes = observed.allowed(node)
    stated = masks[np.unique(codes[observed.counts & (codes >= 0)])]
    mentioned = stated[:, stated.any(axis=0)]
    return bool(mentioned.size) and np.unique(mentioned, axis=1).shape[1] < mentioned.shape[1]


def _is_filler(node: Node) -> NDArray[np.bool_]:
    origins = origins_of(node.origins).reshape(node.rows.shape)
    return np.asarray(np.isin(origins, [Origin.NOT_ASSESSED, Origin.ACCEPTED_FILLER]).any(axis=1))


def _totals(counts: Array) -> Array:
    return counts.sum(axis=-1).ravel()


def _joined(arrays: Sequence[NDArray]) -> NDArray:
    return np.concatenate([array.ravel() for array in arrays])
