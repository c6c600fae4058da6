import json

import numpy as np
import pytest

import bayeskeep as bk
from integration.core.reporting.report import compare, report
from networks.core.constraint_json import read_constraints
from tests.integration.core.cases import apart, diagnosis, on
from tests.support import oracle
from tests.support.networks import garden, node

POSTER = [
    on("season sprinkler", [0.3, 0.2, 0.05, 0.45], "R1"),
    on("wind slippery", [0.16, 0.24, 0.04, 0.56], "R2"),
    on("wet", [0.55, 0.45], "R3"),
]


def windy():
    return garden().with_nodes([node("wind", "yes no", [0.4, 0.6])])


def as_json(value):
    return json.loads(json.dumps(value, allow_nan=False))


def test_the_posters_pattern():
    rows = {row["method"]: row for row in as_json(compare(windy(), read_constraints(windy(), POSTER)))}
    assert 'did not meet "R1" and "R2"' in rows.pop("eipfp")["failure"]
    smooth = rows.pop("eipfp-smooth")
    assert (smooth["added_nodes"], smooth["met"]) == (0, False)
    assert smooth["i_aggregate"] > 0.01
    assert [row["added_nodes"] for row in rows.values()] == [2, 1, 1, 3]
    for row in rows.values():
        assert row["i_aggregate"] < 1e-9
        assert smooth["i_divergence"] < rows["addnode"]["i_divergence"] <= row["i_divergence"]


def test_the_i_aggregate_is_scored_against_the_stated_constraints():
    result = bk.integrate(windy(), POSTER, "eipfp-smooth")
    each = [
        oracle.divergence(np.array(c["table"]), oracle.marginal(result.network, c["variables"]).ravel()) for c in POSTER
    ]
    assert result.i_aggregate == pytest.approx(np.mean(each))


def test_a_report_has_the_numbers_and_the_reasons():
    result = bk.integrate(windy(), POSTER)
    shown = as_json(report(result))
    assert shown["incident"]["inconsistent"] == ["R1", "R2"]
    assert shown["incident"]["dependencies"][0]["a"] == "season"
    assert {
        "name": "constraint_R1",
        "parents": ["season", "sprinkler"],
        "reasons": {"R1": shown["incident"]["dependencies"][0]["sentence"]},
    } in shown["added_nodes"]
    assert "wet" in shown["changed_tables"]
    assert len(shown["history"]) == shown["iterations"] > 1
    assert shown["minimum"] == pytest.approx(bk.integrate(windy(), POSTER, "addnode").i_divergence)
    assert shown["above_minimum"] == pytest.approx(result.i_divergence - shown["minimum"])
    assert shown["constraints"][0]["cells"][0] == {
        "outcomes": {"season": "dry", "sprinkler": "on"},
        "before": pytest.approx(0.15),
        "target": 0.3,
        "after": pytest.approx(0.3, abs=1e-6),
    }


def test_a_report_says_when_another_constraint_has_moved_a_condition():
    sensitivity = on("first", [0.7, 0.3, None, None], given="disease")
    (alone,) = as_json(report(bk.integrate(diagnosis(), [sensitivity])))["constraints"]
    assert alone["moved_conditions"] == []
    assert alone["cells"][2]["target"] is None
    result = bk.integrate(diagnosis(), [sensitivity, on("disease", [0.1, 0.9], "S")])
    assert report(result)["constraints"][0]["moved_conditions"][0] == {
        "given": {"disease": "yes"},
        "before": pytest.approx(0.01),
        "after": pytest.approx(0.1),
    }


def test_smoothing_settles_a_conflict_and_has_no_minimum():
    result = bk.integrate(apart(), [on("A", [0.9, 0.1]), on("A", [0.7, 0.3], "S")], "eipfp-smooth")
    shown = as_json(report(result))
    assert (shown["met"], shown["minimum"]) == (False, None)
    assert shown["residual"] == pytest.approx(0.1, abs=0.01)


def test_the_largest_changes_of_entries_come_first():
    stated = [on("rain", [0.7, 0.25, 0.05, 0.3, 0.1, 0.6], given="season"), on("sprinkler", [0.45, 0.55], "S")]
    changes = as_json(report(bk.integrate(garden(), stated)))["largest_changes"]
    assert [(c["node"], c["given"], c["outcome"], c["before"], round(c["after"], 6)) for c in changes] == [
        ("rain", {"season": "wet"}, "light", 0.4, 0.1),
        ("sprinkler", {}, "on", 0.25, 0.45),
        ("rain", {"season": "dry"}, "none", 0.8, 0.7),
    ]


def test_a_report_without_constraints():
    assert as_json(report(bk.integrate(garden(), [])))["i_divergence"] == 0
