"""The engineer's page about the answers: each of its buttons, followed to its result."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.support.accessibility import serious_findings
from tests.support.rest_steps import checked

pytestmark = pytest.mark.slow

HAIL = {"op": "add_outcomes", "node": "rain", "outcomes": ["hail"]}
NODES = [
    {"name": "rain", "outcomes": ["none", "some"], "parents": [], "table": [0.7, 0.3]},
    {"name": "wet", "outcomes": ["yes", "no"], "parents": ["rain"], "table": [0.1, 0.9, 0.8, 0.2]},
]
KEPT = [{"table": table, "about": "rain", "case": "ignored_outcome"} for table in ("rain", "wet")]


class SimulatedExpert:
    def __init__(self, api, link):
        self.api, self.link = api, link

    def call(self, method, path, **body):
        headers = {"Authorization": f"Link {self.link.split('/')[-2]}"}
        return checked(self.api.request(method, f"assignment/{path}", json=body or None, headers=headers))

    def answer(self, number, only=lambda question: True):
        questions = filter(only, self.call("GET", "questions/?open=true")["results"])
        said = [{"numbers": [number] * len(q["outcomes"]), "question": q["id"]} for q in questions]
        self.call(
            "POST", "answers/", answers=said if number else [{"question": a["question"], "unknown": True} for a in said]
        )


@pytest.fixture
def request_on(page):
    def open_request(server, *operations):
        owner = server.user("owner")
        made = checked(owner.api.post("networks/", json={"format": "bayeskeep/1", "name": "lawn", "nodes": NODES}))
        checked(owner.api.post(f"networks/{made['id']}/changes/", json={"title": "Hail", "operations": operations}))
        owner.sign_in(page)
        page.goto(f"{server.url}/networks/{made['id']}/changes/1/answers/")
        return owner.api

    return open_request


def invite(page, api, name):
    page.get_by_label("Expert's name").fill(name)
    button(page, "Create a link").click()
    return SimulatedExpert(api, page.get_by_label(f"The link for {name}").input_value())


def row_of(page, name):
    return page.locator(".expert-row", has_text=name)


def test_a_panel_is_followed_asked_again_and_merged(server, page, request_on):
    api = request_on(server, HAIL)
    first, second = invite(page, api, "First expert"), invite(page, api, "Secnod expert")
    page.reload()
    expect(page.locator(".expert-row")).to_have_count(2)
    row_of(page, "Secnod").get_by_role("link", name="Manage").click()
    page.get_by_label("Expert's name").fill("Second expert")
    button(page, "Save").click()

    first.call("PUT", "confirmations/", confirmations=KEPT[1:])
    second.call("PUT", "confirmations/", confirmations=KEPT)
    for expert, number in ((first, 0.25), (second, 0.05)):
        expert.answer(number)
        expert.call("POST", "submit/")
    page.reload()
    page.locator(".stance", has_text="Nothing is confirmed").get_by_role("button", name="Follow this").click()
    page.get_by_label("1 of Second expert's answers about rain would go out of use").check()
    assert serious_findings(page) == []
    button(page, "Follow this").click()
    expect(page.get_by_text("Second expert is asked 1 question about rain")).to_be_visible()
    expect(row_of(page, "Second")).to_contain_text("Asked again")

    button(page, "Undo").click()
    expect(page.get_by_text("Decide whom to follow")).to_be_visible()
    expect(row_of(page, "Second")).to_contain_text("Submitted")
    page.locator(".stance", has_text="Leaving aside").get_by_role("button", name="Follow this").click()
    page.get_by_role("link", name="See the answers").click()
    page.get_by_role("link", name="Where the experts differ").click()
    assert serious_findings(page) == []
    button(page, "Ask the ticked questions again").click()
    expect(page.get_by_text("A second answer is awaited for 2 questions")).to_be_visible()
    second.answer(0.15)
    button(page, "Stop waiting").click()
    button(page, "Send for review").click()
    button(page, "Merge").click()
    expect(page.get_by_role("heading", name="Merged as version 2")).to_be_visible()
    network = re.search(r"networks/[^/]+/", page.url)[0]
    assert checked(api.post(network + "query/", json={}))["probabilities"]["rain"]["hail"] == pytest.approx(
        (0.5 + 0.15) / 2
    )


def test_gaps_fillers_and_stopping_early(server, page, request_on):
    api = request_on(server, {"op": "reassess", "node": "wet"}, {"op": "reassess", "node": "rain"})
    first = invite(page, api, "First expert")
    first.answer(0.995, only=lambda question: question["node"] == "rain")
    first.answer(0.5, only=lambda question: question["given"] == {"rain": "none"})
    page.reload()
    page.get_by_text("Stop early", exact=True).click()
    button(page, "Stop asking").click()
    expect(page.get_by_role("heading", name="Ready for review", exact=True)).to_be_visible()
    button(page, "Ask for every answer after all").click()
    expect(row_of(page, "First")).to_contain_text("Owes 1 answer")

    first.answer(None)
    page.reload()
    button(page, "Accept a filler").click()
    expect(page.get_by_role("heading", name="Ready for review")).to_be_visible()
    button(page, "Withdraw the fillers").click()
    page.get_by_role("link", name="Ask somebody else").click()
    invite(page, api, "Second expert").answer(0.5)
    page.reload()
    expect(page.get_by_text("Every question has an answer")).to_be_visible()
    button(page, "Answer it myself").click()
    expect(page.get_by_text("Your own answers")).to_be_visible()
    own = page.url
    page.goto(own.partition("assignments/")[0] + "answers/")
    button(page, "Open my own answers").click()
    expect(page).to_have_url(own)


def test_more_disputed_questions_than_a_page_shows_are_all_asked_again(server, page, request_on):
    causes = [{"op": "add_node", "node": name, "outcomes": ["a", "b", "c"]} for name in ("soil", "slope")]
    mud = {"op": "add_node", "node": "mud", "outcomes": ["yes", "no"], "parents": ["soil", "slope", "rain", "wet"]}
    api = request_on(server, *causes, mud)
    for name, number in (("First expert", 0.05), ("Second expert", 0.45)):
        invite(page, api, name).answer(number)
    page.reload()
    expect(page.locator(".next")).to_contain_text("38 questions are disputed")
    expect(page.get_by_role("heading", name="Which differences matter")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") < 2500
    page.locator("summary", has_text="Where the experts differ").click()
    button(page, "Ask all 38 disputed questions again").click()
    expect(page.get_by_text("A second answer is awaited for 38 questions")).to_be_visible()


def test_the_times_follow_the_budget_and_the_ranges_as_they_are_typed(server, page, request_on):
    request_on(server, {"op": "add_node", "node": "mud", "outcomes": ["yes", "no"], "parents": ["rain", "wet"]})
    page.get_by_label("10% error").check()
    page.get_by_label("Budget of answers").fill("3")
    page.get_by_label("Ask for ranges").check()
    expect(page.get_by_label(re.compile("Every row: about [23] minutes, cut short at 3 answers"))).to_be_visible()
    expect(page.get_by_label("10% error")).to_be_checked()


def test_the_form_has_the_room_until_an_expert_is_asked(server, page, request_on):
    api = request_on(server, HAIL)
    assert page.locator("#invite").bounding_box()["width"] > page.locator("#live").bounding_box()["width"]
    page.get_by_label("10% error").check()
    invite(page, api, "Simulated expert")
    assert page.locator("#invite").bounding_box()["width"] < page.locator("#live").bounding_box()["width"]
    assert row_of(page, "Simulated").get_by_text("Owes").bounding_box()["height"] < 45  # two lines


def test_links_are_mailed_reminded_replaced_and_revoked(start_server, smtp, page, new_page, request_on):
    mail, phone = smtp(), new_page()
    api = request_on(start_server(**mail.environment), HAIL)
    page.get_by_label("Email").fill("first@example.org")
    first = invite(page, api, "First expert")
    button(page, "Remind").click()
    expect(page.get_by_text("was mailed to first@example.org")).to_be_visible()
    assert len(mail.messages) == 2

    page.get_by_role("link", name="Manage").click()
    button(page, "Make a new link").click()
    renewed = page.get_by_label("The link for First expert").input_value()
    phone.goto(first.link)
    expect(phone.get_by_text("has been replaced by a newer one")).to_be_visible()
    page.get_by_role("link", name="Manage").click()
    button(page, "Revoke the link").click()
    expect(row_of(page, "First")).to_contain_text("no working link")
    phone.goto(renewed)
    expect(phone.get_by_text("was withdrawn by its sender")).to_be_visible()
