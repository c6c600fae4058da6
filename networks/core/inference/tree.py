"""The plan for summing a product of factors: a binary tree, made from the factors' scopes alone.

The leaves are the factors. Each step multiplies two arrays and sums out the variables that nothing else
holds. Its variables fall into four groups: kept and in both operands (K), in the left one only (L), in the
right one only (R), and summed (S). So every step is one stacked matrix product,

    (K, L, S) @ (K, S, R) -> (K, L, R)

and the table over all four groups, which is a junction tree's clique, is never built.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import prod
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from groundwork import limits
from groundwork.errors import TooLarge
from networks.core.inference.ordering import elimination_order

Shape = tuple[int, ...]

CACHED_STEPS = 100_000


class Layout(NamedTuple):
    """How an array is rearranged for the step that uses it, and back. Each shape starts with the batch axis."""

    variables: tuple[int, ...]
    """In the order in which the step uses them."""
    made: Shape
    made_axes: Shape
    forward: Shape
    used: Shape
    used_axes: Shape
    backward: Shape


@dataclass(frozen=True, eq=False)
class Tree:
    """Places are numbered: the factors first, then the steps in order, so the root is last."""

    shapes: tuple[Shape, ...]
    """Of the factors."""
    private: tuple[Shape, ...]
    """The axes of each factor, counted from the end, whose variables no other factor holds."""
    operands: dict[int, tuple[int, int]]
    above: list[int]
    """The step that uses each place but the root."""
    layouts: list[Layout]
    entries: int
    """The most numbers that a contraction holds at once."""
    multiplications: int
    """In one pass up."""

    @property
    def root(self) -> int:
        return len(self.above)

    @property
    def largest_batch(self) -> int:
        """The longest batch axis that stays within the memory limit."""
        return limits.INFERENCE_BYTES // (8 * self.entries)


def tree_for(scopes: Iterable[Sequence[str]], sizes: Mapping[str, int]) -> Tree:
    """The tree for factors over these variables. It is refused if using it would pass the memory limit."""
    numbers: dict[str, int] = {}
    numbered = tuple([tuple([numbers.setdefault(v, len(numbers)) for v in scope]) for scope in scopes])
    tree = planned(numbered, tuple([sizes[v] for v in numbers]))
    check_room(tree.entries)
    return tree


def check_room(entries: int) -> None:
    if 8 * entries > limits.INFERENCE_BYTES:
        raise TooLarge(
            f"Exact inference would need at least {8 * entries // limits.MIB:,} MiB here, and the limit is "
            f"{limits.INFERENCE_BYTES // limits.MIB:,} MiB. Fewer arcs or fewer outcomes would need less."
        )


@cached(LRUCache(CACHED_STEPS, getsizeof=lambda tree: tree.root + 1), lock=Lock())
def planned(scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...]) -> Tree:
    held, operands = _pair_up([[v for v in scope if sizes[v] > 1] for scope in scopes], sizes)
    size = sizes.__getitem__
    made = [([v for v in scope if v in held[i]], (-1,)) for i, scope in enumerate(scopes)]
    above = [0] * (len(held) - 1)
    layouts: list = [None] * len(held)
    multiplications = 0
    for step, (a, b) in operands.items():
        both = held[a] & held[b]
        kept, summed = sorted(both & held[step]), sorted(both - held[step])
        left, right = [v for v in made[a][0] if v not in both], [v for v in made[b][0] if v not in both]
        k, s, l, r = (prod(map(size, group)) for group in (kept, summed, left, right))  # noqa: E741
        layouts[a] = _layout(*made[a], kept + left + summed, (-1, k, l, s), sizes)
        layouts[b] = _layout(*made[b], kept + summed + right, (-1, k, s, r), sizes)
        made.append((kept + left + right, (-1, k, l, r)))
        above[a] = above[b] = step
        multiplications += k * l * s * r
    layouts[-1] = _layout(*made[-1], [], (-1, 1, 1, 1), sizes)
    entries = [prod(map(size, variables)) for variables in held]
    return Tree(
        shapes=tuple(tuple(map(size, scope)) for scope in scopes),
        private=tuple(
            tuple(axis - len(scope) for axis, v in enumerate(scope) if v not in held[i])
            for i, scope in enumerate(scopes)
        ),
        operands=operands,
        above=above,
        layouts=layouts,
        entries=2 * sum(entries) + max(entries),
        multiplications=multiplications,
    )


def _pair_up(scopes: list[list[int]], sizes: Shape) -> tuple[list[set[int]], dict[int, tuple[int, int]]]:
    """The variables held at each place, and each step's operands."""
    holders: list[set[int]] = [set() for _ in sizes]
    for place, scope in enumerate(scopes):
        for v in scope:
            holders[v].add(place)
    held = [{v for v in scope if len(holders[v]) > 1} for scope in scopes]
    entries = [prod([sizes[v] for v in variables]) for variables in held]
    operands: dict[int, tuple[int, int]] = {}

    def multiply(places: Iterable[int]) -> None:
        queue = [(entries[place], place) for place in places]
        heapify(queue)
        while len(queue) > 1:
            a, b, step = heappop(queue)[1], heappop(queue)[1], len(held)
            kept = set()
            for v in held[a] | held[b]:
                holders[v] -= {a, b}
                if holders[v]:
                    holders[v].add(step)
                    kept.add(v)
            operands[step] = a, b
            held.append(kept)
            entries.append(prod([sizes[v] for v in kept]))
            check_room(entries[step])
            heappush(queue, (entries[step], step))

    for v in elimination_order([list(variables) for variables in held], sizes):
        if len(holders[v]) > 1:
            multiply(holders[v])
    multiply([place for place, variables in enumerate(held) if not variables])
    return held, operands


def _layout(made: list[int], made_shape: Shape, used: list[int], used_shape: Shape, sizes: Shape) -> Layout:
    return Layout(
        tuple(used),
        made_shape,
        (-1, *[sizes[v] for v in made]),
        (0, *[made.index(v) + 1 for v in used]),
        used_shape,
        (-1, *[sizes[v] for v in used]),
        (0, *[used.index(v) + 1 for v in made]),
    )
