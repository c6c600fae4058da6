"""Uploading, previewing and attaching records, and seeing their scores, in the pages and through REST."""

import csv
import io

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import bayeskeep as bk
from analysis.core.records import files
from analysis.records.models import RecordSet
from analysis.records.services import scores
from groundwork import limits
from networks.services.targets import set_targets
from tests.support.operations import set_row
from tests.support.page_text import on_one_line
from tests.support.records import as_csv, attached, rows_of, simulated, uploaded
from tests.support.review import address, in_review

RECORDS = simulated(bk.example(), 200, missing=0.1)
MESSY = [
    ["patient", "Illness", "temp", "count"],
    ["p1", "flu", "2", "3"],
    ["p2", "Cold", "0", "1"],
    ["p3", "flue", "x", "1"],
]
HARM = set_row("fever", [0.9, 0.09, 0.01], illness="flu")
LATER = {"Prefer": "respond-async"}


@pytest.fixture
def network(keep):
    return keep(bk.example())


@pytest.fixture
def root(network):
    return f"/api/v1/networks/{network.pk}/"


@pytest.fixture
def as_jobs(monkeypatch):
    monkeypatch.setattr(files, "QUICK_BYTES", 0)
    monkeypatch.setattr(scores, "QUICK_CELLS", 0)


def file_of(rows):
    return {"file": SimpleUploadedFile("ward 3.csv", as_csv(rows))}


def test_a_matching_is_corrected_through_rest(api, engineer, root):
    client = api(engineer)
    made = client.post(root + "records/uploads/", file_of(MESSY), format="multipart")
    preview = client.get(made["Location"]).json()
    assert [column["node"] for column in preview["columns"]] == [None, "illness", None, None]
    assert [(misfit["place"], misfit["text"]) for misfit in preview["misfits"]] == [
        ("Cell D1", ""),
        ("Cell B4", "flue"),
    ]
    refused = client.post(root + "records/", {"upload": preview["id"], "chosen_by": None})
    assert (refused.status_code, 'Cell B4: "flue"' in refused.json()["error"]["message"]) == (400, True)
    assert client.put(made["Location"], {"columns": {"temp": "fevre"}}).status_code == 400

    values = {"Illness": {"flue": "flu"}, "temp": {"0": "none", "2": "high"}}
    corrections = {"columns": {"temp": "fever"}, "values": values, "weight": "count", "lenient": ["temp"]}
    assert client.put(made["Location"], corrections).json()["misfits"] == []
    found = client.post(root + "records/", {"upload": preview["id"], "chosen_by": None})
    assert [found.json()[key] for key in ("name", "records", "targets")] == ["ward 3", 3, ["illness"]]
    assert client.get(made["Location"]).status_code == 404
    same = [{"illness": "flu", "fever": "high"}] * 3 + [{"illness": "cold", "fever": "none"}, {"illness": "flu"}]
    (target,) = client.get(found["Location"] + "validation/").json()["targets"]
    assert target["log_loss"] == pytest.approx(bk.validate(bk.example(), same, "illness").log_loss)


def test_a_matching_is_corrected_in_the_page(client, engineer, network):
    client.force_login(engineer)
    preview = uploaded(engineer, network, MESSY).get_absolute_url()
    form = {
        "node-0": "",
        "node-1": "illness",
        "node-2": "fever",
        "node-3": "",
        "weight": "",
        "name": "Ward",
        "design": "sample",
    }
    refused = client.post(preview, form | {"text-1-2": "1", "attach": ""})
    assert refused.status_code == 400
    assert "Cell C2: &quot;2&quot; does not fit" in on_one_line(refused)
    assert "Cell B4" not in on_one_line(client.get(preview))
    assert "Did you mean" in on_one_line(client.post(preview, form | {"node-2": "fevre"}))
    done = client.post(preview, form | {"text-2-0": "2", "lenient-2": "on", "leave-3": "on", "attach": ""}, follow=True)
    assert "Attached 3 records" in on_one_line(done)
    same = [{"illness": "flu", "fever": "high"}, {"illness": "cold"}, {"illness": "flu"}]
    assert done.context["scores"].targets[0].brier == pytest.approx(bk.validate(bk.example(), same, "illness").brier)


def test_the_targets_are_the_sets_own_or_else_the_networks(api, engineer, network, root):
    one, client = f"{root}records/{attached(engineer, network, rows_of(RECORDS)).pk}/", api(engineer)
    set_targets(engineer, network, ["off_work", "fever"])
    assert client.get(one).json()["targets"] == ["off_work", "fever"]
    assert client.patch(one, {"targets": ["season"]}).json()["targets"] == ["season"]
    assert client.patch(one, {"name": "Other"}).json()["targets"] == ["season"]
    assert client.patch(one, {"targets": []}).json()["targets"] == ["off_work", "fever"]


@pytest.mark.usefixtures("as_jobs")
def test_long_work_is_a_job_with_the_same_result(api, engineer, root, run_jobs):
    client, odd = api(engineer), {"illness": "allergy", "fever": "high"}
    started = client.post(
        root + "records/uploads/", file_of(rows_of([*RECORDS, odd])), format="multipart", headers=LATER
    )
    assert started.status_code == 202
    (reading,) = run_jobs()
    one = client.post(root + "records/", reading.result | {"chosen_by": None})["Location"]
    paths = [one + part for part in ("validation/", "surprises/", "scores/")]
    waited = [client.get(path).getvalue() for path in paths]
    assert [client.get(path, headers=LATER).status_code for path in paths] == [202] * 3
    run_jobs()
    assert [client.get(path, headers=LATER).getvalue() for path in paths] == waited

    found = client.get(paths[1]).json()
    assert (found["totals"]["impossible"], found["impossible"][0]["row"]) == (1, 202)
    assert (found["totals"]["targets"][0]["log_loss"], found["surprises"]["illness"][0]["row"]) == (None, 202)
    headings, *rows, last = csv.reader(io.StringIO(waited[2].decode("utf-8-sig")))
    assert headings[2:5] == ["stated illness", "likeliest illness", "P(illness = cold)"]
    assert np.allclose(np.array([row[4:7] for row in rows], float), bk.score(bk.example(), RECORDS, "illness"))
    assert (last[0], last[2], last[-1]) == ("202", "allergy", "yes")


def test_a_review_shows_the_scores_and_points_to_a_worsening(api, client, engineer, viewer, network, root):
    change = in_review(engineer, network, HARM)
    attached(engineer, network, rows_of(RECORDS))
    versions = (bk.example(), bk.plan(bk.example(), [HARM]).apply({}))
    before, after = (bk.validate(version, RECORDS, "illness").log_loss for version in versions)
    review = api(viewer).get(f"{root}changes/{change.number}/review/").json()
    loss = review["records"][0]["changes"][0]
    assert (loss["before"], loss["after"], loss["verdict"]) == (pytest.approx(before), pytest.approx(after), "worse")
    assert [blocker["code"] for blocker in review["blockers"]] == ["approval"]
    client.force_login(viewer)
    words = f"score worse: the log loss of &quot;Illness&quot; goes from {before:.3f} to {after:.3f}."
    assert words in on_one_line(client.get(address(change)))

    harmless = in_review(engineer, network, {"op": "rename_node", "node": "illness", "to": "disease"})
    assert "worse" not in on_one_line(client.get(address(harmless)))


@pytest.mark.usefixtures("as_jobs")
def test_a_review_does_not_wait_for_a_large_set(client, engineer, network, run_jobs):
    attached(engineer, network, rows_of(RECORDS))
    change, odd = in_review(engineer, network, HARM), set_row("fever", [0.5, 0.5, 0], illness="flu")
    ruling_out = in_review(engineer, network, odd)
    client.force_login(engineer)
    for each in (change, ruling_out):
        assert "The records are still being scored." in on_one_line(client.get(address(each)))
    assert len(run_jobs()) == 3
    polled = client.get(f"/networks/{network.pk}/records/comparison/?version={change.proposal.pk}")
    assert "hx-get" not in on_one_line(polled)
    assert "score worse: the log loss" in on_one_line(polled)
    assert "more records are impossible" in on_one_line(client.get(address(ruling_out)))
    assert "∞" in on_one_line(client.get(address(ruling_out)))


def test_records_may_be_larger_than_other_uploads_and_sets_are_limited(
    api, engineer, network, root, settings, monkeypatch
):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE, client = 1_000, api(engineer)
    assert client.post("/api/v1/networks/", file_of(rows_of(RECORDS)), format="multipart").status_code == 413
    made = client.post(root + "records/uploads/", file_of(rows_of(RECORDS)), format="multipart")
    assert made.status_code == 201
    attached(engineer, network, rows_of(RECORDS))
    monkeypatch.setattr(limits, "RECORD_SETS", 1)
    assert client.post(root + "records/", {"upload": made.json()["id"], "chosen_by": None}).status_code == 413
    assert RecordSet.objects.count() == 1
