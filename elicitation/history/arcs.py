from threading import Lock

from cachetools import LRUCache, cached

from elicitation.core.needless_arcs import ArcWorth, needless_arcs
from networks.models import Version
from networks.services.loading import load


@cached(LRUCache(16), key=lambda version: version.pk, lock=Lock())
def ranked_arcs(version: Version) -> list[ArcWorth]:
    return needless_arcs(load(version))
