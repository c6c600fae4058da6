"""Where the pages that enter a constraint put it: among the user's entered ones, or into a change request."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar
from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.services.access import signed_in_user
from groundwork.errors import Stale, TooLarge
from groundwork.wording import quoted
from integration import tasks
from integration.pages.forms import GRID_CELLS
from integration.services.entered_constraints import Entered, enter, entered_by, stated_by
from jobs.kinds import Kind
from networks.core.constraint import Constraint
from networks.core.network import Network as NetworkValue
from networks.models import Network, Role
from networks.services.access import network_for
from networks.services.load_version import load


class Destination(ABC):
    """Where a page puts the constraint that is entered on it.

    One is made for each request to such a page. Making it checks that the user may enter constraints there.
    """

    button: ClassVar[str]
    sheet_job: ClassVar[Kind]
    sheet_arguments: dict[str, Any]
    network: Network
    value: NetworkValue
    """The network whose nodes the constraints speak of."""
    own: list[Entered]
    """The constraints that are here already."""
    home: str
    """The address of the page that lists them. The pages for entering one lie below it."""

    def __init__(self, request: HttpRequest) -> None:
        self.request, self.user = request, signed_in_user(request)
        self.editing = request.GET.get("name", "")
        """The name of the constraint that is being edited or restated, if any."""
        self.replaces = request.POST.getlist("replaces")
        """The ids of the constraints that the form has said it will replace."""

    @abstractmethod
    def put(self, constraints: Sequence[Constraint], replacing: Sequence[Entered]) -> None: ...

    @property
    def edited(self) -> Constraint | None:
        """The constraint called `editing`: the one here, or else the accepted one."""
        candidates = {found.name: found for found in self.value.constraints} | {e.name: e.constraint for e in self.own}
        return candidates.get(self.editing)

    @property
    def has_grid(self) -> bool:
        """Whether the edited constraint fits the network, and is small enough to type."""
        return self.edited is not None and self.edited.table.size <= GRID_CELLS

    @property
    def query(self) -> str:
        """The query string with which another way of entering edits the same constraint."""
        return f"?{urlencode({'name': self.editing})}" if self.editing else ""

    def announce(self, *names: str) -> list[Entered]:
        """Let the form that is about to be drawn replace the constraints with these names, and the edited one."""
        replaced = [found for found in self.own if found.name in (*names, self.editing)]
        self.replaces = [str(found.id) for found in replaced]
        return replaced

    def store(self, constraints: Sequence[Constraint]) -> None:
        """Store what a form has sent. It must be sent again to replace numbers that it did not announce."""
        offered, replaced = self.replaces, self.announce(*(constraint.name for constraint in constraints))
        if unseen := [found.name for found in replaced if str(found.id) not in offered]:
            fault = "has been edited elsewhere meanwhile" if unseen == [self.editing] else "is already entered"
            raise Stale(f"{quoted(unseen)} {fault}. Send this again to replace it, or use another name.")
        self.put(constraints, replaced)

    def render(self, template: str, **context: Any) -> HttpResponse:
        return render(self.request, f"integration/{template}.html", {"network": self.network, "to": self, **context})


class EnteredByUser(Destination):
    button, sheet_job = "Enter and check", tasks.READ_SHEET

    def __init__(self, request: HttpRequest, network_id: UUID) -> None:
        super().__init__(request)
        self.network = network_for(self.user, network_id, Role.ENGINEER)
        self.value, self.own = load(self.network.latest), entered_by(self.user, self.network)
        self.home = reverse("integration:constraints", args=[network_id])
        self.sheet_arguments = {"version": self.network.latest.number}

    def put(self, constraints: Sequence[Constraint], replacing: Sequence[Entered]) -> None:
        enter(self.user, self.network, constraints, [found.id for found in replacing])
        self.start_check()

    def start_check(self) -> None:
        """Check whatever is entered now, so that the result is on its way when the user is back at the list."""
        if stated := stated_by(self.user, self.network):
            with suppress(TooLarge):  # The user has too many jobs running, and the page has a button for later.
                tasks.start(tasks.CHECK, self.user, self.network, stated)
