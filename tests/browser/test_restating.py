"""Every way of stating a constraint again, each followed to the merged numbers."""

import pytest
from playwright.sync_api import expect

from networks.core.formats.bayeskeep_json.network import network_json
from networks.core.spreadsheets import write_xlsx
from tests.browser.steps import button, enter_in_grid, merge, tab, type_lines
from tests.support.accessibility import serious_findings
from tests.support.networks import garden
from tests.support.operations import SLICKER
from tests.support.rest_steps import checked, review_of

pytestmark = pytest.mark.slow


class Garden:
    """The garden network with one accepted constraint, P(season = dry) = 0.5, on its Constraints tab."""

    def __init__(self, server, page):
        self.page, self.owner = page, server.user("owner")
        self.owner.sign_in(page)
        self.path = f"networks/{self.owner.api.post('networks/', json=network_json(garden())).json()['id']}/"
        page.goto(f"{server.url}/{self.path}")
        enter_in_grid(page, "Seasons", ["season"], ["0.5", "0.5"])
        button(page, "Fit and review").click()
        merge(page, 2)
        tab(page, "Constraints")

    def accepted(self):
        return {found["name"]: found for found in self.owner.api.get(self.path + "constraints/").json()["constraints"]}

    def follow(self, link):
        self.page.get_by_role("link", name=link).first.click()


@pytest.fixture
def site(server, page):
    page.on("dialog", lambda dialog: dialog.accept())
    return Garden(server, page)


def test_restate_then_a_compromise_with_the_accepted_table_then_retire(site, page):
    site.follow("Restate")
    type_lines(page, "cell", ["0.7", "0.3"])
    button(page, "Enter and check").click()
    expect(page.get_by_text("The constraints can all be met")).to_be_visible()
    button(page, "Fit and review").click()
    merge(page, 3)
    assert site.accepted()["Seasons"]["table"] == [0.7, 0.3]

    enter_in_grid(page, "Rival", ["season"], ["0.417", "0.583"])
    button(page, "Accept the compromise").click()
    expect(page.get_by_text("The constraints can all be met")).to_be_visible()
    button(page, "Fit and review").click()
    expect(page.locator("#fit")).to_contain_text("0.583")
    merge(page, 4)
    seasons, rival = site.accepted()["Seasons"], site.accepted()["Rival"]
    assert (seasons["stated"], rival["stated"]) == ([0.7, 0.3], [0.417, 0.583])
    assert 0.417 < rival["table"][0] == pytest.approx(seasons["table"][0], abs=1e-6)

    tab(page, "Constraints")
    button(page, "Retire").click()
    button(page, "Send for review").click()
    merge(page, 5)
    assert len(site.accepted()) == 1


def test_a_conflict_in_a_request_is_restated_there_and_fitted_by_another_method(site, page):
    rival = {"name": "Rival", "variables": ["season"], "table": [0.2, 0.8]}
    opened = {"title": "Rival", "operations": [{"op": "integrate", "constraints": [rival]}]}
    assert site.owner.api.post(site.path + "changes/", json=opened).ok
    page.reload()
    site.follow("Edit in #2")
    assert serious_findings(page) == []
    button(page, "Fit and review").click()
    expect(page.get_by_text("Restate or retire one of these constraints")).to_be_visible()
    with page.expect_navigation():
        button(page, "Try again").click()
    expect(page.get_by_text("Restate or retire one of these constraints")).to_be_visible()
    jobs = checked(site.owner.api.get("jobs/"))["results"]
    assert [(job["kind"], job["status"]) for job in jobs[:2]] == [("propose", "failed")] * 2
    site.follow("Edit the constraints")
    site.follow("Restate")
    type_lines(page, "cell", ["0.2", "0.8"])
    button(page, "Save in the request").click()
    page.get_by_label("AddNode + Merge").check()
    button(page, "Fit and review").click()
    expect(page.locator("#fit h2")).to_contain_text("AddNode + Merge")
    merge(page, 3)
    assert [found["table"] for found in site.accepted().values()] == [[0.2, 0.8], [0.2, 0.8]]


def test_back_opens_nothing_and_withdrawn_constraints_join_another_request(site, page):
    renaming = {"title": "Renaming", "operations": [{"op": "rename_node", "node": "wet", "to": "damp"}]}
    assert site.owner.api.post(site.path + "changes/", json=renaming).ok
    enter_in_grid(page, "Wet", ["wet"], ["0.6", "0.4"])
    button(page, "Fit and review").click()
    expect(page.locator("#fit")).to_be_visible()
    while "/constraints/" not in page.url:
        page.go_back()
    button(page, "Fit and review").click()
    expect(page.locator(".notice.error")).to_contain_text("othing")
    assert site.owner.api.get(site.path + "changes/4/").status_code == 404

    page.get_by_role("link", name="#3", exact=True).click()
    button(page, "Withdraw").click()
    tab(page, "Constraints")
    button(page, "Add to #2").click()
    button(page, "Fit and review").click()
    merge(page, 3)
    assert site.accepted()["Wet"] == {"name": "Wet", "variables": ["damp"], "table": [0.6, 0.4]}


def test_corrections_to_a_previewed_sheet_count_and_a_long_one_is_awaited(site, page):
    entered = page.locator("section", has_text="Entered by you")
    site.follow("Enter a constraint")
    site.follow("From a spreadsheet")
    page.get_by_label("Paste the cells").fill("wet\tp\nyes\t0.9\nno\t0.1")
    page.get_by_label("Name", exact=True).fill("Wte")
    button(page, "Show how it is read").click()
    expect(page.locator("#preview tbody")).to_have_text("0.9 0.1")
    page.get_by_label("Paste the cells").fill("wet\tp\nyes\t0.65\nno\t0.35")
    page.get_by_label("Name", exact=True).fill("Wet")
    button(page, "Enter and check").click()
    expect(entered.get_by_role("group", name="The table of Wet").locator("tbody")).to_have_text("0.65 0.35")
    # The page reloads when the check ends, which would cut a click short.
    verdict = page.get_by_text("The constraints can all be met")
    expect(verdict).to_be_visible()

    site.follow("Edit")
    site.follow("From a spreadsheet")
    rows = [["wet", "n"], ["yes", 11], ["no", 9], *[[f"{n}: " + "A long footnote. " * 1000] for n in range(20)]]
    file = {"name": "long.xlsx", "mimeType": "application/octet-stream", "buffer": write_xlsx({"Table": rows})}
    page.locator("[type=file]").set_input_files(file)
    button(page, "Show how it is read").click()
    expect(page.locator("#preview tbody")).to_have_text("0.55 11 of 20 0.45 9 of 20")
    button(page, "Enter and check").click()
    expect(entered.get_by_role("group", name="The table of Wet").locator("tbody")).to_have_text(
        "0.55 11 of 20 0.45 9 of 20"
    )
    expect(verdict).to_be_visible()

    button(page, "Discard").click()
    expect(page.get_by_role("heading", name="Entered by you")).to_be_hidden()


def test_json_and_a_regrouped_grid_are_checked_again_after_a_merge_and_edited_in_their_request(site, page):
    site.follow("Enter a constraint")
    site.follow("As JSON")
    page.locator("[name=text]").fill('{"name": "Wet", "variables": ["wet"], "table": [0.6, 0.4]}')
    button(page, "Enter and check").click()
    site.follow("Enter a constraint")
    type_lines(page, "variables", ["rain"])
    button(page, "Show the grid").click()
    page.get_by_text("The table has coarser outcomes").click()
    type_lines(page, '"groups:rain"', ["1", "2", "2"])
    button(page, "Regroup").click()
    expect(page.locator("[name=cell]")).to_have_count(2)
    type_lines(page, "cell", ["0.45", "0.55"])
    page.get_by_label("Name").fill("Any rain")
    button(page, "Enter and check").click()
    expect(page.get_by_text("The constraints can all be met")).to_be_visible()

    api, change = site.owner.api, site.path + "changes/2/"
    checked(api.post(site.path + "changes/", json={"operations": [SLICKER]}))
    checked(api.post(change + "merge/", json={"digest": review_of(api, change)["digest"]}))
    page.reload()
    button(page, "Check the constraints").click()
    expect(page.get_by_text("The constraints can all be met")).to_be_visible()
    button(page, "Fit and review").click()
    site.follow("Edit the constraints")
    button(page.get_by_role("listitem").filter(has_text="Wet"), "Take out").click()
    expect(page.get_by_text('"Wet" is out of the request')).to_be_visible()
    button(page, "Retire").click()
    expect(page.get_by_text("Seasons")).to_have_count(0)
    button(page, "Fit and review").click()
    merge(page, 4)
    ((name, found),) = site.accepted().items()
    assert (name, found["table"], found["groups"]) == (
        "Any rain",
        [0.45, 0.55],
        {"rain": [["none"], ["light", "heavy"]]},
    )
