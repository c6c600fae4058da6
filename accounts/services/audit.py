"""The audit log of who did what, and when. Record an act in its own transaction, so that the two agree.

record(user, "merged a change request", change.title, network=network.pk)
"""

from uuid import UUID

from django.contrib.auth.signals import user_logged_in
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest

from accounts.models import AuditEntry, User


def record(actor: User | None, action: str, detail: str = "", network: UUID | None = None) -> None:
    """Adds an entry. `action` completes "<actor> ...", and `actor` is None for an expert's link or the system."""
    AuditEntry.objects.create(actor=actor, action=action, detail=detail, network=network)


def of_accounts(user: User) -> QuerySet[AuditEntry]:
    """What `user` did to their own account, or for an administrator, what anybody did to any."""
    entries = AuditEntry.objects.filter(network=None).select_related("actor")
    return entries if user.is_administrator else entries.filter(actor=user)


def of_network(network: UUID) -> QuerySet[AuditEntry]:
    """What was done in one network. The caller checks who may read it."""
    return AuditEntry.objects.filter(network=network).select_related("actor")


@receiver(user_logged_in)
def _record_sign_in(request: HttpRequest, user: User, **_: object) -> None:
    record(user, "signed in", request.META.get("REMOTE_ADDR", ""))
