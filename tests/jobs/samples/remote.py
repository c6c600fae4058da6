"""For `Server.call`."""

from accounts.models import AuditEntry, User
from jobs import services
from tests.jobs.samples.tasks import SAMPLE


def submit(username, arguments):
    return str(services.submit(SAMPLE, User.objects.get(username=username), arguments).pk)


def times_saved(job_id):
    return AuditEntry.objects.filter(detail=job_id).count()
