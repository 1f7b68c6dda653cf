"""Inputs of the bot's own making, for an issue that has none: the operation that its error quotes, or a trivial one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.diagnosis.compiler_log import operation_in
from bot.diagnosis.failure import Failure
from bot.mlir.fragments import OPSET, VALUE, function_around, types_in
from bot.mlir.lexer import split_outside_brackets, without_locations
from bot.model.files import KNOWN_GOOD, File
from bot.model.reproducer import NO_COMMAND, Input, Provenance, Reproducer, Role
from bot.note import note
from bot.report.compile_commands import CompileCommand
from bot.report.prose import Claim
from bot.report.report import Report
from bot.triage.materials.inputs import Materials
from bot.triage.planning.command_choices import candidate_commands
from bot.triage.planning.reproducers import assemble

MAX_REBUILT = 3
OLDER_OPSET = 12

_OPERATION = re.compile(
    r"""
    \s* (?: %[^=]{0,200}=[ ] )?       # its results
    (?P<rest> "?[a-z_][\w.]*"? .* )   # its name, and all that follows
    """,
    re.VERBOSE | re.DOTALL,
)
_CONTAINER = re.compile(r'"?(?:builtin\.module|\w+\.func|\w+\.executable|vm\.)')
# Operands of these types are nearly always constants, and lowerings need their values, which the error omits.
_CONSTANT_TYPES = ("!torch.int", "!torch.bool", "!torch.float", "!torch.list", "!torch.str", "!torch.Device")
_GOOD_ONNX = 'torch.operator "onnx.Neg"(%a) : (!torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32>'
_GOOD_OTHERWISE = '"arith.negf"(%a) : (tensor<2xf32>) -> tensor<2xf32>'


def rebuild(materials: Materials, extra_flags: Sequence[str] = ()) -> Iterator[Reproducer]:
    """A reproducer for each operation that the errors quote whole. With none, a trivial one to test the flags."""
    materials = replace(materials, files=materials.trusted_files)
    failures, command = materials.report.failures, _reporters_command(materials.report)
    functions = list(dict.fromkeys(text for failure in failures for text in _wrapped_operations(failure)))
    # From the name of the operation on, as a smaller input numbers its values anew.
    quoted = [failure.source_line.partition("= ")[2].encode() for failure in failures if failure.source_line]

    for function in functions[:MAX_REBUILT]:
        provenance = Provenance(
            Input(File("rebuilt.mlir", function.encode())),
            command,
            role=Role.MADE_UP,
            doubt=note("it is one operation without its surroundings"),
            is_in_no_input=not any(line in input.file.content for line in quoted for input in materials.inputs),
        )
        yield assemble(provenance, materials, extra_flags)

    if not functions and command.flags and any(map(_may_come_from_the_flags, failures)):
        trivial = Input(replace(KNOWN_GOOD, name="trivial.mlir"))
        provenance = Provenance(trivial, command, role=Role.MADE_UP, doubt=note("it is a trivial input"))
        yield assemble(provenance, materials, extra_flags)


def wrap(operation: str) -> str | None:
    """A function that runs the operation on its arguments, if the text gives all the operation's types."""
    found = _OPERATION.match(without_locations(operation))
    if not found or "{...}" in operation or "<<" in operation or _CONTAINER.match(found["rest"]):
        return None
    *parts, signature = split_outside_brackets(found["rest"].strip(), " : ")
    body, sides = " : ".join(parts), split_outside_brackets(signature, "->")
    if not body or len(sides) != 2:
        return None
    operand_types, result_types = (types_in(side) for side in sides)
    operands = VALUE.findall(body.partition("{")[0])
    if len(operands) != len(operand_types) or any(kind.startswith(_CONSTANT_TYPES) for kind in operand_types):
        return None
    return _function(body, signature, dict(zip(operands, operand_types, strict=True)), result_types)


def wrapper_checks(rebuilt: File) -> tuple[File, File | None]:
    """A known-good operation in the same wrapper, and for ONNX the same operation under an older opset.

    The wrapper is to blame for a failure if the first does not compile, or the second does.
    """
    is_onnx = b"torch.onnx_meta" in rebuilt.content
    good = File("known_good.mlir", (wrap(_GOOD_ONNX if is_onnx else _GOOD_OTHERWISE) or "").encode())
    if not is_onnx:
        return good, None
    older = rebuilt.content.replace(b"opset_version = %d" % OPSET, b"opset_version = %d" % OLDER_OPSET)
    return good, File(rebuilt.name, older)


def _reporters_command(report: Report) -> CompileCommand:
    """The reporter's first compile that is not said to work, without its iree-opt steps."""
    for command in candidate_commands(report):
        is_theirs = command.passage.by_reporter and not command.is_guess
        if is_theirs and command.tool == "iree-compile" and command.claim is not Claim.WORKS:
            return replace(command, prelude=())
    return NO_COMMAND


def _may_come_from_the_flags(failure: Failure) -> bool:
    return not failure.is_vague and (not failure.operation or _CONTAINER.match(failure.operation) is not None)


def _wrapped_operations(failure: Failure) -> list[str]:
    """A function around the failing operation, and one around the input's own line if that is another operation."""
    # Newer releases also print the operation at the end of the message.
    printed = wrap(failure.current_operation) or wrap(failure.error.partition(": %")[2].partition("= ")[2])
    if printed and operation_in(failure.source_line) in (failure.operation, failure.operator):
        return [printed]
    # Where a pass made the failing operation, the input's own line may bring it about again.
    return [function for function in (printed, wrap(failure.source_line)) if function]


def _function(body: str, signature: str, operands: dict[str, str], result_types: list[str]) -> str:
    names = {operand: f"%in{index}" for index, operand in enumerate(operands)}
    body = VALUE.sub(lambda value: names.get(value[0], value[0]), body)
    results = {f"%out{index}": kind for index, kind in enumerate(result_types)}
    statement = f"{body} : {signature}"
    if results:
        statement = f"{', '.join(results)} = {statement}"
    return function_around([statement], {names[operand]: kind for operand, kind in operands.items()}, results)
