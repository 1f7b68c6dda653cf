"""Runs compiled modules, and keeps what they gave in the result cache."""

import threading
from collections.abc import Callable
from functools import cache

from cachetools import LRUCache
from pydantic import ConfigDict, TypeAdapter

from bot.compiler.build import Build
from bot.compiler.compiler import Compiler
from bot.compiler.files import File
from bot.compiler.module_run import ModuleInvocation, ModuleRun, run_module
from bot.compiler.run import Invocation, this_cpu
from bot.compiler.runtime import Runtimes
from bot.diagnosis.tensor import Tensor
from bot.errors import TriageError
from bot.settings import MB
from bot.store.results import Results, StoredResult

MAX_KEPT_BYTES = 64 * MB  # of modules, in memory, so that a run need not repeat its compile
MAX_STORED_BYTES = 8 * MB

Stored = tuple[str, tuple[Tensor | None, ...]]


class NoRuntime(TriageError):
    """The build came without iree-run-module."""


class Modules:
    def __init__(
        self, runtimes: Runtimes, results: Results, key: Callable[..., str], progress: Callable[[str], None]
    ) -> None:
        self._runtimes, self._results, self._key, self._progress = runtimes, results, key, progress
        self._kept: LRUCache[tuple[Build, Invocation], File] = LRUCache(MAX_KEPT_BYTES, lambda file: len(file.content))
        self._lock = threading.Lock()

    def keep(self, build: Build, invocation: Invocation, module: File) -> None:
        with self._lock:
            if len(module.content) <= MAX_KEPT_BYTES:
                self._kept[build, invocation] = module

    def run(
        self, compiler: Compiler, invocation: ModuleInvocation, *, for_hang: bool = False, repeat: int = 0
    ) -> ModuleRun:
        settings = compiler.sandbox.settings
        seconds = min(settings.triage_run_seconds, settings.triage_hang_seconds if for_hang else float("inf"))
        files = [file.digest for file in invocation.files]
        key = self._key(invocation.compile, compiler, invocation.argv, files, this_cpu(), seconds, repeat)
        if stored := self._results.get(key):
            log, results = _stored().validate_json(stored.log)
            timed_out = stored.seconds >= seconds and stored.exit_code != 0
            limit = f"the time limit of {seconds:g} s" if timed_out else ""
            return ModuleRun(
                compiler.release, invocation.argv, stored.exit_code, stored.seconds, log, limit, timed_out, results
            )
        if (runtime := self._runtimes.of(compiler)) is None:
            raise NoRuntime(f"{compiler.release} came without iree-run-module")
        with runtime.held():
            module = self._module(compiler, invocation.compile)
            self._progress(f"Running {module.name} on {compiler.release}")
            run = run_module(runtime, invocation, module, seconds)
        is_small = sum(len(result.data or b"") for result in run.results if result) <= MAX_STORED_BYTES
        if (not run.limit or (for_hang and run.timed_out)) and not run.is_our_fault and is_small:
            text = _stored().dump_json((run.log, run.results)).decode()
            self._results.put(key, StoredResult(run.exit_code, run.seconds, text))
        return run

    def _module(self, compiler: Compiler, invocation: Invocation) -> File:
        with self._lock:
            if kept := self._kept.get((compiler.release, invocation)):
                return kept
        with compiler.execute(invocation.tool, invocation.argv[1:], (*invocation.extras, invocation.input)) as done:
            written = done.written(invocation.argv[-1])
        if done.exit.code or not written or not written[0].content:
            raise TriageError(f"its module could not be made again: {done.exit.limit or 'it failed or is too large'}")
        self.keep(compiler.release, invocation, written[0])
        return written[0]


@cache
def _stored() -> TypeAdapter[Stored]:
    return TypeAdapter(Stored, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
