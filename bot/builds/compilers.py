"""The compilers that one job uses, and their runtimes: resolving a name to a build, and installing it."""

import importlib.metadata
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from bot.builds import package_index
from bot.builds.build_names import BuildKind, parse_build
from bot.builds.catalog import Catalog, NightlyChoice
from bot.builds.compiler import Compiler, Execution
from bot.builds.install_cache import COMPILER_BYTES, RUNTIME_BYTES, BuildFiles, CompilerCache, Damaged, Hold
from bot.builds.local_builds import WHEEL_PROGRAMS, WHEEL_RUNTIME, FolderBuild, built_after, find_files
from bot.errors import TriageError
from bot.model.build import Build, Release, known_releases, parse_release
from bot.model.files import File
from bot.sandbox.drivers import NO_DRIVER, DriverAccess
from bot.sandbox.sandbox import Sandbox
from bot.settings import Settings

if TYPE_CHECKING:
    from bot.builds.ci_builds import CiBuilds

NIGHTLIES_TRIED = 2

_IN_OLD_WHEELS = Path("iree", "runtime", "iree-run-module")
_NEVER_PUBLISHED = {"3.7.1": "3.7.0"}  # and the one that runs its modules

Progress = Callable[[str], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Target:
    """The compiler under test."""

    release: Build
    fallback: str | None = None  # why it is not the one that was asked for


class Compilers:
    """Gives one job its compilers, by name or by build, and installs each when it is first needed.

    A compiler that `get` returned may be evicted while idle, and is then installed again for its next use.
    """

    def __init__(
        self,
        settings: Settings,
        trusted: bool = False,
        progress: Progress = lambda _: None,
        on_damage: Callable[[Build], None] = lambda _: None,
        folders: bool = False,
        forks: bool = True,
        nightly: NightlyChoice | None = None,
        searches_commits: bool = True,
    ) -> None:
        """`folders` lets a name be a path on this machine, and `forks` a pull request from a fork."""
        self._settings, self._folders, self._forks = settings, folders, forks
        self.searches_commits = searches_commits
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
        """The builds of commits and pull requests."""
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

    def repaired(self, damaged: Compiler) -> Compiler:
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
        reasons = self._reasons_against_newest_nightly() if spec == "nightly" else []
        for release in self._choices(spec):
            try:
                self.get(release)
            except TriageError as error:
                reasons.append(str(error))
                continue
            if spec == "nightly" and release in self.catalog.nightlies()[-1:]:
                return Target(release)
            return Target(release, "; ".join(dict.fromkeys(reasons)) or None)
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
        """The release or nightly of a version, or a TriageError if there is none to install."""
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
                return self._folder_build(Path(name.value))
            case BuildKind.FOLDER:
                raise TriageError("a folder can be tested only from the command line")
        return self.release_named(name.value)

    def _folder_build(self, path: Path) -> FolderBuild:
        files = find_files(path)
        build = FolderBuild(str(path.expanduser().resolve()), files.digest(self._notes_folder("local-digests")), files)
        return replace(build, after=built_after(files, self._install(build).banner))

    def _notes_folder(self, name: str) -> Path:
        """A folder in the cache for what is learned of a build that lives elsewhere. It is held until `close`."""
        return self._held.enter_context(self._cache.using(name, lambda _: None))

    def _choices(self, spec: str) -> Iterator[Release]:
        """The builds to try for `nightly` or `stable`, in order."""
        choice = self._nightly if spec == "nightly" else NightlyChoice()
        yield from choice.preferred
        if spec == "nightly":
            allowed = [nightly for nightly in self.catalog.nightlies() if choice.allows(nightly)]
            yield from reversed(allowed[-NIGHTLIES_TRIED:])
        for release in self.catalog.releases()[-1], _installed_release():
            if release and choice.allows(release):
                yield release

    def _reasons_against_newest_nightly(self) -> list[str]:
        """What is known, before any install, of why `nightly` will not be the newest one."""
        if not self.catalog.nightlies():
            return [self.catalog.no_nightly_reason]
        newest, preferred = self.catalog.nightlies()[-1], self._nightly.preferred
        is_passed_over = newest > preferred[0] if preferred else not self._nightly.allows(newest)
        return [f"no sweep has accepted {newest} yet"] if is_passed_over else []

    def _install(self, build: Build) -> Compiler:
        self.sandbox.remove_abandoned()
        if build.is_foreign:
            self.sandbox.require_isolation()  # before a download that could not be used
        if isinstance(build, FolderBuild):
            notes = self._notes_folder(f"local-{build.digest[:32]}")
            return self._checked(build, build.files.site, notes, build.digest)
        if isinstance(build, Release):
            if build == _installed_release() and (package := self._package(build)):
                return package
            name, download = self.catalog.folder_name(build), partial(self._download, build)
        else:
            name, download = self.ci.folder_name(build), partial(self.ci.install, build, self._progress)
        held = partial(self._cache.using, name, download, COMPILER_BYTES)

        def checked(folder: Path) -> Compiler:
            digest = "" if isinstance(build, Release) else self.ci.digest_in(folder)
            return self._checked(build, folder, folder, digest, held)

        with held() as folder:
            try:
                return checked(folder)
            except Damaged as damage:
                log.warning(f"{build}: {damage}; installing it again")
                self._on_damage(build)
                self._cache.reinstall(name, download, partial(_is_sound, folder))
                return checked(folder)

    def _package(self, release: Release) -> Compiler | None:
        """The compiler in our own environment, unless it is damaged: it is not ours to install again."""
        site = Path(str(importlib.metadata.distribution("iree-base-compiler").locate_file(""))).resolve()
        notes = self._notes_folder(f"{release.version}-installed")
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
        """The compiler in `site`, once it has been seen to work."""
        compiler = Compiler(release, site, notes, self.sandbox, (digest,) if digest else (), held)
        compiler.check_health()
        if isinstance(release, Release) and not release.is_nightly and release > known_releases()[-1]:
            self.catalog.note_banner(release, compiler.banner)
        return compiler

    def _download(self, release: Release, folder: Path) -> None:
        self._progress(f"Installing {release}")
        package_index.install_wheel(self.catalog.requirement(release), folder)
        BuildFiles(folder, folder).accept()


class RuntimeUninstalled(TriageError):
    """A runtime could not be installed. That is a passing fault of ours, and must give no verdict."""


@dataclass(frozen=True)
class Runtime:
    """The iree-run-module that goes with a compiler. Modules seldom load in the runtime of another version."""

    program: Path
    readable: tuple[Path, ...]
    compiler: Compiler
    held: Hold  # `program` exists only while it is
    driver: DriverAccess = NO_DRIVER  # of the GPU that it may use

    @contextmanager
    def execute(self, arguments: Sequence[str], files: Sequence[File], seconds: float) -> Iterator[Execution]:
        """Run iree-run-module. A module is a stranger's native code, and is confined as a stranger's build is."""
        sandbox = self.compiler.sandbox
        with self.held(), sandbox.scratch() as scratch:
            for file in files:
                scratch.put(file.safe_name, file.content)
            argv = [str(self.program), *arguments]
            ended = sandbox.run(argv, scratch, self.readable, seconds, foreign=True, driver=self.driver)
            yield Execution(ended, scratch, self.compiler)


class Runtimes:
    """Installs each runtime when it is first needed. One that was evicted while idle is installed again."""

    def __init__(self, catalog: Catalog, cache: CompilerCache, progress: Progress) -> None:
        self._catalog, self._cache, self._progress = catalog, cache, progress
        self._programs: dict[Release, Path] = {}
        self._installing = threading.Lock()

    def of(self, compiler: Compiler) -> Runtime | None:
        """A compiler's runtime. None for an artifact or a folder that came without one."""
        if compiler.own_runtime:
            return Runtime(compiler.own_runtime, compiler.layout.readable, compiler, compiler.held)
        if not isinstance(compiler.release, Release):
            return None
        release = runtime_release(compiler.release)
        with self._installing, _as_our_fault():
            if release not in self._programs:
                self._programs[release] = self._install(release)
        program = self._programs[release]
        return Runtime(program, (program.parent,), compiler, partial(self._held, release))

    def _install(self, release: Release) -> Path:
        with self._using(release) as folder:

            def is_sound() -> bool:
                return BuildFiles(folder, folder, "runtime").is_sound()

            if not is_sound():
                self._cache.reinstall(folder.name, partial(self._download, release), is_sound)
            programs = (folder / path for path in (WHEEL_RUNTIME, _IN_OLD_WHEELS))
            if program := next(filter(Path.is_file, programs), None):
                return program
        raise TriageError("the wheel has no iree-run-module")

    @contextmanager
    def _held(self, release: Release) -> Iterator[None]:
        with ExitStack() as stack:
            with _as_our_fault():
                stack.enter_context(self._using(release))
            yield

    def _using(self, release: Release) -> AbstractContextManager[Path]:
        name = f"runtime-{self._catalog.folder_name(release)}"
        return self._cache.using(name, partial(self._download, release), RUNTIME_BYTES)

    def _download(self, release: Release, folder: Path) -> None:
        self._progress(f"Installing the runtime of {release}")
        package_index.install_wheel(self._catalog.runtime_requirement(release), folder)
        BuildFiles(folder, folder, "runtime").accept()


def runtime_release(release: Release) -> Release:
    """The release whose runtime runs this release's modules."""
    return Release(_NEVER_PUBLISHED.get(release.version, release.version))


@contextmanager
def _as_our_fault() -> Iterator[None]:
    try:
        yield
    except TriageError as error:
        raise RuntimeUninstalled(f"its runtime could not be installed: {error}") from None


def _is_sound(folder: Path) -> bool:
    return BuildFiles(folder, folder).is_sound() and (folder / WHEEL_PROGRAMS / "iree-compile").is_file()


def _installed_release() -> Release | None:
    """The release of the compiler in the bot's own environment."""
    try:
        return parse_release(importlib.metadata.version("iree-base-compiler"))
    except importlib.metadata.PackageNotFoundError:
        return None
