"""The state of the answers as the engineer sees it. It is kept, so that the page need not read every answer."""

import heapq

from django.db.models import F

from elicitation.answering.agreement import Agreement, Bound, agreed
from elicitation.answering.entries import to_parts
from elicitation.answering.models import Panel
from elicitation.answering.stances import Stance, decisions
from elicitation.answering.statements import statement
from elicitation.answering.wording import Words
from elicitation.changes.models import ChangeRequest
from elicitation.core.questions import Form
from groundwork.shapes import Shape

DISPUTED = 0.15
"""The disagreement from which a question is put forward for a second round."""
LISTED = 20


class Opinion(Shape):
    name: str
    parts: list[float] | None
    """The numbers and then their remainder, or nothing for "I don't know"."""
    in_words: str
    confidence: str
    comment: str


class Item(Shape):
    """A question, with what each expert said."""

    question: str
    heading: str
    is_utility: bool
    labels: list[str]
    opinions: list[Opinion]
    pooled: list[float] | None
    disagreement: float
    is_disputed: bool
    is_sent_back: bool


class TableStance(Shape):
    follow: int
    """An assignment that holds it."""
    names: list[str]
    confirmed: list[str]
    numbers: int
    """How many the table then needs."""
    is_decided: bool


class TableStances(Shape):
    table: str
    title: str
    stances: list[TableStance]
    is_decided: bool


class Overview(Shape):
    stamp: str
    """Changes whenever anything that the overview is made from does."""
    questions: int
    numbers: int
    answered: int
    unanswered: int
    """Those with neither an answer nor an accepted filler."""
    sent_back: int
    missing: list[str]
    """What keeps the request from review. It is ready when this is empty."""
    bounds: list[Bound]
    no_stopping: str
    """Why no answer may be left out, if none may."""
    tolerance: float | None
    """The bound at which the asking was stopped early."""
    confirmations: list[TableStances]
    disputed: int
    disagreements: list[Item]
    """The greatest first, and at most twenty."""
    unknown: list[str]
    """The questions to which the only answer is "I don't know"."""
    fillers: list[str]
    """Those of them for which a filler is accepted."""
    gaps: list[Item]
    """The first twenty of them."""


def _stamp(change: ChangeRequest) -> str:
    """The request's inputs, and then what it takes from its network, which no longer matters once it is closed."""
    cases = list(change.network.cases.order_by("pk").values_list("pk", "revision"))
    return f"{change.inputs}:{change.network.revision}:{cases}"


def is_current(overview: Overview, change: ChangeRequest) -> bool:
    return overview.stamp == _stamp(change) if change.is_open else overview.stamp.startswith(f"{change.inputs}:")


def stored(change: ChangeRequest) -> Overview | None:
    kept = Panel.objects.filter(change=change).values_list("overview", flat=True).first()
    return Overview.model_validate(kept) if kept else None


def store(change: ChangeRequest, overview: Overview) -> None:
    ChangeRequest.objects.filter(pk=change.pk).update(inputs=F("inputs"))
    Panel.objects.update_or_create({"overview": overview}, change=change)


def summarise(change: ChangeRequest) -> Overview:
    stamp, agreement = _stamp(change), agreed(change)
    plan, words = agreement.plan, Words(change, agreement.plan)
    distances = {
        key: pooled.disagreement(plan.questionnaire.place(key)[0].form)
        for key, pooled in agreement.pool.pooled.items()
        if len(pooled.answers) > 1
    }
    widest = [key for key in heapq.nlargest(LISTED, distances, distances.__getitem__) if distances[key]]
    return Overview(
        stamp=stamp,
        questions=plan.count,
        numbers=plan.numbers,
        answered=len(agreement.answers),
        unanswered=agreement.unanswered,
        sent_back=len(agreement.sent_back),
        missing=agreement.missing,
        bounds=agreement.bounds,
        no_stopping=agreement.no_stopping,
        tolerance=agreement.panel.tolerance,
        confirmations=_confirmations(agreement, words),
        disputed=sum(distance >= DISPUTED for distance in distances.values()),
        disagreements=[_item(agreement, words, key, distances[key]) for key in widest],
        unknown=agreement.unknown,
        fillers=sorted(agreement.fillers),
        gaps=[_item(agreement, words, key, 0) for key in agreement.unknown[:LISTED]],
    )


def _item(agreement: Agreement, words: Words, key: str, disagreement: float) -> Item:
    question, pool = agreement.plan.question(key), agreement.pool
    return Item(
        question=key,
        heading=words.heading(question),
        is_utility=question.form is Form.UTILITY,
        labels=words.parts(question),
        opinions=[
            Opinion(
                name=pool.names[expert],
                parts=given.numbers and to_parts(question, given.numbers),
                in_words=words.answer(question, given.numbers),
                confidence=given.confidence,
                comment=given.comment,
            )
            for expert, own in pool.gathered.items()
            if (given := own.get(key))
        ],
        pooled=to_parts(question, agreement.answers[key]) if key in agreement.answers else None,
        disagreement=disagreement,
        is_disputed=disagreement >= DISPUTED,
        is_sent_back=key in agreement.sent_back,
    )


def _confirmations(agreement: Agreement, words: Words) -> list[TableStances]:
    """Those on which the experts differ come first."""
    decided, nodes = decisions(agreement.change), agreement.plan.draft.network.by_key
    found = [
        TableStances(
            table=nodes[table].name,
            title=words.title(nodes[table]),
            stances=[_stance(words, nodes[table].name, stance, decided.get(table) == stance.chosen) for stance in held],
            is_decided=table in decided,
        )
        for table, held in agreement.pool.stances.items()
    ]
    return sorted(found, key=lambda table: len(table.stances) == 1)


def _stance(words: Words, table: str, stance: Stance, is_decided: bool) -> TableStance:
    return TableStance(
        follow=stance.holders[0].pk,
        names=[expert.name for expert in stance.holders],
        confirmed=[statement(words, offer).confirmed() for offer in stance.plan.offers if offer.id in stance.chosen],
        numbers=stance.plan.sheets[table].numbers,
        is_decided=is_decided,
    )
