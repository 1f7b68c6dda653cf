"""What each build did with the case that decides the verdict, by the triage, a bisection, or an earlier verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.compiler.release import Release, parse_release
from bot.diagnosis.likeness import likeness
from bot.followups.findings import Bisection, Findings, Result, Step
from bot.status import Status
from bot.triage.attempt import Attempt
from bot.triage.case import Case, describe_run, is_as_reported
from bot.triage.result import Triage

MAX_BUILDS = 80

_AFTER_ALL = Release("99.999.999")


@dataclass(frozen=True)
class BuildOutcome:
    version: str
    result: Result  # FAILS is the issue's own failure
    says: str  # in the comment's words

    @property
    def passes(self) -> bool:
        return self.result is Result.COMPILES


def outcomes_of(triage: Triage, findings: Findings, known: Sequence[BuildOutcome]) -> tuple[BuildOutcome, ...]:
    """Oldest first."""
    if not (case := triage.case):
        return ()
    attempts = sorted(filter(None, (*case.controls, case.target)), key=lambda attempt: attempt.release)
    run = [BuildOutcome(one.release.version, _result(one, case), describe_run(one.run, case)) for one in attempts]
    bisected = (
        [_of_step(step, bisection, case) for step in bisection.steps] if (bisection := findings.bisection) else []
    )
    latest = {one.version: one for one in (*known, *bisected, *run)}
    places = dict(place for some in (run, known, bisected) for place in _places(some))
    ordered = [latest[version] for version in sorted(latest, key=places.__getitem__)]
    # Each sweep adds a nightly. Of a row that did the same, the ends say it all.
    needless = {
        one.version
        for before, one, after in zip(ordered, ordered[1:], ordered[2:], strict=False)
        if before.result == one.result == after.result and "rc" in one.version and one not in (*run, *bisected)
    }
    return tuple(one for one in ordered if one.version not in needless)[-MAX_BUILDS:]


def _result(attempt: Attempt, case: Case) -> Result:
    if attempt.compiled:
        return Result.COMPILES
    now = case.target.failure if case.target else None
    if attempt is case.target and case.status in (Status.REPRODUCED, Status.DIFFERENT_FAILURE):
        return Result.FAILS if case.status is Status.REPRODUCED else Result.FAILS_OTHERWISE
    if is_as_reported(attempt.run, case):
        return Result.FAILS
    if attempt.failure is None:
        return Result.SKIPPED
    is_like_now = now is not None and bool(likeness(now, attempt.failure))
    if case.status is Status.REPRODUCED:
        return Result.FAILS if is_like_now else Result.FAILS_OTHERWISE
    return Result.FAILS_OTHERWISE if case.has_a_report or is_like_now else Result.FAILS


def _of_step(step: Step, bisection: Bisection, case: Case) -> BuildOutcome:
    """A bisection follows today's failure, which for a different failure is not the reported one."""
    then = case.witness.run.failure if case.witness else None
    if case.status is Status.DIFFERENT_FAILURE and step.result is Result.FAILS:
        return BuildOutcome(step.version, Result.FAILS_OTHERWISE, "fails as it does now")
    if case.status is Status.DIFFERENT_FAILURE and then and step.detail and then.summary.startswith(step.detail):
        return BuildOutcome(step.version, Result.FAILS, "fails as reported")
    return BuildOutcome(step.version, step.result, bisection.says(step.result))


def _places(builds: Sequence[BuildOutcome]) -> Iterator[tuple[str, tuple[Release, int]]]:
    """A commit's name does not say when it was built. It stands just before the release that follows it here."""
    following, distance = _AFTER_ALL, 0
    for build in reversed(builds):
        release = parse_release(build.version)
        following, distance = (release, 0) if release else (following, distance - 1)
        yield build.version, (following, distance)
