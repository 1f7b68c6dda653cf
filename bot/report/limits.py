"""Keeping what an issue holds within bounds, and knowing when that left something out."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

MAX_OF_A_KIND = 40  # commands, pieces of IR, errors or links
MAX_REPEATS = 400  # past that limit, of those that were kept

T = TypeVar("T")


@dataclass(frozen=True)
class Limited(Generic[T]):
    kept: list[T]
    first_left_out: T | None = None


def limited(found: Iterable[T], identity: Callable[[T], Hashable]) -> Limited[T]:
    """The first of what was found. A mere repeat of one of those, as in a log, does not count as left out."""
    found = iter(found)
    kept = list(islice(found, MAX_OF_A_KIND))
    known = set(map(identity, kept)) if len(kept) == MAX_OF_A_KIND else set()
    for count, item in enumerate(found):
        if count == MAX_REPEATS or identity(item) not in known:
            return Limited(kept, item)
    return Limited(kept)


def first(found: Iterable[T]) -> list[T]:
    return list(islice(found, MAX_OF_A_KIND))
