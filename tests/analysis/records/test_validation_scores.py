"""The scores agree with brute force over the joint distribution, and with their definitions."""

from math import inf, log

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.validation.worsening import ScoreChange
from tests.support import oracle
from tests.support.networks import random_network
from tests.support.records import simulated


def pairwise_auc(probabilities, occurred):
    gaps = probabilities[occurred][:, None] - probabilities[~occurred]
    return np.mean((gaps > 1e-11) + 0.5 * (abs(gaps) <= 1e-11))


@pytest.mark.parametrize("seed", range(8))
def test_every_score_agrees_with_brute_force(seed):
    network = random_network(seed, zeros=0.2 * (seed % 2))
    records, target = simulated(network, 80, seed, missing=0.3), network.order[seed % 5]
    if seed % 4 == 0:
        first, last = network.order[0], network.order[-1]
        table = np.random.default_rng(seed).dirichlet(np.ones(network[first].width * network[last].width))
        constraint = {"name": "R", "variables": [first, last], "table": table.tolist()}
        network = bk.integrate(network, [constraint], method="addnode").network
        assert network.observed
    others = [{name: outcome for name, outcome in record.items() if name != target} for record in records]
    expected = np.array([oracle.marginal(network, [target], evidence) for evidence in others])
    assert np.allclose(bk.score(network, records, target), expected, atol=1e-12)

    width, found = network[target].width, bk.validate(network, records, target)
    stated = np.array([network[target].index(record[target]) for record in records if target in record])
    expected = expected[[target in record for record in records]]
    of_stated, likeliest = expected[range(len(stated)), stated], expected.round(11).argmax(axis=1)
    assert found.log_loss == pytest.approx(-np.log(of_stated).mean())
    assert found.brier == pytest.approx(((expected - np.eye(width)[stated]) ** 2).sum(axis=1).mean())
    assert found.accuracy == pytest.approx((likeliest == stated).mean())
    assert found.confusion == [[((stated == i) & (likeliest == j)).sum() for j in range(width)] for i in range(width)]
    areas = [pairwise_auc(expected[:, i], stated == i) for i in range(width) if 0 < (stated == i).sum() < len(stated)]
    assert found.auc == (pytest.approx(np.mean(areas)) if areas else None)
    assert [each.probability for each in found.surprises] == pytest.approx(np.sort(of_stated)[:10])
    for i, curves in enumerate(found.curves):
        assert sum(each.cases * each.predicted for each in curves.calibration) == pytest.approx(expected[:, i].sum())
        assert sum(each.cases * each.observed for each in curves.calibration) == pytest.approx((stated == i).sum())
        assert not curves.roc or np.trapezoid(*np.transpose(curves.roc)[::-1]) == pytest.approx(curves.auc)


def test_a_weight_counts_as_so_many_copies():
    records = simulated(bk.example(), 40, missing=0.2)
    weighted = [record | {"NumCases": i % 4} for i, record in enumerate(records)]
    copied = [record for i, record in enumerate(records) for _ in range(i % 4)]
    found, expected = (bk.validate(bk.example(), each, "illness") for each in (weighted, copied))
    for name in ("cases", "log_loss", "brier", "accuracy", "auc", "baseline_log_loss"):
        assert getattr(found, name) == pytest.approx(getattr(expected, name))
    assert found.confusion == expected.confusion


def test_an_impossible_record_is_named_and_counted():
    odd = {"illness": "allergy", "fever": "high", "season": "winter"}
    records = [{"illness": "flu", "season": "winter"}, odd]
    with pytest.warns(UserWarning, match="1 record is impossible, at index 1"):
        assert np.isnan(bk.score(bk.example(), records, "season")).tolist() == [[False, False], [True, True]]
    with pytest.warns(UserWarning, match="1 record is impossible, at index 1"):
        by_others, by_target = (bk.validate(bk.example(), records, target) for target in ("season", "illness"))
    assert (by_others.cases, by_target.cases, by_target.log_loss) == (1, 2, inf)
    assert by_others.log_loss == pytest.approx(-log(bk.query(bk.example(), {"illness": "flu"})["season"]["winter"]))
    for found in (by_others, by_target):
        assert [(r.index, r.cause) for r in found.impossible] == [
            (1, "illness = allergy and fever = high cannot hold together.")
        ]


def test_what_cannot_be_validated_is_refused():
    with pytest.raises(bk.Error, match='No record states "illness"'):
        bk.validate(bk.example(), [{"fever": "high"}], "illness")
    with pytest.raises(bk.Error, match='No record states "illness"'):
        bk.validate(bk.example(), [], "illness")
    unanswered = bk.plan(bk.example(), [{"op": "reassess", "node": "season"}]).filled({})
    with pytest.raises(bk.Error, match="not assessed"):
        bk.score(unanswered, [{"fever": "high"}], "illness")


def test_a_decision_is_taken_as_the_record_states_it():
    nodes = [
        {"name": "treat", "kind": "decision", "outcomes": ["yes", "no"]},
        {"name": "cured", "outcomes": ["yes", "no"], "parents": ["treat"], "table": [0.9, 0.1, 0.3, 0.7]},
        {"name": "joy", "kind": "utility", "parents": ["cured"], "table": [1, 0]},
    ]
    diagram = bk.from_json({"format": "bayeskeep/1", "name": "trial", "nodes": nodes})
    assert np.allclose(bk.score(diagram, [{"treat": "no"}, {}], "cured"), [[0.3, 0.7], [0.6, 0.4]])


def test_a_score_that_counts_as_worse_shows_digits_that_differ():
    assert str(ScoreChange("", "log_loss", 0.0516, 0.0524, "worse")).endswith("goes from 0.0516 to 0.0524")
    assert ScoreChange("", "log_loss", 0.0516, 0.0517, "same").texts == ("0.052", "0.052")
