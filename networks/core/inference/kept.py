"""Passes up without findings. One is kept while its network lives and is among those queried last."""

from threading import Lock
from weakref import WeakKeyDictionary

from networks.core.inference.contraction import Contraction

KEPT_ENTRIES = 24_000_000
"""Of all networks together, which is 183 MiB."""

_kept: WeakKeyDictionary[Contraction, Contraction] = WeakKeyDictionary()
"""The one used last comes last."""
_lock = Lock()


def passed_up(contraction: Contraction) -> Contraction:
    """A twin whose pass up is done, or the contraction itself if that is too large to keep. Use only copies of it."""
    if contraction.tree.made_entries > KEPT_ENTRIES:
        return contraction
    with _lock:
        if twin := _kept.pop(contraction, None):
            _kept[contraction] = twin
            return twin
    twin = contraction.copy()
    twin.log_total()
    with _lock:
        _kept[contraction] = twin
        excess = sum(other.tree.made_entries for other in _kept) - KEPT_ENTRIES
        for oldest in list(_kept):
            if excess > 0:
                excess -= _kept.pop(oldest).tree.made_entries
    return twin
