"""The engineer's decision for one expert's confirmations, where experts differ about a table."""

from django.db import transaction

from accounts import audit
from accounts.models import User
from elicitation.answering.losses import losses_from_deciding
from elicitation.answering.plans import plan_for
from elicitation.answering.stances import decisions, offered_in, panel_of, stances
from elicitation.changes.go_ahead import GoAhead, require_go_ahead
from elicitation.changes.models import ChangeRequest
from elicitation.changes.services import inputs_changed
from groundwork.errors import Error, Stale
from networks.models import Role
from networks.services.access import require


def decide(
    user: User, change: ChangeRequest, table: str, follow: int | None, seen: str = "", accept_losses: GoAhead = True
) -> list[str]:
    """Make the confirmations of the assignment `follow` hold for everyone in the named table. None undoes that.

    Returns the answers that this puts out of use, in sentences. The request then waits for their experts to answer
    the rows that they lack. `seen` is the digest of the stance that the engineer was shown.
    """
    require(user, change.network_id, Role.ENGINEER)
    key = plan_for(change, {}).draft.network[table].key
    stance = next((stance for stance in stances(change).get(key, []) if follow in stance.holders), None)
    if follow is not None and stance is None:
        raise Error(f'Assignment {follow} has confirmed and answered nothing for "{table}". Follow one that has.')
    if stance and seen not in ("", stance.digest):
        raise Stale(f'That expert has since changed what they confirm about "{table}". Look at it again.')

    others = {other: chosen for other, chosen in decisions(change).items() if other != key}
    lost = losses_from_deciding(change, others | ({key: stance.chosen} if stance else {}))
    sentences = [sentence for own in lost.values() for sentence in own]
    require_go_ahead(sentences, accept_losses)
    with transaction.atomic():
        inputs_changed(change, {"revision": change.revision})
        panel = panel_of(change)
        panel.decisions.pop(key, None)
        if stance:
            panel.decisions[key] = {
                "chosen": stance.chosen,
                "among": offered_in(change, key),
                "base": str(change.base_id),
                "awaits": list(lost),
            }
        panel.save()
        audit.record(user, "decided a table's confirmations", f"{change}: {table}", network=change.network_id)
    return sentences
