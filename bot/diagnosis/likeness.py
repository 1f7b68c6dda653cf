"""Whether two compiles or runs of one input failed in the same way."""

import re
from difflib import SequenceMatcher
from enum import IntEnum

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.fingerprint import complaint

_OPERATION_PREFIX = re.compile(r"^'[\w.]+' op ")
_SHORTEST_EXCERPT = 20
_REWORDED = 0.8


class Likeness(IntEnum):
    DIFFERENT = 0
    PLAUSIBLE = 1  # nothing contradicts it, as when a pasted crash has no frames
    SAME = 2


def likeness(one: Failure, other: Failure) -> Likeness:
    if not one.step.may_be(other.step):
        return Likeness.DIFFERENT
    if Step.RUN in (one.step, other.step):
        return _of_runs(one, other)
    if Kind.HANG in (one.kind, other.kind):
        return Likeness.SAME if one.kind is other.kind else Likeness.DIFFERENT
    if one.kind is other.kind is Kind.CRASH:
        return _of_crashes(one, other)
    if one.error and other.error:
        return Likeness.SAME if _same_error(one, other) else Likeness.DIFFERENT
    if one.kind is not other.kind:
        return Likeness.DIFFERENT
    # Only wrappers are known of one of them. They at least tell the stage.
    shared = {wrapper[:24] for wrapper in one.wrappers} & {wrapper[:24] for wrapper in other.wrappers}
    return Likeness.PLAUSIBLE if shared else Likeness.DIFFERENT


def _of_runs(one: Failure, other: Failure) -> Likeness:
    if one.kind is not other.kind:
        # "It fails when I run it" may mean any fault.
        is_open = any(failure.kind is Kind.ERROR and failure.is_vague for failure in (one, other))
        return Likeness.PLAUSIBLE if is_open else Likeness.DIFFERENT
    if one.kind is not Kind.ERROR or not (one.error and other.error) or _same_complaint(one.error, other.error):
        return Likeness.SAME
    # The task executor of some releases keeps only an error's code, or makes ABORTED of any.
    codes = {failure.error.partition(";")[0] for failure in (one, other)}
    is_bare = any(
        ";" not in failure.error and (len(codes) == 1 or failure.error == "ABORTED") for failure in (one, other)
    )
    return Likeness.PLAUSIBLE if is_bare else Likeness.DIFFERENT


def _of_crashes(one: Failure, other: Failure) -> Likeness:
    if _same_place(one, other) or _same_place(other, one):
        return Likeness.SAME
    if one.error and other.error:
        return Likeness.SAME if _same_error(one, other) else Likeness.DIFFERENT
    # Without a symbolizer a trace names only a few exported functions, so it cannot rule much out.
    comparable = (one.passes and other.passes) or (len(one.frames) > 1 and len(other.frames) > 1)
    return Likeness.DIFFERENT if comparable else Likeness.PLAUSIBLE


def _same_place(one: Failure, other: Failure) -> bool:
    top = {frame.short_name for frame in one.frames[:2]}
    if one.assertion and one.assertion.function:
        top.add(one.assertion.short_name)
    if top & {frame.short_name for frame in other.frames[:6]}:
        return True
    names = [failure.passes[0].name.removesuffix("Pass") for failure in (one, other) if failure.passes]
    # The canonicalizer runs every dialect's patterns, so sharing it means little.
    return len(names) == 2 and names[0] == names[1] and not names[0].startswith("Canonicalize")


def _same_error(one: Failure, other: Failure) -> bool:
    if one.operator and other.operator and one.operator != other.operator:
        return any(one.operator in error for error in other.later_errors)
    # Threads reorder errors, and people paste the one that looks most telling.
    return any(_same_complaint(one.error, error) for error in (other.error, *other.later_errors)) or any(
        _same_complaint(error, other.error) for error in one.later_errors
    )


def _same_complaint(one: str, other: str) -> bool:
    shorter, longer = sorted((complaint(one).lower(), complaint(other).lower()), key=len)
    if shorter == longer:
        return True
    if shorter.startswith("failed to legalize") or "undefined symbol" in shorter:
        return False
    # The operation that trips a check changes with the passes before it, while the complaint stays.
    shorter, longer = sorted((_OPERATION_PREFIX.sub("", shorter), _OPERATION_PREFIX.sub("", longer)), key=len)
    if len(shorter) >= _SHORTEST_EXCERPT and shorter in longer:
        return True
    return SequenceMatcher(None, shorter.split(), longer.split()).ratio() >= _REWORDED
