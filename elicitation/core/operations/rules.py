"""The operation that gives a node's whole table by a rule, so that no expert is asked for it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from elicitation.core.follow_rules import last_statement, put_rule
from elicitation.core.operations.base import (
    BY_OUTCOME,
    NODE,
    OUTCOME,
    BaseOperation,
    Claim,
    ClaimedRows,
    Names,
    Reference,
)
from elicitation.core.operations.translation import Translation
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Name, Number, Text
from groundwork.wording import quoted
from networks.core.node import Node
from networks.core.rules.formula import renamed
from networks.core.rules.rule import EXTREMES, Combine, Spread, Whole
from networks.core.rules.statement import Statement, usual_levels

WHEN = Reference(lambda to, op, when: {to.node(p): [to.outcome(p, o) for o in found] for p, found in when.items()})
SCORES = Reference(
    lambda to, op, scores: {to.node(p): {to.outcome(p, o): n for o, n in of.items()} for p, of in scores.items()}
)
LEVELS = Reference(
    lambda to, op, levels: {
        to.node(p): {to.outcome(p, o): to.outcome(op.node, level) for o, level in of.items()}
        for p, of in levels.items()
    }
)
BY_PARENT = Reference(lambda to, op, values: {to.node(name): value for name, value in values.items()})
FORMULA = Reference(lambda to, op, formula: renamed(formula, to.node))

KEYS: dict[str, set[str]] = {
    **{gate: {"when", "then", "otherwise"} for gate in ("any", "all")},
    "at_least": {"when", "then", "otherwise", "k"},
    **{extreme: {"levels", "worst"} for extreme in EXTREMES},
    "score": {"scores", "weights", "thresholds"},
    "formula": {"formula", "scores", "thresholds"},
}
"""The keys that each kind of rule takes, besides `spread`."""
NAMES = {
    "any": "any of its conditions",
    "all": "all of its conditions",
    "at_least": "at least some of its conditions",
    "worst": "the worst of its parents",
    "best": "the best of its parents",
    "score": "a weighted score",
    "formula": "a formula",
}


def _about(text: str) -> Any:
    return Field(description=text)


class SetRule(BaseOperation):
    """With `rule`, it states a rule afresh. Without, it amends the node's rule, and need only give what is new."""

    op: Literal["set_rule"]
    node: Annotated[Name, NODE]
    rule: Combine | None = None
    when: Annotated[dict[Name, Names], _about("For each parent, the outcomes that count."), WHEN] = {}
    k: Annotated[Whole | None, _about("How many parents must count.")] = None
    then: Annotated[Name | None, _about("The outcome if the condition holds."), OUTCOME] = None
    otherwise: Annotated[Name | None, _about("By default the other one of two outcomes."), OUTCOME] = None
    levels: Annotated[
        dict[Name, dict[Name, Name]],
        _about("For each outcome of each parent, the node's outcome that it calls for. By default its namesake."),
        LEVELS,
    ] = {}
    worst: Annotated[Name | None, _about("The node's first outcome, by default, or its last."), OUTCOME] = None
    scores: Annotated[dict[Name, dict[Name, Number]], _about("For each outcome of each parent."), SCORES] = {}
    weights: Annotated[dict[Name, Number], _about("For each parent, by default 1."), BY_PARENT] = {}
    thresholds: Annotated[
        dict[Name, Number], _about("The lowest result for each outcome but the lowest."), BY_OUTCOME
    ] = {}
    formula: Annotated[Text | None, _about('Such as `2 * depth + "soil pH" ^ 2`.'), FORMULA] = None
    spread: Annotated[Spread | None, _about("The standard deviation of the result.")] = None

    def __str__(self) -> str:
        if not self.rule:
            return f'Amend the rule of "{self.node}"'
        return f'Give the table of "{self.node}" by a rule: {self.formula or NAMES[self.rule]}'

    def apply(self, working_copy: WorkingCopy) -> None:
        node = working_copy.with_table(self.node)
        parents = working_copy.parents(node)
        if not (start := self._afresh(node, parents) or last_statement(working_copy, node)):
            raise Error(f'"{node.name}" has no rule to amend. Say in "rule" which kind it should have.')
        stated = self.model_dump(exclude_defaults=True, exclude={"op", "node", "rule"})
        if strays := sorted(stated.keys() - KEYS[start.combine] - {"spread"}):
            raise Error(
                f'The rule "{start.combine}" takes {quoted(sorted(KEYS[start.combine]))}, not {quoted(strays)}.'
            )
        self._check_names(working_copy, node)
        stated.pop("when", None)
        when = {name: {o: o in found for o in working_copy.network[name].outcomes} for name, found in self.when.items()}
        terms = when | stated.pop("levels", {}) | stated.pop("scores", {})
        stated["terms"] = {name: start.terms.get(name, {}) | terms.get(name, {}) for name in node.parents}
        stated |= {"weights": start.weights | self.weights, "thresholds": start.thresholds | self.thresholds}
        if self.then and not self.otherwise and node.width == 2:
            stated["otherwise"] = node.outcomes[1 - node.index(self.then)]
        said = replace(start, **stated)
        if numeric := [
            name for name in self.scores if said.combine == "formula" and working_copy.network[name].is_numeric
        ]:
            raise Error(f"{quoted(numeric)} has numbers of its own, which the formula uses. Give it no scores.")
        if self.thresholds and not said.needs_thresholds(node):
            raise Error(f'"{node.name}" takes the result as a number, so it needs no thresholds.')
        put_rule(working_copy, node, said.rule(node, parents), working_copy.network)

    def claims(self, working_copy: WorkingCopy) -> Iterable[Claim]:
        return [ClaimedRows(working_copy.network[self.node].key)]

    def translated(self, translation: Translation) -> Self:
        """The defaults of worst and best rest on names and on their order, so they are written out first."""
        stated, node = self, translation.before[self.node]
        if (start := self._afresh(node, [translation.before[name] for name in node.parents])) and start.worst:
            levels = {name: usual | self.levels.get(name, {}) for name, usual in start.terms.items()}
            stated = self.model_copy(update={"worst": self.worst or start.worst, "levels": levels})
        return BaseOperation.translated(stated, translation)

    def _afresh(self, node: Node, parents: Sequence[Node]) -> Statement | None:
        """The defaults of the kind of rule that it names, if it names one."""
        if self.rule in EXTREMES and node.outcomes:
            return Statement(self.rule, {p.name: usual_levels(node, p) for p in parents}, worst=node.outcomes[0])
        return self.rule and Statement(self.rule)

    def _check_names(self, working_copy: WorkingCopy, node: Node) -> None:
        named: dict[str, Iterable[str]] = {**dict.fromkeys(self.weights, ()), **self.when, **self.levels, **self.scores}
        if strangers := [name for name in named if name not in node.parents]:
            raise Error(f'{quoted(strangers)} is not a parent of "{node.name}". Add the arc first.')
        for name, outcomes in [*named.items(), (node.name, self.thresholds)]:
            for outcome in outcomes:
                working_copy.network[name].index(outcome)
