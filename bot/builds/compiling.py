"""One compile, and what came of it."""

import hashlib
import json
import platform
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from bot.builds.compiler import Compiler, Execution
from bot.builds.flags import is_a
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import backend_in, is_error_of_kind
from bot.flag import Flags
from bot.model.build import Build
from bot.model.files import File

# These are ours, so commands that we show leave them out.
NAME_THE_PASS = "--mlir-print-ir-after-failure"
NAME_THE_CRASHING_PASS = "--mlir-pass-pipeline-crash-reproducer=crash.out"
NO_OUTPUT = "exited with status 0 but wrote no output (found by iree-triage)"
_NOT_LOADED = 127

Keep = Callable[[File], None]


class Outcome(StrEnum):
    OK = "ok"
    ERROR = "error"
    CRASH = "crash"
    TIMEOUT = "timeout"
    LIMIT = "limit"
    WRONG = "wrong"


@dataclass(frozen=True)
class Invocation:
    """Screened flags in one release's spelling, and the files that they need."""

    tool: str
    flags: tuple[str, ...]
    input: File
    extras: tuple[File, ...] = ()

    @property
    def argv(self) -> tuple[str, ...]:
        name = self.input.safe_name
        output = Path(name).stem + (".out.mlir" if self.tool == "iree-opt" else ".vmfb")
        return self.tool, name, *self.flags, "-o", output

    def key(self, release: Build, *conditions: object) -> str:
        """Equal for runs that give the same result."""
        files = [(file.safe_name, file.digest) for file in (self.input, *self.extras)]
        host = this_cpu() if any(flag.endswith("=host") for flag in self.flags) else platform.machine()
        return hashlib.sha256(json.dumps([release.version, self.argv, files, host, conditions]).encode()).hexdigest()


@dataclass(frozen=True)
class Run:
    release: Build
    argv: tuple[str, ...]
    exit_code: int
    seconds: float
    log: str
    limit: str = ""  # the limit that stopped it, in words
    timed_out: bool = False

    @property
    def step(self) -> Step:
        return Step.COMPILE

    @property
    def outcome(self) -> Outcome:
        if self.limit:
            return Outcome.TIMEOUT if self.timed_out else Outcome.LIMIT
        if self.failure is None:
            return Outcome.OK
        return {Kind.CRASH: Outcome.CRASH, Kind.WRONG: Outcome.WRONG}.get(self.failure.kind, Outcome.ERROR)

    @cached_property
    def failure(self) -> Failure | None:
        if self.limit and not self.timed_out:
            return None
        kind = Kind.HANG if self.timed_out else Kind.CRASH if self.exit_code < 0 else Kind.ERROR
        failure = read_failure(self.log, kind)
        # An error counts even with exit status 0, as for an unknown preprocessing pass.
        if failure is None or (self.exit_code == 0 and (not failure.error or failure.quoted)):
            return None
        return replace(failure, backend=failure.backend or backend_in(self.argv))

    @property
    def crashed_silently(self) -> bool:
        """With no stack, as after a stack overflow, but also as a program that cannot be loaded does."""
        return self.exit_code < 0 and not self.limit and not re.search(r"(?m)^ *#\d+ 0x", self.log)

    @property
    def rejected_command(self) -> bool:
        return self.failure is not None and is_error_of_kind(self.failure.error, "bad_commands")

    @property
    def rejected_input(self) -> bool:
        """Whether it stopped while reading the IR, before any pass ran."""
        failure = self.failure
        if failure is None or failure.kind is not Kind.ERROR or failure.passes or self.rejected_command:
            return False
        late = is_error_of_kind(" ".join((failure.error[:300], *failure.wrappers)), "after_the_passes")
        return bool(failure.error and self.exit_code) and not late and not self.is_our_fault

    @cached_property
    def is_our_fault(self) -> bool:
        """Whether it failed for want of something on this machine."""
        if self.failure is None:
            return False
        said = (line[:400] for line in self.log.splitlines()[:200] if not line.startswith(" "))
        return self.exit_code in (126, 127) or any(is_error_of_kind(line, "our_faults") for line in said)


def run_compiler(
    compiler: Compiler, invocation: Invocation, seconds: float | None = None, keep: Keep | None = None
) -> Run:
    """`keep` is given the module, if one is made."""
    run = _run(compiler, invocation, seconds, NAME_THE_PASS, keep=keep)
    if run.exit_code == _NOT_LOADED:
        compiler.files.verify(thoroughly=True)
    if run.outcome is not Outcome.CRASH or run.failure is None:
        return run
    if run.crashed_silently:
        compiler.compile_known_good()
    # Printing broken IR can crash by itself, which would hide the real result.
    if "IRPrinterInstrumentation" in run.log:
        return _naming_the_pass(_run(compiler, invocation, seconds), run)
    # A stack can end before it reaches the pass. MLIR's crash handler still knows which was running.
    if not run.failure.passes:
        return _naming_the_pass(run, _run(compiler, invocation, seconds, NAME_THE_CRASHING_PASS))
    return run


def _naming_the_pass(run: Run, other: Run) -> Run:
    naming = re.findall(
        r"(?m)^// -+// IR Dump After .*|Pipeline failed while executing (?:(?!Pipeline failed).)*(?=: reproducer)",
        other.log,
    )
    return replace(run, log=run.log + "".join(f"{line}\n" for line in naming), seconds=run.seconds + other.seconds)


def _run(
    compiler: Compiler, invocation: Invocation, seconds: float | None, *ours: str, keep: Keep | None = None
) -> Run:
    files = (*invocation.extras, invocation.input)
    with compiler.execute(invocation.tool, [*invocation.argv[1:], *ours], files, seconds) as done:
        log, limit = done.log.replace(f" {NAME_THE_PASS}", ""), done.exit.limit
        if keep and not done.exit.code and (written := done.written(invocation.argv[-1])):
            keep(written[0])
        lacks_output = _lacks_output(invocation, done)
    starved = (line[:200] for line in log.splitlines() if not line.startswith("   "))
    if done.exit.code < 0 and not limit and any(is_error_of_kind(line, "out_of_memory") for line in starved):
        limit = compiler.sandbox.memory_limit
    run = Run(compiler.release, invocation.argv, done.exit.code, done.exit.seconds, log, limit, done.exit.timed_out)
    if lacks_output and run.outcome is Outcome.OK:
        # As a line of the log, it is cached, compared and shown as any other error is.
        return replace(run, log=f"error: {invocation.tool} {NO_OUTPUT}\n{log}")
    return run


def _lacks_output(invocation: Invocation, done: Execution) -> bool:
    """Whether the command asked for an output, a module or text, and got none."""
    if any(is_a("listings", name) for name in Flags(invocation.flags).names):
        return False
    size = done.size_of(invocation.argv[-1])
    # iree-opt leaves its output empty where --verify-diagnostics finds just the errors that the input expects.
    return size is None if invocation.tool == "iree-opt" else not size


def this_cpu() -> str:
    """Workers share cached results, and `host` means another CPU on each."""
    try:
        with Path("/proc/cpuinfo").open() as info:
            return next((line for line in info if line.startswith(("flags", "Features"))), platform.machine())
    except OSError:
        return platform.machine()
