"""Quicker imports."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing makes next to no garbage, and looking for it takes a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # this makes the new objects old, so that the next search passes them over too
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
