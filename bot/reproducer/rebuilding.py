"""Inputs of our own making: the one operation that an error prints, or a trivial one for an error about the flags."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.compiler.compiler import KNOWN_GOOD
from bot.compiler.files import File
from bot.diagnosis.failure import Failure
from bot.diagnosis.log import operation_in
from bot.note import note
from bot.report.wording import Claim
from bot.reproducer.assembly import assemble
from bot.reproducer.commands import NO_COMMAND, candidate_commands
from bot.reproducer.inputs import Materials
from bot.reproducer.ir_text import OPSET, VALUE, function_around, split_outside_brackets, types_in, without_locations
from bot.reproducer.reproducer import Reproducer
from bot.reproducer.standing import Standing

MAX_REBUILT = 3
OLDER_OPSET = 12

_OPERATION = re.compile(r"\s*(?:%[^=]{0,200}= )?(\"?[a-z_][\w.]*\"?.*)", re.DOTALL)
_CONTAINER = re.compile(r'"?(?:builtin\.module|\w+\.func|\w+\.executable|vm\.)')
# Operands of these types are nearly always constants, and lowerings need their values, which the error omits.
_CONSTANT_TYPES = ("!torch.int", "!torch.bool", "!torch.float", "!torch.list", "!torch.str", "!torch.Device")
_GOOD_ONNX = 'torch.operator "onnx.Neg"(%a) : (!torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32>'
_GOOD_OTHERWISE = '"arith.negf"(%a) : (tensor<2xf32>) -> tensor<2xf32>'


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
