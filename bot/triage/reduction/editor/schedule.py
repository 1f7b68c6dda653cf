"""The order in which edits are tried: the boldest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from . import constants, pipeline, pruning, slicing
from .program import Program

LARGEST_RUN = 2**20


@dataclass(frozen=True)
class Edit:
    sites: Callable[[Program], Sequence[Any]]
    apply: Callable[[Program, Sequence[Any]], None]


@dataclass(frozen=True)
class Stage:
    edit: Edit
    length: int = (
        0  # of the runs of sites edited at once; with 0 the sites are alternatives, and the first to work wins
    )


def _halving(*edits: Edit) -> list[Stage]:
    """The edits take turns at each length, so that one which cannot help does not go down to single sites first."""
    return [Stage(edit, LARGEST_RUN >> halved) for halved in range(LARGEST_RUN.bit_length()) for edit in edits]


_SPLATS = Edit(constants.large_constants, constants.make_splats)

STAGES = (
    Stage(Edit(slicing.slices, slicing.keep_slice)),
    Stage(Edit(pruning.holders, pruning.keep_holder)),
    Stage(_SPLATS, LARGEST_RUN),
    *_halving(Edit(pruning.unused_symbols, pruning.erase)),
    *_halving(Edit(pruning.sole_calls, pruning.inline)),
    *_halving(
        Edit(slicing.cuttable, slicing.cut),
        Edit(pruning.bypassable, pruning.bypass),
        Edit(pruning.dead_ends, pruning.erase),
    ),
    Stage(Edit(pruning.callees, pruning.keep_holder)),
    Stage(Edit(slicing.inner_blocks, slicing.keep_block)),
    *_halving(Edit(pruning.results, pruning.drop_from_signature)),
    *_halving(Edit(slicing.replaceable_helpers, slicing.cut_helpers)),
    *_halving(_SPLATS),
    *_halving(Edit(pruning.arguments, pruning.drop_from_signature)),
    *_halving(Edit(pruning.annotations, pruning.drop_annotations)),
    *_halving(Edit(pipeline.passes, pipeline.drop_passes)),
)

Position = tuple[int, int]  # a stage, and the site at which it goes on; -1 before it starts


@dataclass(frozen=True)
class Step:
    apply: Callable[[], None]
    if_kept: Position
    if_refused: Position


def steps(program: Program, position: Position) -> Iterator[Step]:
    sites_of = cache(lambda edit: edit.sites(program))
    first, mark = position
    for number, stage in enumerate(STAGES[first:], first):
        sites = sites_of(stage.edit)
        resumed = mark if number == first else -1
        for chosen, if_kept, if_refused in (_runs if stage.length else _alternatives)(number, len(sites), resumed):
            yield Step(partial(stage.edit.apply, program, sites[chosen]), if_kept, if_refused)


def _alternatives(number: int, count: int, start: int) -> Iterator[tuple[slice, Position, Position]]:
    for index in range(max(0, start), count):
        yield slice(index, index + 1), (number + 1, -1), (number, index + 1)


def _runs(number: int, count: int, end: int) -> Iterator[tuple[slice, Position, Position]]:
    """From the last sites to the first, so that an edit does not renumber those still to come."""
    length = STAGES[number].length
    if end < 0 and count <= length // 2 and length < LARGEST_RUN:
        return  # a longer run has covered them all
    for stop in range(count if end < 0 else min(end, count), 0, -length):
        start = max(0, stop - length)
        yield slice(start, stop), (number, start), (number, start)
