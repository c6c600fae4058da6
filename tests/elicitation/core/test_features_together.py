"""Rules, scales, estimates and studies hold when they meet each other, a revert or a rebase."""

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.plan import plan
from elicitation.core.tables import estimated_rows
from elicitation.core.versions.operations_between import operations_between
from networks.core.formats import read_bytes, write_bytes
from tests.support.operations import answers_from, changed, content, done, op, origins
from tests.support.rules import RULES, pond

GREEN = op("set_colour", nodes=["habitat"], colour="green")
RENAME = op("rename_outcome", node="depth", outcome="deep", to="deepest")
STUDY = {"name": "S", "variables": ["habitat"], "given": ["depth"], "table": [0.6, 0.3, 0.1] * 3, "n": [10, 20, 30]}
TRUTH = done(pond(), RULES["score"] | {"spread": 2})


def turn(name):
    return op("reorder_outcomes", node=name, outcomes=list(pond()[name].outcomes[::-1]))


def estimated(network=None, count=4, **only):
    made = plan(network or pond(), [op("reassess", node="habitat", **only)])
    return made.apply(dict(list(answers_from(TRUTH, made).items())[:count]), fill="estimate")


def assessed(network, cover):
    return changed(network, op("reassess", node="habitat", given={"cover": cover}, only_estimated=True))


def marks(network):
    return estimated_rows(network.source["habitat"]).tolist(), network.source["habitat"].estimated_error


def reverted(version, to, newer):
    """`newer` after a revert that was written for `version`, and that overlaps nothing."""
    found = bk.rebase(operations_between(version, to), version, newer)
    assert (found.obstacles, found.overlaps) == ([], [])
    return done(newer, *found.operations)


@pytest.mark.parametrize("turned", ["depth", "habitat"])
@pytest.mark.parametrize("kind", ["any", "best", "score", "formula"])
def test_a_revert_brings_a_rule_back_over_a_new_order(kind, turned):
    ruled, meanwhile = done(pond(), RULES[kind]), (turn(turned), RENAME)
    after = reverted(pond(), ruled, done(pond(), *meanwhile))
    found, expected = (network[RULES[kind]["node"]] for network in (after, done(ruled, *meanwhile)))
    assert found.generator == expected.generator is not None
    assert found.table == pytest.approx(expected.table, rel=0, abs=1e-15)
    assert origins(found) == origins(expected)
    assert bk.query(after, {"depth": 3})["depth"]["deepest"] == 1


def test_reverting_a_colour_keeps_a_newer_rule():
    ruled = done(pond(), RULES["score"])
    green = done(ruled, GREEN)
    assert content(reverted(green, ruled, done(green, RULES["any"]))) == content(done(ruled, RULES["any"]))


@pytest.mark.parametrize("turned", [["depth"], ["habitat"], ["depth", "habitat"]])
def test_a_revert_brings_a_direction_back_over_a_new_order(turned):
    directed = done(pond(), op("set_direction", parent="depth", child="habitat", direction="rising"))
    after = reverted(pond(), directed, done(pond(), *map(turn, turned)))
    assert content(after) == content(done(directed, *map(turn, turned)))


def test_a_revert_brings_estimates_back_over_a_new_order():
    before = estimated()
    version = changed(before, op("reassess", node="habitat"))
    assert marks(reverted(version, before, done(version, turn("depth")))) == marks(done(before, turn("depth")))


def test_estimates_that_come_back_keep_their_error_though_the_others_were_assessed_meanwhile():
    before = estimated()
    first, *others = dict.fromkeys(before.given("habitat", row)["cover"] for row in np.flatnonzero(marks(before)[0]))
    newer = version = assessed(before, first)
    assert 0 < sum(marks(version)[0]) < sum(marks(before)[0])
    assert marks(version)[1] == marks(before)[1]
    for cover in others:
        newer = assessed(newer, cover)
    assert marks(newer) == ([False] * 9, None)
    rows, error = marks(reverted(version, before, newer))
    assert (rows, error) == (np.not_equal(marks(before)[0], marks(version)[0]).tolist(), marks(before)[1])


def test_a_study_leaves_the_estimates_marked_in_a_file_and_after_it_is_retired():
    before = estimated()
    fitted = read_bytes(write_bytes(done(before, op("integrate", constraints=[STUDY])), "json")).network
    assert marks(fitted) == marks(before)
    pooled = (10 * bk.query(before, {"depth": 3})["habitat"]["poor"] + 30 * 0.6) / 40
    assert bk.query(fitted, {"depth": 3})["habitat"]["poor"] == pytest.approx(pooled, abs=1e-4)
    assert content(done(fitted, op("retire_constraint", name="S"))) == content(before)


def test_a_study_of_a_rule_follows_the_split_of_a_numeric_parent():
    fitted = done(TRUTH, op("integrate", constraints=[STUDY]))
    after = changed(fitted, op("split_outcome", node="depth", outcome="deep", into=["deep", "deeper"], cuts=[3]))
    assert after.source["habitat"].generator
    assert after.constraints[0].n.ravel().tolist() == [10, 20, 30]
    assert bk.query(after, {"depth": 3.5})["depth"]["deeper"] == 1
    poor = bk.query(fitted, {"depth": 3.5})["habitat"]["poor"]
    assert bk.query(after, {"depth": 3.5})["habitat"]["poor"] == pytest.approx(poor, abs=1e-4)


def test_a_study_follows_the_split_of_a_node_that_a_formula_gives():
    study = {"name": "S", "variables": ["volume"], "table": [0.2, 0.3, 0.5], "n": 40}
    fitted = done(pond(), RULES["formula"], op("integrate", constraints=[study]))
    after = done(fitted, op("split_outcome", node="volume", outcome="large", into=["large", "vast"], cuts=[10]))
    assert after.source["volume"].generator
    assert bk.query(after, {"volume": 12})["volume"]["vast"] == 1
    assert bk.query(after)["volume"]["small"] == pytest.approx(bk.query(fitted)["volume"]["small"], abs=1e-4)
