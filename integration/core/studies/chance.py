"""Keep sampling noise from adding a node.

No sample has exactly the independences of the network that it was drawn from, so its pooled table nearly always asks
for more than the tables can hold within the limit of `addnode`. Such a study is *doubted*: the tables come as near to
it as they can within that limit. Only if its counts reject those tables does it get a node.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from integration.core.addnode import LeastChange
from integration.core.incident import study_dependencies
from integration.core.result import Result
from integration.core.solvers.scoring import TableScoring
from integration.core.solvers.table_solver import QUICK
from integration.core.solvers.tables import Tables
from integration.core.studies.pooling import PRIOR_N
from integration.core.studies.significance import free_cells, is_significant, p_value
from networks.core.indexed_constraint import IndexedConstraint, normalised
from networks.core.node import Array

Reasons = dict[IndexedConstraint, str]

BUDGETS = (0.95, 0.5, 0.1, 0.0)
"""The shares of the limit that coming near the doubted studies may use, if the rest of the fit needs more room."""
FIRM = 100
"""What each constraint that has to be met weighs meanwhile, as a multiple of all the doubted studies together."""
NEARLY = 0.97
CUTS = 5
SETTLED = 1e-12
"""A gain for each case that is too small to move a table by 1e-6."""
NEGLIGIBLE = 0.01
"""A gain in log-likelihood that no test would notice. Steps go on below it only while they converge quickly."""


@dataclass
class Chance:
    """Which studies one fit doubts. Without studies, it changes nothing."""

    least: LeastChange
    doubted: set[str] = field(default_factory=set)
    retreats: int = 0
    """How often the budget has been cut."""

    def excuse_dependencies(self, reasons: Reasons) -> Reasons:
        """Of the constraints in R-, those that keep their node: exact ones, and studies whose counts are clear."""
        problem, kept = self.least.problem, {}
        for constraint, reason in reasons.items():
            if not (pool := problem.pools.get(constraint.name)):
                kept[constraint] = reason
            elif clear := study_dependencies(problem.source, pool.total, len(problem.pools), problem.tracker)[0]:
                kept[constraint] = f"{clear[0].sentence} The counts are too clear for that to be chance."
            else:
                self.doubted.add(constraint.name)
        return kept

    def excuse_shortfall(self, reasons: Reasons) -> Reasons:
        """Of the constraints that the tables failed to hold, those that get a node now.

        None does while a study among them can still be doubted, since its noise may be what hindered the others.
        """
        if studies := {c.name for c in reasons if c.name in self.least.problem.pools} - self.doubted:
            self.doubted |= studies
            return {}
        exact = {constraint: reason for constraint, reason in reasons.items() if constraint.name not in self.doubted}
        if not exact and self.retreats < len(BUDGETS) - 1:
            self.retreats += 1
            return {}
        return exact or reasons

    def tables(self, in_nodes: Sequence[IndexedConstraint], in_tables: Sequence[IndexedConstraint]) -> Tables:
        """Where a fit starts: at the source, or at tables near the doubted studies, which it then need not meet."""
        least, problem = self.least, self.least.problem
        in_nodes, held = least.anchored(in_nodes), least.anchored(in_tables)
        tables = Tables(problem.source, in_nodes, held, problem.tracker)
        if not (doubted := [constraint for constraint in in_tables if constraint.name in self.doubted]):
            return tables
        self._approach(tables, doubted)
        return tables.with_constraints(in_nodes, [c.waived() if c in doubted else c for c in held])

    def rejecting(self, tables: Tables) -> Reasons:
        """The doubted study whose counts reject these tables most clearly, if any. Its node may help the others."""
        found = self._p_values(tables)
        if not found or not is_significant(min(found.values()), len(self.least.problem.pools)):
            return {}
        worst = min(found, key=found.__getitem__)
        return {
            worst: f'The counts of "{worst.name}" are too far, for chance, from any tables that change the network '
            f"little. {self.least.limit_in_words}"
        }

    def judged(self, result: Result) -> Result:
        """The result, in which each doubted study that has no node asks for no more than it got."""
        in_nodes = {name for added in result.additions for name in added.reasons}
        if not (excused := self.doubted - in_nodes):
            return result
        constraints = [
            replace(constraint, wanted=constraint.shares(marginal)) if constraint.name in excused else constraint
            for constraint, marginal in zip(result.constraints, result.after, strict=True)
        ]
        pools = self.least.problem.pools
        return replace(result, constraints=constraints, chance=sorted(n for name in excused for n in pools[name].names))

    def _approach(self, tables: Tables, doubted: Sequence[IndexedConstraint]) -> None:
        """Move to the likeliest tables, given each doubted study's counts and the source's share in its ancestors.

        While some counts reject those, and there is room, that share is cut.
        """
        problem, budget = self.least.problem, BUDGETS[self.retreats] * self.least.limit
        projection = tables.projection
        masses = {
            c: c.masses(marginal) for c, marginal in zip(projection.constraints, projection.marginals(), strict=True)
        }
        cases, prior_n = {}, np.zeros(len(tables.nodes))
        for study in doubted:
            share, ancestors = problem.pools[study.name].prior_n, problem.source.ancestors(study.scope)
            # The source counts in full in every row, of which the prior on the tables gives a rare row only a part.
            cases[study] = problem.counts_behind(study) + share * np.maximum(
                normalised(masses[study]) - masses[study], 0
            )
            prior_n += [share * (node.name in ancestors) for node in tables.nodes]
        total = sum(cells.sum() for cells in cases.values()) + prior_n.max()
        weighed = [cases.get(constraint, constraint.wanted * FIRM * total) for constraint in masses]
        scoring = TableScoring(tables, weighed, np.where(prior_n, prior_n, PRIOR_N), budget, QUICK.work)
        for _ in range(CUTS):
            last = np.inf
            for gain in scoring.improve(SETTLED * total):
                if tables.bits() > NEARLY * budget:
                    return
                if last / 2 < (last := gain) < NEGLIGIBLE:
                    break
            if not self.rejecting(tables):
                return
            scoring.prior_n = scoring.prior_n / 4

    def _p_values(self, tables: Tables) -> dict[IndexedConstraint, float]:
        """For each doubted study, how often chance would favour its own table over these as much as its counts do."""
        problem, found = self.least.problem, {}
        scopes = tables.product.scopes
        in_nodes = tables.projection.constraints[: tables.node_count]
        for study in problem.constraints:
            if study.name in self.doubted and study not in in_nodes:
                counts = problem.counts_behind(study)
                shares = normalised(study.masses(tables.product.marginal(scopes.index(study.scope))))
                found[study] = p_value(counts, study.wanted, shares, _freedom(study, counts, shares))
        return found


def _freedom(study: IndexedConstraint, counts: Array, shares: Array) -> int:
    """The degrees of freedom that are left once tables have matched each variable's marginal, as they always can."""
    possible = shares.any(axis=0).reshape(study.original.table.shape[len(study.original.given) :])
    outcomes = (len(set(positions.tolist())) for positions in np.nonzero(possible))
    return free_cells(counts, shares) - sum(count - 1 for count in outcomes)
