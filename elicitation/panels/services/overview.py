"""Summarises a panel's progress for the engineer's page: counts, bounds, disagreements and gaps.

The summary is stored, so that the page need not read every answer.
"""

from collections import Counter
from itertools import islice

from django.db.models import F

from elicitation.assignments.models import Panel
from elicitation.assignments.services.confirmation_sets import ConfirmationSet
from elicitation.assignments.services.statements import statement
from elicitation.assignments.services.wording import Words
from elicitation.changes.models import ChangeRequest
from elicitation.panels.services.agreement import Agreement, Bound, agreed
from elicitation.panels.services.opinions import DISPUTED, AnsweredQuestion, Selection, disputed, items, selected
from elicitation.panels.services.pooled_estimates import EstimatedTable
from elicitation.panels.services.reversals import ReversedRow, reversed_in_panel
from groundwork.shapes import Shape
from networks.core.node import Node

LISTED = 20


class ShownConfirmationSet(Shape):
    follow: int | None
    """An assignment that holds it. Null if an engineer settled it, and no expert confirmed the same."""
    digest: str
    """Changes with what is confirmed."""
    names: list[str]
    confirmed: list[str]
    numbers: int
    """How many the table then needs."""
    is_decided: bool


class TableConfirmations(Shape):
    table: str
    title: str
    stances: list[ShownConfirmationSet]
    is_decided: bool

    @property
    def is_contested(self) -> bool:
        return len(self.stances) > 1


class Overview(Shape):
    stamp: str
    """Changes whenever anything that the overview is made from does."""
    questions: int
    numbers: int
    answered: int
    unanswered: int
    """Those with no answer, estimate or accepted filler."""
    sent_back: int
    missing: list[str]
    """What keeps the request from review. It is ready when this is empty."""
    bounds: list[Bound]
    no_stopping: str
    """Why no answer may be left out, if none may."""
    tolerance: float | None
    """The bound at which the asking was stopped early."""
    has_enough: bool
    """Whether every bound is still within that tolerance."""
    is_waiting: bool
    """Whether experts are asked again, and the request waits for them until the round is closed."""
    confirmations: list[TableConfirmations]
    disputed: int
    for_second_round: list[str]
    """The disputed questions that are not being asked again already."""
    differing: int
    disagreements: list[AnsweredQuestion]
    """The twenty greatest. `panel/answers/` lists them all."""
    unknown: list[str]
    """The questions to which the only answer is "I don't know"."""
    fillers: list[str]
    """Those of them for which a filler is accepted."""
    gaps: list[AnsweredQuestion]
    """The first twenty of them."""
    ranges: list[AnsweredQuestion] = []
    """The twenty with the widest ranges, apart from those in `disagreements`."""
    estimates: list[EstimatedTable] = []
    """The tables that experts with a tolerance have finished, and whose other rows are estimated."""
    reversals: list[ReversedRow] = []
    """The first twenty answers that go against the direction of an influence."""


def _stamp(change: ChangeRequest) -> str:
    """A text that changes whenever the overview would.

    It has the request's inputs, and then what it takes from its network, which no longer matters once it is closed.
    """
    cases = list(change.network.cases.order_by("pk").values_list("pk", "revision"))
    return f"{change.inputs}:{change.network.revision}:{cases}"


def is_current(overview: Overview, change: ChangeRequest) -> bool:
    return overview.stamp == _stamp(change) if change.is_open else overview.stamp.startswith(f"{change.inputs}:")


def stored(change: ChangeRequest) -> Overview | None:
    saved = Panel.objects.filter(change=change).values_list("overview", flat=True).first()
    return Overview.model_validate(saved) if saved else None


def store(change: ChangeRequest, overview: Overview) -> None:
    ChangeRequest.objects.filter(pk=change.pk).update(inputs=F("inputs"))
    Panel.objects.update_or_create({"overview": overview}, change=change)


def summarise(change: ChangeRequest) -> Overview:
    stamp, agreement = _stamp(change), agreed(change)
    plan, words = agreement.plan, Words(change, agreement.plan)
    differing = list(agreement.disagreements)[:LISTED]
    ranged = [key for key in selected(agreement, Selection.RANGED) if key not in differing]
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
        has_enough=agreement.has_enough,
        is_waiting=bool(agreement.sent_back or agreement.overruled),
        confirmations=_confirmations(agreement, words),
        disputed=sum(distance >= DISPUTED for distance in agreement.disagreements.values()),
        for_second_round=disputed(agreement),
        differing=len(agreement.disagreements),
        disagreements=items(agreement, differing),
        ranges=items(agreement, ranged[:LISTED]),
        unknown=agreement.unknown,
        fillers=sorted(agreement.fillers),
        gaps=items(agreement, agreement.unknown[:LISTED]),
        estimates=_estimates(agreement, words),
        reversals=list(islice(reversed_in_panel(agreement), LISTED)),
    )


def _estimates(agreement: Agreement, words: Words) -> list[EstimatedTable]:
    plan, (answers, errors) = agreement.plan, agreement.estimates
    counts = Counter(plan.questionnaire.place(key)[0].node.name for key in answers)
    return [
        EstimatedTable(
            table=name,
            title=words.title(worksheet.node),
            estimated=counts[name],
            total=sum(map(len, worksheet.blocks)),
            error=errors[name],
        )
        for name, worksheet in plan.worksheets.items()
        if name in errors
    ]


def _confirmations(agreement: Agreement, words: Words) -> list[TableConfirmations]:
    """What the experts confirm about each table. The tables on which they differ come first."""
    nodes = agreement.plan.working_copy.network.by_key
    found = [
        TableConfirmations(
            table=nodes[table].name,
            title=words.title(nodes[table]),
            stances=[_shown(agreement, words, nodes[table], held_set) for held_set in held],
            is_decided=table in agreement.decided,
        )
        for table, held in agreement.pool.confirmation_sets.items()
    ]
    return sorted(found, key=lambda table: not table.is_contested)


def _shown(agreement: Agreement, words: Words, table: Node, held_set: ConfirmationSet) -> ShownConfirmationSet:
    return ShownConfirmationSet(
        follow=next(iter(held_set.holders), None),
        digest=held_set.digest,
        names=[agreement.names[expert] for expert in held_set.holders],
        confirmed=[
            statement(words, offer).confirmed() for offer in held_set.plan.offers if offer.id in held_set.chosen
        ],
        numbers=held_set.plan.worksheets[table.name].numbers,
        is_decided=agreement.decided.get(table.key) == held_set.chosen,
    )
