"""From an issue's inputs and commands to the reproducers that are worth running."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bot.builds.flags import is_a, screen, split_flag
from bot.diagnosis.compiler_log import operation_in
from bot.diagnosis.failure import Failure
from bot.mlir.fragments import OPSET, VALUE, function_around, split_outside_brackets, types_in, without_locations
from bot.model.files import KNOWN_GOOD, File
from bot.model.reproducer import Reproducer, Standing, reported_release
from bot.note import Note, listing, note
from bot.report.compile_commands import Command
from bot.report.prose import Claim, base_name
from bot.report.report import Report
from bot.triage.calls import with_calls
from bot.triage.command_choices import NO_COMMAND, candidate_commands
from bot.triage.completion import complete, is_crash_reproducer, is_executable
from bot.triage.inputs import Input, Materials
from bot.triage.standings import Pair, to_the_end, varied_in_prose, with_standing

MAX_REBUILT = 3
OLDER_OPSET = 12

_OPERATION = re.compile(r"\s*(?:%[^=]{0,200}= )?(\"?[a-z_][\w.]*\"?.*)", re.DOTALL)
_CONTAINER = re.compile(r'"?(?:builtin\.module|\w+\.func|\w+\.executable|vm\.)')
# Operands of these types are nearly always constants, and lowerings need their values, which the error omits.
_CONSTANT_TYPES = ("!torch.int", "!torch.bool", "!torch.float", "!torch.list", "!torch.str", "!torch.Device")
_GOOD_ONNX = 'torch.operator "onnx.Neg"(%a) : (!torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32>'
_GOOD_OTHERWISE = '"arith.negf"(%a) : (tensor<2xf32>) -> tensor<2xf32>'

MAX_INPUTS = 40
MAX_REPRODUCERS = 60  # more than are run, so that those left over are known
MAX_GUESSES = 6
MAX_OF_STRANGERS = 6

Evidence = list[tuple[float, str]]  # a weight, and the reason in words where one is worth giving


def assemble(
    command: Command, input: File, materials: Materials, extra_flags: Sequence[str], with_dumps: bool = False
) -> Reproducer:
    files = {one.file.safe_name: one.file for one in materials.inputs if one.names} | materials.files
    overridden = {split_flag(flag)[0] for flag in extra_flags}
    flags = [flag for flag in command.flags if split_flag(flag)[0] not in overridden]
    screened = screen([*flags, *extra_flags], files, with_dumps)
    prelude = [screen(step) for step in command.prelude]
    refused = (*screened.refused, *(flag for step in prelude for flag in step.refused))
    completion = complete(command.tool, screened.flags, input, materials.report)
    changes = [
        listing(wording, items)
        for wording, items in (
            ("Added {}, as the retest asked.", tuple(extra_flags)),
            ("Left out {}, which only affects debug output or where files go.", screened.ignored),
            ("Pointed {} at a file in the working folder.", screened.redirected),
            ("Refused {}, which runs a program or names a file that the issue does not supply.", refused),
            ("Left out {}, whose value the issue does not give.", command.unreadable),
        )
        if items
    ]
    imports = (step.flags for step in materials.report.commands if step.tool == "iree-import-onnx")
    return Reproducer(
        command.tool,
        screen(completion.flags, files, with_dumps).flags,
        input,
        written_for=reported_release(materials.report),
        extras=tuple(File(name, files[name].content, files[name].origin) for name in sorted(screened.files)),
        import_flags=tuple(flag for flag in next(imports, ()) if re.fullmatch(r"--opset-version=\d{1,3}", flag)),
        changes=(*changes, *completion.changes),
        added=tuple(extra_flags),
        refused=(*refused, *command.unreadable),
        prelude=tuple(step.flags for step in prelude),
        guessed_target=completion.is_guess or not command.passage.by_reporter,
        foreign_host=completion.foreign_host,
    )


def rebuild(materials: Materials, extra_flags: Sequence[str] = ()) -> Iterator[Reproducer]:
    report = materials.report
    commands = [
        c
        for c in candidate_commands(report)
        if c.tool == "iree-compile" and c.claim is not Claim.WORKS and not c.is_guess
    ]
    command = replace(next((command for command in commands if command.passage.by_reporter), NO_COMMAND), prelude=())
    texts = dict.fromkeys(text for failure in report.failures for text in _wrapped_operations(failure))
    # From the name of the operation on, as a smaller input numbers its values anew.
    quoted = [failure.source_line.partition("= ")[2].encode() for failure in report.failures if failure.source_line]
    for text in list(texts)[:MAX_REBUILT]:
        yield replace(
            assemble(command, File("rebuilt.mlir", text.encode()), materials, extra_flags),
            source=(
                note("No input of the issue shows the failure, so one was rebuilt from the operation in the error."),
            ),
            doubt=note("it is one operation without its surroundings"),
            is_rebuilt=True,
            is_in_no_input=not any(line in one.file.content for line in quoted for one in materials.inputs),
            standing=Standing.MADE_UP,
        )
    if not texts and command.flags and any(map(_may_be_of_the_flags, report.failures)):
        yield replace(
            assemble(command, replace(KNOWN_GOOD, name="trivial.mlir"), materials, extra_flags),
            source=(note("The error does not depend on the model: a trivial input gives it with these flags."),),
            doubt=note("it is a trivial input"),
            is_rebuilt=True,
            standing=Standing.MADE_UP,
        )


def _may_be_of_the_flags(failure: Failure) -> bool:
    return not failure.is_vague and (not failure.operation or _CONTAINER.match(failure.operation) is not None)


def wrapper_checks(rebuilt: File) -> tuple[File, File | None]:
    """A known-good operation in the same wrapper, and for ONNX the same operation under an older opset.

    The wrapper is to blame for a failure if the first does not compile, or the second does.
    """
    is_onnx = b"torch.onnx_meta" in rebuilt.content
    good = File("known_good.mlir", (wrap(_GOOD_ONNX if is_onnx else _GOOD_OTHERWISE) or "").encode())
    older = rebuilt.content.replace(b"opset_version = %d" % OPSET, b"opset_version = %d" % OLDER_OPSET)
    return good, File(rebuilt.name, older) if is_onnx else None


def wrap(operation: str) -> str | None:
    """A function that runs the operation on its arguments, if the text gives all the operation's types."""
    found = _OPERATION.match(without_locations(operation))
    if not found or "{...}" in operation or "<<" in operation or _CONTAINER.match(found[1]):
        return None
    *parts, signature = split_outside_brackets(found[1].strip(), " : ")
    body, sides = " : ".join(parts), split_outside_brackets(signature, "->")
    if not body or len(sides) != 2:
        return None
    operand_types, result_types = (types_in(side) for side in sides)
    operands = VALUE.findall(body.partition("{")[0])
    if len(operands) != len(operand_types) or any(kind.startswith(_CONSTANT_TYPES) for kind in operand_types):
        return None
    return _function(body, signature, dict(zip(operands, operand_types, strict=True)), result_types)


def _wrapped_operations(failure: Failure) -> list[str]:
    # Newer releases also print the operation at the end of the message.
    printed = wrap(failure.current_operation) or wrap(failure.error.partition(": %")[2].partition("= ")[2])
    # Where a pass made the failing operation, the input's own line may bring it about again.
    is_the_same = printed and operation_in(failure.source_line) in (failure.operation, failure.operator)
    return list(filter(None, (printed, None if is_the_same else wrap(failure.source_line))))


def _function(body: str, signature: str, operands: dict[str, str], result_types: list[str]) -> str:
    names = {operand: f"%in{index}" for index, operand in enumerate(operands)}
    body = VALUE.sub(lambda value: names.get(value[0], value[0]), body)
    results = {f"%out{index}": kind for index, kind in enumerate(result_types)}
    statement = f"{', '.join(results)} = " * bool(results) + f"{body} : {signature}"
    return function_around([statement], {names[operand]: kind for operand, kind in operands.items()}, results)


def pair_up(materials: Materials, extra_flags: Sequence[str] = ()) -> list[Reproducer]:
    """The reporter's and the maintainers' reproducers, which no stranger can change, and then the rest."""
    if not materials.has_strangers:
        return _reproducers(materials, extra_flags)
    own = _reproducers(materials.without_strangers(), extra_flags)
    known, commanded = set(map(_identity, own)), {mine.input.digest for mine in own if mine.has_a_command}
    others = [reproducer for reproducer in _reproducers(materials, extra_flags) if _identity(reproducer) not in known]
    return own + [_as_a_strangers(other, other.input.digest in commanded) for other in others[:MAX_OF_STRANGERS]]


def _as_a_strangers(reproducer: Reproducer, has_its_own_command: bool) -> Reproducer:
    reproducer = replace(reproducer, is_trusted=False)
    if not has_its_own_command:
        return reproducer
    return replace(reproducer, standing=Standing.GUESSED, doubt=note("the issue gives another command for this input"))


def _identity(reproducer: Reproducer) -> Hashable:
    """Equal for two reproducers that make the same runs."""
    call = reproducer.call and (reproducer.call.flags, reproducer.call.obstacle)
    flags = frozenset((*reproducer.flags, *reproducer.refused))
    return reproducer.tool, reproducer.prelude, flags, reproducer.input.digest, call


def _reproducers(materials: Materials, extra_flags: Sequence[str]) -> list[Reproducer]:
    """By their standing, and within that the likeliest first."""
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
    pairs = [with_standing(pair, pairs, materials) for pair in sorted(pairs, key=lambda pair: -pair.score)]
    if not any(command.is_explicit for command in commands):
        pairs += varied_in_prose(sorted(pairs, key=lambda pair: pair.standing), report)
        pairs += list(to_the_end(pairs))
    pairs.sort(key=lambda pair: pair.standing)
    guesses = [pair for pair in pairs if pair.standing is Standing.GUESSED][:MAX_GUESSES]
    found: dict[object, Reproducer] = {}
    chosen = (*[pair for pair in pairs if pair.standing is not Standing.GUESSED][:MAX_REPRODUCERS], *guesses)
    made = with_calls([(pair, _reproducer(pair, materials, extra_flags)) for pair in chosen], materials)
    for pair, reproducer in sorted(islice(made, 2 * MAX_REPRODUCERS), key=lambda entry: entry[1].standing):
        key = _identity(reproducer)
        first = found.setdefault(key, reproducer)
        said = () if reproducer.call and reproducer.call.is_said_right else pair.said_to_fail
        found[key] = replace(first, said_to_fail=tuple(dict.fromkeys((*first.said_to_fail, *said))))
    doubt = note("it only adds the command's dump flags")
    dumping = [replace(pair, standing=Standing.GUESSED, doubt=doubt) for pair in pairs[:1] if _dumps(pair)]
    return [*found.values(), *(_reproducer(pair, materials, extra_flags, with_dumps=True) for pair in dumping)]


def _reproducer(pair: Pair, materials: Materials, extra_flags: Sequence[str], with_dumps: bool = False) -> Reproducer:
    input, reproducer = pair.input, assemble(pair.command, _named(pair), materials, extra_flags, with_dumps)
    return replace(
        reproducer,
        source=_source(pair),
        changes=(*[note("Put the operations in a function.")] * input.is_wrapped, *pair.changes, *reproducer.changes),
        standing=pair.standing,
        doubt=pair.doubt,
        has_a_command=bool(pair.command.passage.place),
        is_cut=input.is_cut or input.is_wrapped,
        is_excerpt=pair.is_excerpt,
        is_someone_elses=not input.passage.by_reporter and not pair.command.is_explicit,
    )


def _dumps(pair: Pair) -> bool:
    return any(is_a("dumps", split_flag(flag)[0]) for flag in pair.command.flags)


def _commands_for(input: Input, commands: Sequence[Command]) -> Iterator[Command]:
    own = [command for command in commands if _is_inside(command, input) or not command.is_in_ir]
    yield from own
    if any(command.is_explicit for command in commands):
        return
    # Without a command that fits, the input's own form says how to run it.
    failing = (c for c in own if c.passage.by_reporter and c.claim is not Claim.WORKS and not c.is_guess)
    if is_crash_reproducer(input.file) and not any(command.tool == "iree-opt" for command in own):
        yield replace(NO_COMMAND, tool="iree-opt")
    elif is_executable(input.file) and not any(_starts_late(command) for command in own):
        yield replace(NO_COMMAND, flags=("--compile-mode=hal-executable",))
    elif not any(command.tool == "iree-compile" for command in failing):
        yield NO_COMMAND


def _for_input(input: Input, report: Report) -> Evidence:
    quoted = {failure.source_line[:120].encode() for failure in report.failures if len(failure.source_line) > 15}
    files = {base_name(failure.file) for failure in report.failures}
    return [
        (4 * any(line in input.file.content for line in quoted), "it holds the line that the error quotes"),
        (3 * bool(files & input.names), "the error names this file"),
        ({Claim.FAILS: 2, Claim.WORKS: -6}.get(input.claim, 0), "the issue says that it fails"),
        (3 * input.passage.by_reporter - 5 * input.is_dump - 2 * (not input.is_whole) - 5 * input.is_dispatch_body, ""),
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
        (-6 * command.is_guess, ""),
        (-4 * (not command.passage.place) - 4 * (not fits and command.tool == "iree-compile"), ""),
        (1 / (1 + distance), ""),
    ]
    reasons = tuple(reason for weight, reason in evidence if weight > 0 and reason)
    return Pair(input, command, sum(weight for weight, _ in evidence), reasons)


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
