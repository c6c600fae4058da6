"""Caches the JSON from which the browser draws a version's graph and its marginals."""

from collections.abc import Sequence

import orjson

from groundwork.cache import cached
from networks.core.drawing import graph_json
from networks.core.drawing.positions import Arrangement, arranged
from networks.core.inference import Evidence
from networks.models import Version
from networks.services.load_version import load


@cached(key=lambda version: version.pk)
def arrangement(version: Version) -> Arrangement:
    """Where the version's boxes are drawn, in its own graph and in that of each request that starts from it."""
    return arranged(load(version).source)


@cached(key=lambda version: version.pk)
def structure_json(version: Version) -> bytes:
    return orjson.dumps(graph_json.structure(load(version), arrangement(version)))


@cached(key=lambda version, *asked: (version.pk, repr(asked)))
def beliefs_json(version: Version, evidence: Evidence, order: Sequence[str] | None) -> bytes:
    return orjson.dumps(graph_json.beliefs(load(version), evidence, order), option=orjson.OPT_SERIALIZE_NUMPY)
