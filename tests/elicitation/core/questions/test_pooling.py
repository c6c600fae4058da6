import pytest

from elicitation.core.questions.blocks import Form
from elicitation.core.questions.pooling import pool
from groundwork.errors import Error

ANSWERS = {"first": {"q": [0.1, 0.2], "r": [0.3]}, "second": {"q": [0.5, 0.2]}, "third": {"q": [0.1, 0.2], "s": [1]}}


def test_the_pool_is_the_weighted_mean_of_those_who_answered():
    pooled = pool(ANSWERS, {"second": 3, "third": 0})
    assert {id: found.numbers for id, found in pooled.items()} == {"q": [pytest.approx(0.4), 0.2], "r": [0.3]}


def test_disagreement_counts_the_remainder():
    pooled = pool(ANSWERS)
    assert pooled["q"].disagreement(Form.ROW) == pytest.approx(0.4)
    assert pooled["r"].disagreement(Form.ROW) == 0


def test_disagreement_on_a_utility_is_relative():
    assert pool({1: {"q": [300]}, 2: {"q": [100]}})["q"].disagreement(Form.UTILITY) == 0.5


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), True])
def test_a_bad_weight_is_refused(weight):
    with pytest.raises(Error, match="The weight of second"):
        pool(ANSWERS, {"second": weight})
