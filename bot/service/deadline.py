"""An answer in time, whatever the database is doing. No driver's time-out covers every way in which it can hang."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from sqlalchemy.exc import SQLAlchemyError

from bot.store.connections import WEB_THREADS

# GitHub waits 10 s, and a delivery may first have waited this long for a thread that a page held.
SECONDS = 4

P = ParamSpec("P")
T = TypeVar("T")


class Overdue(SQLAlchemyError):
    """The work goes on, and may yet take effect."""


class Deadline:
    """While earlier work is overdue, more is refused at once: requests in line would each add their own wait."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(WEB_THREADS)
        self._overdue: set[Future[Any]] = set()

    def __call__(self, work: Callable[P, T]) -> Callable[P, T]:
        @wraps(work)
        def in_time(*args: P.args, **kwargs: P.kwargs) -> T:
            if not self._overdue:
                future = self._threads.submit(copy_context().run, partial(work, *args, **kwargs))
                if wait([future], SECONDS).done:
                    return future.result()
                self._overdue.add(future)
                future.add_done_callback(self._overdue.discard)
            raise Overdue(f"no answer in {SECONDS} s")

        return in_time
