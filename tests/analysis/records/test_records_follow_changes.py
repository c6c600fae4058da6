"""Stored records keep their meaning on any version or proposal."""

from dataclasses import replace

import pytest

import bayeskeep as bk
from analysis.records.services.comparison import compare_scores
from analysis.records.services.observations import observed_on
from analysis.records.services.scores import scores_on
from elicitation.changes.services.open_change import open_change
from elicitation.history.services.revert_version import restore, revert
from networks.core.network import Network
from networks.services.creation import create_network
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.networks import node
from tests.support.records import attached, rows_of, simulated
from tests.support.review import edited, in_review, merged, proposed

GRADES = [["grade"], ["low"], ["mid"], ["high"]]


@pytest.fixture
def network(owner):
    nodes = [
        node("cause", "a b", [0.4, 0.6]),
        node("grade", "low mid high", [[0.5, 0.3, 0.2], [0.1, 0.3, 0.6]], ["cause"]),
    ]
    return create_network(owner, Network.of("grades", nodes), "Imported")


def split(outcome, *parts, **more):
    return {"op": "split_outcome", "node": "grade", "outcome": outcome, "into": parts, **more}


def merge(*outcomes, into):
    return {"op": "merge_outcomes", "node": "grade", "outcomes": outcomes, "into": into}


def proposal(owner, network, *operations):
    network.refresh_from_db()
    change = open_change(owner, network, "A change", operations)
    if operations[0]["op"] in ("split_outcome", "add_outcomes"):
        answer_all(owner, change)
    return proposed(change)


def version_after(owner, network, *operations):
    return merged(proposal(owner, network, *operations)).proposal


def meanings(found, version):
    grade = load(version).by_key["grade"]
    masks, codes = observed_on(found, version).allowed(grade)
    return [" ".join(o for o, is_in in zip(grade.outcomes, mask, strict=True) if is_in) for mask in masks[codes]]


def test_forwards_and_backwards_through_splits_merges_and_renames(owner, network):
    first, early = network.latest, attached(owner, network, GRADES)
    version_after(owner, network, split("high", "severe", "extreme"))
    version_after(owner, network, merge("mid", "severe", into="marked"))
    renames = [
        {"op": "rename_outcome", "node": "grade", "outcome": "low", "to": "high"},
        {"op": "reorder_outcomes", "node": "grade", "outcomes": ["extreme", "marked", "high"]},
        {"op": "rename_node", "node": "grade", "to": "level"},
    ]
    last = version_after(owner, network, *renames)
    assert meanings(early, last) == ["high", "marked", "extreme marked"]
    late = attached(owner, network, [["level"], ["high"], ["marked"], ["extreme"]])
    assert meanings(late, first) == ["low", "mid high", "high"]


def test_a_revert_brings_back_what_a_merge_blurred_and_undoes_a_split(owner, network):
    early = attached(owner, network, GRADES)
    blurred = version_after(owner, network, merge("low", "mid", into="mild"))
    between = attached(owner, network, [["grade"], ["mild"], ["high"]])
    reverting = proposed(revert(owner, blurred))
    assert meanings(between, reverting.proposal) == ["low mid", "high"]
    assert meanings(early, merged(reverting).proposal) == ["low", "mid", "high"]

    parted = version_after(owner, network, split("high", "x", "y"))
    late = attached(owner, network, [["grade"], ["x"], ["low"]])
    assert meanings(late, merged(proposed(revert(owner, parted))).proposal) == ["high", "low"]
    assert meanings(late, version_after(owner, network, split("high", "p", "q"))) == ["p q", "low"]


def test_a_key_that_is_used_again_is_another_outcome(owner, network):
    first, early = network.latest, attached(owner, network, GRADES)
    version_after(owner, network, split("high", "high", "extreme"))
    last = version_after(owner, network, split("high", "high", "higher"))
    assert "high" in load(last)["grade"].outcome_keys
    assert meanings(early, last)[2] == "high higher extreme"
    late = attached(owner, network, [["grade"], ["higher"], ["extreme"]])
    first.network.refresh_from_db()
    assert meanings(late, merged(proposed(restore(owner, first))).proposal) == ["high", "high"]


def test_a_proposal_from_before_the_records_were_attached(owner, network):
    behind = proposal(owner, network, split("high", "x", "y"))
    version_after(owner, network, merge("mid", "high", into="marked"))
    late = attached(owner, network, [["grade"], ["marked"], ["low"]])
    assert meanings(late, behind.proposal) == ["mid x y", "low"]
    superseded = behind.proposal.pk
    edited(behind, split("low", "x", "y"))
    with pytest.raises(bk.Error, match="has been edited"):
        meanings(late, network.versions.get(pk=superseded))


def test_a_split_narrows_a_number(owner):
    grade = replace(node("grade", "low high", [0.5, 0.5]), intervals=((0, 5), (5, 10)))
    network = create_network(owner, Network.of("grades", [grade]), "Imported")
    found = attached(owner, network, [["grade"], ["6"], ["9.5"], ["high"]])
    assert meanings(found, version_after(owner, network, split("high", "x", "y", cuts=[8]))) == ["x", "y", "x y"]


def test_a_removed_outcome_makes_its_records_impossible_until_it_is_back(owner, network):
    found = attached(owner, network, GRADES)
    change = in_review(owner, network, {"op": "remove_outcome", "node": "grade", "outcome": "mid"})
    assert compare_scores(change.proposal, for_engineer=True)[0].worse[0] == "1 more record is impossible"
    merged(change)
    back = version_after(owner, network, {"op": "add_outcomes", "node": "grade", "outcomes": ["mid"]})
    assert meanings(found, back) == ["low", "mid", "high"]


def test_a_score_that_leaves_out_newly_impossible_records_is_not_called_better(owner, network):
    found = attached(owner, network, rows_of(simulated(load(network.latest), 50)), targets=["cause"])
    removing = in_review(owner, network, {"op": "remove_outcome", "node": "grade", "outcome": "mid"})
    assert scores_on(found, removing.proposal).targets[0].cases < 50
    (compared,) = compare_scores(removing.proposal)
    assert {change.verdict for change in compared.changes if change.score != "impossible"} == {"incomparable"}


def test_a_removed_node_is_named_and_a_merged_target_is_not_compared(owner, network):
    found = attached(owner, network, rows_of(simulated(load(network.latest), 50)), targets=["grade"])
    removing = in_review(owner, network, {"op": "remove_node", "node": "cause"})
    assert scores_on(found, removing.proposal).absent == ["cause"]
    (compared,) = compare_scores(in_review(owner, network, merge("low", "mid", into="mild")).proposal)
    assert {change.verdict for change in compared.changes if change.score != "impossible"} == {"incomparable"}


def test_the_parts_of_a_split_target_are_scored_as_one(owner, network):
    found = attached(owner, network, rows_of(simulated(load(network.latest), 50)), targets=["grade"])
    parted = version_after(owner, network, split("high", "x", "y"))
    (scores,) = scores_on(found, parted).targets
    assert (scores.outcomes, scores.cases) == (["low", "mid", "x or y"], 50)
    joined = bk.plan(load(parted), [merge("x", "y", into="high")]).apply({})
    expected = bk.validate(joined, simulated(load(parted.parent), 50), "grade")
    assert (scores.log_loss, scores.brier) == pytest.approx((expected.log_loss, expected.brier))
