"""For `Server.call`."""

from accounts.models import AuditEntry, User
from jobs import services
from jobs.models import Job
from tests.jobs.samples.tasks import SAMPLE


def submit(username, arguments):
    return str(services.submit(SAMPLE, User.objects.get(username=username), arguments).pk)


def restarts(job_id):
    return Job.objects.get(pk=job_id).restarts


def times_saved(job_id):
    return AuditEntry.objects.filter(detail=job_id).count()
