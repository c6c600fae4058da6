"""Influence diagrams for tests, and brute force over their policies."""

from itertools import product

import numpy as np

from networks.core.network import Network
from networks.core.node import Kind, Node
from tests.support import oracle
from tests.support.networks import node


def decision(name, outcomes, parents=()):
    return Node(name, tuple(outcomes.split()), tuple(parents), kind=Kind.DECISION)


def utility(name, values, parents=()):
    return node(name, "", np.array(values)[..., None], parents, kind=Kind.UTILITY)


def weighted_sum(name, **weights):
    return Node(name, (), tuple(weights), kind=Kind.UTILITY, weights=tuple(weights.values()))


def umbrella():
    """The best policy takes the umbrella if the forecast is wet, and is worth 80.3. The day is of no use."""
    return Network.of(
        "umbrella",
        [
            node("weather", "sun rain", [0.7, 0.3]),
            node("forecast", "dry wet", [[0.9, 0.1], [0.2, 0.8]], ["weather"]),
            node("day", "work rest", [0.7, 0.3]),
            decision("umbrella", "leave take", ["day", "forecast"]),
            node("soaked", "yes no", [[[0, 1], [0, 1]], [[1, 0], [0, 1]]], ["weather", "umbrella"]),
            utility("comfort", [[100, 50], [0, 57.5]], ["weather", "umbrella"]),
        ],
    )


def random_diagram(seed):
    """Binary nodes, with decisions d0 and then d1, which see at most two chance nodes between them."""
    rng = np.random.default_rng(seed)
    names, nodes = ["c0", "c1", "d0", "c2", "c3", "d1", "c4"], []

    def some(among, most):
        return rng.permutation(among)[: rng.integers(most + 1)].tolist()

    for i, name in enumerate(names):
        if name.startswith("d"):
            nodes.append(decision(name, "a b", some([other for other in names[:i] if other.startswith("c")], 1)))
        else:
            parents = some(names[:i], 3)
            table = rng.dirichlet([1, 1], (2,) * len(parents))
            nodes.append(node(name, "a b", table.round() if rng.random() < 0.2 else table, parents))
    for name in ("u0", "u1", "u2"):
        parents = some(names, 4)
        nodes.append(utility(name, rng.normal(size=(2,) * len(parents)), parents))
    if seed % 2:
        nodes += [weighted_sum("s0", u0=2.0, u1=-0.5), weighted_sum("s1", s0=3.0, u1=1.0)]
    return Network.of(f"random {seed}", [nodes[i] for i in rng.permutation(len(nodes))])


def brute_best(diagram):
    """The greatest expected utility of a random diagram. It tries every pair of policies over all that is known."""
    first = diagram["d0"].parents
    second = tuple(dict.fromkeys([*first, "d0", *diagram["d1"].parents]))
    coins = [node(name, "a b", [0.5, 0.5]) for name in ("d0", "d1")]
    plain = diagram.with_nodes(coins, without=[n.name for n in diagram if n.kind is Kind.UTILITY])
    cells = dict(zip(plain.nodes, np.indices((2,) * len(plain.nodes)), strict=True))

    def value(name):
        found = diagram[name]
        if found.weights is None:
            return found.table[(*(cells[parent] for parent in found.parents), 0)]
        return sum(weight * value(parent) for parent, weight in zip(found.parents, found.weights, strict=True))

    def policies(name, known):
        for choices in product((0, 1), repeat=2 ** len(known)):
            yield np.reshape(choices, (2,) * len(known))[tuple(cells[seen] for seen in known)] == cells[name]

    total = sum(value(n.name) for n in diagram if n.kind is Kind.UTILITY and not diagram.children[n.name])
    terms = 4 * oracle.joint(plain) * total
    return max(terms[a & b].sum() for a, b in product(policies("d0", first), policies("d1", second)))
