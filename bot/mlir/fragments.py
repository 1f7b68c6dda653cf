"""Gives a function to operations that were pasted without one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bot.mlir.lexer import NAME, bracket_balance, split_outside_brackets, without_comments

OPSET = 21  # the version of ONNX that a made function declares
MAX_FRAGMENT = 50_000  # characters
MAX_RESULTS = 100  # of one operation

VALUE = re.compile(rf"%{NAME}(?:#\d+)?")

_ALIAS = re.compile(rf"\s*[#!]{NAME}\s*=")
_STARTS_A_STATEMENT = re.compile(r"\s*(?:%|return\b|[a-z_]+\.[a-z_])")
_RETURN = re.compile(r"\s*(?:func\.|util\.)?return\b")
_RESULTS = re.compile(rf"\s*(%{NAME}(?::\d+)?(?:, ?%{NAME})*) = ")  # `%a, %b = ` or `%a:2 = `
_DEFINED = re.compile(
    rf"""
    (%{NAME})
    (?= (?::\d+)? (?:,[ ]?%{NAME}){{0,20}} [ ]=[ ]  # a result
      | :[ ]                                        # an argument of a block
    )
    """,
    re.VERBOSE,
)
_OPERAND_LIST = re.compile(r"\b(?:ins|outs) ?\((%[^:()]{0,2000}) : ([^()]{1,4000})\)")
_INDICES = re.compile(r"\[[^\[\]]*\]")
_CONVERSION = re.compile(r" (?:to|into) ")
_ONNX_ATTRIBUTES = (
    f" attributes {{torch.onnx_meta.ir_version = 10 : si64, torch.onnx_meta.opset_version = {OPSET} : si64,"
    " torch.onnx_meta.opset_versions = {com.microsoft = 1 : si64}}"
)


def is_fragment(text: str) -> bool:
    """Whether the IR starts with an operation's results, and so has no function or module around it."""
    first = next((line for line in _code_lines(text) if not _ALIAS.match(line)), "")
    return first.lstrip().startswith("%")


def wrapped(text: str) -> str | None:
    """A fragment as a function. Its undefined values become arguments, and its unused values are returned.

    None where the text does not give the type of each of those.
    """
    if len(text) > MAX_FRAGMENT:
        return None
    aliases = [line for line in _code_lines(text) if _ALIAS.match(line)]
    body = [line for line in _code_lines(text) if not _ALIAS.match(line)]
    statements = [statement for statement in _statements(body) if not _RETURN.match(statement)]
    if not statements:
        return None
    types: dict[str, str] = {}
    for statement in statements:
        types = dict(_typed_values(statement)) | types
    arguments, results = _undefined_and_unused(statements)
    if any("#" in value for value in arguments) or any(value not in types for value in (*arguments, *results)):
        return None
    function = function_around(
        statements, {value: types[value] for value in arguments}, {value: types[value] for value in results}
    )
    return "".join(f"{alias.strip()}\n" for alias in aliases) + function


def function_around(statements: Sequence[str], arguments: Mapping[str, str], results: Mapping[str, str]) -> str:
    """The text of a function `@main` with this body. `arguments` and `results` give each value's type."""
    absent = [f"{value} = torch.constant.none" for value, kind in arguments.items() if kind == "!torch.none"]
    listed = ", ".join(f"{value}: {kind}" for value, kind in arguments.items() if kind != "!torch.none")
    types = ", ".join(results.values())
    attributes = _ONNX_ATTRIBUTES if any('"onnx.' in statement for statement in statements) else ""
    terminator = f"return {', '.join(results)} : {types}" if results else "return"
    body = "\n".join((*absent, *statements, terminator)).replace("\n", "\n  ")
    return f"func.func @main({listed}) -> ({types}){attributes} {{\n  {body}\n}}\n"


def types_in(side: str) -> list[str]:
    """The types on one side of a signature's arrow, with or without brackets around them."""
    side = side.strip()
    if side.startswith("("):
        side = side[1:-1]
    return [kind.strip() for kind in split_outside_brackets(side, ",") if kind.strip()]


def _code_lines(text: str) -> Iterator[str]:
    return (line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("//"))


def _statements(lines: Sequence[str]) -> Iterator[str]:
    """The outermost operations, each with all its lines."""
    taken: list[str] = []
    depth = 0
    for line in lines:
        if taken and depth <= 0 and _STARTS_A_STATEMENT.match(line):
            yield "\n".join(taken)
            taken = []
        taken.append(line)
        depth += bracket_balance(line)
    if taken:
        yield "\n".join(taken)


def _undefined_and_unused(statements: Sequence[str]) -> tuple[list[str], list[str]]:
    whole = "\n".join(statements)
    defined, mentions = set(_DEFINED.findall(whole)), VALUE.findall(whole)
    undefined = [value for value in dict.fromkeys(mentions) if value.partition("#")[0] not in defined]
    unused = []
    for statement in statements:
        for value in _results(statement):
            in_its_definition = 0 if "#" in value else 1  # `%a#0` is defined as `%a:2`
            if mentions.count(value) <= in_its_definition:
                unused.append(value)
    return undefined, unused


def _results(statement: str) -> list[str]:
    found = _RESULTS.match(statement)
    if not found:
        return []
    name, _, count = found[1].partition(":")
    if count:
        return [f"{name}#{index}" for index in range(min(int(count), MAX_RESULTS))]
    return VALUE.findall(name)


def _typed_values(statement: str) -> Iterator[tuple[str, str]]:
    """Each value of a statement with its type, for the forms that nearly all operations are printed in.

    A wrong guess gives IR that no release reads.
    """
    results = _results(statement)
    if found := _RESULTS.match(statement):
        statement = statement[found.end() :]
    text = " ".join(without_comments(statement).split())
    if operand_lists := _OPERAND_LIST.findall(text):
        for values, kinds in operand_lists:
            yield from zip(VALUE.findall(values), types_in(kinds), strict=False)
        yield from zip(results, types_in(operand_lists[-1][1]), strict=False)
        return
    *parts, signature = split_outside_brackets(text, " : ")
    if parts:
        operands = VALUE.findall(_INDICES.sub("", "".join(parts).partition("{")[0]))
        sides = split_outside_brackets(signature, "->")
        if len(sides) != 2:
            sides = _CONVERSION.split(signature)
        operand_types = types_in(sides[0])
        if len(operand_types) == 1:
            operand_types *= len(operands)
        yield from zip(operands, operand_types, strict=False)
        yield from zip(results, types_in(sides[-1]), strict=False)
    for indices in _INDICES.findall(text):  # sizes and offsets
        yield from ((value, "index") for value in VALUE.findall(indices))
