"""In a panel an estimate counts for less than an answer, by how uncertain it is beside the experts' differences."""

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.questions.estimating.estimate import OwnEstimates
from elicitation.core.questions.estimating.panel import pool_completed
from networks.core.network import Network
from tests.support.diagrams import utility
from tests.support.estimating import REASSESS, habitat, true_answer
from tests.support.networks import node


def test_the_pool_is_the_least_squares_fit_with_inverse_variance_weights():
    plan = bk.plan(habitat(causes=1), [REASSESS])
    first, second, third, _ = (question.id for question in plan.questions)
    answers = {"a": {first: [0.2], second: [0.3]}, "b": {first: [0.35]}}
    estimates = {
        "a": OwnEstimates({third: [0.4]}, {"risk": 0.02}, {"risk": 0.05}),
        "b": OwnEstimates({second: [0.8], third: [0.9]}, {"risk": 0.1}, {"risk": 0.2}),
    }
    pooled = pool_completed(plan.questionnaire, answers, estimates, {"a": 1, "b": 3})
    spread, tried = (0.05 + 0.15) / 2, np.linspace(0, 1, 100_001)
    for key, own, error, other in ((second, 0.3, 0, 0.8), (third, 0.4, 0.05, 0.9)):
        loss = (tried - own) ** 2 / (spread**2 + error**2) + 3 * (tried - other) ** 2 / (spread**2 + 0.2**2)
        assert pooled.answers[key] == pytest.approx([tried[loss.argmin()]], abs=1e-5)
    assert first not in pooled.answers
    assert pooled.errors == {"risk": pytest.approx(0.08)}


def test_three_answers_hardly_move_the_rows_that_another_expert_gave():
    plan = bk.plan(truth := habitat(), [REASSESS])
    every = {question.id: true_answer(truth, question) for question in plan.questions}
    few = {}
    for _ in range(3):
        key = plan.next(few)[0].id
        few[key] = every[key]
    own = plan.estimate(few).finished(1)
    assert own.row_errors["risk"] == pytest.approx(own.errors["risk"] * 64 / 61)
    pooled = pool_completed(plan.questionnaire, {1: every, 2: few}, {2: own}, {1: 1, 2: 1})
    alone, together = (sum(abs(n[0] - every[key][0]) for key, n in each.answers.items()) for each in (own, pooled))
    assert together < 0.02 * alone


def test_an_expert_who_gave_every_row_stands_in_for_one_who_is_little_known():
    plan = bk.plan(habitat(), [REASSESS])
    every = {question.id: [0.2] for question in plan.questions}

    def error(shared, said=0.2, weight=1, known=every):
        few = dict.fromkeys(list(every)[:shared], (said,))
        vague = OwnEstimates({key: [0.5] for key in every if key not in few}, {"risk": 0.6}, {"risk": 0.6})
        return pool_completed(plan.questionnaire, {1: known, 2: few}, {2: vague}, {1: weight, 2: 1}).errors["risk"]

    # Half of the weight is due to the second expert, who is taken to be (1 + 3 * 0) / 4 away from the first.
    assert error(3) == pytest.approx(0.5 / 4, abs=0.002)
    assert error(8) < error(3) < error(3, said=0.4)
    assert error(3, weight=100) < 0.01
    assert error(3, said=0.4, weight=0.01) == pytest.approx(0.6)
    assert error(3, known=dict(list(every.items())[:4])) == pytest.approx(0.6)


def test_the_discount_of_a_utility_does_not_depend_on_its_unit():
    def pooled(scale, zero):
        network = Network.of("farm", [node("rain", "no yes", [0.5, 0.5]), utility("crop", [0, 0], ["rain"])])
        plan = bk.plan(network, [{"op": "reassess", "node": "crop"}])
        dry, wet = (question.id for question in plan.questions)
        answers = {1: {dry: [zero], wet: [zero + 10 * scale]}, 2: {dry: [zero + 2 * scale]}}
        estimates = {2: OwnEstimates({wet: [zero + 5 * scale]}, {"crop": 0.1}, {"crop": 0.2})}
        return (pool_completed(plan.questionnaire, answers, estimates, {1: 1, 2: 1}).answers[wet][0] - zero) / scale

    assert 7.5 < pooled(1, 0) == pytest.approx(pooled(100, 5000))
