"""The one rule by which a result is compared with what it should be, whatever the release.

Integers must be equal. A float may be off by `TOLERANCE` times the sum of its expected size and a tenth of the
tensor's median size. NaN equals only NaN, an infinity only itself, and the two zeros each other.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.diagnosis.tensor import MAX_WORDS, Tensor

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
