from django.db.models import Exists, F, OuterRef, QuerySet

from accounts.models import User
from elicitation.changes.models import ChangeRequest, Status
from elicitation.review.models import Act, Event
from networks.models import Role
from networks.services.access import at_least


def awaiting_review(user: User) -> QuerySet[ChangeRequest]:
    """Other people's proposals that `user` may approve and has not, in all networks."""
    approved = Event.objects.filter(change=OuterRef("pk"), actor=user, act=Act.APPROVED)
    return (
        ChangeRequest.objects.filter(status=Status.IN_REVIEW, base=F("network__head"))
        .filter(network__memberships__user=user, network__memberships__role__in=at_least(Role.ENGINEER))
        .exclude(author=user)
        .exclude(Exists(approved.filter(digest=OuterRef("proposal__digest"))))
        .select_related("network", "author")
        .order_by("-updated_at")
    )
