"""The order in which to sum variables out: weighted min-fill.

Two variables are neighbours if they share a factor. Summing one out makes all its neighbours adjacent, and
each new edge weighs the product of its ends' sizes. We always take the variable whose new edges weigh least.
The weights are updated edge by edge and never counted afresh, so a node with thousands of children is cheap.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations


def elimination_order(scopes: Sequence[Sequence[int]], sizes: Sequence[int]) -> Iterator[tuple[int, set[int]]]:
    """Yields the variables in the order of summation, each with its neighbours by then.

    It is lazy, so that a caller can stop if the work is too large.
    """
    count = len(sizes)
    neighbours: list[set[int]] = [set() for _ in sizes]
    around = [0] * count  # the sum of the neighbours' sizes
    fill = [0] * count
    changed: set[int] = set()

    def connect(variables: Iterable[int]) -> None:
        for a, b in combinations(variables, 2):
            if b not in (of_a := neighbours[a]):
                of_b, size_a, size_b, shared = neighbours[b], sizes[a], sizes[b], 0
                for c in of_a & of_b:
                    fill[c] -= size_a * size_b
                    shared += sizes[c]
                    changed.add(c)
                fill[a] += size_b * (around[a] - shared)
                fill[b] += size_a * (around[b] - shared)
                of_a.add(b)
                of_b.add(a)
                around[a] += size_b
                around[b] += size_a

    for scope in scopes:
        connect(scope)

    # A key holds `fill`, `around` and the variable as the digits of one number, which sorts faster than a tuple.
    base = sum(sizes)
    keys = [(fill[v] * base + around[v]) * count + v for v in range(count)]
    queue = sorted(keys)
    while queue:
        if (key := heappop(queue)) != keys[v := key % count]:
            continue
        keys[v] = -1
        yield v, (affected := neighbours[v])
        if fill[v]:
            changed.clear()
            connect(affected)
            affected = (affected | changed) - {v}
        size, its_around = sizes[v], around[v]
        for a in neighbours[v]:
            neighbours[a].remove(v)
            around[a] -= size
            fill[a] -= size * (around[a] - its_around + sizes[a])
        for a in affected:
            keys[a] = key = (fill[a] * base + around[a]) * count + a
            heappush(queue, key)
