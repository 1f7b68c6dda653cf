"""The proof of a fix: a sound control fails as reported, and a later target passes the same steps, steadily."""

import re
from dataclasses import dataclass

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import stems
from bot.diagnosis.sameness import Match, match
from bot.model.reproducer import Standing
from bot.model.status import Status
from bot.note import Note, listing, note
from bot.verdict.claims import Claims
from bot.verdict.evidence import Basis, Candidate, Need, Observation, Runs, Setup

# A slow compile that has become a little faster is no fixed hang.
HANG_MARGIN = 5


@dataclass(frozen=True)
class Proof:
    control: Observation
    target: Observation
    match: Match


@dataclass(frozen=True)
class Flaw:
    """Why a failing control and a passing target prove nothing."""

    status: Status
    reason: Note


def as_reported(candidate: Candidate, control: Observation, claims: Claims) -> Match:
    """A failure known only by its kind could be any old bug, so it takes a control near the reporter's build."""
    if control.failure is None or control.lost:
        return Match.NONE
    if control.step is Step.RUN and claims.says_it_fails and not claims.failures:
        return Match.NONE  # it is the compiler that is said to fail
    best = max((match(reported, control.failure) for reported in claims.failures), default=Match.IN_KIND)
    if best is not Match.IN_KIND:
        return best
    is_near = candidate.basis is Basis.REPORTED or (
        candidate.basis is Basis.DATED and (bool(claims.failures) or _is_spoken_of(control.failure, claims))
    )
    return best if control.failed and is_near and candidate.standing <= Standing.ASIDE else Match.NONE


def _is_spoken_of(failure: Failure, claims: Claims) -> bool:
    """With not even a kind told, the error must at least use a word of the reporter's, other than a dialect's name."""
    errors = failure.headline, failure.operator, *(error[:200] for error in failure.later_errors)
    said = stems(re.sub(r"\b[a-z_]+\.(?=[a-zA-Z])", "", " ".join(errors)))
    return (claims.says_it_fails or claims.complains) and bool(said & claims.subject)


def prove(candidate: Candidate, control: Observation, target: Observation, claims: Claims, runs: Runs) -> Proof | Flaw:
    """`control` has failed as reported, and `target` has passed."""
    if candidate.added:
        wording = "It compiles with {} added, which shows no fix for the command as reported."
        return Flaw(Status.NOT_REPRODUCED, listing(wording, candidate.added))
    if control.build >= target.build:
        return Flaw(Status.NOT_REPRODUCED, note(f"It fails on {control.build}, which is not older."))
    if control.step is Step.RUN and (flaw := _unchecked(control, target)):
        return flaw
    flaw = _unequal(candidate, control, target, claims, runs) or _unsteady(candidate, control, target, claims, runs)
    return flaw or Proof(control, target, as_reported(candidate, control, claims))


def _unchecked(control: Observation, target: Observation) -> Flaw | None:
    """The target must have passed the step at which the control failed."""
    if target.fails_its_own_check and target.rounding:
        return Flaw(Status.INCONCLUSIVE, target.rounding)
    is_wrong = control.failure is not None and control.failure.kind is Kind.WRONG
    if target.step is Step.RUN and not target.unchecked and (target.is_judged or not is_wrong):
        return None
    return Flaw(Status.INCONCLUSIVE, target.unchecked or note(f"Its results on {target.build} could not be checked."))


def _unequal(
    candidate: Candidate, control: Observation, target: Observation, claims: Claims, runs: Runs
) -> Flaw | None:
    """What the target had to do without may be what caused the failure, so the control must fail without it too."""
    missing = [flag for flag in target.dropped if flag not in control.dropped]
    if not missing and not target.made_up_weights:
        return None
    if as_reported(candidate, runs.one(candidate, control.build, Setup.AS_ON_TARGET), claims):
        return None
    if missing:
        wording = "The failure needs {}, which the compiler no longer has."
        return Flaw(Status.OUTDATED_REPRODUCER, listing(wording, missing))
    return Flaw(Status.INCONCLUSIVE, note("It compiles with made-up weights, but so may the older release."))


def _unsteady(
    candidate: Candidate, control: Observation, target: Observation, claims: Claims, runs: Runs
) -> Flaw | None:
    """All but a compiler's error may depend on how threads interleave, and one lucky run must not pass for a fix."""
    kind = control.failure.kind if control.failure else Kind.ERROR
    if kind is Kind.ERROR and control.step is Step.COMPILE:
        return None
    repeats = runs.all(*(Need(candidate.id, target.build, setup) for setup in (Setup.AGAIN, Setup.ONCE_MORE)))
    if not all(run.passed and run.is_judged == target.is_judged for run in repeats):
        wording = f"The result is unsteady: the same {target.step} passed once and then failed."
        return Flaw(Status.INCONCLUSIVE, note(wording))
    seconds = min(run.seconds for run in (target, *repeats))
    if kind is Kind.HANG and seconds * HANG_MARGIN > claims.hang_seconds:
        wording = f"It takes {seconds:.0f} s, too near the limit of {claims.hang_seconds:g} s to show a fixed hang."
        return Flaw(Status.INCONCLUSIVE, note(wording))
    return None
