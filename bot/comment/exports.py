"""What the comment says of an input that a script made."""

from typing import NamedTuple

from bot.builds.frameworks import named
from bot.comment.markdown import listed
from bot.model.attempt import Attempt
from bot.model.files import Edit, Export, File, Output
from bot.model.triage import Triage
from bot.note import Note, note

MAX_SHOWN = 16_000  # bytes that are decoded


class Exported(NamedTuple):
    """The IR that a script made for one build."""

    lead: Note
    text: str  # empty for bytecode


def how_it_was_made(triage: Triage) -> Note | None:
    """Which script made the deciding case's input, and with which frameworks."""
    export = triage.case.reproducer.export if triage.case else None
    if export is None:
        return None
    used = list(map(str, named(export.script.frameworks)))
    if export.script.uses_the_bindings:
        used.append("each build's own Python bindings" if _has_own_bindings(triage) else "IREE's Python bindings")
    frameworks = f" with {listed(used)}" if used else ""
    return note(f"{{}} was run{frameworks}, and the bot compiled what it made.", export.script.file.name)


def exported_ir(triage: Triage) -> list[Exported]:
    """That input as IR: for the build under test, and for a failing control if it got another."""
    if not triage.case or not triage.case.reproducer.export:
        return []
    attempts = [attempt for attempt in (triage.current, triage.failing_control) if attempt]
    by_digest = {_as_exported(attempt).digest: attempt for attempt in reversed(attempts)}
    shown = []
    for attempt in by_digest.values():
        file = _as_exported(attempt)
        lead = note(f"{{}} for {attempt.build}", file.name) if len(by_digest) > 1 else note("{}", file.name)
        if file.is_bytecode:
            shown.append(Exported(lead + note(f" is bytecode of {len(file.content):,} bytes."), ""))
        else:
            shown.append(Exported(lead + note(":"), file.content[:MAX_SHOWN].decode(errors="replace")))
    return shown


def _has_own_bindings(triage: Triage) -> bool:
    attempts = [attempt for attempt in (triage.current, triage.failing_control) if attempt]
    origins = [(attempt.build.version, _as_exported(attempt).origin) for attempt in attempts]
    return all(isinstance(origin, Export | Output) and origin.build == build for build, origin in origins)


def _as_exported(attempt: Attempt) -> File:
    """The attempt's input before any step or rewrite. Of an ONNX model, it is the imported IR."""
    file = attempt.input
    while isinstance(file.origin, Output | Edit) and not file.origin.source.name.endswith(".onnx"):
        file = file.origin.source
    return file
