"""Sets up a web or worker process as it starts: its limits on heavy work, its imports, and how it reuses memory."""

import ctypes
import gc
import platform

from django.urls import get_resolver

from groundwork.budget import BUDGET
from groundwork.limits import MIB

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8

HEAVY_RUNNING, HEAVY_WAITING, HEAVY_WAIT_SECONDS = 2, 8, 60
WEB_THREADS = HEAVY_RUNNING + HEAVY_WAITING + 6
"""Heavy work, running or waiting, always leaves six threads for light requests."""


def prepare_process() -> None:
    """Prepares a process that serves requests or runs jobs: limits its heavy work, and loads every view."""
    BUDGET.most_running, BUDGET.most_waiting, BUDGET.wait_seconds = HEAVY_RUNNING, HEAVY_WAITING, HEAVY_WAIT_SECONDS
    # The first `reverse` imports every view, which takes longer than most jobs do.
    _ = get_resolver().reverse_dict
    # A full collection would walk all that has been imported, which stops every thread for a tenth of a second.
    # Collecting less often is no answer: a request's body is in a cycle, which nothing else frees.
    gc.collect()
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        _reuse_memory()


def _reuse_memory() -> None:
    """Lets every thread reuse the arrays that any has freed. Mapping them afresh can take as long as the query."""
    for parameter, value in ((M_ARENA_MAX, 1), (M_MMAP_THRESHOLD, 32 * MIB), (M_TRIM_THRESHOLD, 128 * MIB)):
        ctypes.CDLL(None).mallopt(parameter, value)
