"""The memory limit of inference, which is checked before anything is allocated."""

from groundwork import limits
from groundwork.errors import TooLarge


def room() -> int:
    """How many numbers fit."""
    return limits.INFERENCE_BYTES // 8


def check_room(entries: int) -> None:
    if entries > room():
        raise TooLarge(
            f"Exact inference would need at least {8 * entries // limits.MIB:,} MiB here, and the limit is "
            f"{limits.INFERENCE_BYTES // limits.MIB:,} MiB. Fewer arcs or fewer outcomes would need less."
        )
