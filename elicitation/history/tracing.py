"""From an entry back to the change, the person and the comment that set it."""

from dataclasses import dataclass
from datetime import datetime

from elicitation.answering.provenance import who_answered
from elicitation.changes.models import ChangeRequest
from groundwork.errors import Error
from networks.core.network import Network
from networks.core.origins import Origin, origins_of, versions_of
from networks.models import Version
from networks.services.loading import load


@dataclass(frozen=True)
class TracedEntry:
    outcome: str
    title: str
    value: float
    origin: str
    version: int
    source_value: float | None
    """Where the fit has moved the entry, what was imported or assessed."""
    source_version: int | None


@dataclass(frozen=True)
class TracedAnswer:
    name: str
    numbers: list[tuple[str, float]] | None
    """Each outcome's title and number, or nothing for "I don't know"."""
    share_of: str | None
    confidence: str
    comment: str


@dataclass(frozen=True)
class Setting:
    """One version that set entries of the row."""

    version: int
    message: str
    author: str
    created_at: datetime
    change: int | None
    reason: str
    merged_by: str | None
    answers: list[TracedAnswer]


@dataclass(frozen=True)
class Trace:
    node: str
    given: dict[str, str]
    entries: list[TracedEntry]
    settings: list[Setting]


def trace(version: Version, name: str, row: int) -> Trace:
    network = load(version)
    node = network[name]
    if not 0 <= row < len(node.rows):
        raise Error(f'"{name}" has no row {row}. It has {len(node.rows):,}, counted from 0.')
    source = network.source.nodes.get(name, node)
    stamps, own = (found.origins.reshape(-1, node.width)[row] for found in (node, source))
    entries = [
        TracedEntry(
            outcome,
            title,
            float(node.rows[row, i]),
            Origin(origins_of(stamps)[i]).label,
            int(versions_of(stamps)[i]),
            *((float(source.rows[row, i]), int(versions_of(own)[i])) if stamps[i] != own[i] else (None, None)),
        )
        for i, (outcome, title) in enumerate(
            zip(node.outcomes or ["utility"], node.outcome_labels or ["Utility"], strict=True)
        )
    ]
    numbers = {*versions_of(stamps).tolist(), *versions_of(own).tolist()}
    setters = version.network.versions.filter(number__in=numbers).select_related("author").order_by("-number")
    return Trace(name, network.given(name, row), entries, [_setting(setter, network, name, row) for setter in setters])


def _setting(version: Version, network: Network, name: str, row: int) -> Setting:
    assert version.number
    said = (version.number, version.message, str(version.author), version.created_at)
    change = ChangeRequest.objects.select_related("closed_by", "base__network").filter(proposal=version).first()
    if change is None:
        return Setting(*said, None, "", None, [])
    answers = []
    then = load(version).source
    if (earlier := _row_then(then, network, name, row)) is not None:
        answers = [
            TracedAnswer(
                answer.name,
                list(zip(answer.question.outcome_labels, answer.numbers, strict=True)) if answer.numbers else None,
                answer.question.share_of_label,
                answer.confidence,
                answer.comment,
            )
            for answer in who_answered(change, then.by_key[network[name].key].name, [earlier])[earlier]
        ]
    return Setting(*said, change.number, change.reason, str(change.closed_by), answers)


def _row_then(then: Network, now: Network, name: str, row: int) -> int | None:
    """The row of an earlier version that stood for the same outcomes, if there was one."""
    keys = {now[p].key: now[p].key_of(outcome) for p, outcome in now.given(name, row).items()}
    if not (node := then.by_key.get(now[name].key)):
        return None
    parents = [then[parent] for parent in node.parents]
    if any(keys.get(parent.key) not in parent.outcome_keys for parent in parents):
        return None
    return then.row_of(node.name, {p.name: p.outcomes[p.outcome_keys.index(keys[p.key])] for p in parents})
