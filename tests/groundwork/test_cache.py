"""The cache holds no more bytes than its capacity, however its values share and grow."""

import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from groundwork.cache import Cache, cached
from groundwork.limits import MIB
from networks.core.network import Network
from networks.core.node import Node


def mib(count=1):
    return np.zeros(count * MIB, np.uint8)


@pytest.fixture
def cache(monkeypatch):
    monkeypatch.setattr("groundwork.cache.MEASURING_SHARE", np.inf)
    return Cache(int(3.5 * MIB))


def held(cache, keys):
    return "".join(key for key in keys if cache.get(key) is not None)


def test_the_value_used_longest_ago_goes_first(cache):
    for key in "abc":
        cache.put(key, [mib()])
    cache.get("a")
    cache.put("d", [mib()])
    assert held(cache, "abcd") == "acd"


def test_a_value_larger_than_the_cache_pushes_nothing_out(cache):
    cache.put("a", mib())
    cache.put("b", mib(4))
    assert held(cache, "ab") == "a"


def test_what_values_share_is_counted_once_and_until_the_last_has_gone(cache):
    shared = mib(3)
    cache.put("a", first := {"table": shared})
    cache.put("b", [shared[:10]])
    cache.put("c", SimpleNamespace(base=first))
    assert held(cache, "abc") == "abc"
    for key in "abc":
        assert cache.nbytes == pytest.approx(3 * MIB, rel=0.01)
        cache.discard(key)
    assert cache.nbytes == 0


def test_closures_and_many_small_objects_are_counted(cache):
    table = mib()
    cache.put("a", lambda: table)
    cache.put("b", [f"{n:>1000}" for n in range(1000)])
    assert cache.nbytes == pytest.approx(2 * MIB, rel=0.02)


def test_a_value_that_grows_is_measured_again(cache):
    cache.put("a", [])
    cache.put("b", [])
    cache.get("a").append(mib(3))
    cache.put("c", [mib()])
    assert held(cache, "abc") == "c"


def test_a_cached_function_runs_once_for_each_key_even_if_it_returns_nothing():
    calls = []
    first, second = (cached(key=str.lower)(lambda word: calls.append(word)) for _ in range(2))
    for function, word in [(first, "a"), (first, "A"), (first, "b"), (second, "A")]:
        function(word)
    assert calls == ["a", "b", "A"]


def test_versions_are_charged_once_for_the_nodes_that_they_share(cache):
    large, small = Node("large", ("a",), table=np.ones((MIB // 12, 1))), Node("small", ("a",), table=np.ones(1))
    cache.put("a", Network.of("first", [large], inference_plan=bytes(MIB)))
    cache.put("b", Network.of("fitted", [small], fitted_from=Network.of("second", [large, small])))
    assert cache.nbytes == pytest.approx(2 * MIB, rel=0.02)
    cache.discard("a")
    assert cache.nbytes == pytest.approx(MIB, rel=0.02)


def test_a_network_states_at_least_the_memory_of_its_indexes():
    nodes = [Node(f"n{i}", ("a",), (f"n{i - 1}", f"n{i - 2}") if i > 1 else ()) for i in range(3000)]
    tracemalloc.start()
    network = Network.of("chain", nodes)
    _ = network.by_key, network.children, network.order
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert taken < network.nbytes < 2 * taken
