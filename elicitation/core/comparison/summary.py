"""Describing the difference between two networks in sentences, for review and history."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import isclose
from operator import attrgetter

import numpy as np

from groundwork.wording import counted, listed, quoted
from integration.core.methods import METHODS
from integration.core.studies.pooling import pools
from networks.core.diff import Diff, TableDiff, lineage_between
from networks.core.directions import direction_in_words, stated_directions
from networks.core.formats import FORMATS
from networks.core.lineage import Lineage
from networks.core.network import NETWORK_DETAIL_NOUNS
from networks.core.node import DETAIL_NOUNS, DETAILS, Kind, Node
from networks.core.number_text import cases_text, distinguishable_texts
from networks.core.origins import Origin, origins_of
from networks.core.rules.wording import rule_in_words
from networks.core.scales import scale_in_words
from networks.core.true_pieces import Facts, Owner
from networks.core.utility_expressions import expression_in_words

NODES_DESCRIBED = 20
IN_MEANINGS = ("ordered", "unit", "values", "intervals", "directions")
"""The details that get sentences of their own."""


def summary(diff: Diff, lineage: Lineage | None = None) -> list[str]:
    """The difference in sentences: nodes, arcs, outcomes, constraints, entries, the fit, and last of all appearance."""
    source = replace(diff, before=diff.before.source, after=diff.after.source)
    return [
        *_nodes(source),
        *_arcs(source),
        *_kept_nodes(source),
        *_meanings(source),
        *_constraints(diff, diff.carried_constraints(lineage or lineage_between(diff.before, diff.after))),
        *_entries([table for table in diff.tables if not table.fitted]),
        *_experience(source),
        *_pulls(diff),
        *_fit(diff),
        *_pieces(diff),
        *_looks(source),
        *(f"Changes the network’s {NETWORK_DETAIL_NOUNS[name]}." for name in source.details if name != "carried"),
    ]


def _nodes(diff: Diff) -> Iterator[str]:
    if len(diff.new_nodes) > NODES_DESCRIBED:
        yield f"Adds {counted(len(diff.new_nodes), 'node')}: {_labels(diff.new_nodes)}."
    else:
        for node in diff.new_nodes:
            outcomes = f", which can be {quoted(node.outcome_labels, 'or')}" if node.outcomes else ""
            yield f'Adds the {"node" if node.kind is Kind.CHANCE else node.kind} "{node.label}"{outcomes}.'
    if diff.removed_nodes:
        yield f"Removes {_the(diff.removed_nodes, 'node')} {_labels(diff.removed_nodes)}."


def _arcs(diff: Diff) -> Iterator[str]:
    nodes = {**diff.before.by_key, **diff.after.by_key}
    turned = set(diff.removed_arcs) & {(child, parent) for parent, child in diff.new_arcs}
    stayed = [arc for arc in diff.removed_arcs if all(key in diff.after.by_key for key in arc)]
    for verb, arcs in [
        ("Reverses", [arc for arc in stayed if arc in turned]),
        ("Adds", [arc for arc in diff.new_arcs if arc[::-1] not in turned]),
        ("Removes", [arc for arc in stayed if arc not in turned]),
    ]:
        if arcs:
            yield f"{verb} {_the(arcs, 'arc')} {listed(f'{nodes[a].label} → {nodes[b].label}' for a, b in arcs)}."


def _kept_nodes(diff: Diff) -> Iterator[str]:
    described = [(new, words) for old, new in diff.kept_nodes if (words := list(_node(diff, old, new)))]
    for _, sentences in described[:NODES_DESCRIBED]:
        yield from sentences
    if rest := [node for node, _ in described[NODES_DESCRIBED:]]:
        yield f"Also changes the names, outcomes or order of {counted(len(rest), 'more node')}: {_labels(rest)}."


def _node(diff: Diff, old: Node, new: Node) -> Iterator[str]:
    if old.name != new.name:
        yield f'Renames "{old.name}" to "{new.name}".'
    if old.kind is not new.kind:
        yield f'Makes "{new.label}" a {new.kind} node.'
    if old.weights != new.weights:
        yield f'Changes the weights of "{new.label}" from {_weights(old)} to {_weights(new)}.'
    if old.expression != new.expression:
        then, now = (expression_in_words(node) if node.expression else "none" for node in (old, new))
        yield f'Changes the expression of "{new.label}" from {then} to {now}.'
    if (old.outcomes, old.outcome_keys) != (new.outcomes, new.outcome_keys):
        yield from _outcomes(old, new)
    if _reordered([diff.before[name].key for name in old.parents], [diff.after[name].key for name in new.parents]):
        yield f'Lists the parents of "{new.label}" in another order.'


def _outcomes(old: Node, new: Node) -> Iterator[str]:
    gone, came = _outcomes_only_in(old, new), _outcomes_only_in(new, old)
    if gone and came:
        yield f'In "{new.label}", replaces {quoted(gone)} with {quoted(came)}.'
    elif came:
        yield f'Adds {_the(came, "outcome")} {quoted(came)} to "{new.label}".'
    elif gone:
        yield f'Removes {_the(gone, "outcome")} {quoted(gone)} from "{new.label}".'
    was = dict(zip(old.outcome_keys, old.outcomes, strict=True))
    pairs = [(was.get(key, name), name) for key, name in zip(new.outcome_keys, new.outcomes, strict=True)]
    if renamed := [f'"{then}" to "{now}"' for then, now in pairs if then != now]:
        yield f'In "{new.label}", renames {listed(renamed)}.'
    if _reordered(list(old.outcome_keys), list(new.outcome_keys)):
        yield f'Puts the outcomes of "{new.label}" in the order {quoted(new.outcome_labels)}.'


def _meanings(diff: Diff) -> Iterator[str]:
    """The scales, directions and rules that are new, changed or gone."""
    pairs = [*((None, new) for new in diff.new_nodes), *diff.edited_nodes]
    described = [(new, words) for old, new in pairs if (words := list(_meaning(diff, old, new)))]
    for _, sentences in described[:NODES_DESCRIBED]:
        yield from sentences
    if rest := [node for node, _ in described[NODES_DESCRIBED:]]:
        yield f"Also changes the scales, directions or rules of {counted(len(rest), 'more node')}: {_labels(rest)}."


def _meaning(diff: Diff, old: Node | None, new: Node) -> Iterator[str]:
    if any(getattr(old, name, DETAILS[name].default) != getattr(new, name) for name in IN_MEANINGS[:-1]):
        was = f" Before: {scale}." if old and (scale := scale_in_words(old)) else ""
        yield f'The scale of "{new.label}": {scale_in_words(new) or "none"}.{was}'
    had = (
        dict(zip((diff.before[p].key for p in old.parents), stated_directions(diff.before, old), strict=True))
        if old
        else {}
    )
    for parent, sign in zip(map(diff.after.__getitem__, new.parents), stated_directions(diff.after, new), strict=True):
        if sign != had.get(parent.key, 0):
            gone = f'The influence of "{parent.label}" on "{new.label}" no longer has a stated direction'
            yield f"{direction_in_words(parent, new, sign) if sign else gone}."
    if new.generator != (old and old.generator):
        then, now = rule_in_words(diff.before, old) if old else [], rule_in_words(diff.after, new)
        if now:
            yield f'{"Changes the rule of" if then else "Gives a rule to"} "{new.label}": {" ".join(now)}'
        if replaced := " ".join(sentence for sentence in then if sentence not in now):
            yield f"Before: {replaced}" if now else f'"{new.label}" no longer follows its rule: {replaced}'


def _constraints(diff: Diff, carried: list[str]) -> Iterator[str]:
    for verb, names in [
        ("Integrates", [new.name for old, new in diff.constraints if new and not old]),
        ("Restates", [new.name for old, new in diff.constraints if new and old and new.name not in carried]),
        ("Retires", [old.name for old, new in diff.constraints if old and not new]),
    ]:
        if names:
            yield f"{verb} {_the(names, 'constraint')} {quoted(names)}."
    if carried:
        yield f"Carries {_the(carried, 'constraint')} {quoted(carried)} over to the new outcomes."
    if diff.before.constraints and diff.after.constraints and diff.before.method != diff.after.method:
        yield f"Fits by {METHODS[diff.after.method].title} instead of {METHODS[diff.before.method].title}."


def _entries(tables: list[TableDiff]) -> Iterator[str]:
    counts = np.zeros(len(Origin), int)
    for table in tables:
        counts += np.bincount(origins_of(table.node.origins).ravel()[table.changed.ravel()], minlength=len(Origin))
    if counts.any():
        origins = listed(f"{counts[origin]:,} {origin.label}" for origin in Origin if counts[origin])
        entries = counted(int(counts.sum()), "entry", "entries")
        nodes = [table.node for table in tables if table.changed_rows.size]
        yield f"Sets {entries} in {_the(nodes, 'table')} of {_labels(nodes)}: {origins}."


def _experience(diff: Diff) -> Iterator[str]:
    """The tables that gain cases, and those that lose some, as a table does when a row is replaced."""
    totals = [
        (new, old.experience.sum(), new.experience.sum())
        for old, new in diff.kept_nodes
        if old.has_experience or new.has_experience
    ]
    if more := [node for node, then, now in totals if now > then and not isclose(now, then)]:
        yield f"Adds to the experience behind {_the(more, 'table')} of {_labels(more)}."
    if fewer := [node for node, then, now in totals if now < then and not isclose(now, then)]:
        yield f"Drops experience from {_the(fewer, 'table')} of {_labels(fewer)}."


def _pulls(diff: Diff) -> Iterator[str]:
    """The studies that are weighed otherwise, as when learning has added to the experience behind their tables."""
    then, now = (
        {study.name: pool.prior_n for pool in pools(side.source, side.constraints) for study in pool.studies}
        for side in (diff.before, diff.after)
    )
    moved = [name for name in now if name in then and now[name] != then[name]]
    for name in moved[:NODES_DESCRIBED]:
        before, after = distinguishable_texts(then[name], now[name], cases_text)
        yield (
            f'The study "{name}" pulls {"less" if now[name] > then[name] else "more"}: '
            f"the source now counts as {after} cases against it, instead of {before}."
        )
    if rest := moved[NODES_DESCRIBED:]:
        yield f"Also changes the pull of {counted(len(rest), 'more study', 'more studies')}: {quoted(rest)}."


def _fit(diff: Diff) -> Iterator[str]:
    if nodes := [table.node for table in diff.tables if table.fitted and table.node.name in diff.after.source]:
        yield f"Changes {_the(nodes, 'fitted table')} of {_labels(nodes)}."
    if added := [node for node in diff.new_nodes if node.name in diff.after.observed]:
        yield f"The fit needs {_the(added, 'added node')} {_labels(added)}."
    if dropped := [node for node in diff.removed_nodes if node.name in diff.before.observed]:
        yield f"The fit no longer needs {_the(dropped, 'added node')} {_labels(dropped)}."


def _pieces(diff: Diff) -> Iterator[str]:
    """What comes, changes and goes among the pieces that an export would have, and so also what a fit makes untrue."""
    before, after = Facts(diff.before), Facts(diff.after)
    owners: dict[tuple[str, str, str], list[Owner]] = defaultdict(list)
    pairs: list[tuple[Owner, Owner]] = [*diff.kept_nodes, (diff.before, diff.after)]
    for old, new in pairs:
        if not (old.carried or new.carried):
            continue
        then, now = set(before.true_pieces(old)), set(after.true_pieces(new))
        for piece in sorted(then ^ now, key=attrgetter("name")):
            had, has = (any(p.name == piece.name for p in side) for side in (then, now))
            verb = "Changes" if had and has else "Adds" if has else "Removes" if after.holds(new, piece) else "Drops"
            if new not in (found := owners[verb, piece.name, piece.format]):
                found.append(new)
    for (verb, name, format), found in islice(owners.items(), NODES_DESCRIBED):
        nodes = [owner for owner in found if isinstance(owner, Node)]
        whose = listed([f'"{node.label}"' for node in nodes] + ["the network"] * (len(nodes) < len(found)))
        why = " It would no longer be true." if verb == "Drops" else ""
        yield f'{verb} "{name}", which is carried unread for {FORMATS[format].label}, in {whose}.{why}'
    if (more := len(owners) - NODES_DESCRIBED) > 0:
        yield f"Also changes {counted(more, 'more kind')} of carried pieces."


def _looks(diff: Diff) -> Iterator[str]:
    titles = [f'"{old.label}" to "{new.label}"' for old, new in diff.kept_nodes if old.title != new.title]
    if titles:
        yield f"Retitles {listed(titles)}."
    for words, nodes in [
        ("Retitles outcomes of", [new for old, new in diff.kept_nodes if _outcomes_retitled(old, new)]),
        ("Edits the description of", [new for old, new in diff.kept_nodes if old.description != new.description]),
        ("In the drawing, moves", [new for old, new in diff.kept_nodes if old.position != new.position]),
        *(
            (
                f"Changes the {noun} of",
                [new for old, new in diff.kept_nodes if getattr(old, name) != getattr(new, name)],
            )
            for name, noun in DETAIL_NOUNS.items()
            if name not in (*IN_MEANINGS, "expression", "carried")
        ),
    ]:
        if nodes:
            yield f"{words} {_labels(nodes)}."


def _outcomes_only_in(node: Node, other: Node) -> list[str]:
    labels = zip(node.outcome_keys, node.outcome_labels, strict=True)
    return [label for key, label in labels if key not in other.outcome_keys]


def _outcomes_retitled(old: Node, new: Node) -> bool:
    was = dict(zip(old.outcome_keys, old.outcome_titles, strict=True))
    return any(was.get(key, title) != title for key, title in zip(new.outcome_keys, new.outcome_titles, strict=True))


def _reordered(then: list[str], now: list[str]) -> bool:
    return [key for key in then if key in now] != [key for key in now if key in then]


def _weights(node: Node) -> str:
    return listed(f"{weight:g}" for weight in node.weights or ()) or "none"


def _labels(nodes: list[Node]) -> str:
    return quoted(node.label for node in nodes)


def _the(items: list, noun: str) -> str:
    return f"the {noun}" if len(items) == 1 else f"the {noun}s"
