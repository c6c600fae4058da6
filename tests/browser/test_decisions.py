"""The oil wildcatter gets a new outcome and a new uncertainty, from two simulated experts."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import bayeskeep as bk
from accounts.models import User
from elicitation.changes.services.open_change import open_change
from networks.services.creation import create_network
from tests.browser.steps import button, merge, tab
from tests.support.accessibility import serious_findings
from tests.support.experts import answer_all

pytestmark = pytest.mark.slow

OPERATIONS = [
    {"op": "add_outcomes", "node": "oil", "outcomes": ["gusher"]},
    {"op": "add_node", "node": "price", "outcomes": ["usual", "low"], "children": ["payoff"]},
]
CONFIRMATIONS = [
    {"table": "oil", "about": "oil", "case": "ignored_outcome"},
    {"table": "result", "about": "oil", "case": "ignored_outcome"},
]
REVENUES = {"dry": 0, "wet": 120, "soaking": 270, "gusher": 600}


def simulated(gusher, usual):
    def numbers(question):
        given = question.given
        if question.node == "payoff":
            return [
                (REVENUES[given["oil"]] * (1 if given["price"] == "usual" else 0.5) - 70) * (given["drill"] == "yes")
            ]
        if question.node == "result":
            return [0.1, 0.2, 0.7] if given["test"] == "yes" else [0, 0, 0]
        return [gusher if question.node == "oil" else usual]

    return numbers


def answered(username):
    author = User.objects.get(username=username)
    change = open_change(author, create_network(author, bk.example_diagram(), "Imported"), "Gushers", OPERATIONS)
    answer_all(author, change, CONFIRMATIONS, simulated(0.2, 0.9), "First expert")
    answer_all(author, change, CONFIRMATIONS, simulated(0.02, 0.8), "Second expert")
    return change.get_absolute_url()


@contextmanager
def drawn_again(page):
    """Waits for the form of a saved case to replace its nodes."""
    shown = page.locator("#nodes").element_handle()
    yield
    shown.wait_for_element_state("hidden")
    expect(page.locator(".htmx-settling")).to_have_count(0)


def look(page):
    assert not serious_findings(page)
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 1280, "height": 800})


def test_from_the_answers_to_what_is_worth_assessing(server, page):
    (engineer := server.user("engineer")).sign_in(page)
    change = server.url + server.call(answered, engineer.username)
    page.goto(change + "answers/")
    expect(page.locator("#own-answers")).to_contain_text(
        "By the answers of Second expert, the best choice for Test is yes"
    )
    expect(page.locator("#own-answers ol > li").first).to_contain_text("Oil Disputed changes a best choice")
    look(page)

    page.goto(change + "review/")
    button(page, "Send for review").click()
    expect(page.locator("#policy tbody tr").first.locator("> *")).to_have_text(["Test", "always", "100%", "yes", "no"])
    page.get_by_role("link", name="what is worth finding out").click()
    expect(page.get_by_text("This is a proposal")).to_be_visible()
    expect(page.locator("#information tbody tr").first).to_contain_text("Oil")
    expect(page.locator("#switches li", has_text="Oil = gusher").first).to_contain_text("Ask another expert")
    look(page)
    page.locator("#switches li", has_text="given Test = yes, Oil = dry").first.get_by_role("link").click()
    expect(page.get_by_label("Where Oil is")).to_have_value("dry")
    page.go_back()
    page.get_by_role("link", name="Back to its review").click()
    merge(page, 2)

    tab(page, "Saved cases")
    page.get_by_role("link", name="Add a case").click()
    page.get_by_label("Name").fill("Drill at a low price")
    page.get_by_label("Add a finding").select_option("price")
    page.get_by_role("button", name="Add", exact=True).click()
    button(page, "Uncertain finding on price").click()
    page.get_by_role("spinbutton", name="usual").fill("0.2")
    with drawn_again(page):
        page.get_by_role("spinbutton", name="low").fill("0.9")
    with drawn_again(page):
        page.get_by_role("spinbutton", name="low").blur()
    page.get_by_label("Target").select_option("drill")
    with drawn_again(page):
        page.get_by_role("checkbox", name="yes").check()
    expect(page.get_by_text("within a range")).to_be_hidden()
    look(page)
    button(page, "Save the case").click()
    expect(page.get_by_text("Drill = yes should be the best choice. It is, by")).to_be_visible()

    page.goto(page.url.replace("/cases/", "/scenarios/"))
    page.get_by_label("Another node to show").select_option("price")
    button(page, "Show").click()
    button(page, "Hide Test").click()
    expect(page.locator("thead .node")).to_have_text(["Drill", "price"])
    expect(page.locator("tbody tr").last).to_contain_text("55.7%")
    look(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as CSV").click()
    assert "price = low" in download.value.path().read_text()

    page.get_by_role("link", name="Decisions").click()
    page.locator("#switches").get_by_role("button", name="Ask an expert").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Reassess")
    expect(page.get_by_text("Different figures here could change the best choice for").first).to_be_visible()
