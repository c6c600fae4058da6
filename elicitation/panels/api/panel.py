"""The endpoints with which an engineer follows the answers, settles confirmations, asks again and stops early."""

from typing import Annotated, Any, Self

from pydantic import Field

from elicitation.changes.models import ChangeRequest
from elicitation.panels.api.base import PanelView, QuestionId
from elicitation.panels.services import opinions, rounds, stop_early
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.follow_expert import decide
from elicitation.panels.services.overview import Overview
from elicitation.panels.tasks import current_overview
from groundwork import limits
from groundwork.api import Comment, Exact, Input, Integer, Page, Reply
from groundwork.shapes import Number
from jobs.api.jobs import JobDetails


class Panel(Reply):
    overview: Overview | None
    """While there is a `job`, this is the last one made, if any."""
    job: JobDetails | None
    """On a large request, the job that takes in the latest answers."""

    @classmethod
    def current(cls, change: ChangeRequest, **known: Any) -> Self:
        overview, job = current_overview(change)
        return cls.of(change, overview=overview, job=job, **known)


class DecidedPanel(Panel):
    losses: list[str]
    """The answers that the decision put out of use. Undoing it brings them back."""


class ConfirmationDecision(Input):
    table: Exact
    follow: Integer | None
    """The assignment whose confirmations hold for all. Null undoes that."""


class AnswerFilter(Input):
    only: opinions.Selection = opinions.Selection.ALL


class EarlyStop(Input):
    tolerance: Annotated[Number, Field(ge=0, le=stop_early.WIDEST_TOLERANCE)] = stop_early.DEFAULT_TOLERANCE


class SomeQuestions(Input):
    questions: Annotated[list[QuestionId], Field(max_length=limits.ANSWERS_AT_ONCE)]


class SecondRound(SomeQuestions):
    comment: Comment = ""


class OnePanel(PanelView):
    def get(self) -> Panel:
        """The answers so far: what is missing, the bounds, and where experts differ."""
        return Panel.current(self.change)


class Decisions(PanelView):
    def post(self, body: ConfirmationDecision) -> DecidedPanel:
        """Settles a table's confirmations. The request then waits for the other experts to answer what they lack."""
        losses = decide(self.user, self.change, body.table, body.follow)
        return DecidedPanel.current(self.change, losses=losses)


class PanelAnswers(PanelView):
    def get(self, query: AnswerFilter) -> Page[opinions.AnsweredQuestion]:
        """The questions that have answers, each with what every expert said."""
        agreement = agreed(self.change)
        return self.page(opinions.selected(agreement, query.only), together=lambda ids: opinions.items(agreement, ids))


class Stop(PanelView):
    def put(self, body: EarlyStop) -> Panel:
        """Stops early, if every bound is within the tolerance. The missing rows will get marked fillers."""
        stop_early.stop_early(self.user, self.change, body.tolerance)
        return Panel.current(self.change)

    def delete(self) -> Panel:
        """Asks for every answer again."""
        stop_early.resume(self.user, self.change)
        return Panel.current(self.change)


class Fillers(PanelView):
    def put(self, body: SomeQuestions) -> Panel:
        """Accepts fillers for exactly these of the questions that nobody knew."""
        stop_early.accept_fillers(self.user, self.change, body.questions)
        return Panel.current(self.change)


class Round(PanelView):
    def post(self, body: SecondRound) -> Panel:
        """Asks these questions again, showing each expert the others' answers and reasons, unnamed."""
        rounds.second_round(self.user, self.change, body.questions, body.comment)
        return Panel.current(self.change)

    def delete(self) -> Panel:
        """Waits no longer for what was asked again or sent back. The earlier answers stand."""
        rounds.close_round(self.user, self.change)
        return Panel.current(self.change)
