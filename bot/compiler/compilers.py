"""The compilers that one job uses: resolving a name to one, and installing it."""

import importlib.metadata
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from bot.compiler import package_index
from bot.compiler.cache import CompilerCache
from bot.compiler.catalog import Catalog
from bot.compiler.compiler import Compiler
from bot.compiler.integrity import BuildFiles, Damaged
from bot.compiler.release import Release, known_releases, parse_release
from bot.errors import TriageError
from bot.sandbox.sandbox import Sandbox
from bot.settings import Settings

NIGHTLIES_TRIED = 2

Progress = Callable[[str], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Target:
    """The compiler under test."""

    release: Release
    fallback: str | None = None  # why it is not the one that was asked for


class Compilers:
    """Whatever `get` returned stays installed until this is closed."""

    def __init__(
        self,
        settings: Settings,
        trusted: bool = False,
        progress: Progress = lambda _: None,
        on_damage: Callable[[Release], None] = lambda _: None,
    ) -> None:
        self.catalog = Catalog(settings)
        self.sandbox = Sandbox(settings, trusted)
        self._cache = CompilerCache(settings.triage_cache_dir, int(settings.triage_cache_gb * 1024**3))
        self._progress, self._on_damage = progress, on_damage
        self._held = ExitStack()
        self._known: dict[Release, Compiler | TriageError] = {}
        self._installing: defaultdict[Release, threading.Lock] = defaultdict(threading.Lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def get(self, release: Release) -> Compiler:
        """The release, installed and seen to work."""
        with self._installing[release]:
            if release not in self._known:
                try:
                    self._known[release] = self._install(release)
                except TriageError as error:
                    self._known[release] = error
        found = self._known[release]
        if isinstance(found, TriageError):
            raise found
        return found

    def mended(self, damaged: Compiler) -> Compiler:
        """A sound copy of a compiler that raised Damaged."""
        with self._installing[damaged.release]:
            if self._known.get(damaged.release) is damaged:
                del self._known[damaged.release]
        return self.get(damaged.release)

    def target(self, spec: str) -> Target:
        """The compiler for `nightly`, `stable` or a version."""
        if spec not in ("nightly", "stable"):
            return Target(self.get(self.release_named(spec)).release)
        _ = self.sandbox.kind  # without a sandbox no compiler starts, and that is no reason to fall back
        reasons = []
        if spec == "nightly" and not self.catalog.nightlies():
            reasons.append(self.catalog.no_nightly_reason)
        for release in self._choices(spec):
            try:
                self.get(release)
            except TriageError as error:
                reasons.append(str(error))
            else:
                return Target(release, "; ".join(dict.fromkeys(reasons)) or None)
        raise TriageError("no compiler works: " + "; ".join(dict.fromkeys(reasons)))

    def with_bindings(self, preferred: Release) -> Compiler:
        """A compiler whose Python bindings load: the preferred one, else the installed package."""
        for release in filter(None, (preferred, _installed_release())):
            if (compiler := self.get(release)).has_bindings:
                return compiler
        raise TriageError(f"{preferred} has no Python bindings for this Python")

    def release_named(self, spec: str) -> Release:
        release = parse_release(spec)
        if release is None:
            raise TriageError(
                f"{spec[:40]!r} names no compiler: use nightly, stable, reported or a version like 3.14.0"
            )
        if not self.catalog.has(release):
            listed = "is not on the nightly page" if release.is_nightly else "is not a release on the package index"
            raise TriageError(f"{release} {listed}; the newest release is {self.catalog.releases()[-1]}")
        return release

    def _choices(self, spec: str) -> Iterator[Release]:
        if spec == "nightly":
            yield from self.catalog.nightlies()[: -NIGHTLIES_TRIED - 1 : -1]
        yield self.catalog.releases()[-1]
        if installed := _installed_release():
            yield installed

    def _install(self, release: Release) -> Compiler:
        self.sandbox.remove_abandoned()
        if release == _installed_release() and (package := self._package(release)):
            return package
        name, download = self.catalog.folder_name(release), partial(self._download, release)
        folder = self._held.enter_context(self._cache.using(name, download))
        try:
            return self._checked(release, folder, folder)
        except Damaged as damage:
            log.warning(f"{release}: {damage}; installing it again")
            self._on_damage(release)
            self._cache.reinstall(name, download, partial(_is_sound, Compiler(release, folder, folder, self.sandbox)))
            return self._checked(release, folder, folder)

    def _package(self, release: Release) -> Compiler | None:
        """The compiler in our own environment, unless it is damaged: it is not ours to install again."""
        site = Path(str(importlib.metadata.distribution("iree-base-compiler").locate_file(""))).resolve()
        notes = self._held.enter_context(self._cache.using(f"{release.version}-installed", lambda _: None))
        try:
            compiler = self._checked(release, site, notes)
        except Damaged as damage:
            log.warning(f"{release}: {damage}; using a download until iree-base-compiler is installed again")
            if not (notes / "damaged").exists():  # or each job would drop the download's results
                self._on_damage(release)
                (notes / "damaged").touch()
            return None
        (notes / "damaged").unlink(missing_ok=True)
        return compiler

    def _checked(self, release: Release, site: Path, notes: Path) -> Compiler:
        compiler = Compiler(release, site, notes, self.sandbox)
        compiler.check_health()
        if not release.is_nightly and release > known_releases()[-1]:
            self.catalog.note_banner(release, compiler.banner)
        return compiler

    def _download(self, release: Release, folder: Path) -> None:
        self._progress(f"Installing {release}")
        package_index.install_wheel(self.catalog.requirement(release), folder)
        BuildFiles(folder, folder).accept()


def _is_sound(compiler: Compiler) -> bool:
    try:
        compiler.files.verify()
    except Damaged:
        return False
    return compiler.has_tool("iree-compile")


def _installed_release() -> Release | None:
    try:
        return parse_release(importlib.metadata.version("iree-base-compiler"))
    except importlib.metadata.PackageNotFoundError:
        return None
