"""The fit's report in a real browser, on a desktop and on a phone."""

from playwright.sync_api import expect

from tests.browser.steps import upload
from tests.support.accessibility import serious_findings
from tests.support.rest_steps import checked, review_of

ADDRESS = "https://example.org/" + "a_very_long_path_without_a_break" * 6
CONSTRAINTS = [
    {"name": "Tube", "variables": ["BP"], "given": ["KINKEDTUBE"], "table": [0.44, 0.2, 0.36, 0.39, 0.21, 0.4]},
    {"name": "Long" * 20, "variables": ["HISTORY"], "table": [0.06, 0.94], "stated": [0.07, 0.93]},
]
STICKING_OUT = """[...document.querySelectorAll("#fit table, #fit .badge")].filter((part) =>
    part.getBoundingClientRect().right > part.closest("div, section").getBoundingClientRect().right + 1).length"""


def test_a_forced_fit_is_flagged_beside_the_merge_and_long_names_stay_in_their_columns(server, page):
    owner = server.user("owner")
    network = upload(page, server, owner, "networks/alarm.bif.gz")
    operation = {"op": "integrate", "constraints": [c | {"source": ADDRESS} for c in CONSTRAINTS], "method": "eipfp"}
    checked(owner.api.post(network + "changes/", json={"title": "Forced", "operations": [operation]}))
    review_of(owner.api, network + "changes/1/")
    page.goto(f"{server.url}/{network}changes/1/review/")
    expect(page.locator("#fit h2")).to_contain_text("Changes too much")
    warning = page.locator(".verdict li.warning", has_text="much further than its constraints need")
    warning.get_by_role("link", name="The fit").click()
    expect(page.locator("#fit h2")).to_be_in_viewport()
    expect(page.locator("#fit-residual")).to_be_hidden()
    page.get_by_text("The figures, and how the fit went").click()
    expect(page.locator("#fit-residual")).to_be_visible()
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(STICKING_OUT) == 0, width
    assert serious_findings(page) == []
