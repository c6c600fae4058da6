"""An expert with a budget is asked no more than that many answers, shared among the tables."""

from collections import Counter

import pytest

from elicitation.changes.services.open_change import open_change
from elicitation.core.questions.estimating.budget import shared_out
from elicitation.core.tables import estimated_rows
from elicitation.panels.services.assignments import assign, edit_assignment, table_names
from elicitation.panels.services.expert_status import State, status_of
from elicitation.panels.services.links import renew
from networks.services.load_version import load
from tests.support.estimating import REASSESS, answer_until_done, error_of, habitat
from tests.support.experts import afresh
from tests.support.html_forms import form_in
from tests.support.networks import node
from tests.support.review import edited, proposed

TRUTH = habitat().with_nodes([node("loss", "no yes", [[0.9, 0.1], [0.3, 0.7]], ["risk"])])


@pytest.fixture
def network(keep):
    return keep(TRUTH)


@pytest.fixture
def change(network, engineer):
    return open_change(engineer, network, "", [REASSESS, {"op": "reassess", "node": "loss"}])


def test_a_budget_is_spent_exactly_and_a_long_table_gets_what_a_short_one_leaves(client, path, change, engineer):
    client.force_login(engineer)
    client.post(path + "answers/invite/", {"name": "Simulated expert", "weight": 1, "tolerance": 0.0, "budget": 14})
    expert = afresh(change.assignments.get())
    assert status_of(expert).total == 14
    assert [question.node for question in answer_until_done(expert, TRUTH)] == ["loss"] * 2 + ["risk"] * 12
    assert status_of(afresh(expert)).state == State.ANSWERED
    risk = load(proposed(change).proposal)["risk"]
    assert estimated_rows(risk).sum() == 52
    assert error_of(risk.table, TRUTH["risk"]) <= risk.estimated_error < 0.2

    edit_assignment(engineer, afresh(expert), budget=17)
    change.refresh_from_db()
    assert change.proposal is None
    assert len(answer_until_done(afresh(expert), TRUTH)) == 3


def test_the_next_link_starts_from_how_the_last_expert_is_asked(client, path, change, engineer):
    client.force_login(engineer)
    assign(engineer, change, "Simulated expert", tolerance=0.1, budget=14, asks_ranges=True)
    assign(engineer, change, "Simulated, for one table", tables=["loss"], budget=2)
    form = client.get(path + "answers/").context["invite"]
    assert [form[name].value() for name in ("name", "tolerance", "budget", "asks_ranges")] == [None, 0.1, 14, True]
    assert client.get(path + "answers/?gaps").context["invite"]["budget"].value() is None


def test_the_engineer_and_the_expert_see_the_time_for_the_budget(client, path, change, engineer):
    client.force_login(engineer)
    assert "Every row: about 14 minutes, 66 answers" in client.get(path + "answers/").text
    expert = assign(engineer, change, "Simulated expert", budget=20, asks_ranges=True)
    stated = "Every row: about 12 minutes, cut short at 20 answers"
    for address in ("answers/", f"assignments/{expert.pk}/edit/", "answers/times/?budget=20&asks_ranges=on"):
        assert stated in client.get(path + address).text
    assert stated in client.post(path + "answers/invite/", {"budget": 20, "asks_ranges": "on"}).text
    assert "About 12 minutes" in client.get(f"/answer/{renew(engineer, expert).secret}/").text
    half_typed = client.get(f"{path}assignments/{expert.pk}/times/?budget=-&tables=loss")
    assert "Every row: about 1 minute, 2 answers" in half_typed.text


def test_a_budget_that_would_be_refused_gets_no_time(client, path, change, engineer):
    client.force_login(engineer)
    assert "Every row: needs a budget of at least 5" in client.get(path + "answers/times/?budget=4").text
    assert "Every row: about 1 minute, cut short at 5 answers" in client.get(path + "answers/times/?budget=5").text


def test_rows_that_will_not_be_asked_are_not_counted_as_missing(client, path, change, engineer):
    client.force_login(engineer)
    assert "Nobody has been asked yet" in client.get(path + "answers/").text
    assign(engineer, change, "Simulated expert", budget=20)
    page = client.get(path + "answers/").text
    assert "Nobody has begun to answer" in page
    assert "66 of 66" not in page


@pytest.mark.parametrize("asks_ranges", [False, True])
def test_the_engineer_and_the_expert_are_told_whether_ranges_are_asked(client, path, change, engineer, asks_ranges):
    client.force_login(engineer)
    expert = assign(engineer, change, "Simulated expert", asks_ranges=asks_ranges)
    assert ("· with ranges" in client.get(path + "answers/").text) == asks_ranges
    start = client.get(f"/answer/{renew(engineer, expert).secret}/").text
    assert ("the lowest and the highest" in start, "all that is needed" in start) == (asks_ranges, not asks_ranges)


def test_an_expert_keeps_their_tables_if_one_is_renamed_while_their_form_is_open(client, path, change, engineer):
    client.force_login(engineer)
    expert = assign(engineer, change, "Simulated expert", tables=["loss"])
    form = form_in(client.get(f"{path}assignments/{expert.pk}/edit/"), "Save")
    edited(change, *change.operations, {"op": "rename_node", "node": "loss", "to": "damage"})
    form.send(budget="30")
    assert (afresh(expert).budget, table_names(afresh(expert))) == (30, ["damage"])
    assert "Every row: about 1 minute, 2 answers" in client.get(f"{path}assignments/{expert.pk}/edit/").text


def test_a_tolerance_may_end_the_asking_first(change, engineer):
    assert len(answer_until_done(assign(engineer, change, "Simulated", tolerance=0.1, budget=60), TRUTH)) < 30


def test_a_budget_that_cannot_cover_the_tables_is_refused(api, path, engineer):
    rest, address = api(engineer), f"/api/v1{path}assignments/"
    refusal = rest.post(address, {"name": "Simulated", "budget": 2}, format="json")
    assert (refusal.status_code, "it takes 5 answers" in refusal.text) == (400, True)
    made = rest.post(address, {"name": "Simulated", "budget": 2, "tables": ["loss"]}, format="json").json()
    assert (made["budget"], made["questions"]) == (2, 2)
    assert rest.patch(f"{address}{made['id']}/", {"tables": []}, format="json").status_code == 400


def test_a_nearly_exact_table_takes_nothing_from_a_doubtful_one():
    def likely_at(tolerance):
        return Counter(exact=16 * (tolerance < 0.02), doubtful=6 if tolerance < 0.15 else 3)

    assert shared_out(8, likely_at, 0) == {"exact": 2, "doubtful": 6}
    assert shared_out(6, likely_at, 0) == {"doubtful": 6}
    assert shared_out(8, likely_at, 0.05) == {"doubtful": 6}
    assert shared_out(0, likely_at, 0) == {"doubtful": 3}


def test_the_many_bounds_that_say_nothing_take_one_line(client, network, engineer):
    adding = {"op": "add_node", "node": "soil", "outcomes": list("abcdefgh"), "parents": ["heat"]}
    assign(engineer, change := open_change(engineer, network, "", [adding]), "Simulated expert", budget=3)
    client.force_login(engineer)
    assert "Given any of 8 other outcomes or cases" in client.get(change.get_absolute_url() + "answers/").text
