"""Gives a function to operations that were pasted without one."""

import re
from collections.abc import Iterator, Mapping, Sequence

OPSET = 21

VALUE = re.compile(r"%[\w$.-]+(?:#\d+)?")
_BRACKETS = re.compile(r'"(?:[^"\\]|\\.)*+"|->|>=| : |[<({\[\]})>,]')

MAX_FRAGMENT = 50_000

_ALIAS = re.compile(r"\s*[#!][\w$.-]+\s*=")
_RESULTS = re.compile(r"\s*(%[\w$.-]+(?::\d+)?(?:, ?%[\w$.-]+)*) = ")
_DEFINED = re.compile(r"(%[\w$.-]+)(?=(?::\d+)?(?:, ?%[\w$.-]+){0,20} = |: )")
_OPERAND_LIST = re.compile(r"\b(?:ins|outs) ?\((%[^:()]{0,2000}) : ([^()]{1,4000})\)")
_CONVERSION = re.compile(r" (?:to|into) ")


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


def is_fragment(text: str) -> bool:
    lines = (line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("//"))
    return next((line for line in lines if not _ALIAS.match(line)), "").lstrip().startswith("%")


def wrapped(text: str) -> str | None:
    """None where the text does not give the type of each value that comes in or goes out."""
    lines = [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("//")]
    aliases, body = [line for line in lines if _ALIAS.match(line)], [line for line in lines if not _ALIAS.match(line)]
    statements = [one for one in _statements(body) if not re.match(r"\s*(?:func\.|util\.)?return\b", one)]
    if len(text) > MAX_FRAGMENT or not statements:
        return None
    types: dict[str, str] = {}
    for statement in statements:
        types = dict(_typed_values(statement)) | types
    whole = "\n".join(statements)
    defined, used = set(_DEFINED.findall(whole)), VALUE.findall(whole)
    arguments = [value for value in dict.fromkeys(used) if value.partition("#")[0] not in defined]
    results = [value for one in statements for value in _results(one) if used.count(value) <= ("#" not in value)]
    if any(value not in types or "#" in value for value in arguments) or not set(results) <= types.keys():
        return None
    function = function_around(statements, *({value: types[value] for value in some} for some in (arguments, results)))
    return "".join(f"{alias.strip()}\n" for alias in aliases) + function


def _statements(lines: Sequence[str]) -> Iterator[str]:
    taken, depth = list[str](), 0
    for line in lines:
        if taken and depth <= 0 and re.match(r"\s*(?:%|return\b|[a-z_]+\.[a-z_])", line):
            yield "\n".join(taken)
            taken = []
        taken.append(line)
        depth += sum(map(line.count, "{([")) - sum(map(line.count, "})]"))
    yield from ["\n".join(taken)] if taken else []


def _results(statement: str) -> list[str]:
    found = _RESULTS.match(statement)
    name, _, count = found[1].partition(":") if found else ("", "", "")
    return [f"{name}#{index}" for index in range(min(int(count), 100))] if count else VALUE.findall(name)


def _typed_values(statement: str) -> Iterator[tuple[str, str]]:
    """The forms that nearly all operations are printed in. A wrong guess gives IR that no release reads."""
    found = _RESULTS.match(statement)
    text, results = " ".join(statement[found.end() if found else 0 :].split()), _results(statement)
    if lists := _OPERAND_LIST.findall(text):
        for values, kinds in lists:
            yield from zip(VALUE.findall(values), types_in(kinds), strict=False)
        yield from zip(results, types_in(lists[-1][1]), strict=False)
        return
    *parts, signature = split_outside_brackets(text, " : ")
    operands = VALUE.findall(re.sub(r"\[[^\[\]]*\]", "", "".join(parts).partition("{")[0]))
    sides = split_outside_brackets(signature, "->")
    sides = sides if len(sides) == 2 else _CONVERSION.split(signature)
    given = types_in(sides[0]) if parts else []
    yield from zip(operands, given * len(operands) if len(given) == 1 else given, strict=False)
    yield from zip(results, types_in(sides[-1]) if parts else [], strict=False)
    # Sizes and offsets.
    yield from ((value, "index") for part in re.findall(r"\[[^\[\]]*\]", text) for value in VALUE.findall(part))
