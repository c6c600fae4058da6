"""A published table of counts, and arcs in place of an added node, each followed to the merged numbers."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button, enter_in_grid, merge, tab, upload
from tests.support.accessibility import serious_findings
from tests.support.rest_steps import checked

PASTED = "PBC \\ ama\tpresent\tabsent\npresent\t12\t0\nabsent\t0\t18"


def assert_fits_a_phone(page):
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_findings(page) == []


@pytest.mark.slow
def test_twelve_of_twelve_are_pasted_asked_about_and_weighed_and_then_arcs_replace_a_node(server, page):
    owner = server.user("owner")
    network = upload(page, server, owner, "networks/hepar2.bif.gz")
    tab(page, "Constraints")
    page.get_by_role("link", name="Enter a constraint").click()
    page.get_by_role("link", name="From a spreadsheet").click()
    page.get_by_label("Paste the cells").fill(PASTED)
    page.get_by_label("Name", exact=True).fill("Thirty patients")
    button(page, "Show how it is read").click()
    expect(page.get_by_text("Were the row totals, or the column totals, fixed by design?")).to_be_visible()
    expect(button(page, "Enter and check")).to_be_disabled()
    page.get_by_label("Yes, those of PBC").check()
    expect(page.locator("#preview h3")).to_have_text("ama, given PBC")
    assert_fits_a_phone(page)
    button(page, "Enter and check").click()
    expect(page.locator(".weighing tbody tr").first).to_contain_text("0.804")
    button(page, "Fit and review").click()
    expect(page.locator("#fit .weighing tbody tr").first).to_contain_text("12 of 12")
    assert_fits_a_phone(page)
    merge(page, 2)
    answer = checked(owner.api.post(network + "query/", json={"evidence": {"PBC": "present"}}))
    assert answer["probabilities"]["ama"]["present"] == pytest.approx((10 * 0.5678571 + 12) / 22, abs=1e-6)

    enter_in_grid(page, "Drinkers", ["sex", "alcoholism"], ["0.03", "0.57", "0.12", "0.28"])
    expect(page.locator(".offers")).to_contain_text("sex → alcoholism")
    assert_fits_a_phone(page)
    button(page.locator(".offers li", has_text="sex → alcoholism"), "Open this request").click()
    expect(page.locator("#fit")).to_be_visible()
    merge(page, 3)
    assert checked(owner.api.get(network + "constraints/"))["added_nodes"] == []

    enter_in_grid(page, "Weight", ["age", "obesity"], ["0.02", "0.37", "0.01", "0.39", "0.01", "0.12", "0.04", "0.04"])
    button(page, "Fit and review").click()
    expect(page.locator(".offers")).to_be_visible()
    assert_fits_a_phone(page)
    button(page, "Use instead").click()
    expect(page.locator("#fit")).not_to_contain_text("Why nodes were added")
    merge(page, 4)
    assert checked(owner.api.get(network + "constraints/"))["added_nodes"] == []

    tab(page, "Constraints")
    page.get_by_role("listitem").filter(has_text="Thirty patients").get_by_role("link", name="Restate").click()
    expect(page.locator("[name=cell]").first).to_have_value("12")
    assert_fits_a_phone(page)
