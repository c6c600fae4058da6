"""Keeps from viewers and reports the totals that would give away a few records, alone or beside another set's."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction

from analysis.core.validation.curves import FEWEST_RECORDS
from analysis.core.validation.differences import WHOLE, given_away, may_be_given_away, sizes_of
from analysis.core.validation.disclosure import why_withheld
from analysis.core.validation.totals import Scores
from analysis.records.models import Disclosure, RecordSet
from analysis.records.services.observations import DELETED, observed_on
from groundwork.errors import Error
from networks.core.network import Network
from networks.services.load_version import load
from networks.services.locking import lock


def disclosed(scores: Scores, network: Network, set_id: UUID | str) -> Scores:
    """The totals of a set on a version, or a refusal if only those who may see its records may have them."""
    if reason := why_withheld(scores):
        raise Error(reason)
    withheld = (Disclosure.objects.filter(record_set__pk=set_id).first() or _decide(set_id)).withheld
    targets = [each.label for each in scores.targets if each.cases and network[each.target].key in withheld]
    if WHOLE in withheld or targets:
        which = "" if WHOLE in withheld else f' that state "{targets[0]}"'
        raise Error(
            f"This set may differ by fewer than {FEWEST_RECORDS} records{which} from one whose totals were shown, and "
            "the difference would give those away. Its totals are shown only to those who may see the records."
        )
    return scores


def _decide(set_id: UUID | str) -> Disclosure:
    """Compares a set with those that were shown before it: by their records if they are at hand, and else by size."""
    sets = RecordSet.objects.defer("data").select_related("version")
    if not (found := sets.filter(pk=set_id).first()):
        raise Error(DELETED)
    others = list(sets.filter(pk__in=[each.record_set_id for each in _shown(found) if each.record_set_id]))
    version, at_hand = max((each.version for each in (found, *others)), key=lambda each: each.number or 0), {}
    for other in others:
        with suppress(Error):  # It has been deleted meanwhile.
            at_hand[other.pk] = observed_on(other, version)
    withheld = given_away(observed_on(found, version), list(at_hand.values()), load(version))
    sizes = sizes_of(observed_on(found, found.version), load(found.version))
    with transaction.atomic():
        lock(found.network_id)  # Of two sets that are decided at once, the second has to see the first.
        if not sets.filter(pk=set_id).exists():
            raise Error(DELETED)
        for other_shown in _shown(found):
            if other_shown.record_set_id not in at_hand and other_shown.digest != found.digest:
                withheld |= may_be_given_away(sizes, other_shown.sizes)
        fields = {"network_id": found.network_id, "digest": found.digest, "sizes": sizes, "withheld": sorted(withheld)}
        return Disclosure.objects.get_or_create(record_set=found, defaults=fields)[0]


def _shown(found: RecordSet) -> list[Disclosure]:
    """Those of the network's sets, present or deleted, of which some totals were shown."""
    return [each for each in Disclosure.objects.filter(network=found.network_id) if WHOLE not in each.withheld]
