"""Doing several things at once, and stopping them when nobody waits for them any more."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar

ISSUES_AT_ONCE = min(4, os.cpu_count() or 1)  # each compile has threads of its own, and may need gigabytes
COMPILES_AT_ONCE = 2  # for one issue

# In a pool's thread: an event for that pool and for each one around it, which is set when its block ends.
_endings: ContextVar[tuple[threading.Event, ...]] = ContextVar("endings", default=())


@contextmanager
def side_by_side(at_once: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose work stops when the block ends, as it does at an error, at Ctrl-C, or once the answer is known."""
    ended = threading.Event()
    pool = ThreadPoolExecutor(at_once, initializer=_endings.set, initargs=((*_endings.get(), ended),))
    try:
        yield pool
    finally:
        ended.set()
        pool.shutdown(cancel_futures=True)


def stop_if_abandoned() -> None:
    """Raise CancelledError in a thread whose pool's block has ended. Long work calls this now and then."""
    if any(ended.is_set() for ended in _endings.get()):
        raise CancelledError
