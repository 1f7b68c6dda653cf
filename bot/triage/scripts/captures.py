"""Turns what a script compiled, saved or printed into inputs and commands like any others."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.flag import Flags
from bot.model.files import BYTECODE_MAGIC, Export, File, safe_name
from bot.model.reproducer import Input
from bot.report.compile_commands import PIPE, CompileCommand, read_arguments
from bot.report.formats import INPUTS, IR
from bot.report.python_scripts import PythonScript
from bot.report.report import Report
from bot.report.shell_expansion import MAX_LINE, MAX_WORDS
from bot.triage.materials.inputs import Materials, Unfetched, names_shared_among
from bot.triage.scripts.outcome import Capture

_TEMPORARY = re.compile(r"tmp[a-z0-9_]{8}\b")  # another name at every run
_BACKENDS = "iree-hal-target-backends"
# `compile_str` and `compile_file` add these by themselves.
_DEFAULTS = ("--iree-input-type=auto", "--iree-vm-bytecode-module-output-format=flatbuffer-binary")
_OF_THE_WRAPPER = ("iree-llvmcpu-embedded-linker-path", "mlir-print-op-on-diagnostic")
_AFTER_ITS_LINES = 1_000_000  # as the line number of a call that was caught

_BINARY = re.compile(rb"[\x00-\x08]")  # bytecode and ONNX have such bytes near their start


def with_captures(
    materials: Materials, script: PythonScript, captures: Sequence[Capture]
) -> tuple[Materials, frozenset[str]]:
    """The materials with what a script made, and the digests of the inputs that it stands for."""
    if not captures:
        return materials, frozenset()
    known = {_squeezed(input.file.content): input for input in materials.inputs if _may_stand_for(input, script)}
    earlier = [input for input in materials.inputs if isinstance(input.file.origin, Export)]
    made: dict[bytes, Input] = {}
    calls: list[tuple[Capture, str]] = []
    for capture in _inputs_among(captures, script, materials.report):
        content = _squeezed(capture.content)
        input = made.get(content) or known.get(content)
        input = input or _as_an_input(capture, script, [*earlier, *made.values()])
        name = _name_given(capture, script) or input.file.name
        made[content] = replace(input, names=input.names | {name})
        if capture.facts.how == "compiled":
            calls.append((capture, name))

    # Where the script builds its IR, what its text shows of that is only a template.
    builds_its_ir = any(content not in known for content in made)
    replaced = [known[content] for content in made if content in known]
    kept = [
        input
        for input in materials.inputs
        if input not in replaced and not (builds_its_ir and _is_in_the_text_of(input, script))
    ]
    saved = _saved_files(captures, script)
    materials = replace(
        materials.with_trusted_files({file.name: file for file in saved}),
        shared_names=materials.shared_names | names_shared_among(saved),
        report=_with_commands(materials.report, script, _commands_of(calls, script)),
        inputs=[*kept, *made.values()],
    )
    unfetched = [entry for entry in materials.unfetched if not _is_made(entry, materials)]
    return replace(materials, unfetched=unfetched), frozenset(input.file.digest for input in made.values())


def _is_made(entry: Unfetched, materials: Materials) -> bool:
    """Whether this is a file that a command names, and that was looked for in vain before a script made it."""
    return not entry.link.host and materials.supplies(entry.link.name)


def _squeezed(content: bytes) -> bytes:
    """Text without its white space, in which two copies of one input may differ. A binary file stays whole."""
    return content if _BINARY.search(content) else content.translate(None, b" \t\r\n")


def _may_stand_for(input: Input, script: PythonScript) -> bool:
    """Whether IR that the issue gives anyway can take the place of the same IR from a script.

    What an importer makes stays the script's, as it may differ with another build.
    """
    is_as_trusted = input.passage.is_trusted or not script.passage.is_trusted
    return is_as_trusted and not script.uses_the_bindings


def _is_in_the_text_of(input: Input, script: PythonScript) -> bool:
    return input.passage is script.passage and input.file.origin is None


def _inputs_among(captures: Sequence[Capture], script: PythonScript, report: Report) -> list[Capture]:
    """What the script compiles and what a shell command takes from it. Failing both, what it saves or prints."""
    named = {command.input_name for command in report.commands if command.passage is not script.passage} - {""}
    compiled = [capture for capture in captures if capture.facts.how == "compiled"]
    left = [capture for capture in captures if capture.facts.how != "compiled"]
    if chosen := compiled + [capture for capture in left if _name_given(capture, script) in named]:
        return chosen
    saved_ir = [capture for capture in left if capture.facts.name.endswith(IR)]
    saved_models = [capture for capture in left if capture.facts.name.endswith(INPUTS)]
    return saved_ir or saved_models or [capture for capture in left if capture.facts.how == "printed"]


def _name_given(capture: Capture, script: PythonScript) -> str:
    """The name of the file that the script or its shell line put this in. Empty if it was in none."""
    name = script.command.stdout if capture.facts.how == "printed" else capture.facts.name
    return "" if name in ("", PIPE) or _TEMPORARY.match(name) else safe_name(name)


def _as_an_input(capture: Capture, script: PythonScript, earlier: Sequence[Input]) -> Input:
    name = _name_given(capture, script)
    suffix = ".mlirbc" if capture.content.startswith(BYTECODE_MAGIC) else ".mlir"
    if capture.facts.how != "compiled" and name.endswith(".onnx"):
        suffix = ".onnx"
    stem = (name or safe_name(script.name)).rpartition(".")[0] or "input"
    if any(input.file.name == stem + suffix for input in earlier):
        stem += f"_{len(earlier) + 1}"
    return Input(
        File(stem + suffix, capture.content, capture.export),
        script.passage,
        (script.source.order, 0),
        claim=script.claim,
    )


def _as_a_command(capture: Capture, input_name: str, script: PythonScript, number: int) -> CompileCommand:
    """A call that was caught. Its flags are as untrusted as any in an issue's text, and are screened with those."""
    facts = capture.facts
    read = read_arguments([word[:MAX_LINE] for word in facts.words[:MAX_WORDS] if word not in _DEFAULTS])
    flags = Flags(read.flags).without(*_OF_THE_WRAPPER)
    if len(backends := flags.values(_BACKENDS)) > 1:
        flags = flags.overridden_by([f"--{_BACKENDS}={','.join(backends)}"])
    return CompileCommand(
        facts.tool,
        tuple(flags),
        script.passage,
        (script.source.order, _AFTER_ITS_LINES + number),
        input_name,
        output_name=safe_name(facts.output) if facts.output else "",
        unreadable=tuple(read.unreadable),
        is_cut=len(facts.words) > MAX_WORDS,
    )


def _commands_of(calls: Sequence[tuple[Capture, str]], script: PythonScript) -> list[CompileCommand]:
    """The calls, each with its input's name, as commands. A step whose output the next call reads is piped to it."""
    commands = [_as_a_command(call, name, script, number) for number, (call, name) in enumerate(calls)]
    for number, ((step, _), (following, _)) in enumerate(pairwise(calls)):
        writes_ir = step.facts.tool == "iree-opt" or Flags(commands[number].flags).has("compile-to")
        # A stand-in's output is its input.
        if writes_ir and step.facts.output == following.facts.name and step.content == following.content:
            commands[number] = replace(commands[number], output_name=PIPE)
            commands[number + 1] = replace(commands[number + 1], input_name=PIPE)
    return commands


def _with_commands(report: Report, script: PythonScript, made: list[CompileCommand]) -> Report:
    """The report with the calls as they were made, in place of what its text alone showed of them."""

    def was_caught(read: CompileCommand) -> bool:
        literal = {flag for flag in read.flags if "{" not in flag and flag not in _DEFAULTS}
        is_in_the_script = read.passage is script.passage and read.position[1] < _AFTER_ITS_LINES
        return is_in_the_script and any(call.tool == read.tool and literal <= set(call.flags) for call in made)

    commands = [command for command in report.commands if not was_caught(command)] + made
    return replace(report, commands_as_run=tuple(sorted(commands, key=lambda command: command.position)))


def _saved_files(captures: Sequence[Capture], script: PythonScript) -> list[File]:
    """The files that a flag or a run of the module may name, such as a tuning spec or an array."""
    saved = [capture for capture in captures if capture.facts.how == "saved" and script.passage.is_trusted]
    return [File(safe_name(capture.facts.name), capture.content, capture.export) for capture in saved]
