"""What a run of a module shows, where that differs from what a compile does."""

from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.sameness import match
from bot.model.status import Status
from bot.note import Note, note
from bot.verdict.claims import Claims, LooseEnd
from bot.verdict.evidence import Candidate, Observation, Result, Runs, Setup


def is_about_running(failures: Sequence[Failure]) -> bool:
    return any(failure.step is not Step.COMPILE for failure in failures)


def run_finding(target: Observation, controls: Sequence[Observation], claims: Claims) -> tuple[Status, Note] | None:
    """The ruling on a run that neither shows the reported fault nor shows that it is gone."""
    if target.mistake and not any(control.passed and control.step is Step.RUN for control in controls):
        wording = f"It fails on {target.build}. {target.mistake.wording}"
        return Status.NOT_APPLICABLE, Note(wording, target.mistake.quoted)
    if target.result is not Result.PASSED or not is_about_running(claims.failures):
        return None
    if target.unchecked:
        return Status.NEEDS_REPRODUCER if target.lacks else Status.INCONCLUSIVE, target.unchecked
    is_all = all(failure.kind is Kind.WRONG for failure in claims.failures)
    if target.rounding and is_all and not any(control.failed for control in controls):
        return Status.NOT_APPLICABLE, target.rounding
    return None


def other_values(target: Observation, claims: Claims) -> Note | None:
    """A result that is wrong in a new way may be a right one, with a mistake in the expected values."""
    seen, pasted = target.failure, [failure for failure in claims.failures if failure.got]
    if not (seen and seen.got and pasted) or any(match(reported, seen) for reported in pasted):
        return None
    return note("These are not the wrong values that the issue shows, so check the expected ones too.")


def second_opinion(
    candidate: Candidate, target: Observation, claims: Claims, runs: Runs, is_mended: bool
) -> Note | None:
    """What another back end shows against the target's run, or for want of it. Agreement is no evidence."""
    is_unjudged = target.passed and target.step is Step.RUN and not target.is_judged
    wants_one = is_mended or any(failure.kind is Kind.WRONG for failure in claims.failures)
    stands_in = target.passed and candidate.needs_another_machine and is_about_running(claims.failures)
    if candidate.is_said_right or not ((is_unjudged and wants_one) or stands_in):
        return None
    other = runs.one(candidate, target.build, Setup.OTHER_BACKEND)
    if not other.failure or other.failure.step is not Step.RUN or not other.failed or other.mistake:
        return None
    if stands_in:
        return note("Compiled for the bot's CPU instead, it goes wrong too: {}.", other.detail)
    wording = "The other CPU back end gives other results, so one of the two is wrong: {}."
    return (
        note(wording, other.detail.replace("expected ", "").replace(", got ", " against "))
        if other.failure.kind is Kind.WRONG
        else None
    )


def unchecked_runs(
    observed: Sequence[tuple[Candidate, Observation]], claims: Claims, must_be_checked: bool
) -> Iterator[LooseEnd]:
    """The reporter's runs that could not be made or, where their results `must_be_checked`, could not be judged."""
    for candidate, target in observed:
        is_impossible = candidate.needs_another_machine or target.lacks is not None
        is_due = must_be_checked or target.owes_a_run or (is_impossible and is_about_running(claims.failures))
        is_due = is_due or bool(target.lacks and claims.held_back)
        if is_due and target.unchecked and candidate.standing.is_the_reporters and not candidate.is_said_right:
            what = Note(f"{{}}. {target.unchecked.wording}", (candidate.name, *target.unchecked.quoted))
            yield LooseEnd(what, target.lacks)
