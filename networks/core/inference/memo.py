"""What is computed from a network alone is kept as long as that network lives, and no longer."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from cachetools import cached

from networks.core.network import Network

Value = TypeVar("Value")


def per_network(compute: Callable[[Network], Value]) -> Callable[[Network], Value]:
    """The value must not refer to the network. Threads that race compute the same value twice, which is harmless."""
    return cached(WeakKeyDictionary(), key=lambda network: network)(compute)
