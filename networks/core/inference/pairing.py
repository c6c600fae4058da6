"""Chooses the order in which a contraction multiplies its arrays, by elimination and then simulated annealing.

A first tree follows the elimination order, multiplying the holders of each variable, the smallest first. Where
that tree is costly, simulated annealing improves it by rotations: (a b) x becomes (a x) b or (b x) a. A rotation
changes one intermediate array and nothing else, so it is quick to judge. A stored plan for the same
scopes spares both.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from hashlib import sha256
from heapq import heappop, heappush
from itertools import pairwise
from math import log, prod
from operator import itemgetter
from random import Random

import numpy as np

from groundwork.budget import BUDGET
from networks.core.inference.memory import check_entries, entry_limit
from networks.core.inference.ordering import elimination_order

ENTRY_COST = 50
"""Storing and rearranging an entry costs about as much as this many multiplications."""
ENTRIES_PER_TRIAL = 3_000
"""A rotation is tried for each so many entries, so that annealing takes less time than using the tree once."""
FEW_PASSES_ENTRIES_PER_TRIAL = 12_000
TRIAL_ENTRIES = 1_000
"""A trial takes about as long as computing this many entries."""
TRIALS_PER_STEP = 100
MOST_TRIALS = 400_000
"""A few seconds. Only a tree near or past the memory limit would take more, and its refusal should not wait."""
HEAVY_TRIALS = 5_000
"""Annealing for longer than this, about a tenth of a second, waits its turn with other heavy work."""
NUMBER = "<u4"

Pair = tuple[int, int]


def fingerprint(scopes: Sequence[Sequence[int]], sizes: Sequence[int]) -> bytes:
    """What a plan knows these scopes by."""
    return sha256(repr((scopes, sizes)).encode()).digest()


def packed(scopes: Sequence[Sequence[int]], sizes: Sequence[int], operands: Iterable[Pair]) -> bytes:
    """A pairing as the bytes of a plan."""
    return fingerprint(scopes, sizes) + np.array(list(operands), NUMBER).tobytes()


class Pairing:
    """The operands of each step of a contraction, and the variables that each place holds.

    Places are numbered: the scopes first, then the steps. Each variable is in several scopes or in none.
    `order` is that of elimination, if it is known.
    """

    def __init__(
        self, scopes: Sequence[Sequence[int]], sizes: Sequence[int], few_passes: bool, plan: bytes, order: Sequence[int]
    ) -> None:
        self._sizes, self._size, self._entry_limit = sizes, sizes.__getitem__, entry_limit()
        self._leaves = len(scopes)
        self.held = [*map(set, scopes), *[set()] * (len(scopes) - 1)]
        self.entries = [1] * len(self.held)
        self.operands: dict[int, Pair] = {}
        holders: list[list[int]] = [[] for _ in sizes]
        for place, scope in enumerate(scopes):
            for v in scope:
                holders[v].append(place)
                self.entries[place] *= sizes[v]
        self._holder_counts = list(map(len, holders))
        self.annealing_entries = 0
        if plan and (stored := plan.partition(fingerprint(scopes, sizes))[2]):
            self._follow(np.frombuffer(stored, NUMBER, 2 * len(scopes) - 2).tolist())
            return
        self._eliminate(order or map(itemgetter(0), elimination_order(scopes, sizes)), holders)
        per_trial = FEW_PASSES_ENTRIES_PER_TRIAL if few_passes else ENTRIES_PER_TRIAL
        trials = min(self._total() // per_trial, TRIALS_PER_STEP * len(self.operands), MOST_TRIALS)
        if 2 * trials > len(self.operands):  # Even one round of trials costs more than a lighter tree can save.
            with BUDGET.reserved() if trials > HEAVY_TRIALS else nullcontext():
                self._anneal(trials, few_passes)
            self.annealing_entries = TRIAL_ENTRIES * trials

    def steps(self) -> list[int]:
        """The steps, each after its operands."""
        found = [len(self.held) - 1] if self.operands else []
        for step in found:
            found += filter(self.operands.__contains__, self.operands[step])
        return found[::-1]

    def root_at_first(self) -> None:
        """Makes the first scope an operand of the last step. Only the steps above it turn round, so no array grows."""
        above = {operand: step for step, pair in self.operands.items() for operand in pair}
        path = [0]
        while path[-1] in above:
            path.append(above[path[-1]])
        *siblings, rest = [sum(self.operands[step]) - below for below, step in pairwise(path)]
        for (below, step), sibling in reversed(list(zip(pairwise(path), siblings, strict=False))):
            self.operands[step], rest = (sibling, rest), step
            self.held[step], self.entries[step] = self.held[below], self.entries[below]
        self.operands[path[-1]] = 0, rest

    def _follow(self, numbers: list[int]) -> None:
        self.operands.update(enumerate(zip(numbers[::2], numbers[1::2], strict=True), self._leaves))
        for step in self.steps():
            self._join(step)

    def _eliminate(self, order: Iterable[int], holders: list[list[int]]) -> None:
        unused = set(range(self._leaves))
        for v in order:
            if places := unused.intersection(holders[v]):
                unused -= places
                unused.add(result := self._multiply(places))
                for other in self.held[result]:
                    holders[other].append(result)
        self._multiply(unused)

    def _multiply(self, places: Iterable[int]) -> int:
        """Multiplies the two smallest arrays until one is left, and returns its place."""
        entries, operands = self.entries, self.operands
        queue: list[Pair] = []
        for step in places:
            heappush(queue, (entries[step], step))
        while len(queue) > 1:
            step = self._leaves + len(operands)
            operands[step] = heappop(queue)[1], heappop(queue)[1]
            heappush(queue, (self._join(step), step))
        return step

    def _join(self, step: int) -> int:
        """Works out what a step holds, and returns its number of entries."""
        held, entries, holder_counts, sizes = self.held, self.entries, self._holder_counts, self._sizes
        a, b = self.operands[step]
        kept, count = held[a] | held[b], entries[a] * entries[b]
        for v in held[a] & held[b]:
            count //= sizes[v]
            holder_counts[v] -= 1
            if holder_counts[v] == 1:
                kept.remove(v)
                count //= sizes[v]
        held[step], entries[step] = kept, count
        if count > self._entry_limit:
            check_entries(count)
        return count

    def _anneal(self, trials: int, few_passes: bool) -> None:
        entries, operands = self.entries, self.operands
        trifle = max(500, self._total() // max(1000, len(operands)))  # steps this small have nothing to save
        random, tried = Random(0).random, 0
        while tried < trials:
            costly = [step for step, (a, b) in operands.items() if entries[step] + entries[a] + entries[b] > trifle]
            tried += len(costly) + 1 + len(operands) // 50  # looking for them takes time too
            heat = max(0.0, 1 - 1.25 * tried / trials)  # the last fifth takes only improvements
            for step in costly:
                self._rotate(step, 1 - heat * log(1 - random()))
            if few_passes:  # what is left to gain shrinks with the tree
                trials = min(trials, self._total() // FEW_PASSES_ENTRIES_PER_TRIAL)

    def _total(self) -> int:
        return sum(map(self.entries.__getitem__, self.operands))

    def _rotate(self, step: int, tolerance: float) -> None:
        """Takes the cheapest rotation under a step, unless that multiplies the cost by more than `tolerance`."""
        held, operands, count = self.held, self.operands, self._count
        best, least = None, tolerance
        for inner, x in (operands[step], operands[step][::-1]):
            if inner not in operands:
                continue
            first, second = operands[inner]
            cost = ENTRY_COST * self.entries[inner] + count(held[first] | held[second]) + count(held[inner] | held[x])
            for a, b in ((first, second), (second, first)):
                both = held[a] | held[x]
                kept = both & (held[b] | held[step])
                change = (ENTRY_COST * count(kept) + count(both) + count(kept | held[b])) / cost
                if change < least:
                    best, least = (inner, a, x, b, kept), change
        if best:
            inner, a, x, b, kept = best
            operands[inner], operands[step] = (a, x), (inner, b)
            held[inner], self.entries[inner] = kept, count(kept)

    def _count(self, variables: Iterable[int]) -> int:
        return prod(map(self._size, variables))
