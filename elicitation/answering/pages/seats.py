"""The form is the same for an expert with a link and for an engineer who is signed in. Only the way in differs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from accounts.access import acting
from elicitation.answering.assignments import assignment_in, require_own
from elicitation.answering.confirming import Step, own_plan, steps
from elicitation.answering.links import holder_of
from elicitation.answering.models import Assignment
from elicitation.answering.wording import Words
from elicitation.changes.services import change_for
from elicitation.core.plan import Plan
from networks.models import Role

PAGES = ("start", "confirm", "questions", "cards", "grid", "sheet", "empty_sheet", "summary")


@dataclass(frozen=True)
class Seat:
    request: HttpRequest
    assignment: Assignment
    secret: str = ""

    @cached_property
    def plan(self) -> Plan:
        return own_plan(self.assignment)

    @cached_property
    def steps(self) -> list[Step]:
        return steps(self.assignment)

    @cached_property
    def words(self) -> Words:
        return Words(self.assignment.change, self.plan)

    @cached_property
    def urls(self) -> dict[str, str]:
        change, way = self.assignment.change, "link" if self.secret else "own"
        own = [] if self.secret else [change.network_id, change.number, self.assignment.pk]
        pages = {page: reverse(f"answering:{way}:{page}", args=own or [self.secret]) for page in PAGES}
        return pages | {"answers": reverse(f"api-{way}-answers", args=own)}

    def render(self, template: str, **context: Any) -> HttpResponse:
        assignment = self.assignment
        shared = {"seat": self, "urls": self.urls, "assignment": assignment, "change": assignment.change}
        return render(self.request, f"answering/{template}.html", {**shared, "now": timezone.now(), **context})


Page = Callable[[Seat], HttpResponseBase]


def by_link(page: Page) -> Callable[..., Any]:
    # No other site knows the address, so a CSRF token would add only a need for cookies.
    @csrf_exempt
    @login_not_required
    @never_cache
    @wraps(page)
    def view(request: HttpRequest, token: str) -> HttpResponseBase:
        if assignment := holder_of(token):
            return _shown(page, Seat(request, assignment, token))
        return render(request, "answering/dead_link.html", status=404)

    return view


def as_member(page: Page) -> Callable[..., Any]:
    @never_cache
    @wraps(page)
    def view(request: HttpRequest, network_id: UUID, number: int, assignment_id: int) -> HttpResponseBase:
        assignment = assignment_in(change_for(acting(request), network_id, number, Role.ENGINEER), assignment_id)
        require_own(acting(request), assignment)
        return _shown(page, Seat(request, assignment))

    return view


def _shown(page: Page, seat: Seat) -> HttpResponseBase:
    return page(seat) if seat.assignment.change.is_open else seat.render("closed")
