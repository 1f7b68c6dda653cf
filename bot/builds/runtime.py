"""The iree-run-module that goes with a compiler. Modules seldom load in the runtime of another version."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.builds import package_index
from bot.builds.catalog import Catalog
from bot.builds.compiler import Compiler, Execution
from bot.builds.install_cache import RUNTIME_BYTES, BuildFiles, CompilerCache, Damaged, Hold
from bot.builds.local_builds import WHEEL_RUNTIME
from bot.errors import TriageError
from bot.model.build import Release
from bot.model.files import File

_IN_OLD_WHEELS = Path("iree", "runtime", "iree-run-module")
_NEVER_PUBLISHED = {"3.7.1": "3.7.0"}  # and the one that runs its modules


class RuntimeUninstalled(TriageError):
    """A passing fault of ours, for which no verdict should be given."""


@dataclass(frozen=True)
class Runtime:
    program: Path
    readable: tuple[Path, ...]
    compiler: Compiler
    held: Hold  # `program` exists only while it is

    @contextmanager
    def execute(self, arguments: Sequence[str], files: Sequence[File], seconds: float) -> Iterator[Execution]:
        """A module is a stranger's native code, and is confined as a stranger's build is."""
        sandbox = self.compiler.sandbox
        with self.held(), sandbox.scratch() as scratch:
            for file in files:
                scratch.put(file.safe_name, file.content)
            ended = sandbox.run([str(self.program), *arguments], scratch, self.readable, seconds, {}, True)
            yield Execution(ended, scratch, self.compiler)


class Runtimes:
    """Installs each when it is first needed. One that was evicted while idle is installed again."""

    def __init__(self, catalog: Catalog, cache: CompilerCache, progress: Callable[[str], None]) -> None:
        self._catalog, self._cache, self._progress = catalog, cache, progress
        self._programs: dict[Release, Path] = {}
        self._installing = threading.Lock()

    def of(self, compiler: Compiler) -> Runtime | None:
        """None for an artifact or a folder that came without one."""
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
            if not _is_sound(folder):
                self._cache.reinstall(folder.name, partial(self._download, release), partial(_is_sound, folder))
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
    return Release(_NEVER_PUBLISHED.get(release.version, release.version))


@contextmanager
def _as_our_fault() -> Iterator[None]:
    try:
        yield
    except TriageError as error:
        raise RuntimeUninstalled(f"its runtime could not be installed: {error}") from None


def _is_sound(folder: Path) -> bool:
    try:
        BuildFiles(folder, folder, "runtime").verify()
    except Damaged:
        return False
    return True
