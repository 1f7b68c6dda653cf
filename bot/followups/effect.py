"""What another build does to an issue, against what the standing target does. It is an experiment."""

from dataclasses import dataclass
from enum import StrEnum

from bot.compiler.build import Build
from bot.diagnosis.failure import Kind
from bot.followups.findings import Result
from bot.followups.probes import Probes
from bot.status import FAILING
from bot.triage.case import Case
from bot.triage.result import Triage
from bot.triage.workbench import Workbench


class Effect(StrEnum):
    """Of an issue's several cases, the one that is listed first here speaks for it."""

    BREAKS = "breaks"
    STILL_FAILS = "still fails"
    FAILS_DIFFERENTLY = "fails differently"
    NO_ANSWER = "no answer"
    PASSES = "passes"
    STILL_PASSES = "still passes"


@dataclass(frozen=True)
class Tried:
    effect: Effect
    detail: str = ""  # the new error, or why there is no answer


def try_on(build: Build, triage: Triage, bench: Workbench) -> Tried:
    cases = [case for case in triage.cases if case.target and (case.status in FAILING or case.target.compiled)]
    tried = [_try_case(build, case, bench) for case in cases]
    nothing = Tried(Effect.NO_ANSWER, "the issue has no input that can be run")
    return min(tried, key=lambda one: list(Effect).index(one.effect), default=nothing)


def _try_case(build: Build, case: Case, bench: Workbench) -> Tried:
    standing = case.target
    assert standing
    failure, is_failing = standing.run.failure, case.status in FAILING
    probes = Probes.of(case, failure, bench, is_failing)
    result, attempt = probes.result(build), probes.attempts[build]
    if result is Result.SKIPPED or attempt is None:
        return Tried(Effect.NO_ANSWER, probes.steps[build].detail)
    if result is Result.FAILS and is_failing:
        return Tried(Effect.STILL_FAILS)
    if result is not Result.COMPILES:
        error = attempt.run.failure.summary[:160] if attempt.run.failure else ""
        return Tried(Effect.FAILS_DIFFERENTLY if is_failing else Effect.BREAKS, error)
    if not is_failing:
        return Tried(Effect.STILL_PASSES)
    if lacking := [flag for flag in attempt.dropped if flag not in standing.dropped]:
        return Tried(Effect.NO_ANSWER, f"it passes, but lacks {lacking[0]}")
    # A crash or a hang may depend on how threads interleave.
    repeats = (1, 2) if failure and failure.kind is not Kind.ERROR else ()
    if not all(probes.trial.again(attempt, repeat).compiled for repeat in repeats):
        return Tried(Effect.NO_ANSWER, "it passed once, and then failed")
    return Tried(Effect.PASSES)
