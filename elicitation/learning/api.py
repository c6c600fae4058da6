"""The endpoint of cross-validation. Learning itself is an operation of a change request."""

from typing import Annotated

from pydantic import Field

from analysis.core.learning.cross_validation import FOLDS, MOST_FOLDS
from analysis.records.api.sets import SetView
from analysis.records.api.validation import TargetChoice
from elicitation.learning.services import CrossValidated, cross_validation_of
from groundwork.api import Integer
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job


class FoldsChoice(TargetChoice):
    folds: Annotated[Integer, Field(ge=2, le=MOST_FOLDS)] = FOLDS


class CrossValidating(SetView):
    def get(self, query: FoldsChoice, wait: bool) -> CrossValidated | Accepted:
        """The records' totals without learning, and when each fold is predicted after learning from the others."""
        found = cross_validation_of(
            self.found, self.version_in(query), query.targets, query.folds, wait, self.is_engineer
        )
        return accepted(found) if isinstance(found, Job) else found
