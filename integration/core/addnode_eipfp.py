"""AddNode + E-IPFP (Sun and Peng) and its variants: which constraints get nodes, and what happens on a stall.

The steps are numbered as in the poster. Step 1 is `incident`, steps 3 to 5 are `eipfp`, and with a node for every
constraint they shrink to `addnode`. Until step 6 an added node is only a likelihood over its constraint's variables.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from groundwork.errors import Error
from groundwork.wording import quoted
from integration.core import assembly
from integration.core.addnode import fit_likelihoods
from integration.core.conditions import anchors
from integration.core.eipfp import Tables, smooth_tables
from integration.core.factorization import factors_of
from integration.core.gauss_newton import QUICK, THOROUGH, Effort, fit_tables
from integration.core.incident import missing_dependencies
from integration.core.methods import METHODS, Method, Nodes
from integration.core.progress import Watch
from integration.core.projection import Projection
from integration.core.result import AddedNode, Result, Stalled, measure
from networks.core.network import Network
from networks.core.node import Array
from networks.core.targets import TOLERANCE, Target

ENOUGH = 0.9999 * TOLERANCE
"""Short of the tolerance, so that any other way of computing the result finds it met too."""
AIM = ENOUGH / 2
"""A fit goes on until it is within its aim, and settles for twice that."""
FINE_AIM = TOLERANCE / 100
"""For targets that only stand in for the stated ones."""

_STALLED = "It states no dependency that the arcs rule out, but the fit stalled with it in the tables."
_RESTARTED = (
    "The tables alone stalled on {}, so the fit started again with added nodes. "
    'The method "eipfp" tries longer to do without.'
)


@dataclass
class Fitting:
    """One fit from the source. `targets` are fitted, and the result is judged by the `stated` ones."""

    source: Network
    method: Method
    stated: Sequence[Target]
    targets: Sequence[Target]
    watch: Watch
    aim: float = AIM
    is_patient: bool = True
    """A first try is not, since a conflict is proved in less time than a patient fit takes to give up."""
    notes: list[str] = field(default_factory=list)

    def run(self) -> Result:
        if self.method.nodes is Nodes.ALL:
            return self._with_nodes(dict.fromkeys(self.targets, "This method adds a node for every constraint."))
        if self.method.nodes is Nodes.NONE:
            return self._with_tables()
        inconsistent = self._inconsistent(self.targets)  # Step 1
        if self.method.factorizes and inconsistent:
            return self._with_factors(inconsistent)
        return self._with_nodes(inconsistent)

    def _with_nodes(self, carried: dict[Target, str]) -> Result:
        """Nodes carry these targets, each for a reason. Any other that stalls in the tables gets a node too."""
        anchored = anchors(self.source, self.targets)
        restarts = 0
        while held := [target for target in self.targets if target not in carried]:
            with_nodes = [target for target in self.targets if target in carried]
            tables = Tables(self.source, _with(anchored, with_nodes), _with(anchored, held))  # Step 2
            if not (unmet := self._unmet(tables, QUICK)):  # Steps 3 to 5
                return self._result(tables.by_node(), tables.projection, tables.carried, carried)  # Step 6
            stalled = [target for target in held if target in unmet or anchored.get(target) in unmet] or held
            restarts += 1
            if restarts == 2 and len(stalled) < len(held):
                self._check_feasible()
            carried = carried | dict.fromkeys(stalled, _STALLED)
            self.notes.append(_RESTARTED.format(_names(stalled)))
        # Nothing is left for the tables, which is AddNode.
        targets = _with(anchored, self.targets)
        projection = fit_likelihoods(self.source, targets, self.aim, self.is_patient, self.watch)
        return self._result({}, projection, len(targets), carried).within(ENOUGH)

    def _inconsistent(self, targets: Sequence[Target]) -> dict[Target, str]:
        """R-, each with the first dependency that puts it there."""
        first = {t: next(missing_dependencies(self.source, t.constraint, self.watch), None) for t in targets}
        return {target: dependency.sentence for target, dependency in first.items() if dependency}

    def _with_factors(self, inconsistent: dict[Target, str]) -> Result:
        parts = [
            Target.of(self.source, factor)
            for target in inconsistent
            for factor in factors_of(self.source, target.constraint)
        ]
        if len(parts) > len(inconsistent):
            whole = [target for target in self.targets if target not in inconsistent]
            split = replace(self, targets=[*parts, *whole], aim=FINE_AIM, is_patient=True, notes=list(self.notes))
            with suppress(Stalled):
                return split._with_nodes(self._inconsistent(parts)).within(ENOUGH)
            self.notes.append("Meeting the constraints' parts did not meet the constraints, so they were merged whole.")
        return self._with_nodes(inconsistent)

    def _with_tables(self) -> Result:
        tables = Tables(self.source, [], _with(anchors(self.source, self.targets), self.targets))
        if self.method.smooths:
            smooth_tables(tables, self.aim, self.watch)
        elif unmet := self._unmet(tables, THOROUGH):
            self._check_feasible()
            inconsistent = self._inconsistent(self.targets)
            causes = " ".join(list(inconsistent.values())[:3])
            raise Error(
                f"Changing tables alone did not meet {_names(inconsistent or unmet)}. "
                f"{causes or 'The arcs allow every dependency that is stated, but the fit stalled.'} "
                'Add arcs, or use the method "addnode-eipfp", which adds nodes where they are needed.'
            )
        return self._result(tables.by_node(), tables.projection, 0, {})

    def _unmet(self, tables: Tables, effort: Effort) -> list[Target]:
        """Fit the tables, and return the targets that they do not meet."""
        residuals = fit_tables(tables, self.aim, effort, self.watch)
        targets = tables.projection.targets
        return [target for target, residual in zip(targets, residuals, strict=True) if not residual <= 2 * self.aim]

    def _check_feasible(self) -> None:
        """Raises `Stalled` unless added nodes can meet the targets, so that a conflict costs no further restarts."""
        replace(self, method=METHODS["addnode"], watch=Watch(self.watch.progress)).run()

    def _result(
        self, tables: Mapping[str, Array], projection: Projection, count: int, reasons: Mapping[Target, str]
    ) -> Result:
        """The first `count` targets of the projection are carried by nodes."""
        likelihoods = list(zip(projection.targets, projection.likelihoods(), strict=True))[:count]
        shared = assembly.shares(self.source, likelihoods, self.method.merges)
        if self.method.merges and len(shared) > 1:
            self.notes.append(f"One node's table would have been too large, so there are {len(shared)}.")
        added = assembly.added_nodes(self.source, shared)
        network = replace(
            self.source.with_nodes([*assembly.changed_nodes(self.source, tables), *added]),
            observed={node.name: assembly.OBSERVED for node in added},
        )
        why = {target.name: reason for target, reason in reasons.items()}
        additions = [
            AddedNode(node.name, {name: why[name] for name in assembly.constraint_names(share)})
            for node, share in zip(added, shared, strict=True)
        ]
        after = measure(network, self.stated, projection.product)
        return Result(network, additions, self.watch.history, self.notes, self.stated, after)


def _names(targets: Iterable[Target]) -> str:
    return quoted(sorted({target.name for target in targets}))


def _with(anchored: Mapping[Target, Target], targets: Sequence[Target]) -> list[Target]:
    return [*targets, *(anchored[target] for target in targets if target in anchored)]
