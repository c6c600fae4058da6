"""Weigh a study against the source: its table becomes (prior_n P + counts) / (prior_n + n), row by row.

Studies of the same cells add their counts, and the source is counted once. Its share keeps every possible cell above
zero, however the counts fell.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from propcache import cached_property

from networks.core.constraint import Constraint
from networks.core.indexed_constraint import normalised
from networks.core.network import Network
from networks.core.node import Array, Node

PRIOR_N = 10.0


def prior_n_of(source: Network, study: Constraint) -> float:
    """How many cases the source counts as against this study. This is the one place that knows the default."""
    return max(PRIOR_N, _experience_behind(source, study)) if study.prior_n is None else study.prior_n


def _experience_behind(source: Network, study: Constraint) -> float:
    """The cases behind a row of the study in the least experienced of its variables' tables. No inference is done.

    That is the mean over the study's rows, each weighted by its own cases.
    """
    if not all(source[name].has_experience for name in study.variables):
        return 0.0
    cases = np.min([_cases_by_row(source, study, source[name]) for name in study.variables], axis=0)
    own = study.counts.sum(axis=1)
    return float(f"{cases @ own / own.sum():.6g}") if own.any() else 0.0


def _cases_by_row(source: Network, study: Constraint, node: Node) -> Array:
    """How much of a table's experience falls in each row of the study.

    A given node that is no parent of the table shares the cases out as its own are, or evenly if it has none.
    """
    axes = {name: axis for axis, name in enumerate(dict.fromkeys([*node.parents, *study.given]))}
    operands: list[Any] = [node.experience_by_parents, list(range(len(node.parents)))]
    for row_axis, given in enumerate(map(source.__getitem__, study.given), len(axes)):
        seen = given.experience @ given.rows if given.has_experience else np.ones(given.width)
        shares = 1.0 if given.name in node.parents else seen / seen.sum()
        operands += [study.membership(given) * shares, [row_axis, axes[given.name]]]
    return np.ravel(np.einsum(*operands, list(range(len(axes), len(axes) + len(study.given))), optimize=True))


@dataclass(frozen=True, eq=False)
class Pool:
    """The studies of the same cells, in the order of their names. The pool goes by the name of the first."""

    studies: tuple[Constraint, ...]
    """All laid out like the first."""
    prior_n: float

    @property
    def names(self) -> list[str]:
        return [study.name for study in self.studies]

    @cached_property
    def total(self) -> Constraint:
        """One study with the counts of all. It leaves a row free only if all do."""
        counts = np.sum([study.counts for study in self.studies], axis=0)
        is_free = np.all([np.isnan(study.rows) for study in self.studies], axis=0)
        first = self.studies[0]
        rows = np.where(is_free, np.nan, normalised(counts))
        n = counts.sum(axis=1).reshape(first.table.shape[: len(first.given)])
        return replace(first, table=rows.reshape(first.table.shape), n=n, prior_n=self.prior_n, stated=None)

    def pooled(self, masses: Array) -> Constraint:
        """The exact constraint that the counts come to, where the source gives the cells these probabilities."""
        total = self.total
        rows = normalised(self.prior_n * normalised(masses) + total.counts * (masses > 0))
        is_free = np.isnan(total.rows) | ~masses.any(axis=1, keepdims=True)
        return replace(total.as_exact(), table=np.where(is_free, np.nan, rows).reshape(total.table.shape))


def pools(source: Network, constraints: Iterable[Constraint]) -> list[Pool]:
    """The studies among the constraints, gathered by their cells, in whatever order each lists its nodes."""
    gathered: dict[frozenset, list[Constraint]] = {}
    for study in sorted((found for found in constraints if found.is_study), key=lambda found: found.name):
        gathered.setdefault(_cells(study), []).append(study)
    return [
        Pool(tuple(_laid_out_like(study, same[0]) for study in same), max(prior_n_of(source, study) for study in same))
        for same in gathered.values()
    ]


def has_same_counts(constraint: Constraint, study: Constraint) -> bool:
    """Whether a constraint is a study with the same cases in the same cells, in whatever order it lists them."""
    if not constraint.is_study or _cells(constraint) != _cells(study):
        return False
    return np.allclose(_laid_out_like(constraint, study).counts, study.counts, rtol=1e-9, atol=0)


def _cells(study: Constraint) -> frozenset:
    axes = zip(study.axes, study.groups, strict=True)
    return frozenset((name, name in study.given, frozenset(map(frozenset, groups))) for name, groups in axes)


def _laid_out_like(study: Constraint, model: Constraint) -> Constraint:
    axes = [study.axes.index(name) for name in model.axes]
    positions = [
        [list(map(set, study.groups[axis])).index(set(group)) for group in groups]
        for axis, groups in zip(axes, model.groups, strict=True)
    ]
    table = study.table.transpose(axes)[np.ix_(*positions)]
    given = len(model.given)
    n = np.asarray(np.asarray(study.n).transpose(axes[:given])[np.ix_(*positions[:given])])
    return replace(study, variables=model.variables, given=model.given, groups=model.groups, table=table, n=n)
