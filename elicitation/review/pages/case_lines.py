"""Prepares the cases that change most for the templates: their numbers as text, and where each can be followed up."""

from collections.abc import Sequence
from math import floor, log10
from typing import NamedTuple

from django.urls import reverse

from elicitation.core.comparison.matching import Outcome, Query
from elicitation.core.comparison.ruled_out import RuledOut
from elicitation.core.comparison.shifts import Shift
from elicitation.review.services.comparison import Comparison
from groundwork.limits import NAME_LENGTH
from groundwork.wording import listed
from networks.core.number_text import distinguishable_percents
from networks.core.saved_cases import Case
from networks.models import Version
from networks.pages.case_fields import fields_of, question_of
from networks.services.load_version import load

MARGIN = 0.05


class CaseLine(NamedTuple):
    case: Shift | RuledOut
    given: str
    before: str
    after: str
    graph_before: str
    graph_after: str
    saving: str
    """The address of the form for a saved case, filled in. Empty if there is no number to hold it to."""


def case_lines(cases: Sequence[Shift | RuledOut], comparison: Comparison) -> list[CaseLine]:
    return [_line(case, comparison.before, comparison.after) for case in cases]


def _line(case: Shift | RuledOut, before: Version, after: Version) -> CaseLine:
    given, then, now = listed(case.given), case.before, case.after if isinstance(case, Shift) else 0.0
    texts = distinguishable_percents(then, now)
    saving = ""
    if then is not None:
        # A saved case guards what the network says today, which for an open request is the number before.
        is_merged = (after.number or 0) > (before.number or 0)
        version, query, p, other = (after, case, now, then) if is_merged else (before, case.earlier, then, now)
        name = f"{case.label} given {given}" if given else case.label
        fields = fields_of(_as_case(query, name[:NAME_LENGTH].strip(), _range(p, other)), load(version), 0)
        del fields["revision"]
        fields["version"] = version.reference
        saving = f"{reverse('networks:case-new', args=[version.network_id])}?{fields.urlencode()}"
    return CaseLine(case, given, *texts, _in_graph(before, case.earlier), _in_graph(after, case), saving)


def _range(p: float, other: float) -> tuple[float, float]:
    """Round bounds that hold `p` and leave `other` out."""
    margin = min(MARGIN, abs(other - p) / 2)
    digits = max(2, -floor(log10(margin))) if margin else 2
    return max(round(p - margin, digits), 0.0), min(round(p + margin, digits), 1.0)


def _in_graph(version: Version, query: Query) -> str:
    fields = question_of(_as_case(query), load(version))
    fields.update({"node": query.node, "version": version.reference})
    return f"{reverse('networks:detail', args=[version.network_id])}?{fields.urlencode()}"


def _as_case(query: Query, name: str = "", bounds: tuple[float, float] | None = None) -> Case:
    evidence = {node: _as_tuple(outcome) for node, outcome in query.evidence.items()}
    return Case(name, evidence, query.node, _as_tuple(query.outcome), bounds)


def _as_tuple(outcome: Outcome) -> tuple[str, ...]:
    return (outcome,) if isinstance(outcome, str) else tuple(outcome)
