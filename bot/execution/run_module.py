"""Runs a compiled module, through the result cache."""

import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from cachetools import LRUCache
from pydantic import ConfigDict, TypeAdapter

from bot.builds.compiler import Compiler
from bot.builds.compiling import Invocation, Run, this_cpu
from bot.builds.runtime import Runtime, Runtimes
from bot.diagnosis import runtime_log as run_log
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import Tensor, printed_results
from bot.errors import TriageError
from bot.model.build import Build
from bot.model.files import File
from bot.settings import MB
from bot.store.caches import ResultCache, StoredResult

TOOL = "iree-run-module"
MAX_LOG = 200_000
MAX_PRINTED = 4 * MB
MAX_RESULT_BYTES = 32 * MB  # comparing takes many times as much

_NOT_STARTED = (126, 127)

MAX_KEPT_BYTES = 64 * MB  # of modules, in memory, so that a run need not repeat its compile
MAX_STORED_BYTES = 8 * MB

Stored = tuple[str, tuple[Tensor | None, ...]]


@dataclass(frozen=True)
class ModuleInvocation:
    """The compile that makes a module, screened flags for the runtime, and the files that they name."""

    compile: Invocation
    flags: tuple[str, ...]
    files: tuple[File, ...] = ()
    outputs: tuple[str, ...] = ()

    @property
    def argv(self) -> tuple[str, ...]:
        return TOOL, f"--module={self.compile.argv[-1]}", *self.flags, *self.outputs


@dataclass(frozen=True)
class ModuleRun(Run):
    # Exact where the runtime could write them, else as it printed them.
    results: tuple[Tensor | None, ...] = field(default=(), compare=False, repr=False)
    wrong: Failure | None = None  # how they differ from the right answer

    @property
    def step(self) -> Step:
        return Step.RUN

    @cached_property
    def failure(self) -> Failure | None:
        if self.limit:
            return Failure(Kind.HANG, "", step=Step.RUN) if self.timed_out else None
        if self.exit_code < 0:
            name = signal.strsignal(-self.exit_code) or "an unknown signal"
            return run_log.read_signal(name) or Failure(Kind.CRASH, name, step=Step.RUN)
        if self.exit_code and not self.wrong:
            return run_log.read_status(self.log) or Failure(Kind.ERROR, f"exit status {self.exit_code}", step=Step.RUN)
        return self.wrong

    @property
    def rejected_command(self) -> bool:
        return self.exit_code > 0 and "FLAGS ERROR" in self.log

    @property
    def rejected_input(self) -> bool:
        return False

    @property
    def is_our_fault(self) -> bool:
        return bool(self.our_limit)

    @property
    def our_limit(self) -> str:
        """Why this machine cannot run the module, where that is all that the run shows."""
        if self.limit or not self.exit_code:
            return ""
        if self.exit_code == -signal.SIGILL:
            return "it has an instruction that the bot's CPU lacks"
        if self.exit_code in _NOT_STARTED:
            return "the runtime does not start on the bot's machine"
        if run_log.is_a_mismatched_runtime(self.log):
            return "the bot's runtime does not match the compiler"
        return "it is built for a device that the bot lacks" * run_log.needs_another_device(self.log)


def run_module(runtime: Runtime, invocation: ModuleInvocation, module: File, seconds: float) -> ModuleRun:
    """Printed results have six digits, and written ones no type. So a run that succeeds is made in both ways."""
    if invocation.outputs and (theirs := _run(runtime, invocation, module, seconds)[0]).failure:
        return theirs
    run, _ = _run(runtime, replace(invocation, outputs=()), module, seconds)
    run = replace(run, argv=invocation.argv)
    sizes = [result.bytes_needed for result in run.results if result]
    if run.exit_code or run.limit or not sizes or sum(sizes) > MAX_RESULT_BYTES:
        return run
    outputs = tuple(f"--output=@result-{index}.bin" if one else "--output=" for index, one in enumerate(run.results))
    second, written = _run(runtime, replace(invocation, outputs=outputs), module, seconds)
    if second.exit_code < 0 or second.limit:  # it is unsteady, and that counts
        return replace(second, argv=run.argv)
    return replace(run, results=tuple(_exact(one, written.get(f"result-{n}.bin")) for n, one in enumerate(run.results)))


def _exact(printed: Tensor | None, data: bytes | None) -> Tensor | None:
    is_whole = printed is not None and data is not None and len(data) == printed.bytes_needed
    return Tensor(printed.shape, printed.type, data=data) if printed and is_whole else printed


def _run(
    runtime: Runtime, invocation: ModuleInvocation, module: File, seconds: float
) -> tuple[ModuleRun, dict[str, bytes]]:
    with runtime.execute(invocation.argv[1:], (*invocation.files, module), seconds) as done:
        printed = done.printed(MAX_PRINTED).decode(errors="replace").replace("\0", "")
        written = {file.name: file.content for file in done.written("result-*.bin")}
    ended, limit = done.exit, done.exit.limit
    if ended.code and not limit and run_log.is_out_of_memory(printed):
        limit = runtime.compiler.sandbox.memory_limit
    log = printed if len(printed) <= MAX_LOG else f"{printed[: MAX_LOG // 2]}\n[...]\n{printed[-MAX_LOG // 2 :]}"
    results = () if ended.code or limit else tuple(printed_results(printed))
    release = runtime.compiler.release
    return ModuleRun(release, invocation.argv, ended.code, ended.seconds, log, limit, ended.timed_out, results), written


class NoRuntime(TriageError):
    """The build came without iree-run-module."""


class Modules:
    def __init__(
        self, runtimes: Runtimes, results: ResultCache, key: Callable[..., str], progress: Callable[[str], None]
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
