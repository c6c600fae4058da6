"""The targets under each simulated expert's own answers."""

import numpy as np
import pytest

import bayeskeep as bk
from elicitation.changes.services.open_change import open_change
from elicitation.panels.services import own_answers
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign, edit_assignment
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.services.saved_cases import save_case
from tests.support.diagrams import decision, utility
from tests.support.estimating import REASSESS, answer_until_done, habitat
from tests.support.experts import answer
from tests.support.review import reread


@pytest.fixture
def two(invite):
    first, second = invite(), invite("Second expert", weight=3)
    answer(first, lambda question: [0.1])
    answer(second, lambda question: [0.5], only=lambda question: question.node == "rain")
    return first, second


def test_each_expert_is_followed_with_the_pool_in_their_gaps(api, viewer, engineer, network, change, path, two):
    save_case(engineer, network, Case("Slip", {"slippery": ("yes",)}, "rain", ("light",)))
    found, plan = api(viewer).get(f"/api/v1{path}panel/scenarios/").json(), agreed(change).plan
    assert [view["expert"] for view in found["experts"]] == [str(expert.pk) for expert in two]
    for scenarios, hail in zip(
        [*(v["scenarios"] for v in found["experts"]), found["pooled"]], [0.1, 0.5, 0.4], strict=True
    ):
        made = plan.apply({q.id: [hail if q.node == "rain" else 0.1] for q in plan.questions})
        for scenario, evidence in zip(scenarios, [{}, {"slippery": "yes"}], strict=True):
            assert scenario["probabilities"]["rain"] == pytest.approx(bk.query(made, evidence)["rain"])
    assert {plan.question(each["question"]).node for each in found["disagreements"]} == {"rain"}
    edit_assignment(engineer, two[1], set_aside=True)
    assert api(viewer).get(f"/api/v1{path}panel/scenarios/").json()["disagreements"] == []


def test_an_expert_with_a_tolerance_is_followed_in_their_estimated_rows_too(keep, engineer):
    change, truths = open_change(engineer, keep(habitat()), "", [REASSESS]), [habitat(-1), habitat(1)]
    for truth in truths:
        assert len(answer_until_done(assign(engineer, change, "Simulated", tolerance=0.05), truth)) < 32
    found = own_answers.under_own_answers(reread(change), wait=True)
    for view, truth in zip(found.experts, truths, strict=True):
        assert view.scenarios[0].probabilities["risk"] == pytest.approx(bk.query(truth)["risk"], abs=0.02)


def test_a_page_waits_for_one_job_while_answers_go_on(client, viewer, change, path, two, run_jobs, monkeypatch):
    monkeypatch.setattr(own_answers, "QUICK_WORK", 0)
    client.force_login(viewer)
    since = reread(change).inputs
    assert f"?since={since}" in client.get(path + "answers/by-expert/").text
    run_jobs()
    answer(two[1], lambda question: [0.5])
    done = client.get(path + "answers/by-expert/", {"since": since}).text
    assert "Second expert" in done
    assert "Ask it again" not in done


def test_a_small_difference_that_changes_a_choice_comes_before_a_large_one_that_does_not():
    rows = [{"op": "reassess", "node": "cost"}]
    plan = bk.plan(bk.example_diagram(), [*rows, {"op": "add_node", "node": "wind", "outcomes": ["calm", "gale"]}])
    ids = {question.given.get("test", "wind"): question.id for question in plan.questions}
    answers = {
        "first": {ids["yes"]: [-11], ids["no"]: [0], ids["wind"]: [0.1]},
        "second": {ids["yes"]: [-13], ids["wind"]: [0.9]},
    }
    found = bk.compare_experts(plan, answers, ["drill"])
    cost, wind = found.disagreements
    assert (cost.question, cost.changes_choice, cost.utility_spread) == (ids["yes"], True, pytest.approx(1.5))
    assert (wind.changes_choice, wind.widest, wind.utility_spread) == (False, None, 0)
    assert [[(c.decision, c.after) for c in view.choices] for view in found.experts] == [[], [("test", "no")]]


def test_a_choice_is_compared_in_the_order_that_is_given():
    nodes = [decision("sail", "yes no"), decision("fish", "yes no"), utility("gain", np.eye(2), ["sail", "fish"])]
    plan = bk.plan(Network.of("", nodes), [{"op": "reassess", "node": "gain", "given": {"sail": "yes", "fish": "yes"}}])
    answers = {"first": {plan.questions[0].id: [4]}, "second": {plan.questions[0].id: [0]}}
    assert bk.compare_experts(plan, answers, ["sail"], order=["fish", "sail"]).disagreements[0].changes_choice


def test_a_diagram_is_compared_once_every_question_has_an_answer():
    plan = bk.plan(bk.example_diagram(), [{"op": "reassess", "node": "cost"}])
    first = plan.questions[0].id
    with pytest.raises(bk.Error, match="Nobody has answered 1 question"):
        bk.compare_experts(plan, {"first": {first: [-11]}, "second": {first: [-13]}}, ["drill"])
