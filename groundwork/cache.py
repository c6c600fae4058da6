"""The process's one in-memory cache, which is bounded in bytes and drops the least recently used values.

    @cached(key=lambda version: version.pk)
    def ranked_arcs(version): ...

The cache measures each value itself, by following its references. An object with `nbytes`, such as an array or a node,
is counted once however many values share it, and so is a cached value that another refers to. A value may grow after it
is stored, as one with a `cached_property` does, so those that have been used are measured again when another is stored.

The references of an object with `nbytes` are not followed, except for those that it lists as `referents`. That is how a
network spares the cache a walk through its indexes, and still shares its nodes with other versions.
"""

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import wraps
from itertools import chain
from operator import attrgetter
from threading import RLock
from time import monotonic
from types import FunctionType, ModuleType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from groundwork import limits

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

ENTRY_BYTES = 600
"""What the cache itself spends on a value."""
MEASURING_SHARE = 0.02
"""A value that takes long to measure is measured again less often, so that this takes at most this share of time."""
MEASURING_SECONDS = 0.02
"""After this long, the other values that are due wait until the next one is stored."""
_CODE = (type, ModuleType)


@dataclass(eq=False)
class _Entry:
    key: Hashable
    value: Any
    parts: dict[int, int] = field(default_factory=dict)
    """The bytes of the value, and of each object that it may share with others, by `id`."""
    measure_after: float = np.inf


class Cache:
    """A least-recently-used cache of at most `capacity` bytes.

    It is safe to use from any thread, and from a finalizer.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.nbytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._by_value: dict[int, _Entry] = {}
        self._used: set[_Entry] = set()
        self._holders: dict[int, int] = {}
        self._sizes: dict[int, int] = {}
        self._lock = RLock()

    def get(self, key: Hashable, default: Any = None) -> Any:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return default
            self._entries.move_to_end(key)
            self._used.add(entry)
            return entry.value

    def put(self, key: Hashable, value: object, nbytes: int | None = None) -> None:
        """Stores a value, unless it is larger than the cache. Give `nbytes` for one whose size is known and fixed."""
        entry = _Entry(key, value)
        if nbytes is None:  # Measuring can take long, so it is done outside the lock.
            measured = [(each, self._measure(each)) for each in chain(self._due(), [entry])]
        else:
            measured = [(entry, {id(value): ENTRY_BYTES + nbytes})]
        with self._lock:
            self.discard(key)
            self._entries[key] = self._by_value[id(value)] = entry
            self._used.add(entry)
            for each, parts in measured:
                if sum(parts.values()) > self.capacity:
                    self.discard(each.key)
                elif self._entries.get(each.key) is each:
                    self._count(each, parts)
            while self.nbytes > self.capacity:
                self.discard(next(iter(self._entries)))

    def discard(self, key: Hashable) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._by_value.pop(id(entry.value), None)
                self._used.discard(entry)
                self._count(entry, {})

    def clear(self) -> None:
        with self._lock:
            for key in list(self._entries):
                self.discard(key)

    def _due(self) -> Iterator[_Entry]:
        """The entries that may have grown since they were measured, in turn, for as long as there is time."""
        with self._lock:
            now = monotonic()
            due = [entry for entry in list(self._used) if entry.measure_after <= now]
        for entry in sorted(due, key=attrgetter("measure_after")):
            if monotonic() > now + MEASURING_SECONDS:
                return
            with self._lock:
                self._used.discard(entry)
            yield entry

    def _count(self, entry: _Entry, parts: dict[int, int]) -> None:
        """Replaces the parts that an entry is charged for. Each counts towards `nbytes` while any entry holds it."""
        for part, size in parts.items():
            self._holders[part] = self._holders.get(part, 0) + 1
            if (growth := size - self._sizes.setdefault(part, 0)) > 0:
                self._sizes[part] = size
                self.nbytes += growth
        for part in entry.parts:
            self._holders[part] -= 1
            if not self._holders[part]:
                self._holders.pop(part)
                self.nbytes -= self._sizes.pop(part)
        entry.parts = parts

    def _measure(self, entry: _Entry) -> dict[int, int]:
        start, own = monotonic(), ENTRY_BYTES
        parts: dict[int, int] = {}
        seen: set[int] = set()
        found: list[Any] = [entry.value, entry.key]
        while found:  # A generation at a time, so that the loops over thousands of plain objects run in C.
            fresh = dict(zip(map(id, found), found, strict=True))
            for identity in seen & fresh.keys():
                del fresh[identity]
            seen.update(fresh)
            for identity in (fresh.keys() & self._by_value.keys()) - {id(entry.value)}:
                if type(fresh[identity]) not in (str, int, float) and (other := self._by_value.get(identity)):
                    parts |= other.parts
                    del fresh[identity]
            special = set(filter(_is_special, set(map(type, fresh.values()))))
            plain = [item for item in fresh.values() if type(item) not in special]
            found = gc.get_referents(*plain)
            for item in [item for item in fresh.values() if type(item) in special]:
                if isinstance(item, FunctionType):  # It also refers to its module, which the value does not keep alive.
                    plain.append(item)
                    found += item.__closure__ or ()
                elif isinstance(item, np.ndarray) and item.base is not None:
                    plain.append(item)
                    found.append(item.base)
                elif not isinstance(item, _CODE):
                    parts[id(item)] = item.nbytes
                    found += getattr(item, "referents", ())
            own += sum(map(sys.getsizeof, plain))
        parts[id(entry.value)] = parts.get(id(entry.value), 0) + own + 100 * len(parts)
        entry.measure_after = start + (monotonic() - start) / MEASURING_SHARE
        return parts


def _is_special(kind: type) -> bool:
    """Whether objects of this type are measured otherwise than by their own size and all that they refer to."""
    return kind is FunctionType or issubclass(kind, _CODE) or hasattr(kind, "nbytes")


CACHE = Cache(limits.CACHE_BYTES)
_MISSING = object()


def cached(key: Callable[..., Hashable]) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keeps a function's results in `CACHE`. `key` takes the same arguments. Threads that race both compute."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        @wraps(function)
        def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
            its_key = function, key(*args, **kwargs)
            if (value := CACHE.get(its_key, _MISSING)) is _MISSING:
                CACHE.put(its_key, value := function(*args, **kwargs))
            return value

        return wrapper

    return decorate
