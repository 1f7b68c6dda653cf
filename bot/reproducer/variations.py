"""The further commands that sentences describe, such as "it fails for CUDA too"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.compiler.flags import split_flag
from bot.compiler.translation import spellings
from bot.diagnosis.backends import GPUS, backend_in
from bot.note import note
from bot.report.command import is_known_flag
from bot.report.report import Report
from bot.report.variations import ANY_GPU, Variation
from bot.report.wording import Claim
from bot.reproducer.commands import varied
from bot.reproducer.completion import holds_its_target, is_executable
from bot.reproducer.pair import Pair
from bot.reproducer.standing import Standing


def varied_in_prose(pairs: Sequence[Pair], report: Report) -> list[Pair]:
    """`pairs` has the best first."""
    compiles = [pair for pair in pairs if pair.command.tool == "iree-compile" and pair.standing < Standing.GUESSED]
    inputs = [pair for pair in compiles if pair.input_standing <= Standing.SHOWN] or compiles[:1]
    return [pair for variation in report.variations for pair in _varied(variation, inputs, report)] if inputs else []


def to_the_end(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """People stop a compile early to show its failure, and need the whole of it to work."""
    for pair in pairs:
        flags = tuple(flag for flag in pair.command.flags if not flag.startswith("--compile-to"))
        if pair.standing is Standing.PRESENTED and flags != pair.command.flags and not pair.input.is_dump:
            yield replace(
                pair,
                command=replace(pair.command, flags=flags),
                standing=Standing.WORKING,
                doubt=note("the issue's command stops earlier"),
                said_to_fail=(),
                changes=(*pair.changes, note("Left out {}, to run the whole compile.", "--compile-to")),
            )


def _varied(variation: Variation, pairs: Sequence[Pair], report: Report) -> Iterator[Pair]:
    clause = variation.clause
    introduced = [pair for pair in pairs if clause.introduces and pair.input.position[0] == clause.order + 1]
    earlier = [p for p in pairs if p.input.position[0] <= clause.order and p.input_standing is Standing.PRESENTED]
    base = introduced[0] if introduced else max(earlier, key=lambda pair: pair.input.position, default=pairs[0])
    # A flag without a value that no release knows is the name of a pass, and --compile-to only ends a compile early.
    flags = (f for f in variation.flags if ("=" in f or is_known_flag(f)) and not f.startswith("--compile-to"))
    variation = replace(variation, flags=tuple(flags))
    is_fixed_target = holds_its_target(base.input.file) or is_executable(base.input.file)
    if not variation.name or (variation.backend and is_fixed_target):
        return
    written = [command.flags for command in ([base.command] if introduced else report.commands)]
    if not variation.is_removal and any(_has(flags, variation) for flags in (*written, base.command.flags)):
        return
    is_any_gpu = variation.backend == ANY_GPU
    standing = Standing.ASIDE if is_any_gpu else _standing(variation)
    wording = "the compile without {}" if variation.is_removal else "the compile with {}" if variation.flags else "{}"
    for one in [replace(variation, backend=gpu) for gpu in GPUS] if is_any_gpu else [variation]:
        command = varied(base.command, one)
        how = "Left out {}" if one.is_removal else "Used {}"
        if command.flags != base.command.flags:
            yield replace(
                base,
                command=command,
                standing=max(standing, base.input_standing),
                doubt=None if standing is Standing.PRESENTED else note("a sentence only names {}", one.name),
                said_to_fail=(note(wording, variation.name),) * (variation.claim is Claim.FAILS),
                changes=(note(f"{how}, as a sentence of the issue says.", one.name),),
            )


def is_spoken_of(flags: Sequence[str], variation: Variation) -> bool:
    return bool(variation.name) and _has(flags, variation) != variation.is_removal


def _has(flags: Sequence[str], variation: Variation) -> bool:
    """Whether a written command is what the sentence speaks of."""
    if not variation.flags:
        backend = backend_in(flags)
        return backend == variation.backend or (variation.backend == ANY_GPU and backend in (*GPUS, "metal-spirv"))
    given = {(name, value) for flag, value in map(split_flag, flags) for name in spellings(flag)}
    names = {name for name, _ in given}
    return all(part in given or (part[1] is None and part[0] in names) for part in map(split_flag, variation.flags))


def _standing(variation: Variation) -> Standing:
    if variation.claim is Claim.FAILS:
        return Standing.PRESENTED
    if not variation.clause.passage.by_reporter:
        return Standing.ASIDE
    # If what we take to be said to work fails, then we misread it or it has broken since.
    return Standing.SHOWN if variation.claim is Claim.NOTHING else Standing.WORKING
