"""The contraction tree, which says how to sum a product of factors. It is made from the factors' scopes alone.

The leaves are the factors. Each step multiplies two arrays and sums out the variables that nothing else
holds. Its variables fall into four groups: kept and in both operands (K), in the left one only (L), in the
right one only (R), and summed (S). So every step is one stacked matrix product,

    (K, L, S) @ (K, S, R) -> (K, L, R)

and the table over all four groups, which is a junction tree's clique, is never built.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, filterfalse
from typing import TypeVar

from propcache import cached_property

from groundwork.cache import CACHE
from networks.core.inference.memory import check_entries, entry_limit
from networks.core.inference.pairing import Pair, Pairing, packed

Variable = TypeVar("Variable", bound=Hashable)
Shape = tuple[int, ...]
Turn = tuple[Shape, Shape | None, Shape]
"""Reorders an array's variables: a shape with an axis for each, a permutation of those, and the shape to end in."""

PLACE_BYTES = 800


@dataclass(frozen=True, eq=False)
class Tree:
    """The steps of a contraction, the shape of each array, and what they cost.

    Places are numbered: the factors, then leaves of ones, then the steps. The root is last.
    Variables are numbered as they first appear in the scopes. Those of size one are left out of every place.
    """

    sizes: Shape
    shapes: list[Shape]
    """Of the leaves. A leaf of ones partners each factor that alone holds a variable, to sum that out."""
    operands: dict[int, Pair]
    steps: list[int]
    """Each after its operands."""
    above: list[int]
    """The step that uses each place but the root."""
    variables: list[list[int]]
    """Of each place, in the order in which the step above uses them."""
    up: list[Turn]
    """From the order in which each place is made to the one in which it is used. Shapes start with the batch axis."""
    made: list[list[int]]
    """The variables of each place, in the order in which it is made."""
    made_shapes: list[Shape]
    place_entries: list[int]
    made_entries: int
    """Of all the places together."""
    entries: int
    """The most numbers that a contraction holds at once."""
    multiplications: int
    """In one pass up."""
    annealing_entries: int
    """What annealing cost, as the entries that could be computed in the same time."""

    @cached_property
    def down(self) -> list[Turn]:
        """The way back from `up`."""
        return _turns(self.sizes, self.variables, self.made, self.made_shapes)

    @property
    def plan(self) -> bytes:
        """The pairing, as `tree_for` takes it."""
        return packed(self.made[: len(self.shapes)], self.sizes, self.operands.values())

    @property
    def nbytes(self) -> int:
        """About how much memory the tree itself takes."""
        return PLACE_BYTES * (self.root + 1)

    @property
    def root(self) -> int:
        return len(self.above)

    @property
    def largest_batch(self) -> int:
        """The longest batch axis that stays within the memory limit."""
        return entry_limit() // self.entries

    def route(self, places: Iterable[int]) -> list[int]:
        """The places and the steps between them and the root, downwards, with the operands of a step side by side."""
        needed = {self.root}
        for place in places:
            while place not in needed:
                needed.add(place)
                place = self.above[place]
        route, waiting = [], [self.root]
        while waiting:  # Depth first, so that an array is used while the processor's cache still holds it.
            for operand in self.operands.get(waiting.pop(), ()):
                if operand in needed:
                    route.append(operand)
                    waiting.append(operand)
        return route


def tree_for(
    scopes: Collection[Sequence[Variable]],
    sizes: Mapping[Variable, int],
    few_passes: bool = False,
    plan: bytes = b"",
    rooted: bool = False,
    order: Iterable[Variable] = (),
) -> Tree:
    """The tree for factors over these variables. It is refused if using it would pass the memory limit.

    With `few_passes`, less time goes into improving the tree. A stored `plan` is followed if it is for these scopes.
    If `rooted`, the last step multiplies the first factor by the product of all the others.
    A caller that knows a good `order` in which to sum all the variables out spares the search for one.
    Trees are cached by their structure, whatever the variables are called.
    """
    numbers = dict(zip(dict.fromkeys(chain.from_iterable(scopes)), count()))
    number = numbers.__getitem__
    numbered = tuple([tuple(map(number, scope)) for scope in scopes])
    structure = numbered, tuple(map(sizes.__getitem__, numbers)), few_passes, rooted, tuple(map(number, order))
    if not (tree := CACHE.get((Tree, structure))):
        tree = _planned(*structure, plan)
        CACHE.put((Tree, structure), tree, tree.nbytes)
    check_entries(tree.entries)
    return tree


def _planned(
    scopes: tuple[Shape, ...], sizes: Shape, few_passes: bool, rooted: bool, order: Shape, plan: bytes
) -> Tree:
    size, single = sizes.__getitem__, {v for v, size in enumerate(sizes) if size == 1}
    made = [list(filterfalse(single.__contains__, scope) if single else scope) for scope in scopes] or [[]]
    if alone := {v for v, holders in Counter(chain.from_iterable(made)).items() if holders == 1}:
        made += [list(filter(alone.__contains__, scope)) for scope in made if not alone.isdisjoint(scope)]
    shapes = [tuple(map(size, scope)) for scope in (*scopes, *made[len(scopes) :])]
    pairing = Pairing(made, sizes, few_passes, plan, order)
    if rooted:
        pairing.root_at_first()
    held, entries, root = pairing.held, pairing.entries, len(pairing.held) - 1

    # Each place has its variables in one order when it is made, and in another when it is used.
    made += [[]] * len(pairing.operands)
    used = made.copy()
    made_shapes: list[Shape] = [(-1, *shape) for shape in shapes] + [()] * len(pairing.operands)
    used_shapes: list[Shape] = [(-1, 1, 1, 1)] * len(held)
    above = [root] * root
    multiplications = 0
    for step in (steps := pairing.steps()):
        a, b = pairing.operands[step]
        kept, summed, left, right, n_left, n_summed = [], [], [], [], 1, 1
        of_a, of_b = held[a], held[b]
        for v in made[a]:
            if v not in of_b:
                left.append(v)
                n_left *= sizes[v]
        for v in made[b]:
            if v not in of_a:
                right.append(v)
        # K and S keep their order in the larger operand, which then moves in longer runs, if at all.
        for v in made[b if entries[a] < entries[b] else a]:
            if v in of_a and v in of_b:
                if v in held[step]:
                    kept.append(v)
                else:
                    summed.append(v)
                    n_summed *= sizes[v]
        n_kept = entries[a] // (n_left * n_summed)
        n_right = entries[b] // (n_kept * n_summed)
        used[a], used_shapes[a] = kept + left + summed, (-1, n_kept, n_left, n_summed)
        used[b], used_shapes[b] = kept + summed + right, (-1, n_kept, n_summed, n_right)
        made[step], made_shapes[step] = kept + left + right, (-1, n_kept, n_left, n_right)
        above[a] = above[b] = step
        multiplications += entries[step] * n_summed

    return Tree(
        sizes=sizes,
        shapes=shapes,
        operands=pairing.operands,
        steps=steps,
        above=above,
        variables=used,
        up=_turns(sizes, made, used, used_shapes),
        made=made,
        made_shapes=made_shapes,
        place_entries=entries,
        made_entries=sum(entries),
        entries=2 * sum(entries) + max(entries),
        multiplications=multiplications,
        annealing_entries=pairing.annealing_entries,
    )


def _turns(sizes: Shape, befores: list[list[int]], afters: list[list[int]], shapes: list[Shape]) -> list[Turn]:
    size = sizes.__getitem__
    return [
        ((), None, shape)
        if before == after
        else ((-1, *map(size, before)), (0, *map([-1, *before].index, after)), shape)
        for before, after, shape in zip(befores, afters, shapes, strict=True)
    ]
