"""The JSON that a network's page fetches. It follows from a version alone, so each process keeps the latest."""

from collections.abc import Mapping, Sequence
from threading import Lock

import orjson
from cachetools import LRUCache, cached

from groundwork.limits import MIB
from networks.core import picture
from networks.models import Version
from networks.services.loading import load


@cached(LRUCache(32 * MIB, getsizeof=len), key=lambda version: version.pk, lock=Lock())
def structure_json(version: Version) -> bytes:
    return orjson.dumps(picture.structure(load(version)))


@cached(LRUCache(16 * MIB, getsizeof=len), key=lambda version, *asked: (version.pk, repr(asked)), lock=Lock())
def beliefs_json(version: Version, evidence: Mapping[str, Sequence[str]], order: Sequence[str] | None) -> bytes:
    return orjson.dumps(picture.beliefs(load(version), evidence, order), option=orjson.OPT_SERIALIZE_NUMPY)
