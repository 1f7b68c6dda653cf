"""Writes the lit test that the fix of an issue would add."""

from contextlib import suppress

from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Failure, Pass
from bot.diagnosis.source_files import file_of_pass, lit_folder_beside
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.deadline import Deadline, Watcher
from bot.followups.findings import Bisection, Findings, Measurement, RegressionTest
from bot.followups.lit import drafts
from bot.followups.lit import lit_file as names
from bot.followups.lit.drafts import Boundary, Drafting, boundary_of
from bot.followups.lit.lit_file import finished, lit_file
from bot.followups.reduction.reducer import NO_REFERENCE
from bot.followups.release_search import ends_of
from bot.model.attempt import Attempt, Outcome
from bot.model.case import Case
from bot.model.run import Invocation
from bot.model.status import Status
from bot.model.triage import Triage
from bot.settings import MB
from bot.triage.workbench import Workbench

_TOOLS = ("iree-compile", "iree-opt")

MAX_CONTROLS = 3
MAX_SIZE = 1 * MB
FEWEST_COMPILES = 5  # that it takes to write a test, with nothing reduced
WHOLE_COMPILES = "tests/compiler_driver"


def failing_compile(triage: Triage) -> Attempt | None:
    """The compile that a test should repeat: the current one, or for a fixed reproducer the control's."""
    if triage.fails_when_run or not (triage.is_failing or triage.is_proven):
        return None
    attempt = triage.current if triage.is_failing else triage.failing_control
    if triage.is_proven and triage.current and triage.current.port:
        attempt = triage.current.port.check  # the same failure, from an input that today's compiler reads
    return attempt if attempt and attempt.run.failure and attempt.invocation.tool in _TOOLS else None


def why_not_testable(triage: Triage) -> str:
    if triage.fails_when_run and (triage.is_failing or triage.is_proven):
        return f"No test was written, as {NO_REFERENCE}"
    return f"There is nothing to test: the verdict is {triage.status}, with no failing compile."


def wants_test(triage: Triage, findings: Findings) -> bool:
    """Whether to write a test unasked: a first one, or again once a bisection has found builds to check it on."""
    test, attempt = findings.regression_test, failing_compile(triage)
    if not attempt or attempt.run.timed_out:
        return False
    if test is None:
        return triage.status is Status.REPRODUCED
    ends = findings.bisection.ends if findings.bisection and findings.bisects(triage) else ()
    return not {step.version for step in test.steps}.issuperset(ends)


def bisection_for_test(triage: Triage, bench: Workbench, watcher: Watcher | None = None) -> Bisection | None:
    """A search for a build that compiles the input, as only such a one can show that a test can pass."""
    if triage.is_failing and failing_compile(triage):
        watcher = watcher or Watcher()
        watcher.show("Looking for an older release that compiles the input")
        with suppress(TriageError), watcher.may_interrupt():
            return bisect(triage, bench, may_reduce=False)
    return None


def write_test(
    triage: Triage,
    bench: Workbench,
    bisection: Bisection | None = None,
    seconds: float | None = None,
    watcher: Watcher | None = None,
) -> RegressionTest:
    """A lit test for the failing compile. Raises TriageError, with a sentence fit for a reply, if there is none."""
    seconds = seconds or bench.settings.triage_reduce_seconds
    deadline, case, original = Deadline.after(seconds, watcher), triage.case, failing_compile(triage)
    if not (case and original and (failure := original.run.failure)):
        raise TriageError(why_not_testable(triage))
    if original.run.seconds * FEWEST_COMPILES > seconds:
        raise TriageError(f"No test was written, as {FEWEST_COMPILES} compiles would take over {seconds:g} seconds.")
    boundary = boundary_of(original, case, bisection, bench)
    draft = Drafting(case, boundary, deadline).best()
    if len(draft.invocation.input.content) > MAX_SIZE:
        raise TriageError(f"No test was written, as the input could not be reduced to {MAX_SIZE // MB} MB.")
    if not triage.is_failing and not boundary.agreeing(draft.invocation):
        raise TriageError(f"No test was written, as what fails on {original.build} cannot run on {boundary.good}.")
    failing_pass = drafts.only_pass(drafts.pipeline_in(draft.invocation.flags)) or _pass_of(failure)
    test, label = finished(draft.invocation, names.file_name(failing_pass, failure), boundary)
    run = boundary.run(original.build, test)
    assert run
    is_whole = test.tool == "iree-compile"
    return RegressionTest(
        compiler=original.build.version,
        name=test.input.name,
        text=lit_file(test, label, exits_with_success=run.exit_code == 0),
        argv=test.argv,
        failing_pass=failing_pass,
        folder=WHOLE_COMPILES if is_whole else _folder_beside(failing_pass, failure),
        why_whole=draft.why_whole if is_whole else "",
        needs=tuple(file.safe_name for file in test.named_extras),
        steps=_steps(test, case, boundary, bisection, deadline),
        is_complete=draft.is_complete,
    )


def _pass_of(failure: Failure) -> str:
    return argument_of(failure.passes[0]) if failure.passes else ""


def _folder_beside(failing_pass: str, failure: Failure) -> str:
    """The folder of the failing pass's tests. For a pass that is not IREE's, that of the one which runs it."""
    paths = (file_of_pass(failed) for failed in (Pass("", failing_pass), *failure.passes))
    return next((folder for path in paths if path and (folder := lit_folder_beside(path))), "")


def _steps(
    test: Invocation, case: Case, boundary: Boundary, bisection: Bisection | None, deadline: Deadline
) -> tuple[Measurement, ...]:
    """What the test does on the ends of the boundary, and on those controls that can run it."""
    bounds = {boundary.original.build, *boundary.builds, *ends_of(bisection, boundary.bench.compilers)}
    controls = [control.build for control in case.controls[:MAX_CONTROLS] if not deadline.has_passed]
    results = {build: boundary.result(build, test) for build in sorted({*bounds, *controls})}
    listed = (build for build in results if build in bounds or results[build] is not Outcome.NO_ANSWER)
    return tuple(Measurement(build.version, results[build]) for build in listed)
