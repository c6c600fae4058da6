"""Issues, mails and revokes the secret links by which experts open their assignments, and sends reminders.

Only a link's digest is stored, so the link is shown once.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.services import audit
from elicitation.assignments.models import Assignment, Link, LinkEnding
from elicitation.changes.models import Status
from elicitation.changes.services.lifecycle import update
from elicitation.panels.services.expert_status import status_of
from groundwork import mail
from groundwork.errors import Error
from groundwork.secrets import digest, new_secret
from networks.models import Role
from networks.services.access import has_role, require

LIFETIME = timedelta(days=30)
REMIND_AFTER, REMINDERS = timedelta(days=7), 2
RETRY_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class NewLink:
    secret: str
    url: str
    expires_at: datetime
    mailed: bool


def holder_of(secret: str) -> Assignment | None:
    """The assignment that a link opens, or None if the link is unknown, expired or ended."""
    return (
        Assignment.objects.select_related("change__base__network", "change__network", "edition", "created_by")
        .filter(links__digest=digest(secret), links__expires_at__gt=timezone.now(), links__ended="")
        .first()
    )


def why_dead(secret: str) -> str:
    """A sentence that says why a link does not work."""
    link = Link.objects.filter(digest=digest(secret)).first()
    if link is None:
        return "This link is not known here. It may have been cut short in copying."
    return f"This link {link.get_ended_display() or 'has expired'}."


def valid_until(assignment: Assignment) -> datetime | None:
    """When the last of the assignment's working links expires, or None if none works."""
    ends = (link.expires_at for link in assignment.links.all() if not link.ended)
    return max((end for end in ends if end > timezone.now()), default=None)


def renew(user: User, assignment: Assignment, request: HttpRequest | None = None, send: bool = False) -> NewLink:
    """Issue a link that replaces any earlier ones, and with `send`, mail it."""
    return _issue(user, assignment, request, send, is_reminder=False)


def remind(user: User, assignment: Assignment, request: HttpRequest | None = None) -> NewLink:
    """Mail one more link. The earlier ones go on working."""
    return _issue(user, assignment, request, send=True, is_reminder=True)


def send_reminders() -> None:
    """Remind the experts who were mailed a while ago and have not finished, while their answers are still wanted."""
    if not mail.configured():
        return
    now = timezone.now()
    just_failed = Link.objects.filter(ended=LinkEnding.REVOKED, expires_at__gt=now + LIFETIME - RETRY_AFTER)
    due = Assignment.objects.filter(
        mailed_at__lt=now - REMIND_AFTER,
        reminders__lt=REMINDERS,
        set_aside=False,
        change__status__in=(Status.DRAFT, Status.CHANGES_REQUESTED),
    ).exclude(pk__in=just_failed.values("assignment"))
    for assignment in due.select_related("change", "created_by").prefetch_related("links"):
        sender = assignment.created_by
        is_wanted = valid_until(assignment) and has_role(sender, assignment.change.network_id, Role.ENGINEER)
        # Several processes may sweep. The one whose update finds the row as it was sends the mail.
        unsent = Assignment.objects.filter(pk=assignment.pk, mailed_at=assignment.mailed_at)
        if is_wanted and status_of(assignment).is_awaited and unsent.update(mailed_at=now):
            _remind_unattended(assignment)


def _remind_unattended(assignment: Assignment) -> None:
    """A reminder that cannot be mailed does not count, and its link is revoked, since nobody is there to pass it on."""
    link, row = remind(assignment.created_by, assignment), Assignment.objects.filter(pk=assignment.pk)
    if link.mailed:
        row.update(reminders=F("reminders") + 1)
    else:
        Link.objects.filter(digest=digest(link.secret)).update(ended=LinkEnding.REVOKED)
        row.update(mailed_at=assignment.mailed_at)


@transaction.atomic
def revoke(user: User, assignment: Assignment) -> None:
    """End the assignment's links. The answers so far go on counting, unless they are set aside."""
    require(user, assignment.change.network_id, Role.ENGINEER)
    assignment.links.filter(ended="").update(ended=LinkEnding.REVOKED)
    _record(user, "revoked an expert's link", assignment)


def can_mail(assignment: Assignment) -> bool:
    return mail.configured() and bool(assignment.email)


def _issue(user: User, assignment: Assignment, request: HttpRequest | None, send: bool, is_reminder: bool) -> NewLink:
    change = assignment.change
    require(user, change.network_id, Role.ENGINEER)
    if assignment.user_id:
        raise Error(f"{assignment.name} answers while signed in, so this assignment has no link.")
    if is_reminder and not can_mail(assignment):
        raise Error("A reminder needs the expert's address, and mail to be configured. Make a new link to pass on.")
    secret = new_secret()
    with transaction.atomic():
        update(change)
        if not is_reminder:
            assignment.links.filter(ended="").update(ended=LinkEnding.REPLACED)
        link = Link.objects.create(assignment=assignment, digest=digest(secret), expires_at=timezone.now() + LIFETIME)
        _record(user, "made an expert's link", assignment)

    url = mail.absolute_url(reverse("experts:link:start", args=[secret]), request)
    context = {"assignment": assignment, "sender": user, "url": url, "link": link, "is_reminder": is_reminder}
    subject = f"{'Reminder: your' if is_reminder else 'Your'} judgement on “{change.title}”"
    if mailed := send and mail.send(assignment.email, subject, "panels/invitation.txt", context):
        Assignment.objects.filter(pk=assignment.pk).update(mailed_at=timezone.now())
    if is_reminder:
        _record(user, "reminded an expert" if mailed else "could not mail a reminder to an expert", assignment)
    return NewLink(secret, url, link.expires_at, mailed)


def _record(user: User, action: str, assignment: Assignment) -> None:
    audit.record(user, action, f"{assignment.change}: {assignment}", network=assignment.change.network_id)
