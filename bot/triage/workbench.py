"""All that a triage works with: compilers, links, the result cache and the history."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self, TypeVar

from sqlalchemy import Engine

from bot.builds.catalog import NightlyChoice
from bot.builds.compiler import Compiler
from bot.builds.compilers import Compilers, Progress
from bot.builds.compiling import cache_key, run_compiler
from bot.builds.install_cache import Damaged
from bot.model.build import Build
from bot.model.files import File
from bot.model.gpu_access import Consent, WorkerDevices
from bot.model.run import Invocation, Run
from bot.repository_config import RepositoryConfig
from bot.secrets import without_secrets
from bot.settings import MB, Settings
from bot.store.caches import Downloads, ResultCache, StoredResult
from bot.triage.materials.fetching import LinkSource, Web
from bot.triage.materials.large_files import LargeFiles
from bot.triage.owners import Owners

if TYPE_CHECKING:
    from bot.execution.run_module import Modules
    from bot.triage.scripts.exporter import Exporter

# Raise this when the same compile would give another stored log, or when stored results can no longer be believed.
LOG_FORMAT = 2
MAX_DERIVED_BYTES = 8 * MB

T = TypeVar("T")
Derivation = Callable[[File, Compiler, Sequence[str]], File | None]


class Workbench:
    """The machine's side of a triage. Use it in a `with` block, which lets go of the compilers at the end."""

    def __init__(
        self,
        settings: Settings,
        engine: Engine,
        *,
        config: RepositoryConfig | None = None,
        links: LinkSource | None = None,
        prefer_stored: bool = False,
        large_files: LargeFiles | None = None,
        trusted: bool = False,
        progress: Progress = lambda _: None,
        folders: bool = False,
        forks: bool = True,
        nightly: NightlyChoice | None = None,
        issue: str = "",
        asks_github: bool = True,
        gpu_consent: Callable[[], Consent] = Consent,
        worker_devices: Callable[[], WorkerDevices] | None = None,
    ) -> None:
        """`issue`, as owner/name#12, owns what is cached, so that it can be erased with it.

        Without `asks_github`, GitHub is asked only for a commit or a pull request that someone names as a build.
        Without `worker_devices`, the GPUs are this machine's. It and `gpu_consent` are called only if a run needs one.
        """
        self.settings = settings
        self.engine = engine
        self.config = config or RepositoryConfig()
        self.large_files = large_files or LargeFiles()
        self.links = links or Web(settings, Downloads(engine, issue), prefer_stored, self.large_files)
        self.compilers = Compilers(
            settings, trusted, progress, self._drop_results, folders, forks, nightly, asks_github
        )
        self.progress = progress
        self.gpu_consent, self._worker_devices = gpu_consent, worker_devices
        self.hang_seconds = min(settings.triage_hang_seconds, settings.triage_compile_seconds)
        self.owners = Owners(settings, engine, asks_github)
        self._results = ResultCache(engine, issue)
        self._editions: dict[Build, tuple[str, ...]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.compilers.close()
        self.owners.keep_answer(wait=False)

    @cached_property
    def modules(self) -> "Modules":
        from bot.execution.gpus import Gpus  # most issues need neither
        from bot.execution.run_module import Modules

        gpus = Gpus(self.compilers, self._worker_devices)
        return Modules(self.compilers.runtimes, gpus, self._results, self._key, self.progress)

    @cached_property
    def exporter(self) -> "Exporter":
        from bot.triage.scripts.exporter import Exporter  # most issues have no script

        return Exporter(self.compilers, self._results, self._key, self.progress)

    def run(
        self, compiler: Compiler, invocation: Invocation, *, for_hang: bool = False, repeat: int = 0, keep: bool = False
    ) -> Run:
        """The result of a compile, from the cache if it was done before. Each `repeat` is a compile of its own.

        `keep` is for a module that is about to be run.
        """
        seconds = self.hang_seconds if for_hang else None
        return self._reinstalling_if_damaged(
            compiler, lambda intact: self._run(intact, invocation, seconds, repeat, keep)
        )

    def derived(self, make: Derivation, source: File, compiler: Compiler, flags: tuple[str, ...]) -> File | None:
        """The IR that a compiler makes of a file, such as its generic form, cached as a run is."""
        return self._reinstalling_if_damaged(compiler, lambda intact: self._derived(make, source, intact, flags))

    def _reinstalling_if_damaged(self, compiler: Compiler, use: Callable[[Compiler], T]) -> T:
        try:
            return use(compiler)
        except Damaged:
            return use(self.compilers.repaired(compiler))

    def _run(self, compiler: Compiler, invocation: Invocation, seconds: float | None, repeat: int, keep: bool) -> Run:
        key = self._key(invocation, compiler, compiler.sandbox.kind == "off", seconds, repeat)
        if stored := self._results.get(key):
            timed_out = seconds is not None and stored.timed_out(seconds)
            limit = f"the time limit of {seconds:g} s" if timed_out else ""
            return Run(
                compiler.release, invocation.argv, stored.exit_code, stored.seconds, stored.log, limit, timed_out
            )
        self.progress(f"Compiling {invocation.input.safe_name} on {compiler.release}")
        keep_module = partial(self.modules.keep, compiler.release, invocation) if keep else None
        with compiler.held():
            run = run_compiler(compiler, invocation, seconds, keep_module)
        run = replace(run, log=without_secrets(run.log))  # an input may spell one with escapes
        # A limit says more about this machine and its load than about the input.
        if (not run.limit or (seconds is not None and run.timed_out)) and not run.is_our_fault:
            self._results.put(key, StoredResult(run.exit_code, run.seconds, run.log))
        return run

    def _derived(self, make: Derivation, source: File, compiler: Compiler, flags: tuple[str, ...]) -> File | None:
        key = self._key(Invocation(make.__name__, flags, source), compiler)
        if stored := self._results.get(key):
            name, _, text = stored.log.partition("\n")
            return File(name, text.encode("latin-1"))
        made = make(source, compiler, flags)
        if made and len(made.content) <= MAX_DERIVED_BYTES:
            self._results.put(key, StoredResult(0, 0, f"{made.safe_name}\n{made.content.decode('latin-1')}"))
        return made

    def _key(self, invocation: Invocation, compiler: Compiler, *conditions: object) -> str:
        release = compiler.release
        if release not in self._editions:
            self._editions[release] = self._results.edition(release.version)
        return cache_key(invocation, release, LOG_FORMAT, *conditions, *self._editions[release], *compiler.contents)

    def _drop_results(self, release: Build) -> None:
        self._editions[release] = self._results.drop(release.version)
