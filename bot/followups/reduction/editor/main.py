"""The editor's program: the order in which edits are tried, the boldest first, and the files that it answers with.

It reads `request.json` and `input`, and writes variants: `N.mlir`, each with its `N.json`. One that needs a control
also has `N.before` and `N.after`: the input and the variant, with empty functions.
"""

import hashlib
import json
import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from . import removing, sampling, simplifying
from .program import Program, chunks_of, ir, new_context, sizes_in
from .simplifying import shell_of

LARGEST_RUN = 2**20

MAX_BATCH = 8
MAX_BATCH_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class EditKind:
    """One way to make an input smaller: where it could apply, and how to apply it to some of those sites."""

    sites: Callable[[Program], Sequence[Any]]
    apply: Callable[[Program, Sequence[Any]], None]
    is_of_settings: bool = False  # it may cause the very error that we look for, so it needs a control
    change: str = ""  # what to tell the user, as a value of `findings.Change`, if it does more than remove


@dataclass(frozen=True)
class Phase:
    """One sweep of an edit over its sites."""

    edit: EditKind
    length: int = 0  # of the runs of sites edited at once; with 0 they are alternatives, and the first to work wins
    goes_on: bool = False  # with its alternatives, after one has worked


def _halving(*edits: EditKind) -> list[Phase]:
    """Phases with ever shorter runs.

    The edits take turns at each length, so that one which cannot help does not go down to single sites first.
    """
    return [Phase(edit, LARGEST_RUN >> halved) for halved in range(LARGEST_RUN.bit_length()) for edit in edits]


_SPLATS = EditKind(simplifying.large_constants, simplifying.make_splats, change="constants")
_DROP_UNUSED = Phase(EditKind(removing.unused_private_symbols, removing.erase), LARGEST_RUN)

PHASES = (
    Phase(EditKind(simplifying.inner_modules, simplifying.keep_module)),
    Phase(EditKind(removing.slices, removing.keep_slice)),
    Phase(EditKind(removing.holders, removing.keep_holder)),
    Phase(EditKind(sampling.samples, sampling.keep_sample)),
    _DROP_UNUSED,
    Phase(_SPLATS, LARGEST_RUN),
    *_halving(EditKind(removing.unused_symbols, removing.erase)),
    *_halving(EditKind(removing.entry_points, removing.erase_entry_points)),
    *_halving(EditKind(removing.sole_calls, removing.inline)),
    *_halving(
        EditKind(removing.cuttable, removing.cut),
        EditKind(removing.bypassable, removing.bypass),
        EditKind(removing.dead_ends, removing.erase),
    ),
    _DROP_UNUSED,
    Phase(EditKind(removing.culprits, removing.cut_exactly)),
    Phase(EditKind(simplifying.dynamic_dispatches, simplifying.make_static, change="dynamic sizes")),
    Phase(EditKind(removing.callees, removing.keep_holder)),
    Phase(EditKind(removing.inner_blocks, removing.keep_block)),
    *_halving(EditKind(removing.generics, removing.drop_unread_inputs)),
    *_halving(EditKind(removing.results, removing.drop_from_signature)),
    *_halving(EditKind(removing.replaceable_helpers, removing.cut_exactly)),
    *_halving(
        EditKind(removing.repeats, removing.use_earlier),
        EditKind(removing.computed_in_regions, removing.use_constants, change="constants"),
    ),
    *_halving(_SPLATS),
    *_halving(EditKind(removing.arguments, removing.drop_from_signature)),
    *_halving(EditKind(removing.annotations, removing.drop_attributes)),
    *_halving(EditKind(simplifying.passes, simplifying.drop_passes, change="passes")),
    *_halving(EditKind(simplifying.binding_details, simplifying.drop_binding_details)),
    Phase(EditKind(simplifying.layouts, simplifying.trim_layout)),
    *_halving(
        EditKind(removing.workgroup_counts, removing.drop_workgroup_counts, is_of_settings=True, change="settings")
    ),
    *_halving(EditKind(simplifying.attributes, removing.drop_attributes, is_of_settings=True, change="settings")),
    *_halving(
        EditKind(simplifying.target_settings, simplifying.drop_target_settings, is_of_settings=True, change="settings")
    ),
    Phase(EditKind(simplifying.resizings, simplifying.resize, change="shapes"), goes_on=True),
)


class Position(NamedTuple):
    """A place in the schedule. The phases go round and round, until a whole turn has brought nothing."""

    phase: int = 0  # counted on through the turns
    site: int = -1  # at which the phase goes on; -1 before it starts
    last_phase: int = len(PHASES) - 1


@dataclass(frozen=True)
class Proposal:
    """One edit at chosen sites, and where the schedule goes on after either answer of the compiler."""

    apply: Callable[[], None]
    if_kept: Position
    if_refused: Position
    edit: EditKind


def main() -> None:
    request, source = json.loads(Path("request.json").read_text()), Path("input").read_bytes()
    with new_context(), ir.Location.unknown():
        if "position" in request:
            _propose(source, request)
        else:
            _reprint(source, request)


def proposals(program: Program, position: Position) -> Iterator[Proposal]:
    """The edits to try on the program, from a place in the schedule on, as if each were refused."""
    sites_of = cache(lambda edit: edit.sites(program))
    for number in range(position.phase, position.last_phase + 1):
        phase = PHASES[number % len(PHASES)]
        sites = sites_of(phase.edit)
        resumed_at = position.site if number == position.phase else -1
        last_if_kept = number + len(PHASES)
        runs = _runs(len(sites), phase.length, resumed_at) if phase.length else _alternatives(len(sites), resumed_at)
        for run in runs:
            if phase.length:
                if_refused = Position(number, run.start, position.last_phase)
                if_kept = Position(number, run.start, last_if_kept)
            else:
                if_refused = Position(number, run.stop, position.last_phase)
                if_kept = Position(number if phase.goes_on else number + 1, last_phase=last_if_kept)
            apply = partial(phase.edit.apply, program, sites[run])
            yield Proposal(apply, if_kept, if_refused, phase.edit)


def _alternatives(count: int, start: int) -> Iterator[slice]:
    return (slice(index, index + 1) for index in range(max(0, start), count))


def _runs(count: int, length: int, end: int) -> Iterator[slice]:
    """Runs of sites, from the last to the first, so that an edit does not renumber those still to come."""
    if end < 0 and count <= length // 2 and length < LARGEST_RUN:
        return  # a longer run has covered them all
    for stop in range(count if end < 0 else min(end, count), 0, -length):
        yield slice(max(0, stop - length), stop)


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
    if proposal.edit.is_of_settings or request["is_wary"]:
        shells = shell_of(before), shell_of(text)
        Path(f"{number}.before").write_bytes(shells[0])
        Path(f"{number}.after").write_bytes(shells[1])
    _write(
        number,
        text,
        operations=program.size[0],
        if_kept=proposal.if_kept,
        if_refused=proposal.if_refused,
        change=proposal.edit.change,
    )
    return True


def _size(program: Program, text: bytes) -> tuple[int, ...]:
    """A key by which inputs are ordered: operations, then extents, then characters."""
    return *program.size, sum(sizes_in(text.decode())), len(text)


def _write(number: int, text: bytes, **facts: object) -> None:
    Path(f"{number}.mlir").write_bytes(text)
    # The time limit may strike at any moment, and must leave no half of a variant.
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
