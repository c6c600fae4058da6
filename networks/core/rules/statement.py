"""A rule in the names of a node's parents and outcomes, as a person states it. It may still lack something.

`statement_of` reads a node's rule into names, and `Statement.rule` makes the value that a node keeps.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from typing import Any

import numpy as np

from groundwork.errors import Error
from groundwork.shapes import Json
from groundwork.wording import listed, quoted, row_name, suggestion
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.rules.formula import names_in, renamed
from networks.core.rules.rule import EXTREMES, GATES, Band, Combine, TableRule
from networks.core.scales import amount, ends_of, meanings, spans
from networks.core.validation import repeated


class OpenEnded(Error):
    """What a formula gives depends on how far the numbers of an open interval go, which nothing says."""


@dataclass(frozen=True)
class Statement:
    combine: Combine
    terms: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each outcome of each parent: whether it counts, the node's outcome that it calls for, or its score."""
    weights: dict[str, float] = field(default_factory=dict)
    thresholds: dict[str, float | None] = field(default_factory=dict)
    """The lowest result that gives each outcome. The lowest outcome needs none."""
    k: int | None = None
    then: str | None = None
    otherwise: str | None = None
    worst: str | None = None
    """The end of the node's outcomes that is the worst."""
    formula: str | None = None
    spread: float = 0.0
    outgrown_formula: str = ""
    """In place of `formula`, one that was written before the node gained a parent."""

    def needs_terms(self, parent: Node) -> bool:
        return self.combine != "formula" or (not parent.is_numeric and parent.name in names_in(self.formula or "0"))

    def needs_thresholds(self, node: Node) -> bool:
        return bool(node.outcomes) and (self.combine == "score" or (self.combine == "formula" and not node.is_numeric))

    def gaps(self, node: Node, parents: Sequence[Node]) -> Iterator[str]:
        """What it still has to say for this node, each as the end of the sentence "The rule lacks"."""
        asked = "the choice of whether {} of {} counts" if self.combine in GATES else "the score for {} of {}"
        asked = "the outcome that {} of {} calls for" if self.combine in EXTREMES else asked
        for parent in filter(self.needs_terms, parents):
            if missing := [outcome for outcome in parent.outcomes if outcome not in self.terms.get(parent.name, {})]:
                yield asked.format(quoted([*map(parent.label_of, missing)], "or"), quoted([parent.label]))
        unbounded = [outcome for outcome in node.outcomes if self.thresholds.get(outcome) is None]
        if self.needs_thresholds(node) and len(unbounded) > 1:
            missing = [outcome for outcome in unbounded if outcome not in self.thresholds]
            labels = quoted([*map(node.label_of, missing)])
            yield f"the threshold for {labels}{', except for the lowest' * (missing == unbounded)}"
        for needed, value, words in [
            (GATES, self.then, "the outcome for when its condition holds"),
            (GATES, self.otherwise, "the outcome for when its condition fails"),
            (("at_least",), self.k, "how many parents must count"),
            (EXTREMES, self.worst, "which outcome is the worst"),
            (
                ("formula",),
                self.formula,
                f"a formula for all its parents, in place of {self.outgrown_formula}"
                if self.outgrown_formula
                else "its formula",
            ),
        ]:
            if self.combine in needed and value is None:
                yield words

    def rule(self, node: Node, parents: Sequence[Node]) -> TableRule:
        """The rule for this node. It is refused if it lacks something, or leaves a row without an outcome."""
        if node.kind is Kind.UTILITY and (self.spread or self.combine in GATES + EXTREMES):
            raise Error(f'"{node.name}" is a utility, so its rule is a score or a formula, and has no spread.')
        if not parents and self.combine != "formula":
            raise Error(f'"{node.name}" has no parents to combine.')
        if gaps := list(self.gaps(node, parents)):
            raise Error(f'The rule of "{node.label}" lacks {"; ".join(gaps)}.')
        parts = self._gate if self.combine in GATES else self._extreme if self.combine in EXTREMES else self._sum
        rule = TableRule(self.combine, spread=float(self.spread), **parts(node, parents))
        _check_rows(rule, node, parents)
        _check_open_intervals(rule, node, parents)
        return rule

    def as_operation(self, node: Node) -> Json:
        """The `set_rule` that says all that this does."""
        stated: Json = {key: getattr(self, key) for key in ("k", "then", "otherwise", "worst", "weights", "spread")}
        stated["formula"] = self.formula or self.outgrown_formula
        stated["thresholds"] = {outcome: low for outcome, low in self.thresholds.items() if low is not None}
        if self.combine in GATES:
            stated["when"] = {name: list(compress(counts, counts.values())) for name, counts in self.terms.items()}
        else:
            stated["levels" if self.combine in EXTREMES else "scores"] = self.terms
        return {"op": "set_rule", "node": node.name, "rule": self.combine} | {k: v for k, v in stated.items() if v}

    def _scores(self, parents: Sequence[Node], score: Any = float) -> tuple[tuple[float, ...], ...]:
        return tuple(tuple(float(score(self.terms[p.name][outcome])) for outcome in p.outcomes) for p in parents)

    def _gate(self, node: Node, parents: Sequence[Node]) -> dict[str, Any]:
        k = (self.combine == "at_least" and self.k) or 0
        if self.combine == "at_least" and not 1 <= k <= len(parents):
            raise Error(f'"{node.name}" has {len(parents)} parents, so between 1 and {len(parents)} can count.')
        if self.then == self.otherwise:
            raise Error("The rule needs different outcomes for when its condition holds and for when it fails.")
        results = tuple(node.index(outcome or "") for outcome in (self.otherwise, self.then))
        return {"scores": self._scores(parents), "bands": _steps(range(node.width)), "k": k, "results": results}

    def _extreme(self, node: Node, parents: Sequence[Node]) -> dict[str, Any]:
        if (worst := node.index(self.worst or "")) not in (0, node.width - 1):
            raise Error(f'The worst outcome of "{node.name}" must be its first or its last. Reorder them first.')
        ranks = [abs(i - worst) for i in range(node.width)]
        return {"scores": self._scores(parents, lambda outcome: ranks[node.index(outcome)]), "bands": _steps(ranks)}

    def _sum(self, node: Node, parents: Sequence[Node]) -> dict[str, Any]:
        """The parts of a score or of a formula."""
        if self.combine == "score":
            weights = tuple(float(self.weights.get(parent.name, 1)) for parent in parents)
            return {"scores": self._scores(parents), "weights": weights, "bands": self._bands(node)}
        places = {parent.name: f"x{axis}" for axis, parent in enumerate(parents)}
        used = names_in(self.formula or "")
        if strangers := [name for name in used if name not in places]:
            hint = suggestion(strangers[0], places) or " Put a name in quotes if it has spaces or signs."
            raise Error(f'The formula uses {quoted(strangers)}, which is no parent of "{node.name}".{hint}')
        found = [self._spans(parent) if parent.name in used else np.zeros((2, parent.width)) for parent in parents]
        scores, widths = (tuple(tuple(map(float, pair[side])) for pair in found) for side in (0, 1))
        formula = renamed(self.formula or "", places.__getitem__)
        return {"scores": scores, "widths": widths, "formula": formula, "bands": self._bands(node)}

    def _spans(self, parent: Node) -> Any:
        if not parent.is_numeric:
            return self._scores([parent])[0], [0] * parent.width
        if not (found := spans(parent)):
            raise Error(f'Every interval of "{parent.name}" is open, so a formula has no numbers for it. Close one.')
        return found

    def _bands(self, node: Node) -> tuple[Band, ...]:
        if self.needs_thresholds(node):
            lows = [None if (low := self.thresholds.get(o)) is None else float(low) for o in node.outcomes]
            if repeated(map(str, lows)):
                raise Error(f'Two outcomes of "{node.name}" have the same threshold.')
        elif node.values:  # A result goes to the nearest value.
            below = {b: (a + b) / 2 for a, b in pairwise(sorted(node.values))}
            lows = [below.get(value) for value in node.values]
        else:
            return node.intervals
        highs = dict(pairwise([None, *sorted(low for low in lows if low is not None), None]))
        return tuple((low, highs[low]) for low in lows)


def statement_of(node: Node, parents: Sequence[Node]) -> Statement | None:
    """The node's rule in names, if it has one."""
    return in_names(node.generator, node, parents) if isinstance(node.generator, TableRule) else None


def in_names(rule: TableRule, node: Node, parents: Sequence[Node]) -> Statement:
    """A rule that fits the node, said in the names of its parents and outcomes."""
    names = {f"x{axis}": parent.name for axis, parent in enumerate(parents)}
    lows = dict(zip(node.outcomes, (low for low, _ in rule.bands), strict=True))
    term: Any = float
    parts: dict[str, Any] = {}
    if rule.combine in GATES:
        term, (otherwise, then) = bool, (node.outcomes[i] for i in rule.results)
        parts = {"k": rule.k or None, "then": then, "otherwise": otherwise}
    elif rule.combine in EXTREMES:
        ranked = [node.outcomes[i] for i in np.argsort(ends_of(rule.bands)[0])]
        term, parts = lambda rank: ranked[int(rank)], {"worst": ranked[0]}
    elif rule.combine == "score":
        parts = {"weights": dict(zip(node.parents, rule.weights, strict=True)), "thresholds": lows}
    else:
        parts = {"formula": renamed(rule.formula, names.__getitem__), "thresholds": {} if node.is_numeric else lows}
    said = Statement(rule.combine, spread=rule.spread, **parts)
    for parent, scores in zip(parents, rule.scores, strict=True):
        if said.needs_terms(parent):
            said.terms[parent.name] = dict(zip(parent.outcomes, map(term, scores), strict=True))
    return said


def restated(rule: TableRule, node: Node, network: Network) -> TableRule:
    """The rule checked afresh, and with the values and intervals that the node and its parents have in `network`."""
    parents = [network[name] for name in node.parents]
    return in_names(rule, node, parents).rule(node, parents)


def usual_levels(node: Node, parent: Node) -> dict[str, str]:
    """For worst and best: an outcome of a parent calls for the node's outcome of the same name, if there is one."""
    return {outcome: outcome for outcome in parent.outcomes if outcome in node.outcomes}


def _steps(ranks: Sequence[int]) -> tuple[Band, ...]:
    return tuple((rank - 0.5, rank + 0.5) for rank in ranks)


def _check_rows(rule: TableRule, node: Node, parents: Sequence[Node]) -> None:
    faulty = ~np.isfinite(rule.table()).all(axis=-1)
    if not faulty.any():
        return
    at = tuple(np.argwhere(faulty)[0]) if parents else ()
    row = row_name(node.name, {parent.name: parent.outcomes[i] for parent, i in zip(parents, at, strict=True)})
    results = rule.row_results()[at]
    if not (np.isfinite(results).all() and rule.bands):
        raise Error(f"The rule gives no number for {row}. Does it divide by zero, or take a negative number's root?")
    least, most = (amount(float(f"{end:.3g}")) for end in (results.min(), results.max()))
    found = least if least == most else f"{least} to {most}"
    raise Error(f'The rule gives {found} for {row}, and the outcomes of "{node.name}" do not cover that.')


def _check_open_intervals(rule: TableRule, node: Node, parents: Sequence[Node]) -> None:
    """An open interval does not say how far its numbers go, so no row of a formula may depend on that."""
    unclear = [
        f'"{parent.outcomes[index]}" of "{parent.name}" ({meanings(parent)[index]})'
        for axis, (parent, widths) in enumerate(zip(parents, rule.widths, strict=False))
        for index, (low, high) in enumerate(parent.intervals)
        if widths[index] and None in (low, high) and rule.depends_on_reach(axis, index, -1 if low is None else 1)
    ]
    if unclear:
        raise OpenEnded(
            f'What the formula gives for "{node.name}" depends on how far the numbers go in {listed(unclear)}. '
            "Close each such interval, or split it where the result stops changing."
        )
