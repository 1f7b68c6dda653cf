"""Reads `request.json` and `input`, and writes candidates: `N.mlir`, each with its `N.json`.

One that needs a control also has `N.before` and `N.after`: the input and the candidate, with empty functions.
"""

import hashlib
import json
import os
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .bindings import ir, new_context
from .configuration import shell_of
from .program import Program, chunks_of
from .schedule import Position, Step, steps
from .structure import sizes_in

MAX_BATCH = 8
MAX_BATCH_BYTES = 8 * 1024 * 1024


def main() -> None:
    request, source = json.loads(Path("request.json").read_text()), Path("input").read_bytes()
    with new_context(), ir.Location.unknown():
        (_propose if "position" in request else _reprint)(source, request)


def _reprint(source: bytes, request: dict[str, Any]) -> None:
    """The input, unchanged but for its form. Of split input each chunk, the one with the error first."""
    chunks = chunks_of(source) if request["is_split"] else [(range(0), source)]
    chunks.sort(key=lambda chunk: request["line"] not in chunk[0])
    for number, (_, chunk) in enumerate(chunks):
        _apart(partial(_print_chunk, chunk, request["form"], number))


def _print_chunk(chunk: bytes, form: str, number: int) -> None:
    program = Program(chunk)
    _write(number, program.text(form), operations=program.size[0])


def _propose(source: bytes, request: dict[str, Any]) -> None:
    """The next smaller inputs, each made from this one."""
    program = Program(source, request["line"])
    size, seen = _size(program, source), set(request["seen"])
    number = written = 0
    for step in steps(program, Position(*request["position"])):
        if _apart(partial(_edit, program, step, request, size, seen, number)):
            text = Path(f"{number}.mlir").read_bytes()
            seen.add(hashlib.sha256(text).hexdigest())
            number, written = number + 1, written + len(text)
        if number == MAX_BATCH or written > MAX_BATCH_BYTES:
            return
    Path("exhausted").touch()


def _edit(
    program: Program, step: Step, request: dict[str, Any], size: tuple[int, ...], seen: set[str], number: int
) -> bool:
    before = program.source
    step.apply()
    text = program.text(request["form"])
    # Every edit that is kept makes the input smaller, so the reduction ends.
    if _size(program, text) >= size or hashlib.sha256(text).hexdigest() in seen:
        return False
    if step.is_of_settings or request["is_wary"]:
        shells = shell_of(before), shell_of(text)
        Path(f"{number}.before").write_bytes(shells[0])
        Path(f"{number}.after").write_bytes(shells[1])
    _write(number, text, operations=program.size[0], if_kept=step.if_kept, if_refused=step.if_refused)
    return True


def _size(program: Program, text: bytes) -> tuple[int, ...]:
    return *program.size, sum(sizes_in(text.decode())), len(text)


def _write(number: int, text: bytes, **facts: object) -> None:
    Path(f"{number}.mlir").write_bytes(text)
    # The time limit may strike at any moment, and must leave no half of a candidate.
    Path("unfinished").write_text(json.dumps(facts))
    Path("unfinished").rename(f"{number}.json")


def _apart(task: Callable[[], bool | None]) -> bool:
    """Do it in a fork, which copies the IR for nothing, and where a crash of the bindings loses only this task."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        os._exit(int(task() is False))
    except Exception:
        traceback.print_exc(limit=-2)
    finally:
        os._exit(1)
