"""The first half of `check`: what the user's own compiler and the newest one do with the file."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.builds.build_names import in_words
from bot.builds.compiler import Compiler
from bot.check.own_compiler import name_of, release_of
from bot.comment.for_a_file import attempt_at, result_of
from bot.comment.installing import install
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.experiments import Effect, compare_with
from bot.followups.findings import Bisection
from bot.followups.search import Search
from bot.model.attempt import Attempt, Obstacle, Outcome
from bot.model.build import Build, parse_release
from bot.model.triage import Request, Triage
from bot.triage.given_file import GivenFile
from bot.triage.workbench import Workbench


class NothingToFile(Exception):
    """The check has its answer, and it calls for no report. The message is that answer."""


@dataclass(frozen=True)
class Comparison:
    """A failure that is worth a report."""

    own: Compiler
    newest: Build
    failing: Attempt  # on the newest build if that shows it, and else on the user's own
    findings: tuple[str, ...]  # sentences for the user


def compare(given: GivenFile, name: str, own_path: Path, spec: str, bench: Workbench) -> Comparison:
    """Compile the file with both compilers. Raises NothingToFile, or TriageError where there is no answer."""
    own = bench.compilers.get(bench.compilers.named(str(own_path)))
    triage = given.triage(bench, Request(own.release.version, compare=False))
    on_own = result_of(name, triage, f"your iree-compile ({name_of(own)})")
    theirs = _attempt_worth_following(triage, on_own)
    assert triage.case

    target = bench.compilers.target(spec)
    newest, failure = target.release, theirs.run.failure
    search = Search.of(triage.case, failure, bench, is_failing=True)
    tried = compare_with(failure, newest, search)
    latest, own_is_newer = search.attempts[newest], (release_of(own) or own.release) > newest
    findings = [on_own]
    if target.fallback:
        findings.append(f"{newest} stands in for the newest build: {target.fallback}.")
    if latest.port:
        findings.append(f"{newest} cannot read the file as it is, so for that build the bot {latest.port.in_words}.")

    if tried.effect is Effect.PASSES and not (own_is_newer and theirs.failed):
        raise NothingToFile("\n".join((*findings, *_the_fix(triage, own.release, newest, bench))))
    if not theirs.failed and not latest.failed:
        raise NothingToFile(f"{on_own}\n{newest} does not read it either. The fault may be in what made the file.")

    findings.append(_on_the_newest(newest, tried.effect, tried.detail))
    # A wheel has no assertions, and an older build's other error is no news.
    only_own_shows_it = (
        theirs.failed and (own_is_newer or own.has_assertions) and tried.effect is not Effect.STILL_FAILS
    )
    return Comparison(own, newest, latest if latest.failed and not only_own_shows_it else theirs, tuple(findings))


def _attempt_worth_following(triage: Triage, result: str) -> Attempt:
    """The attempt on the user's compiler, if it failed or could not read the input."""
    attempt = attempt_at(triage)
    if attempt and attempt.dropped:
        raise TriageError(f"your iree-compile has no flag {attempt.dropped[0].partition('=')[0]}")
    if attempt and attempt.is_ok:
        changes = [str(change) for change in (*attempt.reproducer.changes, *attempt.changes)]
        raise NothingToFile(" ".join((result, "There is nothing to report.", *changes)))
    if attempt and (attempt.failed or attempt.obstacle is Obstacle.REJECTED_INPUT):
        return attempt
    raise TriageError(result)


def _on_the_newest(newest: Build, effect: Effect, detail: str) -> str:
    if effect is Effect.STILL_FAILS:
        return f"It fails in the same way on {newest}."
    if effect is Effect.PASSES:
        return f"It compiles on {newest}, which is older."
    if effect is Effect.NO_ANSWER:
        return f"{newest} gives no answer: {detail}"
    return f"It fails in another way on {newest}: {detail}"


def _the_fix(triage: Triage, own: Build, newest: Build, bench: Workbench) -> list[str]:
    """Sentences that name the first release which compiles the input, and say how to get it."""
    sentence = f"It compiles on {newest}."
    with suppress(TriageError):  # an input that the user's compiler cannot read gives no failure to follow
        bisection = bisect(triage, bench, (own, newest))
        if release := _first_good_release(bisection):
            doubt = ", or an earlier one that cannot run it" if any(map(_is_a_release, bisection.skipped)) else ""
            sentence += f" The first release with the fix is {release}{doubt}."
        elif bisection.first_good:
            sentence += f" No release has the fix yet, and the first build with it is {in_words(bisection.first_good)}."
    return [
        sentence,
        f"There is nothing to file. To upgrade: {install(newest)}",
    ]


def _first_good_release(bisection: Bisection) -> str | None:
    passing = (step.version for step in bisection.steps if step.result is Outcome.PASSES)
    return next(filter(_is_a_release, passing), None)


def _is_a_release(version: str) -> bool:
    release = parse_release(version)
    return release is not None and not release.is_nightly
