"""What a process does once as it starts, so that no request or job pays for it."""

import gc

from django.urls import get_resolver


def warm() -> None:
    # The first `reverse` imports every view, which takes longer than most jobs do.
    _ = get_resolver().reverse_dict
    # A full collection would walk all that has been imported, which stops every thread for a tenth of a second.
    gc.collect()
    gc.freeze()
