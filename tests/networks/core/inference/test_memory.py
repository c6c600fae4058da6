"""What inference keeps is in the cache, and what it takes comes from the budget."""

import tracemalloc
from dataclasses import replace

import pytest

from groundwork.budget import BUDGET
from groundwork.cache import CACHE
from groundwork.errors import Busy
from networks.core.inference import joint, memory, probability, query
from networks.core.network import Network
from tests.support.grid_networks import grid
from tests.support.networks import node


def test_the_cache_is_charged_what_a_compiled_network_takes_until_the_network_is_gone():
    network = grid(14)
    query(replace(network))
    CACHE.clear()
    tracemalloc.start()
    query(network)
    taken, charged = tracemalloc.get_traced_memory()[0], CACHE.nbytes
    tracemalloc.stop()
    assert 0.8 * taken < charged < 1.5 * taken
    del network
    assert CACHE.nbytes < charged / 4


def test_answers_do_not_depend_on_the_cache(monkeypatch):
    network, evidence = grid(4), {"n3_3": "a"}
    expected = query(network, evidence)
    monkeypatch.setattr(CACHE, "capacity", 0)
    CACHE.clear()
    assert [query(network, evidence) for _ in range(2)] == [expected] * 2
    assert CACHE.nbytes == 0


@pytest.mark.parametrize("ask", [query, probability, lambda network, evidence: joint(network, ["n0_0"], evidence)])
def test_only_heavy_inference_needs_a_turn(monkeypatch, ask):
    monkeypatch.setattr(BUDGET, "most_running", 0)
    monkeypatch.setattr(BUDGET, "most_waiting", 0)
    ask(grid(10), {"n3_3": "a"})
    monkeypatch.setattr(memory, "LIGHT_ENTRIES", 10)
    with pytest.raises(Busy):
        ask(grid(10), {"n3_3": "a"})


def test_the_pass_in_logarithms_reserves_twice_the_memory_of_the_first(monkeypatch):
    reserved, reserve = [], BUDGET.reserved
    monkeypatch.setattr(BUDGET, "reserved", lambda nbytes=0: reserved.append(nbytes) or reserve(nbytes))
    monkeypatch.setattr(memory, "LIGHT_ENTRIES", 0)
    network = Network.of("rare", [node("cause", "yes no", [1e-250, 1])])
    assert probability(network, {"cause": "yes"}) == pytest.approx(1e-250, rel=1e-12, abs=0)
    assert reserved[-1] == 2 * reserved[-2] > 0
