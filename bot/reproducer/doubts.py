"""The standing of each pair: what keeps it from being taken as the one that fails."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.diagnosis.log import operation_in
from bot.note import Note, note
from bot.report.wording import Claim, claim_in, clauses, words
from bot.reproducer.inputs import Input, Materials
from bot.reproducer.pair import Pair
from bot.reproducer.standing import Standing

Doubt = tuple[Standing, str]

_NO_DOUBT = (Standing.PRESENTED, "")
_LOWERED = re.compile(
    rb"\b(?:(?:hal|stream|flow)\.executable|stream\.(?:async|cmd|resource)|(?:vm|spirv)\.module|llvm\.func)\b"
)


def with_standing(pair: Pair, pairs: Sequence[Pair], materials: Materials) -> Pair:
    if pair.command.is_explicit:
        return pair
    input, command = pair.input, pair.command
    as_dump = list(_as_a_dump(pair, materials))
    of_input = max((_NO_DOUBT, *as_dump, *_of_input(pair, pairs, materials)))
    standing, why = max((of_input, *_of_command(pair, pairs)))
    said = [_called(input, materials)] * (input.claim is Claim.FAILS and input.passage.by_reporter)
    is_a_step = command.tool == "iree-opt" or any(flag.startswith("--compile-to") for flag in command.flags)
    if command.claim is Claim.FAILS and command.passage.by_reporter and not is_a_step:
        said.append(note("the command with {}", " ".join(command.flags)[:200] or "no flags"))
    return replace(
        pair,
        standing=standing,
        input_standing=of_input[0],
        doubt=note(why) if why else None,
        is_excerpt=bool(as_dump) or input.is_dump or input.is_dispatch_body or not input.passage.by_reporter,
        said_to_fail=tuple(said) if standing <= Standing.SHOWN else (),
    )


def _as_a_dump(pair: Pair, materials: Materials) -> Iterator[Doubt]:
    input = pair.input
    if input.is_dispatch_body and pair.command.tool != "iree-opt":
        yield Standing.GUESSED, "it is the body of a dispatch, not an input"
    others = [one for one in materials.inputs if one is not input and one.passage.by_reporter and one.is_whole]
    lead = "" if input.is_linked else "".join(clauses(input.passage.before)[-1:])
    is_also = input.claim is Claim.FAILS and words("too").search(lead) is not None
    is_in_a_log = any(pasted.passage is input.passage for pasted in materials.report.pasted)
    if input.is_cut and others and (is_in_a_log or any(_is_part_of(input, other) for other in others)):
        yield Standing.GUESSED, "it is quoted from another input"
    if input.is_wrapped and any(failure.error for failure in materials.report.failures) and not is_also:
        yield Standing.GUESSED, "it is a few operations without their surroundings"
    if pair.command.input_name in input.names:
        return
    # The dump before a pass is just what iree-opt takes to run that pass.
    is_for_opt = pair.command.tool == "iree-opt" and pair.command.passage.by_reporter and not input.passage.file
    if input.is_dump and not (is_for_opt and not others and not is_in_a_log):
        yield Standing.GUESSED, "it is a dump from the middle of a compile"
    if not others or is_also:
        return
    is_lowered = _LOWERED.search(input.head) and not all(_LOWERED.search(other.head) for other in others)
    if words("a_dump").search(lead) or (is_lowered and input.claim is not Claim.FAILS):
        yield Standing.ASIDE, "it is shown as what the compiler made of another input"
    if input.is_wrapped or (input.is_cut and input.claim is not Claim.FAILS):
        yield Standing.ASIDE, "it is an excerpt, shown beside a whole input"


def _of_input(pair: Pair, pairs: Sequence[Pair], materials: Materials) -> Iterator[Doubt]:
    input, command, failures = pair.input, pair.command, materials.report.failures
    if input.claim is Claim.WORKS:
        yield Standing.WORKING, "the issue shows this input as one that works"
    after = clauses(f"{input.passage.after}\n\n{command.passage.after}")
    if any(words("an_edit").search(clause) and claim_in(clause) is Claim.FAILS for clause in after):
        yield Standing.WORKING, "the issue says that it fails only after a change"
    # Where the reporter gives no input, one that someone else says fails stands in.
    stands_in = input.claim is Claim.FAILS and failures and not any(o.passage.by_reporter for o in materials.inputs)
    if not input.passage.by_reporter and not stands_in:
        yield Standing.ASIDE, "it is not the reporter's"
    if failures and not (command.input_name in input.names or input.is_linked or input.claim is Claim.FAILS):
        quoted = [operation_in(failure.source_line).encode() for failure in failures]
        if not any(name in input.file.content for name in quoted):
            yield Standing.SHOWN, "it lacks the operation that the error quotes"
        if any(other.input is not input for other in pairs) and not command.passage.place and not pair.reasons:
            yield Standing.SHOWN, "nothing says that it is the one that fails"


def _of_command(pair: Pair, pairs: Sequence[Pair]) -> Iterator[Doubt]:
    command = pair.command
    if command.is_guess:
        yield Standing.GUESSED, "its command is put together from flags that the issue names"
    if command.claim is Claim.WORKS:
        yield Standing.WORKING, "the issue shows this command as one that works"
    is_outdone = any(other.input is pair.input and other.score > pair.score + 0.1 for other in pairs)
    belongs_elsewhere = any(other.command is command and other.score > pair.score for other in pairs)
    is_the_reporters = bool(command.passage.place) and command.passage.by_reporter
    if is_outdone and (belongs_elsewhere or not is_the_reporters):
        is_a_maintainers = command.passage.by_member and not belongs_elsewhere
        yield Standing.ASIDE if is_a_maintainers else Standing.GUESSED, "another command fits this input better"


def _is_part_of(excerpt: Input, whole: Input) -> bool:
    lines = [line for line in map(bytes.strip, excerpt.head.split(b"\n")[:50]) if len(line) > 20]
    return 2 * sum(line in whole.file.content for line in lines) > len(lines)


def _called(input: Input, materials: Materials) -> Note:
    if input.names or input.is_linked:
        return note("{}", input.file.name)
    inline = [one for one in materials.inputs if not one.is_linked]
    return note(f"IR block {inline.index(input) + 1}" if len(inline) > 1 else "the IR")
