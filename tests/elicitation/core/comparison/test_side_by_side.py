"""One set of evidence put to the networks before and after a change."""

from dataclasses import replace

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.core.comparison import side_by_side
from networks.core.diff import lineage_between
from networks.core.network import Network
from tests.support import oracle
from tests.support.diagrams import decision, umbrella, utility
from tests.support.networks import garden, random_network
from tests.support.operations import (
    HAIL,
    MERGE,
    OVERRULED,
    SLICKER,
    SPLIT,
    after,
    done,
    op,
    random_answers,
    set_row,
    with_special_cases,
)


def compared(trial, name):
    return next(node for node in trial.nodes if name in (node.later, node.earlier))


def season(side):
    return list(side.probabilities["season"].values())


def split_garden():
    made = with_special_cases(bk.plan(garden(), [SPLIT]))
    return made.apply({question.id: [0.25] for question in made.questions})


def test_both_sides_agree_with_brute_force_under_a_likelihood():
    changed = done(garden(), SLICKER)
    trial = bk.side_by_side(garden(), changed, {"slippery": "yes", "rain": {"none": 1, "light": 4, "heavy": 2}})
    expected = []
    for network in (garden(), changed):
        weighed = oracle.marginal(network, ["season", "rain"], {"slippery": "yes"}) @ [1, 4, 2]
        expected.append(weighed / weighed.sum())
    assert np.allclose([season(trial.before), season(trial.after)], expected)
    assert compared(trial, "season").distance == pytest.approx(abs(expected[0][0] - expected[1][0]))
    distances = [node.distance for node in trial.nodes]
    assert distances == sorted(distances, reverse=True)


@pytest.mark.parametrize("evidence", [{"damp": "sodden"}, {"wet": "yes"}])
def test_renames_move_nothing_under_either_name(evidence):
    renames = op("rename_outcome", node="wet", outcome="yes", to="sodden"), op("rename_node", node="wet", to="damp")
    trial = bk.side_by_side(garden(), done(garden(), *renames), evidence)
    assert (trial.before.evidence, trial.after.evidence) == ({"wet": ["yes"]}, {"damp": ["sodden"]})
    assert {node.distance for node in trial.nodes} == {0}
    assert not trial.notes


def test_a_split_outcome_is_compared_with_its_parts_together():
    trial = bk.side_by_side(garden(), split_garden(), {"season": "wet"})
    whole = compared(trial, "wet").outcomes[0]
    assert (whole.earlier, whole.later) == (["yes"], ["damp", "soaked"])
    assert whole.after == pytest.approx(whole.before)


@pytest.mark.parametrize("finding", ["damp", ["damp", "no"], {"damp": 0.9, "soaked": 0.1, "no": 0.5}])
def test_a_finding_on_parts_says_the_same_of_the_whole(finding):
    trial = bk.side_by_side(garden(), split_garden(), {"wet": finding})
    assert season(trial.before) == pytest.approx(season(trial.after))
    assert "nearest finding" in trial.notes[0]


def test_a_merged_outcome_stands_for_all_that_went_into_it():
    trial = bk.side_by_side(garden(), done(garden(), MERGE), {"rain": "some"})
    assert trial.before.evidence == {"rain": ["light", "heavy"]}
    assert season(trial.before) == pytest.approx(season(trial.after))


def test_a_finding_that_one_side_cannot_state_is_left_out_there():
    changed = after(HAIL, op("remove_node", node="slippery"))
    trial = bk.side_by_side(garden(), changed, {"rain": "hail", "slippery": "yes"})
    assert (trial.before.evidence, trial.after.evidence) == ({"slippery": ["yes"]}, {"rain": ["hail"]})
    assert [note.split()[0] for note in trial.notes] == ["Before", "After"]
    assert compared(trial, "slippery").later is None


def test_evidence_that_is_impossible_on_one_side_still_has_the_other():
    changed = done(garden(), set_row("wet", [0.1, 0.9], rain="none", sprinkler="off"))
    trial = bk.side_by_side(garden(), changed, {"wet": "yes", "rain": "none", "sprinkler": "off"})
    assert "probability zero" in trial.before.refusal
    assert season(trial.after) == pytest.approx([0.8, 0.2])


@pytest.mark.parametrize(
    ("evidence", "words"), [({"snow": "yes"}, "no node"), ({"rain": "fog"}, "no outcome"), (["rain"], "must map")]
)
def test_evidence_that_neither_side_takes_is_refused(evidence, words):
    with pytest.raises(bk.Error, match=words):
        bk.side_by_side(garden(), garden(), evidence)


def test_a_decision_is_forced_or_follows_each_policy():
    wetter = done(umbrella(), set_row("weather", [0.2, 0.8]))
    trial = bk.side_by_side(umbrella(), wetter, {"umbrella": "leave"})
    assert (trial.before.expected_utility, trial.after.expected_utility) == pytest.approx((70, 20))
    free = bk.side_by_side(umbrella(), wetter)
    assert free.after.expected_utility == pytest.approx(bk.solve(wetter).expected_utility)
    assert compared(free, "umbrella").distance > 0


def test_an_open_order_follows_a_rename():
    both = Network.of("", [decision("a", "x y"), decision("b", "x y"), utility("u", [[1, 2], [3, 4]], ["a", "b"])])
    renamed = done(both, op("rename_node", node="a", to="c"))
    assert "leaves open" in bk.side_by_side(both, renamed).after.refusal
    trial = bk.side_by_side(both, renamed, order=["c", "b"])
    assert trial.before.expected_utility == trial.after.expected_utility == 4


def test_missing_answers_are_estimated_and_marked():
    made = with_special_cases(bk.plan(garden(), [HAIL]))
    answers = random_answers(made)
    some = {id: numbers for id, numbers in answers.items() if made.question(id).node == "rain"}
    trial = bk.try_change(made, {"slippery": "yes"}, some)
    assert trial.after.provisional == ["wet"]
    assert np.allclose(
        season(trial.after), oracle.marginal(made.apply(some, fill="estimate"), ["season"], {"slippery": "yes"})
    )
    assert bk.try_change(made, answers=answers).after.provisional == []


def test_a_provisional_network_is_fitted():
    trial = bk.try_change(bk.plan(garden(), [*OVERRULED, op("reassess", node="slippery")]))
    assert season(trial.after) == pytest.approx([0.5, 0.5], abs=1e-6)


def random_change(seed):
    """A sparse network, perhaps with an added node, before and after one edit, and findings of every kind."""
    rng = np.random.default_rng(seed)
    before = random_network(seed, nodes=14, max_parents=2, zeros=0.3)
    edited, added, *observed = (before[name] for name in rng.permutation(list(before.nodes)))
    edit = [
        op("reassess", node=edited.name),
        op("add_outcomes", node=edited.name, outcomes=["new"]),
        op("add_node", node="new", outcomes=["o0", "o1"], parents=[edited.name, observed[0].name]),
        op("remove_node", node=edited.name),
        op("rename_node", node=edited.name, to="new"),
    ][seed % 5]
    made = bk.plan(before, [edit])
    changed = made.apply(random_answers(made, seed))
    findings = ["o0", ["o0", "o1"], dict.fromkeys(observed[2].outcomes, 1) | {"o1": 3}]
    evidence = {node.name: finding for node, finding in zip(observed, findings[: seed % 4], strict=False)}
    if seed % 3 == 0:
        evidence["new" if "new" in changed else edited.name] = "o1"
    if seed % 7 < 2:
        before, changed = (replace(each, observed={added.name: "o0"}) for each in (before, changed))
    return before, changed, lineage_between(before, changed), evidence


@pytest.mark.parametrize("share", [0.5, 1])
def test_asking_only_about_what_can_move_gives_the_same_trial(monkeypatch, share):
    monkeypatch.setattr(side_by_side, "MANY_NODES", 0)
    monkeypatch.setattr(side_by_side, "LARGEST_PART", share)
    spared = 0
    for case in map(random_change, range(140)):
        whole, lazy = side_by_side.SideBySide(*case), side_by_side.SideBySide(*case, lazily=True)
        distances = [{(node.earlier, node.later): node.distance for node in each.nodes} for each in (whole, lazy)]
        assert distances[1] == pytest.approx(distances[0])
        spared += len(lazy.after.probabilities) < len(whole.after.probabilities)
        lazy.answer(lazy.nodes)
        for found, expected in ((lazy.before, whole.before), (lazy.after, whole.after)):
            assert found.refusal == expected.refusal
            assert found.probabilities == {name: pytest.approx(p) for name, p in expected.probabilities.items()}
    assert spared > 20
