"""Limits the memory and the number of threads that a process spends at once on heavy work, such as dense inference.

    with BUDGET.reserved(nbytes):
        ...

Heavy work waits, in the order of arrival, until its memory is free. A web server also limits how many threads may do
heavy work and how many may wait for it, and refuses the rest as `Busy`, so that threads remain for light requests.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Condition, get_ident

from groundwork import limits
from groundwork.errors import Busy

BUSY = "The server is busy with other heavy work. Try again in a few seconds."


class Budget:
    """A first-come, first-served queue for heavy work, which admits a thread once its memory is free."""

    def __init__(self, most_running: float = inf, most_waiting: float = inf, wait_seconds: float | None = None) -> None:
        self.most_running, self.most_waiting, self.wait_seconds = most_running, most_waiting, wait_seconds
        self.waiting: list[int] = []
        """The threads that wait, the next one first."""
        self._held: dict[int, int] = {}
        """The bytes of each thread that is doing heavy work."""
        self._changed = Condition()

    @contextmanager
    def reserved(self, nbytes: int = 0) -> Iterator[None]:
        """Waits for a turn and for the memory. Work that needs only the processor reserves no bytes.

        It may be nested. A thread that already holds memory never waits for more, since two such could wait for ever.
        """
        thread = get_ident()
        with self._changed:
            if not (before := self._held.get(thread)):
                self._wait(thread, nbytes)
            self._held[thread] = (before or 0) + nbytes
        try:
            yield
        finally:
            with self._changed:
                if before is None:
                    del self._held[thread]
                else:
                    self._held[thread] = before
                self._changed.notify_all()

    def _wait(self, thread: int, nbytes: int) -> None:
        def may_start() -> bool:
            has_turn = thread in self._held or (self.waiting[0] == thread and len(self._held) < self.most_running)
            taken = sum(self._held.values())
            return has_turn and (not taken or taken + nbytes <= limits.INFERENCE_BYTES)

        self.waiting.append(thread)
        try:
            is_full = thread not in self._held and len(self.waiting) > self.most_waiting
            if not self._changed.wait_for(may_start, 0 if is_full else self.wait_seconds):
                raise Busy(BUSY)
        finally:
            self.waiting.remove(thread)
            self._changed.notify_all()


BUDGET = Budget()
