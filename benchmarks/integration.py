"""Five overlapping constraints, against IPFP on pyAgrum with a virtual-evidence node for each.

A case is six random nodes, with a constraint on each neighbouring pair. The numbers come from the same graph with
every entry times exp(N(0, 0.5)). In every other case two of the pairs also get a random factor, which states
dependencies that the tables can seldom hold.

The peer's loop is written in two ways, each with a row of its own. The targets are for the same loop as ours, on
observed binary nodes. The other way is faster: it changes only soft evidence, so that one engine updates incrementally.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from math import prod
from time import perf_counter
from typing import Self

import numpy as np
import pyagrum

import bayeskeep as bk
from benchmarks.harness import THREADS, Measurement, Row, peer_network, published, side_by_side
from integration.core.result import Result
from networks.core.indexed_constraint import TOLERANCE
from networks.core.inference import joint
from networks.core.network import Network
from tests.support.constraints import overlapping, random_pairs, weighted

FIRST_SEEDS = count(step=10_000)
"""Of each measurement. No case comes twice, so no plan is found in a cache, and every run meets the same cases."""
PEER_ENTRIES = 30_000_000
"""A case is left out if the peer's junction tree would be larger. On diabetes most are, some past all memory."""
PEER_SECONDS = 3
"""Plain IPFP can crawl for half an hour on one case. The peer is stopped here, and charged only the time so far."""

Peer = type["_SoftEvidence"] | type["_BinaryNodes"]


def rows(networks: list[str]) -> Iterator[Row]:
    for method, mean_target, worst_target in (("addnode", 20, 4), ("addnode-eipfp", 3, 1)):
        work = f"{method}, five overlapping constraints, if pyAgrum's tree has at most {PEER_ENTRIES:,} entries"
        # On large networks one case can cost a thousand times another, so a target needs more than a few.
        observed = [measure(name, method, _BinaryNodes, seconds=8) for name in networks]
        yield Row(work, "pyAgrum, observed nodes", observed, mean_target, worst_target)
        soft = [measure(name, method, _SoftEvidence, seconds=1) for name in networks]
        yield Row(work, "pyAgrum, soft evidence", soft)


def measure(name: str, method: str, way: Peer, seconds: float) -> Measurement:
    network, peer = published(name), peer_network(published(name))
    seeds = (seed for seed in count(next(FIRST_SEEDS)) if peer_entries(network, peer, seed) <= PEER_ENTRIES)
    return side_by_side(
        name,
        (overlapping(network, next(seeds), tilt=2 * (i % 2)) for i in range(60)),
        partial(bk.integrate, network, method=method),
        [partial(peer_fit, way, peer, threads) for threads in THREADS],
        check,
        seconds,
    )


def peer_entries(network: Network, peer: pyagrum.BayesNet, seed: int) -> int:
    pairs = random_pairs(network, np.random.default_rng(seed))
    blank = [{"variables": pair, "table": np.ones(network.sizes(pair)).ravel()} for pair in pairs]
    with _SoftEvidence(peer, blank, 1) as nodes:
        tree = nodes.engine.joinTree()
        return sum(prod(peer.variable(v).domainSize() for v in tree.clique(clique)) for clique in tree.nodes())


def peer_fit(way: Peer, network: pyagrum.BayesNet, threads: int, constraints: list[dict]) -> dict | None:
    """The likelihoods that IPFP ends with. It starts from a network that is loaded, and measures nothing afresh."""
    wanted = [np.array(constraint["table"]) for constraint in constraints]
    likelihoods = [np.ones(len(table)) for table in wanted]
    with way(network, constraints, threads) as nodes:
        worst, end = 1.0, perf_counter() + PEER_SECONDS
        while worst > TOLERANCE:
            if perf_counter() > end:
                return None
            worst = 0.0
            for i, table in enumerate(wanted):
                current = nodes.marginal(i)
                worst = max(worst, abs(current - table).max())
                likelihoods[i] *= np.divide(table, current, out=np.zeros(len(table)), where=current > 0)
                likelihoods[i] /= likelihoods[i].max()
                nodes.weigh(i, likelihoods[i])
    return {tuple(c["variables"]): found for c, found in zip(constraints, likelihoods, strict=True)}


class _Nodes:
    def __init__(self, network: pyagrum.BayesNet, constraints: list[dict], sizes: list[int]) -> None:
        self.network = network
        self.names = [f"virtual_{i}" for i in range(len(constraints))]
        for name, constraint, size in zip(self.names, constraints, sizes, strict=True):
            network.add(pyagrum.LabelizedVariable(name, "", size))
            for parent in reversed(constraint["variables"]):
                network.addArc(parent, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for name in self.names:
            self.network.erase(name)


class _SoftEvidence(_Nodes):
    """Each node copies its parents' combination and takes the likelihood as evidence, so one engine is enough."""

    def __init__(self, network: pyagrum.BayesNet, constraints: list[dict], threads: int) -> None:
        sizes = [len(constraint["table"]) for constraint in constraints]
        super().__init__(network, constraints, sizes)
        for name, size in zip(self.names, sizes, strict=True):
            network.cpt(name).fillWith(np.eye(size).ravel().tolist())
        self.engine = pyagrum.LazyPropagation(network)
        self.engine.setNumberOfThreads(threads)
        self.engine.setTargets(set(self.names))
        self.engine.setEvidence({name: [1.0] * size for name, size in zip(self.names, sizes, strict=True)})

    def marginal(self, i: int) -> np.ndarray:
        return np.array(self.engine.posterior(self.names[i]).tolist())

    def weigh(self, i: int, likelihood: np.ndarray) -> None:
        self.engine.chgEvidence(self.names[i], likelihood.tolist())


class _BinaryNodes(_Nodes):
    """Each node is observed, and has the likelihood in its table. An engine cannot see a table change."""

    def __init__(self, network: pyagrum.BayesNet, constraints: list[dict], threads: int) -> None:
        super().__init__(network, constraints, [2] * len(constraints))
        self.scopes, self.threads = [constraint["variables"] for constraint in constraints], threads
        for name in self.names:
            network.cpt(name).fillWith(0.5)

    def marginal(self, i: int) -> np.ndarray:
        engine = pyagrum.LazyPropagation(self.network)
        engine.setNumberOfThreads(self.threads)
        engine.setEvidence(dict.fromkeys(self.names, 0))
        engine.eraseAllTargets()
        engine.addJointTarget(set(self.scopes[i]))
        return engine.jointPosterior(set(self.scopes[i])).reorganize(self.scopes[i][::-1]).toarray().ravel()

    def weigh(self, i: int, likelihood: np.ndarray) -> None:
        self.network.cpt(self.names[i]).fillWith(np.stack([likelihood, 1 - likelihood], axis=-1).ravel().tolist())


def check(result: Result, likelihoods: dict | None) -> None:
    """Both sides' networks must meet the constraints. With `addnode` that makes them the same network."""
    theirs = [weighted(result.network.source, likelihoods)] if likelihoods else []
    for constraint in result.network.constraints:
        for network in (result.network, *theirs):
            np.testing.assert_allclose(joint(network, constraint.axes), constraint.table, atol=2 * TOLERANCE)
