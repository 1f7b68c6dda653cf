"""Asks the editor, in the sandbox, for other forms of an input and for smaller ones."""

import io
import json
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.builds.compiler import Compiler
from bot.model.files import File

NAME = "reduced.mlir"
CUSTOM = "custom"
FORMS = (CUSTOM, "generic", "located")  # the most readable first; the last is generic with locations

Position = tuple[int, ...]  # in the editor's schedule
START: Position = ()


@dataclass(frozen=True)
class Candidate:
    input: File
    operations: int
    form: str
    if_kept: Position = START
    if_refused: Position = START
    controls: tuple[File, ...] = ()  # the input before and after this edit, each with empty functions


@dataclass(frozen=True)
class Batch:
    candidates: tuple[Candidate, ...]
    is_last: bool
    fault: str  # what stopped the editor, if anything did


def reprint(bindings: Compiler, input: File, form: str, *, is_split: bool = False, line: int = 0) -> Batch:
    return _ask(bindings, input, form, None, is_split=is_split, line=line)


def propose(
    bindings: Compiler,
    best: Candidate,
    position: Position,
    line: int,
    seen: Collection[str],
    seconds: float,
    is_wary: bool = False,
) -> Batch:
    """`line` is the one that the error points at, and `seen` has the digests of inputs not to offer again.

    Candidates that lack a setting come with controls, and with `is_wary` all do.
    """
    return _ask(
        bindings, best.input, best.form, seconds, position=position, line=line, seen=sorted(seen), is_wary=is_wary
    )


def _ask(bindings: Compiler, input: File, form: str, seconds: float | None, **request: object) -> Batch:
    asked = File("request.json", json.dumps({"form": form, **request}).encode())
    with bindings.execute_python([_editor().name], [_editor(), asked, File("input", input.content)], seconds) as done:
        written = {file.name: file.content for file in done.written("[0-9]*")}
        fault = done.exit.limit or (f"exit status {done.exit.code}" if done.exit.code else "")
        is_last = bool(fault or done.written("exhausted"))
    numbers = sorted(int(name.removesuffix(".json")) for name in written if name.endswith(".json"))
    found = [(n, json.loads(written[f"{n}.json"])) for n in numbers if f"{n}.mlir" in written]
    candidates = tuple(
        Candidate(
            File(NAME, written[f"{n}.mlir"]),
            int(facts["operations"]),
            form,
            tuple(facts.get("if_kept", START)),
            tuple(facts.get("if_refused", START)),
            tuple(File(NAME, written[name]) for name in (f"{n}.before", f"{n}.after") if name in written),
        )
        for n, facts in found
    )
    return Batch(candidates, is_last or not candidates, fault)


@cache
def _editor() -> File:
    """The sandbox cannot read our package, so the editor goes in as a zip file that Python runs."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("__main__.py", "from editor.main import main\nmain()\n")
        for path in sorted(Path(__file__).with_name("editor").glob("*.py")):
            zipped.writestr(f"editor/{path.name}", path.read_bytes())
    return File("editor.zip", archive.getvalue())
