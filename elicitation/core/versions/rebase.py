"""Rebases a change request: rewrites its operations for a newer version than the one that they were written for.

Most pairs of changes simply compose. Two kinds do not. An operation may need something that is gone: that is an
*obstacle*, and the operation cannot go along. Or both sides set the same thing: that is an *overlap*, and the
request can go along only if somebody agrees to overrule the newer version.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from elicitation.core.apply_operations import check_constraints, doing, in_order
from elicitation.core.operations import read_operations
from elicitation.core.operations.base import Claim, ClaimedRows
from elicitation.core.operations.translation import Translation
from elicitation.core.plan import Plan
from elicitation.core.versions.overlaps import overlaps
from elicitation.core.working_copy import WorkingCopy
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.diff import lineage_between
from networks.core.lineage import Lineage
from networks.core.network import Network


@dataclass(frozen=True)
class Rebased:
    operations: list[Json]
    """Of no use if there are obstacles."""
    obstacles: list[str]
    overlaps: list[str]
    """Looked for only if there are no obstacles."""


def rebase(
    operations: Sequence[Json],
    old: Network,
    new: Network,
    lineages: Iterable[Lineage] | None = None,
    answered: Iterable[str] = (),
) -> Rebased:
    """Translate operations from `old` to `new`, by doing them to both networks side by side.

    `lineages` are those of the changes that led from `old` to `new`, and by default the ones that `new` remembers.
    `answered` has the keys of the tables that experts are giving in full: see `tables_answered_in_full`.
    """
    lineage = lineage_between(old, new, lineages)
    source, target = WorkingCopy(old, beside=new), WorkingCopy(new, beside=old)
    claims: list[Claim] = [ClaimedRows(key) for key in answered]
    rebased, obstacles = list(operations), []
    for index, operation in in_order(read_operations(operations)):
        translation = Translation(source.network, source, target.network, lineage)
        with doing(source, index, operation):
            operation.apply(source)
        try:
            with doing(target, index, operation):
                translated = operation.translated(translation)
                claims += translated.claims(target)
                translated.apply(target)
            rebased[index] = translated.as_json()
        except Error as error:
            obstacles.append(str(error))
            target.network = translation.target
    if obstacles:
        return Rebased(rebased, obstacles, [])
    try:
        check_constraints(target)
    except Error as error:
        return Rebased(rebased, [str(error)], [])
    return Rebased(rebased, [], overlaps(old, new, lineage, target, claims))


def tables_answered_in_full(plan: Plan, answered: Iterable[str] | None) -> set[str]:
    """The keys of the tables that keep none of their old numbers, and to which one of the `answered` ids belongs.

    With None, every question counts as answered.
    """
    ids = None if answered is None else set(answered)
    worksheets = (
        worksheet for worksheet in plan.worksheets.values() if worksheet.in_full and not worksheet.table.is_new
    )
    return {
        worksheet.node.key
        for worksheet in worksheets
        if any(ids is None or not ids.isdisjoint(block.ids) for block in worksheet.blocks)
    }
