"""What review and history do, for networks that a program keeps itself. Nodes are matched by their hidden keys."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import elicitation.core.versions.operations_between
import elicitation.core.versions.rebase
from bayeskeep.library.changes import plan
from bayeskeep.library.files import AnyPath, read_with_report
from bayeskeep.library.values import AnyNetwork, as_network
from elicitation.core.comparison.consequences import Consequences, consequences
from elicitation.core.questions.answers import Answers
from elicitation.core.versions.rebase import Rebased, tables_answered_in_full
from elicitation.core.versions.returned_file import operations_in

Operations = list[dict[str, Any]]


def compare(before: AnyNetwork, after: AnyNetwork) -> Consequences:
    """Describe how two networks differ and what follows from that, as the review page does.

    The result's `shifts` are the cases that change most, largest first. Each has its `evidence`, `node` and `outcome`,
    in the names of `after`, and that probability `before` and `after`. `impossible` lists what was possible and no
    longer is. It also has a `summary` in sentences, the `marginals` that move most, the `moved_answers` that a fit has
    taken away from what an expert said, and for an influence diagram the changes to the best `policy`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> renamed = bk.plan(bk.example(), [{"op": "rename_node", "node": "fever", "to": "temperature"}]).apply({})
    >>> bk.compare(bk.example(), renamed).summary
    ['Renames "fever" to "temperature".']
    >>> law = {"name": "Law", "variables": ["vaccinated"], "given": ["season"], "table": [1, 0, None, None]}
    >>> found = bk.compare(bk.example(), bk.integrate(bk.example(), [law]).network)
    >>> [(lost.label, lost.given) for lost in found.impossible]
    [('Vaccinated against flu = no', ['Season = winter'])]
    >>> shift = found.shifts[0]
    >>> shift.node, shift.outcome, shift.evidence, round(shift.before, 2), round(shift.after, 2)
    ('vaccinated', 'yes', {'season': 'winter', 'illness': 'flu'}, 0.16, 1.0)
    """
    return consequences(as_network(before), as_network(after))


def operations_between(before: AnyNetwork, after: AnyNetwork) -> Operations:
    """Find operations that turn `before` into `after`, and that need no answers from an expert.

    To revert a change, take the operations from the newer network to the older.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> renamed = bk.plan(bk.example(), [{"op": "rename_node", "node": "fever", "to": "temperature"}]).apply({})
    >>> bk.operations_between(renamed, bk.example())
    [{'op': 'rename_node', 'node': 'temperature', 'to': 'fever'}]
    """
    return elicitation.core.versions.operations_between.operations_between(as_network(before), as_network(after))


def edits_in(path: AnyPath, network: AnyNetwork, encoding: str | None = None) -> Operations:
    """Find what somebody has edited in an exported file, as operations on the network that it was exported from.

    What other tools do by themselves when they save, such as rounding numbers or reordering parents, is no edit.
    An edit to a row that was fitted to a study moves the source's row in the same ratios. `encoding` is as in `read`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> from pathlib import Path
    >>> bk.write(bk.example(), path := Path("clinic.net"))
    >>> _ = path.write_text(path.read_text().replace("0.35 0.65", "0.5 0.5"))
    >>> [(edit["op"], edit["node"]) for edit in bk.edits_in(path, bk.example())]
    [('set_rows', 'vaccinated')]
    """
    return operations_in(read_with_report(path, encoding), as_network(network))


def rebase(
    operations: Sequence[Any],
    old: AnyNetwork,
    new: AnyNetwork,
    confirmations: Sequence[Any] = (),
    answers: Answers | None = None,
    merged: Sequence[Sequence[Any]] = (),
) -> Rebased:
    """Rewrite operations that were written for the network `old`, so that they do the same to the network `new`.

    A table that the operations leave to be assessed in full counts as replaced. Give the request's `confirmations` if
    they keep some of its numbers, and its `answers` to count only the tables that have some.

    A network from `Plan.apply` remembers which outcomes were split or merged, and a file does not. If `new` was read
    from a file, give `merged`: the operations of each change that led to it from `old`, oldest first.

    Returns
    -------
    The rewritten `operations`, and two lists of sentences. `obstacles` says which operations cannot be done to `new`,
    and if there are any, the operations are of no use. `overlaps` says what the operations would replace although
    `new` has changed it.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> old = bk.example()
    >>> new = bk.plan(old, [{"op": "rename_node", "node": "fever", "to": "temperature"}]).apply({})
    >>> rebased = bk.rebase([{"op": "reassess", "node": "fever"}], old, new)
    >>> rebased.operations, rebased.obstacles, rebased.overlaps
    ([{'op': 'reassess', 'node': 'temperature'}], [], [])
    """
    old, new = as_network(old), as_network(new)
    answered = tables_answered_in_full(plan(old, operations, confirmations), answers)
    replayed = reduce(lambda network, change: plan(network, change).working_copy.network, merged, old.source)
    lineages = replayed.lineages[len(old.source.lineages) :] if merged else None
    return elicitation.core.versions.rebase.rebase(operations, old, new, lineages, answered)
