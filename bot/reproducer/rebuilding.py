"""Rebuilds an input from the one operation that an error prints."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.compiler.files import File
from bot.diagnosis.failure import Failure
from bot.note import note
from bot.report.wording import Claim
from bot.reproducer.assembly import assemble
from bot.reproducer.commands import NO_COMMAND, candidate_commands
from bot.reproducer.inputs import Materials
from bot.reproducer.reproducer import Reproducer
from bot.reproducer.standing import Standing

MAX_REBUILT = 3
OPSET, OLDER_OPSET = 21, 12

_OPERATION = re.compile(r"\s*(?:%[^=]{0,200}= )?(\"?[a-z_][\w.]*\"?.*)", re.DOTALL)
_CONTAINER = re.compile(r'"?(?:builtin\.module|\w+\.func|\w+\.executable|vm\.)')
_VALUE = re.compile(r"%[\w$.-]+(?:#\d+)?")
_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"|->|>=| : |[<({\[\]})>,]')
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
    command = next((command for command in commands if command.passage.by_reporter), NO_COMMAND)
    texts = dict.fromkeys(filter(None, map(_wrapped_operation, report.failures)))
    for text in list(texts)[:MAX_REBUILT]:
        yield replace(
            assemble(command, File("rebuilt.mlir", text.encode()), materials, extra_flags),
            source=(note("The issue has no usable input, so one was rebuilt from the operation in the error."),),
            doubt=note("it is one operation without its surroundings"),
            is_rebuilt=True,
            standing=Standing.MADE_UP,
        )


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
    found = _OPERATION.match(_without_locations(operation))
    if not found or "{...}" in operation or "<<" in operation or _CONTAINER.match(found[1]):
        return None
    *parts, signature = _split(found[1].strip(), " : ")
    body, sides = " : ".join(parts), _split(signature, "->")
    if not body or len(sides) != 2:
        return None
    operand_types, result_types = (_types(side) for side in sides)
    operands = _VALUE.findall(body.partition("{")[0])
    if len(operands) != len(operand_types) or any(kind.startswith(_CONSTANT_TYPES) for kind in operand_types):
        return None
    return _function(body, signature, dict(zip(operands, operand_types, strict=True)), result_types)


def _wrapped_operation(failure: Failure) -> str | None:
    # Newer releases also print the operation at the end of the message, and the input's own line may do.
    texts = (failure.current_operation, failure.error.partition(": %")[2].partition("= ")[2], failure.source_line)
    return next(filter(None, map(wrap, texts)), None)


def _function(body: str, signature: str, operands: dict[str, str], result_types: list[str]) -> str:
    names = {operand: f"%in{index}" for index, operand in enumerate(operands)}
    body = _VALUE.sub(lambda value: names.get(value[0], value[0]), body).replace("\n", "\n  ")
    absent = [operand for operand, kind in operands.items() if kind == "!torch.none"]
    arguments = ", ".join(f"{names[operand]}: {kind}" for operand, kind in operands.items() if operand not in absent)
    results, types = ", ".join(f"%out{index}" for index in range(len(result_types))), ", ".join(result_types)
    attributes = ""
    if '"onnx.' in body:
        attributes = (
            f" attributes {{torch.onnx_meta.ir_version = 10 : si64, torch.onnx_meta.opset_version = {OPSET} : si64,"
            " torch.onnx_meta.opset_versions = {com.microsoft = 1 : si64}}"
        )
    lines = [
        f"func.func @main({arguments}) -> ({types}){attributes} {{",
        *(f"  {names[operand]} = torch.constant.none" for operand in absent),
        f"  {results} = {body} : {signature}" if results else f"  {body} : {signature}",
        f"  return {results} : {types}" if results else "  return",
        "}\n",
    ]
    return "\n".join(lines)


def _types(side: str) -> list[str]:
    side = side.strip()
    return [kind.strip() for kind in _split(side[1:-1] if side.startswith("(") else side, ",") if kind.strip()]


def _split(text: str, separator: str) -> list[str]:
    """Split where the separator stands outside all brackets and strings."""
    parts, depth, start = [], 0, 0
    for token in _BRACKETS.finditer(text):
        if token[0] == separator and depth == 0:
            parts.append(text[start : token.start()])
            start = token.end()
        depth += (token[0] in ("<", "(", "{", "[")) - (token[0] in (">", ")", "}", "]"))
    return [*parts, text[start:]]


def _without_locations(text: str) -> str:
    first, *rest = text.split(" loc(")
    return first + "".join(_after_closing(part) for part in rest)


def _after_closing(text: str) -> str:
    depth = 1
    for token in _BRACKETS.finditer(text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            return text[token.end() :]
    return ""
