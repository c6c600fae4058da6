"""A table that can be estimated, and a simulated expert who knows it and answers one question at a time."""

import numpy as np

from elicitation.assignments.services.entries import Entry
from elicitation.experts.services.save_answers import save_answers
from networks.core.network import Network
from tests.support.experts import afresh, left_for
from tests.support.networks import node

LEVELS = "none low medium high"
REASSESS = {"op": "reassess", "node": "risk"}


def habitat(shift=0.0, causes=3):
    """Risk rises smoothly with each of its causes, and has 4 ** `causes` rows."""
    names = ["heat", "drought", "pests", "wind", "frost", "fire"][:causes]
    score = np.tensordot(np.linspace(2.4, 1.2, causes) / causes, np.indices((4,) * causes) - 1.5, 1)
    high = 1 / (1 + np.exp(-score - shift))
    risk = node("risk", "low high", np.stack([1 - high, high], axis=-1), names)
    return Network.of("habitat", [*(node(name, LEVELS, [0.25] * 4) for name in names), risk])


def true_answer(truth, question):
    row = truth[question.node].rows[truth.row_of(question.node, question.given)]
    return row[: len(question.outcomes)].tolist()


def answer_until_done(assignment, truth):
    """Answers whatever is asked first, until nothing is. Returns the questions."""
    asked = []
    while left := left_for(assignment):
        asked.append(question := left[0])
        save_answers(afresh(assignment), [Entry(question.id, true_answer(truth, question))])
    return asked


def error_of(table, truth):
    """The mean total variation distance between the rows of two tables."""
    return abs(np.reshape(table, truth.rows.shape) - truth.rows).sum(axis=1).mean() / 2
