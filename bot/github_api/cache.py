import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """Answers from GitHub that stay good for a while. The oldest goes when it is full."""

    def __init__(self, size: int = 2000) -> None:
        self._size = size
        self._entries: dict[Hashable, tuple[float, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float, fetch: Callable[[], T]) -> T:
        fetched_at, value = self._entries.get(key, (float("-inf"), None))
        if time.monotonic() - fetched_at >= seconds:
            value = fetch()
            with self._lock:
                self._entries.pop(key, None)
                self._entries[key] = time.monotonic(), value
                if len(self._entries) > self._size:
                    del self._entries[next(iter(self._entries))]
        return value  # type: ignore[no-any-return]
