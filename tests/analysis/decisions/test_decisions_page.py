import pytest

import bayeskeep as bk
from analysis.decisions import services
from elicitation.review.services.request_status import RequestStatus
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.services.saved_cases import save_case
from tests.analysis.decisions.brute_force import seeded_diagram
from tests.support.diagrams import decision, utility
from tests.support.networks import garden, node
from tests.support.operations import set_row
from tests.support.page_text import on_one_line
from tests.support.review import address, in_review, merged

DEARER = set_row("cost", [-12], test="yes")


@pytest.fixture
def network(keep):
    return keep(bk.example_diagram())


def test_a_larger_diagram_shows_its_policy_at_once_and_the_rest_after_a_job(
    client, api, viewer, keep, run_jobs, monkeypatch
):
    monkeypatch.setattr(services, "QUICK_NODES", 0)
    page = f"/networks/{keep(seeded_diagram(1)).pk}/decisions/"
    client.force_login(viewer)
    waiting = client.get(page).text
    assert "Margin" in waiting
    assert "Analysing the decisions" in waiting
    assert api(viewer).get("/api/v1" + page, headers={"Prefer": "respond-async"}).status_code == 202
    run_jobs()
    done = client.get(page).text
    assert "What is worth assessing" in done
    assert "Ask an expert" not in done
    stored = api(viewer).get("/api/v1" + page, headers={"Prefer": "respond-async"}).json()
    assert stored == api(viewer).get("/api/v1" + page).json()


def test_a_network_without_decisions_is_refused(client, api, viewer, keep):
    page = f"/networks/{keep(garden()).pk}/decisions/"
    client.force_login(viewer)
    assert "nothing to solve" in client.get(page).text
    assert api(viewer).get("/api/v1" + page).status_code == 400


def test_review_says_that_a_margin_narrows(client, api, engineer, network):
    save_case(engineer, network, Case("Test first", {}, "test", ("yes",)))
    change = in_review(engineer, network, DEARER)
    client.force_login(engineer)
    assert "The margin of Test = yes narrows from 2.5 to 0.5." in on_one_line(client.get(address(change)))
    [case] = RequestStatus(change).cases
    assert (case.before.margin, case.after.margin) == pytest.approx((2.5, 0.5))
    found = api(engineer).get(f"/api/v1/networks/{network.pk}/decisions/", {"version": change.proposal.pk}).json()
    assert found["policies"]["test"][0]["margin"] == pytest.approx(0.5)
    assert pytest.approx(-12.5) in [switch["switches_at"] for switch in found["switches"]["utilities"]]
    [margin] = bk.compare(bk.example_diagram(), bk.plan(bk.example_diagram(), [DEARER]).apply({})).policy.margins
    assert (margin.decision, margin.before, margin.after) == ("test", pytest.approx(2.5), pytest.approx(0.5))


def test_an_older_version_asks_about_an_entry_in_the_names_of_the_latest(client, engineer, owner, network):
    renames = [
        {"op": "rename_node", "node": "oil", "to": "well"},
        {"op": "rename_outcome", "node": "well", "outcome": "dry", "to": "empty"},
    ]
    merged(in_review(engineer, network, *renames, DEARER), owner)
    client.force_login(engineer)
    support = client.get(f"/networks/{network.pk}/decisions/", {"version": 1}).context["support"]
    asked = {row["switch"].node: row["request"] for row in support["utilities"] if "wet" not in row["given"]}
    assert asked["cost"] is None
    assert '"well": "' in asked["payoff"]["operations"]
    opened = client.post(f"/networks/{network.pk}/changes/open/", asked["payoff"] | {"version": 2})
    assert opened.url == network.changes.get(number=2).get_absolute_url()


def test_the_analysis_of_a_diagram_starts_with_its_decisions(client, viewer, keep, network):
    client.force_login(viewer)
    assert client.get(f"/networks/{network.pk}/analysis/", {"version": 1}).url.endswith("/decisions/?version=1")
    assert client.get(f"/networks/{keep(garden()).pk}/analysis/").url.endswith("/sensitivity/")


def test_a_row_is_listed_once_at_the_top_and_asked_once(client, engineer, network):
    client.force_login(engineer)
    page = f"/networks/{network.pk}/decisions/"
    shown = client.get(page).context["support"]["probabilities"]
    assert len({(row["switch"].node, row["given"]) for row in shown[:4]}) == 4
    client.post(f"/networks/{network.pk}/changes/open/", shown[0]["request"] | {"version": 1})
    first, second, *_ = client.get(page).context["support"]["probabilities"]
    assert (first["request"], first["link"][0], second["link"]) == (None, "Asked in #1", None)


def test_a_proposal_shows_what_was_before_it_across_a_rename(client, engineer, network):
    change = in_review(engineer, network, DEARER, {"op": "rename_node", "node": "oil", "to": "well"})
    client.force_login(engineer)
    shown = client.get(f"/networks/{network.pk}/decisions/", {"version": change.proposal.pk}).context
    [(oil, before, after)] = shown["support"]["information"][0]["moved"]
    assert oil.name == "well"
    assert (shown["utility_before"], before, after) == pytest.approx((22.5, 32.5, 34.5))


def test_an_open_order_is_that_of_the_saved_cases(client, api, engineer, keep):
    guess = utility("won", [[3, 0], [0, 1]], ["weather", "fish"])
    nodes = [
        node("weather", "wet dry", [0.4, 0.6]),
        decision("sail", "yes no", ["weather"]),
        decision("fish", "yes no"),
    ]
    network = keep(Network.of("", [*nodes, guess, utility("fun", [1, 0], ["sail"])]))
    client.force_login(engineer)
    page = f"/networks/{network.pk}/decisions/"
    assert client.get(page).context["is_open"]
    save_case(engineer, network, Case("Wet", {"weather": ("wet",)}, "fish", ("yes",), order=("sail", "fish")))
    assert client.get(page).context["solution"].expected_utility == pytest.approx(2.8)
    assert api(engineer).get("/api/v1" + page).json()["expected_utility"] == pytest.approx(2.8)
    review = on_one_line(client.get(address(in_review(engineer, network, set_row("fun", [-1], sail="yes")))))
    assert "The best policy is that for sail, then fish." in review
    assert "sail: from yes to <strong>no</strong>" in review
    assert "order=sail&amp;order=fish" in review


def test_a_fitted_diagram_asks_about_the_rows_that_were_assessed(client, engineer, owner, keep, run_jobs):
    gain = utility("gain", [[[10, 0], [-3, 0]], [[-2, 0], [-4, 0]]], ["wind", "tide", "sail"])
    causes = [node("wind", "fair foul", [0.4, 0.6]), node("tide", "high low", [0.5, 0.5])]
    network = keep(Network.of("", [*causes, decision("sail", "yes no"), gain]))
    survey = {"name": "Survey", "variables": ["wind", "tide"], "table": [0.3, 0.15, 0.2, 0.35]}
    survey |= {"n": 100, "prior_n": 100}
    merged(in_review(engineer, network, {"op": "integrate", "constraints": [survey]}), owner)
    client.force_login(engineer)
    assert "Analysing the decisions" in client.get(f"/networks/{network.pk}/decisions/").text
    run_jobs()
    shown = client.get(f"/networks/{network.pk}/decisions/").context
    assert shown["solution"].expected_utility == pytest.approx(2.5 - 0.525 - 0.5 - 1.3, abs=1e-4)
    assert {row["switch"].node for row in shown["support"]["probabilities"] if row["request"]} == {"wind", "tide"}
