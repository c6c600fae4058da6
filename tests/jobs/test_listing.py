"""What the pages say about a job: its network, how far it has come, and where its result is."""

from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.utils import timezone

from jobs import lifecycle, services
from jobs.kinds import Done, step
from jobs.models import Job
from jobs.workers.attempt import Reporter
from tests.jobs.samples.tasks import SAMPLE


def test_a_job_names_its_network_and_links_to_its_result(owner, network, client):
    client.force_login(owner)
    job = lifecycle.claim(services.submit(SAMPLE, owner, {}).pk)
    lifecycle.succeed(job, lambda: Done(None, "/there/", "Change request #3", network.pk))
    type(network).objects.update(name="Renamed <since>")
    page = client.get("/jobs/").text
    assert f'<a href="/networks/{network.pk}/">Renamed &lt;since&gt;</a>' in page
    assert '<a href="/there/">Change request #3</a>' in page
    network.memberships.filter(user=owner).delete()
    assert "Renamed" not in client.get("/jobs/").text


def test_a_result_without_a_page_can_still_be_reached(owner, network, client, run_jobs):
    client.force_login(owner)
    job = services.submit(SAMPLE, owner, {}, network.pk)
    run_jobs()
    page = client.get(job.get_absolute_url()).text
    assert network.name in page
    assert f'href="/api/v1/jobs/{job.pk}/"' in page


def test_a_stored_jobs_last_report_does_not_pass_for_the_name_of_its_result(owner, client):
    client.force_login(owner)
    services.submit(SAMPLE, owner, {})
    Job.objects.update(status="succeeded", message="Storing the network", link="/there/")
    import_module("jobs.migrations.0002_job_restarts").clear_last_messages(apps, None)
    assert '<a href="/there/">See the result</a>' in client.get("/jobs/").text


def test_each_step_is_shown_however_soon_it_follows_the_last(owner, client):
    client.force_login(owner)
    job = lifecycle.claim(services.submit(SAMPLE, owner, {}).pk)
    progress = Reporter(job)
    for number in (1, 2, 3):
        step(progress, number, 6)("Fitting")
    meter = client.get(f"/jobs/{job.pk}/progress/").text
    assert "3 of 6 · Fitting" in meter
    assert 'value="0.333"' in meter


def test_a_job_whose_workers_vanish_is_not_blamed_on_memory(owner):
    job = services.submit(SAMPLE, owner, {})
    while lifecycle.claim(job.pk):
        Job.objects.update(due=timezone.now() - timedelta(minutes=1))
        lifecycle.release_expired()
    assert Job.objects.get().error["message"].endswith("was killed, or lost touch with the database.")
