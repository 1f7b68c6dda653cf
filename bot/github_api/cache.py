import math
import threading
from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

from cachetools import TLRUCache, cached

T = TypeVar("T")


class Cache:
    """Answers from GitHub, each good for as many seconds as it was asked with.

    An answer whose key is a tuple that starts with one of `lasting` never expires.
    """

    def __init__(self, size: int = 2000, lasting: Collection[str] = ()) -> None:
        self._lasting = lasting
        self._answers = TLRUCache[Hashable, tuple[float, Any]](size, ttu=lambda _, answer, now: now + answer[0])
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float, fetch: Callable[[], T]) -> T:
        if isinstance(key, tuple) and key[0] in self._lasting:
            seconds = math.inf
        if not seconds:
            self.forget(key)
        remembered = cached(self._answers, key=lambda: key, lock=self._lock)
        return remembered(lambda: (seconds, fetch()))()[1]

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._answers.pop(key, None)
