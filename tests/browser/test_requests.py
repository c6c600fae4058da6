"""The buttons of a change request and of History, each followed to its result, and their pages on a phone."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from elicitation.changes.services.open_change import open_change
from networks.core.network import Network
from networks.services.creation import create_network
from tests.browser.steps import button, merge, tab
from tests.support.accessibility import serious_findings
from tests.support.experts import answer_all
from tests.support.networks import garden, node
from tests.support.rest_steps import checked

pytestmark = pytest.mark.slow

LONG = "Concentration_of_carbon_dioxide_in_the_expired_air"


def with_a_request(username, value, operations):
    """The network's address. Ann has answered the request."""
    author = User.objects.get(username=username)
    network = create_network(author, value, "Imported")
    answer_all(author, open_change(author, network, "", operations), name="Ann")
    return network.get_absolute_url()


def link(page, name):
    return page.get_by_role("link", name=name).first


def started(server, page, value, operation):
    owner = server.user("owner")
    owner.sign_in(page)
    page.on("dialog", lambda dialog: dialog.accept())
    network = server.call(with_a_request, owner.username, value, [operation])
    page.goto(f"{server.url}{network}changes/1/")
    return owner, network


def test_a_request_is_corrected_added_to_merged_and_undone(server, page):
    owner, network = started(server, page, garden(), {"op": "add_outcomes", "node": "rain", "outcomes": ["hial"]})
    link(page, "Edit").click()
    expect(page.get_by_label("New outcome 1")).to_have_value("hial")
    assert serious_findings(page) == []
    page.get_by_label("New outcome 1").fill("hail")
    button(page, "Save the operation").click()
    link(page, "Insert before").click()
    link(page, "Reorder outcomes").click()
    page.get_by_label("Which node?").fill("rain")
    button(page, "Continue").click()
    page.get_by_label("none").fill("4")
    button(page, "Add to the change request").click()
    expect(page.locator("ol.list li").first).to_contain_text('in the order "light", "heavy" and "none"')

    page.goto(f"{server.url}{network}changes/new/?op=edit_node&node=rain")
    page.get_by_label("Title of the outcome “heavy”").fill("Downpour")
    page.get_by_label("Why").fill("Plainer words")
    button(page, "#1").click()
    expect(page.locator(".prose")).to_have_text("Plainer words")
    page.get_by_text("Edit the title and the reason").click()
    page.get_by_label("Title").fill("Hail")
    button(page, "Save").click()
    link(page, "3. Review").click()
    button(page, "Send for review").click()
    expect(page.get_by_role("heading", name="What changes")).to_be_visible()
    page.get_by_text("Request changes").first.click()
    page.get_by_label("What should change?").fill("A second look")
    button(page, "Request changes").click()
    button(page, "Send for review again").click()
    expect(page.get_by_role("heading", name="Ready to merge")).to_be_visible()
    page.get_by_label("Add a comment").fill("All is well")
    button(page, "Comment").click()
    expect(page.locator(".timeline")).to_contain_text("All is well")
    merge(page, 2)
    nodes = checked(owner.api.get(f"{network[1:]}versions/2/network/"))["nodes"]
    (rain,) = (found for found in nodes if found["name"] == "rain")
    assert (rain["outcomes"], rain["outcome_titles"]) == (["light", "heavy", "none", "hail"], ["", "Downpour", "", ""])

    tab(page, "History")
    button(page, "Compare").click()
    expect(page.locator("#summary")).to_contain_text("hail")
    tab(page, "History")
    button(page, "Restore").click()
    button(page, "Send for review").click()
    page.locator("[name=acknowledged]").check()  # The first version has a zero, which comes back.
    merge(page, 3)
    tab(page, "Change requests")
    link(page, "Arcs worth removing").click()
    button(page, "Propose removing").click()
    expect(page.locator("ol.list")).to_contain_text("Remove the arc")
    link(page, "3. Review").click()
    page.get_by_text("Reject").first.click()
    button(page, "Reject").click()
    expect(page.get_by_role("heading", name="Rejected")).to_be_visible()


def test_answers_go_only_once_their_loss_is_ticked(server, page):
    started(server, page, garden(), {"op": "reassess", "node": "slippery"})
    button(page, "Withdraw the request").click()
    expect(page.get_by_label("2 of Ann's answers about slippery")).not_to_be_checked()
    link(page, "Cancel").click()
    button(page, "Take out").click()
    assert serious_findings(page) == []
    page.reload()
    page.get_by_label("2 of Ann's answers about slippery").check()
    button(page, "Take it out").click()
    expect(page.get_by_text("This request changes nothing yet.")).to_be_visible()
    button(page, "Withdraw the request").click()
    expect(page.locator("header .badge").last).to_have_text("Withdrawn")


def test_lists_and_costs_fit_a_phone_and_a_desktop(server, page):
    value = Network.of("long", [node("a", "x y", [0.5, 0.5]), node(LONG, "x y", [[0.1, 0.9], [0.2, 0.8]], ["a"])])
    _, network = started(server, page, value, {"op": "add_outcomes", "node": LONG, "outcomes": ["z"]})
    hidden = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    assert page.locator(".scroll").evaluate_all(hidden) == [0]
    link(page, "3. Review").click()
    button(page, "Send for review").click()
    merge(page, 2)
    tab(page, "History")
    button(page, "Revert").click()
    page.set_viewport_size({"width": 360, "height": 700})
    for path in [*(network + rest for rest in ("changes/2/", "changes/", "history/", "needless-arcs/")), "/inbox/"]:
        page.goto(server.url + path)
        assert not any(page.locator("html, .scroll").evaluate_all(hidden)), path
        widths = page.locator(".list .grow, .arcs tbody th").evaluate_all("all => all.map(text => text.clientWidth)")
        assert min(widths) >= 200, path
