import os

import pytest
from playwright.sync_api import expect

import bayeskeep as bk
from tests.browser.steps import button, merge, tab, upload
from tests.support.accessibility import serious_findings
from tests.support.networks import shared
from tests.support.operations import set_row
from tests.support.records import as_csv, rows_of, simulated
from tests.support.rest_steps import checked, review_of

pytestmark = pytest.mark.slow


def look(page, name):
    assert not serious_findings(page)
    if folder := os.environ.get("SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=name != "preview")
        page.set_viewport_size({"width": 360, "height": 800})
        page.screenshot(path=f"{folder}/{name}-phone.png", full_page=name != "preview")
        page.set_viewport_size({"width": 1280, "height": 800})


def attach(page, rows, name, design="As one sample of the population"):
    tab(page, "Analysis")
    page.get_by_role("navigation", name="Analysis").get_by_role("link", name="Records").click()
    page.get_by_label("File of records").set_input_files({"name": name, "mimeType": "text/csv", "buffer": as_csv(rows)})
    button(page, "Upload and preview").click()
    expect(page.get_by_role("heading", name="Preview of")).to_be_visible()
    page.get_by_label("How were the records chosen?").select_option(label=design)


def test_records_of_hepar2_expose_a_harmful_request_and_are_learned_from(server, page):
    owner, hepar2 = server.user("owner"), bk.read(shared("networks/hepar2.bif.gz"))
    network = upload(page, server, owner, "networks/hepar2.bif.gz")
    rows = rows_of(simulated(hepar2, 500, missing=0.1))
    rows[7][0] = "unclear"
    attach(page, rows, "Simulated ward.csv")
    expect(page.locator("#misfits")).to_contain_text('Cell A8: "unclear" does not fit')
    look(page, "preview")
    page.get_by_label("“unclear”").select_option(label="A missing value")
    page.get_by_label("Target 1").select_option("Cirrhosis")
    button(page, "Attach the records").click()
    expect(page.get_by_role("heading", name="Predicting Cirrhosis")).to_be_visible()
    page.locator("#surprises summary").first.click()
    look(page, "set")
    ward = page.url
    page.get_by_label("Predict", exact=True).select_option("PBC")
    button(page, "Show").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text().count("\n") == 501

    # A larger set is read and scored in jobs, and the review fills in its scores when they come.
    attach(page, rows_of(simulated(hepar2, 2_500, seed=1)), "Simulated region.csv")
    button(page, "Attach the records").click()
    expect(page.get_by_role("heading", name="Confusion matrix")).to_be_visible()
    page.get_by_role("link", name="Download XLSX").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the scores").click()
    assert download.value.suggested_filename == "Simulated region scores.xlsx"
    larger = page.url

    harm = set_row("Cirrhosis", [0.6, 0.3, 0.1], fibrosis="absent", Steatosis="absent")
    checked(owner.api.post(network + "changes/", json={"operations": [harm]}))
    owner.api.finished(checked(owner.api.post(network + "changes/1/propose/"))["id"])
    page.goto(f"{server.url}/{network}changes/1/review/")
    expect(page.locator("#attention")).to_contain_text('"Simulated ward" score worse: the log loss of "Cirrhosis" goes')
    expect(page.locator("#records").get_by_role("row", name="Log loss of Cirrhosis worse").first).to_be_visible()
    page.locator("#records summary").first.click()
    look(page, "review")
    assert review_of(owner.api, network + "changes/1/")["records"][0]["worse"]
    page.locator("#records").get_by_role("link", name="Simulated ward").click()
    expect(page.get_by_text("This is a proposal")).to_be_visible()

    page.goto(larger)
    page.once("dialog", lambda dialog: dialog.accept())
    button(page, "Delete the records").click()
    expect(page.get_by_text('Deleted "Simulated region"')).to_be_visible()
    look(page, "index")

    page.goto(ward)
    page.get_by_role("link", name="Learn from these records").click()
    page.get_by_label("A row without experience").fill("50")
    look(page, "learn")
    button(page, "Learn and review").click()
    expect(page.locator("#learning")).to_contain_text("Learning from 500 records gave new numbers", timeout=60_000)
    expect(page.locator("#records")).to_contain_text("their scores flatter it", timeout=60_000)
    expect(page.locator("#records").get_by_text("better", exact=True)).to_have_count(0)
    look(page, "learning-review")
    review = page.url
    page.locator("#learning").get_by_role("link", name="Cross-validate").click()
    expect(page.get_by_role("heading", name="Before and after the learning in #2")).to_be_visible(timeout=120_000)
    look(page, "cross-validation")
    page.goto(review)
    merge(page, 2)
    page.goto(ward)
    expect(page.get_by_text("This version has learned from some or all of these records")).to_be_visible()
    expect(page.get_by_role("link", name="Learn from these records")).to_have_count(0)
    page.goto(f"{server.url}/{network}table/?node=Cirrhosis")
    expect(page.get_by_role("columnheader", name="Experience")).to_be_visible()
    look(page, "learned-table")

    tab(page, "Analysis")
    page.get_by_role("navigation", name="Analysis").get_by_role("link", name="Report").click()
    with page.expect_download(timeout=120_000) as download:
        button(page, "Download the report").click()
    report = download.value.path().read_text()
    assert "Simulated ward" in report
    assert "flatter" in report


def test_a_viewer_is_told_why_a_small_set_has_no_totals(server, page, new_page):
    owner, viewer = server.user("owner"), server.user("viewer")
    network = f"networks/{checked(owner.api.post('networks/example/'))['id']}/"
    checked(owner.api.post(network + "members/", json={"username": viewer.username, "role": "viewer"}))
    owner.sign_in(page)
    page.goto(f"{server.url}/{network}")
    attach(page, [["illness", "fever"], *[["flu", "high"]] * 6], "Simulated ward.csv")
    button(page, "Attach the records").click()
    expect(page.get_by_role("heading", name="Confusion matrix")).to_be_visible()

    viewer.sign_in(theirs := new_page())
    theirs.goto(page.url)
    expect(theirs.get_by_text("Fewer than 10 of the records")).to_be_visible()
    look(theirs, "withheld")
    theirs.get_by_role("link", name="Cross-validate").click()
    expect(theirs.get_by_text("Fewer than 10 of the records").first).to_be_visible()
    look(theirs, "withheld-folds")


def test_a_case_control_set_keeps_the_prevalence_and_a_near_twin_is_withheld(server, page, new_page):
    owner, viewer = server.user("owner"), server.user("viewer")
    network = f"networks/{checked(owner.api.post('networks/example/'))['id']}/"
    checked(owner.api.post(network + "members/", json={"username": viewer.username, "role": "viewer"}))
    population = simulated(bk.example(), 1_000)
    records = [each for name in ("flu", "cold") for each in [r for r in population if r["illness"] == name][:50]]
    owner.sign_in(page)
    viewer.sign_in(theirs := new_page())
    page.goto(f"{server.url}/{network}")
    for chosen, seen in [(records[1:], "do not check its prevalence"), (records, "may differ by fewer than 10")]:
        attach(page, rows_of(chosen), "Simulated study.csv", "By the outcome of Illness")
        button(page, "Update the preview").click()
        look(page, "design")
        button(page, "Attach the records").click()
        expect(page.get_by_text("do not check its prevalence")).to_be_visible()
        theirs.goto(page.url)
        expect(theirs.get_by_text(seen)).to_be_visible()
    look(page, "case-control")
    look(theirs, "near-twin")
    page.get_by_role("link", name="Learn from these records").click()
    look(page, "learn-case-control")
    button(page, "Learn and review").click()
    expect(page.locator("#learning")).to_contain_text('and "Illness", which did not learn', timeout=60_000)
    look(page, "case-control-review")
    merge(page, 2)
    found = checked(owner.api.post(network + "query/", json={}))["probabilities"]
    assert found["illness"] == pytest.approx(bk.query(bk.example())["illness"])
