"""Chooses the releases on which the reported failure should show."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache

from bot.compiler.catalog import Catalog
from bot.compiler.flags import split_flag
from bot.compiler.release import Release, known_releases, parse_release, release_at, releases_with_llvm
from bot.compiler.translation import since
from bot.report.failing_builds import failing_builds
from bot.report.report import Report
from bot.reproducer.reproducer import Reproducer, reported_release
from bot.resources import read_table
from bot.verdict.evidence import Basis

MAX_CONTROLS = 3


@dataclass(frozen=True)
class Controls:
    releases: tuple[Release, ...] = ()
    basis: Basis = Basis.GUESSED


def choose_controls(report: Report, reproducer: Reproducer, target: Release, catalog: Catalog) -> Controls:
    reported = reported_release(report)
    if reported and reported >= target:
        return Controls()  # an older release cannot show a fix for what a newer one does
    if reported and catalog.has(reported):
        return Controls((reported,), Basis.REPORTED)
    older = _older(target, catalog)
    if reproducer.tool == "iree-opt":
        older = [release for release in older if since("iree_opt", release)]
    if reported:
        return Controls(_around(older, sum(release < reported for release in older)), Basis.DATED)
    fitting = _fitting(older, reproducer.flags, report.versions.llvm)
    if report.issue.created_at:
        day = report.issue.created_at.date()
        before = [release for release in fitting if (release.day or date.min) <= day]
        return Controls(tuple(before[: -MAX_CONTROLS - 1 : -1]) or tuple(fitting[:1]), Basis.DATED)
    return Controls(_spread(fitting))


def failing_releases(report: Report, target: Release, catalog: Catalog) -> dict[Release, str]:
    """For each build that is said to fail, the newest to be had that is no later, and the words that say so."""
    found: dict[Release, str] = {}
    for said in failing_builds(report):
        named, day = parse_release(said.version) or release_at(said.commit), said.day and said.day.date()
        if named and named < target and catalog.has(named):
            earlier = [named]
        else:
            releases = [*_older(target, catalog), target]
            earlier = [r for r in releases if (r <= named if named else not day or (r.day or date.min) <= day)]
        if earlier:
            found.setdefault(earlier[-1], said.words)
    return dict(sorted(found.items())[-MAX_CONTROLS:])


def _older(target: Release, catalog: Catalog) -> list[Release]:
    releases = catalog.releases() if target > known_releases()[-1] else known_releases()
    return [release for release in releases if release < target]


def _around(releases: Sequence[Release], place: int) -> tuple[Release, ...]:
    """The last release before a build comes first, since the next one may hold the fix."""
    return tuple(releases[index] for index in (place - 1, place, place - 2) if 0 <= index < len(releases))


def _fitting(releases: list[Release], flags: Sequence[str], llvm: str) -> list[Release]:
    """The releases that know the command's flags as they are spelled, and have the reporter's LLVM."""
    for flag in flags:
        if span := _spans().get(split_flag(flag)[0]):
            first, last = span
            releases = [r for r in releases if first <= r and (last is None or r <= last)] or releases
    return [release for release in releases if release in releases_with_llvm(llvm)] or releases


def _spread(releases: Sequence[Release]) -> tuple[Release, ...]:
    """With no date to go by: the newest, and two from further back, recent ones being likelier."""
    steps = (1, 1 + max(1, len(releases) // 6), 1 + max(2, len(releases) // 2))
    return tuple(releases[-step] for step in steps if step <= len(releases))


@cache
def _spans() -> dict[str, tuple[Release, Release | None]]:
    rows = read_table("flag_history.tsv")
    return {name: (Release(first), Release(last) if last else None) for name, _, first, last in rows}
