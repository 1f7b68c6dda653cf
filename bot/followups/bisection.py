"""Finds the release, and then the nightly, in which a failure went away or came."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.compiler.release import Release
from bot.diagnosis.component import folders_of, words_of
from bot.diagnosis.likeness import Likeness
from bot.diagnosis.phrases import contains_any, matches
from bot.errors import TriageError
from bot.followups.findings import Bisection, Commit, Result, Step
from bot.followups.search import narrow
from bot.status import Status
from bot.triage.result import Triage
from bot.triage.trial import Attempt, Trial
from bot.triage.workbench import Workbench

MAX_SUSPECTS = 8
RECENT = 4  # most regressions are reported within this many releases

Commits = Callable[[str, str], Sequence[Commit]]


@dataclass
class _Search:
    trial: Trial
    readers: list[Attempt]
    steps: dict[Release, Step] = field(default_factory=dict)

    def result(self, release: Release) -> Result:
        if release not in self.steps:
            self.record(release, self.trial.on(release, self.readers))
        return self.steps[release].result

    def compiles(self, release: Release) -> bool | None:
        return None if self.result(release) is Result.SKIPPED else self.result(release) is Result.COMPILES

    def breaks(self, release: Release) -> bool | None:
        return None if self.compiles(release) is None else not self.compiles(release)

    def record(self, release: Release, attempt: Attempt | None) -> None:
        self.steps[release] = Step(release.version, *self._read(release, attempt))

    def with_result(self, *results: Result) -> list[Release]:
        return sorted(release for release, step in self.steps.items() if step.result in results)

    def between(
        self, low: Release, high: Release, is_late: Callable[[Release], bool | None], recent: bool = False
    ) -> tuple[Release, Release]:
        catalog = self.trial.bench.compilers.catalog
        releases = [low, *(release for release in catalog.releases() if low < release < high), high]
        low, high = narrow(releases, is_late, first=len(releases) - 1 - RECENT if recent else None)
        if not self.with_result(Result.COMPILES):
            return low, high
        return narrow([low, *(nightly for nightly in catalog.nightlies() if low < nightly < high), high], is_late)

    def _read(self, release: Release, attempt: Attempt | None) -> tuple[Result, str]:
        if attempt is None:
            return Result.SKIPPED, self.trial.unavailable[release]
        if attempt.compiled:
            return Result.COMPILES, ""
        if self.trial.likeness(attempt.run) is not Likeness.DIFFERENT:
            return Result.FAILS, ""
        if attempt.lost_essentials:
            return Result.SKIPPED, f"it lacks {attempt.lost_essentials[0]}"
        said = attempt.run.limit or (attempt.run.failure.summary[:160] if attempt.run.failure else "")
        return Result.FAILS_OTHERWISE if attempt.failure else Result.SKIPPED, said


def bisect(triage: Triage, bench: Workbench, commits: Commits | None = None) -> Bisection:
    """`commits` lists the commits between two others, where GitHub can be asked."""
    case = triage.case
    if not (triage.is_failing or triage.status is Status.FIXED) or not (case and case.target and triage.failure):
        raise TriageError(
            f"There is nothing to bisect: that needs a failure or a fix, and the verdict is {triage.status}."
        )
    known = [case.target, *case.controls]
    search = _Search(Trial(case.reproducer, [triage.failure], bench), known)
    # Both ends come first, and the triage has already run them.
    for attempt in known:
        search.record(attempt.release, attempt)
    if case.witness and triage.status is Status.FIXED:
        found = _find_fix(search, case.witness.release, case.target.release)
    else:
        found = _find_break(search, case.target.release, triage.good_release)
    found = replace(found, steps=tuple(step for _, step in sorted(search.steps.items())))
    return _with_commits(found, triage, bench, commits)


def _find_fix(search: _Search, bad: Release, good: Release) -> Bisection:
    low, high = search.between(bad, good, search.compiles)
    return Bisection((), first_good=high.version, before=low.version, skipped=_skipped(search, low, high))


def _find_break(search: _Search, target: Release, said_to_work: Release | None) -> Bisection:
    catalog = search.trial.bench.compilers.catalog
    if said_to_work and said_to_work < target and catalog.has(said_to_work):
        search.result(said_to_work)

    def is_late(release: Release) -> bool | None:
        # With nothing known to compile, a release that cannot run the input marks how far back one can look.
        if search.result(release) is Result.SKIPPED and search.with_result(Result.COMPILES):
            return None
        return search.result(release) is Result.FAILS

    good = [release for release in search.with_result(Result.COMPILES) if release < target]
    start = good[-1] if good else catalog.releases()[0]
    search.result(start)
    bad = min((release for release in search.with_result(Result.FAILS) if release > start), default=target)
    low, high = search.between(start, bad, is_late, recent=not good)
    if search.result(low) is Result.COMPILES:
        return Bisection((), first_bad=high.version, before=low.version, skipped=_skipped(search, low, high))
    if search.result(low) is Result.FAILS:
        return Bisection((), fails_since=low.version)
    # The release before is no good one, so this is where today's error began, and not where compiling stopped.
    since, good = high.version, [release for release in search.with_result(Result.COMPILES) if release < low]
    if not good:
        return Bisection((), fails_since=since, before=low.version)
    failing = min(release for release in search.with_result(Result.FAILS, Result.FAILS_OTHERWISE) if release > good[-1])
    low, high = search.between(good[-1], failing, search.breaks)
    return Bisection(
        (), first_bad=high.version, fails_since=since, before=low.version, skipped=_skipped(search, low, high)
    )


def _skipped(search: _Search, low: Release, high: Release) -> tuple[str, ...]:
    return tuple(release.version for release in search.with_result(Result.SKIPPED) if low < release < high)


def _with_commits(found: Bisection, triage: Triage, bench: Workbench, commits: Commits | None) -> Bisection:
    boundary = found.first_good or found.first_bad or found.fails_since
    if not boundary or not found.before:
        return found
    base, head = (bench.compilers.get(end).commit or end.tag for end in map(Release, (found.before, boundary)))
    try:
        listed = commits(base, head) if commits else ()
    except TriageError:
        listed = ()  # the link still serves
    ranked = sorted(((_suspicion(commit, triage), commit) for commit in listed), key=lambda entry: -entry[0])
    suspects = tuple(Commit(commit.sha, commit.title[:160]) for suspicion, commit in ranked if suspicion)
    return replace(
        found, compare_url=f"https://github.com/iree-org/iree/compare/{base}...{head}", suspects=suspects[:MAX_SUSPECTS]
    )


def _suspicion(commit: Commit, triage: Triage) -> int:
    failure, component = triage.failure, triage.component.name if triage.component else ""
    operation = (failure.operator or failure.operation).rpartition(".")[2] if failure else ""
    names_it = operation not in ("", "func", "module") and operation.lower() in commit.title.lower()
    touches = any(matches(path, folder) for path in commit.paths for folder in folders_of(component))
    # Where a commit's files are not known, the tag in its title stands in: IREE's start like "[Stream]".
    tagged = not commit.paths and contains_any(commit.title, [f"[{word}]" for word in words_of(component)])
    return 2 * names_it + (touches or tagged)
