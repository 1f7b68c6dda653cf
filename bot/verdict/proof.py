"""The proof of a fix: a control fails as reported, and a later build passes the same steps, steadily."""

import re

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import stems
from bot.diagnosis.sameness import Match, match
from bot.model.attempt import Attempt, Setup
from bot.model.reproducer import Basis, Reproducer
from bot.model.status import Status
from bot.note import listing, note
from bot.verdict.evidence import Claims, Conclusion, Evidence, Need

# A slow compile that has become a little faster is no fixed hang.
HANG_MARGIN = 5

_DIALECT_PREFIX = re.compile(r"\b[a-z_]+\.(?=[a-zA-Z])")


def fails_as_reported(reproducer: Reproducer, control: Attempt, claims: Claims) -> bool:
    """Whether a control's failure is the reported one, in the strict sense that a proof needs."""
    failure = control.comparable_failure
    if failure is None or control.lost_essentials:
        return False
    if control.step is Step.RUN and claims.says_it_fails and not claims.failures:
        return False  # it is the compiler that is said to fail
    best = max((match(reported, failure) for reported in claims.failures), default=Match.IN_KIND)
    if best is not Match.IN_KIND:
        return best is not Match.NONE

    # A failure known only by its kind could be any old bug, so it takes a control near the reporter's build.
    if not control.failed or not reproducer.role.is_in_the_issue:
        return False
    if reproducer.controls.basis is Basis.DATED:
        return bool(claims.failures) or _uses_the_reporters_words(failure, claims)
    return reproducer.controls.basis is Basis.REPORTED


def prove(reproducer: Reproducer, control: Attempt, current: Attempt, claims: Claims, evidence: Evidence) -> Conclusion:
    """What follows from a control that failed as reported and a current attempt that passed: a proof, or its flaw."""
    if reproducer.added:
        wording = "It compiles with {} added, which shows no fix for the command as reported."
        return Conclusion(Status.NOT_REPRODUCED, listing(wording, reproducer.added))
    if control.build >= current.build:
        return Conclusion(Status.NOT_REPRODUCED, note(f"It fails on {control.build}, which is not older."))
    flaw = (
        _port_was_not_checked(control, current)
        or _run_was_not_checked(control, current)
        or _steps_were_not_equal(reproducer, control, current, claims, evidence)
        or _result_is_unsteady(reproducer, control, current, claims, evidence)
    )
    return flaw or Conclusion(Status.REPRODUCER_FIXED)


def _uses_the_reporters_words(failure: Failure, claims: Claims) -> bool:
    """Whether the error shares a word, other than a dialect's name, with a complaint that gives not even a kind."""
    if not (claims.says_it_fails or claims.complains):
        return False
    errors = failure.headline, failure.operator, *(error[:200] for error in failure.later_errors)
    return bool(stems(_DIALECT_PREFIX.sub("", " ".join(errors))) & claims.subject)


def _kind_of_failure(control: Attempt) -> Kind:
    return control.comparable_failure.kind if control.comparable_failure else Kind.ERROR


def _port_was_not_checked(control: Attempt, current: Attempt) -> Conclusion | None:
    """A rewritten input shows a fix only if it was seen to do what the original does on the other build."""
    for attempt, other in ((current, control), (control, current)):
        if attempt.port and (attempt.port.check is None or attempt.port.check.build != other.build):
            wording = f"For {attempt.build} the input was rewritten, and {other.build} could not check the result."
            return Conclusion(Status.NOT_REPRODUCED, note(wording))
    return None


def _run_was_not_checked(control: Attempt, current: Attempt) -> Conclusion | None:
    """Where the control's module failed, the current one must have been run, and judged if the result was wrong."""
    if control.step is not Step.RUN:
        return None
    if current.fails_its_own_check and current.rounding:
        return Conclusion(Status.INCONCLUSIVE, current.rounding)
    if current.step is Step.RUN and current.run.device != control.run.device:
        return Conclusion(Status.INCONCLUSIVE, note(f"It fails on {control.build}, but on another device."))
    was_run = current.step is Step.RUN and not current.unchecked
    if was_run and (current.is_judged or _kind_of_failure(control) is not Kind.WRONG):
        return None
    reason = current.unchecked or note(f"Its results on {current.build} could not be checked.")
    return Conclusion(Status.INCONCLUSIVE, reason)


def _steps_were_not_equal(
    reproducer: Reproducer, control: Attempt, current: Attempt, claims: Claims, evidence: Evidence
) -> Conclusion | None:
    """What the current build had to do without may have caused the failure, so the control must fail without it too."""
    missing = current.dropped_unlike(control)
    if not missing and not current.has_made_up_weights:
        return None
    if fails_as_reported(reproducer, evidence.attempt(reproducer, control.build, Setup.LIKE_THE_CURRENT), claims):
        return None
    if missing:
        wording = "The failure needs {}, which the compiler no longer has."
        return Conclusion(Status.OUTDATED_REPRODUCER, listing(wording, missing))
    return Conclusion(Status.INCONCLUSIVE, note("It compiles with made-up weights, but so may the older release."))


def _result_is_unsteady(
    reproducer: Reproducer, control: Attempt, current: Attempt, claims: Claims, evidence: Evidence
) -> Conclusion | None:
    """All but a compiler's error may depend on how threads interleave, and one lucky run must not pass for a fix."""
    kind = _kind_of_failure(control)
    if kind is Kind.ERROR and control.step is Step.COMPILE:
        return None
    repeats = evidence.require(
        Need(reproducer, current.build, Setup.SECOND_TIME), Need(reproducer, current.build, Setup.THIRD_TIME)
    )
    if why := next((repeat.unchecked for repeat in repeats if repeat.gpu_lack), None):
        return Conclusion(Status.INCONCLUSIVE, note("It passed, but that could not be repeated.").then(why))
    if not all(repeat.passed and repeat.is_judged == current.is_judged for repeat in repeats):
        wording = f"The result is unsteady: the same {current.step} passed once and then failed."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    seconds = min(attempt.run.seconds for attempt in (current, *repeats))
    if kind is Kind.HANG and seconds * HANG_MARGIN > claims.hang_seconds:
        wording = f"It takes {seconds:.0f} s, too near the limit of {claims.hang_seconds:g} s to show a fixed hang."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    return None
