"""An expert with a tolerance is asked until a table can be estimated, and every page agrees on when that is."""

import re

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from elicitation.assignments.services.confirmations import set_confirmations
from elicitation.assignments.services.entries import Entry
from elicitation.changes.services.open_change import open_change
from elicitation.core.tables import estimated_rows
from elicitation.drafting.services.rebase_change import rebase_change
from elicitation.experts.services.save_answers import save_answers, submit
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign, assign_self, edit_assignment
from elicitation.panels.services.expert_status import State, status_of, waiting_for
from elicitation.panels.services.links import renew
from elicitation.panels.services.overview import summarise
from elicitation.panels.services.rounds import second_round
from elicitation.panels.tasks import PREPARE
from elicitation.review.services.request_status import RequestStatus
from jobs.services import ensure
from networks.core.network import Network
from networks.services.load_version import load
from tests.support.diagrams import decision, utility
from tests.support.estimating import REASSESS, answer_until_done, error_of, habitat, true_answer
from tests.support.experts import afresh, left_for
from tests.support.jobs import run_pending
from tests.support.review import edited, in_review, merged, proposed, reread

TRUTH = habitat()


@pytest.fixture
def network(keep):
    return keep(habitat(shift=3))


@pytest.fixture
def change(network, engineer):
    return open_change(engineer, network, "Reassess the risk", [REASSESS])


@pytest.fixture
def expert(change, engineer):
    assignment = assign(engineer, change, "Simulated expert", tolerance=0.05)
    set_confirmations(assignment, [])
    return afresh(assignment)


def status(assignment):
    return status_of(afresh(assignment))


def proposal(change):
    return load(proposed(change).proposal)


def test_over_rest_the_asking_stops_by_itself_and_the_rest_is_marked(api, path, change, engineer):
    rest, root = api(engineer), f"/api/v1{path}"
    assert rest.post(root + "assignments/", {"name": "Other", "tolerance": 0.5}, format="json").status_code == 400
    own = rest.post(root + "assignments/mine/", {"tolerance": 0.05}, format="json").json()
    mine, asked = f"{root}assignments/{own['id']}/", 0
    assert own["tolerance"] == 0.05
    while questions := rest.get(mine + "questions/?open=true").json()["results"]:
        assert all(question["is_open"] and question["answer"] is None for question in questions)
        if asked == 3:
            assert rest.post(mine + "submit/").status_code == 400
            assert rest.get(mine + "implications/").json()["examples"] == []
        numbers = TRUTH["risk"].rows[TRUTH.row_of("risk", questions[0]["given"])][:1].tolist()
        rest.post(mine + "answers/", {"answers": [{"question": questions[0]["id"], "numbers": numbers}]}, format="json")
        asked += 1
    assert 3 < asked <= 24
    assert rest.get(mine + "questions/?open=false").json()["count"] == 64
    assert [rest.get(mine).json()[key] for key in ("status", "questions", "done")] == ["answered", asked, asked]
    overview = rest.get(root + "panel/").json()["overview"]
    assert (overview["missing"], overview["estimates"][0]["estimated"]) == ([], 64 - asked)
    assert overview["bounds"][0]["bound"] == pytest.approx((64 - asked) / 64)

    risk = proposal(change)["risk"]
    assert estimated_rows(risk).sum() == 64 - asked
    assert np.allclose(risk.rows[~estimated_rows(risk)], TRUTH["risk"].rows[~estimated_rows(risk)], rtol=0, atol=1e-15)
    assert error_of(risk.table, TRUTH["risk"]) <= 0.05
    assert risk.estimated_error == overview["estimates"][0]["error"] <= 0.05


def test_ranges_are_kept_for_the_answered_rows_while_the_rest_is_estimated(change, engineer):
    expert, asked = assign(engineer, change, "Simulated expert", tolerance=0.05, asks_ranges=True), 0
    while left := left_for(expert):
        (low,) = true_answer(TRUTH, left[0])
        save_answers(afresh(expert), [Entry(left[0].id, [low], ranges=[[low / 2, (1 + low) / 2]])])
        asked += 1
    assert 0 < len(summarise(reread(change)).ranges) == min(asked, 20)
    assert estimated_rows(proposal(change)["risk"]).sum() == 64 - asked > 32


def test_a_second_job_leaves_prepared_questions_in_place(expert):
    with CaptureQueriesContext(connection) as queries:
        ensure(PREPARE, str(expert.pk), {"id": expert.pk}, expert.change.network_id)
        run_pending()
    assert not [query for query in queries if query["sql"].startswith('UPDATE "elicitation_assignment"')]


def test_a_caller_who_names_no_tolerance_gets_every_row(api, path, engineer):
    made = api(engineer).post(f"/api/v1{path}assignments/", {"name": "Simulated expert"}, format="json").json()
    assert (made["tolerance"], made["questions"]) == (0, 64)


def test_the_engineer_sees_the_time_for_each_choice(client, engineer, path, change):
    client.force_login(engineer)
    page = client.get(path + "answers/").text
    assert re.search("Every row: about 1[34] minutes", page)
    minutes = int(re.search(r"5% error: about (\d+) minutes", page)[1])
    assert minutes < 7
    client.post(path + "answers/invite/", {"name": "Simulated expert", "weight": 1, "tolerance": 0.05})
    start = client.get(f"/answer/{renew(engineer, change.assignments.get()).secret}/").text
    assert f"About {minutes} minutes" in start


def test_no_estimate_is_shown_before_the_end_nor_asked_after_it_was_shown(client, home, expert, engineer):
    first = left_for(expert)[0]
    save_answers(afresh(expert), [Entry(first.id, true_answer(TRUTH, first))])
    assert "The rest is estimated" not in client.get(home + "summary/").text
    answer_until_done(expert, TRUTH)
    shown = re.findall(r'id=(\w+)"\s+aria-describedby="estimate-', client.get(home + "summary/").text)
    assert len(shown) == 3
    edit_assignment(engineer, afresh(expert), tolerance=0.001)
    assert left_for(expert)
    assert not {question.id for question in left_for(expert)} & set(shown)


def test_a_changed_tolerance_reopens_the_asking_everywhere(change, engineer):
    own = assign_self(engineer, change, tolerance=0.1)
    answer_until_done(own, TRUTH)
    submit(afresh(own))
    assert (status(own).state, waiting_for(engineer), proposed(change).status) == (State.SUBMITTED, [], "in_review")

    edit_assignment(engineer, afresh(own), tolerance=0.01)
    assert (status(own).state, waiting_for(engineer), reread(change).proposal) == (State.ASKED_AGAIN, [own], None)
    assert RequestStatus(reread(change)).missing == ['More answers are needed about "risk".']
    answer_until_done(own, TRUTH)
    assert (status(own).state, RequestStatus(reread(change)).missing) == (State.ANSWERED, [])

    edit_assignment(engineer, afresh(own), tolerance=0)
    assert status(own).total == 64
    assert len(left_for(own)) == status(own).questions > 0


def test_an_edit_and_a_rebase_keep_a_finished_table_finished(expert, change, network, owner, engineer):
    answer_until_done(expert, TRUTH)
    submit(afresh(expert))
    before = agreed(reread(change)).estimates
    merged(in_review(owner, network, {"op": "rename_node", "node": "heat", "to": "warmth"}), engineer)
    rebase_change(engineer, reread(change))
    assert (status(expert).state, agreed(reread(change)).estimates) == (State.SUBMITTED, before)
    edited(change, REASSESS, {"op": "reassess", "node": "pests"})
    assert (status(expert).state, [q.node for q in left_for(expert)]) == (State.ASKED_AGAIN, ["pests"])
    assert agreed(reread(change)).missing == ['More answers are needed about "pests".']


def test_a_row_that_the_expert_does_not_know_is_estimated_and_not_asked_again(expert, change):
    first = left_for(expert)[0]
    save_answers(afresh(expert), [Entry(first.id, unknown=True)])
    assert first not in answer_until_done(expert, TRUTH)
    assert agreed(reread(change)).unknown == []
    assert estimated_rows(proposal(change)["risk"])[TRUTH.row_of("risk", first.given)]


def test_an_expert_who_knows_nothing_leaves_gaps_and_no_estimates(expert, change):
    while left := left_for(expert):
        save_answers(afresh(expert), [Entry(question.id, unknown=True) for question in left])
    agreement = agreed(reread(change))
    assert (status(expert).owes, len(agreement.unknown), agreement.estimates.answers) == (False, 64, {})


def test_a_panel_pools_each_experts_completed_table(expert, change, engineer):
    gloomy = habitat(shift=2)
    second = assign(engineer, change, "Second simulated expert", weight=3, tolerance=0.05)
    both = {q.id for q in answer_until_done(expert, TRUTH)} & {q.id for q in answer_until_done(second, gloomy)}
    risk = proposal(change)["risk"]
    pooled = (TRUTH["risk"].rows + 3 * gloomy["risk"].rows) / 4
    assert abs(risk.rows - pooled).mean() <= 0.05
    assert estimated_rows(risk).sum() == 64 - len(both)

    second_round(engineer, reread(change), [again := min(both)])
    assert ([q.id for q in left_for(expert)], status(expert).debt) == ([again], "1 answer")
    assert len(answer_until_done(expert, TRUTH)) == len(answer_until_done(second, gloomy)) == 1
    assert np.array_equal(proposal(change)["risk"].rows, risk.rows)


def test_the_estimates_of_an_expert_with_a_small_budget_do_not_spoil_a_table_that_another_gave(change, engineer):
    answer_until_done(assign(engineer, change, "Thorough simulated expert"), TRUTH)
    assert len(answer_until_done(assign(engineer, change, "Brief simulated expert", budget=3), TRUTH)) == 3
    assert error_of(proposal(change)["risk"].rows, TRUTH["risk"]) < 0.002


def test_an_expert_with_a_share_is_asked_only_about_it(change, engineer):
    edited(change, REASSESS, {"op": "reassess", "node": "pests"})
    expert = assign(engineer, reread(change), "Simulated expert", tables=["risk"], tolerance=0.05)
    assert {question.node for question in answer_until_done(expert, TRUTH)} == {"risk"}
    assert not status(expert).owes


def test_utilities_are_estimated_in_an_influence_diagram_which_has_no_bound(keep, engineer):
    worth = 100 * np.stack([TRUTH["risk"].table[..., 0], 0.5 + TRUTH["risk"].table[..., 0] / 4], axis=-1)
    nodes = [decision("spray", "no yes"), utility("crop", worth, ["heat", "drought", "pests", "spray"])]
    truth = Network.of("farm", [*TRUTH, *nodes])
    change = open_change(engineer, keep(truth), "Reassess the crop", [{"op": "reassess", "node": "crop"}])
    asked = answer_until_done(assign(engineer, change, "Simulated expert", tolerance=0.05), truth)
    crop, found = proposal(change)["crop"], RequestStatus(reread(change)).consequences
    assert estimated_rows(crop).sum() == 128 - len(asked) > 64
    assert abs(crop.table - truth["crop"].table).mean() <= 0.05 * np.ptp(worth)
    assert ([table.table for table in found.estimates], found.estimate_bounds) == (["crop"], [])


def test_estimates_are_fitted_to_constraints_and_keep_their_marks(expert, change):
    known = {"name": "R", "variables": ["risk"], "table": [0.4, 0.6]}
    edited(change, REASSESS, {"op": "integrate", "constraints": [known]})
    asked = answer_until_done(expert, TRUTH)
    fitted = proposal(change)
    assert estimated_rows(fitted.source["risk"]).sum() == 64 - len(asked)
    assert fitted["risk"].estimated_error == fitted.source["risk"].estimated_error <= 0.05


def test_the_answers_tab_does_not_call_estimated_rows_missing(client, engineer, path, expert):
    def page():
        client.get(path + "answers/")
        run_pending()
        return " ".join(client.get(path + "answers/").text.split())

    client.force_login(engineer)
    before = page()
    assert "0 answered; what is not asked is estimated" in before
    assert f"Owes about {status(expert).questions} answers" in before
    assert "Rows that are not asked will be estimated" in before
    asked = answer_until_done(expert, TRUTH)
    submit(afresh(expert))
    after = page()
    assert f"{len(asked)} answered; what is not asked" in after
    assert "Rows that are not asked are estimated" in after
    assert "missing answers could" not in before + after
    edit_assignment(engineer, afresh(expert), tolerance=0)
    assert f"{len(asked)} of 64 questions answered" in page()


def test_the_last_look_stresses_the_outcomes_of_each_row(client, home, expert):
    answer_until_done(expert, TRUTH)
    page = " ".join(client.get(home + "summary/").text.split())
    conditions = ", ".join(rf"{name} is <strong>\w+</strong>" for name in ("heat", "drought", "pests"))
    for row in ("answer", "estimate"):
        assert re.search(f'id="{row}-1"> ?risk <br> {conditions} ?</p>', page)
