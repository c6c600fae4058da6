"""Sentences that tell an expert what a request changes, and what they are asked to confirm."""

from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256

from elicitation.assignments.services.wording import Words
from elicitation.core.open_tables import Cause
from elicitation.core.plan import Plan
from elicitation.core.questions.confirmable import Terms
from elicitation.core.questions.confirmations import CONFIRMABLES
from elicitation.core.questions.offers import Choice, Offer
from elicitation.core.questions.worksheet import Worksheet
from groundwork.wording import listed


@dataclass(frozen=True)
class Statement:
    """The sentence that an expert is asked to confirm for one offer."""

    offer: Offer
    text: str
    prompts: list[tuple[str, Choice]]
    """Each choice that confirming it takes, with the words that ask for it."""

    def confirmed(self, values: Collection[str] = ()) -> str:
        """The statement, followed by the options with these values, or else by those that its offer has chosen."""
        values = values or self.offer.chosen or ()
        chosen = [option.label for choice in self.offer.choices for option in choice.options if option.value in values]
        return f"{self.text} ({listed(chosen) or 'none'})" if self.offer.choices else self.text


def what_changes(words: Words, worksheets: list[Worksheet]) -> list[str]:
    """A sentence for each change to these tables, for the first page of the form."""
    sentences = []
    for worksheet in worksheets:
        title = words.title(worksheet.node)
        for change in worksheet.table.changes:
            about = worksheet.about(change)
            new = _said(
                [o for o, is_new in zip(about.outcome_labels, worksheet.changed(change), strict=False) if is_new]
            )
            match change.cause:
                case Cause.NEW_OUTCOMES:
                    sentences.append(f"{words.title(about)} can now also be {new}.")
                case Cause.SPLIT:
                    whole = worksheet.working_copy.former[about.key, change.whole].label
                    sentences.append(f"In {words.title(about)}, “{whole}” is now more exactly {new}.")
                case Cause.NEW_PARENT:
                    sentences.append(f"{title} now depends on {words.title(about)}.")
                case Cause.NEW_TABLE:
                    sentences.append(f"{title} is new.")
                case Cause.REASSESSED:
                    sentences.append(f"Figures for {title} are to be judged afresh.")
        if not worksheet.table.changes:
            sentences.append(f"{title} needs figures for situations that could not arise before.")
    return list(dict.fromkeys(sentences))


def statement(words: Words, offer: Offer, table: str = "") -> Statement:
    """The sentence that the expert agrees to in confirming the offer. Its case's own module words it.

    `table` stands in for the table's title, for a sentence that is about several tables.
    """
    terms = Terms(
        cause=offer.change.cause,
        is_own=offer.table.key == offer.about.key,
        subject=words.subject,
        table=table or words.title(offer.table),
        about=words.title(offer.about),
        parents=listed(words.title(words.network[parent]) for parent in offer.table.parents),
        any_new=_said(offer.new_labels),
        all_new=_said(offer.new_labels, "and"),
        any_old=_said([label for label in offer.about.outcome_labels if label not in offer.new_labels]),
        whole=f"“{offer.whole_label}”",
    )
    prompts = [(c.prompt.format(node=c.node and words.title(c.node)), c) for c in offer.choices]
    return Statement(offer, CONFIRMABLES[offer.case].statement(terms), prompts)


def fingerprint(words: Words, plan: Plan, offers: list[Offer]) -> str:
    """A digest of the statements, options and existing numbers that an expert is shown for one table.

    A reply carries it, and is refused if any of those has changed since the page was drawn.
    """
    said = sorted((o.id, statement(words, o).text, [choice.options for choice in o.choices]) for o in offers)
    old = plan.worksheets[offers[0].table.name].table.old
    return sha256(repr(said).encode() + old.table.tobytes()).hexdigest()


def _said(labels: list[str] | tuple[str, ...], last: str = "or") -> str:
    return listed((f"“{label}”" for label in labels), last)
