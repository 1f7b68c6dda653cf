"""The functions that an input exports, and making one that has `check` operations return what it checks.

No wheel ships iree-check-module, and iree-run-module skips `check` operations and exits 0.
"""

import math
import re
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bot.diagnosis.runtime_log import MAX_RESULTS, Slack, Tensor
from bot.mlir.lexer import bracket_balance, function_headers, item_spans
from bot.model.files import File

MAX_TEXT = 4 << 20
MAX_FUNCTIONS = 200
MAX_SIGNATURE = 20_000

_TYPE = re.compile(
    r"""
      tensor< (?P<extents> (?:[\d?]{1,12}x){0,12} ) (?P<element>\w{1,12}) [,>]               # tensor<4x?xf32>
    | vtensor<\[ (?P<torch_extents>[\d?, ]{0,200}) \], [ ]? (?P<torch_element>\w{1,12}) >  # !torch.vtensor<[4,?],f32>
    """,
    re.VERBOSE,
)
_ARROW = re.compile(r"\s{0,80}->\s{0,80}(?P<bracket>\(?)")

_CHECK = re.compile(
    r"""
    "? \bcheck\.expect_(?P<kind>\w{1,20}) "?
    [ ]? (?: <%[\w$.-]{1,80}> )?  # the device
    [ ]? \(
    """,
    re.VERBOSE,
)
# What follows a check's operands.
_CHECK_TYPE = re.compile(
    r"""
    \s{0,80} (?: \{[^{}]{0,200}\} )?  # attributes
    \s{0,80} : \s{0,80}
    (?P<generic>\()?
    (?P<type> tensor<[^<>]{1,200}> | i\d{1,2} )
    (?(generic)[^\n]{0,400})          # the generic form goes on with the other types
    """,
    re.VERBOSE,
)
_BARE_RETURN = re.compile(r"\b(?:(?:func|util)\.)?return\b(?= *(?:$|\}|//|loc\())", re.MULTILINE)
_TOLERANCE = re.compile(
    r"(?P<name>atol|tolerance|rtol) ?=? ?(?P<size>\d{1,9}\.?\d{0,20}(?:e[-+]?\d{1,3})?)", re.IGNORECASE
)
_DEFAULT_TOLERANCE = 1e-4  # of check.expect_almost_eq
_CONSTANTS = {"true": "1", "false": "0", "all_true": "dense<1>"}


@dataclass(frozen=True)
class Declared:
    """A tensor type in a function's signature. None stands for a dynamic extent."""

    shape: tuple[int | None, ...]
    type: str

    @property
    def size(self) -> int | None:
        return None if None in self.shape else math.prod(extent or 0 for extent in self.shape)

    def __str__(self) -> str:
        return "".join(f"{'?' if extent is None else extent}x" for extent in self.shape) + self.type

    def takes(self, tensor: Tensor) -> bool:
        """Whether the value can be passed as an argument of this type. The sign of an integer type does not count."""
        shape = tensor.shape or ()
        if len(shape) != len(self.shape):
            return False
        fits = all(declared in (None, given) for declared, given in zip(self.shape, shape, strict=True))
        return fits and tensor.type.lstrip("su") in ("", self.type.lstrip("su"))


@dataclass(frozen=True)
class Function:
    """An exported function's name and signature."""

    name: str
    arguments: tuple[Declared | None, ...]  # None for one that is no tensor
    results: tuple[Declared | None, ...]
    arguments_end: int  # in the text, just past their bracket
    argument_names: tuple[str, ...]  # without the %


@dataclass(frozen=True)
class Returning:
    """An input whose function returns what it checked. The results come in pairs: a value, then what that should be."""

    input: File
    slack: Slack  # the largest tolerances of its checks


def functions_in(text: str) -> list[Function]:
    """The functions that the IR exports."""
    exported = (header for header in function_headers(text) if header.modifiers in ((), ("public",)))
    functions = []
    for header in islice(exported, MAX_FUNCTIONS):
        arguments, end = _list_at(text, header.end, MAX_SIGNATURE)
        results = _result_types(text, end)
        names = tuple(argument.partition(":")[0].strip("% ") for argument in arguments)
        types = tuple(map(_declared, arguments)), tuple(map(_declared, results))
        functions.append(Function(header.name, *types, end, names))
    return functions


def text_of(input: File) -> str:
    """The input's IR. Empty for an input that is no text, or too large to search."""
    is_readable = not input.is_bytecode and not input.name.endswith(".onnx") and len(input.content) <= MAX_TEXT
    return input.content.decode(errors="replace") if is_readable else ""


def called(input: File, name: str) -> Function | None:
    """The function of that name or, for no name, the only one."""
    fitting = [function for function in functions_in(text_of(input)) if name in ("", function.name)]
    return fitting[0] if len(fitting) == 1 else None


def checking_functions(input: File) -> list[str]:
    """The names of the functions that hold `check` operations."""
    text = text_of(input) if b"check.expect_" in input.content else ""
    return [function.name for function, end in _with_ends(text) if _CHECK.search(text, function.arguments_end, end)]


def with_checks_returned(input: File, name: str) -> Returning | None:
    """The input with the named function changed to return its checked and expected values.

    None if a check of that function has a form that is not known, or stands in a region.
    """
    text = re.sub(r"(?m)^ *//.*", "", text_of(input))
    function, end = next((entry for entry in _with_ends(text) if entry[0].name == name), (None, 0))
    if function is None or function.results:
        return None
    body = text[function.arguments_end : end]
    parts: list[str] = []
    values: list[str] = []
    types: list[str] = []
    position = 0
    while (check := _CHECK.search(body, position)) and len(values) < MAX_RESULTS:
        operands, operands_end = _list_at(body, check.end(), MAX_TEXT)
        typed = _CHECK_TYPE.match(body, operands_end)
        is_in_a_region = bracket_balance(body[: check.start()], "{") != 1
        if not typed or not operands or is_in_a_region:
            return None
        replacement = _replace_check(check["kind"], operands, typed["type"], f"%expected_{len(values) // 2}")
        if replacement is None:
            return None
        parts += [body[position : check.start()], replacement.operations]
        values += [replacement.value, replacement.expected]
        types += [typed["type"], typed["type"]]
        position = typed.end()
    returned = f" {', '.join(values)} : {', '.join(types)}"
    rest, returns = _BARE_RETURN.subn(lambda found: found[0] + returned, body[position:], count=1)
    if check or not returns or not values:
        return None
    made = f"{text[: function.arguments_end]} -> ({', '.join(types)}){''.join(parts)}{rest}{text[end:]}"
    return Returning(File(input.name, made.encode()), _slack_in(body))


def _slack_in(body: str) -> Slack:
    named = _TOLERANCE.findall(body)
    absolute = [float(size) for name, size in named if name != "rtol"]
    if len(absolute) < body.count("check.expect_almost_eq"):
        absolute.append(_DEFAULT_TOLERANCE)
    return Slack(max(absolute, default=0), max((float(size) for name, size in named if name == "rtol"), default=0))


def _declared(text: str) -> Declared | None:
    found = _TYPE.search(text)
    if found is None:
        return None
    extents = re.findall(r"\d+|\?", found["extents"] or found["torch_extents"] or "")
    shape = tuple(None if extent == "?" else int(extent) for extent in extents)
    return Declared(shape, found["element"] or found["torch_element"])


def _result_types(text: str, arguments_end: int) -> list[str]:
    arrow = _ARROW.match(text, arguments_end)
    if not arrow:
        return []
    if arrow["bracket"]:
        return _list_at(text, arrow.end(), MAX_SIGNATURE)[0]
    return [text[arrow.end() : arrow.end() + 200].partition("{")[0]]


def _list_at(text: str, start: int, max_length: int) -> tuple[list[str], int]:
    """The items of the list in round brackets that was opened just before `start`, and the position after it."""
    spans = item_spans(text, start, start + max_length)
    if not spans or text[spans[-1].stop] != ")":
        return [], start
    items = (text[span.start : span.stop].strip() for span in spans)
    return [item for item in items if item], spans[-1].stop + 1


def _with_ends(text: str) -> list[tuple[Function, int]]:
    """Each exported function, with a position by which its body has ended."""
    functions = functions_in(text)
    ends = [*(following.arguments_end for following in functions[1:]), len(text)]
    return list(zip(functions, ends, strict=False))


class _Replacement(NamedTuple):
    operations: str  # they take the check's place
    value: str
    expected: str


def _replace_check(kind: str, operands: list[str], type: str, name: str) -> _Replacement | None:
    """What stands for `check.expect_<kind>`. `name` is free for the expected value."""
    if kind in ("eq", "almost_eq") and len(operands) > 1:
        return _Replacement("", operands[0], operands[1])
    if kind in ("eq_const", "almost_eq_const") and len(operands) > 1:
        return _Replacement(f"{name} = arith.constant {operands[1]}", operands[0], name)
    if kind not in _CONSTANTS:
        return None
    expected = f"{name} = arith.constant {_CONSTANTS[kind]} : {type}"
    boolean_type = re.sub(r"i\d+(?=>?$)", "i1", type)
    if kind == "false" or boolean_type == type:
        return _Replacement(expected, operands[0], name)
    # Anything but zero is true.
    operations = (
        f"{name}_zero = arith.constant {_CONSTANTS[kind].replace('1', '0')} : {type}",
        f"{name}_is = arith.cmpi ne, {operands[0]}, {name}_zero : {type}",
        f"{name}_got = arith.extui {name}_is : {boolean_type} to {type}",
        expected,
    )
    return _Replacement("\n  ".join(operations), f"{name}_got", name)
