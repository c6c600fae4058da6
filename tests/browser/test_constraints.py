"""Sun and Peng's job, from an uploaded network to a merged version and its export."""

import pyagrum
import pytest
from playwright.sync_api import expect
from redis import Redis

from tests.browser.steps import button, enter_in_grid, merge, start_from_node, tab, type_lines, upload
from tests.support.accessibility import serious_findings
from tests.support.rest_steps import answer_through_rest

pytestmark = pytest.mark.slow


def integrate_into_alarm(page, server):
    owner = server.user("owner")
    network = upload(page, server, owner, "networks/alarm.bif.gz")
    enter_in_grid(page, "Together", ["HYPOVOLEMIA", "LVFAILURE"], ["4%", "16%", "2%", "78%"])
    enter_in_grid(page, "Pressure", ["BP"], ["0.45", "0.2", "0.35"])
    expect(page.locator("#check dd")).to_have_text(["Pressure", "Together"])
    expect(page.get_by_text('"Together" makes "HYPOVOLEMIA" and "LVFAILURE" dependent')).to_be_visible()
    expect(page.locator("#check .graph-node")).to_have_count(3)
    assert serious_findings(page) == []

    button(page, "Fit and review").click()
    expect(page.locator("#fit")).to_contain_text("Every constraint is met")
    expect(page.locator(".verdict li.warning")).to_have_count(0)
    assert float(page.locator("#fit-residual").text_content()) <= 1e-6
    assert serious_findings(page) == []
    merge(page, 2)
    tab(page, "Graph")
    expect(page.locator("#graph")).to_have_attribute("aria-busy", "false")
    for name, outcome, shown in [("BP", "LOW", "45.0%"), ("LVFAILURE", "TRUE", "6.0")]:
        page.get_by_placeholder("Find a node").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(f'[data-node="{name}"] [data-outcome="{outcome}"]')).to_contain_text(shown)
    return owner, network


def test_a_constraint_holds_after_a_split_and_in_another_tool(server, page, tmp_path):
    owner, network = integrate_into_alarm(page, server)
    start_from_node(page, "LVFAILURE", "split_outcome")
    type_lines(page, "into", ["MILD", "SEVERE"])
    expect(page.get_by_text("With the special cases")).to_be_visible()
    button(page, "Open the change request").click()
    expect(page.get_by_role("link", name="Get the answers")).to_be_visible()
    answer_through_rest(owner.api, f"{network}changes/2/")
    page.get_by_role("link", name="3. Review").click()
    page.get_by_label("I have seen").check()
    merge(page, 3)

    tab(page, "Files")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download BIF").click()
    download.value.save_as(tmp_path / "alarm.bif")
    peer = pyagrum.LazyPropagation(pyagrum.loadBN(str(tmp_path / "alarm.bif")))
    peer.addJointTarget({"HYPOVOLEMIA", "LVFAILURE"})
    peer.addTarget("BP")
    joint = peer.jointPosterior({"HYPOVOLEMIA", "LVFAILURE"})
    cells = [
        sum(joint[{"HYPOVOLEMIA": low, "LVFAILURE": part}] for part in parts)
        for low in ("TRUE", "FALSE")
        for parts in (["MILD", "SEVERE"], ["FALSE"])
    ]
    assert cells == pytest.approx([0.04, 0.16, 0.02, 0.78], abs=1e-5)
    assert peer.posterior("BP").tolist() == pytest.approx([0.45, 0.2, 0.35], abs=1e-5)


@pytest.mark.service
def test_the_same_jobs_run_on_celery(start_server, redis, page):
    server = start_server(REDIS_URL=redis.url)
    integrate_into_alarm(page, server)
    assert Redis.from_url(redis.url).info("commandstats")["cmdstat_lpush"]["calls"] >= 3


def test_a_pasted_table_conflicts_and_the_compromise_merges(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    page.goto(f"{server.url}/networks/{owner.api.post('networks/example/').json()['id']}/constraints/sheet/")
    page.get_by_label("Paste the cells").fill("Season\tPatients\nWinter\t130\nSummer\t70\nTotal\t200")
    page.get_by_label("Name", exact=True).fill("Visits")
    page.locator("[name=exact]").check()
    button(page, "Show how it is read").click()
    expect(page.locator("#preview tbody td")).to_have_text(["0.65", "0.35"])
    button(page, "Enter and check").click()
    expect(page.get_by_text("They cannot all be met.")).to_be_visible()
    assert serious_findings(page) == []
    button(page, "Accept the compromise").click()
    expect(page.get_by_text("The constraints can all be met")).to_be_visible()
    button(page, "Compare all methods").click()
    page.get_by_role("row", name="AddNode + Merge").get_by_role("radio").check()
    button(page, "Fit and review").click()
    expect(page.locator("#fit h2")).to_contain_text("AddNode + Merge")
    merge(page, 2)


def test_a_block_of_cells_is_pasted_into_the_grid(server, page):
    owner = server.user("owner")
    owner.sign_in(page)
    network = owner.api.post("networks/example/").json()["id"]
    page.goto(f"{server.url}/networks/{network}/constraints/grid/?variables=sneezing&given=illness")
    paste = """(cell, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    page.locator("[name=cell]").nth(2).evaluate(paste, "0,2\t0,8\r\n0,9\t0,1\r\n")
    assert [cell.input_value() for cell in page.locator("[name=cell]").all()] == ["", "", "0,2", "0,8", "0,9", "0,1"]
    assert serious_findings(page) == []
