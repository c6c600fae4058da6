"""Constraints from spreadsheets, through the page and through REST."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from networks.core.network import Network
from networks.core.spreadsheets import write_xlsx
from tests.integration.page_forms import hidden, shown
from tests.support.networks import node
from tests.support.spreadsheets import workbook_of_ones

COUNTS = {"name": "Survey", "source": "A count", "text": "wet\tcount\nyes\t30\nno\t90"}
SURVEY = {"name": "Survey", "variables": ["wet"], "table": [0.25, 0.75], "n": 120}


def long_workbook():
    rows = [["wet", "count"], ["yes", 30], ["no", 90], *[["A long footnote. " * 1000 + str(n)] for n in range(20)]]
    return SimpleUploadedFile("long.xlsx", write_xlsx({"Table": rows}))


def test_a_paste_is_previewed_before_anything_is_kept(site, url, stated):
    preview = site.post(url("sheet"), COUNTS)
    assert "read as counts" in preview.text
    assert not stated()
    assert site.post(url("sheet"), COUNTS | {"enter": "on"})["HX-Redirect"] == url("constraints")
    assert stated() == [SURVEY | {"source": "A count"}]


def test_the_page_reads_a_heading_and_asks_about_a_slip(site, url, stated):
    slip = {"name": "R", "text": "season \\ wet,yes,no\ndry,85,10\nwet,3,92", "enter": "on"}
    assert "sums to 95, and not to 100. Mend it, or say that these are counts" in site.post(url("sheet"), slip).text
    site.post(url("sheet"), slip | {"text": "season,P(wet = yes | season)\ndry,5%\nwet,95%"})
    assert stated() == [{"name": "R", "variables": ["wet"], "given": ["season"], "table": [0.05, 0.95, 0.95, 0.05]}]


def test_a_file_may_be_given_its_encoding(site, url):
    def preview(**options):
        file = SimpleUploadedFile("a.csv", "Погода\nwet,p\nyes,0.3\nno,0.7".encode("cp1251"))
        return site.post(url("sheet"), {"name": "R", "file": file, **options}).text

    assert "read as Windows-1252" in preview()
    assert "Windows-1252" not in preview(encoding="cp1251")


@pytest.mark.parametrize("through_edit", [True, False])
def test_one_too_large_for_the_grid_is_brought_again_under_its_name(site, keep, engineer, through_edit):
    outcomes = [f"o{n}" for n in range(1000)]
    network = keep(Network.of("wide", [node("wide", " ".join(outcomes), [0.001] * 1000)]))
    home = f"/networks/{network.pk}/constraints/"
    site.post(home + "json/", {"text": json.dumps({"name": "Big", "variables": ["wide"], "table": [0.001] * 1000})})
    page = site.get(home + ("edit/?name=Big" if through_edit else "sheet/"), follow=True).wsgi_request.get_full_path()
    sheet = {"name": "Big", "text": "\n".join(["wide,n", "o0,1001", *(f"{outcome},1" for outcome in outcomes[1:])])}
    preview = site.post(page, sheet)
    assert "This replaces the numbers that you entered as “Big”" in preview.text
    site.post(page, sheet | hidden(preview.text) | {"enter": "on"})
    (found,) = site.get(home).context["stated"]
    assert found["table"][:2] == [0.5005, 0.0005]


def test_the_page_reads_a_long_sheet_in_a_job(site, url, stated, run_jobs):
    waiting = hidden(site.post(url("sheet"), {"name": "Survey", "file": long_workbook(), "enter": "on"}).text)
    assert site.post(url("sheet"), waiting).status_code == 204
    assert not stated()
    run_jobs()
    assert site.post(url("sheet"), waiting)["HX-Redirect"] == url("constraints")
    assert stated() == [SURVEY]


def test_a_long_sheet_that_is_refused_says_why_in_the_preview(site, url, run_jobs):
    waiting = hidden(site.post(url("sheet"), {"name": "R", "file": long_workbook(), "unit": "percentages"}).text)
    run_jobs()
    assert "sums to 120" in shown(site.post(url("sheet"), waiting))


def test_programs_wait_for_a_long_sheet_under_the_budget(api, engineer, network, monkeypatch):
    def send():
        path = f"/api/v1/networks/{network.pk}/constraints/sheet/"
        return api(engineer).post(path, {"file": long_workbook(), "name": "Survey"}, format="multipart")

    assert send().data["constraint"] == SURVEY
    monkeypatch.setattr("groundwork.budget.BUDGET.most_running", 0)
    monkeypatch.setattr("groundwork.budget.BUDGET.most_waiting", 0)
    assert send().json()["error"]["code"] == "busy"


def test_programs_may_prefer_a_job_which_reads_every_part_of_the_sheet(api, engineer, network, run_jobs, monkeypatch):
    monkeypatch.setattr("networks.services.job_files.PART_BYTES", 1000)

    def send(file):
        path = f"/api/v1/networks/{network.pk}/constraints/sheet/"
        return api(engineer).post(
            path, {"file": file, "name": "Survey"}, "multipart", headers={"Prefer": "respond-async"}
        )

    assert "1,000,000 cells" in send(SimpleUploadedFile("a", workbook_of_ones(1000, 1002))).data["error"]["message"]
    assert run_jobs() == []
    started = send(long_workbook())
    assert started.status_code == 202
    run_jobs()
    assert api(engineer).get(started["Location"]).data["result"]["constraint"] == SURVEY
