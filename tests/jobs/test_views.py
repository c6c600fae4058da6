from jobs import services
from tests.jobs.samples.tasks import SAMPLE


def test_rest_shows_lists_and_cancels(owner, api, run_jobs):
    done = services.submit(SAMPLE, owner, {})
    run_jobs()
    waiting = services.submit(SAMPLE, owner, {})
    client = api(owner)
    assert client.get(f"/api/v1/jobs/{done.pk}/").json()["result"] == {"z": 1, "a": None}
    assert client.post(f"/api/v1/jobs/{waiting.pk}/cancel/").json()["status"] == "cancelled"
    assert [job["status"] for job in client.get("/api/v1/jobs/").json()["results"]] == ["cancelled", "succeeded"]


def test_an_outsider_sees_nothing(owner, outsider, api, client):
    job = services.submit(SAMPLE, owner, {})
    client.force_login(outsider)
    assert api(outsider).get("/api/v1/jobs/").json()["count"] == 0
    for address in (f"/jobs/{job.pk}/", f"/jobs/{job.pk}/progress/", f"/api/v1/jobs/{job.pk}/"):
        assert client.get(address).status_code == 404
    for address in (f"/jobs/{job.pk}/cancel/", f"/api/v1/jobs/{job.pk}/cancel/"):
        assert client.post(address).status_code == 404


def test_progress_leads_on_when_the_job_ends(owner, client, run_jobs):
    client.force_login(owner)
    job = services.submit(SAMPLE, owner, {"link": "/there/"})
    assert "Waiting to start" in client.get(f"/jobs/{job.pk}/progress/").text
    run_jobs()
    assert client.get(f"/jobs/{job.pk}/progress/")["HX-Redirect"] == "/there/"
    assert client.get(f"/jobs/{job.pk}/progress/?stay")["HX-Refresh"] == "true"
    assert "Sample work" in client.get("/jobs/").text
