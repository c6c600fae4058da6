"""Compares the scores of two versions on the same records, and says what has become worse."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isclose, isinf

from analysis.core.validation.totals import Scores, TargetScores
from groundwork.wording import counted
from networks.core.number_text import distinguishable_texts

NOTICEABLE = 0.01
"""A loss has to rise by this share of itself, or by this much outright, to count as worse."""


@dataclass(frozen=True)
class ScoreChange:
    """One score before and after a change."""

    of: str
    """The target's title, or "" for whole records."""
    score: str
    """`impossible`, `log_loss`, `brier`, `accuracy` or `auc`."""
    before: float | None
    after: float | None
    verdict: str
    """`worse`, `better`, `same`, or `incomparable` where the versions tell different values apart or predict different
    records, or where one has learned from more of the records, or from others besides them."""

    @property
    def texts(self) -> tuple[str, str]:
        """The score before and after, with enough digits to show a difference that counts."""
        if self.verdict in ("worse", "better"):
            return distinguishable_texts(self.before, self.after, score_text)
        return score_text(self.before), score_text(self.after)

    def __str__(self) -> str:
        if self.score == "impossible":
            more = int((self.after or 0) - (self.before or 0))
            return f"{counted(more, 'more record is', 'more records are')} impossible"
        subject = f'"{self.of}"' if self.of else "whole records"
        return f"the {self.title} of {subject} goes from {' to '.join(self.texts)}"

    @property
    def title(self) -> str:
        return TITLES[self.score]


TITLES = {
    "impossible": "impossible records",
    "log_loss": "log loss",
    "brier": "Brier score",
    "accuracy": "accuracy",
    "auc": "AUC",
}


def score_text(score: float | None) -> str:
    if score is None:
        return "–"
    return "∞" if isinf(score) else f"{score:.2g}" if 0 < score < 0.01 else f"{score:,.3f}"


def score_changes(
    before: Scores, after: Scores, pairs: list[tuple[str, str]], learned_alike: bool = True
) -> list[ScoreChange]:
    """`pairs` has each target's name before and after. `learned_alike` versions have learned from the same sets."""
    then, now = ({each.target: each for each in scores.targets} for scores in (before, after))
    more = after.impossible - before.impossible
    verdict = "worse" if more > 0 else "better" if more else "same"
    # A mean over fewer records, without the worst ones, says nothing.
    comparable = before.distinct_values == after.distinct_values and not more
    changes = [
        *(change for old, new in pairs for change in _of_target(then[old], now[new])),
        _change("", "log_loss", before.log_loss, after.log_loss, comparable),
    ]
    if before.learned_share != after.learned_share:
        # The version that has learned from more of the records is bound to win, so only its defeat says anything.
        defeat = "worse" if after.learned_share > before.learned_share else "better"
        changes = [each if each.verdict == defeat else replace(each, verdict="incomparable") for each in changes]
    elif before.is_learned and not learned_alike:
        # Further records pull the tables away from those learned earlier, even as the network improves.
        changes = [replace(each, verdict="incomparable") for each in changes]
    return [*changes, ScoreChange("", "impossible", before.impossible, after.impossible, verdict)]


def worsenings(changes: list[ScoreChange]) -> list[ScoreChange]:
    """What a reviewer should be told, the weightiest first.

    Accuracy and AUC are left out. They jump when one record crosses a threshold, even as the probabilities improve.
    """
    worse = [change for change in changes if change.verdict == "worse" and change.score not in ("accuracy", "auc")]
    return sorted(worse, key=lambda change: list(TITLES).index(change.score))


def _of_target(before: TargetScores, after: TargetScores) -> Iterator[ScoreChange]:
    then, now = (sum(each.cases > 0 for each in scores.curves) for scores in (before, after))
    comparable = then == now and isclose(before.cases, after.cases)  # An impossible record may have no prediction.
    for score in ("log_loss", "brier", "accuracy", "auc"):
        yield _change(after.label, score, getattr(before, score), getattr(after, score), comparable)


def _change(of: str, score: str, before: float | None, after: float | None, comparable: bool) -> ScoreChange:
    if before is None or after is None or not comparable:
        verdict = "incomparable"
    elif max(before, after) <= (lower := min(before, after)) + NOTICEABLE * min(lower, 1) + 1e-9:
        verdict = "same"
    else:
        verdict = "worse" if (after > before) == (score in ("log_loss", "brier")) else "better"
    return ScoreChange(of, score, before, after, verdict)
