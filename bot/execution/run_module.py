"""Runs a compiled module, through the result cache."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from cachetools import LRUCache
from pydantic import ConfigDict, TypeAdapter

from bot.builds.compiler import Compiler
from bot.builds.compilers import Runtime, Runtimes
from bot.builds.compiling import this_cpu
from bot.diagnosis.failure import Step
from bot.diagnosis.runtime_log import Tensor, is_out_of_memory, printed_results
from bot.errors import TriageError
from bot.execution.gpus import Gpus, NoGpu, require_an_answer
from bot.flag import Flags
from bot.model.build import Build
from bot.model.files import File
from bot.model.gpu import Device
from bot.model.run import Invocation, ModuleInvocation, Run
from bot.settings import MB
from bot.store.caches import ResultCache, StoredResult

MAX_LOG = 200_000
MAX_PRINTED = 4 * MB
MAX_RESULT_BYTES = 32 * MB  # comparing takes many times as much
MAX_KEPT_BYTES = 64 * MB  # of modules, in memory, so that a run need not repeat its compile
MAX_STORED_BYTES = 8 * MB

Repeat = int | tuple[int, int]
Stored = tuple[str, tuple[Tensor | None, ...]]


def run_module(runtime: Runtime, invocation: ModuleInvocation, module: File, seconds: float) -> Run:
    """Run a module and read its results. Printed ones have six digits and written ones no type, so it takes both."""
    if invocation.outputs:
        with_their_outputs, _ = _run(runtime, invocation, module, seconds)
        if with_their_outputs.failure:
            return with_their_outputs

    printing, _ = _run(runtime, replace(invocation, outputs=()), module, seconds)
    printing = replace(printing, argv=invocation.argv)
    sizes = [result.bytes_needed for result in printing.results if result]
    if printing.exit_code or printing.limit or not sizes or sum(sizes) > MAX_RESULT_BYTES:
        return printing

    files = {f"result-{index}.bin": result for index, result in enumerate(printing.results)}
    outputs = tuple(f"--output=@{name}" if result else "--output=" for name, result in files.items())
    writing, written = _run(runtime, replace(invocation, outputs=outputs), module, seconds)
    if writing.exit_code < 0 or writing.limit:  # it is unsteady, and that counts
        return replace(writing, argv=invocation.argv)
    return replace(printing, results=tuple(_exact(result, written.get(name)) for name, result in files.items()))


def _exact(printed: Tensor | None, data: bytes | None) -> Tensor | None:
    """A printed result with its written bytes in place of the digits, if they are all there."""
    if printed and data is not None and len(data) == printed.bytes_needed:
        return Tensor(printed.shape, printed.type, data=data)
    return printed


def _run(runtime: Runtime, invocation: ModuleInvocation, module: File, seconds: float) -> tuple[Run, dict[str, bytes]]:
    with runtime.execute(invocation.argv[1:], (*invocation.files, module), seconds) as done:
        printed = done.printed(MAX_PRINTED).decode(errors="replace").replace("\0", "")
        written = {file.name: file.content for file in done.written("result-*.bin")}
    ended, limit = done.exit, done.exit.limit
    if ended.code and not limit and is_out_of_memory(printed):
        limit = runtime.compiler.sandbox.memory_limit
    log = printed if len(printed) <= MAX_LOG else f"{printed[: MAX_LOG // 2]}\n[...]\n{printed[-MAX_LOG // 2 :]}"
    results = () if ended.code or limit else tuple(printed_results(printed))
    build = runtime.compiler.release
    run = Run(build, invocation.argv, ended.code, ended.seconds, log, limit, ended.timed_out, Step.RUN, results)
    return run, written


class NoRuntime(TriageError):
    """The build came without iree-run-module."""


class Modules:
    """Runs compiled modules through the result cache, and holds the latest ones in memory for that."""

    def __init__(
        self,
        runtimes: Runtimes,
        gpus: Gpus,
        results: ResultCache,
        key: Callable[..., str],
        progress: Callable[[str], None],
    ) -> None:
        self.gpus = gpus
        self._runtimes, self._results, self._key, self._progress = runtimes, results, key, progress
        self._kept: LRUCache[tuple[Build, Invocation], File] = LRUCache(MAX_KEPT_BYTES, lambda file: len(file.content))
        self._lock = threading.Lock()

    def keep(self, build: Build, invocation: Invocation, module: File) -> None:
        with self._lock:
            if len(module.content) <= MAX_KEPT_BYTES:
                self._kept[build, invocation] = module

    def run(
        self, compiler: Compiler, invocation: ModuleInvocation, *, for_hang: bool = False, repeat: Repeat = 0
    ) -> Run:
        """The run of a module, from the cache if it was made before. Each `repeat` is a run of its own.

        Raises NoGpu where it is for a device that gives no answer.
        """
        settings = compiler.sandbox.settings
        seconds = settings.triage_run_seconds
        if for_hang:
            seconds = min(seconds, settings.triage_hang_seconds)
        files = [file.digest for file in invocation.files]
        device = invocation.device
        machine = device.key if device else this_cpu()
        key = self._key(invocation.compile, compiler, invocation.argv, files, machine, seconds, repeat)
        if stored := self._results.get(key):
            log, results = _stored().validate_json(stored.log)
            timed_out = stored.timed_out(seconds)
            limit = f"the time limit of {seconds:g} s" if timed_out else ""
            build, argv = compiler.release, invocation.argv
            run = Run(build, argv, stored.exit_code, stored.seconds, log, limit, timed_out, Step.RUN, results)
            return replace(run, device=device)
        if device:
            return self._run_on_a_gpu(device, compiler, invocation, seconds, for_hang, key)

        runtime = self._runtime(compiler)
        with runtime.held():
            module = self._module(compiler, invocation.compile)
            self._progress(f"Running {module.name} on {compiler.release}")
            run = run_module(runtime, invocation, module, seconds)
        is_small = sum(len(result.data or b"") for result in run.results if result) <= MAX_STORED_BYTES
        is_about_the_module = not run.is_our_fault and (not run.limit or (for_hang and run.timed_out))
        if is_about_the_module and is_small:
            self._store(key, run)
        return run

    def _run_on_a_gpu(
        self, device: Device, compiler: Compiler, invocation: ModuleInvocation, seconds: float, for_hang: bool, key: str
    ) -> Run:
        """Large results and the device's faults are stored too, as that is how a worker without it learns of them."""
        fault_key = hashlib.sha256(f"fault of {key}".encode()).hexdigest()
        if not self.gpus.is_here(device):
            last_fault = self._results.get(fault_key)
            self.gpus.leave_to_its_worker(device, last_fault.log if last_fault else None)
        try:
            module = self._module(compiler, invocation.compile)
            self._progress(f"Running {module.name} of {compiler.release} on {device.name}")
            with self.gpus.local.using(device, self._runtime(compiler)) as (runtime, address):
                flags = (f"--device={address}", *Flags(invocation.flags).without("device"))
                run = run_module(runtime, replace(invocation, flags=flags), module, seconds)
                require_an_answer(run, for_hang)
        except TriageError as fault:
            self._results.put(fault_key, StoredResult(1, 0, str(fault)))
            raise NoGpu.at_fault(str(fault)) from None
        self._store(key, run)
        return replace(run, argv=invocation.argv, device=device)

    def _runtime(self, compiler: Compiler) -> Runtime:
        if runtime := self._runtimes.of(compiler):
            return runtime
        raise NoRuntime(f"{compiler.release} came without iree-run-module")

    def _store(self, key: str, run: Run) -> None:
        text = _stored().dump_json((run.log, run.results)).decode()
        self._results.put(key, StoredResult(run.exit_code, run.seconds, text))

    def _module(self, compiler: Compiler, invocation: Invocation) -> File:
        """The module that a compile gives: the one in memory, or else from compiling again."""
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
