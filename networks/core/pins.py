"""A pin holds on to some outcomes of a node while the network changes. Saved cases are made of pins.

It names them by their keys, so a rename does not touch it. A split or a merge changes the node's set of keys,
and the pin then gains a meaning for the new set. It keeps its earlier meanings, so it also holds after a revert.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from groundwork.errors import Error
from groundwork.shapes import Shape
from groundwork.wording import quoted
from networks.core.network import Network
from networks.core.node import Node


class Meaning(Shape):
    among: tuple[str, ...]
    """The keys of all the node's outcomes."""
    chosen: dict[str, str]
    """The keys of those that are meant, each with its name at the time."""
    lost: str = ""
    """Why none of them can be meant."""


class Pin(Shape):
    key: str
    name: str
    """The node's name at the time, for saying that it is gone."""
    meanings: tuple[Meaning, ...]
    """The latest first."""

    def on(self, network: Network) -> tuple[str, tuple[str, ...]]:
        """The names of the node and of the outcomes in `network`."""
        node = network.source.by_key.get(self.key)
        if node is None:
            raise Error(f'The node "{self.name}" is gone.')
        names = dict(zip(node.outcome_keys, node.outcomes, strict=True))
        meaning = next((m for m in self.meanings if set(m.among) == set(names)), self.meanings[0])
        if meaning.lost:
            raise Error(meaning.lost)
        if gone := [name for key, name in meaning.chosen.items() if key not in names]:
            raise Error(f'"{node.name}" no longer has {quoted(gone)} among its outcomes.')
        return node.name, tuple(name for key, name in names.items() if key in meaning.chosen)


def pinned(node: Node, outcomes: Iterable[str]) -> Pin:
    return Pin(key=node.key, name=node.name, meanings=(_meaning(node, outcomes),))


def carried(pin: Pin, before: Network, after: Network, operations: Sequence[Mapping[str, Any]]) -> Pin:
    """The pin for `after`, which `operations` made from `before`. A split outcome means any of its parts."""
    node = after.source.by_key.get(pin.key)
    try:
        name, outcomes = pin.on(before)
    except Error:
        return pin
    own = _operations_on(name, operations)
    if node is None or not any(operation["op"] in ("split_outcome", "merge_outcomes") for operation in own):
        return pin
    try:
        meaning = _meaning(node, _followed(set(outcomes), own))
    except Error as error:
        meaning = Meaning(among=node.outcome_keys, chosen={}, lost=str(error))
    return Pin(key=pin.key, name=node.name, meanings=(meaning, *pin.meanings))


def _meaning(node: Node, outcomes: Iterable[str]) -> Meaning:
    return Meaning(among=node.outcome_keys, chosen={node.key_of(o): o for o in sorted(outcomes)})


def _operations_on(name: str, operations: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    own = []
    for operation in operations:
        if operation.get("node") == name:
            own.append(operation)
            name = operation["to"] if operation["op"] == "rename_node" else name
    return own


def _followed(outcomes: set[str], operations: Sequence[Mapping[str, Any]]) -> set[str]:
    for operation in operations:
        match operation:
            case {"op": "rename_outcome", "outcome": old, "to": new} if old in outcomes:
                outcomes = outcomes - {old} | {new}
            case {"op": "split_outcome", "outcome": old, "into": parts} if old in outcomes:
                outcomes = outcomes - {old} | set(parts)
            case {"op": "remove_outcome", "node": node, "outcome": old} if old in outcomes:
                raise Error(f'"{node}" no longer has "{old}" among its outcomes.')
            case {"op": "merge_outcomes", "node": node, "outcomes": parts, "into": whole} if outcomes & set(parts):
                if others := [part for part in parts if part not in outcomes]:
                    meant = quoted(part for part in parts if part in outcomes)
                    raise Error(f'In "{node}", {meant} can no longer be told from {quoted(others)}: they are merged.')
                outcomes = outcomes - set(parts) | {whole}
    return outcomes
