"""Simulated experts, who answer through the same services as the form."""

from elicitation.assignments.services.confirmations import set_confirmations
from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.plans import plan_for
from elicitation.assignments.services.question_queue import open_questions
from elicitation.changes.services.lifecycle import change_for
from elicitation.experts.services.save_answers import save_answers
from elicitation.panels.services.assignments import assign, assignment_in
from elicitation.panels.tasks import prepared
from tests.support.jobs import run_pending


def special_cases(change):
    """Every special case on offer, as confirmations. A constant is the first outcome."""
    offers = [offer for offer in plan_for(change, {}).offers if not offer.is_shortcut]
    return [offer.confirmation([choice.options[0].value for choice in offer.choices]) for offer in offers]


def afresh(assignment):
    """The assignment as a new page or call would find it, with its questions prepared."""
    change = assignment.change
    found = assignment_in(change_for(assignment.created_by, change.network_id, change.number), assignment.pk)
    if prepared(found):
        run_pending()
        return afresh(assignment)
    return found


def left_for(assignment):
    """Its open questions, in order."""
    return [question.value for question in open_questions(afresh(assignment))]


def even(question):
    return [1 / (len(question.outcomes) + 1)] * len(question.outcomes)


def answer(assignment, numbers=even, only=None, **fields):
    """Answers the open questions that pass `only`, with `numbers(question)`."""
    entries = [Entry(q.id, numbers(q), **fields) for q in left_for(assignment) if not only or only(q)]
    save_answers(afresh(assignment), entries)


def answer_all(user, change, confirmations=(), numbers=None, name="Simulated expert", **fields):
    """A new assignment with these confirmations, and every question answered."""
    assignment = assign(user, change, name)
    set_confirmations(assignment, list(confirmations))
    answer(assignment, numbers or even, **fields)
    return afresh(assignment)
