"""What waits for a person, in all their networks."""

from dataclasses import dataclass
from enum import StrEnum

from django.db.models import F
from django.urls import reverse

from accounts.models import User
from elicitation.answering.assignments import waiting_for
from elicitation.changes.models import OPEN, ChangeRequest, Status
from elicitation.review.models import Act
from elicitation.review.waiting import awaiting_review
from networks.models import Role
from networks.services.access import at_least


class Task(StrEnum):
    REVIEW = "review"
    ANSWER = "answer"
    REVISE = "revise"
    REBASE = "rebase"
    MERGE = "merge"
    FINISH = "finish"
    WAIT = "wait"


@dataclass(frozen=True)
class Item:
    task: Task
    change: ChangeRequest
    link: str


def inbox(user: User) -> list[Item]:
    """What others wait for comes first."""
    items = [Item(Task.REVIEW, change, _review(change)) for change in awaiting_review(user)]
    items += [Item(Task.ANSWER, found.change, found.get_absolute_url()) for found in waiting_for(user)]
    own = ChangeRequest.objects.filter(
        author=user,
        status__in=OPEN,
        network__memberships__user=user,
        network__memberships__role__in=at_least(Role.ENGINEER),
    )
    approved = set(
        own.filter(events__act=Act.APPROVED, events__digest=F("proposal__digest")).values_list("pk", flat=True)
    )
    items += [
        _own(change, change.pk in approved)
        for change in own.select_related("network", "author", "base").defer("operations").order_by("-updated_at")
    ]
    return sorted(items, key=lambda item: list(Task).index(item.task))


def _own(change: ChangeRequest, is_approved: bool) -> Item:
    if change.status == Status.CHANGES_REQUESTED:
        return Item(Task.REVISE, change, _review(change))
    if change.is_behind:
        return Item(Task.REBASE, change, change.get_absolute_url())
    if change.status == Status.IN_REVIEW:
        return Item(Task.MERGE if is_approved else Task.WAIT, change, _review(change))
    return Item(Task.FINISH, change, change.get_absolute_url())


def _review(change: ChangeRequest) -> str:
    return reverse("review:detail", args=[change.network_id, change.number])
