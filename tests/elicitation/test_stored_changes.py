"""Whatever a change does, its version reads the same in the process that had its parent and in a new one."""

import pytest

from groundwork.cache import CACHE
from integration.core.fit import fit
from networks.core.constraint_json import read_constraints
from networks.core.formats.bayeskeep_json.network import network_json
from networks.core.inference import accept_fillers, marginals, pairing
from networks.services.load_version import load
from networks.services.store_version import advance, store
from tests.support import oracle
from tests.support.operations import random_answers
from tests.support.random_plans import ASKING, COMPUTING, PLAIN, random_plan


def whole(value):
    return [(network_json(layer), [node.origins.tolist() for node in layer]) for layer in (value, value.source)]


@pytest.mark.parametrize("seed", range(24))
def test_a_new_process_reads_the_same_version_and_need_not_plan(keep, owner, seed, monkeypatch):
    made = random_plan(seed, ASKING + PLAIN + COMPUTING)
    after = accept_fillers(made.apply(random_answers(made)))
    if seed % 2:
        name = after.order[-1]
        tilted = marginals(after)[name] ** 0.5
        stated = [{"name": "R", "variables": [name], "table": (tilted / tilted.sum()).tolist()}]
        after = fit(after, read_constraints(after, stated), ("addnode", "eipfp")[seed // 2 % 2]).network
    network = keep(made.base)
    load(network.latest)
    advance(version := store(network, after, network.latest, owner, "A change"))
    beside_its_parent = load(version)

    CACHE.clear()
    monkeypatch.delattr(pairing, "elimination_order")
    alone = load(version)
    assert whole(alone) == whole(beside_its_parent)
    for name, found in marginals(alone).items():
        assert found == pytest.approx(oracle.marginal(after, [name]))
