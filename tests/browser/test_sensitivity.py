"""From a target to a request that asks again, and from a failing saved case to a request that passes it."""

import pytest
from playwright.sync_api import expect

import bayeskeep as bk
from networks.core.network import Network
from tests.browser.steps import button, tab
from tests.support.accessibility import serious_findings
from tests.support.networks import node

pytestmark = pytest.mark.slow


def test_sensitivity_steers_the_asking_and_mends_a_case(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    network = owner.api.post("networks/", json=bk.to_json(bk.example())).json()["id"]
    case = {"name": "Surely flu", "evidence": {"fever": "high"}, "target": "illness", "outcomes": ["flu"]}
    owner.api.post(f"networks/{network}/cases/", json=case | {"range": [0.9, 1]})
    owner.api.post(f"networks/{network}/cases/", json=case | {"name": "Prior", "evidence": {}, "range": [0.12, 0.14]})

    def look():
        assert not serious_findings(page)
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.set_viewport_size({"width": 1280, "height": 800})

    page.goto(f"{server.url}/networks/{network}/?evidence.fever=high&evidence.illness=flu&node=illness")
    page.get_by_role("link", name="What matters to it").click()
    expect(page.get_by_text("Illness = cold comes to 17.1%")).to_be_visible()
    expect(button(page, "Ask an expert about")).to_be_visible()

    page.goto(f"{server.url}/networks/{network}/sensitivity/")
    page.get_by_label("Target", exact=True).select_option("illness")
    page.get_by_label("Outcome", exact=True).select_option("flu")
    expect(page.get_by_text("Illness = flu comes to 13.3%")).to_be_visible()
    page.get_by_role("link", name="Choose targets").click()
    button(page, "Add the target").click()
    expect(page.get_by_text("main", exact=True)).to_be_visible()
    look()

    tab(page, "Analysis")
    page.get_by_label("Outcome", exact=True).select_option("flu")
    expect(page.get_by_text("Illness = flu comes to")).to_be_visible()
    page.get_by_role("link", name="Add a finding on Fever").click()
    page.get_by_label("Fever", exact=True).select_option("high")
    expect(page.get_by_text("comes to 82.9%")).to_be_visible()
    page.get_by_label("Node of a new finding").select_option("season")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Season", exact=True).select_option("summer")
    expect(page.get_by_text("comes to 82.9%")).to_be_hidden()
    page.reload()
    look()
    page.get_by_label("Bars for").select_option("Whole tables")
    expect(page.get_by_role("heading", name="The tables that matter most")).to_be_visible()
    look()
    page.get_by_label("Bars for").select_option("Rows")
    expect(page.get_by_role("heading", name="The entries that matter most")).to_be_visible()
    page.get_by_role("link", name="Remove the finding on Season").click()
    expect(page.get_by_text("comes to 82.9%")).to_be_visible()
    button(page, "Ask an expert about").click()
    expect(page.get_by_role("heading", name="Reassess what matters to Illness")).to_be_visible()

    tab(page, "Saved cases")
    page.get_by_role("link", name="What would pass it?").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Breaks none")
    look()
    button(page, "Propose this").click()
    expect(page.get_by_role("heading", name="Pass the case “Surely flu”")).to_be_visible()
    owner.api.finished(owner.api.post(f"networks/{network}/changes/2/propose/").json()["id"])
    review = owner.api.get(f"networks/{network}/changes/2/review/").json()
    assert [result["after"]["passed"] for result in review["cases"]] == [True, True]


def test_a_tiny_share_of_the_uncertainty_stays_on_one_line(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    nodes = [node("cause", "yes no", [0.5, 0.5]), node("effect", "yes no", [[0.503, 0.497], [0.5, 0.5]], ["cause"])]
    network = owner.api.post("networks/", json=bk.to_json(Network.of("Faint", nodes))).json()["id"]
    page.goto(f"{server.url}/networks/{network}/sensitivity/?target=effect")
    assert page.get_by_text("0.00065%").bounding_box()["height"] < 20
