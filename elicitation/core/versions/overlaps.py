"""Finding where a rebased request would overwrite something that a newer version has set.

There is one rule. Something overlaps if it differs between the old base and the newer version, and the request does
not leave it as the newer version has it. That is read from the working copy, so it holds for every operation. Only
what that cannot show, such as rows that an expert will give, comes from the operations' claims.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from elicitation.core.open_tables import Mask
from elicitation.core.operations.base import Claim, ClaimedConstraint, ClaimedRows
from elicitation.core.working_copy import WorkingCopy
from groundwork.wording import counted, row_name
from networks.core.diff import Diff, TableDiff
from networks.core.lineage import Lineage
from networks.core.network import NETWORK_DETAIL_NOUNS, Network
from networks.core.node import BY_OUTCOME, DETAIL_NOUNS, Node


class Fact(NamedTuple):
    """One thing that a node says apart from its table: its title, say, or the name of the outcome with a key."""

    aspect: str
    key: str = ""


def overlaps(
    old: Network, new: Network, lineage: Lineage, working_copy: WorkingCopy, claims: Sequence[Claim]
) -> list[str]:
    """A sentence for each overlap. `working_copy` is `new` after the operations that made the `claims`."""
    stated = {claim.name for claim in claims if isinstance(claim, ClaimedConstraint)}
    things = [
        *(thing for node in new.source for thing in _words(old.source, new.source, working_copy.network, node)),
        *_network_details(old, new, working_copy.network),
        *_constraints(old, new, working_copy, stated - set(Diff(old, new).carried_constraints(lineage))),
        *_tables(old.source, working_copy, [claim for claim in claims if isinstance(claim, ClaimedRows)]),
    ]
    return [f"This request and a newer version both change {thing}." for thing in dict.fromkeys(things)]


def _words(old: Network, new: Network, result: Network, node: Node) -> Iterator[str]:
    if node is old.by_key.get(node.key):
        return
    then, now, mine = (_facts(network, node.key) for network in (old, new, result))
    for fact in now | then:
        if now.get(fact) in (then.get(fact), mine.get(fact)):
            continue
        if fact.aspect == "name" and (fact in then) != (fact in now):
            yield f'the outcomes of "{node.name}"'
        elif fact.aspect != "name" or fact in mine:  # To remove what was only renamed overwrites nothing.
            outcome = (
                fact.key
                and fact.aspect not in ("parents", "reasons for the arcs")
                and (then | now)[Fact("name", fact.key)]
            )
            owner = f'the outcome "{outcome}" of "{node.name}"' if outcome else f'"{node.name}"'
            yield f"the {fact.aspect} of {owner}"
    shared = then.keys() & now.keys() & mine.keys()
    orders = [[fact for fact in facts if fact.aspect == "name" and fact in shared] for facts in (then, now, mine)]
    if orders[0] != orders[1] != orders[2]:
        yield f'the order of the outcomes of "{node.name}"'


def _facts(network: Network, key: str) -> dict[Fact, object]:
    """All that the node with this key says apart from its table and its position. Empty texts are left out."""
    if not (node := network.by_key.get(key)):
        return {}
    facts = {
        Fact(DETAIL_NOUNS.get(f, f)): getattr(node, f) for f in ("name", "kind", "title", "description", *node.details)
    }
    for outcome, name, title in zip(node.outcome_keys, node.outcomes, node.outcome_titles, strict=True):
        facts |= {Fact("name", outcome): name, Fact("title", outcome): title}
    for field in BY_OUTCOME:  # Adding or moving an outcome does not change the others' numbers.
        facts.pop(Fact(DETAIL_NOUNS[field]), None)
        items = zip(node.outcome_keys, getattr(node, field), strict=False)
        facts |= {Fact(DETAIL_NOUNS[field].removesuffix("s"), outcome): item for outcome, item in items}
    facts.pop(Fact(DETAIL_NOUNS["estimated_error"]), None)  # It follows from the rows, which overlap or do not.
    facts.pop(Fact(DETAIL_NOUNS["reasons"]), None)  # Reasons for different arcs do not overlap.
    facts |= {Fact("reasons for the arcs", parent): reason for parent, reason in node.reasons}
    for name, weight in zip(node.parents, node.weights or [1] * len(node.parents), strict=True):
        facts[Fact("parents", network[name].key)] = weight
    return {fact: value for fact, value in facts.items() if value != ""}


def _network_details(old: Network, new: Network, result: Network) -> Iterator[str]:
    """The items of a tuple are merged one by one, and so never overlap."""
    for name in Diff(old, new).details:
        if not isinstance(value := getattr(new, name), tuple) and value != getattr(result, name):
            yield f"the network’s {NETWORK_DETAIL_NOUNS[name]}"


def _constraints(old: Network, new: Network, working_copy: WorkingCopy, claimed: set[str]) -> Iterator[str]:
    result = replace(working_copy.network, constraints=tuple(working_copy.constraints.values()))
    for diff in (Diff(old, new), Diff(new, result)):
        claimed = claimed & {found.name for pair in diff.constraints for found in pair if found}
    yield from (f'the constraint "{name}"' for name in sorted(claimed))
    if new.constraints and old.method != new.method != working_copy.method:
        yield "the method of fitting"


def _tables(old: Network, working_copy: WorkingCopy, claims: Sequence[ClaimedRows]) -> Iterator[str]:
    claimed = defaultdict(list)
    for key, given in claims:
        claimed[key].append(given)
    for table in Diff(old, working_copy.base).tables:
        node = table.node
        if rows := np.flatnonzero(
            table.changed.any(axis=1) & _replaced(working_copy, node, claimed[node.key])
        ).tolist():
            more = f" and {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
            yield f"the table of {row_name(node.name, working_copy.base.given(node.name, rows[0]))}{more}"


def _replaced(working_copy: WorkingCopy, node: Node, claimed: Sequence[Mapping[str, str]]) -> Mask:
    """Which rows of a table of the working copy's base the request sets, computes afresh, removes or claims."""
    parents = [working_copy.base[name] for name in node.parents]
    if not (opened := working_copy.open.get(node.key)):
        rows = TableDiff(working_copy.network, working_copy.base, node).changed.any(axis=1)
    else:  # An open table holds fillers. So look at what it held when it was opened, and at the rows that are left.
        held = Network.of("", [*opened.old_parents, opened.old])
        left = np.isin(np.arange(len(node.rows)), working_copy.old_rows(parents, working_copy.network.by_key[node.key]))
        rows = TableDiff(held, working_copy.base, node).changed.any(axis=1) | ~left
    grid = np.reshape(rows, node.table.shape[:-1])
    for given in claimed:
        sources = [
            working_copy.lineage.sources(p.key, [given[p.key]] if p.key in given else p.outcome_keys) for p in parents
        ]
        axes = ([key in keys for key in p.outcome_keys] for p, keys in zip(parents, sources, strict=True))
        grid[np.ix_(*axes)] = True
    return grid.ravel()
