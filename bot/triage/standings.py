"""A pair of an input and a command: how much it counts, and the further pairs that sentences describe."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.builds.flag_translation import spellings
from bot.builds.flags import split_flag
from bot.diagnosis.compiler_log import operation_in
from bot.diagnosis.phrases import GPUS, backend_in
from bot.model.reproducer import Standing
from bot.note import Note, note
from bot.report.compile_commands import Command, is_known_flag
from bot.report.prose import Claim, claim_in, clauses, words
from bot.report.report import Report
from bot.report.variations import ANY_GPU, Variation
from bot.triage.command_choices import varied
from bot.triage.completion import holds_its_target, is_executable
from bot.triage.inputs import Input, Materials

Doubt = tuple[Standing, str]

_NO_DOUBT = (Standing.PRESENTED, "")
_LOWERED = re.compile(
    rb"\b(?:(?:hal|stream|flow)\.executable|stream\.(?:async|cmd|resource)|(?:vm|spirv)\.module|llvm\.func)\b"
)


@dataclass(frozen=True)
class Pair:
    """An input and a command as the issue has them, before they are made runnable."""

    input: Input
    command: Command
    score: float
    reasons: tuple[str, ...]
    standing: Standing = Standing.PRESENTED
    input_standing: Standing = Standing.PRESENTED  # what it would be with the right command
    doubt: Note | None = None
    is_excerpt: bool = False
    said_to_fail: tuple[Note, ...] = ()
    changes: tuple[Note, ...] = ()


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


def varied_in_prose(pairs: Sequence[Pair], report: Report) -> list[Pair]:
    """`pairs` has the best first."""
    compiles = [pair for pair in pairs if pair.command.tool == "iree-compile" and pair.standing < Standing.GUESSED]
    inputs = [pair for pair in compiles if pair.input_standing <= Standing.SHOWN] or compiles[:1]
    return [pair for variation in report.variations for pair in _varied(variation, inputs, report)] if inputs else []


def to_the_end(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """People stop a compile early to show its failure, and need the whole of it to work."""
    for pair in pairs:
        flags = tuple(flag for flag in pair.command.flags if not flag.startswith("--compile-to"))
        if pair.standing is Standing.PRESENTED and flags != pair.command.flags and not pair.input.is_dump:
            yield replace(
                pair,
                command=replace(pair.command, flags=flags),
                standing=Standing.WORKING,
                doubt=note("the issue's command stops earlier"),
                said_to_fail=(),
                changes=(*pair.changes, note("Left out {}, to run the whole compile.", "--compile-to")),
            )


def _varied(variation: Variation, pairs: Sequence[Pair], report: Report) -> Iterator[Pair]:
    clause = variation.clause
    introduced = [pair for pair in pairs if clause.introduces and pair.input.position[0] == clause.order + 1]
    earlier = [p for p in pairs if p.input.position[0] <= clause.order and p.input_standing is Standing.PRESENTED]
    base = introduced[0] if introduced else max(earlier, key=lambda pair: pair.input.position, default=pairs[0])
    # A flag without a value that no release knows is the name of a pass, and --compile-to only ends a compile early.
    flags = (f for f in variation.flags if ("=" in f or is_known_flag(f)) and not f.startswith("--compile-to"))
    variation = replace(variation, flags=tuple(flags))
    is_fixed_target = holds_its_target(base.input.file) or is_executable(base.input.file)
    if not variation.name or (variation.backend and is_fixed_target):
        return
    written = [command.flags for command in ([base.command] if introduced else report.commands)]
    if not variation.is_removal and any(_has(flags, variation) for flags in (*written, base.command.flags)):
        return
    is_any_gpu = variation.backend == ANY_GPU
    standing = Standing.ASIDE if is_any_gpu else _standing(variation)
    wording = "the compile without {}" if variation.is_removal else "the compile with {}" if variation.flags else "{}"
    for one in [replace(variation, backend=gpu) for gpu in GPUS] if is_any_gpu else [variation]:
        command = varied(base.command, one)
        how = "Left out {}" if one.is_removal else "Used {}"
        if command.flags != base.command.flags:
            yield replace(
                base,
                command=command,
                standing=max(standing, base.input_standing),
                doubt=None if standing is Standing.PRESENTED else note("a sentence only names {}", one.name),
                said_to_fail=(note(wording, variation.name),) * (variation.claim is Claim.FAILS),
                changes=(note(f"{how}, as a sentence of the issue says.", one.name),),
            )


def is_spoken_of(flags: Sequence[str], variation: Variation) -> bool:
    return bool(variation.name) and _has(flags, variation) != variation.is_removal


def _has(flags: Sequence[str], variation: Variation) -> bool:
    """Whether a written command is what the sentence speaks of."""
    if not variation.flags:
        backend = backend_in(flags)
        return backend == variation.backend or (variation.backend == ANY_GPU and backend in (*GPUS, "metal-spirv"))
    given = {(name, value) for flag, value in map(split_flag, flags) for name in spellings(flag)}
    names = {name for name, _ in given}
    return all(part in given or (part[1] is None and part[0] in names) for part in map(split_flag, variation.flags))


def _standing(variation: Variation) -> Standing:
    if variation.claim is Claim.FAILS:
        return Standing.PRESENTED
    if not variation.clause.passage.by_reporter:
        return Standing.ASIDE
    # If what we take to be said to work fails, then we misread it or it has broken since.
    return Standing.SHOWN if variation.claim is Claim.NOTHING else Standing.WORKING
