import re

import pytest
from django.urls import reverse

from elicitation.assignments.models import Answer
from elicitation.changes.services.open_change import open_change
from jobs.models import Job
from tests.support.experts import answer_all
from tests.support.operations import op, set_row
from tests.support.review import merged, proposed


def test_an_entry_leads_to_its_change_person_and_comment(api, page, network, owner, engineer, viewer, land, root):
    change = open_change(engineer, network, "Slicker", [op("reassess", node="slippery", given={"wet": "yes"})], "Moss")
    answer_all(engineer, change)
    Answer.objects.update(comment="From the <log>")
    merged(proposed(change), owner)
    land(op("reorder_outcomes", node="wet", outcomes=["no", "yes"]), op("rename_node", node="slippery", to="slick"))

    found = api(viewer).get(root + "versions/3/trace/", {"node": "slick", "row": 1}).data
    assert found["given"] == {"wet": "yes"}
    assert [(entry["origin"], entry["version"]) for entry in found["entries"]] == [("assessed", 2)] * 2
    (setting,) = found["settings"]
    assert (setting["change"], setting["author"], setting["merged_by"], setting["reason"]) == (
        1,
        "engineer",
        "engineer",
        "Moss",
    )
    assert [answer["comment"] for answer in setting["answers"]] == ["From the <log>"]
    assert (
        "From the &lt;log&gt;"
        in page.get(reverse("history:entry", args=[network.pk]), {"node": "slick", "row": 1}).text
    )
    assert api(viewer).get(root + "versions/3/trace/", {"node": "slick", "row": 0}).data["settings"][0]["version"] == 1
    assert api(viewer).get(root + "versions/3/trace/", {"node": "slick", "row": 2}).status_code == 400


def test_a_fitted_entry_leads_to_its_source_too(api, viewer, land, root):
    land(op("integrate", constraints=[{"name": "R", "variables": ["season"], "table": [0.5, 0.5]}]))
    entry = api(viewer).get(root + "versions/2/trace/", {"node": "season", "row": 0}).data["entries"][0]
    assert (entry["origin"], entry["version"], entry["source_value"], entry["source_version"]) == ("fitted", 2, 0.6, 1)


def test_any_two_versions_compare(api, page, network, viewer, land, root):
    land(set_row("season", [0.5, 0.5]))
    land(op("remove_node", node="slippery"))
    assert 'Adds the node "slippery"' in " ".join(
        api(viewer).get(root + "compare/3/1/").data["consequences"]["summary"]
    )
    url = reverse("history:compare", args=[network.pk]) + "?before=1&after=3"
    assert "Removes the node &quot;slippery&quot;" in page.get(url).text
    assert page.get(url + "0").status_code == 404


@pytest.mark.parametrize("versions", [1, 6])
def test_the_list_takes_as_many_queries_however_long(page, network, land, versions, django_assert_num_queries):
    for n in range(versions):
        land(set_row("season", [n / 10, 1 - n / 10]))
    with django_assert_num_queries(7):
        assert f"Version {versions + 1}" in page.get(reverse("history:list", args=[network.pk])).text


def test_arcs_are_ranked_with_a_button_each(api, page, network, viewer, root):
    assert api(viewer).get(root + "needless-arcs/").data["count"] == 4
    assert page.get(reverse("history:arcs", args=[network.pk])).text.count("Propose removing") == 4


@pytest.mark.parametrize(("name", "asked"), [("history:arcs", ""), ("history:compare", "?before=1&after=2")])
def test_a_large_network_gets_one_job_and_then_the_same_page(page, network, land, run_jobs, monkeypatch, name, asked):
    land(op("remove_node", node="slippery"), set_row("season", [0.5, 0.5]))

    def shown():
        return re.sub(r"\w{64}", "a CSRF token", page.get(reverse(name, args=[network.pk]) + asked).text)

    at_once, jobs = shown(), Job.objects.count()
    monkeypatch.setattr("analysis.runner.QUICK_NODES", 0)
    assert all("/progress/" in shown() for _ in range(2))
    run_jobs()
    assert shown() == at_once
    assert Job.objects.count() == jobs + 1


@pytest.mark.parametrize("path", ["needless-arcs/", "compare/1/2/"])
def test_rest_gets_a_job_if_it_prefers_and_then_the_same_answer(api, viewer, root, land, run_jobs, monkeypatch, path):
    land(op("remove_node", node="slippery"), set_row("season", [0.5, 0.5]))
    monkeypatch.setattr("analysis.runner.QUICK_NODES", 0)
    client, prefer = api(viewer), {"Prefer": "respond-async"}
    waited, started = client.get(root + path), client.get(root + path, headers=prefer)
    assert (waited.status_code, started.status_code) == (200, 202)
    run_jobs()
    assert client.get(started["Location"]).json()["status"] == "succeeded"
    assert client.get(root + path, headers=prefer).json() == waited.json()
