"""Whether a run's results are the right ones, and how they differ. One rule serves every release.

Integers must be equal. A float may be off by `TOLERANCE` times the sum of its expected size and a tenth of the
tensor's median size. NaN equals only NaN, an infinity only itself, and the two zeros each other.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import MAX_WORDS, Stated, Tensor, read_tensor

# Four steps of the narrow types. For the wide ones, what reordering a long sum costs.
TOLERANCE = {"f64": 1e-4, "f32": 1e-4, "f16": 2**-8, "bf16": 2**-5, "f8": 2**-2}
MAX_SHOWN = 4
MAX_KEPT = 256

_FLOATS = {
    "f64": "float64",
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "cf64": "float32",  # compared part by part
    "cf128": "float64",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
}
_INTEGER = re.compile(r"([su]?)i(1|8|16|32|64)")

Array = NDArray[Any]

Tensors = Sequence[Tensor | None]


@dataclass(frozen=True)
class Difference:
    index: tuple[int, ...]
    expected: str
    got: str


@dataclass(frozen=True)
class Comparison:
    compared: int
    differing: int
    first: tuple[Difference, ...] = ()
    positions: tuple[int, ...] = ()  # those among the first MAX_KEPT that differ
    is_inexact: bool = False  # some differ, if only within the tolerance
    largest: float = 0  # of the differences that are within it


def compare(got: Tensor, expected: Tensor, allowed: float = 0, is_rounded: bool = False) -> Comparison | None:
    """None if they cannot be compared.

    `allowed` is a further absolute tolerance. `is_rounded` is for numbers that a person cut to a few digits.
    """
    with np.errstate(all="ignore"):
        ours, theirs = _elements(got, got), _elements(expected, got)
        if ours is None or theirs is None:
            return None
        if got.is_cut or expected.is_cut:
            count = min(len(ours), len(theirs))
            ours, theirs = ours[:count], theirs[:count]
        if len(ours) != len(theirs) or (got.size and not len(ours)):
            return None
        if got.type in _FLOATS:
            slack = allowed + (_last_digits(expected, len(theirs)) if is_rounded else 0)
            exact, close = _floats_agree(ours, theirs.astype(np.float64), got.type, slack)
        else:
            exact = close = _integers_agree(ours, theirs, got)
    wrong = np.flatnonzero(~close)
    first = (Difference(_index(at, got), _word(theirs[at]), _word(ours[at])) for at in map(int, wrong[:MAX_SHOWN]))
    rounded = close & ~exact
    largest = float(np.abs(ours[rounded] - theirs[rounded]).max(initial=0))
    positions = tuple(map(int, wrong[wrong < MAX_KEPT]))
    return Comparison(len(ours), len(wrong), tuple(first), positions, not exact.all(), largest)


def agree(one: Tensor, other: Tensor, is_rounded: bool = False) -> bool:
    comparison = compare(one, other, is_rounded=is_rounded)
    return comparison is not None and not comparison.differing


def abridged(tensor: Tensor) -> Tensor:
    """Its first elements as words, few enough to keep with the evidence."""
    elements = _elements(tensor, tensor)
    words = tuple(map(_word, elements[:MAX_KEPT])) if elements is not None and tensor.type[:1] != "c" else ()
    return Tensor(tensor.shape, tensor.type, words, is_cut=len(words) < tensor.size)


def _elements(tensor: Tensor, like: Tensor) -> Array | None:
    """Floats as float64. Integers keep a type that holds them exactly."""
    name = tensor.type or like.type
    integer = _INTEGER.fullmatch(name)
    if name not in _FLOATS and not integer:
        return None
    if tensor.data is not None:
        kind = np.dtype(
            f"<{'u' if integer[1] == 'u' else 'i'}{max(1, int(integer[2]) // 8)}" if integer else _float_type(name)
        )
        if len(tensor.data) != like.bytes_needed if not tensor.type else len(tensor.data) != tensor.bytes_needed:
            return None
        elements = np.frombuffer(tensor.data, kind)
        return elements if integer else elements.astype(np.float64)
    if name.startswith("c"):
        return None  # written as hexadecimal bytes
    numbers = [int(word) if integer and word.lstrip("+-").isdigit() else float(word) for word in tensor.words]
    elements = np.array(numbers, dtype=object if integer else np.float64)
    is_splat = len(numbers) == 1 and not tensor.is_cut and tensor.shape is not None
    # A size that is only written is not to be trusted with memory.
    size = min(tensor.size, like.size + 1, MAX_WORDS if like.data is None else tensor.size)
    return np.broadcast_to(elements, size) if is_splat else elements


def _float_type(name: str) -> Any:
    if hasattr(np, _FLOATS[name]):
        return getattr(np, _FLOATS[name])
    import ml_dtypes  # takes longer to load than most compiles take

    return getattr(ml_dtypes, _FLOATS[name])


def _floats_agree(got: Array, expected: Array, name: str, slack: Array | float) -> tuple[Array, Array]:
    nearest = expected.astype(_float_type(name)).astype(np.float64)
    exact = (got == expected) | (got == nearest) | (np.isnan(got) & np.isnan(expected))
    sizes = np.abs(expected[np.isfinite(expected) & (expected != 0)])
    # Cancellation leaves an element near zero with the error of its neighbours.
    usual = np.quantile(sizes, 0.5, method="lower") if len(sizes) else 1.0
    tolerance = TOLERANCE.get(name) or TOLERANCE["f8" if name.startswith("f8") else "f32"]
    near = np.abs(got - expected) <= tolerance * np.abs(expected) + tolerance * usual / 10 + slack
    return exact, exact | (near & np.isfinite(expected) & np.isfinite(got))


def _integers_agree(got: Array, expected: Array, tensor: Tensor) -> Array:
    if got.dtype.kind in "iu" and expected.dtype.kind in "iu" and got.itemsize == expected.itemsize:
        return np.asarray(got == expected.view(got.dtype))
    ours, theirs = got.astype(object), expected.astype(object)
    # Most integer types have no sign, so that 255 and -1 are one i8.
    span = 1 << tensor.bits
    return np.asarray((ours == theirs) | ((abs(ours - theirs) == span) & ((ours < 0) != (theirs < 0))), dtype=bool)


def _last_digits(expected: Tensor, count: int) -> Array | float:
    """A unit of the last digit, for numbers of three digits or more. Shorter ones, such as 0.5, are meant exactly."""

    def unit(word: str) -> float:
        found = re.fullmatch(r"[-+]?(\d*)\.(\d+)(?:e([-+]?\d+))?", word.lower())
        is_cut = found and len((found[1] + found[2]).lstrip("0")) >= 3
        return float(f"1e{int(found[3] or 0) - len(found[2])}") if found and is_cut else 0

    units = [unit(word) for word in expected.words[:count]]
    return np.array(units) if len(units) == count else max(units, default=0)


def _index(position: int, tensor: Tensor) -> tuple[int, ...]:
    position //= 2 if tensor.type.startswith("c") else 1
    return tuple(map(int, np.unravel_index(position, tensor.shape))) if tensor.shape else ()


def _word(element: Any) -> str:
    return f"{element:.7g}" if isinstance(element, float) else str(element)


@dataclass(frozen=True)
class Judgement:
    wrong: Failure | None = None
    is_whole: bool = True  # all that was expected could be compared
    rounding: float = 0  # the largest difference, where all are within the tolerance


def judge(results: Tensors, expected: Tensors, allowed: float = 0, is_rounded: bool = False) -> Judgement:
    is_whole, rounding = any(expected) and len(expected) <= len(results), 0.0
    for index, (got, want) in enumerate(zip(results, expected, strict=False)):
        if want is None:
            continue
        if got and _has_another_shape(got, want):
            return Judgement(wrong_result(f"result {index} is {got.kind}, expected {want.kind}", results))
        comparison = got and compare(got, want, allowed, is_rounded)
        if comparison and comparison.differing:
            return Judgement(
                wrong_result(_described(comparison, f" of result {index}" * (len(results) > 1)), results, comparison)
            )
        is_whole &= bool(comparison and got and not got.is_cut and not want.is_cut)
        rounding = max(rounding, comparison.largest if comparison else 0)
    return Judgement(None, is_whole, rounding)


def fitted(stated: Sequence[Stated], results: Tensors, shown: Tensors) -> Tensors:
    """The right answer, if the sentences give just one that has the results' sizes and is not the reporter's own."""
    everything = [tensor for one in stated for tensor in one.values]
    readings = [_fitting(one.values, results, one.is_for_all) for one in stated]
    readings = [reading for reading in readings if reading] or [_fitting(everything, results, False)]
    readings = [reading for reading in readings if reading and not _is_shown(reading, shown)]
    is_clear = all(_are_alike(readings[0], other, results) for other in readings[1:])
    return readings[0] if readings and is_clear else ()


def shows_the_same(reported: Failure, seen: Failure, but_for_garbage: bool = False) -> bool:
    """Whether a run gave the wrong values that were pasted. What stray memory holds differs from run to run."""

    def is_alike(theirs: Tensor, ours: Tensor) -> bool:
        comparison = compare(ours, theirs) if theirs.shape == ours.shape else None
        if comparison is None or not but_for_garbage:
            return comparison is not None and not comparison.differing
        words = (theirs.words[min(at, len(theirs.words) - 1)] for at in comparison.positions)
        return set(comparison.positions) <= set(seen.wrong_at) and any(map(_is_garbage, words))

    pasted, results = (list(filter(None, map(read_tensor, failure.got))) for failure in (reported, seen))
    return bool(pasted) and all(any(is_alike(theirs, ours) for ours in results) for theirs in pasted)


def _is_garbage(word: str) -> bool:
    return float(word) != 0 and not 1e-20 < abs(float(word)) < 1e8


def _fitting(values: Sequence[Tensor], results: Tensors, is_for_all: bool) -> Tensors:
    sizes = [result.size if result else -1 for result in results]
    words = tuple(word for tensor in values for word in tensor.words)
    if [tensor.size for tensor in values] == sizes:
        return values
    if len(results) == 1 and len(words) == sizes[0] and not any(tensor.is_cut for tensor in values):
        return [Tensor(None, words=words)]
    if len(results) == 1 and results[0] and len(words) == 1 and is_for_all:
        return [Tensor(results[0].shape, words=words)]
    fitting = [tensor for tensor in values if (sizes.count(tensor.size) == 1 and tensor.size > 1) or tensor.is_cut]
    if len(fitting) != 1 or (fitting[0].is_cut and len(results) > 1):
        return ()
    return [fitting[0] if size == fitting[0].size or fitting[0].is_cut else None for size in sizes]


def _is_shown(reading: Tensors, shown: Tensors) -> bool:
    """Numbers that only round the reporter's are still the right answer, and the fault is then none."""
    pairs = [compare(theirs, ours) for theirs, ours in zip(shown, reading, strict=False) if theirs and ours]
    return bool(pairs) and all(one and not one.differing and not one.is_inexact for one in pairs)


def _are_alike(one: Tensors, other: Tensors, results: Tensors) -> bool:
    return all(
        agree(Tensor(result.shape, result.type, a.words, is_cut=a.is_cut), b, is_rounded=True)
        for a, b, result in zip(one, other, results, strict=True)
        if a and b and result
    )


def _has_another_shape(got: Tensor, want: Tensor) -> bool:
    extents = [[extent for extent in tensor.shape or () if extent != 1] for tensor in (got, want)]
    return want.shape is not None and extents[0] != extents[1] and (got.size != want.size or len(extents[1]) > 1)


def _described(comparison: Comparison, of_result: str) -> str:
    count = f"{comparison.differing} of {comparison.compared} elements{of_result} differ"
    head = f"the value{of_result} differs" if comparison.compared == 1 else count + "s" * (comparison.differing == 1)
    places = (
        f"{list(one.index)} " * bool(one.index) + f"expected {one.expected}, got {one.got}" for one in comparison.first
    )
    return f"{head}: " + "; ".join(places) + "; ..." * (comparison.differing > len(comparison.first))


def wrong_result(how: str, results: Tensors, comparison: Comparison | None = None) -> Failure:
    got = tuple(str(abridged(result)) if result else "" for result in results)
    return Failure(Kind.WRONG, how, step=Step.RUN, got=got, wrong_at=comparison.positions if comparison else ())
