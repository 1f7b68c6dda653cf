"""For a report about the IR that a pass prints, compares what the builds print with what the issue shows."""

from dataclasses import replace

from bot.errors import TriageError
from bot.mlir.lexer import without_comments, without_locations
from bot.model.attempt import Attempt
from bot.model.status import Status
from bot.model.triage import Triage
from bot.note import note
from bot.triage.importing import output_of_opt
from bot.triage.workbench import Workbench

MAX_COMPARED = 1 << 20  # bytes of output


def with_the_output_compared(triage: Triage, bench: Workbench) -> Triage:
    """The triage with a note on whether the build under test prints the IR that the issue shows."""
    case = triage.case
    if case is None or triage.status is not Status.INCONCLUSIVE or not case.reproducer.provenance.printed:
        return triage
    shown = [_squeezed(text) for text in case.reproducer.provenance.printed]
    now = _output_of(case.attempt, bench)
    if now is None:
        return triage
    outputs = ((control.build, _output_of(control, bench)) for control in case.controls)
    before = [(build, output) for build, output in outputs if output is not None]

    build, prints_it = case.attempt.build, any(text in now for text in shown)
    unchanged = [older for older, output in before if output == now]
    if prints_it and unchanged:
        remark = f"{build} prints IR that the issue shows, just as {unchanged[0]} does."
    elif prints_it and before:
        remark = f"{build} prints IR that the issue shows, and {before[0][0]} prints other IR."
    elif prints_it:
        remark = f"{build} prints IR that the issue shows."
    elif earlier := [older for older, output in before if any(text in output for text in shown)]:
        remark = f"{earlier[0]} prints IR that the issue shows, and {build} prints other IR."
    elif unchanged:
        remark = f"{build} prints the same IR as {unchanged[0]}."
    else:
        return triage
    return replace(triage, notes=(*triage.notes, note(remark)))


def _output_of(attempt: Attempt, bench: Workbench) -> str | None:
    """What iree-opt printed in an attempt that passed. None for any other."""
    step = attempt.invocation
    if not attempt.passed or step.tool != "iree-opt":
        return None
    try:
        output = bench.derived(output_of_opt, step.input, bench.compilers.get(attempt.build), step.flags)
    except TriageError:
        return None
    if output is None or len(output.content) > MAX_COMPARED:
        return None
    return _squeezed(output.content.decode(errors="replace"))


def _squeezed(ir: str) -> str:
    """The IR without what may differ between two printings: spacing, comments and locations."""
    return "".join(without_locations(without_comments(ir)).split())
