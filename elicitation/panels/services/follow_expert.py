"""Lets the engineer decide whose confirmations hold for everyone, where experts differ about a table."""

from collections.abc import Mapping

from django.db import transaction

from accounts.models import User
from accounts.services import audit
from elicitation.assignments.services.confirmation_sets import confirmation_sets, decisions, offered_in, panel_of
from elicitation.assignments.services.losses import losses_from_deciding
from elicitation.assignments.services.plans import Chosen, plan_for
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services.go_ahead import GoAhead, require_go_ahead
from elicitation.changes.services.lifecycle import drop_proposal
from groundwork.errors import Error, Stale
from groundwork.wording import listed
from networks.models import Role
from networks.services.access import require


def decide(
    user: User, change: ChangeRequest, table: str, follow: int | None, seen: str = "", accept_losses: GoAhead = True
) -> list[str]:
    """Make the confirmations of the assignment `follow` hold for everyone in the named table. None undoes that.

    Returns the answers that this puts out of use, in sentences. The request then waits for their experts to answer
    the rows that they lack. `seen` is the digest of the confirmations that the engineer was shown.
    """
    require(user, change.network_id, Role.ENGINEER)
    key = plan_for(change, {}).working_copy.network[table].key
    followed = next(
        (followed for followed in confirmation_sets(change).get(key, []) if follow in followed.holders), None
    )
    if follow is not None and followed is None:
        raise Error(f'Assignment {follow} has confirmed and answered nothing for "{table}". Follow one that has.')
    if followed and seen not in ("", followed.digest):
        raise Stale(f'That expert has since changed what they confirm about "{table}". Look at it again.')

    return store_decisions(user, change, {key: followed.chosen if followed else None}, accept_losses)


def store_decisions(
    user: User,
    change: ChangeRequest,
    tables: Mapping[str, Chosen | None],
    accept_losses: GoAhead,
    is_engineers: bool = False,
) -> list[str]:
    """Decide what holds in the tables with these keys, or with None undo that. Returns the losses, in sentences.

    `is_engineers` records that the engineer chose the confirmations, and follows no expert in them.
    """
    decided = {key: chosen for key, chosen in {**decisions(change), **tables}.items() if chosen is not None}
    lost = losses_from_deciding(change, decided)
    sentences = [sentence for own in lost.values() for sentence in own]
    require_go_ahead(sentences, accept_losses)
    with transaction.atomic():
        drop_proposal(change, {"revision": change.revision})
        panel = panel_of(change)
        for key, chosen in tables.items():
            panel.decisions.pop(key, None)
            if chosen is not None:
                panel.decisions[key] = {
                    "chosen": chosen,
                    "among": offered_in(change, key),
                    "base": str(change.base_id),
                    "awaits": list(lost),
                    "is_engineers": is_engineers,
                }
        panel.save()
        nodes = plan_for(change, {}).working_copy.network.by_key
        names = listed(nodes[key].name for key in tables if key in nodes)
        audit.record(user, "decided a table's confirmations", f"{change}: {names}", network=change.network_id)
    return sentences
