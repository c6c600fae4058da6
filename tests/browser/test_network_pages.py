"""The policy, the form of a saved case, and tables and lists that are too long or too wide to see at once."""

import numpy as np
import pytest
from playwright.sync_api import expect

from networks.core.formats.bayeskeep_json.network import network_json
from networks.core.network import Network
from tests.browser.steps import button
from tests.networks.samples import with_filler
from tests.support.accessibility import serious_findings
from tests.support.diagrams import umbrella
from tests.support.networks import garden, node

pytestmark = pytest.mark.slow

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def account(server):
    return server.user("owner")


@pytest.fixture
def visit(server, account, page):
    """Stores a network and opens one of its pages. Gives the network's address in REST."""
    account.sign_in(page)

    def visit(value, path=""):
        root = f"networks/{account.api.post('networks/', json=network_json(value)).json()['id']}/"
        page.goto(f"{server.url}/{root}{path}")
        return root

    return visit


def test_each_expected_utility_says_what_it_assumes_and_findings_go_to_the_policy_and_back(page, visit):
    visit(umbrella())
    worth = page.locator("#worth")
    expect(worth).to_have_text("Expected utility under the best policy: 80.3")
    page.locator('[data-node="weather"] [data-outcome="rain"]').click()
    expect(worth).to_have_text("Expected utility given these findings, under the best policy: 46")
    page.get_by_role("link", name="Best policy").click()
    expect(page.locator(".figures dt").last).to_have_text("Expected utility given weather = rain")
    expect(page.locator(".figures dd")).to_have_text(["80.3", "46"])
    page.get_by_role("link", name="Show in the graph").click()
    page.get_by_role("button", name="Clear the finding weather = rain").click()
    page.locator('[data-node="umbrella"] [data-outcome="leave"]').click()
    expect(worth).to_have_text("Expected utility with umbrella forced: 70")


def test_a_case_is_written_by_keyboard_across_a_rename_and_then_deleted(page, visit, account):
    root = visit(garden(), "?evidence.wet=yes")
    expect(page.get_by_role("link", name="Save as a case")).to_be_visible()
    account.api.post(root + "changes/", json={"operations": [{"op": "rename_node", "node": "wet", "to": "damp"}]})
    account.api.finished(account.api.post(root + "changes/1/propose/").json()["id"])
    digest = account.api.get(root + "changes/1/review/").json()["digest"]
    account.api.post(root + "changes/1/merge/", json={"digest": digest}).raise_for_status()
    page.get_by_role("link", name="Save as a case").click()

    def redrawn(act):
        page.locator("#nodes").evaluate("nodes => (nodes.isOld = true)")
        act()
        page.wait_for_function(
            "() => !document.querySelector('#nodes').isOld && !document.querySelector('.htmx-settling')"
        )

    redrawn(page.get_by_role("group", name="damp").get_by_label("yes").uncheck)
    redrawn(page.get_by_role("group", name="damp").get_by_label("no", exact=True).check)
    page.get_by_label("Add a finding").focus()
    for key in ("ArrowDown", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    redrawn(lambda: page.keyboard.press("Enter"))
    expect(page.get_by_role("group", name="season").get_by_label("dry")).to_be_focused()
    redrawn(lambda: page.get_by_label("Target").select_option("rain"))
    redrawn(page.get_by_role("checkbox", name="none").check)
    assert not serious_findings(page)
    redrawn(button(page, "Remove the finding on season").click)
    page.get_by_label("Name").fill("Dry grass")
    page.get_by_label("At least, in").fill("300")
    page.get_by_label("at least as high as any other").check()
    button(page, "Save the case").click()
    words = page.get_by_text("Given damp = no: rain = none should be at least as likely as any other")
    page.set_viewport_size(PHONE)
    assert words.bounding_box()["width"] > 250
    page.get_by_role("link", name="Edit").click()
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete").click()
    expect(page.get_by_role("heading", name="No saved cases yet")).to_be_visible()


def test_a_long_and_wide_table_opens_at_any_page_and_keeps_its_labels_in_view(page, visit):
    parents = [node(name, " ".join(f"{name}{i}" for i in range(20)), np.full(20, 0.05)) for name in "ab"]
    wide = node("wide", " ".join(f"outcome{i}" for i in range(40)), np.full((20, 20, 40), 0.025), ["a", "b"])
    visit(Network.of("wide", [*parents, wide]), "table/?node=wide")
    labels = page.locator("tbody tr").first.locator("th")
    page.get_by_role("spinbutton").fill("9")
    button(page, "Go").click()
    expect(labels).to_have_text(["a10", "b0"])
    page.get_by_role("link", name="Last").click()
    expect(labels).to_have_text(["a18", "b15"])
    page.get_by_role("region", name="The table of wide").evaluate("table => (table.scrollLeft = table.scrollWidth)")
    expect(page.get_by_role("link", name="History").nth(1)).to_be_in_viewport()
    first, second = (label.bounding_box() for label in labels.all())
    assert 0 < first["x"] == pytest.approx(second["x"] - first["width"], abs=1)
    page.locator('[name="given.a"]').select_option("a7")
    button(page, "Filter").click()
    expect(labels).to_have_text(["a7", "b0"])
    page.get_by_role("link", name="Show in the graph").click()
    page.get_by_role("spinbutton").fill("11")
    page.keyboard.press("Enter")
    expect(labels).to_have_text(["a3", "b0"])


def test_nodes_that_share_a_title_are_told_apart_and_the_finder_says_how_many_it_left_out(page, visit):
    gauges = [node(f"p{i}", "low high", [0.5, 0.5], title="Pressure") for i in range(60)]
    visit(Network.of("plant", [*gauges, node("leak", "yes no", np.full((2, 2, 2), 0.5), ["p1", "p2"], title="Leak")]))
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    page.get_by_placeholder("Find a node").fill("pressure")
    expect(page.get_by_role("option").nth(49)).to_have_text("Pressure (p49)")
    expect(page.get_by_text("And 10 more")).to_be_in_viewport()
    page.get_by_placeholder("Find a node").fill("leak")
    page.keyboard.press("Enter")
    expect(page.locator("#panel thead th")).to_have_text(["Pressure (p1)", "Pressure (p2)", "yes", "no"])


def test_rows_that_are_not_assessed_become_a_request_that_asks_for_them(page, visit, account):
    root = visit(with_filler(), "unassessed/")
    button(page, "Ask an expert for all").click()
    expect(page.locator("h1")).to_contain_text("Assess the missing rows")
    expect(page.get_by_text("Nobody has assessed these rows yet.").first).to_be_visible()
    [operation] = account.api.get(root + "changes/1/").json()["operations"]
    assert (operation["op"], operation["node"], operation["only_fillers"]) == ("reassess", "slippery", True)


@pytest.mark.parametrize(("words", "op"), [("Ask an expert", "reassess"), ("Accept", "accept_fillers")])
def test_one_tables_rows_that_are_not_assessed_become_a_request(page, server, account, words, op):
    nodes = [{"name": name, "outcomes": ["yes", "no"]} for name in ("rain", "frost")]
    made = account.api.post("networks/", json={"format": "bayeskeep/1", "name": "weather", "nodes": nodes}).json()
    account.sign_in(page)
    page.goto(f"{server.url}/networks/{made['id']}/unassessed/")
    button(page.locator("section.card", has_text="frost"), words).click()
    expect(page.locator("h1")).to_contain_text("of frost")
    [operation] = account.api.get(f"networks/{made['id']}/changes/1/").json()["operations"]
    assert (operation["op"], operation["node"]) == (op, "frost")
