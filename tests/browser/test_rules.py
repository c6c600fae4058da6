"""Scales and rules, each followed from its button to the merged network."""

import pytest
from playwright.sync_api import expect

from accounts.models import User
from networks.services.creation import create_network
from tests.browser.steps import button, merge, start_from_node, tab, type_lines
from tests.support.accessibility import serious_findings
from tests.support.operations import done, op
from tests.support.rules import RULES, SCORES, pond


def created(username, value):
    return create_network(User.objects.get(username=username), value, "Imported").get_absolute_url()


def opened(server, page, value):
    owner = server.user("owner")
    owner.sign_in(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(address := server.url + server.call(created, owner.username, value))
    return address


def fits_a_phone(page):
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 1280, "height": 800})


def review_and_merge(page, version, sentence):
    page.get_by_role("link", name="3. Review").click()
    button(page, "Send for review").click()
    expect(page.get_by_text(sentence)).to_be_visible()
    merge(page, version)


def test_a_rule_is_written_merged_and_completed_for_a_new_parent(server, page):
    address = opened(server, page, pond())
    start_from_node(page, "habitat", "set_rule")
    expect(page.get_by_role("group", name="Thresholds")).to_be_hidden()
    page.get_by_role("group", name="cover is").get_by_label("good").check()
    page.get_by_label("Then habitat is").select_option("good")
    page.get_by_label("Otherwise it is").select_option("poor")
    expect(page.get_by_text("No row leads to fair.")).to_be_visible()
    fits_a_phone(page)
    page.get_by_label("Kind of rule").select_option("score")
    for parent, scores in SCORES.items():
        for outcome, score in scores.items():
            page.get_by_role("group", name=f"Scores of {parent}").get_by_label(outcome).fill(str(score))
    page.get_by_label("“fair” from").fill("2")
    page.get_by_label("“good” from").fill("4")
    expect(page.locator(".rule-rows tbody tr").last).to_have_text("good deep 0 0 1", use_inner_text=True)
    page.get_by_label("Spread").fill("0.5")
    expect(page.get_by_text("standard deviation of 0.5")).to_be_visible()
    fits_a_phone(page)
    button(page, "Open the change request").click()
    expect(page.get_by_text("No expert is needed")).to_be_visible()
    review_and_merge(page, 2, 'Gives a rule to "habitat"')

    page.goto(f"{address}changes/new/?op=add_arc&parent=ponds&child=habitat")
    button(page, "Open the change request").click()
    expect(page.get_by_text('lacks the score for "one", "two" or "four" of "ponds"').first).to_be_visible()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Complete the rule").click()
    expect(page.get_by_role("group", name="Scores of cover").get_by_label("good")).to_have_value("3")
    for outcome in ("one", "two", "four"):
        page.get_by_role("group", name="Scores of ponds").get_by_label(outcome).fill("1")
    button(page, "Add to the change request").click()
    review_and_merge(page, 3, 'Changes the rule of "habitat"')
    page.goto(f"{address}?node=habitat")
    expect(page.locator("#panel")).to_contain_text("ponds scores 1 for one, 1 for two and 1 for four.")
    fits_a_phone(page)


@pytest.mark.slow
def test_a_scale_is_set_and_a_measured_number_is_saved_as_a_case(server, page):
    address = opened(server, page, done(pond(), RULES["formula"], op("set_scale", node="cover")))
    start_from_node(page, "cover", "set_scale")
    page.get_by_label("Unit").fill("%")
    for outcome, text in {"poor": "0-20", "fair": "20 to 60", "good": "60 to 100"}.items():
        page.get_by_label(f"“{outcome}” stands for").fill(text)
    fits_a_phone(page)
    button(page, "Open the change request").click()
    review_and_merge(page, 2, '"fair" is 20 to 60 %')

    page.goto(f"{address}?node=depth")
    card = page.get_by_role("group", name="depth", exact=True)
    expect(card.locator(".moments")).to_have_text("1.4 ± 1.1 m")
    page.get_by_label("Measured, in m").fill("9")
    page.keyboard.press("Enter")
    expect(page.locator("#refusal")).to_contain_text('No outcome of "depth" holds 9 m')
    page.get_by_label("Measured, in m").fill("2.5")
    button(page, "Set as finding").click()
    expect(card.locator('[aria-pressed="true"]')).to_contain_text("deep")
    expect(page.locator("#chips")).to_have_text("depth = 2.5 m")
    fits_a_phone(page)
    page.locator("#save-case").click()
    expect(page.get_by_label("or the number")).to_have_value("2.5")
    page.get_by_label("Name").fill("Deep ponds")
    page.get_by_label("Target").select_option("volume")
    page.get_by_role("group", name="Outcomes of volume").get_by_label("medium").check()
    page.get_by_label("At least, in %").fill("10")
    fits_a_phone(page)
    button(page, "Save the case").click()
    expect(page.get_by_text("depth = 2.5 m")).to_be_visible()

    tab(page, "Graph")
    page.goto(f"{address}changes/new/?op=split_outcome&node=volume")
    page.get_by_label("Outcome to split").select_option("large")
    type_lines(page, "into", ["large", "vast"])
    page.get_by_label("Cut point 1").fill("10")
    button(page, "Open the change request").click()
    review_and_merge(page, 3, '"vast" is 10 or more')

    page.goto(f"{address}changes/new/?op=set_direction&parent=cover&child=habitat")
    page.get_by_label('the more "habitat" tends to "good"').check()
    button(page, "Open the change request").click()
    review_and_merge(page, 4, 'The nearer "cover" is to "good", the more "habitat" tends to "good".')
