"""The change, the special cases and the shortcuts in an expert's words, with no notation."""

from dataclasses import dataclass

from elicitation.answering.wording import Words
from elicitation.core.changes import Cause
from elicitation.core.offers import Choice, Offer
from elicitation.core.worksheet import Worksheet
from groundwork.wording import listed


@dataclass(frozen=True)
class Statement:
    offer: Offer
    text: str
    prompts: list[tuple[str, Choice]]
    """Each choice that confirming it takes, with the words that ask for it."""

    def confirmed(self) -> str:
        chosen = [
            o.label for choice in self.offer.choices for o in choice.options if o.value in (self.offer.chosen or ())
        ]
        return f"{self.text} ({listed(chosen) or 'none'})" if self.offer.choices else self.text


def what_changes(words: Words, sheets: list[Worksheet]) -> list[str]:
    sentences = []
    for sheet in sheets:
        title = words.title(sheet.node)
        for change in sheet.table.changes:
            about = sheet.about(change)
            new = _said([o for o, is_new in zip(about.outcome_labels, sheet.changed(change), strict=False) if is_new])
            match change.cause:
                case Cause.NEW_OUTCOMES:
                    sentences.append(f"{words.title(about)} can now also be {new}.")
                case Cause.SPLIT:
                    whole = sheet.draft.former[about.key, change.whole].label
                    sentences.append(f"In {words.title(about)}, “{whole}” is now more exactly {new}.")
                case Cause.NEW_PARENT:
                    sentences.append(f"{title} now depends on {words.title(about)}.")
                case Cause.NEW_TABLE:
                    sentences.append(f"{title} is new.")
                case Cause.REASSESSED:
                    sentences.append(f"Figures for {title} are to be judged afresh.")
        if not sheet.table.changes:
            sentences.append(f"{title} needs figures for situations that could not arise before.")
    return list(dict.fromkeys(sentences))


def statement(words: Words, offer: Offer) -> Statement:
    return Statement(offer, _text(words, offer), [(_prompt(words, offer, choice), choice) for choice in offer.choices])


def _text(words: Words, offer: Offer) -> str:
    table, about, subject = words.title(offer.table), words.title(offer.about), words.subject
    new, both = _said(offer.new_labels), _said(offer.new_labels, "and")
    old = _said([label for label in offer.about.outcome_labels if label not in offer.new_labels])
    is_own, cause = offer.table.key == offer.about.key, offer.change.cause
    where = f"Where {about} is {new}" if new else f"With the kinds of {about} that need new figures"
    match offer.case:
        case "ignored_outcome" if is_own:
            return f"Leaving aside {subject} where {about} is {new}, the existing figures for {table} are still right."
        case "split_outcome" if is_own:
            return f"In {table}, {both} are together as common as “{offer.whole_label}” was. Nothing else changes."
        case "ignored_outcome" | "split_outcome":
            return f"For {subject} where {about} is {old}, the existing figures for {table} are still right."
        case "assumed_constant":
            return f"The existing figures for {table} ignored {about}. They are right for {subject} of one kind."
        case "same_as" if cause is Cause.SPLIT:
            return (
                f"For {table}, it makes no difference whether {about} is {new}: each acts as “{offer.whole_label}” did."
            )
        case "same_as":
            return f"For {table}, {new} acts just like another kind of {about}."
        case "only_parents" if is_own and cause is Cause.SPLIT:
            return f"How “{offer.whole_label}” divides into {both} depends on only some circumstances, or on none."
        case "only_parents" if is_own:
            return f"How often {about} is {new} depends on only some of the circumstances, or on none."
        case "only_parents":
            return f"{where}, {table} depends on only some of the other circumstances, or on none."
        case "still_alike":
            alike = f"Where two circumstances have the same figures for {table} today"
            if is_own and cause is Cause.SPLIT:
                return f"{alike}, “{offer.whole_label}” divides into {both} in the same way in both."
            if is_own:
                return f"{alike}, {new} is as common in one as in the other."
            return (
                f"{alike}, they stay the same as each other {f'where {about} is {new}' if new else f'for any {about}'}."
            )
        case "still_impossible" if is_own:
            return f"{about} can be {new} only in circumstances where one of the kinds nearest to it can occur."
        case "still_impossible" if cause is Cause.NEW_OUTCOMES:
            return f"{where}, {table} can only be what it can be with the nearest kinds of {about}."
        case "still_impossible":
            return f"{where}, whatever is impossible for {table} today stays impossible."
        case "one_shift":
            what = new or f"each kind of {about}"
            return f"Whatever the other circumstances, {what} makes the same difference to the odds for {table}."
        case "averaged_over" if cause is Cause.SPLIT:
            return f"The existing figures for {table} in “{offer.whole_label}” are the average over {both}."
        case "averaged_over":
            return f"The existing figures for {table} are the average over all {subject}, whatever their {about}."
    causes = listed(words.title(words.network[parent]) for parent in offer.table.parents)
    return (
        f"{causes} can each bring about {table} alone. They neither help nor hinder each other: the strongest decides."
    )


def _prompt(words: Words, offer: Offer, choice: Choice) -> str:
    if not (node := choice.node):
        return "Tick those that matter, if any"
    if choice.many:
        return f"Tick the kinds of {words.title(node)} that are nearest, such as the grades on either side"
    if offer.case == "noisy_max":
        if node.key == offer.table.key:
            return f"Which means that there is no {words.title(node)} at all?"
        return f"Which kind of {words.title(node)} does nothing to bring it about?"
    return {
        "assumed_constant": f"For those where {words.title(node)} is…",
        "one_shift": "A difference compared with which?",
        "averaged_over": "One is then worked out for you. Choose the commonest.",
    }.get(offer.case, "Which one?")


def _said(labels: list[str] | tuple[str, ...], last: str = "or") -> str:
    return listed((f"“{label}”" for label in labels), last)
