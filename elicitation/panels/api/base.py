"""What the endpoints about a request's panel and its assignments share."""

from typing import Annotated

from pydantic import Field

from elicitation.changes.api.base import ChangeView
from elicitation.panels.services.assignments import assignment_in
from groundwork.api import Filled

QuestionId = Annotated[Filled, Field(max_length=32)]


class PanelView(ChangeView):
    tag = "answers"


class AssignmentView(PanelView):
    """An endpoint that has `self.assignment`."""

    def find(self) -> None:
        super().find()
        self.assignment = assignment_in(self.change, self.kwargs["assignment_id"])
