"""The report's section on how the experts were asked, request by request."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from statistics import median
from xml.etree.ElementTree import Element

from django.utils import timezone

from elicitation.assignments.models import Assignment, Confidence, SendBack
from elicitation.assignments.services.gather_answers import GivenAnswers
from elicitation.assignments.services.statements import statement
from elicitation.assignments.services.wording import Words
from elicitation.changes.models import ChangeRequest
from elicitation.panels.services.agreement import Agreement, agreed
from elicitation.report.core.markup import Content, Section, aside, bullets, note, number, paragraph, table, tag
from elicitation.report.core.subject import Report
from groundwork.errors import Error
from groundwork.wording import counted, listed
from networks.core.number_text import percent_text

MOST_REQUESTS, MOST_STATEMENTS, DISAGREEMENTS = 50, 20, 3


def experts_section(
    changes: Sequence[ChangeRequest], standing: Container[int], names: dict[int, str], report: Report
) -> Section:
    """`changes` are the requests that led to the version and had experts, the oldest first.

    `standing` has the numbers of the versions whose entries may still be in the network.
    """
    content = [
        paragraph(
            "Each expert had questions of their own. They could first confirm statements that save questions, and then",
            "gave probabilities or utilities. Where several answered one question, the network has the weighted mean",
            "of their answers. Later versions may have replaced some of these numbers.",
        )
    ]
    if len(changes) > MOST_REQUESTS:
        content.append(note(f"Only the latest {MOST_REQUESTS} of {len(changes):,} requests are described."))
    for change in changes[-MOST_REQUESTS:]:
        report(f"Reading the answers of request {change.number}")
        version = change.proposal and change.proposal.number
        content.append(tag("h3", f"{f'Version {version}' if version else 'This proposal'}: {change.title}"))
        if version and version not in standing:
            content.append(note("Later versions have undone, replaced or reworked all the numbers of this request."))
        try:
            content += _of_request(agreed(change), names)
        except Error as error:
            content.append(note("Its questions can no longer be laid out. The sheet of answers has them.", str(error)))
    return Section("How the experts were asked", content if changes else [])


def _of_request(agreement: Agreement, names: dict[int, str]) -> Iterator[Element]:
    plan, pool, words = agreement.plan, agreement.pool, Words(agreement.change, agreement.plan)
    in_full, network = sum(cost.general for cost in plan.costs), plan.working_copy.network
    tables = listed(network[cost.table].label for cost in plan.costs)
    example, tolerance = next(iter(agreement.answers), None), agreement.panel.tolerance
    estimated = len(agreement.estimates.answers.keys() - agreement.answers.keys())
    mixed = len(agreement.estimates.answers) - estimated
    sent_back = SendBack.objects.filter(answer__question__edition__assignment__in=pool.experts).count()
    aside_count = len(agreement.names) - len(pool.experts)
    yield paragraph(
        f"For {tables}, there {'was' if plan.count == 1 else 'were'} {counted(plan.count, 'question')} for"
        f" {counted(plan.numbers, 'number')}{f', where the full tables need {in_full:,}' * (in_full > plan.numbers)}.",
        f"The experts answered {len(agreement.answers):,}." * (len(agreement.answers) < plan.count),
        f"{counted(estimated, 'more was', 'more were')} estimated from those." * bool(estimated),
        f"For {mixed:,} that only some answered, the others’ estimates are pooled in, and count as estimated."
        * bool(mixed),
        f"For {len(agreement.fillers):,} that nobody knew, a placeholder was accepted." * bool(agreement.fillers),
        f"The asking stopped once the rest could move no probability by more than {percent_text(tolerance)}: with no"
        " findings, given any one new or reassessed outcome, or in a case that was saved before the review."
        if tolerance is not None and agreement.unanswered
        else "",
        f"{counted(sent_back, 'answer was', 'answers were')} sent back for a second thought." * bool(sent_back),
        f"The engineer set aside the answers of {counted(aside_count, 'other expert')}." * bool(aside_count),
        f"One question read: “{words.sentence(plan.question(example))}”" if example else "",
    )
    rows = (_expert(expert, names[expert.pk], pool.gathered[expert.pk]) for expert in pool.experts)
    figures = map(number, ["Weight", "Answers", "Did not know", "With ranges"])
    yield table("The experts.", ["Expert", *figures, "Stated confidence", "Dates"], rows)
    if held := [statement(words, offer).confirmed() for offer in plan.offers if offer.chosen is not None]:
        settled = " The engineer chose whom to follow where they differed." * bool(agreement.decided)
        yield paragraph(f"The numbers rest on these statements, which were confirmed.{settled}")
        yield bullets(
            held[:MOST_STATEMENTS] + [f"And {len(held) - MOST_STATEMENTS:,} more."] * (len(held) > MOST_STATEMENTS)
        )
    yield from _disagreements(agreement, words, names)


def _expert(expert: Assignment, name: str, given: GivenAnswers) -> list[Content]:
    known = [answer for answer in given.values() if answer.numbers is not None]
    levels, days = (
        Counter(answer.confidence for answer in known),
        sorted(timezone.localdate(a.given_at) for a in given.values()),
    )
    counts = len(known), len(given) - len(known), sum(bool(answer.ranges) for answer in known)
    ends = dict.fromkeys(days[:1] + days[-1:])
    limits = [
        f"to an error of {percent_text(expert.tolerance)}" * bool(expert.tolerance),
        f"within a budget of {counted(expert.budget, 'answer')}" * bool(expert.budget),
    ]
    return [
        [name, aside(f"Asked {', '.join(filter(None, limits))}" * expert.is_estimating)],
        number(f"{expert.weight:g}"),
        *(number(f"{count:,}") for count in counts),
        ", ".join(f"{label.lower()} ({levels[level]})" for level, label in Confidence.choices if levels[level]) or "–",
        [[" to " * bool(i), tag("span", str(day), style="unbroken")] for i, day in enumerate(ends)] or "–",
    ]


def _disagreements(agreement: Agreement, words: Words, names: dict[int, str]) -> Iterator[Element]:
    shared = [key for key, pooled in agreement.pool.pooled.items() if len(pooled.answers) > 1]
    if not shared:
        return
    middle = median(agreement.disagreements.get(key, 0) for key in shared)
    yield paragraph(
        f"Several experts answered {counted(len(shared), 'question')}.",
        f"The median gap between the two furthest answers was {percent_text(middle)}."
        if agreement.disagreements
        else "They agreed exactly.",
    )
    rows: list[list[Content]] = []
    for key, gap in list(agreement.disagreements.items())[:DISAGREEMENTS]:
        question = agreement.plan.question(key)
        answers = [
            tag("p", tag("b", names[pk]), f" {words.answer(question, given.numbers, given.ranges)}")
            for pk, own in agreement.pool.gathered.items()
            if (given := own.get(key))
        ]
        estimated = agreement.estimates.answers.get(key)
        how = "Pooled, with the others’ estimates" if estimated else "Pooled"
        pooled = aside(f"{how}: {words.answer(question, estimated or agreement.answers[key])}")
        rows.append([words.heading(question), [answers, pooled], number(percent_text(gap))])
    if rows:
        caption = (
            "Where they differed most. A gap is the total variation distance, or for a utility, the difference "
            "over the sum of the sizes."
        )
        yield table(caption, ["Question", "Answers", number("Gap")], rows)
