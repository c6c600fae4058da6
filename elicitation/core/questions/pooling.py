"""Pools several experts' answers by the linear opinion pool: the weighted mean of those who answered each question."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from math import fsum, isfinite
from typing import NamedTuple, TypeVar

from elicitation.core.questions.answers import Answers
from elicitation.core.questions.blocks import Form
from groundwork.errors import Error

Expert = TypeVar("Expert", bound=Hashable)


class Pooled(NamedTuple):
    numbers: list[float]
    answers: list[Sequence[float]]
    """Of the experts who answered, and whose weight is above zero."""

    def disagreement(self, form: Form) -> float:
        """The distance between the two answers that are furthest apart, from 0 to 1.

        For probabilities it is their total variation distance: the most that they differ on any event. For a utility,
        which has no scale of its own, it is their difference over the sum of their sizes.
        """
        distance = _relative_difference if form == Form.UTILITY else total_variation
        return max((distance(a, b) for a, b in combinations(self.answers, 2)), default=0.0)


def pool(answers: Mapping[Expert, Answers], weights: Mapping[Expert, float] | None = None) -> dict[str, Pooled]:
    """The pooled answer for each question's id.

    The answers must be valid ones to the same plan. An expert with no stated weight has 1.
    """
    given: dict[str, list[tuple[float, Sequence[float]]]] = defaultdict(list)
    for expert, own in answers.items():
        weight = (weights or {}).get(expert, 1.0)
        if isinstance(weight, bool) or not isfinite(weight) or weight < 0:
            raise Error(f"The weight of {expert} is {weight}, and should be a number of at least 0.")
        for id, numbers in own.items() if weight else ():
            given[id].append((weight, numbers))
    return {id: _pooled(*zip(*weighted, strict=True)) for id, weighted in given.items()}


def _pooled(weights: Sequence[float], answers: Sequence[Sequence[float]]) -> Pooled:
    total = fsum(weights)
    numbers = [
        # What all agree on stays exactly as it was given.
        column[0] if len(set(column)) == 1 else fsum(w / total * n for w, n in zip(weights, column, strict=True))
        for column in zip(*answers, strict=True)
    ]
    return Pooled(numbers, list(answers))


def total_variation(a: Sequence[float], b: Sequence[float]) -> float:
    differences = [x - y for x, y in zip(a, b, strict=True)]
    return (fsum(map(abs, differences)) + abs(fsum(differences))) / 2  # the second term is the remainder's


def _relative_difference(a: Sequence[float], b: Sequence[float]) -> float:
    return abs(a[0] - b[0]) / (abs(a[0]) + abs(b[0])) if a[0] != b[0] else 0.0
