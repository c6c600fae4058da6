"""Pools a panel's tables, each completed by estimates from its expert's own answers.

Experts with a tolerance answer different rows. Pooling only their answers would give one row the first expert's view
and the next row the second's. But an estimate says less than an answer. So, as in a random-effects meta-analysis, each
row is weighed by the inverse of its variance. An answer varies by the spread s between the experts, and an estimate
also by its error e. An estimate therefore has s² / (s² + e²) of its expert's weight.
"""

from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

import numpy as np

from elicitation.core.questions.answers import Answers, Questionnaire
from elicitation.core.questions.blocks import Form
from elicitation.core.questions.estimating.estimate import TOLERANCE, Estimates, OwnEstimates
from elicitation.core.questions.pooling import Expert, pool, total_variation


def pool_completed(
    questionnaire: Questionnaire,
    answers: Mapping[Expert, Answers],
    estimates: Mapping[Expert, OwnEstimates],
    weights: Mapping[Expert, float],
) -> Estimates:
    """The pooled numbers for each question that some expert's estimate goes into.

    A table's error is the weighted mean of the errors of the experts who estimated it, by their full weights. To
    discount an estimate moves the pool towards the other experts, so it does not make that error any smaller.
    """
    numbers, errors = dict[str, list[float]](), dict[str, float]()
    for name in dict.fromkeys(name for own in estimates.values() for name in own.errors):
        blocks = [block for block in questionnaire.blocks if block.node.name == name]
        ids = [key for block in blocks for key in block.ids]
        given = {expert: _among(ids, own) for expert, own in answers.items()}
        guessed = {expert: _among(ids, own.answers) for expert, own in estimates.items() if name in own.errors}
        if not (estimated := set[str]().union(*guessed.values())):
            continue
        spread = _spread(given, blocks[0].form)
        voices = {(expert, "answers"): (own, 1.0) for expert, own in given.items()}
        for expert, own in guessed.items():
            voices[expert, "estimates"] = own, spread**2 / (spread**2 + estimates[expert].row_errors[name] ** 2)
        pooled = pool(
            {voice: own for voice, (own, _) in voices.items()},
            {voice: weights[voice[0]] * share for voice, (_, share) in voices.items()},
        )
        numbers |= {key: each.numbers for key, each in pooled.items() if key in estimated}
        errors[name] = fmean([estimates[e].errors[name] for e in guessed], [weights[e] for e in guessed])
    return Estimates(numbers, errors)


def _among(ids: list[str], answers: Answers) -> Answers:
    return {key: answers[key] for key in ids if key in answers}


def _spread(answers: Mapping[Expert, Answers], form: Form) -> float:
    """The mean distance between two experts' answers to the same question of a table, measured as its error is.

    One more pair counts as `TOLERANCE` apart, since there may be none, and a few may agree by luck.
    """
    pairs = [pair for each in pool(answers).values() for pair in combinations(each.answers, 2)]
    if form is Form.UTILITY and pairs:
        extent = float(np.ptp([numbers for own in answers.values() for numbers in own.values()])) or 1
        return fmean([TOLERANCE, *(abs(a[0] - b[0]) / extent for a, b in pairs)])
    return fmean([TOLERANCE, *(total_variation(a, b) for a, b in pairs)])
