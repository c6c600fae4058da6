import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from networks.core.formats import read_bytes, write_bytes
from networks.services.load_version import load
from networks.services.version_tags import tag_of
from tests.support.operations import changed, op, set_row
from tests.support.review import proposed

HTMX = {"HX-Request": "true"}


def export(version, format):
    return write_bytes(load(version), format, tag_of(version))


@pytest.fixture
def send(api, engineer, root):
    def send(data, **fields):
        file = SimpleUploadedFile("garden.xdsl", data)
        return api(engineer).post(root + "returned-file/", {"file": file, **fields}, format="multipart")

    return send


@pytest.fixture
def edited(network):
    exported = export(network.latest, "xdsl")
    assert exported.count(b"0.35 0.65") == 1
    return exported.replace(b"0.35 0.65", b"0.45 0.55")


def test_only_the_edit_arrives_and_later_work_stays(network, land, send, edited):
    land(set_row("slippery", [0.1, 0.9], wet="no"), op("rename_node", node="wet", to="damp"))
    response = send(edited)
    assert response.status_code == 201
    assert response.data["change"]["operations"] == [
        set_row("slippery", [0.45, 0.55], damp="yes") | {"origin": "imported"}
    ]
    assert load(proposed(network.changes.get(number=2)).proposal)["slippery"].table[:, 0].tolist() == [0.45, 0.1]


def test_an_edit_of_a_table_that_was_fitted_to_a_study_arrives_and_is_explained(network, land, send):
    trial = {"name": "Trial", "variables": ["slippery"], "given": ["wet"], "table": [1, 0, None, None], "n": [12, None]}
    land(op("integrate", constraints=[trial]))
    network.refresh_from_db()
    edited = changed(read_bytes(export(network.latest, "xdsl")).network, set_row("slippery", [0.6, 0.4], wet="yes"))
    assert send(write_bytes(edited, "xdsl", tag_of(network.latest))).status_code == 201
    change = proposed(network.changes.get(number=2))
    assert 'fitted numbers of "slippery"' in change.reason
    assert 0.6 < load(change.proposal)["slippery"].rows[0, 0] < load(network.latest)["slippery"].rows[0, 0]


def test_an_untouched_export_opens_nothing_even_when_it_is_old(network, land, send):
    exported = export(network.latest, "xdsl")
    land(set_row("season", [0.5, 0.5]))
    assert send(exported).data == {"change": None}


def test_without_a_record_the_version_is_asked(send, edited):
    bare = write_bytes(read_bytes(edited).network, "xdsl")
    assert send(bare).data["error"]["detail"] == {"needs": "version"}
    assert send(bare, version=1).status_code == 201


def test_a_version_that_contradicts_the_record_is_refused(land, send, edited):
    land(set_row("season", [0.5, 0.5]))
    assert "records that it came from version 1" in send(edited, version=2).data["error"]["message"]


@pytest.mark.parametrize("padding", [0, 200_000])
def test_the_page_opens_the_request_at_once_or_by_a_job(page, network, edited, run_jobs, padding):
    url = reverse("history:upload", args=[network.pk])
    response = page.post(url, {"file": SimpleUploadedFile("garden.xdsl", edited + b" " * padding)}, headers=HTMX)
    run_jobs()
    link = page.get(response["HX-Redirect"])["Location"] if padding else response["HX-Redirect"]
    assert link == network.changes.get().get_absolute_url()


def test_rest_gets_a_job_for_a_large_file_if_it_prefers(api, engineer, root, network, edited, run_jobs):
    client, file = api(engineer), SimpleUploadedFile("garden.xdsl", edited + b" " * 200_000)
    started = client.post(root + "returned-file/", {"file": file}, "multipart", headers={"Prefer": "respond-async"})
    assert started.status_code == 202
    run_jobs()
    assert client.get(started["Location"]).json()["result"] == {"change": network.changes.get().number}


def test_the_page_explains_a_bad_file(page, network, edited):
    url = reverse("history:upload", args=[network.pk])
    assert "Line" in page.post(url, {"file": SimpleUploadedFile("garden.xdsl", edited[:400])}, headers=HTMX).text


def test_a_large_files_refusal_is_on_the_page_that_its_job_reloads(page, network, edited, run_jobs):
    file = SimpleUploadedFile("garden.xdsl", edited.replace(b"0.45 0.55", b"0.45 0.65") + b" " * 200_000)
    watching = page.post(reverse("history:upload", args=[network.pk]), {"file": file}, headers=HTMX)["HX-Redirect"]
    run_jobs()
    assert "given wet = yes sums to 1.1" in page.get(watching).text


@pytest.mark.parametrize("padding", [0, 200_000])
def test_the_page_and_rest_take_an_encoding(page, send, network, run_jobs, padding):
    data = export(network.latest, "xdsl").decode().replace("<name>rain<", "<name>降雨<").encode("gbk") + b" " * padding
    fields = {"file": SimpleUploadedFile("garden.xdsl", data), "encoding": "gbk"}
    page.post(reverse("history:upload", args=[network.pk]), fields, headers=HTMX)
    run_jobs()
    send(data, encoding="gbk")
    assert [change.operations for change in network.changes.all()] == [[op("edit_node", node="rain", title="降雨")]] * 2
    assert "read as Windows-1252" in send(data).data["change"]["reason"]
