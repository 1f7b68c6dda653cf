"""Whether two failures are the same, in each of the senses that the bot needs."""

import re
from difflib import SequenceMatcher
from enum import IntEnum

from bot.diagnosis.compiler_log import named_operation, operation_in
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.fingerprint import CONTAINERS, ELEMENT_TYPE, canonical_operation, complaint
from bot.diagnosis.stack import is_plumbing

_OPERATION_PREFIX = re.compile(r"^'[\w.]+' op ")
_SHORTEST_EXCERPT = 20
_REWORDED = 0.8
_INLINED = 3  # how many frames of a debug build an optimised one may fold into one

_ATTRIBUTES = re.compile(r"\{[^{}]*\}")
_APPENDED_OPERATION = re.compile(r': (?=%\S{1,40} = "|"\w+\.[\w.]+"\()')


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


class Match(IntEnum):
    NONE = 0
    IN_KIND = 1  # the report tells only what kind of failure it is, and this is one
    EXACT = 2


def match(reported: Failure, seen: Failure) -> Match:
    if not reported.step.may_be(seen.step):
        return Match.NONE
    if seen.step is Step.RUN:
        return _match_of_runs(reported, seen)
    if reported.backend and seen.backend and reported.backend != seen.backend:
        return Match.NONE
    if Kind.HANG in (reported.kind, seen.kind):
        return Match.IN_KIND if reported.kind is seen.kind else Match.NONE
    # An error that is followed by a crash is known by the error.
    if reported.kind is Kind.CRASH and not (reported.file or reported.operation):
        return _match_of_crashes(reported, seen) if seen.kind is Kind.CRASH else Match.NONE
    if reported.error:
        return Match.EXACT if _is_the_very_error(reported, seen) else Match.NONE
    stages = {wrapper[:24] for wrapper in reported.wrappers} & {wrapper[:24] for wrapper in seen.wrappers}
    return Match.IN_KIND if stages else Match.NONE


def pins_down(reported: Failure, seen: Failure) -> bool:
    """Whether the report shows enough to tell this failure from its like. An operation fails by its element types."""
    shown = (reported.error, reported.source_line, reported.current_operation)
    has_types = any(ELEMENT_TYPE.search(text[:4000]) for text in shown)
    return match(reported, seen) is Match.EXACT and (has_types or not _printed_operation(seen))


def gives(seen: Failure, message: str) -> bool:
    """Whether one of a failure's errors makes the same complaint as the message."""
    return any(_same_message(message, error) for error in (seen.error, *seen.later_errors))


def in_same_stage(reported: Failure, seen: Failure) -> bool:
    """Whether a lone operation failed where the report did. Outside a dispatch, it meets other passes."""
    if reported.passes and seen.passes:
        names = [{one.name.removesuffix("Pass") for one in failure.passes} for failure in (reported, seen)]
        return bool(names[0] & names[1])
    if _stage(reported):
        return _stage(reported) == _stage(seen)
    return _stage(seen) != "host" or is_of_the_input(reported)


def is_of_the_input(failure: Failure) -> bool:
    """Whether the failing operation stands in the input, and was not made by a pass."""
    return operation_in(failure.source_line) in (failure.operation, failure.operator)


def _stage(failure: Failure) -> str:
    wrappers = " ".join(failure.wrappers)
    return "dispatch" if "executable" in wrappers else "host" if "vm.module" in wrappers else ""


def _match_of_runs(reported: Failure, seen: Failure) -> Match:
    if reported.backend:  # a GPU's driver
        return Match.NONE
    if reported.is_vague:
        is_any_fault = reported.kind is Kind.ERROR and seen.kind is Kind.CRASH
        return Match.IN_KIND if reported.kind is seen.kind or is_any_fault else Match.NONE
    if reported.kind is not seen.kind:
        return Match.NONE
    if seen.kind is Kind.WRONG:
        from bot.diagnosis.comparison import shows_the_same  # slow to import, and most issues need none

        return Match.EXACT if shows_the_same(reported, seen) else Match(shows_the_same(reported, seen, True))
    if seen.kind is Kind.CRASH or ";" not in reported.error:
        return Match.IN_KIND if reported.error == seen.error else Match.NONE
    return Match.EXACT if _same_message(reported.error, seen.error) else Match.NONE


def _match_of_crashes(reported: Failure, seen: Failure) -> Match:
    if reported.error and seen.error and not gives(seen, reported.error):
        return Match.NONE
    asserts_in = [reported.assertion] if reported.assertion and not is_plumbing(reported.assertion.function) else []
    theirs, ours = ([frame.short_name for frame in frames] for frames in ([*asserts_in, *reported.frames], seen.frames))
    if not theirs or not ours:
        # A wheel has no assertions, but any other last words must be there.
        if reported.error and not reported.assertion:
            return Match.EXACT if seen.error else Match.NONE
        return Match.IN_KIND
    if reported.quoted:  # a function named in a sentence, which may be any of the callers
        return Match.IN_KIND if any(_same_function(theirs[0], name) for name in ours) else Match.NONE
    is_debug_build = bool(reported.assertion) or any("/" in frame.file for frame in reported.frames)
    if any(_same_function(name, ours[0]) for name in theirs[: _INLINED if is_debug_build else 1]):
        return Match.EXACT
    # Without a symbolizer, a trace names only exported functions, and so may skip the innermost.
    is_sparse = not any(frame.file for frame in reported.frames) and not reported.passes and not reported.assertion
    return Match.IN_KIND if is_sparse and theirs[0] in ours else Match.NONE


def _same_function(one: str, other: str) -> bool:
    return f"::{one}".endswith(f"::{other}") or f"::{other}".endswith(f"::{one}")


def _is_the_very_error(reported: Failure, seen: Failure) -> bool:
    if reported.operator and seen.operator and reported.operator != seen.operator:
        return False
    if not _same_message(reported.error, seen.error):
        # Threads reorder errors, and people paste the one that looks most telling. Only its words can be compared.
        return gives(seen, reported.error) and not reported.operator
    if len({canonical_operation(failure.operation) for failure in (reported, seen)} - {""}) > 1:
        return False
    printed = [_printed_operation(failure) for failure in (reported, seen)]
    if all(printed):
        return _same_types(*printed)
    operations = [canonical_operation(operation_in(failure.source_line)) for failure in (reported, seen)]
    if not all(operations) or set(operations) & set(CONTAINERS):
        return True
    return operations[0] == operations[1] and _same_types(reported.source_line, seen.source_line)


def _same_message(reported: str, seen: str) -> bool:
    if len({canonical_operation(named_operation(message)) for message in (reported, seen)} - {""}) > 1:
        return False
    theirs, ours = complaint(reported).lower().rstrip(". "), complaint(seen).lower()
    is_excerpt = len(theirs) >= _SHORTEST_EXCERPT and theirs in ours and "undefined symbol" not in ours
    words = [_APPENDED_OPERATION.split(message[:2000], maxsplit=1)[0] for message in (reported, seen)]
    return bool(ours) and (theirs == ours or is_excerpt) and _same_types(*words)


def _printed_operation(failure: Failure) -> str:
    """The failing operation with its types, unless it is a whole function."""
    printed = failure.current_operation or "".join(_APPENDED_OPERATION.split(failure.error[:4000], maxsplit=1)[1:])
    signature = printed.rpartition("\n")[2].rpartition(" : (")
    is_whole = signature[1] and canonical_operation(failure.operation) not in CONTAINERS
    return signature[2] if is_whole and ELEMENT_TYPE.search(signature[2]) else ""


def _same_types(reported: str, seen: str) -> bool:
    """A paste may be cut short, so it need only start as the run's does."""
    theirs, ours = (
        list(dict.fromkeys(ELEMENT_TYPE.findall(_ATTRIBUTES.sub("", text[:2000])))) for text in (reported, seen)
    )
    return not ours or theirs == ours[: len(theirs)]
