import pytest
from playwright.sync_api import expect

from accounts.models import User
from elicitation.changes.services.open_change import open_change
from networks.core.network import Network
from networks.core.saved_cases import Case
from networks.models import Role
from networks.services.creation import create_network
from networks.services.saved_cases import save_case
from tests.browser.steps import button, merge, tab
from tests.support.accessibility import serious_findings
from tests.support.experts import answer_all
from tests.support.networks import garden, node
from tests.support.operations import integrate, set_row
from tests.support.rest_steps import checked, review_of

pytestmark = pytest.mark.slow


def opened(usernames, value, operations, case=None, answered=False):
    """The address of a review page. The first user is the request's author."""
    author, *others = (User.objects.get(username=name) for name in usernames)
    network = create_network(author, value, "Imported")
    for other in others:
        network.memberships.create(user=other, role=Role.ENGINEER)
    if case:
        save_case(author, network, case)
    change = open_change(author, network, "A change", operations)
    if answered:
        answer_all(author, change, comment="From memory")
    return f"{change.get_absolute_url()}review/"


@pytest.fixture
def sent_for_review(server, page):
    def send(users, *arguments):
        users[0].sign_in(page)
        page.goto(server.url + server.call(opened, [user.username for user in users], *arguments))
        page.get_by_role("button", name="Send for review").click()
        expect(page.get_by_role("heading", name="What changes")).to_be_visible()
        assert not serious_findings(page)

    return send


def test_a_case_is_waived_and_a_fit_acknowledged_before_the_merge(server, page, new_page, sent_for_review):
    author, reviewer = server.user("engineer"), server.user("owner")
    operations = [set_row("season", [0.9, 0.1]), integrate(["season"], [0.5, 0.5])]
    sent_for_review([author, reviewer], garden(), operations, Case("Mostly dry", {}, "season", ("dry",), (0.55, 1)))
    expect(page.locator("#drawing .graph-node")).to_have_count(2)
    expect(page.get_by_role("button", name="Merge")).to_have_count(0)

    other = new_page()
    reviewer.sign_in(other)
    other.goto(page.url)
    other.get_by_label("Reason for waiving Mostly dry").fill("The survey knows better")
    other.get_by_role("button", name="Waive").click()
    expect(other.locator("#cases .badge")).to_have_text("waived")
    other.get_by_label("I have seen").check()
    other.get_by_role("button", name="Approve").click()
    expect(other.get_by_role("heading", name="Ready to merge")).to_be_visible()

    page.reload()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("heading", name="Merged as version 2")).to_be_visible()


def test_rows_ticked_on_two_pages_of_a_table_are_both_sent_back(server, page, sent_for_review):
    outcomes = " ".join(f"o{i}" for i in range(14))
    value = Network.of("wide", [node("a", outcomes, [1 / 14] * 14), node("b", "yes no", [[0.1, 0.9]] * 14, ["a"])])
    sent_for_review([server.user("owner")], value, [{"op": "reassess", "node": "b"}], None, True)
    page.get_by_label("Send back", exact=True).first.check()
    page.get_by_role("button", name="Next rows").click()
    expect(page.get_by_text("Rows 13–14 of 14")).to_be_visible()
    page.get_by_label("Send back", exact=True).last.check()
    page.get_by_role("button", name="Previous rows").click()
    expect(page.get_by_text("Rows 1–12 of 14")).to_be_visible()
    expect(page.get_by_label("Send back", exact=True).first).to_be_checked()

    page.get_by_label("What should change?").fill("These two look high")
    page.get_by_role("button", name="Request changes").click()
    expect(page.get_by_text("A second answer is awaited for 2 questions.")).to_be_visible()
    expect(page.locator("#discussion")).to_contain_text('Sent back: "b" given a = o0 and "b" given a = o13')


def test_tables_are_paged_a_review_is_rebased_and_an_older_versions_files_are_shown(server, page, sent_for_review):
    owner, value = server.user("owner"), Network.of("coins", [node(f"n{i}", "a b", [0.5, 0.5]) for i in range(7)])
    sent_for_review([owner], value, [set_row(f"n{i}", [i / 16, 1 - i / 16]) for i in range(6)])
    button(page, "Next tables").click()
    expect(page.locator("#tables")).to_contain_text("Tables 6–6 of 6")
    expect(page.locator("#tables")).to_contain_text("n5")
    button(page, "Previous tables").click()
    expect(page.locator("#tables")).to_contain_text("Tables 1–5 of 6")

    network = page.url.removeprefix(server.url + "/").partition("changes/")[0]
    checked(owner.api.post(network + "changes/", json={"operations": [set_row("n6", [0.25, 0.75])]}))
    digest = review_of(owner.api, network + "changes/2/")["digest"]
    checked(owner.api.post(network + "changes/2/merge/", json={"digest": digest}))
    page.reload()
    button(page, "Rebase onto version 2").click()
    page.get_by_label("I have seen").check()  # The first coin can no longer fall on a.
    merge(page, 3)
    found = checked(owner.api.post(network + "query/", json={}))["probabilities"]
    assert (found["n1"]["a"], found["n6"]["a"]) == (0.0625, 0.25)

    tab(page, "Files")
    page.get_by_label("Version", exact=True).fill("1")
    button(page, "Show").click()
    expect(page.get_by_role("heading", name="Files of version 1")).to_be_visible()
