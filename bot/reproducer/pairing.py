"""Pairs inputs with commands by file name, position and wording. It only sets the order: the compiler decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.compiler.files import File
from bot.compiler.flags import is_a, split_flag
from bot.diagnosis.log import operation_in
from bot.note import Note, note
from bot.report.command import Command
from bot.report.report import Report
from bot.report.wording import Claim, base_name, claim_in, clauses, words
from bot.reproducer.assembly import assemble
from bot.reproducer.commands import NO_COMMAND, candidate_commands, on_backends_in_prose
from bot.reproducer.completion import is_crash_reproducer, is_executable
from bot.reproducer.inputs import Input, Materials
from bot.reproducer.reproducer import Reproducer

MAX_INPUTS = 40
MAX_REPRODUCERS = 10

Evidence = list[tuple[float, str]]  # a weight, and the reason in words where one is worth giving


@dataclass(frozen=True)
class Pair:
    input: Input
    command: Command
    score: float
    reasons: tuple[str, ...]


def pair_up(materials: Materials, extra_flags: Sequence[str] = ()) -> list[Reproducer]:
    """The likeliest reproducers, best first, and the doubtful ones last."""
    report = materials.report
    commands = candidate_commands(report)
    scored = sorted(
        ((one, _for_input(one, report)) for one in materials.inputs), key=lambda s: -sum(w for w, _ in s[1])
    )
    pairs = [
        _pair(one, command, evidence, materials)
        for one, evidence in scored[:MAX_INPUTS]
        for command in _commands_for(one, commands)
    ]
    doubts = [(pair, _doubt(pair, pairs, report)) for pair in sorted(pairs, key=lambda pair: -pair.score)]
    found: dict[object, Reproducer] = {}
    ranked = sorted(doubts, key=lambda entry: entry[1] is not None)
    for pair, doubt in ranked:
        reproducer = assemble(pair.command, _named(pair), materials, extra_flags)
        reproducer = replace(
            reproducer, source=_source(pair), doubt=doubt, is_cut=pair.input.is_cut, is_excerpt=_is_excerpt(pair.input)
        )
        found.setdefault((reproducer.tool, frozenset(reproducer.flags), pair.input.file.digest), reproducer)
        if len(found) == MAX_REPRODUCERS:
            break
    return [*found.values(), *(_with_dumps(pair, materials, extra_flags) for pair, _ in ranked[:1] if _dumps(pair))]


def _dumps(pair: Pair) -> bool:
    return any(is_a("dumps", split_flag(flag)[0]) for flag in pair.command.flags)


def _with_dumps(pair: Pair, materials: Materials, extra_flags: Sequence[str]) -> Reproducer:
    reproducer = assemble(pair.command, _named(pair), materials, extra_flags, with_dumps=True)
    return replace(
        reproducer,
        source=_source(pair),
        doubt=note("it only adds the command's dump flags"),
        is_excerpt=_is_excerpt(pair.input),
    )


def _commands_for(input: Input, commands: Sequence[Command]) -> Iterator[Command]:
    own = [command for command in commands if _is_inside(command, input) or not command.is_in_ir]
    yield from own
    if any(command.is_explicit for command in commands):
        return
    for command in [command for command in own if command.passage.by_reporter][:1]:
        # A sentence that introduces the input gives its back end; one after the command is only worth a try.
        yield from on_backends_in_prose(command, input.passage.before * (input.position > command.position))
        yield from (replace(c, claim=Claim.WORKS) for c in on_backends_in_prose(command, command.passage.after))
    # Without a command that fits, the input's own form says how to run it.
    if is_crash_reproducer(input.file) and not any(command.tool == "iree-opt" for command in own):
        yield replace(NO_COMMAND, tool="iree-opt")
    elif is_executable(input.file) and not any(_starts_late(command) for command in own):
        yield replace(NO_COMMAND, flags=("--compile-mode=hal-executable",))
    elif not any(c.tool == "iree-compile" and c.passage.by_reporter and c.claim is not Claim.WORKS for c in own):
        yield NO_COMMAND


def _for_input(input: Input, report: Report) -> Evidence:
    quoted = {failure.source_line[:120].encode() for failure in report.failures if len(failure.source_line) > 15}
    files = {base_name(failure.file) for failure in report.failures}
    return [
        (4 * any(line in input.file.content for line in quoted), "it holds the line that the error quotes"),
        (3 * bool(files & input.names), "the error names this file"),
        ({Claim.FAILS: 2, Claim.WORKS: -6}.get(input.claim, 0), "the issue says that it fails"),
        (3 * input.passage.by_reporter - 5 * input.is_dump - 2 * input.is_cut - 5 * _is_dispatch_body(input), ""),
    ]


def _pair(input: Input, command: Command, of_input: Evidence, materials: Materials) -> Pair:
    report, name = materials.report, _source_name(command, materials.report)
    names_it = bool({name, command.input_name} & input.names)
    names_another = not names_it and any({name, command.input_name} & other.names for other in materials.inputs)
    distance = abs(command.position[0] - input.position[0]) + 0.5 * (command.position < input.position)
    fits = b"hal.executable" in input.head if _starts_late(command) else not is_executable(input.file)
    evidence = [
        *of_input,
        (8 * _is_inside(command, input), "the command is written in the input"),
        (6 * names_it - 6 * names_another, "the command names this file"),
        (2 * _fails_next(command, report), "the error follows the command"),
        (2 * any(base_name(f.file) == command.input_name != "" for f in report.failures), ""),
        ({Claim.FAILS: 1, Claim.WORKS: -5}.get(command.claim, 0) + 3 * command.passage.by_reporter, ""),
        (-4 * (not command.passage.place) - 4 * (not fits and command.tool == "iree-compile"), ""),
        (1 / (1 + distance), ""),
    ]
    reasons = tuple(reason for weight, reason in evidence if weight > 0 and reason)
    return Pair(input, command, sum(weight for weight, _ in evidence), reasons)


def _doubt(pair: Pair, pairs: Sequence[Pair], report: Report) -> Note | None:
    """Why a clean compile of this pair would say nothing about the report."""
    if pair.command.is_explicit:
        return None
    doubts = (*_doubts_of_input(pair, pairs, report), *_doubts_of_command(pair, pairs))
    return next((note(wording) for is_so, wording in doubts if is_so), None)


def _doubts_of_input(pair: Pair, pairs: Sequence[Pair], report: Report) -> Iterator[tuple[bool, str]]:
    input, command = pair.input, pair.command
    named = command.input_name in input.names
    yield input.claim is Claim.WORKS, "the issue shows this input as one that works"
    after = clauses(f"{input.passage.after}\n\n{command.passage.after}")
    edited = any(words("an_edit").search(clause) and claim_in(clause) is Claim.FAILS for clause in after)
    yield edited, "the issue says that it fails only after a change"
    yield input.is_dump and not named, "it is a dump from the middle of a compile"
    yield _is_dispatch_body(input) and command.tool != "iree-opt", "it is the body of a dispatch, not an input"
    yield (
        not input.passage.by_reporter and not (input.claim is Claim.FAILS and report.failures),
        "it is not the reporter's",
    )
    if report.failures and not (named or input.is_linked or input.claim is Claim.FAILS):
        quoted = [operation_in(failure.source_line).encode() for failure in report.failures]
        yield not any(name in input.file.content for name in quoted), "it lacks the operation that the error quotes"
        has_rivals = any(other.input is not input for other in pairs)
        yield (
            has_rivals and not command.passage.place and not pair.reasons,
            "nothing says that it is the one that fails",
        )


def _doubts_of_command(pair: Pair, pairs: Sequence[Pair]) -> Iterator[tuple[bool, str]]:
    command = pair.command
    yield command.claim is Claim.WORKS, "the issue does not give this command as the failing one"
    is_outdone = any(other.input is pair.input and other.score > pair.score + 0.1 for other in pairs)
    belongs_elsewhere = any(other.command is command and other.score > pair.score for other in pairs)
    is_the_reporters = bool(command.passage.place) and command.passage.by_reporter
    yield is_outdone and (belongs_elsewhere or not is_the_reporters), "another command fits this input better"


def _source(pair: Pair) -> tuple[Note, ...]:
    input, command = pair.input, pair.command
    found = note(f"The input is {{}}, linked from {input.passage.place}.", input.file.name)
    if not input.is_linked:
        found = note(
            f"The input is the IR in {'{}' if input.passage.file else input.passage.place}.",
            *filter(None, [input.passage.file]),
        )
    if not command.passage.place:
        taken = note("The issue gives no command for it.")
    elif command.passage.file:
        taken = note("The command is from {}.", command.passage.file)
    else:
        taken = note(f"The command is from {command.passage.place}.")
    return (
        found,
        taken,
        *([note(f"The input was chosen because {' and '.join(pair.reasons[:2])}.")] if pair.reasons else []),
    )


def _named(pair: Pair) -> File:
    """The input, under the command's name for it if it has none of its own."""
    file, name = pair.input.file, pair.command.input_name
    return (
        File(name, file.content)
        if not pair.input.names and name.endswith(".mlir") and not pair.input.is_linked
        else file
    )


def _source_name(command: Command, report: Report) -> str:
    """The command's input, or the ONNX model that it was imported from."""
    steps = (
        step for step in report.commands if step.tool == "iree-import-onnx" and step.output_name == command.input_name
    )
    return next((step.input_name for step in steps), command.input_name)


def _is_inside(command: Command, input: Input) -> bool:
    if input.is_linked:
        return command.passage.file == input.file.name
    return command.passage is input.passage and command.is_in_ir


def _fails_next(command: Command, report: Report) -> bool:
    following = min(
        (c.position for c in report.commands if c.position > command.position), default=(command.position[0] + 3, 0)
    )
    end = min(following, (command.position[0] + 3, 0))
    return bool(command.passage.place) and any(command.position <= pasted.position <= end for pasted in report.pasted)


def _starts_late(command: Command) -> bool:
    return any(flag.startswith(("--compile-mode=hal", "--compile-from=exec")) for flag in command.flags)


def _is_excerpt(input: Input) -> bool:
    return input.is_dump or _is_dispatch_body(input) or not input.passage.by_reporter


def _is_dispatch_body(input: Input) -> bool:
    return (
        b"hal.interface." in input.head
        and b"hal.executable " not in input.head
        and b'"hal.executable"' not in input.head
    )
