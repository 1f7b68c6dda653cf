"""Whether a run's results are the right ones, and how they differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.tensor import Tensor, read_tensor
from bot.report.stated import Stated
from bot.verdict.values import Comparison, abridged, agree, compare

Tensors = Sequence[Tensor | None]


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
