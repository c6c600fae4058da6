"""Finding a rule that gives a table exactly, and counting the answers that stating it takes.

Only tables in which every row is certain are tried, and utilities. A rule counts as found only once its table has
been computed and compared.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linprog

from groundwork.shapes import Json
from networks.core.network import Network
from networks.core.node import Array, Indices, Kind, Node
from networks.core.rules.statement import Statement, usual_levels

MOST_ROWS_SCORED = 5_000
"""Finding scores is a linear program, with two inequalities for each row."""


@dataclass(frozen=True)
class FoundRule:
    operation: Json
    """The `set_rule` that gives the table."""
    answers: int
    """One for the kind of rule, and one for each choice or number that it needs besides."""


def find_rule(network: Network, name: str) -> FoundRule | None:
    """The rule with the fewest answers that gives the node's table exactly, if there is any.

    Each outcome that counts in a condition is one answer, and so is each level, score and threshold. Choices that
    the form fills in, such as a level of the same name, and one score of zero in each parent, are free.
    """
    node = network[name]
    parents = [network[parent] for parent in node.parents]
    if not (node.has_table and parents):
        return None
    if node.kind is Kind.UTILITY:
        candidates = [_additive(node, parents)]
    elif np.isin(node.table, (0, 1)).all():
        results = node.table.argmax(axis=-1)
        candidates = [*_gates(node, parents, results), *_extremes(node, parents, results)]
        candidates += _scores(node, parents, results)
    else:
        return None
    for said, answers in sorted(candidates, key=lambda candidate: candidate[1]):
        if np.allclose(said.rule(node, parents).table(), node.table, rtol=1e-11, atol=1e-12):
            return FoundRule(said.as_operation(node), answers)
    return None


def _by_parent(values: Any, reduce: Any) -> list[Any]:
    """For each parent, `values` reduced over all the other parents."""
    return [reduce(np.moveaxis(values, axis, 0).reshape(size, -1), axis=1) for axis, size in enumerate(values.shape)]


def _terms(parents: Sequence[Node], values: Sequence[Any]) -> dict[str, dict[str, Any]]:
    return {
        p.name: dict(zip(p.outcomes, np.array(v).tolist(), strict=True)) for p, v in zip(parents, values, strict=True)
    }


def _gates(node: Node, parents: Sequence[Node], results: Indices) -> Iterator[tuple[Statement, int]]:
    if len(used := np.unique(results)) != 2:
        return
    for then, otherwise in (used, used[::-1]):
        counts = [share > share.min() for share in _by_parent(results == then, np.sum)]
        k = max(1, int(sum(np.ix_(*map(np.int64, counts)))[results == then].min()))  # type: ignore[index]
        combine: Any = "any" if k == 1 else "all" if k == len(parents) else "at_least"
        said = Statement(
            combine,
            _terms(parents, counts),
            k=k if combine == "at_least" else None,
            then=node.outcomes[then],
            otherwise=node.outcomes[otherwise],
        )
        yield said, 2 + (node.width > 2) + (combine == "at_least") + int(sum(map(np.sum, counts)))


def _extremes(node: Node, parents: Sequence[Node], results: Indices) -> Iterator[tuple[Statement, int]]:
    """Under worst, an outcome calls for the best result that it allows, and the reverse under best."""
    combine: Any
    for combine, reduce in (("worst", np.max), ("best", np.min)):
        terms = _terms(parents, [np.array(node.outcomes, object)[found] for found in _by_parent(results, reduce)])
        unusual = sum(len(terms[p.name].items() - usual_levels(node, p).items()) for p in parents)
        yield Statement(combine, terms, worst=node.outcomes[0]), 1 + unusual


def _scores(node: Node, parents: Sequence[Node], results: Indices) -> Iterator[tuple[Statement, int]]:
    """Scores and thresholds such that each row's sum is a quarter or more inside the band of its outcome."""
    if results.size > MOST_ROWS_SCORED or node.width < 2:
        return
    chosen = np.hstack([np.eye(p.width)[at.ravel()] for p, at in zip(parents, np.indices(results.shape), strict=True)])
    found, cuts = results.ravel(), np.eye(node.width - 1)
    above = np.hstack([-chosen[found > 0], cuts[found[found > 0] - 1]])
    below = np.hstack([chosen[found < len(cuts)], -cuts[found[found < len(cuts)]]])
    rising = np.hstack([np.zeros((len(cuts) - 1, chosen.shape[1])), cuts[:-1] - cuts[1:]])
    rows = np.vstack([above, below, rising])
    solved = linprog(np.ones(rows.shape[1]), rows, np.full(len(rows), -0.25))
    if solved.success and solved.x is not None:
        *scores, lows = np.split(solved.x.round(4), np.cumsum(results.shape))
        yield _score(node, parents, scores, dict(zip(node.outcomes[1:], lows.tolist(), strict=True)))


def _additive(node: Node, parents: Sequence[Node]) -> tuple[Statement, int]:
    """The scores that a utility has, if it is a sum: how each parent alone moves it from its first row."""
    table, first = node.table[..., 0], node.table.flat[0]
    alone = _by_parent(table, lambda rows, axis: rows[:, 0])
    return _score(node, parents, [alone[0], *(scores - first for scores in alone[1:])], {})


def _score(node: Node, parents: Sequence[Node], scores: Sequence[Array], lows: Json) -> tuple[Statement, int]:
    numbers = sum(parent.width - 1 for parent in parents) + max(node.width - 1, 1)
    return Statement("score", _terms(parents, scores), thresholds=lows), 1 + numbers
