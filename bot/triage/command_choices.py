"""The commands worth trying: those of the issue made whole, and ones put together from what it says."""

from collections.abc import Iterator
from dataclasses import replace

from bot.builds.flag_translation import spellings
from bot.builds.flags import split_flag, value_of
from bot.diagnosis.phrases import backend_in
from bot.model.reproducer import NO_COMMAND
from bot.report.compile_commands import CompileCommand, read_arguments
from bot.report.passages import Passage
from bot.report.prose import Claim, claim_about
from bot.report.report import Report
from bot.report.shell_words import read_command
from bot.report.variations import Variation
from bot.triage.completion import CPU, FEATURES, TRIPLE, names_a_target, retargeted

MAX_PRELUDE = 4


def candidate_commands(report: Report) -> list[CompileCommand]:
    written = [_resumed(_with_response_files(command, report), report) for command in report.commands]
    commands = _chained([command for command in written if command.tool != "iree-import-onnx"], report)
    if explicit := [command for command in commands if command.is_explicit]:
        return [command for command in explicit if command.passage.place == explicit[-1].passage.place]
    loose = [(passage, flags) for passage, flags in report.loose_flags if not _is_response_file(passage, report)]
    return [*(_with_loose_target(command, loose) for command in commands), *_from_loose_flags(commands, loose)]


def varied(command: CompileCommand, variation: Variation) -> CompileCommand:
    """The command as a sentence changes it."""
    flags, backend = command.flags, variation.backend or backend_in(variation.flags)
    if variation.is_removal:
        names = {name for flag in variation.flags for name in spellings(split_flag(flag)[0])}
        return replace(command, flags=tuple(flag for flag in flags if split_flag(flag)[0] not in names))
    if backend and backend != backend_in(flags):
        flags = retargeted(flags, backend)[: -1 if names_a_target(variation.flags) else None]
    elif (triple := value_of(variation.flags, TRIPLE)) and variation.backend:
        if (value_of(flags, TRIPLE) or "x86_64").startswith(triple.partition("-")[0]):
            return command
        flags = tuple(flag for flag in flags if split_flag(flag)[0] not in (CPU, FEATURES))
    return replace(command, flags=_merged(flags, variation.flags))


def _with_response_files(command: CompileCommand, report: Report) -> CompileCommand:
    """`@file` is read from the issue, and never passed on: the compiler would read it from this machine."""
    flags, missing = list(command.flags), []
    for name in command.response_files:
        passage = next((passage for passage in report.passages if _holds(passage, name)), None)
        if passage is None:
            missing.append(f"@{name}")
            continue
        lines = (line for line in passage.text.split("\n") if line.lstrip().startswith(("-", '"-', "'-")))
        flags += read_arguments(read_command("tool " + " ".join(lines), {}).words[1:]).flags
    return replace(command, flags=tuple(flags), unreadable=(*command.unreadable, *missing))


def _holds(passage: Passage, name: str) -> bool:
    around = passage.before[-200:], passage.text[:200].partition("\n-")[0]
    named = name in (passage.file, passage.file.removesuffix(".txt")) or any(name in text for text in around)
    return named and passage.is_code and ("\n-" in f"\n{passage.text}")


def _is_response_file(passage: Passage, report: Report) -> bool:
    return any(_holds(passage, name) for command in report.commands for name in command.response_files)


def _resumed(command: CompileCommand, report: Report) -> CompileCommand:
    """A compile in two steps, --compile-to and then --compile-from, as one that starts from the first input."""
    supplied = {snippet.name for snippet in report.snippets}
    if command.tool != "iree-compile" or command.input_name in ("", *supplied):
        return command
    for first in report.commands:
        stops = any(flag.startswith("--compile-to") for flag in first.flags)
        if stops and first.position < command.position and first.output_name == command.input_name:
            flags = [f for f in (*first.flags, *command.flags) if not f.startswith(("--compile-to", "--compile-from"))]
            return replace(command, flags=tuple(dict.fromkeys(flags)), input_name=first.input_name)
    return command


def _chained(commands: list[CompileCommand], report: Report) -> list[CompileCommand]:
    """An iree-opt step that feeds the next command, by pipe or by file, becomes the prelude of that command."""
    supplied = {snippet.name for snippet in report.snippets} | {link.name for link in report.links}
    chained: list[CompileCommand] = []
    for command in commands:
        feeds = (s for s in reversed(chained) if s.tool == "iree-opt" and s.output_name == command.input_name != "")
        step = next(feeds, None)
        if step is None or command.input_name in supplied or len(step.prelude) >= MAX_PRELUDE:
            chained.append(command)
            continue
        chained.remove(step)
        prelude, unreadable = (*step.prelude, step.flags), (*step.unreadable, *command.unreadable)
        chained.append(replace(command, input_name=step.input_name, prelude=prelude, unreadable=unreadable))
    return chained


def _with_loose_target(command: CompileCommand, loose: list[tuple[Passage, tuple[str, ...]]]) -> CompileCommand:
    if command.tool != "iree-compile" or command.is_explicit or names_a_target(command.flags):
        return command
    flags = next((flags for _, flags in loose if names_a_target(flags)), ())
    if not flags and not command.flags and loose:
        flags = loose[0][1]
    return replace(command, flags=_merged(flags, command.flags))


def _from_loose_flags(
    commands: list[CompileCommand], loose: list[tuple[Passage, tuple[str, ...]]]
) -> Iterator[CompileCommand]:
    """Flags in sentences are the whole command, or what has to be added to the one that is written out."""
    compiles = [command for command in commands if command.tool == "iree-compile" and command.passage.by_reporter]
    if compiles:
        for _, flags in loose[:2]:
            if (merged := _merged(compiles[0].flags, flags)) != compiles[0].flags:
                yield replace(compiles[0], flags=merged, is_guess=True)
        return
    if loose:
        passage, first = next((entry for entry in loose if names_a_target(entry[1])), loose[0])
        everything = _merged(tuple(flag for _, flags in loose for flag in flags), first)
        claim = claim_about(passage.before) if passage.is_code else Claim.NOTHING
        yield replace(NO_COMMAND, flags=first, passage=passage, claim=claim)
        # Any one of the flags may be the workaround, so the compiler is also tried without each.
        optional = [flag for flag in everything if not names_a_target([flag]) and "target" not in flag]
        for flags in (everything, *(tuple(f for f in everything if f != left) for left in optional[:3])):
            yield replace(NO_COMMAND, flags=flags, passage=passage, is_guess=True)


def _merged(base: tuple[str, ...], overrides: tuple[str, ...]) -> tuple[str, ...]:
    replaced = {name for flag in overrides if flag not in base for name in spellings(split_flag(flag)[0])}
    return tuple(dict.fromkeys((*(flag for flag in base if split_flag(flag)[0] not in replaced), *overrides)))
