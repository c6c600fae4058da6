"""Saying an operation in a newer version's names.

Each name is followed through its key. Operations go through in order, since one may rename or end what a later one
speaks of. Whatever the request itself names is called the same on both versions.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.constraint_json import read_constraints
from networks.core.network import Network
from networks.core.node import Node

Successors = Callable[[str, str], tuple[str, ...]]
"""From the keys of a node and of an old outcome, to the keys of the newer version's outcomes that it has become."""

RESHAPING = ("add_outcomes", "split_outcome", "merge_outcomes", "remove_outcome", "reorder_outcomes")


class FollowedOutcome(NamedTuple):
    key: str
    name: str | None
    """On the new version, if it is still there."""


@dataclass
class Followed:
    """A node of the old version."""

    old: Node
    new: Node | None
    name: str
    """On the new version, after the operations so far."""
    outcomes: dict[str, FollowedOutcome]
    """By the names that the request now calls them."""
    is_reshaped: bool = False
    """Whether the request has changed which outcomes it has, or their order."""

    @property
    def has_other_outcomes(self) -> bool:
        """Whether the newer version has done that."""
        return self.new is not None and self.new.outcome_keys != self.old.outcome_keys


class Translation:
    def __init__(self, old: Network, new: Network, result: Network, successors: Successors) -> None:
        """`result` is what all the operations make of `old`."""
        self.result, self.successors = result, successors
        self.nodes = {node.name: _followed(node, new.by_key.get(node.key)) for node in old}

    def key(self, name: str) -> str:
        """Nothing for a node that the request adds."""
        return self.nodes[name].old.key if name in self.nodes else ""

    def outcome_key(self, name: str, outcome: str) -> str:
        return self._outcome(name, outcome).key

    def node(self, name: str) -> str:
        if name not in self.nodes:
            return name
        if self.nodes[name].new is None:
            raise Error(f'The node "{name}" has been removed.')
        return self.nodes[name].name

    def outcome(self, name: str, outcome: str) -> str:
        if (now := self._outcome(name, outcome).name) is None:
            raise Error(f'The outcome "{outcome}" of "{name}" has been split, merged or removed.')
        return now

    def of(self, operation: Json) -> Json:
        name = operation.get("node", "")
        translate: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("node", "parent", "child"), self.node),
            **dict.fromkeys(("parents", "children", "remove"), lambda names: list(map(self.node, names))),
            "outcome": lambda outcome: self.outcome(name, outcome),
            "outcomes": lambda outcomes: [self.outcome(name, outcome) for outcome in outcomes],
            "outcome_titles": lambda titles: {self.outcome(name, outcome): text for outcome, text in titles.items()},
            "given": self._given,
            "rows": lambda rows: [self._row(name, row) for row in rows],
            "nodes": self._whole_nodes,
            "constraints": lambda constraints: list(map(self._constraint, constraints)),
        }
        translated = {key: translate[key](value) if key in translate else value for key, value in operation.items()}
        self._follow(operation)
        return translated

    def _outcome(self, name: str, outcome: str) -> FollowedOutcome:
        """One that the request adds has no key, and keeps its name."""
        followed = self.nodes[name].outcomes if name in self.nodes else {}
        return followed.get(outcome, FollowedOutcome("", outcome))

    def _follow(self, operation: Json) -> None:
        """Note what the operation renames or ends, for the ones after it."""
        for name in operation.get("remove", ()):
            self.nodes.pop(name, None)
        if not (node := self.nodes.get(operation.get("node", ""))):
            return
        match operation:
            case {"op": "remove_node", "node": name}:
                del self.nodes[name]
            case {"op": "rename_node", "node": name, "to": to}:
                self.nodes[to] = self.nodes.pop(name)
                node.name = to
            case {"op": "rename_outcome", "outcome": outcome, "to": to} if outcome in node.outcomes:
                node.outcomes[to] = node.outcomes.pop(outcome)._replace(name=to)
            case {"op": "split_outcome" | "remove_outcome", "outcome": outcome}:
                node.outcomes.pop(outcome, None)
            case {"op": "merge_outcomes", "outcomes": outcomes}:
                node.outcomes = {name: held for name, held in node.outcomes.items() if name not in outcomes}
        node.is_reshaped |= operation["op"] in RESHAPING

    def _given(self, given: Mapping[str, str]) -> dict[str, str]:
        return {self.node(name): self.outcome(name, outcome) for name, outcome in given.items()}

    def _row(self, name: str, row: Json) -> Json:
        numbers, node = row["numbers"], self.nodes.get(name)
        if node and node.new and node.has_other_outcomes:
            if node.is_reshaped or set(node.new.outcome_keys) != set(node.old.outcome_keys):
                raise Error(f'The outcomes of "{name}" have changed, so the numbers no longer fit.')
            numbers = [numbers[node.old.outcome_keys.index(key)] for key in node.new.outcome_keys]
        return {"given": self._given(row.get("given", {})), "numbers": numbers}

    def _whole_nodes(self, shapes: list[Json]) -> list[Json]:
        """Whatever a node's shape leaves as it was, apart from its table, takes the newer version's value."""
        by_key = {node.old.key: (name, node) for name, node in self.nodes.items()}
        keys = [shape.get("key") or shape["name"] for shape in shapes]
        stated = [(shape, *by_key[key]) for shape, key in zip(shapes, keys, strict=True) if key in by_key]
        for _, name, _ in stated:
            self.node(name)  # Refuses one that the newer version has removed.
            del self.nodes[name]
        for shape, name, node in stated:
            self.nodes[shape["name"]] = node
            node.name = node.name if shape["name"] == name else shape["name"]
        for shape in shapes:
            for parent in filter(None, map(self.nodes.get, shape.get("parents", ()))):
                if parent.old.key not in keys and parent.has_other_outcomes:
                    raise Error(f'The outcomes of "{parent.name}" have changed, so "{shape["name"]}" no longer fits.')
        return [self._whole_node(shape, key) for shape, key in zip(shapes, keys, strict=True)]

    def _whole_node(self, shape: Json, key: str) -> Json:
        shape = {**shape, "key": key, "parents": list(map(self.node, shape.get("parents", ())))}
        if not (node := self.nodes.get(shape["name"])) or node.old.key != key or not node.new:
            return shape
        outcomes = shape.get("outcomes", [])
        keys = shape.get("outcome_keys") or outcomes
        held = [node.outcomes.get(outcome, FollowedOutcome("", None)) for outcome in outcomes]
        names = [now if was == k and now else name for name, k, (was, now) in zip(outcomes, keys, held, strict=True)]
        node.outcomes = dict(zip(outcomes, map(FollowedOutcome, keys, names), strict=True))
        node.is_reshaped = True
        looks = {"title": "", "description": "", "position": None}
        for field, default in looks.items():
            mine = shape.get(field, default)
            if (tuple(mine) if isinstance(mine, list) else mine) == getattr(node.old, field):
                shape[field] = getattr(node.new, field)
        return shape | {"name": node.name, "outcomes": names, "outcome_keys": keys}

    def _constraint(self, stated: Json) -> Json:
        """Its table stays as it is, and its groups say which of the newer outcomes each position stands for."""
        (constraint,) = read_constraints(self.result, [stated])
        groups = {
            self.node(name): [[part for outcome in group for part in self._parts(name, outcome)] for group in axis]
            for name, axis in zip(constraint.axes, constraint.groups, strict=True)
            if name in stated.get("groups", ()) or (name in self.nodes and self.nodes[name].has_other_outcomes)
        }
        names: Json = {axis: list(map(self.node, stated[axis])) for axis in ("variables", "given") if axis in stated}
        return {**stated, **names, **({"groups": groups} if groups else {})}

    def _parts(self, name: str, outcome: str) -> list[str]:
        """An outcome that has been split stands for its parts."""
        node, key = self.nodes.get(name), self.outcome_key(name, outcome)
        if node and node.new and key and key not in node.new.outcome_keys:
            became = {other: self.successors(node.old.key, other) for other in node.old.outcome_keys}
            parts = became.pop(key)
            if parts and all(set(parts).isdisjoint(others) for others in became.values()):
                return [node.new.outcomes[node.new.outcome_keys.index(part)] for part in parts]
        return [self.outcome(name, outcome)]


def _followed(old: Node, new: Node | None) -> Followed:
    names = dict(zip(new.outcome_keys, new.outcomes, strict=True)) if new else {}
    outcomes = {
        name: FollowedOutcome(key, names.get(key)) for name, key in zip(old.outcomes, old.outcome_keys, strict=True)
    }
    return Followed(old, new, new.name if new else old.name, outcomes)
