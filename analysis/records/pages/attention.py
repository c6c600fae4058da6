"""Words what a change does to the scores of the records, in one sentence for the top of its review."""

from collections.abc import Sequence
from typing import NamedTuple

from analysis.records.services.comparison import SetComparison
from groundwork.wording import counted


class Remark(NamedTuple):
    words: str
    tone: str


def remark_on(compared: Sequence[SetComparison]) -> Remark | None:
    """None if no score is noticeably worse, and none is missing."""
    if any(each.is_pending for each in compared):
        return Remark("The records are still being scored.", "info")
    if worse := [each for each in compared if each.worse]:
        others = f" {counted(len(worse) - 1, 'other set does', 'other sets do')} too." if len(worse) > 1 else ""
        return Remark(f'The records "{worse[0].name}" score worse: {worse[0].worse[0]}.{others}', "warning")
    if refused := [each for each in compared if each.refusal]:
        return Remark(f'The records "{refused[0].name}" have no scores to show.', "warning")
    return None
