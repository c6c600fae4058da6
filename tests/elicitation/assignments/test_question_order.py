"""The most important questions come first, and neither opening nor saving grows with their number."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from rest_framework.test import APIClient

from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.question_queue import open_questions
from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import save_answers
from elicitation.panels.services import overview
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.links import renew
from jobs.models import Job
from tests.support.experts import afresh, left_for
from tests.support.networks import wide


def test_questions_are_ranked_again_by_one_job_as_answers_arrive(network, engineer, run_jobs):
    change = open_change(engineer, network, "Afresh", [{"op": "reassess", "node": n} for n in ("season", "rain")])
    expert = assign(engineer, change, "First expert")
    assert [question.given for question in left_for(expert)] == [{}, {"season": "dry"}, {"season": "wet"}]
    season = left_for(expert)[0].id
    for number in (0.8, 0.1):
        save_answers(afresh(expert), [Entry(season, [number])])
    assert len(run_jobs()) == 1
    assert [question.given for question in left_for(expert)] == [{"season": "wet"}, {"season": "dry"}]
    assert overview.stored(change).answered == 1


@pytest.fixture
def open_form(keep, engineer):
    def open_form(parents):
        change = open_change(engineer, keep(wide(parents)), "Afresh", [{"op": "reassess", "node": "effect"}])
        expert = assign(engineer, change, "First expert")
        secret = renew(engineer, expert).secret
        holder = APIClient(headers={"Authorization": f"Link {secret}"})
        holder.put("/api/v1/assignment/confirmations/", {"confirmations": []})
        return expert, f"/answer/{secret}/questions/", holder

    return open_form


def test_ten_thousand_questions_cost_the_same_queries_as_ten(open_form, client, run_jobs):
    costs = []
    for parents in (1, 4):
        expert, url, holder = open_form(parents)
        assert ("Preparing your questions" in client.get(url).text) == (parents == 4)
        assert holder.get("/api/v1/assignment/questions/").status_code == (202 if parents == 4 else 200)
        assert Job.objects.filter(kind="prepare_questions").count() == (parents == 4)
        run_jobs()
        body = {"answers": [{"question": open_questions(afresh(expert))[0].key, "numbers": [0.2]}]}
        with CaptureQueriesContext(connection) as queries:
            assert f"of {10**parents:,}" in client.get(url).text
            assert holder.post("/api/v1/assignment/answers/", body).status_code == 200
        costs.append(len(queries))
    assert costs[0] == costs[1]
    if connection.vendor == "sqlite":
        assert "open_questions_by_rank" in open_questions(afresh(expert))[:1].explain()
