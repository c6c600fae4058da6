"""A network compiled for inference: everything that is worked out once and then serves each of its queries.

This is the only state that inference has for a network. It lives in the cache of the process, which bounds its memory,
and is dropped with the network. Threads that race work out the same part twice, which is harmless.
"""

import weakref
from itertools import accumulate, pairwise, starmap
from typing import Literal

import numpy as np
from propcache import cached_property

from groundwork.cache import CACHE
from groundwork.errors import TooLarge
from networks.core.inference import parts
from networks.core.inference.enumeration import Enumeration, is_tiny
from networks.core.inference.evidence import Masks
from networks.core.inference.factors import Factors, family
from networks.core.inference.parts import is_costly, within_limit
from networks.core.inference.propagation import Propagation
from networks.core.inference.slicing import Slicing
from networks.core.network import Network
from networks.core.node import Array, Node, stamps_of
from networks.core.origins import Origin, origins_of

NODE_BYTES = 200
UPWARD_SHARE = 0.25
"""The upward pass of one network may take this share of the cache, so that two can be compared in what is left."""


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
        self._propagation: Propagation | Literal[False] | None = None
        self._queries, self._has_passed_up = 0, False
        self._charge(NODE_BYTES * len(network.nodes))

    @property
    def network(self) -> Network:
        network = self._network()
        assert network is not None
        return network

    @cached_property
    def unassessed(self) -> list[Node]:
        """The nodes that hold a filler which nobody has accepted."""
        origins = origins_of(stamps_of(self.network)).astype(np.uint8).tobytes()
        if Origin.NOT_ASSESSED not in origins:  # the usual case, at one look
            return []
        return [node for node in self.network if node.unassessed_rows.size]

    @cached_property
    def slices(self) -> dict[str, slice]:
        """Where each node's marginal lies when all are laid end to end."""
        ends = pairwise(accumulate((node.width for node in self.network), initial=0))
        return dict(zip(self.network.nodes, starmap(slice, ends), strict=True))

    @cached_property
    def labels(self) -> tuple[list[str], list[str]]:
        """For each number of the marginals end to end, the name of its node and that of its outcome."""
        names: list[str] = []
        outcomes: list[str] = []
        for name, node in self.network.nodes.items():
            names += [name] * len(node.outcomes)
            outcomes += node.outcomes
        return names, outcomes

    @cached_property
    def entries(self) -> int:
        """Of all the tables together."""
        return sum(node.table.size for node in self.network)

    def whole(self) -> Factors | None:
        """The factors of all the nodes, without findings, unless their tree is past the memory limit."""
        # Not a `cached_property`, which in Python 3.11 makes every network wait while one is planned.
        if not self._is_planned and (network := self.network).nodes:
            self._whole, self._is_planned = within_limit(network, list(map(family, network)), {}), True
            self._charge(self._whole.nbytes if self._whole else 0)
        return self._whole

    @cached_property
    def enumeration(self) -> Enumeration | None:
        """What answers for a tiny network."""
        if not is_tiny(self.network):
            return None
        self._charge((made := Enumeration(self.network, self.slices)).nbytes)
        return made

    @cached_property
    def slicing(self) -> Slicing:
        """What answers when many nodes are observed."""
        self._charge((made := Slicing(self.network, self.slices)).nbytes)
        return made

    def propagation(self) -> Propagation | None:
        """What answers for all the nodes at once, or None for a costly network, which is better answered in parts."""
        if self._propagation is None:
            try:
                made = Propagation(self.network, self.slices, self._refuse_if_costly)
                self._refuse_if_costly(made.trunk.tree.entries if made.trunk else 0)
            except TooLarge:
                self._propagation = False
            else:
                self._propagation = made
                self._charge(made.nbytes)
        return self._propagation or None

    def marginals(self, findings: Masks) -> Array | None:
        """What `propagation` gives, if there is one."""
        if not (propagation := self.propagation()):
            return None
        # For a network that is queried only once, a pass without its findings would be extra work.
        if not self._has_passed_up and (self._queries or not findings):
            self._has_passed_up = True
            self._charge(propagation.keep_upward_pass(UPWARD_SHARE * CACHE.capacity))
        if self._queries == 1:
            propagation.drop_zeros()
        self._queries += 1
        return propagation.marginals(findings)

    def _refuse_if_costly(self, entries: int) -> None:
        if entries > parts.COSTLY_ENTRIES and not ((whole := self.whole()) and not is_costly(whole)):
            raise TooLarge("The network is better answered in parts.")

    def _charge(self, nbytes: int) -> None:
        self._nbytes += nbytes
        CACHE.put(self._key, self, self._nbytes)
