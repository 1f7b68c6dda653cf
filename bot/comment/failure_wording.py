"""How a failure is quoted: its one line, and the telling part of its log."""

from bot.comment.markdown import code, shortened
from bot.diagnosis.compiler_log import read_diagnostics
from bot.diagnosis.failure import Failure, Kind, Step
from bot.model.run import Run
from bot.model.status import Status
from bot.model.triage import Triage

MAX_ERROR = 600
MAX_LOG_LINES = 60
MAX_LOG_LINE = 300
_FAILURE_MARKS = ("error: ", "LLVM ERROR", "ElementsAttr does not", "Assertion ", "Stack dump", "EXEC @")


def error_line(failure: Failure) -> str:
    """A failure as the comment quotes it."""
    if failure.step is Step.RUN:
        return _error_line_of_a_run(failure)
    if failure.kind is Kind.ERROR:
        return f"error: {failure.headline} ({failure.operator})" if failure.operator else f"error: {failure.headline}"
    if failure.error and failure.frames:
        return f"{failure.headline[:MAX_ERROR]}\n{failure.kind} in {failure.frames[0].short_name}"
    return failure.headline


def _error_line_of_a_run(failure: Failure) -> str:
    if failure.kind is not Kind.WRONG:
        without_a_message = "does not end" if failure.kind is Kind.HANG else failure.kind
        return f"iree-run-module: {failure.error or without_a_message}"
    if failure.error not in ("", failure.kind):
        return f"wrong result: {failure.error}"
    return f"wrong result: {failure.got[0][:200]}" if failure.got else "wrong result"


def failure_shown(triage: Triage) -> Failure | None:
    """The failure that the heading speaks of: the current one, or for a proof the control's."""
    if triage.current and (triage.is_failing or triage.status is Status.OUTDATED_REPRODUCER):
        return triage.current.run.failure
    if triage.failing_control and (triage.is_proven or triage.loose_ends):
        return triage.failing_control.run.failure
    return None


def is_the_error_shown(run: Run, *shown: Failure | None) -> bool:
    return run.failure is not None and error_line(run.failure) in map(error_line, filter(None, shown))


def short_error(run: Run) -> str:
    return code(error_line(run.failure), 160) if run.failure else ""


def excerpt(log: str) -> str:
    """The log from its first error or crash up to the errors that only wrap it, with long lines cut."""
    lines = [line for line in log.splitlines() if "IR Dump After" not in line]
    failing = [index for index, line in enumerate(lines) if any(mark in line[:600] for mark in _FAILURE_MARKS)]
    start = failing[0] if failing else 0
    wrappers = (found.index for found in read_diagnostics(lines) if found.is_wrapper and found.index > start)
    shown = lines[start : next(wrappers, len(lines)) + 1][:MAX_LOG_LINES]
    return "\n".join(shortened(line, MAX_LOG_LINE) for line in shown)
