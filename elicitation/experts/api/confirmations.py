"""The endpoints at which an expert confirms special cases and shortcuts, or an engineer settles them for all."""

from collections.abc import Callable
from typing import Annotated, Any

from elicitation.assignments.services.confirmation_sets import decisions
from elicitation.assignments.services.confirmations import on_offer, own_plan, set_confirmations
from elicitation.assignments.services.statements import statement
from elicitation.assignments.services.wording import Words
from elicitation.changes.models import ChangeRequest
from elicitation.core.plan import Plan
from elicitation.core.questions.confirmations import CaseName, Confirmation
from elicitation.experts.api.access import ExpertView
from elicitation.panels.api.base import PanelView
from elicitation.panels.services.settle_tables import set_settled, settled_plan
from groundwork.api import Exact, Flag, From, Input, Reply, as_is

ConfirmationList = Annotated[Any, as_is(list[Confirmation])]


class OfferChoice(Reply):
    """Outcomes of `node`: one goes in `outcome` if that is the node `about` and else in `off`, and many in `possible`.

    With no node, the options are for `parents`.
    """

    node: Annotated[str | None, From("node.name")]
    options: Annotated[list[str], From(lambda choice: [option.name for option in choice.options])]
    many: bool


class Offer(Reply):
    table: Annotated[str, From("table.name")]
    about: Annotated[str, From("about.name")]
    case: CaseName
    operation: Annotated[int, From("change.operation")]
    statement: str
    saves: int
    choices: list[OfferChoice]
    recommended: bool
    """Whether the form puts it to an expert unasked."""
    confirmed: Annotated[bool, From(lambda offer: offer.chosen is not None)]


class NewConfirmations(Input):
    confirmations: ConfirmationList


class Confirmed(Reply):
    confirmations: ConfirmationList
    offers: list[Offer]
    numbers: int
    """How many numbers the assignment's tables then need."""


class NewSettled(NewConfirmations):
    tables: list[Exact] = []
    """Further tables to settle, with nothing confirmed in them."""
    accept_losses: Flag = False
    """Go ahead even if experts' answers go out of use."""


class Settled(Confirmed):
    tables: list[str]
    """The tables about which no expert is asked to confirm anything."""


def _confirmed(change: ChangeRequest, plan: Plan, covers: Callable[[str], bool]) -> Confirmed:
    words, recommended = Words(change, plan), {offer.id for offer in plan.offers if offer.suits_the_form}
    own = [offer for offer in on_offer(plan) if covers(offer.table.key)]
    return Confirmed(
        confirmations=[offer.confirmation(offer.chosen) for offer in own if offer.chosen is not None],
        offers=[
            Offer.of(offer, statement=statement(words, offer).text, recommended=offer.id in recommended)
            for offer in own
        ],
        numbers=sum(worksheet.numbers for worksheet in plan.worksheets.values() if covers(worksheet.node.key)),
    )


class Confirmations(ExpertView):
    def get(self) -> Confirmed:
        """What is confirmed, and what could be. Confirming a special case may bring shortcuts on offer."""
        return _confirmed(self.assignment.change, own_plan(self.assignment), self.assignment.covers)

    def put(self, body: NewConfirmations) -> Confirmed:
        """Confirms these and refuses the rest. Every answer that still applies is kept."""
        set_confirmations(self.assignment, body.confirmations)
        return self.get()


class SettledConfirmations(PanelView):
    def get(self) -> Settled:
        """What an engineer has made hold for every expert, and what else could be confirmed."""
        plan, decided = settled_plan(self.change), decisions(self.change)
        tables = [name for name, worksheet in plan.worksheets.items() if worksheet.node.key in decided]
        return Settled(**dict(_confirmed(self.change, plan, lambda table: True)), tables=tables)

    def put(self, body: NewSettled) -> Settled:
        """Settles the tables of these confirmations, so that no expert is asked. All others are left to the experts."""
        set_settled(self.user, self.change, body.confirmations, body.tables, body.accept_losses)
        return self.get()
