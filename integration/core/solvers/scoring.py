"""Come as near to several tables as can be, each by its weight, where they cannot all be met.

The *misfit* is the sum of each row's weight times KL(wanted to fitted). With each row's cases as its weight, the
least misfit is the greatest likelihood. EM has the same optimum, but crawls where a row is rare or a link is weak.
This is Fisher's scoring within a trust region. Where its equations would be too large, it takes EM's gradient step.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from integration.core.progress import Tracker
from integration.core.solvers.damping import DAMPINGS, Damped, longest_within
from integration.core.solvers.jacobian import Jacobian
from integration.core.solvers.newton import can_finish, cell_pairs
from integration.core.solvers.projection import Projection
from integration.core.solvers.tables import TILT, State, Tables
from networks.core.indexed_constraint import TINY
from networks.core.node import Array

WEIGHING = "Weighing studies"

MOST_STEPS = 100
RETRIES = 8
LADDER = 25
"""How many of the dampings a step of the tables chooses from."""
STRETCHES = 2.0 ** np.arange(8)


class Scoring(ABC):
    """Vectors run over the cells of the projection's constraints, end to end."""

    longest_step: float

    def __init__(self, projection: Projection, cases: Sequence[Array], tracker: Tracker) -> None:
        """`cases` has for each constraint the cases in each cell. Those in cells that cannot occur are left out."""
        self.projection, self.tracker = projection, tracker
        self.rows = projection.rows
        counts = np.concatenate(cases, axis=None) * (self.projection.masses() > 0)
        self.weights, self.wanted = self.rows.sums(counts), self.projection.shares(counts)

    def improve(self, enough: float) -> Iterator[float]:
        """Step until the misfit falls by no more than `enough`, and yield each gain."""
        misfit, radius = self._misfit(), self.longest_step
        for _ in range(MOST_STEPS):
            state, (steps, lengths) = self._state(), self._steps()
            for _ in range(RETRIES):
                chosen = longest_within(lengths, radius)
                length = min(radius, lengths[chosen])
                self._move(steps[:, chosen] * length / (lengths[chosen] + TINY))
                if (gain := misfit - self._misfit()) >= 0 and self._is_allowed():
                    break
                self._restore(state)
                radius = length / 3
            else:
                return
            self.tracker.record(WEIGHING, abs(self.wanted - self.projection.shares(self.projection.masses())).max())
            yield gain
            if gain <= enough:
                return
            misfit, radius = misfit - gain, min(2 * radius, self.longest_step)

    @np.errstate(divide="ignore")
    def _misfit(self) -> float:
        """Each term is written so that it stays exact near zero, where a heavy weight would magnify its rounding."""
        shares, stated = self.projection.shares(self.projection.masses()), self.wanted > 0
        excess = shares[stated] / self.wanted[stated] - 1
        shares[stated] = self.wanted[stated] * (excess - np.log1p(excess))
        return float(self.weights @ shares)

    def _gradient(self) -> tuple[Array, float]:
        """EM's step, as the logarithm of a factor for each cell, and the number of cases that EM completes."""
        masses = self.projection.masses()
        cases = self.weights / np.where(masses > 0, self.rows.sums(masses), np.inf)
        total = sum(cases[part].max() for part in self.projection.parts)
        return cases / total * (self.wanted / (self.projection.shares(masses) + TINY) - 1), total

    def _is_allowed(self) -> bool:
        return True

    @abstractmethod
    def _steps(self) -> tuple[Array, Array]:
        """Ever longer steps downhill, in columns, and their lengths."""

    @abstractmethod
    def _move(self, step: Array) -> None: ...

    @abstractmethod
    def _state(self) -> Any: ...

    @abstractmethod
    def _restore(self, state: Any) -> None: ...


class LikelihoodScoring(Scoring):
    """Moves a likelihood for each cell, which can reach any tables that agree with each other."""

    longest_step = 2.0

    def _steps(self) -> tuple[Array, Array]:
        if not can_finish(self.projection.constraints):
            steps = self._gradient()[0][:, None]
            return steps, abs(steps).max(axis=0)
        masses, unknown = self.projection.masses(), np.flatnonzero(self.projection.wanted)
        shares, pairs = self.projection.shares(masses), np.zeros((len(masses), len(unknown)))
        pairs[unknown] = cell_pairs(self.projection, self.tracker)
        slopes = (pairs - shares[:, None] * self.rows.sums(pairs)) / (self.rows.sums(masses) + TINY)[:, None]
        possible = np.where(shares > 0, shares, np.inf)
        weighted = slopes.T * self.weights / possible
        curvature = weighted * (self.wanted / possible) @ slopes
        # The floor keeps rounding out of the directions in which overlapping likelihoods cancel.
        scale = np.sqrt(masses[unknown] + 1e-12) * np.sqrt(self.weights.max()) * 100
        steps = np.zeros((len(masses), len(DAMPINGS)))
        steps[unknown] = Damped(curvature, scale).solutions(weighted @ (self.wanted - shares))
        return steps, abs(steps).max(axis=0)

    def _move(self, step: Array) -> None:
        self.projection.weigh_all(self.projection.logs + step)

    def _state(self) -> Array:
        return self.projection.logs.copy()

    def _restore(self, state: Array) -> None:
        self.projection.weigh_all(state)


class TableScoring(Scoring):
    """Moves the tables and the added nodes' likelihoods, and keeps the I-divergence within `budget` bits.

    The tables must start at the source's. Each is drawn back to it by a Dirichlet prior, which is part of the misfit.
    """

    longest_step = 0.5

    def __init__(self, tables: Tables, cases: Sequence[Array], prior_n: Array, budget: float, work: float) -> None:
        """`prior_n` says for each of the tables' nodes how many cases the source counts as."""
        self.tables, self.budget, self.jacobian = tables, budget, Jacobian(tables)
        self.can_linearise = self.jacobian.is_affordable(work)
        self.prior_n = prior_n[tables.free.table_of]
        self._at_source = tables.probabilities()[: len(tables.source)]
        tables.update_likelihoods()
        super().__init__(tables.projection, cases, tables.tracker)

    def _misfit(self) -> float:
        stated, tables = self._at_source > 0, self.tables
        prior = (self.prior_n * self._at_source)[stated]
        return super()._misfit() + float(prior @ np.log(tables.source[stated] / tables.entries[stated]))

    def _steps(self) -> tuple[Array, Array]:
        tables, prior = self.tables, self.prior_n * self._at_source
        pull = np.append(prior - tables.entries * tables.rows.sums(prior), np.zeros(tables.node_cells))
        return self._newton_steps(pull) if self.can_linearise else self._gradient_steps(pull)

    def _newton_steps(self, pull: Array) -> tuple[Array, Array]:
        """`pull` is the prior's gradient. Its curvature is the metric, so a damping of one gives the whole step."""
        jacobian, masses = self.jacobian, self.projection.masses()
        stiffness = np.append(self.prior_n, np.full(self.tables.node_cells, self.prior_n.min()))
        matrix, shares = jacobian.linearise(masses, stiffness), self.projection.shares(masses)
        dampings = DAMPINGS[:LADDER] / DAMPINGS[LADDER - 1]
        variances = (shares + 1e-12) / (self.weights + 1e-6)
        damped, metric = Damped(matrix, np.sqrt(variances / DAMPINGS[LADDER - 1])), jacobian.metric()
        back = pull / metric
        towards, against = (damped.solutions(r)[:, :LADDER] for r in (self.wanted - shares, jacobian.effect(back)))
        solutions = (towards - against / dampings).T
        steps = np.transpose([jacobian.step(x) + back / d for x, d in zip(solutions, dampings, strict=True)])
        return steps, np.sqrt(np.nan_to_num(metric / stiffness, posinf=0) @ steps**2)

    def _gradient_steps(self, pull: Array) -> tuple[Array, Array]:
        """EM's step, which is read off a slight tilt of the distribution, and multiples of it."""
        tables, state, count = self.tables, self.tables.state(), len(self.tables.entries)
        (logs, cases), masses = self._gradient(), tables.probabilities()
        tilt = TILT / (abs(logs).max() + TINY)
        self.projection.weigh_all(self.projection.logs + tilt * logs)
        push = (tables.probabilities() - masses) / tilt * cases
        tables.restore(state)
        push[:count] -= tables.entries * tables.rows.sums(push[:count])
        curvature = cases * masses + np.append(self.prior_n * self._at_source, np.zeros(tables.node_cells))
        step = (push + pull) / np.where(masses > 0, curvature, np.inf)
        return step[:, None] * STRETCHES, np.sqrt(masses @ step**2) * STRETCHES

    def _move(self, step: Array) -> None:
        self.tables.move(step)

    def _is_allowed(self) -> bool:
        return self.tables.bits() <= self.budget

    def _state(self) -> State:
        return self.tables.state()

    def _restore(self, state: State) -> None:
        self.tables.restore(state)
