"""Asks the editor, which runs in the sandbox, for other forms of an input and for smaller variants of it."""

import io
import json
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.builds.compiler import Compiler
from bot.mlir import lexer
from bot.model.files import File

REDUCED_NAME = "reduced.mlir"
CUSTOM = "custom"
FORMS = (CUSTOM, "generic", "located")  # the most readable first; the last is generic with locations

Position = tuple[int, ...]  # in the editor's schedule
START: Position = ()


@dataclass(frozen=True)
class Variant:
    """An input as the editor printed it, with or without an edit."""

    input: File
    operations: int
    form: str
    if_kept: Position = START
    if_refused: Position = START
    controls: tuple[File, ...] = ()  # the input before and after this edit, each with empty functions
    change: str = ""  # what the edit does besides removing operations, as a value of `findings.Change`


@dataclass(frozen=True)
class Batch:
    """What one run of the editor gave."""

    variants: tuple[Variant, ...]
    is_last: bool
    fault: str  # what stopped the editor, if anything did


def reprint(bindings: Compiler, input: File, form: str, *, is_split: bool = False, line: int = 0) -> Batch:
    """The input parsed and printed in one of the FORMS.

    Split input gives a variant for each chunk, that of `line` first.
    """
    return _ask(bindings, input, form, None, is_split=is_split, line=line)


def propose(
    bindings: Compiler,
    best: Variant,
    position: Position,
    line: int,
    seen: Collection[str],
    seconds: float,
    is_wary: bool = False,
) -> Batch:
    """The next smaller variants of the best input, from a position in the editor's schedule on.

    `line` is the one that the error points at, and `seen` has the digests of inputs not to offer again. Variants that
    lack a setting come with controls, and with `is_wary` all do.
    """
    return _ask(
        bindings, best.input, best.form, seconds, position=position, line=line, seen=sorted(seen), is_wary=is_wary
    )


def _ask(bindings: Compiler, input: File, form: str, seconds: float | None, **request: object) -> Batch:
    asked = File("request.json", json.dumps({"form": form, **request}).encode())
    with bindings.execute_python([editor().name], [editor(), asked, File("input", input.content)], seconds) as done:
        written = {file.name: file.content for file in done.written("[0-9]*")}
        fault = done.exit.limit or (f"exit status {done.exit.code}" if done.exit.code else "")
        is_last = bool(fault or done.written("exhausted"))
    numbers = sorted(int(name.removesuffix(".json")) for name in written if name.endswith(".json"))
    variants = tuple(_variant(number, written, form) for number in numbers if f"{number}.mlir" in written)
    return Batch(variants, is_last or not variants, fault)


def _variant(number: int, written: dict[str, bytes], form: str) -> Variant:
    facts = json.loads(written[f"{number}.json"])
    controls = (name for name in (f"{number}.before", f"{number}.after") if name in written)
    return Variant(
        input=File(REDUCED_NAME, written[f"{number}.mlir"]),
        operations=int(facts["operations"]),
        form=form,
        if_kept=tuple(facts.get("if_kept", START)),
        if_refused=tuple(facts.get("if_refused", START)),
        controls=tuple(File(REDUCED_NAME, written[name]) for name in controls),
        change=str(facts.get("change", "")),
    )


@cache
def editor() -> File:
    """The editor with the lexer, as a zip file that Python runs. The sandbox cannot read our package."""
    files = {
        "__main__.py": b"from editor.main import main\nmain()\n",
        "bot/__init__.py": b"",
        "bot/mlir/__init__.py": b"",
        "bot/mlir/lexer.py": Path(lexer.__file__).read_bytes(),
    }
    for path in sorted(Path(__file__).with_name("editor").glob("*.py")):
        files[f"editor/{path.name}"] = path.read_bytes()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in files.items():
            zipped.writestr(zipfile.ZipInfo(name), content)  # with a fixed date, so that its digest is its code's
    return File("editor.zip", archive.getvalue())
