"""The commands worth trying: those of the issue made whole, and ones put together from what it says."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.builds.flag_translation import spellings
from bot.diagnosis.phrases import backend_in
from bot.flag import Flags
from bot.model.reproducer import NO_COMMAND
from bot.report.compile_commands import CompileCommand, read_arguments
from bot.report.passages import Passage
from bot.report.prose import Claim, claim_about
from bot.report.report import Report
from bot.report.shell_words import read_command
from bot.report.variations import Variation
from bot.triage.planning.completion import CPU, FEATURES, TRIPLE, names_a_target, retargeted

MAX_PRELUDE = 4  # iree-opt steps before one command
MAX_LEFT_OUT = 3  # loose flags without which the compile is also tried

# Flags that stand in the issue without a command, by the passage that has them.
LooseFlags = Sequence[tuple[Passage, tuple[str, ...]]]


def candidate_commands(report: Report) -> list[CompileCommand]:
    """The commands to pair with inputs. Those set with `/triage command` replace all others."""
    written = [_as_one_compile(_with_response_files(command, report), report) for command in report.commands]
    commands = _chained([command for command in written if command.tool != "iree-import-onnx"], report)
    if explicit := [command for command in commands if command.is_explicit]:
        latest = (command for command in explicit if command.passage.place == explicit[-1].passage.place)
        # One that is a code block of its own is in no IR, and so is meant for whatever input there is.
        return [replace(command, is_in_ir=False) if _stands_alone(command) else command for command in latest]
    loose = [(passage, flags) for passage, flags in report.loose_flags if not _is_response_file(passage, report)]
    return [*(_with_loose_target(command, loose) for command in commands), *_from_loose_flags(commands, loose)]


def varied(command: CompileCommand, variation: Variation) -> CompileCommand:
    """The command as a sentence changes it."""
    flags, backend = Flags(command.flags), variation.backend or backend_in(variation.flags)
    if variation.is_removal:
        return replace(command, flags=flags.without(*_all_spellings(variation.flags)))

    triple = Flags(variation.flags).value(TRIPLE)
    if backend and backend != backend_in(flags):
        *others, picking_the_backend = retargeted(flags, backend)
        flags = Flags(others if names_a_target(variation.flags) else [*others, picking_the_backend])
    elif triple and variation.backend:
        architecture = triple.partition("-")[0]
        if (flags.value(TRIPLE) or "x86_64").startswith(architecture):
            return command
        flags = flags.without(CPU, FEATURES)  # they were for the other architecture
    return replace(command, flags=_merged(flags, variation.flags))


def block_of_flags(name: str, report: Report) -> Passage | None:
    """The passage that holds a file of flags, if the issue pastes or links one of that name."""
    return next((passage for passage in report.passages if _holds_the_file(passage, name)), None)


def _stands_alone(command: CompileCommand) -> bool:
    return not command.passage.file and "\n" not in command.passage.text.strip()


def _with_response_files(command: CompileCommand, report: Report) -> CompileCommand:
    """The command with the flags of each `@file` from the issue. The compiler would read it from this machine."""
    flags, missing = list(command.flags), []
    for name in command.response_files:
        passage = block_of_flags(name, report)
        if passage is None:
            missing.append(f"@{name}")
            continue
        lines = [line for line in passage.text.split("\n") if line.lstrip().startswith(("-", '"-', "'-"))]
        flags += read_arguments(read_command("tool " + " ".join(lines), {}).words[1:]).flags
    return replace(command, flags=tuple(flags), unreadable=(*command.unreadable, *missing))


def _holds_the_file(passage: Passage, name: str) -> bool:
    """Whether a passage is a block of flags that is attached, introduced or headed under that name."""
    if not passage.is_code or "\n-" not in f"\n{passage.text}":
        return False
    heading = passage.text[:200].partition("\n-")[0]
    return name in (passage.file, passage.file.removesuffix(".txt")) or name in passage.before[-200:] or name in heading


def _is_response_file(passage: Passage, report: Report) -> bool:
    return any(_holds_the_file(passage, name) for command in report.commands for name in command.response_files)


def _as_one_compile(command: CompileCommand, report: Report) -> CompileCommand:
    """A compile in two steps, --compile-to and then --compile-from, as one that starts from the first input."""
    supplied = {snippet.name for snippet in report.snippets}
    if command.tool != "iree-compile" or command.input_name in ("", *supplied):
        return command
    for first in report.commands:
        writes_its_input = first.position < command.position and first.output_name == command.input_name
        if writes_its_input and Flags(first.flags).has("compile-to"):
            flags = Flags(first.flags).extended_by(command.flags).without("compile-to", "compile-from")
            return replace(command, flags=flags, input_name=first.input_name)
    return command


def _chained(commands: list[CompileCommand], report: Report) -> list[CompileCommand]:
    """The commands, with each iree-opt step that feeds a later one, by pipe or by file, made that one's prelude."""
    supplied = {snippet.name for snippet in report.snippets} | {link.name for link in report.links}
    chained: list[CompileCommand] = []
    writers: dict[str, CompileCommand] = {}  # the latest step that wrote each file
    for command in commands:
        step = writers.get(command.input_name)
        if step and command.input_name not in supplied and len(step.prelude) < MAX_PRELUDE:
            chained = [other for other in chained if other is not step]
            command = _after_the_step(command, step)
        chained.append(command)
        if command.tool == "iree-opt" and command.output_name:
            writers[command.output_name] = command
    return chained


def _after_the_step(command: CompileCommand, step: CompileCommand) -> CompileCommand:
    """The command, starting from the step's input. What could not be read of the step is now missing from it too."""
    return replace(
        command,
        input_name=step.input_name,
        prelude=(*step.prelude, step.flags),
        unreadable=(*step.unreadable, *command.unreadable),
        unread=(*step.unread, *command.unread),
        has_a_gap=step.has_a_gap or command.has_a_gap,
        is_cut=step.is_cut or command.is_cut,
    )


def _with_loose_target(command: CompileCommand, loose: LooseFlags) -> CompileCommand:
    """A compile that picks no back end, with the flags that stand elsewhere in the issue and do."""
    if command.tool != "iree-compile" or command.is_explicit or names_a_target(command.flags):
        return command
    flags = next((flags for _, flags in loose if names_a_target(flags)), ())
    merged = _merged(flags, command.flags)
    return replace(command, flags=merged, borrowed=tuple(flag for flag in merged if flag not in command.flags))


def _from_loose_flags(commands: list[CompileCommand], loose: LooseFlags) -> Iterator[CompileCommand]:
    """Commands from flags in sentences, which are added to the one that is written out, or else are all of it."""
    compiles = [command for command in commands if command.tool == "iree-compile" and command.passage.by_reporter]
    if compiles:
        for _, flags in loose[:2]:
            if (merged := _merged(compiles[0].flags, flags)) != compiles[0].flags:
                yield replace(compiles[0], flags=merged, is_guess=True)
        return
    if not loose:
        return

    passage, main = next(((passage, flags) for passage, flags in loose if names_a_target(flags)), loose[0])
    claim = claim_about(passage.before) if passage.is_code else Claim.NOTHING
    yield replace(NO_COMMAND, flags=main, passage=passage, claim=claim)

    everything = _merged(list(dict.fromkeys(flag for _, flags in loose for flag in flags)), main)
    guess = replace(NO_COMMAND, flags=everything, passage=passage, is_guess=True)
    yield guess
    # Any one of the flags may be the workaround, so the compiler is also tried without each.
    optional = [flag for flag in everything if not names_a_target([flag]) and "target" not in flag]
    for left_out in optional[:MAX_LEFT_OUT]:
        yield replace(guess, flags=tuple(flag for flag in everything if flag != left_out))


def _merged(base: Sequence[str], overrides: Sequence[str]) -> Flags:
    """Both sets of flags. An override replaces another value of its flag, under any spelling."""
    replaced = _all_spellings([flag for flag in overrides if flag not in base])
    return Flags(base).without(*replaced).extended_by(overrides)


def _all_spellings(flags: Sequence[str]) -> set[str]:
    return {spelling for name in Flags(flags).names for spelling in spellings(name)}
