"""Drops passes from the pipeline that a crash reproducer carries."""

import re
from collections.abc import Iterator, Sequence

from .program import Program

_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')
_TIDYING = ((re.compile(r"(?<=[(,])[ ,]+"), " "), (re.compile(r"(?<![ ,])[ ,]++(?=\))|(?<=\() "), ""))
_EMPTY_NEST = re.compile(r"(?<=[(, ])[\w.]+\(\)")


def passes(program: Program) -> list[range]:
    """Where in the trailer each pass stands, with its options."""
    found = _PIPELINE.search(program.reproducer)
    return list(_leaves(program.reproducer, *found.span(1))) if found else []


def _leaves(text: str, start: int, end: int) -> Iterator[range]:
    braces = 0
    for index in range(start, end):
        braces += {"{": 1, "}": -1}.get(text[index], 0)
        if not braces and text[index] in "(),":
            # What stands before an opening parenthesis is the operation that a nest runs on.
            if text[index] != "(" and text[start:index].strip():
                yield range(start, index)
            start = index + 1


def drop_passes(program: Program, chosen: Sequence[range]) -> None:
    text = program.reproducer
    for span in reversed(chosen):
        text = text[: span.start] + text[span.stop :]
    program.reproducer = _PIPELINE.sub(lambda found: f'pipeline: "{_tidied(found[1])}"', text)
    if not passes(program):
        program.reproducer = ""  # iree-compile takes no notice of it


def _tidied(pipeline: str) -> str:
    for pattern, replacement in _TIDYING:
        pipeline = pattern.sub(replacement, pipeline)
    shorter = _EMPTY_NEST.sub("", pipeline)
    return pipeline if shorter == pipeline else _tidied(shorter)
