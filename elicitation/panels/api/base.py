"""The base class of the REST views about a request's panel and its assignments."""

from drf_spectacular.utils import extend_schema
from rest_framework import generics

from elicitation.assignments.models import Assignment
from elicitation.changes.api import ChangeView
from elicitation.panels.services.assignments import assignment_in


@extend_schema(tags=["answers"])
class PanelView(ChangeView, generics.GenericAPIView):
    def assignment(self) -> Assignment:
        return assignment_in(self.change(), self.kwargs["assignment_id"])
