"""An engineer rebases a request over a change to the same table."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button, upload
from tests.support.accessibility import serious_findings
from tests.support.programs import wait_for
from tests.support.rest_steps import checked

pytestmark = pytest.mark.slow


def answer_in_full(api, change):
    own = f"{change}assignments/{checked(api.post(change + 'assignments/mine/'))['id']}/"
    questions = wait_for(lambda: checked(api.get(own + "questions/")).get("results"))
    checked(
        api.post(own + "answers/", json={"answers": [{"question": q["id"], "numbers": [0.2, 0.3]} for q in questions]})
    )
    checked(api.post(own + "submit/"))


def test_a_rebase_names_the_overlap_and_the_lost_answers_and_leaves_a_mark(server, page):
    owner = server.user("owner")
    network = upload(page, server, owner, "networks/alarm.bif.gz")
    for number, parent in enumerate(["HYPOVOLEMIA", "LVFAILURE"], 1):
        operations = [{"op": "add_arc", "parent": parent, "child": "PAP"}]
        checked(owner.api.post(network + "changes/", json={"operations": operations}))
        answer_in_full(owner.api, f"{network}changes/{number}/")
    page.goto(f"{server.url}/{network}changes/1/review/")
    button(page, "Merge").click()
    expect(page.get_by_role("heading", name="Merged as version 2")).to_be_visible()

    page.goto(f"{server.url}/{network}changes/2/")
    button(page, "Rebase").click()
    expect(page.get_by_text('both change the table of "PAP"')).to_be_visible()
    page.reload()
    assert serious_findings(page) == []
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label(f"4 of {owner.username}'s answers about PAP would go out of use").check()
    button(page, "Rebase, and overrule").click()
    expect(page.get_by_text("Rebased onto version 2")).to_be_visible()
    assert not page.url.endswith("/rebase/")
    page.goto(f"{server.url}/{network}changes/2/review/")
    expect(page.get_by_text('both change the table of "PAP"')).to_be_visible()
