import gc
from dataclasses import replace

import numpy as np
import pytest

from networks.core.inference import kept, marginals, pairing
from networks.core.inference.parts import whole_factors
from networks.core.inference.plans import adopt, plan_of
from networks.core.inference.tree import planned
from tests.networks.core.inference.diagrams import umbrella
from tests.support import oracle
from tests.support.networks import garden, random_network


def test_an_adopted_plan_gives_the_same_bits_without_annealing(monkeypatch):
    network = random_network(1, nodes=40, max_parents=4, max_outcomes=4)
    plan, expected = plan_of(network), marginals(network)
    assert whole_factors(network).contraction.tree.made_entries > 20 * pairing.ENTRIES_PER_TRIAL
    planned.cache_clear()
    monkeypatch.delattr(pairing.Pairing, "_anneal")
    adopt(plan)
    assert all(np.array_equal(found, expected[name]) for name, found in marginals(replace(network)).items())


def test_a_plan_for_another_structure_is_ignored():
    adopt(plan_of(garden()))
    planned.cache_clear()
    other = random_network(2)
    assert plan_of(other) != plan_of(garden())
    assert marginals(other)["n4"] == pytest.approx(oracle.marginal(other, ["n4"]))


def test_a_diagram_has_no_plan():
    assert plan_of(umbrella()) == b""


def test_passes_up_are_kept_for_the_live_networks_that_were_queried_last(monkeypatch):
    networks = [garden() for _ in range(3)]
    contractions = [whole_factors(network).contraction for network in networks]
    monkeypatch.setattr(kept, "KEPT_ENTRIES", 2 * contractions[0].tree.made_entries)
    for i in (0, 1, 0, 2):
        marginals(networks[i])
    assert list(kept._kept) == [contractions[0], contractions[2]]
    assert marginals(networks[1], {"wet": "yes"})["rain"] == pytest.approx(
        oracle.marginal(garden(), ["rain"], {"wet": "yes"})
    )
    del networks, contractions
    gc.collect()
    assert not kept._kept
