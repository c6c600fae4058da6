"""Keeps the linear algebra on one thread.

Our products are too small to gain from more, and on a busy machine each one waits for a thread that is not running:
a query of a millisecond then takes a hundred. The setting belongs to the process, so the first caller to enter
changes it, and the last to leave gives it back.
"""

from contextlib import ContextDecorator, ExitStack
from threading import Lock

import numpy  # noqa: F401 (the controller finds only libraries that are loaded)
from threadpoolctl import ThreadpoolController


class _OneThread(ContextDecorator):
    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas")
        self._lock = Lock()
        self._callers = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit.enter_context(self._libraries.limit(limits=1))
            self._callers += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.close()


one_thread = _OneThread()
