"""Finds the ranges that experts gave for the entries of a version.

A range belongs to an answer, and so to the request in which it was given. It holds for as long as the entry is still
the number that the request gave it, wherever renames, new orders and new parents have put that. The range of a panel
runs from the lowest of its experts' low ends to the highest of their high ends, and takes in the best value of
an expert who gave no range.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Exists, OuterRef, Q

from analysis.core.ranges import Ranges
from elicitation.assignments.models import Question as StoredQuestion
from elicitation.assignments.services.entries import to_parts
from elicitation.changes.models import ChangeRequest
from elicitation.core.questions.blocks import Form, Question
from elicitation.panels.services.agreement import agreed
from groundwork.cache import cached
from networks.core.network import Network
from networks.models import Version
from networks.services.load_version import load


def ranges_on(version: Version) -> Ranges:
    """The ranges from the requests that led to this version or proposal. A later one replaces an earlier."""
    latest = version.number or (version.parent and version.parent.number) or 0
    with_ranges = StoredQuestion.objects.filter(
        edition__assignment__change=OuterRef("pk"), answers__ranges__isnull=False
    )
    changes = version.network.changes.filter(Q(proposal__number__lte=latest) | Q(proposal=version), Exists(with_ranges))
    changes = changes.select_related("base__network", "proposal")
    return _ranges(
        version, sorted(changes, key=lambda change: (change.proposal and change.proposal.number) or latest + 1)
    )


@cached(key=lambda version, changes: (version.pk, *((change.pk, change.inputs) for change in changes)))
def _ranges(version: Version, changes: Sequence[ChangeRequest]) -> Ranges:
    source = load(version).source
    found: dict[str, dict[int, tuple[float, float]]] = defaultdict(dict)
    for change in changes:
        for question, key, best, ends in _stated_in(change):
            for name, index, whole in _entries_of(source, question, key, best):
                found[name][index] = whole * ends[0], whole * ends[1]
    return {name: [(index, *ends) for index, ends in of_node.items()] for name, of_node in found.items()}


def _stated_in(change: ChangeRequest) -> Iterator[tuple[Question, str, float, tuple[float, float]]]:
    """For each outcome with a range: the question, the outcome's key, its pooled number and its pooled range."""
    agreement = agreed(change)
    stated: dict[tuple[str, int], list[float]] = defaultdict(list)
    for own in agreement.pool.gathered.values():
        for id, given in own.items():
            for part, ends in enumerate(given.ranges or ()):
                # Of two parts, experts may give a range for either, and both ranges are about the same number.
                if ends and len(agreement.plan.question(id).outcomes) == 1 and stated.get((id, 1 - part)):
                    stated[id, 1 - part] += [1 - end for end in ends]
                else:
                    stated[id, part] += ends or ()
    for (id, part), ends in stated.items():
        question, pooled = agreement.plan.question(id), agreement.estimates.answers.get(id) or agreement.answers.get(id)
        # A remainder of several outcomes is no entry.
        keys = question.outcome_keys + (question.remainder_keys if len(question.remainder_keys) == 1 else ())
        if ends and pooled and part < len(keys) and question.form is not Form.UTILITY:
            bests = [to_parts(question, numbers)[part] for numbers in agreement.pool.pooled[id].answers]
            yield question, keys[part], to_parts(question, pooled)[part], (min(ends + bests), max(ends + bests))


def _entries_of(network: Network, question: Question, key: str, best: float) -> Iterator[tuple[str, int, float]]:
    """The entries that still hold an answer: the node, the index in its flat table, and what it is a share of."""
    node = network.by_key.get(question.node_key)
    parts = {*question.outcome_keys, *question.remainder_keys} if question.form is Form.SHARES else {key}
    if not node or not node.has_table or not parts <= set(node.outcome_keys):
        return
    parents = {network[name].key: network[name].outcome_keys for name in node.parents}
    if any(outcome not in parents.get(parent, ()) for parent, outcome in question.given_keys.items()):
        return
    axes = [
        [keys.index(question.given_keys[p])] if p in question.given_keys else range(len(keys))
        for p, keys in parents.items()
    ]
    rows = np.ravel(np.ravel_multi_index(np.ix_(*axes), node.table.shape[:-1])).tolist() if axes else [0]
    column, columns = node.outcome_keys.index(key), [node.outcome_keys.index(part) for part in parts]
    for row in rows:
        whole = float(node.rows[row, columns].sum()) if question.form is Form.SHARES else 1.0
        if abs(node.rows[row, column] - whole * best) <= 1e-13 + 1e-8 * whole * best:
            yield node.name, row * node.width + column, whole
