"""Finds calls of the compiler's Python API, and the flags that their keywords stand for."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import islice, repeat

from bot.issue.passages import Passage
from bot.report.command import Command, read_arguments
from bot.report.limits import MAX_OF_A_KIND
from bot.report.wording import base_name

MAX_CALL = 4000
MAX_ADDITIONS = 8
MAX_LOOKUPS = 60  # of names, in one passage: lists of names of lists would multiply them

_CALL = re.compile(r"compile_(?<!\wcompile_)(?:str|file)(?=\()")  # a leading literal is found quickly
_FLAG_OF_KEYWORD = {"target_backends": "--iree-hal-target-backends", "input_type": "--iree-input-type"}


def find_python_calls(passage: Passage, order: int) -> Iterator[Command]:
    script = repeat(passage.text, MAX_LOOKUPS)
    for found in islice(_CALL.finditer(passage.text), MAX_OF_A_KIND + 1):
        call = _expression(passage.text, found.start())
        if not isinstance(call, ast.Call):
            continue
        words = []
        for keyword in call.keywords:
            values = _strings(keyword.value, script) if keyword.arg in ("extra_args", *_FLAG_OF_KEYWORD) else []
            if keyword.arg == "extra_args":
                words += values
            elif keyword.arg in _FLAG_OF_KEYWORD and values:
                words.append(f"{_FLAG_OF_KEYWORD[keyword.arg]}={','.join(values).lower()}")
        files = _strings(call.args[0], script) if call.args and found[0] == "compile_file" else []
        if flags := read_arguments(words).flags:
            position = (order, passage.text.count("\n", 0, found.start()))
            yield Command("iree-compile", tuple(flags), passage, position, base_name(files[0]) if files else "")


def _expression(text: str, start: int) -> ast.expr | None:
    """The Python expression that starts there. It is parsed, never evaluated."""
    source, depth = re.sub(r"(?m)^(?:\.\.\.|>>>) ", "", text[start : start + MAX_CALL]), 0
    for end, character in enumerate(source, 1):
        depth += (character in "([") - (character in ")]")
        if depth <= 0 and character in ")]\n":
            with warnings.catch_warnings(action="ignore"):
                try:
                    return ast.parse(source[:end].strip(), mode="eval").body
                except (SyntaxError, ValueError, RecursionError, MemoryError):
                    return None
    return None


def _strings(node: ast.expr | None, script: Iterator[str], depth: int = 0) -> list[str]:
    """`script` gives its text once for each name that may still be looked up."""
    match node:
        case _ if depth > 3:
            return []
        case ast.Constant(value=str(value)):
            return [value]
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [value for item in items[:50] for value in _strings(item, script, depth + 1)]
        case ast.BinOp(left=ast.List() | ast.Name() as left, right=right):
            return _strings(left, script, depth + 1) + _strings(right, script, depth + 1)
        case ast.Attribute(attr="DEFAULT_TESTING_BACKENDS"):
            return ["llvm-cpu"]
        case ast.Attribute(attr=member) if member.isupper():  # InputType.STABLEHLO
            return [member]
        case ast.Starred(value=inner) | ast.Call(func=ast.Name(id="list"), args=[inner]):
            return _strings(inner, script, depth + 1)
        case ast.Name(id=name):
            return [value for part in _put_into(name, next(script, "")) for value in _strings(part, script, depth + 1)]
    return []


def _put_into(name: str, text: str) -> Iterator[ast.expr | None]:
    """What a script first assigns to a name, and all that it adds to it."""
    text = text[:100_000]
    if assigned := re.search(rf"(?m)^ {{0,16}}{name}(?:: [\w\[\]]{{1,20}})? ?= ?", text):
        yield _expression(text, assigned.end())
    additions = re.finditer(rf"(?m)^ {{0,16}}{name}(?: ?\+= ?|\.(?:append|extend|insert)(?=\())", text)
    yield from (_expression(text, added.end()) for added in islice(additions, MAX_ADDITIONS))
