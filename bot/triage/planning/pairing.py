"""Pairs each input with the commands that may be meant for it, and adds the pairs that sentences describe."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.builds.flag_translation import spellings
from bot.diagnosis.phrases import GPUS, backend_in
from bot.flag import Flags
from bot.model.reproducer import NO_COMMAND, Input, Provenance, Role
from bot.note import Note, note
from bot.report.compile_commands import CompileCommand, is_known_flag
from bot.report.prose import Claim, base_name
from bot.report.report import Report
from bot.report.variations import ANY_GPU, Variation
from bot.triage.materials.inputs import Materials
from bot.triage.planning.command_choices import varied
from bot.triage.planning.completion import holds_its_target, is_crash_reproducer, is_executable

MAX_INPUTS = 40


class _Hint(NamedTuple):
    """Something that makes a pair more or less likely to be the one that fails. Scores only order the runs."""

    holds: bool
    weight: float
    reason: str = ""  # in words, where it is worth giving


def scored_pairs(commands: Sequence[CompileCommand], materials: Materials) -> list[Provenance]:
    """Each of the likeliest inputs with each command that may be meant for it."""
    hints = {input: _hints_from_the_input(input, materials.report) for input in materials.inputs}
    pairs = []
    for input in sorted(hints, key=lambda input: -_score(hints[input]))[:MAX_INPUTS]:
        for command in _commands_for(input, commands):
            all_hints = hints[input] + _hints_from_the_command(command, input, materials)
            reasons = tuple(hint.reason for hint in all_hints if hint.holds and hint.reason)
            pairs.append(Provenance(input, command, _score(all_hints), reasons))
    return pairs


def varied_in_prose(pairs: Sequence[Provenance], report: Report) -> list[Provenance]:
    """The pairs that sentences such as "it also fails for vulkan" describe. `pairs` has the best first."""
    compiles = [pair for pair in pairs if pair.command.tool == "iree-compile" and pair.role.is_in_the_issue]
    bases = [pair for pair in compiles if pair.input_role <= Role.SHOWN] or compiles[:1]
    if not bases:
        return []
    return [pair for variation in report.variations for pair in _varied(variation, bases, report)]


def whole_compiles(pairs: Sequence[Provenance]) -> list[Provenance]:
    """The failing pairs without --compile-to. People stop a compile early to show its failure, and need all of it."""
    whole = []
    for pair in pairs:
        flags = Flags(pair.command.flags)
        if pair.role is Role.SAID_TO_FAIL and flags.has("compile-to") and not (pair.input.is_dump or pair.printed):
            whole.append(
                replace(
                    pair,
                    command=replace(pair.command, flags=flags.without("compile-to")),
                    role=Role.SAID_TO_WORK,
                    doubt=note("the issue's command stops earlier"),
                    said_to_fail=(),
                    changes=(*pair.changes, note("Left out {}, to run the whole compile.", "--compile-to")),
                )
            )
    return whole


def is_spoken_of(flags: Sequence[str], variation: Variation) -> bool:
    """Whether a sentence is about the command with these flags."""
    return bool(variation.name) and _has(flags, variation) != variation.is_removal


def _score(hints: Sequence[_Hint]) -> float:
    return sum(hint.weight for hint in hints if hint.holds)


def _commands_for(input: Input, commands: Sequence[CompileCommand]) -> list[CompileCommand]:
    """The issue's commands but those written in other IR. If none fits, the input's own form says how to run it."""
    own = [command for command in commands if _is_written_in(command, input) or not command.is_in_ir]
    if any(command.is_explicit for command in commands):
        return own
    if is_crash_reproducer(input.file) and not any(command.tool == "iree-opt" for command in own):
        return [*own, replace(NO_COMMAND, tool="iree-opt")]
    if is_executable(input.file) and not any(map(_starts_at_an_executable, own)):
        return [*own, replace(NO_COMMAND, flags=("--compile-mode=hal-executable",))]
    theirs = [command for command in own if command.passage.by_reporter and not command.is_guess]
    if not any(command.tool == "iree-compile" and command.claim is not Claim.WORKS for command in theirs):
        return [*own, NO_COMMAND]
    return own


def _hints_from_the_input(input: Input, report: Report) -> list[_Hint]:
    quoted_lines = {failure.source_line[:120].encode() for failure in report.failures if len(failure.source_line) > 15}
    failing_files = {base_name(failure.file) for failure in report.failures}
    return [
        _Hint(any(line in input.file.content for line in quoted_lines), 4, "it holds the line that the error quotes"),
        _Hint(bool(failing_files & input.names), 3, "the error names this file"),
        _Hint(input.claim is Claim.FAILS, 2, "the issue says that it fails"),
        _Hint(input.claim is Claim.WORKS, -6),
        _Hint(input.passage.by_reporter, 3),
        _Hint(input.is_dump, -5),
        _Hint(input.is_dispatch_body, -5),
        _Hint(not input.is_whole, -2),
    ]


def _hints_from_the_command(command: CompileCommand, input: Input, materials: Materials) -> list[_Hint]:
    report = materials.report
    names = {command.input_name, _imported_from(command, report)}
    names_this_input = bool(names & input.names)
    error_names_its_input = any(base_name(failure.file) == command.input_name != "" for failure in report.failures)
    fits = b"hal.executable" in input.head if _starts_at_an_executable(command) else not is_executable(input.file)
    distance: float = abs(command.position[0] - input.position[0])
    if command.position < input.position:
        distance += 0.5  # a command more often follows its input
    return [
        _Hint(_is_written_in(command, input), 8, "the command is written in the input"),
        _Hint(names_this_input, 6, "the command names this file"),
        _Hint(not names_this_input and any(names & other.names for other in materials.inputs), -6),
        _Hint(_is_followed_by_an_error(command, report), 2, "the error follows the command"),
        _Hint(error_names_its_input, 2),
        _Hint(command.claim is Claim.FAILS, 1),
        _Hint(command.claim is Claim.WORKS, -5),
        _Hint(command.passage.by_reporter, 3),
        _Hint(command.is_guess, -6),
        _Hint(not command.passage.place, -4),
        _Hint(command.tool == "iree-compile" and not fits, -4),
        _Hint(True, 1 / (1 + distance)),
    ]


def _imported_from(command: CompileCommand, report: Report) -> str:
    """The ONNX model that the command's input was imported from, or else that input's own name."""
    for step in report.commands:
        if step.tool == "iree-import-onnx" and step.output_name == command.input_name:
            return step.input_name
    return command.input_name


def _is_written_in(command: CompileCommand, input: Input) -> bool:
    if input.is_linked:
        return command.passage.file == input.file.name
    return command.passage is input.passage and command.is_in_ir


def _is_followed_by_an_error(command: CompileCommand, report: Report) -> bool:
    """Whether an error is pasted within three passages of the command, and before the next one."""
    later_commands = [other.position for other in report.commands if other.position > command.position]
    end = min([(command.position[0] + 3, 0), *later_commands])
    return bool(command.passage.place) and any(command.position <= pasted.position <= end for pasted in report.pasted)


def _starts_at_an_executable(command: CompileCommand) -> bool:
    return any(flag.startswith(("--compile-mode=hal", "--compile-from=exec")) for flag in command.flags)


def _varied(variation: Variation, pairs: Sequence[Provenance], report: Report) -> Iterator[Provenance]:
    """The pairs that one sentence describes, unless a command of the issue already is what it speaks of."""
    clause = variation.clause
    introduced = [pair for pair in pairs if clause.introduces and pair.input.position[0] == clause.order + 1]
    above = [pair for pair in pairs if pair.input.position[0] <= clause.order and pair.input_role is Role.SAID_TO_FAIL]
    base = introduced[0] if introduced else max(above, key=lambda pair: pair.input.position, default=pairs[0])

    # A flag without a value that no release knows is the name of a pass, and --compile-to only ends a compile early.
    flags = Flags(flag for flag in variation.flags if "=" in flag or is_known_flag(flag)).without("compile-to")
    variation = replace(variation, flags=flags)
    has_a_fixed_target = holds_its_target(base.input.file) or is_executable(base.input.file)
    if not variation.name or (variation.backend and has_a_fixed_target):
        return
    written = [base.command] if introduced else [base.command, *report.commands]
    if not variation.is_removal and any(_has(command.flags, variation) for command in written):
        return

    role = _role_of(variation)
    of_the_input = None if base.input_role is Role.SAID_TO_FAIL else base.doubt
    said_to_fail = (_as_a_phrase(variation),) if variation.claim is Claim.FAILS else ()
    configurations = [replace(variation, backend=gpu) for gpu in GPUS] if variation.backend == ANY_GPU else [variation]
    for configuration in configurations:
        command = varied(base.command, configuration)
        if command.flags == base.command.flags:
            continue
        verb = "Left out" if configuration.is_removal else "Used"
        yield replace(
            base,
            command=command,
            role=max(role, base.input_role),
            doubt=of_the_input if role is Role.SAID_TO_FAIL else note("a sentence only names {}", configuration.name),
            said_to_fail=said_to_fail,
            changes=(note(f"{verb} {{}}, as a sentence of the issue says.", configuration.name),),
        )


def _as_a_phrase(variation: Variation) -> Note:
    if variation.is_removal:
        return note("the compile without {}", variation.name)
    if variation.flags:
        return note("the compile with {}", variation.name)
    return note("{}", variation.name)


def _has(flags: Sequence[str], variation: Variation) -> bool:
    """Whether a command has the back end or all the flags that a sentence names, under any of their spellings."""
    if not variation.flags:
        backend = backend_in(flags)
        return backend == variation.backend or (variation.backend == ANY_GPU and backend in (*GPUS, "metal-spirv"))
    given = {(name, flag.value) for flag in Flags(flags) for name in spellings(flag.name)}
    names = {name for name, _ in given}
    return all(
        flag.name in names if flag.value is None else (flag.name, flag.value) in given
        for flag in Flags(variation.flags)
    )


def _role_of(variation: Variation) -> Role:
    if variation.backend == ANY_GPU:
        return Role.MENTIONED
    if variation.claim is Claim.FAILS:
        return Role.SAID_TO_FAIL
    if not variation.clause.passage.by_reporter:
        return Role.MENTIONED
    # If what we take to be said to work fails, then we misread it or it has broken since.
    return Role.SHOWN if variation.claim is Claim.NOTHING else Role.SAID_TO_WORK
