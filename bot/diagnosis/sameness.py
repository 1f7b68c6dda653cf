"""Whether two failures are the same. The bot asks this in four senses.

1. Alike (`likeness`): could these be one bug? It is symmetric, and forgives rewording, missing frames and another
   operation. It chooses what to run and follows a failure across releases, where a miss costs more than a false match.
2. As reported (`match`): did a run give the failure that the report shows? A proof rests on it, so the operation,
   its element types and the innermost frame must agree. It is not symmetric, as a report may show only a part.
3. The same fingerprint (`has_the_same_fingerprint`): equal names, as fingerprint.py makes them. Only this sense can be
   stored and looked up, so it finds related issues. It also checks a lit test, whose pipeline is not the original's.
4. In the same way (`fails_in_the_same_way`): the same fingerprint in the same pass. It checks each step of a reduction,
   where both runs are of one build, and where any slack would let the input drift to another bug.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from enum import IntEnum

from bot.diagnosis.compiler_log import named_operation, operation_in, read_failure
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.fingerprint import (
    CONTAINERS,
    ELEMENT_TYPE,
    canonical_operation,
    complaint,
    fingerprint,
    is_of_a_node,
)
from bot.diagnosis.stack import is_plumbing

_OPERATION_PREFIX = re.compile(r"^'[\w.]+' op ")
_SHORTEST_EXCERPT = 20  # characters of a message that are enough to know it by
_REWORDED = 0.8  # the share of words that two wordings of one complaint have in common
_WRAPPER_START = 24  # characters of a wrapper that tell its stage
_INLINED = 3  # how many frames of a debug build an optimised one may fold into one

_ATTRIBUTES = re.compile(r"\{[^{}]*\}")
_APPENDED_OPERATION = re.compile(r': (?=%\S{1,40} = "|"\w+\.[\w.]+"\()')  # newer releases print it after the message


# Sense 1: alike.


class Likeness(IntEnum):
    """How far two failures look like one bug."""

    DIFFERENT = 0
    PLAUSIBLE = 1  # nothing contradicts it, as when a pasted crash has no frames
    SAME = 2


def likeness(first: Failure, second: Failure) -> Likeness:
    """Whether two failures could be one bug, though they come from different releases, machines or inputs."""
    if not first.step.may_be(second.step):
        return Likeness.DIFFERENT
    if Step.RUN in (first.step, second.step):
        return _likeness_of_runs(first, second)
    if Kind.HANG in (first.kind, second.kind):
        return Likeness.SAME if first.kind is second.kind else Likeness.DIFFERENT
    if first.kind is second.kind is Kind.CRASH:
        return _likeness_of_crashes(first, second)
    if first.error and second.error:
        return Likeness.SAME if _errors_are_alike(first, second) else Likeness.DIFFERENT
    # Only wrappers are known of one of them. They at least tell the stage.
    if first.kind is second.kind and _share_a_wrapper(first, second):
        return Likeness.PLAUSIBLE
    return Likeness.DIFFERENT


def _likeness_of_runs(first: Failure, second: Failure) -> Likeness:
    if first.kind is not second.kind:
        # "It fails when I run it" may mean any fault.
        is_open = any(failure.kind is Kind.ERROR and failure.is_vague for failure in (first, second))
        return Likeness.PLAUSIBLE if is_open else Likeness.DIFFERENT
    if (
        first.kind is not Kind.ERROR
        or not (first.error and second.error)
        or _complaints_are_alike(first.error, second.error)
    ):
        return Likeness.SAME
    # The task executor of some releases keeps only an error's code, or makes ABORTED of any.
    codes = {failure.error.partition(";")[0] for failure in (first, second)}
    is_bare = any(
        ";" not in failure.error and (len(codes) == 1 or failure.error == "ABORTED") for failure in (first, second)
    )
    return Likeness.PLAUSIBLE if is_bare else Likeness.DIFFERENT


def _likeness_of_crashes(first: Failure, second: Failure) -> Likeness:
    if _crash_in_the_same_place(first, second) or _crash_in_the_same_place(second, first):
        return Likeness.SAME
    if first.error and second.error:
        return Likeness.SAME if _errors_are_alike(first, second) else Likeness.DIFFERENT
    # Without a symbolizer a trace names only a few exported functions, so it cannot rule much out.
    comparable = (first.passes and second.passes) or (len(first.frames) > 1 and len(second.frames) > 1)
    return Likeness.DIFFERENT if comparable else Likeness.PLAUSIBLE


def _crash_in_the_same_place(first: Failure, second: Failure) -> bool:
    """Whether the first's innermost functions are near the top of the second's stack, or both are in one pass."""
    top = {frame.short_name for frame in first.frames[:2]}
    if first.assertion and first.assertion.function:
        top.add(first.assertion.short_name)
    if top & {frame.short_name for frame in second.frames[:6]}:
        return True
    names = [failure.passes[0].name.removesuffix("Pass") for failure in (first, second) if failure.passes]
    # The canonicalizer runs every dialect's patterns, so sharing it means little.
    return len(names) == 2 and names[0] == names[1] and not names[0].startswith("Canonicalize")


def _errors_are_alike(first: Failure, second: Failure) -> bool:
    if first.operator and second.operator and first.operator != second.operator:
        return any(first.operator in error for error in second.later_errors)
    # Threads reorder errors, and people paste the one that looks most telling.
    if any(_complaints_are_alike(first.error, error) for error in (second.error, *second.later_errors)):
        return True
    return any(_complaints_are_alike(error, second.error) for error in first.later_errors)


def _complaints_are_alike(first: str, second: str) -> bool:
    shorter, longer = sorted((complaint(first).lower(), complaint(second).lower()), key=len)
    if shorter == longer:
        return True
    if shorter.startswith("failed to legalize") or "undefined symbol" in shorter:
        return False
    # The operation that trips a check changes with the passes before it, while the complaint stays.
    shorter, longer = sorted((_OPERATION_PREFIX.sub("", shorter), _OPERATION_PREFIX.sub("", longer)), key=len)
    if len(shorter) >= _SHORTEST_EXCERPT and shorter in longer:
        return True
    return SequenceMatcher(None, shorter.split(), longer.split()).ratio() >= _REWORDED


# Sense 2: as reported.


class Match(IntEnum):
    """How far a run's failure is the one that a report shows."""

    NONE = 0
    IN_KIND = 1  # the report tells only what kind of failure it is, and this is one
    EXACT = 2


def match(reported: Failure, seen: Failure) -> Match:
    """Whether the failure that a run gave is the reported one."""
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
    return Match.IN_KIND if _share_a_wrapper(reported, seen) else Match.NONE


def pins_down(reported: Failure, seen: Failure) -> bool:
    """Whether the report shows enough to tell this failure from its like. An operation fails by its element types."""
    shown = (reported.error, reported.source_line, reported.current_operation)
    has_types = any(ELEMENT_TYPE.search(text[:4000]) for text in shown)
    return match(reported, seen) is Match.EXACT and (has_types or not _printed_operation(seen))


def shows_a_reported_stack(log: str, reported: Sequence[Failure]) -> bool:
    """Whether a log ends in a crash in the very function in which a pasted stack does."""
    seen = read_failure(log, Kind.CRASH)
    if seen is None or not seen.frames:
        return False
    return any(failure.frames and match(failure, seen) is Match.EXACT for failure in reported)


def gives(seen: Failure, message: str) -> bool:
    """Whether one of a failure's errors makes the same complaint as the message."""
    return any(_same_message(message, error) for error in (seen.error, *seen.later_errors))


def in_same_stage(reported: Failure, seen: Failure) -> bool:
    """Whether a lone operation failed where the report did. Outside a dispatch, it meets other passes."""
    if reported.passes and seen.passes:
        names = [{failed.name.removesuffix("Pass") for failed in failure.passes} for failure in (reported, seen)]
        return bool(names[0] & names[1])
    if _stage(reported):
        return _stage(reported) == _stage(seen)
    return _stage(seen) != "host" or is_of_the_input(reported)


def is_of_the_input(failure: Failure) -> bool:
    """Whether the failing operation stands in the input, and was not made by a pass."""
    return operation_in(failure.source_line) in (failure.operation, failure.operator)


def _stage(failure: Failure) -> str:
    """Where the wrappers place a failure: in a "dispatch" or in "host" code. Empty if they do not tell."""
    wrappers = " ".join(failure.wrappers)
    if "executable" in wrappers:
        return "dispatch"
    return "host" if "vm.module" in wrappers else ""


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

        if shows_the_same(reported, seen):
            return Match.EXACT
        return Match.IN_KIND if shows_the_same(reported, seen, but_for_garbage=True) else Match.NONE
    if seen.kind is Kind.CRASH or ";" not in reported.error:
        return Match.IN_KIND if reported.error == seen.error else Match.NONE
    return Match.EXACT if _same_message(reported.error, seen.error) else Match.NONE


def _match_of_crashes(reported: Failure, seen: Failure) -> Match:
    if reported.error and seen.error and not gives(seen, reported.error):
        return Match.NONE
    asserts_in = [reported.assertion] if reported.assertion and not is_plumbing(reported.assertion.function) else []
    theirs = [frame.short_name for frame in (*asserts_in, *reported.frames)]
    ours = [frame.short_name for frame in seen.frames]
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


def _same_function(first: str, second: str) -> bool:
    """Whether two names are of one function, though one may lack some of its qualifiers."""
    return f"::{first}".endswith(f"::{second}") or f"::{second}".endswith(f"::{first}")


def _is_the_very_error(reported: Failure, seen: Failure) -> bool:
    """Whether the message, the failing operation and its element types agree, as far as the report shows them."""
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
    """Whether two messages make one complaint of one operation and type. The reported one may be an excerpt."""
    if len({canonical_operation(named_operation(message)) for message in (reported, seen)} - {""}) > 1:
        return False
    theirs, ours = complaint(reported).lower().rstrip(". "), complaint(seen).lower()
    is_excerpt = len(theirs) >= _SHORTEST_EXCERPT and theirs in ours and "undefined symbol" not in ours
    words = [_APPENDED_OPERATION.split(message[:2000], maxsplit=1)[0] for message in (reported, seen)]
    return bool(ours) and (theirs == ours or is_excerpt) and (is_of_a_node(seen) or _same_types(*words))


def _printed_operation(failure: Failure) -> str:
    """The failing operation with its types, unless it is a whole function."""
    printed = failure.current_operation or "".join(_APPENDED_OPERATION.split(failure.error[:4000], maxsplit=1)[1:])
    signature = printed.rpartition("\n")[2].rpartition(" : (")
    is_whole = signature[1] and canonical_operation(failure.operation) not in CONTAINERS
    return signature[2] if is_whole and ELEMENT_TYPE.search(signature[2]) else ""


def _same_types(reported: str, seen: str) -> bool:
    """Whether two texts name the same element types. A paste may be cut short, so it need only start alike."""
    theirs, ours = _types_named(reported), _types_named(seen)
    return not ours or theirs == ours[: len(theirs)]


def _types_named(text: str) -> list[str]:
    return list(dict.fromkeys(ELEMENT_TYPE.findall(_ATTRIBUTES.sub("", text[:2000]))))


def _share_a_wrapper(first: Failure, second: Failure) -> bool:
    starts = {wrapper[:_WRAPPER_START] for wrapper in first.wrappers}
    return any(wrapper[:_WRAPPER_START] in starts for wrapper in second.wrappers)


# Sense 3: the same fingerprint.


def has_the_same_fingerprint(first: Failure, second: Failure) -> bool:
    """Whether two failures would be stored under one name."""
    return fingerprint(first) == fingerprint(second)


# Sense 4: in the same way.


def fails_in_the_same_way(first: Failure, second: Failure) -> bool:
    """Whether two compiles on one build give the same fingerprint in the same pass."""
    if first.kind is not second.kind:
        return False
    in_the_same_pass = _failing_pass(first) == _failing_pass(second)
    if first.kind is Kind.HANG:
        # The innermost frames are wherever the abort happened to find it, and may name no pass.
        return in_the_same_pass or not (first.passes and second.passes)
    return in_the_same_pass and has_the_same_fingerprint(first, second)


def _failing_pass(failure: Failure) -> str:
    return failure.passes[0].name if failure.passes else ""
