"""Narrows a bracket down to the switch point within it, by making changes and solving the diagram again.

The diagram is solved at the bracket's far end. If another policy is better there, the value at which that one draws
level with today's is a nearer far end. A few such steps find the switch point itself.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from analysis.core.decisions.rivals import Rival
from analysis.core.decisions.varied_numbers import Side
from analysis.core.refitting import after_change, refitted_tables
from groundwork.errors import FailedFit
from networks.core.folding import aligned
from networks.core.inference import Solution, with_random_decisions
from networks.core.inference.best_policy import best_policies, total_utility, utility_values
from networks.core.inference.posterior import joints
from networks.core.network import Network
from networks.core.utility_expressions import NotFinite

PRECISION, FIT_PRECISION = 1e-10, 1e-5
"""The share of its bracket to which a switch point is found, without a refit and with one."""
NARROW = 2e-9
"""A bracket whose ends differ by less than this distance needs no narrowing."""


class Point(NamedTuple):
    """A value at which a choice switches, and what overtakes it."""

    value: float
    rival: Rival


class Search:
    """Finds where one number of a solved diagram switches a choice, given where to look."""

    def __init__(self, diagram: Network, solution: Solution) -> None:
        self.diagram, self.solution, self._refitted = diagram, solution, refitted_tables(diagram)
        self.reach = cache(lambda scope: joints(solution.network, [scope], {})[0])
        """The distribution of some nodes under today's policy."""

    def between(self, side: Side, near: float, far: float, rival: Rival | None) -> Point | None:
        """The switch point from one value to another. A `rival` is known to overtake at the far one."""
        if near == far:
            return Point(far, rival) if rival else None
        return self._narrowed(side, self._changes(side), near, far, rival)

    def along(self, side: Side, brackets: Iterable[tuple[float, float]]) -> Point | None:
        """The switch point in the first of these pairs of distances that ends beyond one.

        There is none beyond a change that is refused, as when an expression gives no number or constraints conflict.
        """
        changed = self._changes(side)
        with suppress(FailedFit, NotFinite):
            for start, end in brackets:
                near, far = float(side.at(start)), float(side.at(end))
                if overtaken := self._overtaken(changed(far)):
                    if end - start < NARROW:
                        return Point(far, overtaken[1])
                    return self._narrowed(side, changed, near, far, overtaken[1])
        return None

    def _changes(self, side: Side) -> Callable[[float], Network]:
        """Gives the diagram with any value for this number. It keeps the last few, since a refit is costly."""
        if side.node.name in self._refitted:
            return lru_cache(4)(lambda value: after_change(self.diagram, side.varied(value)))
        return lambda value: self.diagram.with_nodes([side.varied(value)])

    def _narrowed(
        self, side: Side, changed: Callable[[float], Network], near: float, far: float, rival: Rival | None
    ) -> Point | None:
        tolerance = (FIT_PRECISION if side.node.name in self._refitted else PRECISION) * abs(far - near)

        def gain(value: float, other: Network) -> float:
            diagram = changed(value)
            return self._worth(diagram, other) - self._worth(diagram, self.solution.network)

        while overtaken := self._overtaken(changed(far)):
            other, found = overtaken
            if gain(far, other) <= 0:
                break
            level = near if gain(near, other) >= 0 else brentq(gain, near, far, (other,), xtol=tolerance / 1e3)
            far, rival, moved = level, found, abs(level - far)
            if moved <= tolerance:
                break
        return Point(far, rival) if rival else None

    def _overtaken(self, diagram: Network) -> tuple[Network, Rival] | None:
        """If a choice is no longer a best one in this diagram: the new policy's network, and the first such choice."""
        plain, policies = best_policies(diagram, list(self.solution.policies))
        for decision, policy in policies.items():
            today = self.solution.policies[decision]
            # A refit may add a node or drop one, and so change which observations matter.
            scope = tuple(dict.fromkeys(today.observations + policy.observations))
            reach = self.reach(scope)
            best = aligned(policy.best, (*policy.observations, decision), (*scope, decision))
            best = np.broadcast_to(best, (*reach.shape, best.shape[-1])).reshape(reach.size, -1)
            choices = today.choices.repeat(finer := reach.size // today.choices.size)
            is_kept = best[np.arange(reach.size), choices] | ~best.any(axis=1)
            if (lost := np.where(is_kept, 0, reach.ravel())).any():
                return plain, Rival(decision, int(lost.argmax()) // finer, int(best[lost.argmax()].argmax()))
        return None

    def _worth(self, diagram: Network, policy: Network) -> float:
        """The diagram's expected utility, if its decisions follow those of the network `policy`."""
        plain = with_random_decisions(diagram).with_nodes(policy[decision] for decision in self.solution.policies)
        return total_utility(diagram, utility_values(diagram, plain, {}))
