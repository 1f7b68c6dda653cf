"""Writes the lit test that the fix of an issue would add."""

from contextlib import suppress
from dataclasses import replace

from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Failure
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.deadline import Deadline, Watcher
from bot.followups.findings import Bisection, Findings, Measurement, RegressionTest
from bot.followups.lit.boundary import Boundary, known_boundary, searched_boundary
from bot.followups.lit.drafts import Draft, Drafting
from bot.followups.lit.lit_file import finished, lit_file
from bot.followups.lit.naming import file_name
from bot.followups.lit.pipelines import only_pass, pipeline_in
from bot.followups.lit.placing import place_of
from bot.followups.reduction.last_good import MAX_BYTES_TO_SEARCH, LastGood
from bot.followups.reduction.reducer import NO_REFERENCE, failing_compile_of, shrink_for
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
# A longer input is reduced first. To isolate a pass, MLIR copies the whole module before every pass on every function.
MAX_LINES = 200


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


def bisection_for_test(triage: Triage, bench: Workbench) -> Bisection | None:
    """A search for a build that compiles the input, as only such a one can show that a test can pass."""
    if triage.is_failing and failing_compile(triage):
        with suppress(TriageError):
            return bisect(triage, bench, may_reduce=False)
    return None


def write_test(
    triage: Triage,
    bench: Workbench,
    bisection: Bisection | None = None,
    seconds: float | None = None,
    *,
    may_search: bool = False,
    watcher: Watcher | None = None,
) -> RegressionTest:
    """A lit test for the failing compile. Raises TriageError, with a sentence fit for a reply, if there is none.

    With `may_search`, other releases are installed to find one on which the test must pass.
    """
    seconds = seconds or bench.settings.triage_reduce_seconds
    deadline, case, original = Deadline.after(seconds, watcher), triage.case, failing_compile(triage)
    if not (case and original and original.run.failure):
        raise TriageError(why_not_testable(triage))
    if original.run.seconds * FEWEST_COMPILES > seconds:
        raise TriageError(f"No test was written, as {FEWEST_COMPILES} compiles would take over {seconds:g} seconds.")

    boundary = known_boundary(original, triage, bisection, bench)
    if _is_large(original):
        good = LastGood(bench, boundary.good)
        if triage.is_failing:
            good = LastGood.of(triage, bench, bisection, may_search, deadline.watcher)
        boundary = replace(boundary, original=_reduced(original, good, deadline.halfway()))
    if may_search and not deadline.has_passed:
        deadline.watcher.show("Looking for a release on which the test must pass")
        with deadline.watcher.may_interrupt():
            boundary = searched_boundary(boundary, triage)

    draft = Drafting(case, boundary, deadline).best()
    if len(draft.invocation.input.content) > MAX_SIZE:
        raise TriageError(f"No test was written, as the input could not be reduced to {MAX_SIZE // MB} MB.")
    if not triage.is_failing and not boundary.agreeing(draft.invocation):
        raise TriageError(f"No test was written, as what fails on {original.build} cannot run on {boundary.good}.")

    with deadline.watcher.may_interrupt():
        deadline.watcher.show("Writing the test's checks")
        return _as_test(draft, case, boundary, bisection, deadline)
    return _as_test(draft, case, boundary, bisection, deadline)  # it is nearly done, and its compiles are cached


def _as_test(
    draft: Draft, case: Case, boundary: Boundary, bisection: Bisection | None, deadline: Deadline
) -> RegressionTest:
    original, failure = boundary.original, boundary.original.run.failure
    assert failure
    failing_pass = only_pass(pipeline_in(draft.invocation.flags)) or _pass_of(failure)
    test, checks = finished(draft.invocation, file_name(failing_pass, failure), boundary)
    run = boundary.run(original.build, test)
    assert run
    place = place_of(test, failing_pass, failure)
    return RegressionTest(
        compiler=original.build.version,
        name=test.input.name,
        text=lit_file(test, checks, exits_with_success=run.exit_code == 0),
        argv=test.argv,
        failing_pass=failing_pass,
        folder=place.folder,
        why_whole=draft.why_whole if test.tool == "iree-compile" else "",
        needs=tuple(file.safe_name for file in test.named_extras),
        steps=_steps(test, case, boundary, bisection, deadline),
        is_complete=draft.is_complete,
        was_interrupted=deadline.watcher.has_interrupted,
        existing_file=place.existing_file,
        can_append=place.can_append,
        missing_tool=place.missing_tool,
        has_bazel=place.has_bazel,
    )


def _is_large(attempt: Attempt) -> bool:
    input = attempt.invocation.input
    return input.is_bytecode or input.content.count(b"\n") > MAX_LINES or len(input.content) > MAX_BYTES_TO_SEARCH


def _reduced(original: Attempt, good: LastGood, deadline: Deadline) -> Attempt:
    """The compile of a smaller input, if there is one. After `reduce`, all of its steps are in the cache."""
    with suppress(TriageError):
        return failing_compile_of(shrink_for(original, good, deadline), original, good.bench)
    return original


def _pass_of(failure: Failure) -> str:
    return argument_of(failure.passes[0]) if failure.passes else ""


def _steps(
    test: Invocation, case: Case, boundary: Boundary, bisection: Bisection | None, deadline: Deadline
) -> tuple[Measurement, ...]:
    """What the test does on the ends of the boundary, and on those controls that can run it."""
    bounds = {boundary.original.build, *boundary.builds, *ends_of(bisection, boundary.bench.compilers)}
    controls = [control.build for control in case.controls[:MAX_CONTROLS] if not deadline.has_passed]
    results = {build: boundary.result(build, test) for build in sorted({*bounds, *controls})}
    listed = (build for build in results if build in bounds or results[build] is not Outcome.NO_ANSWER)
    return tuple(Measurement(build.version, results[build]) for build in listed)
