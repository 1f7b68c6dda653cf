"""Tells by a file's content whether it is an input, and what it is called."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.diagnosis.compiler_log import is_diagnostic
from bot.model.files import Edit, File
from bot.model.reproducer import HEAD, Input
from bot.report.formats import ARCHIVES, INPUTS, TEXTS, format_of, holds_values, is_onnx
from bot.report.snippets import starts_as_mlir
from bot.report.text import decode, is_text, tidy


def read_file(file: File, other_names: Iterable[str] = ()) -> tuple[Input | None, str]:
    """A file as an input, if it is one, and the text in it that may hold commands and errors.

    The input does not know yet where the issue gives it, or what is said of it.
    """
    if file.is_bytecode:
        return _as_input(file, ".mlirbc", other_names), ""
    if is_onnx(file.name, file.content):
        return _as_input(file, ".onnx", other_names), ""
    if format_of(file.content) or holds_values(file.name) or not is_text(file.content[:HEAD]):
        return None, ""
    head = tidy(decode(file.content[:HEAD]))
    lines = head.split("\n")
    outermost = (line for line in lines if not line.startswith((" ", "//", "#")))
    is_log = head.count("IR Dump") > 1 or any(map(is_diagnostic, outermost))
    if not is_log and (starts_as_mlir(head) or (file.name.endswith(".mlir") and "{" in head)):
        comments = "\n".join(line for line in lines[:200] if line.lstrip().startswith("//"))
        return replace(_as_input(_as_utf8(file), ".mlir", other_names), is_dump="IR Dump" in comments), comments
    return None, decode(file.content)


def _as_input(file: File, suffix: str, other_names: Iterable[str]) -> Input:
    """The file as an input, under a name that the compiler can tell its kind by."""
    names = frozenset(name for given in (file.name, *other_names) for name in _names(given))
    name = next((name for name in sorted(names) if name.endswith(suffix)), f"input{suffix}")
    return Input(replace(file, name=name), names=names, is_linked=True)


def _names(name: str) -> Iterator[str]:
    """The names that a command may use for a file.

    GitHub accepts few extensions, so people add .txt, or put it in place of .mlir.
    """
    name = name.strip("`* ")
    if re.fullmatch(r"[^/\s]+\.\w+", name):
        bare = name.rpartition(".")[0] if name.endswith((*TEXTS, *ARCHIVES)) else name
        yield from (name, bare if bare.endswith(INPUTS) else f"{bare}.mlir")


def _as_utf8(file: File) -> File:
    """The file with what editors and shells do to text undone. A large plain one is left alone, to spare memory."""
    if len(file.content) <= 16 * HEAD or not file.content.isascii() or b"\0" in file.content[:4]:
        content = tidy(decode(file.content)).encode()
        return file if content == file.content else File(file.name, content, Edit(file, r"\r{1,2}\n|\r", r"\n"))
    return file
