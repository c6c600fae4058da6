"""Asks experts again: for rows that a reviewer sends back, or in a second round on questions that they dispute."""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import F

from accounts.models import User
from accounts.services import audit
from elicitation.assignments.models import Question, SendBack
from elicitation.assignments.services.confirmation_sets import panel_of
from elicitation.assignments.services.gather_answers import GivenAnswer
from elicitation.assignments.services.wording import Words
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.lifecycle import drop_proposal
from elicitation.panels.services.agreement import Agreement, agreed
from elicitation.panels.services.provenance import questions_behind
from groundwork.errors import Error
from groundwork.wording import counted, row_name
from networks.models import Role
from networks.services.access import require


def send_back(user: User, change: ChangeRequest, rows: Iterable[tuple[str, Mapping[str, str]]], comment: str) -> None:
    """Ask the experts again for the answers that these rows were made from.

    A row is given as a node's name and its parents' outcomes.
    """
    require(user, change.network_id, Role.ENGINEER)
    agreement = agreed(change)
    plan, questions = agreement.plan, []
    for node, given in rows:
        behind = [
            key
            for key in questions_behind(plan, node, plan.working_copy.network.row_of(node, given))
            if _answers(agreement, key)
        ]
        if not behind:
            raise Error(f"Nobody answered for {row_name(node, given)}, so it cannot be sent back.")
        questions += behind
    _reopen(user, agreement, set(questions), comment, shows_others=False)


def second_round(user: User, change: ChangeRequest, questions: Sequence[str], comment: str = "") -> None:
    """Ask these questions again of each expert who answered them, showing the others' answers without names."""
    require(user, change.network_id, Role.ENGINEER)
    agreement = agreed(change)
    if not questions:
        raise Error("Choose at least one question for the second round.")
    for key in questions:
        asked = agreement.plan.question(key)
        if len(_answers(agreement, key)) < 2:
            raise Error(f"A second round needs two answers to compare, and {asked} has fewer.")
    _reopen(user, agreement, set(questions), comment, shows_others=True)


@transaction.atomic
def close_round(user: User, change: ChangeRequest) -> None:
    """Wait no longer for those who are asked again. Whatever still applies of their earlier answers stands."""
    require(user, change.network_id, Role.ENGINEER)
    drop_proposal(change)
    change.assignments.filter(saves__gt=0).update(saves=F("saves") + 1)
    Question.objects.filter(edition__assignment__change=change, answer__sent_back__isnull=False).update(is_open=False)
    SendBack.objects.filter(answer__question__edition__assignment__change=change).delete()
    panel = panel_of(change)
    panel.decisions = {table: decision | {"awaits": []} for table, decision in panel.decisions.items()}
    panel.save()
    audit.record(user, "closed a round of questions", str(change), network=change.network_id)


def _answers(agreement: Agreement, key: str) -> dict[int, GivenAnswer]:
    return {expert: own[key] for expert, own in agreement.pool.gathered.items() if key in own}


def _reopen(user: User, agreement: Agreement, questions: set[str], comment: str, shows_others: bool) -> None:
    change, words = agreement.change, Words(agreement.change, agreement.plan)
    reopened: dict[int, SendBack] = {}
    experts: set[int] = set()
    for key in questions:
        answers = _answers(agreement, key)
        asked = agreement.plan.question(key)
        told = {
            expert: {"answer": words.answer(asked, given.numbers, given.ranges), "reason": given.comment}
            for expert, given in answers.items()
            if shows_others
        }
        for expert, given in answers.items():
            # Sorted, since the order of the assignments could give away who is who.
            others = sorted((said for other, said in told.items() if other != expert), key=str)
            reopened[given.answer] = SendBack(answer_id=given.answer, comment=comment, others=others)
            experts.add(expert)
    if not reopened:
        return
    with transaction.atomic():
        drop_proposal(change)
        change.assignments.filter(pk__in=experts).update(saves=F("saves") + 1, submitted_at=None)
        SendBack.objects.bulk_create(
            reopened.values(), update_conflicts=True, unique_fields=["answer"], update_fields=["comment", "others"]
        )
        Question.objects.filter(answer__in=reopened).update(is_open=True)
        action = "opened a second round" if shows_others else "sent answers back"
        audit.record(user, action, f"{change}: {counted(len(questions), 'question')}", network=change.network_id)
