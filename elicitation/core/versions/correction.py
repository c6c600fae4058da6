"""Correcting an operation of a change request, so that the answers and confirmations that rest on it stay in use.

Those refer to nodes and outcomes by key, and a new one's key follows from its name. So a corrected operation records
the names that were first given, in `key` and `outcome_keys`, and its keys go on following from those.
"""

from collections.abc import Sequence

from elicitation.core.apply_operations import doing, in_order
from elicitation.core.operations import read_operations
from elicitation.core.operations.translation import Translation
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.lineage import Lineage
from networks.core.network import Network


def corrected(base: Network, operations: Sequence[Json], index: int, replacement: Sequence[Json]) -> list[Json]:
    """The operations with the one at `index` replaced, and those that mention a corrected name following it.

    The first of `replacement` is the corrected operation, and any others go in after it. Whether the constraints
    still hold together is left to the plan.
    """
    read, stated = read_operations(operations), read_operations(replacement)
    if not stated or not 0 <= index < len(read):
        raise Error(f"There is no operation {index + 1} to correct." if stated else "Give the corrected operation.")
    source, target, found = WorkingCopy(base), WorkingCopy(base), [[operation] for operation in operations]
    for at, operation in in_order(read):
        translation = Translation(source.network, source, target.network, Lineage())
        if not operation.comes_last:
            operation.apply(source)
        with doing(target, at, stated[0] if at == index else operation):
            if at == index:
                steps = [stated[0].with_keys_of(operation), *stated[1:]]
            else:
                steps = [operation.translated(translation)]
            for step in steps:
                if not step.comes_last:
                    step.apply(target)
        if steps != [operation]:
            found[at] = [step.as_json() for step in steps]
    return [operation for steps in found for operation in steps]


def corrected_list(old: Sequence[Json], new: Sequence[Json]) -> list[Json]:
    """A whole new list of operations, in which each that stands in the place of one that is gone keeps its keys."""
    if len(old) != len(new):
        return list(new)
    then, now, found = read_operations(old), read_operations(new), list(new)
    for index, (earlier, operation) in enumerate(zip(then, now, strict=True)):
        kept = operation.with_keys_of(earlier)
        if kept != operation and earlier not in now and operation not in then:
            found[index] = kept.as_json()
    return found
