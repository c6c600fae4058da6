"""Mails members about review requests, decisions, comments and finished experts.

An action only stores its notifications, in its own transaction. A job sends them once that has committed, so a slow or
failing mail server can neither hold the action up nor undo it, and an action that is rolled back mails nobody.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import MailTopic, User
from elicitation.changes.models import ChangeRequest
from elicitation.core.comparison.place import Place
from elicitation.review.models import Act, Event, Notification
from groundwork import mail
from jobs.chores import chore
from jobs.kinds import Done, Kind, Progress, Save, register
from jobs.models import Job
from jobs.services import ensure
from networks.services.job_access import never_cancelled

RETRY_AFTER = (timedelta(minutes=5), timedelta(minutes=30), timedelta(hours=2), timedelta(hours=12))
"""The pause after each failure to send a mail. After one more it is given up."""

_DECISIONS = {
    Act.APPROVED: "approved",
    Act.REQUESTED_CHANGES: "requested changes to",
    Act.REJECTED: "rejected",
    Act.MERGED: "merged",
}
_TAKING_PART = (Act.COMMENTED, Act.APPROVED, Act.REQUESTED_CHANGES, Act.WAIVED)


def notify(
    change: ChangeRequest, topic: MailTopic, users: Iterable[int], actor: int | None, opening: str, comment: str = ""
) -> None:
    """Have the users with these ids mailed, apart from the `actor`. The request's title completes `opening`."""
    if not mail.configured():
        return
    recipients = _reachable(change, topic).filter(pk__in=set(users) - {actor})
    fields = {"change": change, "topic": topic, "headline": f"{opening} “{change.title}”", "comment": comment}
    if Notification.objects.bulk_create(Notification(recipient=user, **fields) for user in recipients):
        start_sending()


def notify_of_decision(event: Event) -> None:
    """Tell the request's author of a decision, and if it closes the request, those who were asked to review it."""
    if verb := _DECISIONS.get(Act(event.act)):
        change = event.change
        asked = () if change.is_open else change.asked_reviewers.values_list("member__user", flat=True)
        users = [change.author_id, *asked]
        notify(change, MailTopic.DECISIONS, users, event.actor_id, f"{event.who} {verb}", event.comment)


def notify_of_comment(event: Event) -> None:
    """Tell the request's author of a comment, and those who have taken part in its thread.

    A thread is about one node, arc or row. The comments without a place form one with the reviewers' decisions.
    """
    change, place = event.change, _place(event)
    thread = (each for each in change.events.filter(act__in=_TAKING_PART) if _place(each) == place)
    users = [change.author_id, *(each.actor_id for each in thread if each.actor_id)]
    opening = f"{event.who} commented on {event.place_words} in" if place else f"{event.who} commented on"
    notify(change, MailTopic.DECISIONS, users, event.actor_id, opening, event.comment)


def _place(event: Event) -> Place | None:
    return Place.model_validate(event.place) if event.place else None


@chore
def start_sending() -> None:
    """Queue the job if any mail is due. Jobs with one key take turns, so no mail is sent by two."""
    if _due().exists():
        ensure(SEND, "all", {})


def _due() -> QuerySet[Notification]:
    return Notification.objects.filter(due__lte=timezone.now())


def _reachable(change: ChangeRequest, topic: str) -> QuerySet[User]:
    """The members who want such mail. It is asked again before sending, since one may have been removed meanwhile."""
    members = User.objects.filter(memberships__network=change.network_id, is_active=True)
    return members.filter(**{topic: True}).exclude(email="")


def _send_due(job: Job, progress: Progress) -> Save:
    """A failure ends the job and queues another, so that a server that hangs keeps no other job waiting for long."""
    while notification := _due().select_related("change__network", "recipient").first():
        progress("Sending")
        row = Notification.objects.filter(pk=notification.pk)
        is_wanted = _reachable(notification.change, notification.topic).filter(pk=notification.recipient_id).exists()
        has_failed = is_wanted and not _send(notification)
        if has_failed and (failures := notification.failures) < len(RETRY_AFTER):
            row.update(failures=failures + 1, due=timezone.now() + RETRY_AFTER[failures])
        else:
            row.delete()
        if has_failed:
            start_sending()
            break
    return Done


def _send(notification: Notification) -> bool:
    change = notification.change
    page = "panels:panel" if notification.topic == MailTopic.FINISHED_EXPERTS else "review:detail"
    context = {
        "notification": notification,
        "url": mail.absolute_url(reverse(page, args=[change.network_id, change.number])),
        "profile_url": mail.absolute_url(reverse("accounts:settings")),
    }
    subject = f"[{change.network.name}] {notification.headline} (#{change.number})"
    return mail.send(notification.recipient.email, subject, "review/notification.txt", context)


SEND = register(Kind("send_notifications", "Sending mail", _send_due, never_cancelled))
