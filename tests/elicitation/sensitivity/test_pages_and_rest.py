import json
import re
from html import unescape

import pytest
from django.urls import reverse

import bayeskeep as bk
from elicitation.review.models import Review
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.services.saved_cases import save_case
from networks.services.targets import set_targets
from tests.support.constraints import mixed
from tests.support.diagrams import random_diagram, umbrella
from tests.support.html_forms import form_in
from tests.support.networks import garden, node, random_network
from tests.support.page_text import on_one_line
from tests.support.review import in_review, merged

EVIDENCE = {"slippery": "yes"}


@pytest.fixture
def show(client, engineer):
    client.force_login(engineer)
    return lambda network, **query: client.get(reverse("sensitivity:page", args=[network.pk]), query)


def test_rest_agrees_with_python_and_starts_from_the_main_target(network, viewer, owner, api):
    def post(path, **body):
        return api(viewer).post(f"/api/v1/networks/{network.pk}/{path}/", {"evidence": EVIDENCE, **body}).json()

    assert "has no targets" in str(post("mutual-information"))
    set_targets(owner, network, ["rain"])
    assert post("mutual-information")["bits"] == bk.mutual_information(garden(), "rain", EVIDENCE)
    entries = bk.sensitivity(garden(), "rain", "none", EVIDENCE, limit=3)
    assert post("sensitivity", outcome="none", limit=3)["entries"] == list(map(vars, entries))
    found = post("tornado", outcome="none", odds=3)
    assert found["bars"] == list(map(vars, bk.tornado(garden(), "rain", "none", EVIDENCE, odds=3)))
    assert 0 < bk.plan(garden(), found["operations"]).count == len(found["operations"]) < len(found["bars"])


def test_whole_tables_are_ranked_and_asked_about(network, viewer, api, show):
    question = {"node": "rain", "outcome": "none", "evidence": EVIDENCE}
    found = api(viewer).post(f"/api/v1/networks/{network.pk}/table-tornado/", question).json()
    assert found["bars"] == list(map(vars, bk.table_tornado(garden(), **question)))
    page = show(network, target="season", bars="tables")
    assert "The tables that matter most" in on_one_line(page)
    form_in(page, "Ask again").send()
    assert [(op["op"], op["node"], op.get("given", {})) for op in network.changes.get().operations] == [
        ("reassess", "season", {})
    ]
    assert "Asked in #1" in on_one_line(show(network, target="season", bars="tables"))


def test_a_proposal_is_analysed_and_mended_in_its_own_names(network, engineer, api, show, client):
    saved = save_case(engineer, network, Case("Rainy", {}, "rain", ("heavy",), (0.2, 1)))
    merging = {"op": "merge_outcomes", "node": "season", "outcomes": ["dry", "wet"], "into": "any"}
    proposal = in_review(engineer, network, merging, {"op": "rename_node", "node": "rain", "to": "showers"}).proposal_id
    root = f"/api/v1/networks/{network.pk}/"
    found = api(engineer).post(root + "tornado/", {"version": str(proposal), "node": "showers", "outcome": "heavy"})
    assert found.json()["probability"] == pytest.approx(0.15)
    (change,) = api(engineer).get(f"{root}cases/{saved.pk}/mends/", {"version": proposal}).json()["changes"]
    assert (change["node"], change["given"], change["to"]) == ("showers", {"season": "any"}, 0.2)
    page = on_one_line(show(network, version=proposal, target="showers", outcome="heavy"))
    assert "<strong>15%</strong>" in page
    assert "Ask again" not in page
    assert "<strong>15%</strong>" in on_one_line(client.get(show(network, version=proposal, case=saved.pk).url))
    page = on_one_line(client.get(reverse("sensitivity:mend", args=[network.pk, saved.pk]), {"version": proposal}))
    assert "<strong>20%</strong>" in page
    assert "Propose this" not in page


def test_asking_again_follows_a_rename_and_is_not_offered_twice(network, engineer, owner, show):
    form = form_in(show(network, target="rain"), "Ask an expert about 3 rows")
    merged(in_review(engineer, network, {"op": "rename_node", "node": "rain", "to": "showers"}), owner)
    form.send()
    change = network.changes.first()
    assert (change.base.number, {operation["node"] for operation in change.operations}) == (2, {"showers", "season"})
    page = on_one_line(show(network, target="showers"))
    assert page.count(f"Asked in #{change.number}") == 3
    assert "Ask an expert" not in page


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, "Choose a target"),
        ({"target": "gone"}, "There is no node"),
        ({"target": "rain", "evidence.gone": "yes"}, "Remove the finding on gone"),
        ({"target": "rain", "evidence.wet": "maybe"}, "has no outcome"),
        ({"target": "rain", "evidence.rain": "none"}, "both the target and a finding"),
        ({"target": "season", "evidence.rain": "none", "evidence.sprinkler": "off", "evidence.wet": "yes"}, "zero"),
        ({"target": "season", "evidence.rain": ["light", "heavy"]}, "rain = light or heavy"),
        ({"target": "rain", "evidence.wet": ["yes:0.8", "no:0.1"]}, 'value="yes:0.8"'),
        ({"target": "sprinkler", "evidence.wet": "", "add": "gone"}, "comes to <strong>25%"),
    ],
)
def test_the_page_explains_any_question(network, show, query, words):
    assert words in on_one_line(show(network, **query))


def test_a_tornado_with_many_refits_is_a_job_that_agrees_with_python(keep, show, api, viewer, run_jobs):
    few = bk.integrate(garden(), [{"name": "R", "variables": ["season"], "table": [0.5, 0.5]}]).network
    assert "fitted again" in on_one_line(show(keep(few), target="rain"))
    source = random_network(0, nodes=14, max_parents=3)
    network = keep(fitted := bk.integrate(source, mixed(source, 0)).network)
    assert "Finding the entries that matter" in on_one_line(show(network, target="n4", outcome="o0"))
    run_jobs()
    assert "estimated to matter less" in on_one_line(show(network, target="n4", outcome="o0"))
    found = api(viewer).post(f"/api/v1/networks/{network.pk}/tornado/", {"node": "n4", "outcome": "o0"}).json()
    assert found["bars"] == list(map(vars, bk.tornado(fitted, "n4", "o0")))
    assert found["untried"]


def test_the_page_takes_a_diagram(keep, show, run_jobs):
    assert "no probabilities of its own" in on_one_line(show(keep(umbrella()), target="comfort"))
    show(network := keep(random_diagram(2)), target="c4")
    run_jobs()
    page = on_one_line(show(network, target="c4"))
    assert "Order of the decisions" in page
    assert "comes to" in page


def test_mending_with_constraints_is_a_job_whose_change_passes_in_review(keep, engineer, client, run_jobs):
    network = keep(bk.integrate(garden(), [{"name": "R", "variables": ["rain"], "table": [0.5, 0.3, 0.2]}]).network)
    saved = save_case(engineer, network, Case("Dry", {"rain": ("heavy",)}, "season", ("dry",), (0.25, 0.3)))
    client.force_login(engineer)
    address = reverse("sensitivity:mend", args=[network.pk, saved.pk])
    assert "Looking for changes" in on_one_line(client.get(address))
    run_jobs()
    mend = client.get(address).context["mends"][0][0]
    (result,) = Review.objects.get(version=in_review(engineer, network, mend.operation).proposal).cases
    assert (result["after"]["passed"], result["after"]["probability"]) == (True, pytest.approx(mend.probability))


@pytest.mark.parametrize("bars", ["rows", "tables"])
def test_the_ends_of_a_short_bar_get_the_digits_that_tell_them_apart(keep, show, bars):
    nodes = [node("cause", "yes no", [0.5, 0.5]), node("effect", "yes no", [[0.5003, 0.4997], [0.5, 0.5]], ["cause"])]
    page = on_one_line(show(keep(Network.of("faint", nodes)), target="effect", outcome="yes", bars=bars))
    assert re.search(r"50\.01%.*50\.02%", page)


@pytest.mark.parametrize(
    ("bars", "button"), [("rows", "Ask again"), ("tables", "Ask again"), ("rows", "Ask an expert")]
)
def test_a_request_that_asks_again_says_why_and_keeps_the_findings_to_itself(network, show, bars, button):
    form_in(show(network, target="rain", outcome="heavy", bars=bars, **{"evidence.slippery": "yes"}), button).send()
    reason = network.changes.get().reason
    assert reason.endswith("that rain is “heavy”.")
    assert "slippery" not in reason


@pytest.mark.parametrize("bars", ["rows", "tables"])
def test_a_table_with_a_rule_leads_to_that_rule_and_is_not_asked_about(keep, show, client, bars):
    rule = {"op": "set_rule", "node": "slippery", "rule": "any", "when": {"wet": ["yes"]}, "then": "yes", "spread": 0.4}
    page = show(keep(bk.plan(garden(), [rule]).apply({})), target="slippery", bars=bars)
    [address] = set(re.findall(r'href="([^"]*)">Edit rule', page.text))
    assert "Give a table by a rule" in client.get(unescape(address)).text
    asked = {
        json.loads(unescape(text))[0]["node"] for text in re.findall(r'name="operations" value="(.+?)"', page.text)
    }
    assert "wet" in asked
    assert "slippery" not in asked


def test_the_derivatives_of_rest_include_the_refit(keep, viewer, api):
    fitted = bk.integrate(garden(), [{"name": "Rain", "variables": ["rain"], "table": [0.5, 0.3, 0.2]}]).network
    reply = api(viewer).post(f"/api/v1/networks/{keep(fitted).pk}/sensitivity/", {"node": "rain", "outcome": "none"})
    assert reply.json()["entries"][0]["derivative"] == pytest.approx(0, abs=2e-4)
