"""Trying a change on some evidence, with the answers before and after it side by side."""

from collections.abc import Sequence

from bayeskeep.library.values import AnyNetwork, as_network
from elicitation.core.comparison.side_by_side import SideBySide, Trial
from elicitation.core.plan import Plan
from elicitation.core.provisional import completed, open_tables, provisional_network
from elicitation.core.questions.answers import Answers
from networks.core.diff import lineage_between
from networks.core.inference import Evidence


def side_by_side(
    before: AnyNetwork, after: AnyNetwork, evidence: Evidence | None = None, order: Sequence[str] | None = None
) -> Trial:
    """Put the same evidence to two versions of a network, following renames, splits and merges.

    `evidence` and `order` are as in `query`, in the names of `after`, or of `before` for what `after` does not have.

    Returns
    -------
    `before` and `after` each have that version's `probabilities`, `expected_utility` and `evidence`, or else a
    `refusal`, as when the evidence is impossible in it. `nodes` matches up their outcomes, the greatest `distance`
    first. `notes` tells of findings that could not be put to both alike.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> edit = {"op": "set_rows", "node": "season", "rows": [{"numbers": [0.8, 0.2]}]}
    >>> trial = bk.side_by_side(bk.example(), bk.plan(bk.example(), [edit]).apply({}), {"fever": "high"})
    >>> [round(side.probabilities["illness"]["flu"], 2) for side in (trial.before, trial.after)]
    [0.83, 0.87]
    """
    before, after = as_network(before), as_network(after)
    return SideBySide(before, after, lineage_between(before, after), evidence, order).trial()


def try_change(
    plan: Plan, evidence: Evidence | None = None, answers: Answers | None = None, order: Sequence[str] | None = None
) -> Trial:
    """Try a planned change on some evidence, with the `answers` that there are so far.

    The other questions are estimated, and the result is refitted to any constraints. It is as from `side_by_side`,
    and its `after.provisional` names the tables that still have open questions.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever", "given": {"illness": "flu"}}])
    >>> bk.try_change(plan, {"fever": "high"}).after.provisional
    ['fever']
    >>> trial = bk.try_change(plan, {"fever": "high"}, {plan.questions[0].id: [0.4, 0.4]})
    >>> trial.after.provisional, round(trial.after.probabilities["illness"]["flu"], 2)
    ([], 0.62)
    """
    answers = answers or {}
    after = provisional_network(plan, completed(plan, answers))
    lineage = lineage_between(plan.base, after, [plan.working_copy.lineage])
    return SideBySide(plan.base, after, lineage, evidence, order, open_tables(plan, answers)).trial()
