"""Whether a run's results are the right ones, and how they differ. One rule serves every release.

Integers must be equal. A float may be off by `TOLERANCE` times the sum of its expected size and a tenth of the
tensor's median size. NaN equals only NaN, an infinity only itself, and the two zeros each other.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import MAX_WORDS, NO_SLACK, Slack, Stated, Tensor, read_tensor

# Four steps of the narrow types. For the wide ones, what reordering a long sum costs.
TOLERANCE = {"f64": 1e-4, "f32": 1e-4, "f16": 2**-8, "bf16": 2**-5, "f8": 2**-2}
MAX_SHOWN = 4  # differences that a message lists
MAX_KEPT = 256  # elements of a result that a failure keeps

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
_DECIMAL = re.compile(r"[-+]?(\d*)\.(\d+)(?:[eE]([-+]?\d+))?")
_INTEGER = re.compile(r"([su]?)i(1|8|16|32|64)")

Array = NDArray[Any]

Tensors = Sequence[Tensor | None]


@dataclass(frozen=True)
class Difference:
    """One element that is wrong."""

    index: tuple[int, ...]
    expected: str
    got: str


@dataclass(frozen=True)
class Comparison:
    """How two tensors differ, with counts of their elements."""

    compared: int
    differing: int
    first: tuple[Difference, ...] = ()
    positions: tuple[int, ...] = ()  # those among the first MAX_KEPT that differ
    is_inexact: bool = False  # some differ, if only within the tolerance
    largest: float = 0  # of the differences that are within it


@dataclass(frozen=True)
class RightValue:
    """What one element of a result must be."""

    position: int  # in row order
    value: str
    within: float
    is_missed: bool  # by the result that was compared


@dataclass(frozen=True)
class Judgement:
    """Whether a run's results are the expected ones."""

    wrong: Failure | None = None
    is_whole: bool = True  # all that was expected could be compared
    rounding: float = 0  # the largest difference, where all are within the tolerance


def judge(results: Tensors, expected: Tensors, slack: Slack = NO_SLACK) -> Judgement:
    """Compare each result with what is expected of it, up to the first that is wrong."""
    is_whole, rounding = any(expected) and len(expected) <= len(results), 0.0
    for index, (got, want) in enumerate(zip(results, expected, strict=False)):
        if want is None:
            continue
        if got and has_another_shape(got, want):
            return Judgement(wrong_result(f"result {index} is {got.kind}, expected {want.kind}", results))
        comparison = compare(got, want, slack) if got else None
        if got is None or comparison is None:
            is_whole = False
            continue
        if comparison.differing:
            of_result = f" of result {index}" if len(results) > 1 else ""
            return Judgement(wrong_result(_described(comparison, of_result), results, comparison))
        if got.is_cut or want.is_cut:
            is_whole = False
        rounding = max(rounding, comparison.largest)
    return Judgement(None, is_whole, rounding)


def fitted(stated: Sequence[Stated], results: Tensors, shown: Tensors) -> Tensors:
    """The right answer, if the sentences give just one that has the results' sizes and is not the reporter's own."""
    readings = [_fitting(sentence.values, results, sentence.is_for_all) for sentence in stated]
    if not any(readings):
        everything = [tensor for sentence in stated for tensor in sentence.values]
        readings = [_fitting(everything, results, is_for_all=False)]
    readings = [reading for reading in readings if reading and not _is_shown(reading, shown)]
    if readings and all(_readings_agree(readings[0], other, results) for other in readings[1:]):
        return readings[0]
    return ()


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


def prints_as(results: Tensors, shown: Tensors) -> bool:
    """Whether the results are the pasted ones, to the six digits that the runtime prints."""

    def is_the_same(ours: Tensor | None, theirs: Tensor) -> bool:
        paired = _paired(ours, theirs) if ours else None
        if ours is None or paired is None:
            return False
        if ours.type not in _FLOATS:
            return bool(_integers_agree(*paired, ours).all())
        return np.allclose(paired[0], paired[1].astype(np.float64), rtol=1e-5, atol=0, equal_nan=True)

    pairs = [(ours, theirs) for ours, theirs in zip(results, shown, strict=False) if theirs]
    return bool(pairs) and all(is_the_same(*pair) for pair in pairs)


def wrong_result(how: str, results: Tensors, comparison: Comparison | None = None) -> Failure:
    """The failure of a run whose results are wrong, with the start of each result."""
    got = tuple(str(abridged(result)) if result else "" for result in results)
    return Failure(Kind.WRONG, how, step=Step.RUN, got=got, wrong_at=comparison.positions if comparison else ())


def compare(got: Tensor, expected: Tensor, slack: Slack = NO_SLACK) -> Comparison | None:
    """Compare two tensors element by element. None if their types or sizes do not allow that."""
    with np.errstate(all="ignore"):
        if (paired := _paired(got, expected)) is None:
            return None
        ours, theirs = paired
        if got.type in _FLOATS:
            tolerances = _tolerances(theirs, expected.words, got.type, slack)
            exact, close = _floats_agree(ours, theirs.astype(np.float64), got.type, tolerances)
        else:
            exact = close = _integers_agree(ours, theirs, got)
    wrong = np.flatnonzero(~close)
    first = (Difference(_index(at, got), _word(theirs[at]), _word(ours[at])) for at in map(int, wrong[:MAX_SHOWN]))
    rounded = close & ~exact
    largest = float(np.abs(ours[rounded] - theirs[rounded]).max(initial=0))
    positions = tuple(map(int, wrong[wrong < MAX_KEPT]))
    return Comparison(len(ours), len(wrong), tuple(first), positions, not exact.all(), largest)


def right_values(got: Tensor, expected: Tensor, most: int, slack: Slack) -> list[RightValue]:
    """What up to `most` elements of a result must be to count as right. Those that are wrong are chosen first."""
    with np.errstate(all="ignore"):
        if (paired := _paired(got, expected)) is None:
            return []
        ours, theirs = paired
        if got.type in _FLOATS:
            theirs = theirs.astype(np.float64)
            tolerances = _tolerances(theirs, expected.words, got.type, slack)
            _, close = _floats_agree(ours, theirs, got.type, tolerances)
            nearest = _nearest(theirs, got.type)
            values = np.where(np.abs(nearest - theirs) <= tolerances / 2, theirs, nearest)
        else:
            close, values = _integers_agree(ours, theirs, got), theirs
    chosen = sorted(map(int, np.argsort(close, kind="stable")[:most]))
    if got.type not in _FLOATS:
        return [RightValue(at, _as_printed(values[at], got), 0, not close[at]) for at in chosen]
    finite = np.nan_to_num(tolerances, posinf=0)
    return [RightValue(at, _word(values[at]), float(f"{finite[at]:.2g}"), not close[at]) for at in chosen]


def agree(first: Tensor, second: Tensor, is_rounded: bool = False) -> bool:
    """Whether two tensors can be compared, and are equal within the tolerance."""
    comparison = compare(first, second, Slack(is_rounded=is_rounded))
    return comparison is not None and not comparison.differing


def abridged(tensor: Tensor) -> Tensor:
    """The tensor with its first elements as words, few enough to keep with a failure."""
    elements = _elements(tensor, tensor)
    words = tuple(map(_word, elements[:MAX_KEPT])) if elements is not None and tensor.type[:1] != "c" else ()
    return Tensor(tensor.shape, tensor.type, words, is_cut=len(words) < tensor.size)


def _paired(got: Tensor, expected: Tensor) -> tuple[Array, Array] | None:
    """The elements of both, as far as both are known. None if their types or sizes do not allow a comparison."""
    ours, theirs = _elements(got, got), _elements(expected, got)
    if ours is None or theirs is None:
        return None
    if got.is_cut or expected.is_cut:
        count = min(len(ours), len(theirs))
        ours, theirs = ours[:count], theirs[:count]
    if len(ours) != len(theirs) or (got.size and not len(ours)):
        return None
    return ours, theirs


def _elements(tensor: Tensor, like: Tensor) -> Array | None:
    """The tensor's elements: floats as float64, and integers in a type that holds them exactly.

    A tensor without a type takes that of `like`. None for a type that is not known, or data of the wrong size.
    """
    name = tensor.type or like.type
    integer = _INTEGER.fullmatch(name)
    if name not in _FLOATS and not integer:
        return None
    if tensor.data is not None:
        typed = tensor if tensor.type else like
        if len(tensor.data) != typed.bytes_needed:
            return None
        if not integer:
            return np.frombuffer(tensor.data, _float_type(name)).astype(np.float64)
        sign = "u" if integer[1] == "u" else "i"
        width = max(1, int(integer[2]) // 8)
        return np.frombuffer(tensor.data, f"<{sign}{width}")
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


def _floats_agree(got: Array, expected: Array, name: str, tolerances: Array) -> tuple[Array, Array]:
    """Which elements are equal, and which are equal within their tolerances."""
    exact = (got == expected) | (got == _nearest(expected, name)) | (np.isnan(got) & np.isnan(expected))
    near = np.abs(got - expected) <= tolerances
    return exact, exact | (near & np.isfinite(expected) & np.isfinite(got))


def _nearest(numbers: Array, name: str) -> Array:
    """The closest numbers that a float type can hold."""
    return numbers.astype(_float_type(name)).astype(np.float64)


def _tolerances(expected: Array, as_written: Sequence[str], name: str, slack: Slack) -> Array:
    """How far each float may be off."""
    sizes = np.abs(expected.astype(np.float64))
    telling = sizes[np.isfinite(sizes) & (sizes != 0)]
    # Cancellation leaves an element near zero with the error of its neighbours.
    usual = np.quantile(telling, 0.5, method="lower") if len(telling) else 1.0
    tolerance = TOLERANCE.get(name) or TOLERANCE["f8" if name.startswith("f8") else "f32"]
    of_the_digits = [_rounded_off(word, slack.is_rounded) for word in as_written[: len(expected)]]
    rounded_off = np.array(of_the_digits) if len(of_the_digits) == len(expected) else max(of_the_digits, default=0)
    return np.asarray((tolerance + slack.relative) * sizes + tolerance * usual / 10 + slack.absolute + rounded_off)


def _as_printed(number: Any, tensor: Tensor) -> str:
    """An integer as the runtime prints it, which is with a sign unless its type says otherwise."""
    if not math.isfinite(number) or number != int(number):
        return _word(number)
    span = 1 << max(tensor.bits, 8)
    lowest = 0 if tensor.type.startswith("u") else -span // 2
    return str((int(number) - lowest) % span + lowest if abs(int(number)) < span else int(number))


def _integers_agree(got: Array, expected: Array, tensor: Tensor) -> Array:
    if got.dtype.kind in "iu" and expected.dtype.kind in "iu" and got.itemsize == expected.itemsize:
        return np.asarray(got == expected.view(got.dtype))
    ours, theirs = got.astype(object), expected.astype(object)
    # Most integer types have no sign, so that 255 and -1 are one i8.
    span = 1 << tensor.bits
    return np.asarray((ours == theirs) | ((abs(ours - theirs) == span) & ((ours < 0) != (theirs < 0))), dtype=bool)


def _rounded_off(word: str, is_in_a_sentence: bool) -> float:
    """How much of a number may have been lost in writing it. Short ones, such as 0.5, are meant exactly."""
    found = _DECIMAL.fullmatch(word)
    if not found:
        return 0
    whole, fraction, exponent = found.groups("0")
    last_digit = float(f"1e{int(exponent) - len(fraction)}")
    if is_in_a_sentence and len((whole + fraction).lstrip("0")) >= 3:
        return last_digit
    return last_digit / 2 if len(fraction) >= 4 else 0


def _index(position: int, tensor: Tensor) -> tuple[int, ...]:
    if tensor.type.startswith("c"):  # a complex number has two parts
        position //= 2
    return tuple(map(int, np.unravel_index(position, tensor.shape))) if tensor.shape else ()


def _word(element: Any) -> str:
    return f"{element:.7g}" if isinstance(element, float) else str(element)


def _is_garbage(word: str) -> bool:
    """Whether a number is so small or so large that it is likely stray memory."""
    return float(word) != 0 and not 1e-20 < abs(float(word)) < 1e8


def _fitting(values: Sequence[Tensor], results: Tensors, is_for_all: bool) -> Tensors:
    """The values laid out as the results are, if their sizes allow just one way. Otherwise empty."""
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
    """Whether the numbers are exactly those that the reporter got. Numbers that only round those are a right answer."""
    comparisons = [compare(theirs, ours) for theirs, ours in zip(shown, reading, strict=False) if theirs and ours]
    if not comparisons:
        return False
    return all(comparison and not comparison.differing and not comparison.is_inexact for comparison in comparisons)


def _readings_agree(reading: Tensors, other: Tensors, results: Tensors) -> bool:
    return all(
        agree(Tensor(result.shape, result.type, first.words, is_cut=first.is_cut), second, is_rounded=True)
        for first, second, result in zip(reading, other, results, strict=True)
        if first and second and result
    )


def has_another_shape(got: Tensor, want: Tensor) -> bool:
    """Whether the shapes differ other than by extents of 1, or by the expected value being written flat."""
    if want.shape is None:
        return False
    got_extents = [extent for extent in got.shape or () if extent != 1]
    want_extents = [extent for extent in want.shape if extent != 1]
    return got_extents != want_extents and (got.size != want.size or len(want_extents) > 1)


def _described(comparison: Comparison, of_result: str) -> str:
    if comparison.compared == 1:
        head = f"the value{of_result} differs"
    else:
        verb = "differs" if comparison.differing == 1 else "differ"
        head = f"{comparison.differing} of {comparison.compared} elements{of_result} {verb}"
    places = []
    for difference in comparison.first:
        index = f"{list(difference.index)} " if difference.index else ""
        places.append(f"{index}expected {difference.expected}, got {difference.got}")
    if comparison.differing > len(comparison.first):
        places.append("...")
    return f"{head}: {'; '.join(places)}"
