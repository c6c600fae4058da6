"""Lays out steps of confirming as one checklist, and reads the replies that it sends.

Each reply names the statements and figures that it was drawn from. If those have changed since, that reply is not used,
and the others are.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

from django.http import QueryDict

from elicitation.assignments.services.confirmations import Replies, Step
from elicitation.assignments.services.statements import Statement, fingerprint, statement
from elicitation.assignments.services.wording import Words
from elicitation.core.plan import Plan
from elicitation.core.questions.offers import Offer
from elicitation.experts.pages.cards import KnownRow, known_rows, neighbours
from groundwork.errors import Error
from groundwork.wording import listed


@dataclass(frozen=True)
class Item:
    """One step, as the checklist shows it."""

    step: Step
    title: str
    statements: list[tuple[Statement, int]]
    """Each with its kind. "The same for all" copies a reply to the other statements of that kind."""
    shown: str
    """The fingerprint that a reply carries."""
    known: list[KnownRow]

    @property
    def held(self) -> str:
        """The statement that was confirmed earlier, with what was chosen, or "" if none was."""
        reply = self.step.held
        return next((s.confirmed(reply.choices) for s, _ in self.statements if reply and s.offer.id == reply.offer), "")


def checklist(words: Words, plan: Plan, steps: Sequence[Step], in_full: bool) -> list[tuple[str, list[Item]]]:
    """The steps in groups. Those that say the same of different tables share a sentence, and the others have none.

    `in_full` also lists the shortcuts that are not put to an expert unasked.
    """
    groups: dict[str, list[Item]] = defaultdict(list)
    for step in steps:
        offers = step.offers if in_full else step.asked
        statements = [(statement(words, offer), _kind(offer)) for offer in offers]
        known = known_rows(words, plan.base, step.table, neighbours(plan.base, step.table, {}))
        item = Item(step, words.title(step.table), statements, fingerprint(words, plan, step.offers), known)
        can_share = len(offers) == 1 and offers[0].about.key != step.table.key
        groups[statement(words, offers[0], "each of these").text if can_share else step.id].append(item)
    return [(sentence if len(items) > 1 else "", items) for sentence, items in groups.items()]


def _kind(offer: Offer) -> int:
    """Two offers are of one kind if a yes to one, with its choices, means the same for the other."""
    options = [[option.value for option in choice.options] for choice in offer.choices]
    return crc32(repr([offer.is_shortcut and offer.case, options]).encode())


def read_replies(sent: QueryDict, words: Words, plan: Plan, steps: Sequence[Step]) -> tuple[Replies, list[str]]:
    """The replies that still apply to these steps, and sentences about those that were not used."""
    by_offer = {offer.id: step for step in steps for offer in step.offers}
    choices: dict[str, list[str]] = defaultdict(list)
    for name, values in sent.lists():
        if name.startswith("choice-"):
            choices[name.split("-")[1]] += values
    replies, changed, refusals = [], [], []
    for name in (name for name in sent if name.startswith("reply-")):
        step, (shown, _, offer) = by_offer.get(name.removeprefix("reply-")), sent.getlist(name)[-1].partition(":")
        if step is None:
            refusals.append("A reply was not used, because that statement is no longer asked.")
        elif shown != fingerprint(words, plan, step.offers):
            changed.append(words.title(step.table))
        else:
            try:
                replies.append((step, step.choosing(offer, choices[offer])))
            except Error as error:
                refusals.append(f"Your reply about {words.title(step.table)} was not used. {error}")
    if changed:
        about = f"What is said about {listed(dict.fromkeys(changed))} has changed since you opened it"
        refusals.append(f"{about}, so your reply was not used. Please read it again.")
    return replies, list(dict.fromkeys(refusals))
