"""The functions that an input exports, and making one that has `check` operations return what it checks.

No wheel ships that tool, and iree-run-module skips `check` operations and exits 0.
"""

import math
import re
from dataclasses import dataclass
from itertools import islice

from bot.diagnosis.runtime_log import MAX_RESULTS, Tensor
from bot.model.files import File

MAX_TEXT = 4 << 20
MAX_FUNCTIONS = 200
MAX_SIGNATURE = 20_000

_FUNCTION = re.compile(r'(?m)^[^\n/]{0,200}?\b(?:(?:func|util)\.)?func +(?:public +)?@"?([\w$.-]{1,200})"? ?\(')
_TYPE = re.compile(r"tensor<((?:[\d?]{1,12}x){0,12})(\w{1,12})[,>]|vtensor<\[([\d?, ]{0,200})\], ?(\w{1,12})>")

_CHECK = re.compile(r'"?\bcheck\.expect_(\w{1,20})"? ?(?:<%[\w$.-]{1,80}>)? ?\(')
# The type of its operands, in the short form or the generic one.
_TYPED = re.compile(
    r"\s{0,80}(?:\{[^{}]{0,200}\})?\s{0,80}:\s{0,80}(\()?(tensor<[^<>]{1,200}>|i\d{1,2})(?(1)[^\n]{0,400})"
)
_RETURN = re.compile(r"\b(?:(?:func|util)\.)?return\b(?= *(?:$|\}|//|loc\())", re.MULTILINE)
_TOLERANCE = re.compile(r"(?:atol|tolerance) ?=? ?(\d{1,9}\.?\d{0,20}(?:e-?\d{1,3})?)", re.IGNORECASE)
_CONSTANTS = {"true": "1", "false": "0", "all_true": "dense<1>"}


@dataclass(frozen=True)
class Declared:
    shape: tuple[int | None, ...]
    type: str

    @property
    def size(self) -> int | None:
        return None if None in self.shape else math.prod(extent or 0 for extent in self.shape)

    def __str__(self) -> str:
        return "".join(f"{'?' if extent is None else extent}x" for extent in self.shape) + self.type

    def takes(self, tensor: Tensor) -> bool:
        shape = tensor.shape or ()
        fits = len(shape) == len(self.shape) and all(a in (None, b) for a, b in zip(self.shape, shape, strict=True))
        return fits and tensor.type.lstrip("su") in ("", self.type.lstrip("su"))


@dataclass(frozen=True)
class Function:
    name: str
    arguments: tuple[Declared | None, ...]  # None for one that is no tensor
    results: tuple[Declared | None, ...]
    arguments_end: int  # in the text, just past their bracket


def functions_in(text: str) -> list[Function]:
    functions = []
    for found in islice(_FUNCTION.finditer(text), MAX_FUNCTIONS):
        arguments, end = bracketed(text, found.end(), MAX_SIGNATURE)
        arrow = re.compile(r"\s{0,80}->\s{0,80}(\(?)").match(text, end)
        if arrow and arrow[1]:
            results = bracketed(text, arrow.end(), MAX_SIGNATURE)[0]
        else:
            results = [text[arrow.end() : arrow.end() + 200].partition("{")[0]] if arrow else []
        functions.append(Function(found[1], tuple(map(_declared, arguments)), tuple(map(_declared, results)), end))
    return functions


def text_of(input: File) -> str:
    """Empty for an input that is no text, or too large to search."""
    is_readable = not input.is_bytecode and not input.name.endswith(".onnx") and len(input.content) <= MAX_TEXT
    return input.content.decode(errors="replace") if is_readable else ""


def called(input: File, name: str) -> Function | None:
    """The function of that name or, for no name, the only one."""
    fitting = [function for function in functions_in(text_of(input)) if name in ("", function.name)]
    return fitting[0] if len(fitting) == 1 else None


def bracketed(text: str, start: int, most: int) -> tuple[list[str], int]:
    """The items between commas from `start` to the bracket that closes there, and the place after it."""
    items, depth, begun = [], 0, start
    for mark in re.compile(r"->|[][<>(){},]").finditer(text, start, start + most):
        if depth == 0 and mark[0] in ",)":
            items.append(text[begun : mark.start()].strip())
            begun = mark.end()
            if mark[0] == ")":
                return [item for item in items if item], begun
        elif mark[0] != "->":
            depth += (mark[0] in "[<({") - (mark[0] in "]>)}")
    return [], start


def _declared(text: str) -> Declared | None:
    found = _TYPE.search(text)
    if found is None:
        return None
    extents = re.findall(r"\d+|\?", found[1] or found[3] or "")
    return Declared(tuple(None if extent == "?" else int(extent) for extent in extents), found[2] or found[4])


@dataclass(frozen=True)
class Returning:
    """Its results come in pairs: a checked value, then what that should be."""

    input: File
    allowed: float  # the largest absolute tolerance that a check names


def checking_functions(input: File) -> list[str]:
    text = text_of(input) if b"check.expect_" in input.content else ""
    return [function.name for function, end in _with_ends(text) if _CHECK.search(text, function.arguments_end, end)]


def with_checks_returned(input: File, name: str) -> Returning | None:
    """None if a check of that function has a form that is not known, or stands in a region."""
    text = re.sub(r"(?m)^ *//.*", "", text_of(input))
    function, end = next((entry for entry in _with_ends(text) if entry[0].name == name), (None, 0))
    if function is None or function.results:
        return None
    body, position, parts = text[function.arguments_end : end], 0, []
    values, types = list[str](), list[str]()
    while (check := _CHECK.search(body, position)) and len(values) < MAX_RESULTS:
        operands, closed = bracketed(body, check.end(), MAX_TEXT)
        typed = _TYPED.match(body, closed)
        is_nested = body.count("{", 0, check.start()) - body.count("}", 0, check.start()) != 1
        pair = _pair(check[1], operands, typed[2], len(values)) if typed and operands and not is_nested else None
        if not typed or not pair:
            return None
        parts += [body[position : check.start()], pair[0]]
        values, types, position = [*values, *pair[1:]], [*types, typed[2], typed[2]], typed.end()
    returned = f" {', '.join(values)} : {', '.join(types)}"
    rest, count = _RETURN.subn(lambda found: found[0] + returned, body[position:], count=1)
    if check or not count or not values:
        return None
    made = f"{text[: function.arguments_end]} -> ({', '.join(types)}){''.join(parts)}{rest}{text[end:]}"
    return Returning(File(input.name, made.encode()), max(map(float, _TOLERANCE.findall(body)), default=0))


def _with_ends(text: str) -> list[tuple[Function, int]]:
    functions = functions_in(text)
    return list(zip(functions, [*(one.arguments_end for one in functions[1:]), len(text)], strict=False))


def _pair(kind: str, operands: list[str], type: str, number: int) -> tuple[str, str, str] | None:
    """What replaces the check, and the names of the value and of the expected one."""
    name = f"%expected_{number // 2}"
    if kind in ("eq", "almost_eq") and len(operands) > 1:
        return "", operands[0], operands[1]
    if kind in ("eq_const", "almost_eq_const") and len(operands) > 1:
        return f"{name} = arith.constant {operands[1]}", operands[0], name
    if kind not in _CONSTANTS:
        return None
    constant = f"arith.constant {_CONSTANTS[kind]} : {type}"
    if kind == "false":
        return f"{name} = {constant}", operands[0], name
    # Anything but zero is true.
    zero = f"{name}_zero = arith.constant {_CONSTANTS[kind].replace('1', '0')} : {type}"
    truth = re.sub(r"i\d+(?=>?$)", "i1", type)
    test = f"{name}_is = arith.cmpi ne, {operands[0]}, {name}_zero : {type}"
    widened = f"{name}_got = arith.extui {name}_is : {truth} to {type}"
    if truth == type:
        return f"{name} = {constant}", operands[0], name
    return "\n  ".join((zero, test, widened, f"{name} = {constant}")), f"{name}_got", name
