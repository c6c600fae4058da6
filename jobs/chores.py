"""Periodic housekeeping. An app declares a chore in its `tasks` module.

    @chore
    def send_reminders() -> None: ...

Each is called every ten minutes, and at start-up, by whichever process sweeps. There may be several, so a chore
claims its work with a conditional update.
"""

import logging
import time
from collections.abc import Callable
from threading import Thread

from django.db import connection

log = logging.getLogger(__name__)

EVERY_SECONDS = 600
CHORES: list[Callable[[], None]] = []


def chore(function: Callable[[], None]) -> Callable[[], None]:
    CHORES.append(function)
    return function


def start() -> None:
    """Repeats the chores in a thread, for as long as the process lives."""
    Thread(target=_repeat, name="chores", daemon=True).start()


def _repeat() -> None:
    while True:
        for function in CHORES:
            try:
                function()
            except Exception:
                log.exception("The chore %s failed.", function.__name__)
        connection.close()
        time.sleep(EVERY_SECONDS)
