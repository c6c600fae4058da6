"""Keeps the linear algebra on one thread.

Our products are too small to gain from more, and on a busy machine each one waits for a thread that is not running:
a query of a millisecond then takes a hundred. The setting belongs to the process, so the first caller to enter
changes it, and the last to leave gives it back.
"""

from contextlib import ContextDecorator
from threading import Lock

import numpy  # noqa: F401 (the controller finds only libraries that are loaded)
from threadpoolctl import OpenBLASController, ThreadpoolController

NEVER_THREADED = 100_000
"""OpenBLAS does a matrix product of no more multiplications on one thread anyway."""


class _OneThread(ContextDecorator):
    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock = Lock()
        self._callers = 0
        self._counts: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                # The controller's own `limit` describes every library first, which is a twentieth of a small fit.
                self._counts = [library.num_threads for library in self._libraries]
                self._set([1] * len(self._libraries))
            self._callers += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._set(self._counts)

    def _set(self, counts: list[int]) -> None:
        for library, count in zip(self._libraries, counts, strict=True):
            library.set_num_threads(count)
        # Otherwise threadpoolctl silently ignores every other thread for as long as this one lives.
        OpenBLASController.clear_controlling_thread()


one_thread = _OneThread()
