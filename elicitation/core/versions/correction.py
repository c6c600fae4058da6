"""Correcting an operation of a change request, so that the answers and confirmations that rest on it stay in use.

Those refer to nodes and outcomes by key, and a new one's key follows from its name. So a corrected operation records
the names that were first given, in `key` and `outcome_keys`, and its keys go on following from those.
"""

from collections.abc import Sequence

from elicitation.core.apply_operations import doing, in_order
from elicitation.core.operations import Operation, read_operations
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
    first = stated[0].with_keys_of(read[index])
    steps = [operations[index] if first == read[index] else first.as_json(), *replacement[1:]]
    return spliced(base, operations, index, index + 1, steps)


def spliced(base: Network, operations: Sequence[Json], start: int, stop: int, new: Sequence[Json]) -> list[Json]:
    """The operations with `new` in place of `operations[start:stop]`, and all the others meaning what they did.

    An operation's names, and the order of its numbers, are those that the operations done before it leave. So each
    that is done after the edited place is translated. That includes every `integrate`, wherever it stands.
    """
    read, found = read_operations(operations), list(operations)
    if later := [(at, op) for at, op in in_order(read) if at >= stop or (at < start and op.comes_last)]:
        source, target = _after(base, read[:stop]), _after(base, [*read[:start], *read_operations(new)])
        for at, operation in later:
            made = {key: old for key, old in target.lineage.made.items() if key not in source.lineage.made}
            translation = Translation(source.network, source, target.network, Lineage(made))
            if not operation.comes_last:
                with doing(source, at, operation):
                    operation.apply(source)
            with doing(target, at, operation):
                step = operation.translated(translation)
                if not step.comes_last:
                    step.apply(target)
            found[at] = found[at] if step == operation else step.as_json()
    return [*found[:start], *new, *found[stop:]]


def _after(base: Network, operations: Sequence[Operation]) -> WorkingCopy:
    """The working copy once these operations are done, leaving out those that come last."""
    working_copy = WorkingCopy(base)
    for index, operation in enumerate(operations):
        if not operation.comes_last:
            with doing(working_copy, index, operation):
                operation.apply(working_copy)
    return working_copy


def corrected_list(old: Sequence[Json], new: Sequence[Json]) -> list[Json]:
    """A whole new list of operations, in which each that stands in the place of one that is gone keeps its keys."""
    then, now, found = read_operations(old), read_operations(new), list(new)
    if len(then) != len(now):
        return found
    for index, (earlier, operation) in enumerate(zip(then, now, strict=True)):
        kept = operation.with_keys_of(earlier)
        if kept != operation and earlier not in now and operation not in then:
            found[index] = kept.as_json()
    return found
