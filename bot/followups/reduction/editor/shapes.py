"""Makes sizes smaller. A size changes wherever it is written, and the verifier says whether the rest still fits."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from .functions import erase_unused
from .interface import SOME_SIZE, is_dispatch
from .program import Program
from .structure import Operation, Value, contents, sizes_in, with_sizes

SMALL = 4  # no size up to this is changed, and none becomes 1, which folds away
NEAR = 16  # sizes this close may differ by a window or by padding
MAX_SIZES = 16  # the largest are tried one by one

# These front ends verify no shapes, so nothing would tell us of an input that has become nonsense.
_UNVERIFIED = ("torch.", "tm_tensor.")
_SMALL_IF_UNVERIFIED = 16  # windows and groups lie below
_NUMBER = re.compile(r'"(?:[^"\\\n]|\\.)*+"|(?<![\w.%#@^$-])(\d+)(?![\w.])')
_DYNAMIC_SIZES = re.compile(r"(?<=>)\{%[\w%#, ]*+\}|(?<=tensor\.empty\()[\w%#, ]++")
_SLICE_SIZES = re.compile(r"sizes = \[[\w%#, ]*+")


class Resizing(NamedTuple):
    sizes: Mapping[int, int]
    in_types_only: bool  # else also in slices, bounds and constants


def resizings(program: Program) -> list[Resizing]:
    """The boldest first."""
    every = sizes_in(program.written)
    unverified = [op for op in contents(program.root) if op.name.startswith(_UNVERIFIED)]
    if any(_sizes_of(op.results) - _sizes_of(op.operands) for op in unverified if _sizes_of(op.operands)):
        return []
    large = sorted(size for size in every if size > (_SMALL_IF_UNVERIFIED if unverified else SMALL))
    changes = [*_renamed(large, every), *(() if unverified else _related(large[-MAX_SIZES:]))]
    smaller = ({old: new for old, new in change.items() if 1 < new < old} for change in changes)
    return [Resizing(change, in_types_only) for change in smaller if change for in_types_only in (False, True)]


def _sizes_of(values: Sequence[Value]) -> set[int]:
    return {size for value in values for size in sizes_in(str(value.type)) if size > 1}


def _renamed(large: Sequence[int], every: set[int]) -> Iterator[dict[int, int]]:
    """Sizes that differ go on differing, or a transpose or a broadcast might become another operation."""
    free = (size for size in count(2) if size not in every)
    all_at_once = dict(zip(large, free, strict=False))
    yield all_at_once
    for size in reversed(large[-MAX_SIZES:]):
        yield {size: min(all_at_once.values())}


def _related(large: Sequence[int]) -> Iterator[dict[int, int]]:
    """Keeps the ratios between sizes, or their differences, or a product."""
    common = math.gcd(*large)
    for factor in dict.fromkeys((common // 2, 16, 4, 2)):
        yield {size: size // factor for size in large if factor > 1 and size % factor == 0}
    for size in large:
        near = [other for other in large if size <= other <= size + NEAR]
        if len(near) > 1:
            yield {other: other - size + 2 for other in near}
    for size in reversed(large):
        for factor in dict.fromkeys((size // 2, 8, 2)):
            if size % factor == 0:
                yield {other: other // factor for other in large if other % size == 0}
                yield {size: size // factor}


def resize(program: Program, chosen: Sequence[Resizing]) -> None:
    ((sizes, in_types_only),) = chosen

    def changed(number: re.Match[str]) -> str:
        return str(sizes.get(int(number[1]), number[1])) if number[1] and len(number[1]) < 20 else number[0]

    text = program.written
    # Torch writes its sizes as it does other numbers.
    if not in_types_only:
        text = _NUMBER.sub(changed, text)
    program.rewrite(with_sizes(text, sizes, also_torch=in_types_only))


def dynamic_dispatches(program: Program) -> list[Operation]:
    """One site for all, as a dynamic size costs a dispatch several operations."""
    return list(filter(is_dispatch, program.functions))[:1] if "?x" in program.written else []


def make_static(program: Program, chosen: Sequence[Operation]) -> None:
    text = _DYNAMIC_SIZES.sub("", program.written.replace("?x", f"{SOME_SIZE}x"))
    program.rewrite(_SLICE_SIZES.sub(lambda sizes: re.sub(r"%[\w#]+", str(SOME_SIZE), sizes[0]), text))
    erase_unused(op for op in contents(program.root) if [str(result.type) for result in op.results] == ["index"])
