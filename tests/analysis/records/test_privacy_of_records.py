"""Single records reach engineers alone, and leave no trace once they are deleted."""

from datetime import timedelta

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

import bayeskeep as bk
from accounts.models import AuditEntry
from analysis.core.records import files
from analysis.core.records.records import Observed, Records
from analysis.core.validation.curves import curves
from analysis.core.validation.totals import Scores
from analysis.records.models import RecordSet, RecordUpload
from analysis.records.services import downloads, scores
from analysis.records.services.erasure import erase_old_uploads
from analysis.records.services.record_sets import delete_set
from analysis.records.services.uploads import upload_records
from groundwork.cache import CACHE
from jobs.models import Job
from jobs.services import cancel
from networks.models import JobFile
from networks.services.network_details import delete_network
from tests.support.operations import op
from tests.support.records import as_csv, attached, rows_of, simulated, uploaded
from tests.support.review import in_review

SECRET = "Patient Zero"
ROWS = [["who", "illness", "fever"], [SECRET, "allergy", "high"], ["Patient One", "flu", "high"]]


@pytest.fixture
def network(keep):
    return keep(bk.example())


@pytest.mark.parametrize("quick_cells", [scores.QUICK_CELLS, 0])
def test_a_viewer_gets_totals_alone(api, client, engineer, viewer, network, run_jobs, monkeypatch, quick_cells):
    monkeypatch.setattr(scores, "QUICK_CELLS", quick_cells)
    cached, put = [], CACHE.put
    monkeypatch.setattr(
        CACHE, "put", lambda key, value, *rest, **more: (cached.append(value), put(key, value, *rest, **more))
    )
    found, pages = attached(engineer, network, ROWS + ROWS[2:] * 10), {}
    for user in (engineer, viewer, engineer, viewer):
        client.force_login(user)
        pages[user] = client.get(found.get_absolute_url()).content.decode()
        run_jobs()
    assert "Row 2: illness = allergy and fever = high cannot hold together." in pages[engineer]
    assert "1 of the records is impossible" in pages[viewer]
    assert "Row 2" not in pages[viewer]
    seen = {job.kind: api(viewer).get(f"/api/v1/jobs/{job.pk}/") for job in Job.objects.all()}
    expected = {} if quick_cells else {"score_records": 200, "find_surprises": 404}
    assert {kind: reply.status_code for kind, reply in seen.items()} == expected
    assert not any('"row"' in reply.content.decode() for reply in seen.values())
    assert any(isinstance(value, Scores) for value in cached) == bool(quick_cells)
    assert not any(isinstance(value, scores.ScoresWithRecords | Records | Observed) for value in cached)


@pytest.mark.parametrize("quick_cells", [scores.QUICK_CELLS, 0])
@pytest.mark.parametrize("others", [0, 30], ids=["a small set", "a target that few state"])
def test_totals_of_a_few_records_reach_engineers_alone(
    api, client, engineer, viewer, network, run_jobs, monkeypatch, quick_cells, others
):
    monkeypatch.setattr(scores, "QUICK_CELLS", quick_cells)
    found = attached(engineer, network, [["illness", "fever"], *[["flu", "high"]] * 6, *[["", "none"]] * others])
    change = in_review(engineer, network, op("set_rows", node="season", rows=[{"given": {}, "numbers": [0.2, 0.8]}]))
    root, query = f"/networks/{network.pk}/", f"?version={change.proposal_id}"
    ends = [f"records/{found.pk}/{end}" for end in ("validation/", "cross-validation/")]
    calls = ["/api/v1" + root + end for end in (*ends, "records/comparison/" + query, "changes/1/review/")]
    pages = [
        found.get_absolute_url(),
        *(root + end for end in (ends[1], "records/comparison/" + query, "changes/1/review/")),
    ]
    for user in (engineer, viewer):
        client.force_login(user)
        for _ in range(2):
            replies = [*(api(user).get(call) for call in calls), *map(client.get, pages)]
            run_jobs()
        for reply in replies:
            assert ("Fewer than 10" in reply.text) == (user is viewer), reply.request
            assert ("brier" in reply.text.lower()) == (user is engineer), reply.request
    assert not any("brier" in api(viewer).get(f"/api/v1/jobs/{job.pk}/").text for job in Job.objects.all())
    report = b"".join(api(engineer).get(f"/api/v1{root}report/")).decode()
    assert "Fewer than 10" in report
    assert "Calibration" not in report


WARD = simulated(bk.example(), 200)


def is_shown(found):
    """Whether a viewer gets a set's totals."""
    try:
        return bool(scores.scores_on(found, found.network.latest, ["illness"], wait=True))
    except bk.Error as error:
        if "may differ by fewer than 10 records" not in str(error):
            raise
        return False


def test_a_viewer_cannot_take_the_totals_of_one_set_from_those_of_its_near_twin(api, client, engineer, viewer, network):
    first, grown = (attached(engineer, network, rows_of(WARD[:count]), str(count)) for count in (50, 51))
    change = in_review(engineer, network, op("set_rows", node="season", rows=[{"given": {}, "numbers": [0.2, 0.8]}]))
    root = f"/api/v1/networks/{network.pk}/"
    compared = api(viewer).get(f"{root}records/comparison/?version={change.proposal_id}").json()["results"]
    assert [each["after"] is None for each in compared] == [False, True]
    assert b"".join(api(viewer).get(root + "report/")).count(b"How well the targets are predicted") == 1
    delete_set(engineer, first)
    for user in (viewer, engineer):
        client.force_login(user)
        calls = [api(user).get(f"{root}records/{grown.pk}/{end}/") for end in ("validation", "cross-validation")]
        for reply in (*calls, client.get(grown.get_absolute_url())):
            assert ("may differ by fewer" in reply.text) == (user is viewer)
            assert ("brier" in reply.text.lower()) == (user is engineer)


def without(name, records):
    return [{key: said for key, said in each.items() if key != name} for each in records]


def counted(records):
    return [each | {"NumCases": records.count(each)} for i, each in enumerate(records) if records.index(each) == i]


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize(
    ("later", "expected"),
    [
        pytest.param(WARD[:59], False, id="nine added"),
        pytest.param(WARD[1:50][::-1], False, id="one dropped, in another order"),
        pytest.param([*WARD[1:50], WARD[0] | {"illness": "flu", "fever": "high"}], False, id="one corrected"),
        pytest.param(without("season", WARD[:51]), False, id="one added, with a column less"),
        pytest.param(counted(WARD[:51]), False, id="one added, as counts"),
        pytest.param([*WARD[:50], WARD[50] | {"NumCases": 40}], False, id="one added, of a large weight"),
        pytest.param(WARD[:51] + without("illness", WARD[51:80]), False, id="one added that states the target"),
        pytest.param(WARD[:50][::-1], True, id="the same"),
        pytest.param(WARD[:62], True, id="twelve added"),
        pytest.param(WARD[50:120], True, id="others"),
    ],
)
def test_a_later_set_is_withheld_if_few_records_may_differ(engineer, network, later, expected, is_deleted):
    first = attached(engineer, network, rows_of(WARD[:50]))
    assert is_shown(first)
    if is_deleted:
        delete_set(engineer, first)
    later = [{"NumCases": 1} | each for each in later]
    assert is_shown(attached(engineer, network, rows_of(later))) == expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        pytest.param([(0, 100), (100, 200)], [True, True], id="others of the same size"),
        pytest.param([(0, 200), (0, 120), (121, 200)], [True, True, False], id="parts that lack one"),
        pytest.param([(0, 120), (121, 200), (0, 200)], [True, True, False], id="a whole with one more"),
        pytest.param([(0, 200), (0, 120), (120, 200)], [True, True, True], id="exact parts"),
        pytest.param([(0, 50), (0, 56), (0, 62)], [True, False, True], id="growing slowly"),
    ],
)
def test_a_set_is_compared_with_all_that_were_shown(engineer, network, parts, expected):
    assert [is_shown(attached(engineer, network, rows_of(WARD[slice(*part)]))) for part in parts] == expected


def test_sets_without_a_column_in_common_are_both_shown(engineer, network):
    assert is_shown(attached(engineer, network, [["fever"], *[["high"]] * 20]))
    assert is_shown(attached(engineer, network, [["illness"], *[["flu"]] * 21]))


def test_a_set_that_only_engineers_saw_withholds_nothing(engineer, network):
    mistaken = attached(engineer, network, rows_of(WARD[:50]))
    scores.scores_on(mistaken, network.latest, for_engineer=True)
    assert is_shown(attached(engineer, network, rows_of(WARD[:51])))


def test_no_point_of_a_calibration_is_of_a_few_records():
    probabilities = np.repeat([0.05, 0.15, 0.35, 0.55, 0.95], [1, 12, 4, 6, 2])
    found = curves("yes", "Yes", probabilities, probabilities > 0.5, np.ones(25))
    assert [each.cases for each in found.calibration] == [13, 12]


def test_unmatched_columns_and_cells_are_kept_nowhere(api, engineer, network, caplog):
    client, root = api(engineer), f"/api/v1/networks/{network.pk}/records/"
    file = {"file": SimpleUploadedFile("ward.csv", as_csv(ROWS))}
    made = client.post(root + "uploads/", file, format="multipart")
    client.put(made["Location"], {"columns": {"who": "season"}})
    assert SECRET in client.post(root, {"upload": made.json()["id"], "chosen_by": None}).content.decode()
    client.put(made["Location"], {})
    done = client.post(root, {"upload": made.json()["id"], "chosen_by": None})
    assert (done.status_code, RecordUpload.objects.count()) == (201, 0)
    kept = [made.content, done.content, RecordSet.objects.get().data, caplog.text, list(AuditEntry.objects.values())]
    assert SECRET not in str([bytes(each) if isinstance(each, memoryview) else each for each in kept])


def test_deleting_a_set_deletes_its_jobs_and_their_files(engineer, network, run_jobs, monkeypatch):
    monkeypatch.setattr(scores, "QUICK_CELLS", 0)
    found, other = attached(engineer, network, ROWS), attached(engineer, network, ROWS, "Other")
    staying = scores.scores_on(other, network.latest)
    scores.scores_on(found, network.latest)
    downloads.scores_file(engineer, found, network.latest)
    run_jobs()
    scores.records_on(engineer, found, network.latest)
    assert (Job.objects.count(), JobFile.objects.count()) == (4, 1)
    delete_set(engineer, found)
    assert (list(Job.objects.all()), JobFile.objects.count(), list(RecordSet.objects.all())) == ([staying], 0, [other])


def test_uploads_that_come_to_nothing_are_erased(engineer, owner, network, run_jobs, monkeypatch):
    old, recent = uploaded(engineer, network, ROWS), uploaded(engineer, network, ROWS)
    RecordUpload.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=25))
    monkeypatch.setattr(files, "QUICK_BYTES", 0)
    cancel(engineer, upload_records(engineer, network, as_csv(ROWS), "ward.csv"))
    upload_records(engineer, network, as_csv([*ROWS, [SECRET] * 4]), "ward.csv")
    (failed,) = run_jobs()
    assert failed.error["message"].startswith("Cell D4")
    assert SECRET not in str(failed.error)
    erase_old_uploads()
    assert (list(RecordUpload.objects.all()), JobFile.objects.count()) == ([recent], 0)
    attached(engineer, network, ROWS)
    delete_network(owner, network, network.name)
    assert (RecordUpload.objects.count(), RecordSet.objects.count()) == (0, 0)


@pytest.mark.service
def test_deleted_records_are_gone_from_the_disk(server):
    def on_disk():
        return b"".join(path.read_bytes() for path in server.home.glob("*.sqlite3*"))

    client = server.user("owner").api
    root = f"networks/{client.post('networks/example/').json()['id']}/records/"
    rows = ROWS + [[f"{SECRET} {i}", "cold", "none"] for i in range(2_000)]
    upload = client.post(root + "uploads/", files={"file": ("ward.csv", as_csv(rows))}).json()["id"]
    assert SECRET.encode() in on_disk()
    found = client.post(root, json={"upload": upload, "chosen_by": None}).json()["id"]
    assert SECRET.encode() not in on_disk()
    stored = b'[["illness","illness",["cold","flu","allergy"]]'
    assert stored in on_disk()
    assert client.delete(f"{root}{found}/").status_code == 204
    assert stored not in on_disk()
