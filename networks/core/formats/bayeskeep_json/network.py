"""Reads and writes BayesKeep's own format, `bayeskeep/1`: JSON that holds all of a network but its history.

`nodes` and `observed` are the fitted network. `source` lists only the nodes that the fit has changed.
Files in this format are kept for good, so keys may be added here but never renamed or removed.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from math import prod
from typing import Any, Literal

import numpy as np

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.shapes import Shape, Text, parse
from groundwork.wording import quoted
from networks.core.case_json import CaseJson, case_to_json
from networks.core.constraint_json import check_constrainable, read_constraints, write_constraints
from networks.core.formats.bayeskeep_json.fitted_nodes import checksums, notes_on_differences, with_edits_kept
from networks.core.formats.bayeskeep_json.node import (
    Items,
    NodeInFile,
    OriginRuns,
    Outcome,
    bare_node,
    details_json,
    node_fields,
    node_json,
    read_generator,
    read_network_details,
    read_origins,
    stated_table,
    with_stated_table,
)
from networks.core.formats.memory_arcs import memory_notes
from networks.core.formats.parsing.rows import RowRules
from networks.core.formats.report import Note, Reading, Topic
from networks.core.formats.syntax.printing import printed_blocks
from networks.core.formats.syntax.scanner import at_line
from networks.core.indexed_constraint import TOLERANCE, residual
from networks.core.inference import joint
from networks.core.network import DEFAULT_METHOD, Network
from networks.core.node import Array, Kind, Node, filler
from networks.core.origins import Origin
from networks.core.rules.rule import TableRule
from networks.core.rules.statement import restated
from networks.core.validation import check_structure, repeated, table_shape

FORMAT = "bayeskeep/1"

_Spell = Callable[[Node], dict[str, Any]]

_dumps = json.JSONEncoder(ensure_ascii=False).encode


class NodesShape(Shape):
    """Nodes, with the origins of those whose entries are not all imported."""

    nodes: Items[NodeInFile] = []
    origins: dict[str, OriginRuns] = {}


class NetworkShape(NodesShape):
    """A network. A table is one flat list, row after row, with the last parent changing first."""

    format: Literal["bayeskeep/1"]
    name: Text = ""
    description: Text = ""
    record: Text = ""
    nodes: Items[NodeInFile]
    observed: dict[str, Outcome] = {}
    constraints: list[Any] = []
    method: Text = DEFAULT_METHOD
    source: NodesShape = NodesShape()
    checksums: dict[str, tuple[Text, Text]] = {}
    """For each node that the fit changed or added, by which an edit of it is noticed."""
    details: dict[str, Any] = {}
    cases: Items[CaseJson] = []


def network_json(network: Network, record: str = "") -> dict[str, Any]:
    return _document(network, record, node_json)


def _document(network: Network, record: str, spell: _Spell) -> dict[str, Any]:
    changed = [
        node for node in network.source if node is not network[node.name] and not _same(node, network[node.name])
    ]
    fitted = [*(node.name for node in changed), *network.observed] if network.constraints else []
    optional = {
        "description": network.description,
        "record": record,
        "method": (network.constraints or network.method != DEFAULT_METHOD) and network.method,
        "constraints": write_constraints(network, network.constraints),
    }
    return (
        {"format": FORMAT, "name": network.name}
        | {key: value for key, value in optional.items() if value}
        | _nodes_json(network, spell)
        | {"observed": dict(network.observed)}
        | ({"source": _nodes_json(changed, spell)} if changed else {})
        | ({"checksums": {name: checksums(network[name]) for name in fitted}} if fitted else {})
        | ({"details": details} if (details := details_json(network.details)) else {})
        | ({"cases": list(map(case_to_json, network.cases))} if network.cases else {})
    )


def read_json(data: object) -> Reading:
    file: NetworkShape = parse(NetworkShape, data, "The network")
    details = read_network_details(file.details)
    network, notes = _read_nodes(file, Network(file.name, {}, file.description, **details))
    _check_added_nodes(network, file.observed)
    network = replace(network, observed=file.observed, method=file.method)
    if file.source.nodes and not file.constraints:
        notes.append(Note(Topic.NOT_KEPT, 'The "source", since no constraints explain how the nodes differ from it.'))
    if file.constraints:
        network, source_notes = _with_constraints(network, file)
        notes += source_notes
    elif file.observed:
        network = _with_enforced_constraints(network)
    if twice := repeated(case.name for case in file.cases):
        raise Error(f"More than one saved case is called {quoted(twice)}.")
    if cases := tuple(case.case() for case in file.cases):
        source = network.fitted_from and replace(network.fitted_from, cases=cases)
        network = replace(network, cases=cases, fitted_from=source)
    return Reading(network, (*notes, *memory_notes(network)), file.record, "json")


def read(text: str) -> Reading:
    return read_json(parse_json(text))


def parse_json(text: str) -> object:
    """Parse JSON that a user has sent, refusing repeated keys and whatever is past the limits."""
    if text.count("[") + text.count("{") > limits.TABLE_ENTRIES:
        raise TooLarge(f"The JSON has more lists and objects than the limit of {limits.TABLE_ENTRIES:,}.")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise at_line(error.lineno, f"This is not valid JSON, at column {error.colno}: {error.msg}.") from None
    except RecursionError:
        raise TooLarge(f"The JSON is nested deeper than the limit of {limits.NESTING} levels.") from None
    except ValueError:
        raise Error("The JSON holds a number with thousands of digits.") from None


def write(network: Network, record: str) -> Iterator[str]:
    yield from _laid_out(_document(network, record, node_fields))
    yield "\n"


def _laid_out(value: object, indent: str = "") -> Iterator[str]:
    """JSON with a line for each row of a node's table, each constraint and each case, so that diffs can be read."""
    inner = f"{indent}  "
    if isinstance(value, dict) and value:
        for i, (key, item) in enumerate(value.items()):
            yield f"{',' if i else '{'}\n{inner}{_dumps(key)}: "
            yield from _laid_out(item, inner)
        yield f"\n{indent}}}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for i, item in enumerate(value):
            yield f"{',' if i else '['}\n{inner}"
            yield from _item(item, inner)
        yield f"\n{indent}]"
    else:
        yield _dumps(value)


def _item(fields: dict[str, Any], indent: str) -> Iterator[str]:
    """An object on one line, apart from the rows of its table."""
    below = f"\n{indent}  "
    for i, (key, value) in enumerate(fields.items()):
        yield f'{", " if i else "{"}"{key}": '
        if isinstance(value, np.ndarray):
            for n, rows in enumerate(printed_blocks(value, ", ")):
                yield ("," if n else "[") + below + f",{below}".join(rows)
            yield f"\n{indent}]"
        else:
            yield _dumps(value)
    yield "}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        owner = f' of "{found["name"]}"' if isinstance(found.get("name"), str) else ""
        raise Error(f"The key {quoted(repeated(key for key, _ in pairs))}{owner} is stated more than once.")
    return found


def _same(a: Node, b: Node) -> bool:
    return a.has_table_of(b) and node_fields(a) | {"table": None} == node_fields(b) | {"table": None}


def _nodes_json(nodes: Iterable[Node], spell: _Spell) -> dict[str, Any]:
    found = list(map(spell, nodes))
    origins = {node["name"]: node.pop("origins") for node in found if "origins" in node}
    return {"nodes": found} | ({"origins": origins} if origins else {})


def _read_nodes(stated: NodesShape, base: Network) -> tuple[Network, list[Note]]:
    """The network `base` with the stated nodes in place of their namesakes, and the notes on their rows."""
    bare = Network.of("", map(bare_node, stated.nodes))
    outline = base.with_nodes(bare)
    check_structure(outline)
    if twice := repeated(node.key for node in outline):
        raise Error(f"More than one node has the key {quoted(twice)}.")
    if strangers := [name for name in stated.origins if name not in bare or not bare[name].has_table]:
        raise Error(f'"origins" names {quoted(strangers)}, which has no table there.')
    rules = RowRules(outline)
    nodes = [_with_table(shape, stated.origins.get(shape.name, []), rules) for shape in stated.nodes]
    return outline.with_nodes(nodes), rules.notes


def _with_table(shape: NodeInFile, runs: OriginRuns, rules: RowRules) -> Node:
    node = rules.network[shape.name]
    if not node.has_table:
        return node
    sizes = table_shape(rules.network, node)
    generator, stated = read_generator(shape, sizes), None if shape.table is None else stated_table(shape, sizes)
    if isinstance(generator, TableRule) and (generator.formula or stated is None):
        generator = restated(generator, node, rules.network)  # The nodes' numbers may have been edited.
    if generator and stated is None:
        stated, runs = generator.table().reshape(-1, node.width), [(Origin.DERIVED.label, prod(sizes))]
    rows, unassessed = rules.apply(node, stated)
    origins = read_origins(node.name, runs, sizes).reshape(rows.shape)
    if runs:
        # Numbers typed over a filler count as imported. An accepted filler may have been rescaled, so it is left out.
        marked = (origins == Origin.NOT_ASSESSED).all(axis=1)
        typed_in = (abs(rows - filler((node.width,), node.kind)) > 1e-9).any(axis=1)
        origins[marked & typed_in] = Origin.IMPORTED
    if unassessed is not None:
        origins[unassessed] = Origin.NOT_ASSESSED
    node = with_stated_table(node, shape, rows.reshape(sizes), origins.reshape(sizes), generator)
    if not generator or node.generator:
        return node
    if stated is None or not _is_rounding_of(stated.reshape(sizes), table := generator.table()):
        raise Error(
            f'The "table" of "{node.name}" is not the one that its "{generator.tag}" gives, so the table or what it '
            f'follows from has been edited. Delete "table" to have it computed, or delete "{generator.tag}" to keep '
            "the numbers."
        )
    return with_stated_table(node, shape, table, node.origins, generator)


def _is_rounding_of(stated: Array, exact: Array) -> bool:
    """Whether a tool has only cut the numbers, to four decimals or more, or to six significant digits or more."""
    return np.allclose(stated, exact, rtol=1e-5, atol=0) or any(
        np.allclose(stated, exact.round(decimals), rtol=0, atol=1e-15) for decimals in range(4, 13)
    )


def _check_added_nodes(network: Network, observed: dict[str, str]) -> None:
    if len(observed) > limits.CONSTRAINTS:
        raise TooLarge(f"There are {len(observed):,} added nodes, and the limit is {limits.CONSTRAINTS}.")
    for name, outcome in observed.items():
        node = network[name]
        if node.kind is not Kind.CHANCE or not node.parents or network.children[name]:
            raise Error(
                f'"{name}" is in "observed", which is for added nodes: chance nodes with parents and no children. '
                "Give findings as evidence to a query instead."
            )
        node.index(outcome)


def _without_added_nodes(fitted: Network) -> Network:
    nodes = (node for node in fitted if node.name not in fitted.observed)
    return Network.of(fitted.name, nodes, fitted.description, **fitted.details)


def _with_constraints(fitted: Network, file: NetworkShape) -> tuple[Network, list[Note]]:
    unfitted = _without_added_nodes(fitted)
    for node in file.source.nodes:
        if tuple(node.outcomes) != unfitted[node.name].outcomes or node.kind is not unfitted[node.name].kind:
            raise Error(f'"{node.name}" needs the same kind and outcomes in "source" as in "nodes".')
    source, notes = _read_nodes(file.source, unfitted)
    fitted = replace(fitted, fitted_from=source, constraints=read_constraints(source, file.constraints))
    _check_met(fitted)
    computed = map(fitted.__getitem__, [*(node.name for node in file.source.nodes), *file.observed])
    fitted = replace(fitted, fitted_from=with_edits_kept(source, computed, file.checksums))
    notes += notes_on_differences(fitted)
    if (studies := [c.name for c in fitted.constraints if c.is_study]) and not file.source.nodes and not file.observed:
        message = f"No table shows a fit to {quoted(studies)}. If none was made, take the study out and integrate it."
        notes.append(Note(Topic.INTERPRETED, message))
    return fitted, notes


def _with_enforced_constraints(fitted: Network) -> Network:
    """Give each added node the constraint that it enforces, which is the present joint of its parents."""
    source = _without_added_nodes(fitted)
    enforced = []
    for name in fitted.observed:
        parents = fitted[name].parents
        check_constrainable(source, parents)
        enforced.append({"name": name, "variables": list(parents), "table": joint(fitted, parents).ravel().tolist()})
    return replace(fitted, fitted_from=source, constraints=read_constraints(source, enforced), method="addnode")


def _check_met(network: Network) -> None:
    if network.method == "eipfp-smooth":  # a compromise, which promises to meet none of them exactly
        return
    for constraint in network.constraints:
        # A study is weighed, and so is not met as it is stated.
        if not constraint.is_study and not (off := residual(network, constraint)) <= TOLERANCE:
            raise Error(
                f'The "nodes" miss the constraint "{constraint.name}" by {off:.3g}, so one of them has been edited. '
                "Take the constraint out of the file, and integrate it after importing."
            )
