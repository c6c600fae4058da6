"""The endpoint at which an expert sees which special cases and shortcuts are on offer, and confirms them."""

from typing import Annotated, Any

from elicitation.assignments.services.confirmations import on_offer, own_plan, set_confirmations
from elicitation.assignments.services.statements import statement
from elicitation.assignments.services.wording import Words
from elicitation.core.questions.confirmations import CaseName, Confirmation
from elicitation.experts.api.access import ExpertView
from groundwork.api import From, Input, Reply, as_is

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


class Confirmations(ExpertView):
    def get(self) -> Confirmed:
        """What is confirmed, and what could be. Confirming a special case may bring shortcuts on offer."""
        plan, covers = own_plan(self.assignment), self.assignment.covers
        words, recommended = Words(self.assignment.change, plan), {offer.id for offer in plan.offers}
        own = [offer for offer in on_offer(plan) if covers(offer.table.key)]
        return Confirmed(
            confirmations=[offer.confirmation(offer.chosen) for offer in own if offer.chosen is not None],
            offers=[
                Offer.of(offer, statement=statement(words, offer).text, recommended=offer.id in recommended)
                for offer in own
            ],
            numbers=sum(sheet.numbers for sheet in plan.sheets.values() if covers(sheet.node.key)),
        )

    def put(self, body: NewConfirmations) -> Confirmed:
        """Confirms these and refuses the rest. Every answer that still applies is kept."""
        set_confirmations(self.assignment, body.confirmations)
        return self.get()
