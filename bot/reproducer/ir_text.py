"""Taking MLIR's text apart, and putting a function around it."""

import re
from collections.abc import Mapping, Sequence

OPSET = 21

VALUE = re.compile(r"%[\w$.-]+(?:#\d+)?")
_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"|->|>=| : |[<({\[\]})>,]')


def function_around(statements: Sequence[str], arguments: Mapping[str, str], results: Mapping[str, str]) -> str:
    """`arguments` and `results` give each value's type."""
    absent = [f"{value} = torch.constant.none" for value, kind in arguments.items() if kind == "!torch.none"]
    listed = ", ".join(f"{value}: {kind}" for value, kind in arguments.items() if kind != "!torch.none")
    types, attributes = ", ".join(results.values()), ""
    if any('"onnx.' in statement for statement in statements):
        attributes = (
            f" attributes {{torch.onnx_meta.ir_version = 10 : si64, torch.onnx_meta.opset_version = {OPSET} : si64,"
            " torch.onnx_meta.opset_versions = {com.microsoft = 1 : si64}}"
        )
    body = "\n".join((*absent, *statements, f"return {', '.join(results)} : {types}" if results else "return"))
    return f"func.func @main({listed}) -> ({types}){attributes} {{\n  " + body.replace("\n", "\n  ") + "\n}\n"


def types_in(side: str) -> list[str]:
    side = side.strip()
    return [
        kind.strip()
        for kind in split_outside_brackets(side[1:-1] if side.startswith("(") else side, ",")
        if kind.strip()
    ]


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Split where the separator stands outside all brackets and strings."""
    parts, depth, start = [], 0, 0
    for token in _BRACKETS.finditer(text):
        if token[0] == separator and depth == 0:
            parts.append(text[start : token.start()])
            start = token.end()
        depth += (token[0] in ("<", "(", "{", "[")) - (token[0] in (">", ")", "}", "]"))
    return [*parts, text[start:]]


def without_locations(text: str) -> str:
    first, *rest = text.split(" loc(")
    return first + "".join(_after_closing(part) for part in rest)


def _after_closing(text: str) -> str:
    depth = 1
    for token in _BRACKETS.finditer(text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0:
            return text[token.end() :]
    return ""
