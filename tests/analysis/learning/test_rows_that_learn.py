"""Which rows learn, how much, and what they are marked with."""

from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from analysis.core.learning.cross_validation import fold_weights
from networks.core.origins import Origin, origins_of
from tests.support.diagrams import umbrella
from tests.support.networks import garden
from tests.support.operations import op
from tests.support.records import simulated
from tests.support.rules import RULES, pond


def test_only_rows_that_records_reach_are_learned_and_gain_experience():
    learned = bk.learn(garden(), [{"season": "dry", "rain": "light"}] * 5, experience=20)
    np.testing.assert_allclose(learned["rain"].rows[0], np.array([16, 8, 1]) / 25)
    assert learned["rain"].rows[1].tolist() == garden()["rain"].rows[1].tolist()
    assert origins_of(learned["rain"].origins).tolist() == [[Origin.LEARNED] * 3, [Origin.IMPORTED] * 3]
    assert learned["rain"].experience.tolist() == [25, 0]
    assert learned["wet"].has_table_of(garden()["wet"])


def test_two_batches_add_up_and_the_same_records_are_refused_in_any_order():
    records = simulated(garden(), 200)
    first = bk.learn(garden(), records[:80])
    both, once = bk.learn(first, records[80:]), bk.learn(garden(), records)
    for node in once:
        np.testing.assert_allclose(both[node.name].table, node.table)
        np.testing.assert_allclose(both[node.name].experience, node.experience)
    with pytest.raises(bk.Error, match="already learned"):
        bk.learn(both, records[:80][::-1])


def test_a_record_that_a_zero_rules_out_is_named_and_teaches_nothing():
    records = [{"season": "dry"}, {"season": "wet", "rain": "none", "sprinkler": "off", "wet": "yes"}]
    with pytest.warns(UserWarning, match="1 record is impossible, at index 1"):
        learned = bk.learn(garden(), records)
    np.testing.assert_allclose(learned["season"].rows, [[7 / 11, 4 / 11]])


def test_rules_stay_unless_their_nodes_are_named():
    network = bk.plan(pond(), [RULES["best"]]).apply({})
    records = simulated(network, 50, missing=0.1)
    kept = bk.learn(network, records)["habitat"]
    assert kept.generator
    assert kept.has_table_of(network["habitat"])
    learned = bk.learn(network, records, nodes=["habitat"])
    assert [node.name for node in network if not learned[node.name].has_table_of(node)] == ["habitat"]
    assert not learned["habitat"].generator


def test_a_diagram_learns_its_chances_alone():
    diagram = umbrella()
    chance, decision = (next(node for node in diagram if node.kind == kind) for kind in ("chance", "decision"))
    learned = bk.learn(diagram, [{chance.name: chance.outcomes[0], decision.name: decision.outcomes[0]}] * 10)
    assert learned[chance.name].table.flat[0] == pytest.approx((chance.table.flat[0] + 1) / 2)
    assert all(learned[node.name] is node for node in diagram if node.kind != "chance")
    with pytest.raises(bk.Error, match="only chance nodes learn"):
        bk.learn(diagram, [{chance.name: chance.outcomes[0]}], nodes=[decision.name])


def test_a_filler_gives_way_only_to_a_whole_case():
    rain = garden()["rain"]
    blank = replace(rain, table=np.full((2, 3), 1 / 3), origins=np.full((2, 3), Origin.NOT_ASSESSED))
    network = garden().with_nodes([blank])
    learned = bk.learn(network, [{"season": "dry", "rain": "none"}] * 3 + [{"rain": "heavy"}], experience=3)
    assert learned["rain"].unassessed_rows.tolist() == [1]
    assert learned["rain"].rows[1].tolist() == [1 / 3] * 3
    with pytest.raises(bk.Error, match="not assessed"):
        bk.learn(network, [{"wet": "yes"}])


def test_a_plan_learns_after_its_other_operations_from_records_in_the_old_names():
    operations = [op("learn", records="visits"), op("rename_node", node="season", to="time")]
    plan = bk.plan(garden(), operations, records={"visits": [{"season": "dry"}] * 10})
    np.testing.assert_allclose(plan.apply({})["time"].rows, [[0.8, 0.2]])
    with pytest.raises(bk.Error, match='lacks the records "visits"'):
        bk.plan(garden(), operations).apply({})


def test_cross_validation_predicts_each_fold_from_the_others_alone():
    records = simulated(garden(), 30)
    losses = []
    for held_out in fold_weights(np.ones(30), 3) > 0:
        trained = bk.learn(garden(), [record for record, out in zip(records, held_out, strict=True) if not out])
        rest = [record for record, out in zip(records, held_out, strict=True) if out]
        losses.append(bk.validate(trained, rest, "rain").log_loss)
    assert bk.cross_validate(garden(), records, "rain", folds=3).log_loss == pytest.approx(np.mean(losses))
    with pytest.warns(UserWarning, match="flatter"):
        assert bk.validate(bk.learn(garden(), records), records, "rain").log_loss < np.mean(losses)


def test_a_study_is_weighed_against_the_experience_that_learning_left():
    learned = bk.learn(garden(), [{"season": "dry"}] * 54 + [{"season": "wet"}] * 36)
    study = {"name": "Survey", "variables": ["season"], "table": [0.2, 0.8], "n": 100}
    assert bk.query(bk.integrate(learned, [study]).network)["season"]["dry"] == pytest.approx(0.4, abs=1e-6)


def test_a_record_without_a_decision_teaches_only_what_does_not_follow_it():
    yes_no = ["yes", "no"]
    nodes = [
        {"name": "sign", "outcomes": yes_no, "parents": [], "table": [0.5, 0.5]},
        {"name": "treat", "kind": "decision", "outcomes": yes_no, "parents": ["sign"]},
        {"name": "well", "outcomes": yes_no, "parents": ["treat"], "table": [0.9, 0.1, 0.1, 0.9]},
    ]
    diagram = bk.from_json({"format": "bayeskeep/1", "name": "ward", "nodes": nodes})
    records = [{"sign": "yes", "well": "yes"}] * 80 + [{"sign": "no", "treat": "yes", "well": "no"}] * 10
    with pytest.warns(UserWarning, match='Records without the decision "treat" taught nothing about what follows'):
        learned = bk.learn(diagram, records)
    np.testing.assert_allclose(learned["sign"].rows, [[0.85, 0.15]])
    np.testing.assert_allclose(learned["well"].rows, [[0.45, 0.55], [0.1, 0.9]])
