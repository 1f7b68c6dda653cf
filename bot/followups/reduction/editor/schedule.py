"""The order in which edits are tried: the boldest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from . import configuration, constants, dispatches, pipeline, pruning, shapes, slicing
from .program import Program

LARGEST_RUN = 2**20


@dataclass(frozen=True)
class Edit:
    sites: Callable[[Program], Sequence[Any]]
    apply: Callable[[Program, Sequence[Any]], None]
    is_of_settings: bool = False  # it may cause the very error that we look for, so it needs a control


@dataclass(frozen=True)
class Stage:
    edit: Edit
    length: int = 0  # of the runs of sites edited at once; with 0 they are alternatives, and the first to work wins
    goes_on: bool = False  # with its alternatives, after one has worked


def _halving(*edits: Edit) -> list[Stage]:
    """The edits take turns at each length, so that one which cannot help does not go down to single sites first."""
    return [Stage(edit, LARGEST_RUN >> halved) for halved in range(LARGEST_RUN.bit_length()) for edit in edits]


_SPLATS = Edit(constants.large_constants, constants.make_splats)

STAGES = (
    Stage(Edit(pipeline.inner_modules, pipeline.keep_module)),
    Stage(Edit(slicing.slices, slicing.keep_slice)),
    Stage(Edit(pruning.holders, pruning.keep_holder)),
    Stage(_SPLATS, LARGEST_RUN),
    *_halving(Edit(pruning.unused_symbols, pruning.erase)),
    *_halving(Edit(dispatches.entry_points, dispatches.erase_entry_points)),
    *_halving(Edit(pruning.sole_calls, pruning.inline)),
    *_halving(
        Edit(slicing.cuttable, slicing.cut),
        Edit(pruning.bypassable, pruning.bypass),
        Edit(pruning.dead_ends, pruning.erase),
    ),
    Stage(Edit(slicing.culprits, slicing.cut_exactly)),
    Stage(Edit(shapes.dynamic_dispatches, shapes.make_static)),
    Stage(Edit(pruning.callees, pruning.keep_holder)),
    Stage(Edit(slicing.inner_blocks, slicing.keep_block)),
    *_halving(Edit(dispatches.generics, dispatches.drop_unread_inputs)),
    *_halving(Edit(pruning.results, pruning.drop_from_signature)),
    *_halving(Edit(slicing.replaceable_helpers, slicing.cut_exactly)),
    *_halving(
        Edit(dispatches.repeats, dispatches.use_earlier),
        Edit(dispatches.computed_in_regions, dispatches.use_constants),
    ),
    *_halving(_SPLATS),
    *_halving(Edit(pruning.arguments, pruning.drop_from_signature)),
    *_halving(Edit(pruning.annotations, pruning.drop_annotations)),
    *_halving(Edit(pipeline.passes, pipeline.drop_passes)),
    *_halving(Edit(configuration.binding_details, configuration.drop_binding_details)),
    Stage(Edit(configuration.layouts, configuration.trim_layout)),
    *_halving(Edit(dispatches.workgroup_counts, dispatches.drop_workgroup_counts, is_of_settings=True)),
    *_halving(Edit(configuration.attributes, pruning.drop_annotations, is_of_settings=True)),
    *_halving(Edit(configuration.target_settings, configuration.drop_target_settings, is_of_settings=True)),
    Stage(Edit(shapes.resizings, shapes.resize), goes_on=True),
)


class Position(NamedTuple):
    """The stages go round and round, until a whole turn has brought nothing."""

    stage: int = 0  # counted on through the turns
    site: int = -1  # at which the stage goes on; -1 before it starts
    last_stage: int = len(STAGES) - 1


@dataclass(frozen=True)
class Step:
    apply: Callable[[], None]
    if_kept: Position
    if_refused: Position
    is_of_settings: bool


def steps(program: Program, position: Position) -> Iterator[Step]:
    sites_of = cache(lambda edit: edit.sites(program))
    for number in range(position.stage, position.last_stage + 1):
        stage, resumed = STAGES[number % len(STAGES)], position.site if number == position.stage else -1
        sites = sites_of(stage.edit)
        for run in _runs(len(sites), stage.length, resumed) if stage.length else _alternatives(len(sites), resumed):
            if_refused = Position(number, run.start if stage.length else run.stop, position.last_stage)
            after = if_refused if stage.length else Position(number + (not stage.goes_on))
            if_kept = after._replace(last_stage=number + len(STAGES))
            yield Step(partial(stage.edit.apply, program, sites[run]), if_kept, if_refused, stage.edit.is_of_settings)


def _alternatives(count: int, start: int) -> Iterator[slice]:
    return (slice(index, index + 1) for index in range(max(0, start), count))


def _runs(count: int, length: int, end: int) -> Iterator[slice]:
    """From the last sites to the first, so that an edit does not renumber those still to come."""
    if end < 0 and count <= length // 2 and length < LARGEST_RUN:
        return  # a longer run has covered them all
    for stop in range(count if end < 0 else min(end, count), 0, -length):
        yield slice(max(0, stop - length), stop)
