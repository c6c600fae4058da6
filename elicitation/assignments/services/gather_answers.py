"""Collects the stored answers that apply to a given plan, whichever edition of the questions they were given to.

An answer applies if its question still means the same. Of several that apply, the latest counts.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import F

from elicitation.assignments.models import Answer, Assignment, Edition
from elicitation.assignments.services.entries import Ranges
from elicitation.assignments.services.plans import plan_of
from elicitation.core.plan import Plan
from elicitation.core.questions.carried_answers import carry, same_parts


class GivenAnswer(NamedTuple):
    """An expert's answer to one question of a plan."""

    given_at: datetime
    answer: int
    numbers: list[float] | None
    """In the shape of the plan's question, or nothing for "I don't know"."""
    confidence: str
    comment: str
    is_sent_back: bool
    first: tuple[datetime, int] | tuple[()] = ()
    """The time and id of the expert's first answer to the question, which this one may revise."""
    ranges: Ranges | None = None


GivenAnswers = dict[str, GivenAnswer]
"""One assignment's answers, by the plan's ids."""
_FIELDS = ("given_at", "pk", "numbers", "confidence", "comment")


def gather(assignments: Iterable[Assignment], plan: Plan) -> dict[int, GivenAnswers]:
    """For each assignment's id, those of its answers that apply to the plan."""
    found: dict[int, GivenAnswers] = {assignment.pk: {} for assignment in assignments}
    rows = Answer.objects.filter(question__edition__assignment__in=found).order_by("given_at", "pk")
    by_edition: dict[int, GivenAnswers] = defaultdict(dict)
    for edition_id, key, *fields, ranges, sent_back in rows.values_list(
        "question__edition", "question__key", *_FIELDS, "ranges", F("sent_back")
    ):
        earlier = by_edition[edition_id].get(key)
        first = earlier.first if earlier else tuple(fields[:2])
        by_edition[edition_id][key] = GivenAnswer._make([*fields, sent_back is not None, first, ranges])
    for edition in Edition.objects.filter(pk__in=by_edition).select_related("base__network"):
        own = found[edition.assignment_id]
        for key, given in carried(plan_of(edition), by_edition[edition.pk], plan).items():
            rival = own.get(key, given)
            own[key] = max(given, rival, key=lambda given: given[:2])._replace(first=min(given.first, rival.first))
    return found


def carried(before: Plan, gathered: GivenAnswers, after: Plan) -> GivenAnswers:
    """Those of the answers to the plan `before` that settle a question of `after`."""
    if before is after:
        return gathered
    # "I don't know" goes wherever numbers would.
    places = before.questionnaire.places
    numbers = {
        key: given.numbers or [places[key][0].filler] * places[key][0].size
        for key, given in gathered.items()
        if key in places
    }
    found = {}
    for key, (source, converted) in carry(before, numbers, after).items():
        given, ranges = gathered[source], None
        if given.ranges:
            parts = same_parts(before, places[source][0], after, after.questionnaire.place(key)[0])
            ranges = [None if part is None else given.ranges[part] for part in parts]
        found[key] = given._replace(numbers=given.numbers and converted, ranges=ranges if any(ranges or ()) else None)
    return found


def by_table(plan: Plan, gathered: GivenAnswers) -> dict[str, GivenAnswers]:
    """The same answers, under the key of the table that each is about."""
    tables: dict[str, GivenAnswers] = defaultdict(dict)
    for block in plan.questionnaire.blocks if gathered else ():
        tables[block.node.key].update((key, gathered[key]) for key in block.ids if key in gathered)
    return tables


def numbers_in(gathered: GivenAnswers) -> dict[str, list[float]]:
    """The answers' numbers by question id, without the answers "I don't know"."""
    return {key: given.numbers for key, given in gathered.items() if given.numbers is not None}
