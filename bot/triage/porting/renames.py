"""Gives operations and types the names and operands that another build has for them.

Hardly a build reads both the old form and the new, so these cannot be checked. `porter.py` limits what they show.
"""

import re
from collections.abc import Iterator

from bot.builds.flag_translation import since
from bot.model.attempt import Attempt
from bot.model.build import Build
from bot.model.files import Edit, File
from bot.note import Note, note
from bot.resources import read_toml
from bot.triage.porting.operands import OPERAND_CHANGES, with_new_operands


def with_hlo_renamed(input: File, build: Build) -> tuple[File, Note] | None:
    """The input in whichever of mhlo and stablehlo a build of that age has, or None if it is not in the other."""
    old, new = ("mhlo", "stablehlo") if since("input_detection", build) else ("stablehlo", "mhlo")
    if input.is_bytecode or not re.search(rf'= "?{old}\.'.encode(), input.content):
        return None
    return _replaced(input, rf"\b{old}(?=[.<])", new), _renaming(old, new)


def fixes_for(input: File, rejected: Attempt) -> Iterator[tuple[File, Note]]:
    """The input with one name or one operation changed that a build has objected to, the likeliest first."""
    failure = rejected.run.failure if rejected.was_made else None
    if input.is_bytecode or failure is None:
        return
    if renamed := with_hlo_renamed(input, rejected.build):
        yield renamed
    if failure.operation in OPERAND_CHANGES and (changed := with_new_operands(input, failure.operation)):
        yield changed, note("gave {} the operands that it now takes", failure.operation)
    for quoted in (failure.error, failure.source_line, *failure.wrappers):
        for old, new in _renames():
            pattern = rf"(?<![\w.]){re.escape(old)}\b"
            if re.search(pattern, quoted):
                yield _replaced(input, pattern, new), _renaming(old, new)


def _renames() -> Iterator[tuple[str, str]]:
    """Each rename in both directions, so that it serves older builds as well as newer ones."""
    for old, new in read_toml("porting.toml")["renamed"]:
        yield old, new
        yield new, old


def _replaced(input: File, pattern: str, replacement: str) -> File:
    content = re.sub(pattern.encode(), replacement.encode(), input.content)
    return File(input.name, content, Edit(input, pattern, replacement))


def _renaming(old: str, new: str) -> Note:
    return note("renamed {} to {}", old, new)
