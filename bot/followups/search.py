"""Binary search over builds, some of which cannot answer."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

MAX_PROBES = 14  # that answer; 16,000 builds would take as many
MAX_SKIPS = 12

T = TypeVar("T")


def narrow(candidates: Sequence[T], is_late: Callable[[T], bool | None], first: int | None = None) -> tuple[T, T]:
    """The last early candidate and the first late one, given an early first and a late last.

    `is_late` gives None for a candidate that cannot tell; those may remain between the two.
    `first` is the index to probe first, where the boundary is expected near one end.
    """
    low, high, skipped, answers, in_a_row = 0, len(candidates) - 1, set[int](), 0, 0
    while answers < MAX_PROBES and in_a_row < MAX_SKIPS and len(skipped) < 3 * MAX_SKIPS:
        places = [index for index in range(low + 1, high) if index not in skipped]
        if not places:
            break
        if in_a_row >= 2:  # artifacts expire, and builds break, in stretches: look further off
            places = _longest_stretch(places)
        index = first if first is not None and first in places else places[len(places) // 2]
        answer = is_late(candidates[index])
        if answer is None:
            skipped.add(index)
            in_a_row += 1
        else:
            low, high = (low, index) if answer else (index, high)
            answers, in_a_row = answers + 1, 0
    return candidates[low], candidates[high]


def _longest_stretch(places: list[int]) -> list[int]:
    stretches = [[place for _, place in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
    return max(reversed(stretches), key=len)
