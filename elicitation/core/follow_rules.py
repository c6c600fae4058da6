"""Keeping rules true while operations change the parents and outcomes that they speak of.

After such an operation, each rule that it touches is said again for the new outcomes. The parts of a split outcome
take over its score, and so does the merger of outcomes that had the same. If the rule then lacks nothing, it gives the
table, and nobody is asked. If it does, the table is asked or derived as any other is, unless a `set_rule` in the same
request supplies what is lacking.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from elicitation.core.open_tables import Cause, TableChange
from elicitation.core.working_copy import Loss, WorkingCopy
from groundwork.errors import Error
from networks.core.diff import TableDiff, axes_of
from networks.core.network import Network
from networks.core.node import Node
from networks.core.origins import Origin, stamps
from networks.core.rules.formula import renamed
from networks.core.rules.rule import TableRule
from networks.core.rules.statement import OpenEnded, Statement, statement_of


@dataclass(frozen=True)
class RuleGap:
    """A rule that no longer gives its node's table, and a sentence that says what it needs to do so again."""

    node: str
    words: str


@contextmanager
def following_rules(working_copy: WorkingCopy, keeps_rules: bool) -> Iterator[None]:
    """Wraps one operation. Unless it `keeps_rules`, a table that it sets or has asked again is done with its rule."""
    before, opened, losses = working_copy.network, dict(working_copy.open), len(working_copy.losses)
    working_copy.rules |= {
        node.key: (node, working_copy.parents(node)) for node in before if isinstance(node.generator, TableRule)
    }
    yield
    for key in list(working_copy.rules):
        old, node = before.by_key[key], working_copy.network.by_key.get(key)
        if not node or not (
            keeps_rules or (_is_left(before, old, working_copy, node) and opened.get(key) is working_copy.open.get(key))
        ):
            del working_copy.rules[key]
            continue
        family = (node, *working_copy.parents(node))
        if keeps_rules:
            is_touched = any(before.nodes.get(member.name) is not member for member in family)
        else:  # Replacing a node whole, as a revert does, can change the numbers that a formula was computed for.
            is_touched = node.generator == old.generator and any(_has_new_numbers(before, member) for member in family)
        if is_touched:
            _follow(working_copy, node, before, is_lossy=len(working_copy.losses) > losses)


def rule_gaps(working_copy: WorkingCopy) -> list[RuleGap]:
    """The rules that the operations have outgrown."""
    found = []
    for node in map(working_copy.network.by_key.__getitem__, working_copy.rules):
        if not isinstance(node.generator, TableRule) and (said := last_statement(working_copy, node)):
            try:
                said.rule(node, working_copy.parents(node))
            except Error as error:
                found.append(RuleGap(node.name, str(error)))
    return found


def last_statement(working_copy: WorkingCopy, node: Node) -> Statement | None:
    """The node's rule, or as much as still applies of one that it had before an earlier operation."""
    if isinstance(node.generator, TableRule) or node.key not in working_copy.rules:
        return statement_of(node, working_copy.parents(node))
    return _carried(working_copy, node)


def put_rule(working_copy: WorkingCopy, node: Node, rule: TableRule, before: Network) -> None:
    """Give the node the rule's table. An entry that a rule gave the same number in `before` keeps its history."""
    ruled = replace(node, table=rule.table(), origins=stamps(rule.shape, Origin.DERIVED), estimated_error=None)
    table = TableDiff(before, working_copy.network, ruled)
    if table.old and isinstance(table.old.generator, TableRule):
        origins = np.where(table.earlier[0] == ruled.rows, table.aligned(table.old.origins)[0], Origin.DERIVED)
        ruled = replace(ruled, origins=origins.reshape(rule.shape))
    working_copy.put(replace(ruled, generator=rule))
    working_copy.open.pop(node.key, None)


def _is_left(before: Network, old: Node, working_copy: WorkingCopy, node: Node) -> bool:
    return old.has_table_of(node) and axes_of(before, old) == axes_of(working_copy.network, node)


def _has_new_numbers(before: Network, node: Node) -> bool:
    old = before.by_key[node.key]
    return (old.values, old.intervals) != (node.values, node.intervals)


def _follow(working_copy: WorkingCopy, node: Node, before: Network, is_lossy: bool) -> None:
    """Apply the carried rule if it is whole. Only a formula overrules numbers that the operation has derived."""
    said, is_open = _carried(working_copy, node), node.key in working_copy.open
    try:
        rule = said.rule(node, working_copy.parents(node))
    except OpenEnded:
        if node.generator:  # The rows were computed for a closed interval, and would rule out whatever lies beyond it.
            working_copy.change([], {node.name: TableChange(Cause.REASSESSED, working_copy.operation, node.key)})
        return
    except Error:
        rule = None
    if rule and rule != node.generator:
        is_same = np.allclose(rule.table(), node.table, rtol=0, atol=1e-12)
        if is_open or is_same or rule.formula:
            put_rule(working_copy, node, rule, before)
            if is_lossy and not is_same:
                words = f'The table of "{node.label}" is then computed afresh from its rule.'
                working_copy.losses.append(partial(Loss, working_copy.operation, None, words))
    elif not rule and node.generator:  # The table still holds, but for numbers that the nodes no longer have.
        working_copy.put(replace(node, generator=None))


def _carried(working_copy: WorkingCopy, node: Node) -> Statement:
    """The node's last rule in the present names, without whatever does not follow for the present outcomes."""
    old, old_parents = working_copy.rules[node.key]
    said = statement_of(old, old_parents)
    assert said
    now = {parent.key: parent for parent in working_copy.parents(node)}
    kept = {parent.name: (parent, now[parent.key]) for parent in old_parents if parent.key in now}
    heirs = {name: np.flatnonzero(working_copy.successors(node, [old.key_of(name)])) for name in old.outcomes}
    own = {name: node.outcomes[found[0]] for name, found in heirs.items() if len(found) == 1}
    # A choice among the node's outcomes is made again once there is a new one, which no row would otherwise reach.
    choices: Mapping[Any, str] = own if sum(map(len, heirs.values())) >= node.width else {}
    terms = {}
    for name, (then, parent) in kept.items():
        found = _inherited(working_copy, then, parent, said.terms.get(name, {}))
        terms[parent.name] = {o: own[level] for o, level in found.items() if level in own} if said.worst else found
    thresholds: dict[str, float | None] = {}
    for name, low in sorted(said.thresholds.items(), key=lambda item: -np.inf if item[1] is None else item[1]):
        if name in own:
            thresholds.setdefault(own[name], low)
    formula = renamed(said.formula, lambda name: kept[name][1].name) if said.formula else None
    return replace(
        said,
        terms=terms,
        weights={parent.name: said.weights[name] for name, (_, parent) in kept.items() if name in said.weights},
        thresholds=thresholds,
        then=choices.get(said.then),
        otherwise=choices.get(said.otherwise),
        worst=choices.get(said.worst),
        formula=formula if len(kept) == len(now) else None,
        outgrown_formula=formula or "",
    )


def _inherited(working_copy: WorkingCopy, old: Node, parent: Node, terms: Mapping[str, Any]) -> dict[str, Any]:
    """The term of each of a parent's outcomes, where all the old outcomes that it stands for had the same."""
    found: dict[str, set[Any]] = {outcome: set() for outcome in parent.outcomes}
    for outcome, term in terms.items():
        for heir in np.flatnonzero(working_copy.successors(parent, [old.key_of(outcome)])):
            found[parent.outcomes[heir]].add(term)
    return {outcome: agreed.pop() for outcome, agreed in found.items() if len(agreed) == 1}
