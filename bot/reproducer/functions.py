"""The functions that an input exports, as far as its text tells."""

import math
import re
from dataclasses import dataclass
from itertools import islice

from bot.compiler.files import File
from bot.diagnosis.tensor import Tensor

MAX_TEXT = 4 << 20
MAX_FUNCTIONS = 200
MAX_SIGNATURE = 20_000

_FUNCTION = re.compile(r'(?m)^[^\n/]{0,200}?\b(?:(?:func|util)\.)?func +(?:public +)?@"?([\w$.-]{1,200})"? ?\(')
_TYPE = re.compile(r"tensor<((?:[\d?]{1,12}x){0,12})(\w{1,12})[,>]|vtensor<\[([\d?, ]{0,200})\], ?(\w{1,12})>")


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
