"""What review and history do, for networks that a program keeps itself. Nodes are matched by their hidden keys."""

from collections.abc import Sequence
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
    """What differs, in sentences, and what that does to the marginals and to the best policy."""
    return consequences(as_network(before), as_network(after))


def operations_between(before: AnyNetwork, after: AnyNetwork) -> Operations:
    """The operations that make `after` of `before`, and ask nothing. A revert is these, the other way round."""
    return elicitation.core.versions.operations_between.operations_between(as_network(before), as_network(after))


def edits_in(path: AnyPath, network: AnyNetwork, encoding: str | None = None) -> Operations:
    """The operations that do to `network` what somebody has done to its export."""
    return operations_in(read_with_report(path, encoding), as_network(network))


def rebase(
    operations: Sequence[Any],
    old: AnyNetwork,
    new: AnyNetwork,
    confirmations: Sequence[Any] = (),
    answers: Answers | None = None,
) -> Rebased:
    """Operations that were written for `old`, said for `new`, with any `.obstacles` and `.overlaps`.

    Give the request's `confirmations` and `answers` too, so that a table that was answered in full counts as replaced.
    """
    old, new = as_network(old), as_network(new)
    answered = tables_answered_in_full(plan(old, operations, confirmations), answers) if answers else ()
    return elicitation.core.versions.rebase.rebase(operations, old, new, answered=answered)
