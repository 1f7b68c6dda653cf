"""Binary search over releases, some of which cannot answer."""

from collections.abc import Callable, Sequence
from typing import TypeVar

MAX_PROBES = 14

T = TypeVar("T")


def narrow(candidates: Sequence[T], is_late: Callable[[T], bool | None], first: int | None = None) -> tuple[T, T]:
    """The last early candidate and the first late one, given an early first and a late last.

    `is_late` gives None for a candidate that cannot tell; those may remain between the two.
    `first` is the index to probe first, where the boundary is expected near one end.
    """
    low, high, skipped = 0, len(candidates) - 1, set[int]()
    for _ in range(MAX_PROBES):
        open_places = [index for index in range(low + 1, high) if index not in skipped]
        if not open_places:
            break
        index = first if first is not None and first in open_places else open_places[len(open_places) // 2]
        answer = is_late(candidates[index])
        if answer is None:
            skipped.add(index)
        else:
            low, high = (low, index) if answer else (index, high)
    return candidates[low], candidates[high]
