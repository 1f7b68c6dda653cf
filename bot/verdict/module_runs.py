"""What a run of a module shows, where that differs from what a compile does."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Kind, Step
from bot.diagnosis.sameness import match
from bot.model.attempt import Attempt, Setup
from bot.model.case import Case
from bot.model.reproducer import Reproducer
from bot.model.status import Status
from bot.note import Note, listing, note
from bot.verdict.evidence import Claims, Conclusion, Evidence, LooseEnd

THE_RIGHT_ANSWER = note("The results that the run should give, as {}.", "--expected_output")
_NO_CALL = note("It compiles, but was not run: the issue has no {} command for it.", "iree-run-module")


def why_unchecked(reproducer: Reproducer, attempt: Attempt) -> Note | None:
    """Why an attempt that succeeded says nothing of the module: it was not run, or its results were not judged."""
    if attempt.unchecked:
        return attempt.unchecked
    return _NO_CALL if attempt.is_ok and reproducer.call is None else None


def conclude_from_the_run(case: Case, claims: Claims) -> Conclusion | None:
    """The status of a case whose run neither shows the reported fault nor shows that it is gone. None for others."""
    current = case.attempt
    runs_on_a_control = any(control.passed and control.step is Step.RUN for control in case.controls)
    if current.mistake and not runs_on_a_control:
        return Conclusion(Status.NOT_APPLICABLE, note(f"It fails on {current.build}.").then(current.mistake))
    if not current.is_ok or not claims.is_about_running:
        return None
    if unchecked := why_unchecked(case.reproducer, current):
        status = Status.NEEDS_REPRODUCER if case.reproducer.missing_for_the_run else Status.INCONCLUSIVE
        return Conclusion(status, unchecked)
    is_only_about_results = all(failure.kind is Kind.WRONG for failure in claims.failures)
    if current.rounding and is_only_about_results and not any(control.failed for control in case.controls):
        return Conclusion(Status.NOT_APPLICABLE, current.rounding)
    if case.other_gpus:
        wording = "It passes on the bot's GPU, but the report is of {}, and no older build failed as reported here."
        return Conclusion(Status.INCONCLUSIVE, listing(wording, case.other_gpus))
    return None


def doubt_about_the_answer(case: Case, claims: Claims) -> Conclusion | None:
    """For results that are wrong only by an answer that the bot inferred, where no build gives the pasted ones."""
    call, current = case.reproducer.call, case.attempt
    if not (call and call.reference and call.reference.is_inferred) or current.passes_before:
        return None
    wrong_controls = [control for control in case.controls if control.failure and control.failure.got]
    if not all(note_on_other_values(attempt, claims) for attempt in (current, *wrong_controls)):
        return None
    wording = (
        f"On {current.build} the results are neither the wrong ones that the issue shows, nor those that its text "
        "seems to expect: {}."
    )
    return Conclusion(Status.INCONCLUSIVE, note(wording, current.detail), THE_RIGHT_ANSWER)


def note_on_a_race(current: Attempt) -> Note | None:
    if not current.passes_before:
        return None
    before = "once" if current.passes_before == 1 else f"{current.passes_before} times"
    return note(f"The result is unsteady: the same run passed {before} before it went wrong.")


def note_on_other_values(current: Attempt, claims: Claims) -> Note | None:
    """A warning for a result that is wrong in a new way: it may be right, with a mistake in the expected values."""
    seen = current.comparable_failure
    pasted = [failure for failure in claims.failures if failure.got]
    if seen is None or not seen.got or not pasted or any(match(reported, seen) for reported in pasted):
        return None
    return note("These are not the wrong values that the issue shows, so check the expected ones too.")


def ask_another_backend(case: Case, claims: Claims, evidence: Evidence) -> Note | None:
    """What a CPU back end shows against a run with no right answer, or in place of a GPU. Agreement is no evidence."""
    reproducer, current = case.reproducer, case.attempt
    if reproducer.is_said_right or not current.passed:
        return None
    results_matter = case.has_a_proof or any(failure.kind is Kind.WRONG for failure in claims.failures)
    lacks_a_reference = current.step is Step.RUN and not current.is_judged and results_matter
    stands_in = current.lacks_its_machine and claims.is_about_running
    if not lacks_a_reference and not stands_in:
        return None

    other = evidence.attempt(reproducer, current.build, Setup.OTHER_BACKEND)
    if other.failure is None or other.failure.step is not Step.RUN or other.mistake:
        return None
    if stands_in:
        return note("Compiled for the bot's CPU instead, it goes wrong too: {}.", other.detail)
    if other.failure.kind is not Kind.WRONG:
        return None
    which = "The CPU" if reproducer.gpu else "The other CPU"
    difference = other.detail.replace("expected ", "").replace(", got ", " against ")
    return note(f"{which} back end gives other results, so one of the two is wrong: {{}}.", difference)


def unchecked_runs(cases: Sequence[Case], claims: Claims, must_be_checked: bool) -> Iterator[LooseEnd]:
    """The reporter's runs that could not be made or, where their results `must_be_checked`, could not be judged."""
    for case in cases:
        reproducer = case.reproducer
        unchecked, missing = why_unchecked(reproducer, case.attempt), reproducer.missing_for_the_run
        if not unchecked or not reproducer.role.is_the_reporters or reproducer.is_said_right:
            continue
        is_impossible = case.attempt.lacks_its_machine or missing is not None
        lacks_files = reproducer.call is not None and reproducer.call.lacks_files
        if (
            must_be_checked
            or case.attempt.owes_a_run
            or (is_impossible and claims.is_about_running)
            or (lacks_files and claims.held_back)  # they may be among what was not read
        ):
            yield LooseEnd(note("{}.", reproducer.name).then(unchecked), missing)
