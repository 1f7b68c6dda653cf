"""Which compilers go into the Actions cache, which the repository's own builds need too.

A nightly is of no use the next day. Releases do not change, so they are saved only when the choice of them does.
"""

import logging
from collections import Counter
from collections.abc import Collection, Iterable

from sqlalchemy import Engine

from bot.builds.compilers import Compilers
from bot.builds.install_cache import CompilerCache
from bot.errors import TriageError
from bot.model.build import Release, parse_release
from bot.settings import MB, Settings
from bot.store.verdicts import Verdicts

NEWEST_RELEASES = 3  # which new reports are likeliest to name
_GB = 1024 * MB

log = logging.getLogger(__name__)


def count_needs(engine: Engine, issues: Iterable[tuple[str, int]]) -> Counter[str]:
    """For each build, how many of these issues were run on it."""
    needs = Counter[str]()
    for repository, number in issues:
        if writeup := Verdicts(engine).writeup(repository, number):
            needs.update({run.compiler for run in writeup.runs})
    return needs


def stock(settings: Settings) -> dict[str, int]:
    """The releases in the cache, each with when it was installed, since one that was mended must be saved again."""
    cache = _cache(settings)
    return {name: int(cache.installed_at(name)) for name in cache.sizes() if _is_release(name)}


def restock(settings: Settings, needed: Counter[str], restored: Collection[str], gigabytes: float) -> None:
    """Leave the releases that are most often needed, as many as fit, and nothing else."""
    cache, kept, room, last = _cache(settings), set(), gigabytes * _GB, 1
    with Compilers(settings) as compilers:
        wanted = needed + Counter(release.version for release in compilers.catalog.releases()[-NEWEST_RELEASES:])

        def rank(version: str) -> tuple[float, Release]:
            # Each sweep has another sample of a long backlog, and chance alone should cause no new save.
            return wanted[version] * 2 + 0.5 if version in restored else wanted[version], Release(version)

        for version in sorted(filter(_is_release, {*wanted, *restored}), key=rank, reverse=True):
            # Releases are of much the same size, so one that will hardly fit is not downloaded to be measured.
            if cache.sizes().get(version, last) > room:
                break
            try:
                compilers.get(Release(version))
            except TriageError as error:
                log.warning(f"{version} is not cached: {error}")
            # The release that comes with our own package has no folder.
            if version in (sizes := cache.sizes()) and (last := sizes[version]) <= room:
                kept.add(version)
                room -= last
    for name in cache.sizes().keys() - kept:
        cache.remove(name)


def _cache(settings: Settings) -> CompilerCache:
    return CompilerCache(settings.triage_cache_dir, int(settings.triage_cache_gb * _GB))


def _is_release(name: str) -> bool:
    release = parse_release(name)
    return release is not None and release.version == name and not release.is_nightly
