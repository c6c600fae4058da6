"""A simulated expert on a phone answers a published table, until the form stops by itself."""

import pytest
from playwright.sync_api import expect

import bayeskeep as bk
from tests.browser.steps import button, merge, reply_to_checklists, upload
from tests.support.accessibility import serious_findings
from tests.support.estimating import error_of
from tests.support.networks import shared

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
FILE, TABLE = "literature/flood.json.gz", "Runoff"
CARD = "form.question:visible"


def answer_card(phone, rows, press="Next"):
    """Types the published numbers of the question that is shown, and waits for whatever follows it."""
    card = phone.locator(CARD)
    question = card.get_attribute("data-question")
    for part, number in zip(card.locator(".part").all(), rows[question], strict=True):
        if "rest" not in part.get_attribute("class"):
            part.locator("[name=typed]").fill(f"{100 * number:.6f}%")
    button(phone, press).click()
    expect(phone.locator(f'{CARD}:not([data-question="{question}"])').or_(phone.locator("#estimates"))).to_be_visible()
    return question


def answer_until_the_last_look(phone, rows):
    asked = []
    while "/summary/" not in phone.url:
        asked.append(answer_card(phone, rows))
    return asked


@pytest.mark.slow
def test_the_form_stops_by_itself_and_the_merged_table_is_within_the_tolerance(server, page, new_page):
    truth, reassess = bk.read(shared(FILE)), [{"op": "reassess", "node": TABLE}]
    rows = {q.id: truth[TABLE].rows[truth.row_of(TABLE, q.given)] for q in bk.plan(truth, reassess).questions}
    owner = server.user("owner")
    network = upload(page, server, owner, FILE)
    owner.api.post(network + "changes/", json={"title": "Judge the runoff afresh", "operations": reassess})
    page.goto(f"{server.url}/{network}changes/1/answers/")
    expect(page.get_by_label("5% error")).to_be_checked()
    page.get_by_label("Expert's name").fill("Simulated expert")
    button(page, "Create a link").click()

    phone = new_page(**PHONE)
    phone.goto(page.get_by_label("The link for Simulated expert").input_value())
    phone.get_by_role("link", name="Start").click()
    reply_to_checklists(phone)
    asked = [answer_card(phone, rows) for _ in range(2)]
    expect(phone.locator("#save-state")).to_have_text("✓ Saved")
    phone.context.set_offline(True)
    asked += [answer_card(phone, rows) for _ in range(3)]
    phone.context.set_offline(False)
    asked += answer_until_the_last_look(phone, rows)
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert serious_findings(phone) == []

    phone.get_by_role("link", name="Correct it").first.click()
    expect(phone.locator(f"{CARD} [name=typed]").first).to_have_value("")
    asked += [answer_card(phone, rows, "Save"), *answer_until_the_last_look(phone, rows)]
    assert len(set(asked)) == len(asked) < len(rows) / 2
    button(phone, "Submit my answers").click()
    expect(phone.get_by_text("Your answers are submitted")).to_be_visible()

    page.goto(f"{server.url}/{network}changes/1/answers/")
    estimated = f"{len(rows) - len(asked)} of {len(rows)}"
    expect(page.locator("#estimates")).to_contain_text(estimated)
    page.goto(f"{server.url}/{network}changes/1/review/")
    expect(page.locator("#estimates")).to_contain_text(estimated)
    merge(page, 2)
    nodes = owner.api.get(network + "versions/2/network/").json()["nodes"]
    assert error_of(next(node["table"] for node in nodes if node["name"] == TABLE), truth[TABLE]) <= 0.05

    page.goto(f"{server.url}/{network}table/?node={TABLE}")
    button(page, "Ask an expert for them").click()
    expect(page.get_by_role("heading", name="Assess the estimated rows of")).to_be_visible()
    expect(page.get_by_text("These rows were only estimated from the others.").first).to_be_visible()
    page.goto(f"{server.url}/{network}changes/2/answers/")
    expect(page.get_by_label("Every row")).to_be_checked()
    button(page, "Answer it myself").click()
    expect(page.get_by_role("link", name="Start")).to_be_visible()
    assert owner.api.get(network + "changes/2/assignments/").json()["results"][0]["questions"] == len(rows) - len(asked)
