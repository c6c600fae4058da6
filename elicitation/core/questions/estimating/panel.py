"""Pools a panel's tables, each completed by estimates from its expert's own answers.

Experts with a tolerance answer different rows. Pooling only their answers would give one row the first expert's view
and the next row the second's. But an estimate says less than an answer. So, as in a random-effects meta-analysis, each
row is weighed by the inverse of its variance. An answer varies by the spread s between the experts, and an estimate
also by its error e. An estimate therefore has s² / (s² + e²) of its expert's weight.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

import numpy as np

from elicitation.core.questions.answers import Answers, Questionnaire
from elicitation.core.questions.blocks import Form
from elicitation.core.questions.estimating.estimate import TOLERANCE, Estimates, OwnEstimates
from elicitation.core.questions.pooling import Expert, pool, total_variation

SELECTION = 2
"""Pooling favours the estimates whose errors are said to be least, by luck too. So their errors count double."""


def pool_completed(
    questionnaire: Questionnaire,
    answers: Mapping[Expert, Answers],
    estimates: Mapping[Expert, OwnEstimates],
    weights: Mapping[Expert, float],
) -> Estimates:
    """The pooled numbers for each question that some expert's estimate goes into.

    A table's error is its likely distance from the pool of all that the experts would have said. It is the weighted
    mean of the errors of those who estimated it, or less where better known experts stand in for them.
    """
    numbers, errors = dict[str, list[float]](), dict[str, float]()
    for name in dict.fromkeys(name for own in estimates.values() for name in own.errors):
        blocks = [block for block in questionnaire.blocks if block.node.name == name]
        ids = [key for block in blocks for key in block.ids]
        given = {expert: _among(ids, own) for expert, own in answers.items()}
        guessed = {expert: _among(ids, own.answers) for expert, own in estimates.items() if name in own.errors}
        if not (estimated := set[str]().union(*guessed.values())):
            continue
        distances = _distances(given, blocks[0].form)
        # One more pair counts as `TOLERANCE` apart, since there may be none, and a few may agree by luck.
        spread = fmean([TOLERANCE, *(distance for each in distances.values() for distance in each)])
        shares = {expert: spread**2 / (spread**2 + estimates[expert].row_errors[name] ** 2) for expert in guessed}
        voices = {(expert, "answers"): (own, 1.0) for expert, own in given.items()}
        voices |= {(expert, "estimates"): (own, shares[expert]) for expert, own in guessed.items()}
        pooled = pool(
            {voice: own for voice, (own, _) in voices.items()},
            {voice: weights[voice[0]] * share for voice, (_, share) in voices.items()},
        )
        numbers |= {key: each.numbers for key, each in pooled.items() if key in estimated}
        own_errors = {expert: estimates[expert].errors[name] for expert in guessed}
        panels = Counter(tuple(e for e in weights if e in guessed or key in given.get(e, ())) for key in estimated)
        discounted = [_error_of_pool({e: weights[e] for e in panel}, shares, own_errors, distances) for panel in panels]
        errors[name] = min(
            fmean(own_errors.values(), [weights[e] for e in guessed]), fmean(discounted, list(panels.values()))
        )
    return Estimates(numbers, errors)


def _among(ids: list[str], answers: Answers) -> Answers:
    return {key: answers[key] for key in ids if key in answers}


def _error_of_pool(
    weights: Mapping[Expert, float],
    shares: Mapping[Expert, float],
    errors: Mapping[Expert, float],
    distances: Mapping[tuple[Expert, Expert], list[float]],
) -> float:
    """The error of a row in which the experts with these `weights` have a say. Only estimates have `shares`.

    By the triangle inequality it has two parts. Each estimate brings its error, by the weight that it keeps. The weight
    that it loses goes to the others, and brings their distance from its expert. For that distance, one more pair of
    answers counts as far apart as can be, so that a few that agree prove little.
    """
    kept = {expert: weight * shares.get(expert, 1) for expert, weight in weights.items()}
    error = 0.0
    for expert, own_error in errors.items():
        due, actual = weights[expert] / sum(weights.values()), kept[expert] / sum(kept.values())
        apart = fmean([1, *(distance for pair, each in distances.items() if expert in pair for distance in each)])
        error += actual * SELECTION * own_error + max(due - actual, 0) * apart
    return error


def _distances(answers: Mapping[Expert, Answers], form: Form) -> dict[tuple[Expert, Expert], list[float]]:
    """For each two experts, the distances between their answers to the same questions, measured as an error is."""
    pairs = {
        (one, other): [(numbers, answers[other][key]) for key, numbers in answers[one].items() if key in answers[other]]
        for one, other in combinations(answers, 2)
    }
    if form is Form.UTILITY and any(pairs.values()):
        extent = float(np.ptp([numbers for own in answers.values() for numbers in own.values()])) or 1
        return {experts: [abs(a[0] - b[0]) / extent for a, b in each] for experts, each in pairs.items()}
    return {experts: [total_variation(a, b) for a, b in each] for experts, each in pairs.items()}
