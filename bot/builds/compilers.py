"""The compilers that one job uses: resolving a name to one, and installing it."""

import importlib.metadata
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bot.builds import package_index
from bot.builds.build_names import BuildKind, parse_build
from bot.builds.catalog import Catalog, NightlyChoice
from bot.builds.ci_builds import unpacked_in
from bot.builds.compiler import Compiler
from bot.builds.install_cache import COMPILER_BYTES, BuildFiles, CompilerCache, Damaged, Hold
from bot.builds.local_builds import FolderBuild, built_after, find_files
from bot.builds.runtime import Runtimes
from bot.errors import TriageError
from bot.model.build import Build, Release, known_releases, parse_release
from bot.sandbox.sandbox import Sandbox
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.builds.ci_builds import CiBuilds

NIGHTLIES_TRIED = 2

Progress = Callable[[str], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Target:
    """The compiler under test."""

    release: Build
    fallback: str | None = None  # why it is not the one that was asked for


class Compilers:
    """A compiler that `get` returned may be evicted while idle, and is then installed again for its next use."""

    def __init__(
        self,
        settings: Settings,
        trusted: bool = False,
        progress: Progress = lambda _: None,
        on_damage: Callable[[Build], None] = lambda _: None,
        folders: bool = False,
        forks: bool = True,
        nightly: NightlyChoice | None = None,
    ) -> None:
        """`folders` lets a name be a path on this machine, and `forks` a pull request from a fork."""
        self._settings, self._folders, self._forks = settings, folders, forks
        self._nightly = nightly or NightlyChoice()
        self._named: dict[str, Build] = {}
        self.catalog = Catalog(settings)
        self.sandbox = Sandbox(settings, trusted)
        self._cache = CompilerCache(settings.triage_cache_dir, settings.cache_bytes)
        self._progress, self._on_damage = progress, on_damage
        self._held = ExitStack()
        self.runtimes = Runtimes(self.catalog, self._cache, progress)
        self._known: dict[Build, Compiler | TriageError] = {}
        self._installing: defaultdict[Build, threading.Lock] = defaultdict(threading.Lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()
        self._cache.evict()

    @cached_property
    def ci(self) -> "CiBuilds":
        from bot.builds.ci_builds import CiBuilds  # slow to import, and most local runs need none
        from bot.github_api.upstream import Upstream

        return CiBuilds(self._held.enter_context(closing(Upstream(self._settings))), self.catalog)

    def get(self, release: Build) -> Compiler:
        """The build, installed and seen to work."""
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
        """The compiler for `nightly`, `stable` or a build's name."""
        _ = self.sandbox.kind  # the lack of a sandbox is an error, and no reason to fall back or to give a verdict
        if spec not in ("nightly", "stable"):
            return Target(self.get(self.named(spec)).release)
        reasons = []
        if spec == "nightly" and not self.catalog.nightlies():
            reasons.append(self.catalog.no_nightly_reason)
        elif spec == "nightly" and self._is_passed_over(newest := self.catalog.nightlies()[-1]):
            reasons.append(f"no sweep has accepted {newest} yet")
        for release in self._choices(spec):
            try:
                self.get(release)
            except TriageError as error:
                reasons.append(str(error))
            else:
                is_newest = spec == "nightly" and release in self.catalog.nightlies()[-1:]
                return Target(release, None if is_newest else "; ".join(dict.fromkeys(reasons)) or None)
        raise TriageError("no compiler works: " + "; ".join(dict.fromkeys(reasons)))

    def with_bindings(self, preferred: Build) -> Compiler:
        """A compiler whose Python bindings load: the preferred one, else the installed package or newest release."""
        if (compiler := self.get(preferred)).has_bindings:
            return compiler
        if (compiler := self.get(_installed_release() or self.catalog.releases()[-1])).has_bindings:
            return compiler
        raise TriageError(f"{preferred} has no Python bindings for this Python")

    def named(self, spec: str) -> Build:
        """The build of a version, commit, pull request or folder: the same one for as long as this is open."""
        if spec not in self._named:
            self._named[spec] = self._look_up(spec)
        return self._named[spec]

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

    def _look_up(self, spec: str) -> Build:
        name, upstream = parse_build(spec), self._settings.triage_upstream
        if name.repository not in ("", upstream.lower()):
            raise TriageError(f"that {name.kind} is not of {upstream}, whose builds are used")
        match name.kind:
            case BuildKind.COMMIT:
                return self.ci.commit(name.value)
            case BuildKind.PULL_REQUEST:
                return self.ci.pull_request(int(name.value), self._forks)
            case BuildKind.FOLDER if self._folders:
                files = find_files(Path(name.value))
                digest = files.digest(self._held.enter_context(self._cache.using("local-digests", lambda _: None)))
                build = FolderBuild(str(Path(name.value).expanduser().resolve()), digest, files)
                return replace(build, after=built_after(files, self._install(build).banner))
            case BuildKind.FOLDER:
                raise TriageError("a folder can be tested only from the command line")
        return self.release_named(name.value)

    def _choices(self, spec: str) -> Iterator[Release]:
        choice = self._nightly if spec == "nightly" else NightlyChoice()
        yield from choice.preferred
        if spec == "nightly":
            yield from list(filter(choice.allows, self.catalog.nightlies()))[: -NIGHTLIES_TRIED - 1 : -1]
        for release in self.catalog.releases()[-1], _installed_release():
            if release and choice.allows(release):
                yield release

    def _is_passed_over(self, newest: Release) -> bool:
        preferred = self._nightly.preferred
        return newest > preferred[0] if preferred else not self._nightly.allows(newest)

    def _install(self, build: Build) -> Compiler:
        self.sandbox.remove_abandoned()
        if build.is_foreign:
            self.sandbox.require_isolation()  # before a download that could not be used
        if isinstance(build, FolderBuild):
            notes = self._held.enter_context(self._cache.using(f"local-{build.digest[:32]}", lambda _: None))
            return self._checked(build, build.files.site, notes, build.digest)
        if isinstance(build, Release):
            if build == _installed_release() and (package := self._package(build)):
                return package
            name, download = self.catalog.folder_name(build), partial(self._download, build)
        else:
            name, download = self.ci.folder_name(build), partial(self.ci.install, build, self._progress)
        held = partial(self._cache.using, name, download, COMPILER_BYTES)

        def checked(folder: Path) -> Compiler:
            digest = "" if isinstance(build, Release) else unpacked_in(folder).digest
            return self._checked(build, folder, folder, digest, held)

        with held() as folder:
            try:
                return checked(folder)
            except Damaged as damage:
                log.warning(f"{build}: {damage}; installing it again")
                self._on_damage(build)
                self._cache.reinstall(name, download, partial(_is_sound, Compiler(build, folder, folder, self.sandbox)))
                return checked(folder)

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

    def _checked(self, release: Build, site: Path, notes: Path, digest: str = "", held: Hold = nullcontext) -> Compiler:
        compiler = Compiler(release, site, notes, self.sandbox, (digest,) if digest else (), held)
        compiler.check_health()
        if isinstance(release, Release) and not release.is_nightly and release > known_releases()[-1]:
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
