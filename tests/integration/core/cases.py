"""Seeded cases on small networks, and their judge. Both work on the full joint and share no code with the fit."""

import numpy as np

from networks.core.constraint_json import read_constraints
from networks.core.network import Network
from tests.support import oracle
from tests.support.networks import node, random_network


def table_of(network, distribution, stated):
    """What a full joint says about a constraint's rows, with NaN in those of probability zero."""
    names, axes = oracle.names(network), [*stated.get("given", []), *stated["variables"]]
    table = np.einsum(distribution, range(len(names)), [names.index(name) for name in axes])
    for name, groups in stated.get("groups", {}).items():
        axis, outcomes = axes.index(name), network[name].outcomes
        table = np.stack([table.take([outcomes.index(o) for o in group], axis).sum(axis) for group in groups], axis)
    rows = table.reshape(int(np.prod(table.shape[: len(stated.get("given", []))])), -1)
    with np.errstate(invalid="ignore"):
        return (rows / rows.sum(axis=1, keepdims=True)).ravel()


def residual(network, stated):
    distribution, worst = oracle.joint(network), 0
    for constraint in stated:
        wanted = np.array(constraint["table"], dtype=float)
        misses = abs(table_of(network, distribution, constraint) - wanted)[~np.isnan(wanted)]
        worst = max(worst, np.nan_to_num(misses, nan=1).max())
    return worst


def read_off(network, distribution, rng, count, conditional=0.0, grouped=0.0, partial=0.0):
    """Constraints as JSON that the distribution meets. The last three arguments are the chances of each kind."""
    stated = []
    while len(stated) < count:
        axes = rng.choice(sorted(network.nodes), rng.integers(1, 4), replace=False).tolist()
        split = rng.integers(1, len(axes)) if len(axes) > 1 and rng.random() < conditional else 0
        constraint = {"name": f"R{len(stated) + 1}", "given": axes[:split], "variables": axes[split:], "groups": {}}
        for name in axes:
            if network[name].width > 2 and rng.random() < grouped:
                first, second, *rest = rng.permutation(network[name].outcomes).tolist()
                constraint["groups"][name] = [[first], [second, *rest[: rng.integers(2)]]]
        table = table_of(network, distribution, constraint)
        rows = table.reshape(
            int(np.prod([len(constraint["groups"].get(n, network[n].outcomes)) for n in axes[:split]])), -1
        )
        rows[rng.random(len(rows)) < partial] = np.nan
        if not np.isnan(table).all():
            stated.append(constraint | {"table": [None if np.isnan(entry) else entry for entry in table.tolist()]})
    return stated


def feasible(seed, **kinds):
    """A network, a third with zeros, and constraints read off its joint times noise: as JSON, and as values."""
    rng = np.random.default_rng([seed, 1])
    network = random_network(seed, nodes=int(rng.integers(3, 7)), zeros=0.25 * (seed % 3 == 0))
    truth = oracle.joint(network)
    truth = truth * rng.lognormal(0, 1, truth.shape)
    stated = read_off(network, truth / truth.sum(), rng, rng.integers(1, 5), **kinds)
    return network, stated, read_constraints(network, stated)


def ipfp(network, stated):
    """Plain iterative proportional fitting of joint constraints."""
    names, distribution = oracle.names(network), oracle.joint(network)
    for _ in range(20_000):
        worst = 0
        for constraint in stated:
            current, wanted = table_of(network, distribution, constraint), np.array(constraint["table"])
            worst = max(worst, abs(current - wanted).max())
            ratio = np.divide(wanted, current, out=np.zeros_like(wanted), where=current > 0)
            axes, every = [names.index(name) for name in constraint["variables"]], range(len(names))
            distribution = np.einsum(
                distribution, every, ratio.reshape(network.sizes(constraint["variables"])), axes, every
            )
        if worst < 1e-9:
            return distribution
    raise AssertionError("Plain IPFP did not converge.")


def on(variables, table, name="R", given="", **more):
    """A constraint as JSON, over space-separated nodes."""
    return {"name": name, "variables": variables.split(), "given": given.split(), "table": table, **more}


def apart():
    return Network.of("apart", [node(name, "yes no", [0.5, 0.5]) for name in "ABC"])


def weak_chain():
    """A → B → C, where each node says little about the next."""
    weak = [[0.55, 0.45], [0.45, 0.55]]
    return apart().with_nodes([node("B", "yes no", weak, ["A"]), node("C", "yes no", weak, ["B"])])


def diagnosis():
    """A disease with two tests that share a fault."""
    return Network.of(
        "diagnosis",
        [
            node("disease", "yes no", [0.01, 0.99]),
            node("fault", "yes no", [0.2, 0.8]),
            node("first", "yes no", [[[0.6, 0.4], [0.9, 0.1]], [[0.3, 0.7], [0.02, 0.98]]], ["disease", "fault"]),
            node("second", "yes no", [[[0.5, 0.5], [0.8, 0.2]], [[0.4, 0.6], [0.05, 0.95]]], ["disease", "fault"]),
        ],
    )


def bits(network):
    """All that a fit decides, to be compared exactly."""
    nodes = {n.name: (n.parents, n.table.tobytes(), n.origins.tobytes()) for n in network}
    return nodes, dict(network.observed), [constraint.name for constraint in network.constraints], network.method
