"""The memory that inference may take. It is counted in entries of arrays, before anything is allocated."""

from contextlib import AbstractContextManager, nullcontext

from groundwork import limits
from groundwork.budget import BUDGET
from groundwork.errors import TooLarge

ENTRY_BYTES = 8
LIGHT_ENTRIES = 4_000_000
"""A contraction of at most this many, 31 MiB, is over in hundredths of a second, and never waits behind heavy ones."""


def entry_limit() -> int:
    """The most entries that one computation may hold at once."""
    return limits.INFERENCE_BYTES // ENTRY_BYTES


def check_entries(entries: int) -> None:
    if entries > entry_limit():
        raise TooLarge(
            f"Exact inference would need at least {ENTRY_BYTES * entries // limits.MIB:,} MiB here, and the limit is "
            f"{limits.INFERENCE_BYTES // limits.MIB:,} MiB. Fewer arcs or fewer outcomes would need less."
        )


def memory_for(entries: int) -> AbstractContextManager[None]:
    """Reserves this many entries from the budget of the process, waiting for other threads if necessary."""
    return BUDGET.reserved(ENTRY_BYTES * entries) if entries > LIGHT_ENTRIES else nullcontext()
