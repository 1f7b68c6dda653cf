"""Working on several issues at once, on the machine's cores."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

AT_ONCE = min(4, os.cpu_count() or 1)  # each compile has threads of its own, and may need gigabytes


@contextmanager
def side_by_side(at_once: int = AT_ONCE) -> Iterator[ThreadPoolExecutor]:
    """A pool that starts no more work once the block ends, as it does at an error or Ctrl-C."""
    pool = ThreadPoolExecutor(at_once)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
