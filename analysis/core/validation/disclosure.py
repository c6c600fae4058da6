"""The rule for which totals may be shown to those who may not see records. A total of a few records gives them away."""

from analysis.core.validation.curves import FEWEST_RECORDS
from analysis.core.validation.totals import Scores


def why_withheld(scores: Scores) -> str:
    """Why viewers and reports may not have these totals, or "" if they may.

    Rows of the file count as well as cases, since a row with a large weight may be one person of a survey.
    """
    possible = scores.records - scores.impossible
    few = [
        each.label
        for each in scores.targets
        if each.cases and min(each.cases, possible - each.unstated) < FEWEST_RECORDS
    ]
    if possible >= FEWEST_RECORDS and not few:
        return ""
    which = "can be scored" if possible < FEWEST_RECORDS else f'state "{few[0]}"'
    return (
        f"Fewer than {FEWEST_RECORDS} of the records {which}, and totals of so few would give them away. "
        "They are shown only to those who may see the records."
    )
