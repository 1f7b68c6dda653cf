"""Chooses the builds on which the reported failure should show."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Self

from bot.builds.catalog import Catalog
from bot.builds.flag_translation import since
from bot.errors import TriageError
from bot.flag import Flags
from bot.model.build import Build, Release, known_releases, parse_release, releases_with_llvm, start_of_development
from bot.model.reproducer import Basis, Controls, Reproducer, reported_release
from bot.report.report import Report
from bot.report.versions import versions_named
from bot.resources import read_table
from bot.store.marks import Marks
from bot.triage.workbench import Workbench

MAX_CONTROLS = 3
BUILT_WITHIN = timedelta(days=2)  # after which a missing artifact will not come
_SEEN, _GONE = "seen", "gone"

log = logging.getLogger(__name__)


def day_of(commit: str, bench: Workbench) -> date | None:
    """When a commit of IREE's was made. Each is asked for once."""
    from bot.github_api.upstream import commit_day  # slow to import, and few issues need it

    stored_day = Marks(bench.engine).commit_day(bench.settings.triage_upstream, commit)
    if known := stored_day.get():
        return known
    if day := commit_day(bench.settings, commit):
        stored_day.set(day)
    return day


def reported_commit(report: Report, bench: Workbench) -> Build | None:
    """The build of the commit that the reporter names, unless they name a release that can be installed.

    It is installed at once, so that the releases around its date can stand in if that fails.
    """
    commit, release = report.versions.commit.lower(), reported_release(report)
    if not commit or (release and bench.compilers.catalog.has(release)):
        return None
    day = day_of(commit, bench)
    if day is None:
        return None
    from bot.github_api.artifacts import NoArtifact  # slow to import, and few issues need it
    from bot.github_api.client import Unavailable

    artifact = Marks(bench.engine).commit_artifact(bench.settings.triage_upstream, commit)
    if (known := artifact.get()) == _GONE:
        return None
    try:
        build = bench.compilers.get(bench.compilers.named(commit)).release
    except TriageError as error:
        if isinstance(error, Unavailable) and known == _SEEN:
            raise  # an outage must not change a verdict that rests on this control
        if isinstance(error, NoArtifact) and datetime.now(UTC).date() - day > BUILT_WITHIN:
            artifact.set(_GONE)
        log.info("the reporter's commit is no control", extra={"reason": str(error)})
        return None
    artifact.set(_SEEN)
    return build


@dataclass(frozen=True)
class ReportersBuild:
    """What is known of the build that the reporter used."""

    report: Report
    commit: Build | None = None  # installed from its CI artifact, where they name a commit that still has one
    day: date | None = None  # of that commit, where they name no release

    @classmethod
    def look_up(cls, report: Report, bench: Workbench) -> Self:
        names_only_a_commit = report.versions.commit and not reported_release(report)
        day = day_of(report.versions.commit, bench) if names_only_a_commit else None
        return cls(report, reported_commit(report, bench), day)

    def name_if_newer_than(self, build: Build) -> str:
        """Their build in words if it is newer than this one, and otherwise nothing."""
        if known := self.commit or reported_release(self.report):
            return str(known) if known > build else ""
        if self.day and build.day and self.day > build.day:
            return f"a commit of {self.day}"
        version = self.report.versions.reported
        if not version and (good := parse_release(self.report.versions.broke_after)) and good >= build:
            return f"a build after {good}"
        earliest = start_of_development(version)
        return version.partition("+")[0] if earliest and earliest > build else ""


def with_controls(reproducer: Reproducer, theirs: ReportersBuild, build: Build, catalog: Catalog) -> Reproducer:
    """The reproducer with the builds that it is to be compared on, when `build` is under test."""
    if theirs.commit is None:
        controls = choose_controls(theirs.report, reproducer, build, catalog, theirs.day)
    elif theirs.commit < build:
        controls = Controls((theirs.commit,), Basis.REPORTED)
    else:
        controls = Controls()

    call = reproducer.call
    if call and call.reference and call.reference.good and not call.reference.good.builds:
        # A command that the reporter calls right was so on their own build, or on one near it.
        good = replace(call.reference.good, builds=(*controls.builds, build))
        call = replace(call, reference=replace(call.reference, good=good))
    return replace(reproducer, controls=controls, call=call)


def choose_controls(
    report: Report, reproducer: Reproducer, build: Build, catalog: Catalog, commit_day: date | None = None
) -> Controls:
    """The reporter's release or else those nearest to it: by its version, their commit's day, or the issue's date."""
    reported = reported_release(report)
    if not reported and not commit_day:
        reported = start_of_development(report.versions.reported)
    if reported:
        is_newer = reported >= build
    else:
        is_newer = commit_day is not None and build.day is not None and commit_day > build.day
    if is_newer:
        return Controls()  # an older release cannot show a fix for what a newer build does
    if reported and catalog.has(reported):
        return Controls((reported,), Basis.REPORTED)

    older = releases_before(build, catalog)
    if "iree-opt" in reproducer.tools:
        older = [release for release in older if since("iree_opt", release)]
    if reported:
        place = sum(release < reported for release in older)
        return Controls(_around(older, place, MAX_CONTROLS), Basis.DATED)
    if commit_day:
        return Controls(_around(older, _count_until(commit_day, older), 2), Basis.DATED)

    if good := parse_release(report.versions.broke_after):
        older = [release for release in older if release > good]  # a failure before that is another bug
    if gone_in := parse_release(report.versions.gone_in):
        older = [release for release in older if release < gone_in] or older
    fitting = _fitting(older, _as_the_reporter_spells(reproducer.flags, report), report.versions.llvm)
    if opened := report.issue.created_at:
        # The reporter may have built that day's source, or kept an older release.
        most = 2 if reproducer.is_rebuilt else MAX_CONTROLS + 1
        dated = _around(fitting, _count_until(opened.date(), fitting), most)
        later = parse_release(report.versions.later)
        since_then = [release for release in older if later and release <= later][-1:]
        return Controls(tuple(dict.fromkeys((*dated, *since_then))), Basis.DATED)
    guesses = _spread(fitting)
    return Controls(guesses[:1] if reproducer.is_trivial else guesses)


def named_releases(report: Report, build: Build, catalog: Catalog) -> list[Release]:
    """For the newest few versions that the issue names, the last release to be had that is no later."""
    found, older = set[Release](), releases_before(build, catalog)
    for version in versions_named(report.passages):
        named = parse_release(version) or start_of_development(version)
        if named is None or named >= build:
            continue
        if catalog.has(named):
            found.add(named)
        elif no_later := [release for release in older if release <= named]:
            found.add(no_later[-1])
    return sorted(found)[-MAX_CONTROLS:]


def newer_version_named(report: Report, build: Build) -> str:
    """A version later than this build that the reporter or a maintainer names, unless as one that works."""
    for version in versions_named(report.passages):
        named = parse_release(version) or start_of_development(version)
        if named and named > build:
            return version
    return ""


def releases_before(build: Build, catalog: Catalog) -> list[Release]:
    """The releases that are older than a build, oldest first."""
    # Only a build that is newer than the shipped table takes a request to the package index.
    releases = catalog.releases() if build > known_releases()[-1] else known_releases()
    return [release for release in releases if release < build]


def _count_until(day: date, releases: Sequence[Release]) -> int:
    return sum((release.day or date.max) <= day for release in releases)


def _around(releases: Sequence[Release], place: int, most: int) -> tuple[Release, ...]:
    """The releases on each side of a place, then earlier ones. The one before leads, as the next may hold the fix."""
    places = (place - 1, place, *range(place - 2, -1, -1))
    return tuple(releases[index] for index in places if 0 <= index < len(releases))[:most]


def _as_the_reporter_spells(flags: Sequence[str], report: Report) -> Flags:
    """Those of the flags that the reporter wrote. How the bot or a maintainer spells one dates nothing."""
    written = [flag for command in report.commands if command.passage.by_reporter for flag in command.flags]
    written += [flag for _, loose in report.loose_flags for flag in loose]
    return Flags(flags).only(*Flags(written).names)


def _fitting(releases: list[Release], flags: Sequence[str], llvm: str) -> list[Release]:
    """The releases that know the command's flags as they are spelled, and have the reporter's LLVM."""
    for flag in Flags(flags):
        if flag.name in _lives_of_flags():
            first, last = _lives_of_flags()[flag.name]
            knowing = [release for release in releases if first <= release and (last is None or release <= last)]
            releases = knowing or releases
    return [release for release in releases if release in releases_with_llvm(llvm)] or releases


def _spread(releases: Sequence[Release]) -> tuple[Release, ...]:
    """With no date to go by: the newest, and two from further back, recent ones being likelier."""
    steps = (1, 1 + max(1, len(releases) // 6), 1 + max(2, len(releases) // 2))
    return tuple(releases[-step] for step in steps if step <= len(releases))


@cache
def _lives_of_flags() -> dict[str, tuple[Release, Release | None]]:
    """The first and the last release that has each flag."""
    rows = read_table("flag_history.tsv")
    return {name: (Release(first), Release(last) if last else None) for name, _, first, last in rows}
