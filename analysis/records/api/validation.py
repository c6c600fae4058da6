"""The endpoints that validate a version against records. Viewers get totals, and only engineers get single records."""

from typing import Literal

from analysis.core.validation.totals import Scores
from analysis.records.api.sets import SetView
from analysis.records.api.uploads import RecordsView
from analysis.records.services import downloads, scores
from analysis.records.services.comparison import SetComparison, compare_scores
from groundwork.api import Download, Exact, Page, optional
from groundwork.downloads import download
from jobs.api.jobs import Accepted, accepted
from jobs.models import Job
from networks.api.base import VersionOrProposal
from networks.models import Role


class TargetChoice(VersionOrProposal):
    target: Exact = optional()
    """By default, the set's targets."""

    @property
    def targets(self) -> list[str]:
        return [self.target] if self.target else []


class ScoresChoice(TargetChoice):
    format: Literal["csv", "xlsx"] = "csv"


class Totals(SetView):
    def get(self, query: TargetChoice, wait: bool) -> Scores | Accepted:
        """How well a version predicts the records, in totals. An infinite log loss is null.

        A viewer is refused totals of fewer than ten records, and those of a set that differs by so few from another.
        """
        found = scores.scores_on(self.found, self.version_in(query), query.targets, wait, self.is_engineer)
        return accepted(found) if isinstance(found, Job) else found


class Surprises(SetView):
    roles = {"GET": Role.ENGINEER}

    def get(self, query: TargetChoice, wait: bool) -> scores.ScoresWithRecords | Accepted:
        """The totals, with the records that surprise a version most and those that it rules out."""
        found = scores.records_on(self.user, self.found, self.version_in(query), query.targets, wait)
        return accepted(found) if isinstance(found, Job) else found


class ScoresFile(SetView):
    roles = {"GET": Role.ENGINEER}

    def get(self, query: ScoresChoice, wait: bool) -> Download | Accepted:
        """Each record's probabilities for one target. After a job, ask again for the file."""
        version = self.version_in(query)
        found = downloads.scores_file(self.user, self.found, version, query.target or "", query.format, wait)
        return accepted(found) if isinstance(found, Job) else download(*found)


class Comparison(RecordsView):
    def get(self, query: VersionOrProposal, wait: bool) -> Page[SetComparison]:
        """Each set's totals on a version or a proposal, beside those on the version before it."""
        return self.page(compare_scores(self.version_in(query), wait=wait, for_engineer=self.is_engineer))
