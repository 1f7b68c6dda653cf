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

from .program import Program, chunks_of, ir, new_context, sizes_in
from .schedule import Position, Proposal, proposals
from .simplifying import shell_of

MAX_BATCH = 8
MAX_BATCH_BYTES = 8 * 1024 * 1024


def main() -> None:
    request, source = json.loads(Path("request.json").read_text()), Path("input").read_bytes()
    with new_context(), ir.Location.unknown():
        if "position" in request:
            _propose(source, request)
        else:
            _reprint(source, request)


def _reprint(source: bytes, request: dict[str, Any]) -> None:
    """Write the input, unchanged but for its form. Of split input write each chunk, the one with the error first."""
    chunks = chunks_of(source) if request["is_split"] else [(range(0), source)]
    chunks.sort(key=lambda chunk: request["line"] not in chunk[0])
    for number, (_, chunk) in enumerate(chunks):
        _in_a_fork(partial(_print_chunk, chunk, request["form"], number))


def _print_chunk(chunk: bytes, form: str, number: int) -> None:
    program = Program(chunk)
    _write(number, program.text(form), operations=program.size[0])


def _propose(source: bytes, request: dict[str, Any]) -> None:
    """Write a batch of smaller inputs, each made from this one."""
    program = Program(source, request["line"])
    size, seen = _size(program, source), set(request["seen"])
    number = written = 0
    for proposal in proposals(program, Position(*request["position"])):
        if _in_a_fork(partial(_edit, program, proposal, request, size, seen, number)):
            text = Path(f"{number}.mlir").read_bytes()
            seen.add(hashlib.sha256(text).hexdigest())
            number, written = number + 1, written + len(text)
        if number == MAX_BATCH or written > MAX_BATCH_BYTES:
            return
    Path("exhausted").touch()


def _edit(
    program: Program, proposal: Proposal, request: dict[str, Any], size: tuple[int, ...], seen: set[str], number: int
) -> bool:
    """Apply an edit and write the result, if that is smaller and new. Returns whether it was written."""
    before = program.source
    proposal.apply()
    text = program.text(request["form"])
    # Every edit that is kept makes the input smaller, so the reduction ends.
    if _size(program, text) >= size or hashlib.sha256(text).hexdigest() in seen:
        return False
    if proposal.is_of_settings or request["is_wary"]:
        shells = shell_of(before), shell_of(text)
        Path(f"{number}.before").write_bytes(shells[0])
        Path(f"{number}.after").write_bytes(shells[1])
    _write(number, text, operations=program.size[0], if_kept=proposal.if_kept, if_refused=proposal.if_refused)
    return True


def _size(program: Program, text: bytes) -> tuple[int, ...]:
    """A key by which inputs are ordered: operations, then extents, then characters."""
    return *program.size, sum(sizes_in(text.decode())), len(text)


def _write(number: int, text: bytes, **facts: object) -> None:
    Path(f"{number}.mlir").write_bytes(text)
    # The time limit may strike at any moment, and must leave no half of a candidate.
    Path("unfinished").write_text(json.dumps(facts))
    Path("unfinished").rename(f"{number}.json")


def _in_a_fork(task: Callable[[], bool | None]) -> bool:
    """Run the task in a fork, and say whether it succeeded.

    A fork copies the IR for nothing, and a crash of the bindings there loses only this task.
    """
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        os._exit(int(task() is False))
    except Exception:
        traceback.print_exc(limit=-2)
    finally:
        os._exit(1)
