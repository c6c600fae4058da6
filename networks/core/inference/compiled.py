"""A network compiled for inference: everything that is worked out once and then serves each of its queries.

This is the only state that inference has for a network. It lives in the cache of the process, which bounds its memory,
and is dropped with the network. Threads that race work out the same part twice, which is harmless.
"""

import weakref
from itertools import accumulate, pairwise, starmap

import numpy as np
from propcache import cached_property

from groundwork.cache import CACHE
from networks.core.inference.contraction import Contraction
from networks.core.inference.evidence import Mask, Masks
from networks.core.inference.factors import Factors, family
from networks.core.inference.logarithms import LogContraction
from networks.core.inference.memory import ENTRY_BYTES
from networks.core.inference.parts import is_costly, within_limit
from networks.core.inference.readout import Readout
from networks.core.network import Network
from networks.core.node import Array, Node
from networks.core.origins import Origin, origins_of

NODE_BYTES = 200
UPWARD_SHARE = 0.4
"""The upward pass of one network may take this share of the cache."""


def compiled(network: Network) -> "CompiledNetwork":
    return CACHE.get((compiled, id(network))) or CompiledNetwork(network)


class CompiledNetwork:
    """What inference has worked out about one network. Each part is made when first needed. Get one from `compiled`."""

    def __init__(self, network: Network) -> None:
        key = self._key = compiled, id(network)
        discard = CACHE.discard  # The callback may run at exit, when this module's names are gone.
        self._network = weakref.ref(network, lambda _: discard(key))
        self._nbytes = 0
        self._whole: Factors | None = None
        self._is_planned = False
        self._readout: tuple[Readout, Mask] | None = None
        self._upward: Contraction | None = None
        self._charge(NODE_BYTES * len(network.nodes))

    @property
    def network(self) -> Network:
        network = self._network()
        assert network is not None
        return network

    @cached_property
    def unassessed(self) -> list[Node]:
        """The nodes that hold a filler which nobody has accepted."""
        stamps = np.concatenate([np.empty(0, np.uint32), *(node.origins for node in self.network)], axis=None)
        if Origin.NOT_ASSESSED not in origins_of(stamps):  # the usual case, at one look
            return []
        return [node for node in self.network if node.unassessed_rows.size]

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Where each node's marginal lies when all are laid end to end."""
        ends = pairwise(accumulate((node.width for node in self.network), initial=0))
        return dict(zip(self.network.nodes, starmap(slice, ends), strict=True))

    def whole(self) -> Factors | None:
        """The factors of all the nodes, without findings, unless their tree is past the memory limit."""
        # Not a `cached_property`, which in Python 3.11 makes every network wait while one is planned.
        if not self._is_planned and (network := self.network).nodes:
            self._whole, self._is_planned = within_limit(network, list(map(family, network)), {}), True
            self._charge(self._whole.nbytes if self._whole else 0)
        return self._whole

    def whole_if_cheap(self) -> Factors | None:
        """The factors of all the nodes, or None for a costly network, which is better answered in parts."""
        return whole if (whole := self.whole()) and not is_costly(whole) else None

    def contraction(self, whole: Factors, findings: Masks) -> Contraction:
        """A contraction of the whole for one query, in which each finding costs one path up the tree."""
        # For a network that is queried only once, an upward pass without its findings would be extra work.
        contraction = (
            self._passed_up(whole.contraction) if self._readout or not findings else whole.contraction
        ).copy()
        for name, mask in findings.items():
            i, remaining = whole.numbers[name], whole.remaining.get(name)
            contraction.replace(i, contraction.factors[i] * (mask if remaining is None else mask[remaining]))
        return contraction

    def marginals(self, whole: Factors, contraction: Contraction | LogContraction) -> Array:
        """Reads every node's marginal, end to end, from a contraction of the whole."""
        if not self._readout:
            is_possible = np.ones(sum(node.width for node in self.network), bool)
            for name, remaining in whole.remaining.items():
                is_possible[self.slices[name]] = False
                is_possible[self.slices[name].start + remaining] = True
            readout = Readout(contraction.tree, [whole.numbers[name] for name in self.network.nodes])
            self._readout = readout, is_possible
            self._charge(readout.nbytes)
        readout, is_possible = self._readout
        marginals = np.zeros(len(is_possible))
        marginals[is_possible] = readout.marginals(contraction)
        return marginals

    def _passed_up(self, contraction: Contraction) -> Contraction:
        """A copy whose upward pass is done, or the contraction itself if that would take too much of the cache."""
        if not self._upward:
            if (nbytes := ENTRY_BYTES * contraction.tree.made_entries) > UPWARD_SHARE * CACHE.capacity:
                return contraction
            (upward := contraction.copy()).log_total()
            self._upward = upward
            self._charge(nbytes + NODE_BYTES * contraction.tree.root)
        return self._upward

    def _charge(self, nbytes: int) -> None:
        self._nbytes += nbytes
        CACHE.put(self._key, self, self._nbytes)
