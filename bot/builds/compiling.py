"""Makes one compile, and finds out which pass failed in it."""

import hashlib
import json
import platform
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bot.builds.compiler import Compiler, Execution
from bot.builds.flags import is_a
from bot.diagnosis.phrases import is_error_of_kind
from bot.flag import Flags
from bot.model.build import Build
from bot.model.files import File
from bot.model.run import Invocation, Run

# These are ours, so commands that we show leave them out.
NAME_THE_PASS = "--mlir-print-ir-after-failure"
NAME_THE_CRASHING_PASS = "--mlir-pass-pipeline-crash-reproducer=crash.out"
NO_OUTPUT = "exited with status 0 but wrote no output (found by iree-triage)"

_NOT_LOADED = 127  # the exit status of a program whose libraries cannot be loaded
_NAMES_A_PASS = re.compile(
    r"""
    ^//\ -+//\ IR\ Dump\ After\ .*
    | Pipeline\ failed\ while\ executing\ (?:(?!Pipeline\ failed).)* (?=:\ reproducer)
    """,
    re.MULTILINE | re.VERBOSE,
)

Keep = Callable[[File], None]


def cache_key(invocation: Invocation, build: Build, *conditions: object) -> str:
    """A digest that is equal for runs that give the same result."""
    files = [(file.safe_name, file.digest) for file in (invocation.input, *invocation.extras)]
    is_for_this_cpu = any(flag.endswith("=host") for flag in invocation.flags)
    host = this_cpu() if is_for_this_cpu else platform.machine()
    return hashlib.sha256(json.dumps([build.version, invocation.argv, files, host, conditions]).encode()).hexdigest()


def run_compiler(
    compiler: Compiler, invocation: Invocation, seconds: float | None = None, keep: Keep | None = None
) -> Run:
    """Compile in the sandbox, and after a crash once more if that may name the pass.

    `keep` is given the module, if one is made.
    """
    run = _run(compiler, invocation, seconds, NAME_THE_PASS, keep=keep)
    if run.exit_code == _NOT_LOADED:
        compiler.files.verify(thoroughly=True)
    if run.ending != "crash" or run.failure is None:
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
    """The run, with the lines of another's log that name the failing pass."""
    naming = _NAMES_A_PASS.findall(other.log)
    return replace(run, log=run.log + "".join(f"{line}\n" for line in naming))


def _run(
    compiler: Compiler, invocation: Invocation, seconds: float | None, *ours: str, keep: Keep | None = None
) -> Run:
    files = (*invocation.extras, invocation.input)
    with compiler.execute(invocation.tool, [*invocation.argv[1:], *ours], files, seconds) as done:
        log, limit = done.log.replace(f" {NAME_THE_PASS}", ""), done.exit.limit
        if keep and not done.exit.code and (written := done.written(invocation.argv[-1])):
            keep(written[0])
        lacks_output = _lacks_output(invocation, done)
    if done.exit.code < 0 and not limit and _ran_out_of_memory(log):
        limit = compiler.sandbox.memory_limit
    run = Run(compiler.release, invocation.argv, done.exit.code, done.exit.seconds, log, limit, done.exit.timed_out)
    if lacks_output and run.is_ok:
        # As a line of the log, it is cached, compared and shown as any other error is.
        return replace(run, log=f"error: {invocation.tool} {NO_OUTPUT}\n{log}")
    return run


def _ran_out_of_memory(log: str) -> bool:
    messages = (line for line in log.splitlines() if not line.startswith("   "))  # indented lines quote the input
    return any(is_error_of_kind(line[:200], "out_of_memory") for line in messages)


def _lacks_output(invocation: Invocation, done: Execution) -> bool:
    """Whether the command asked for an output, a module or text, and got none."""
    if any(is_a("listings", name) for name in Flags(invocation.flags).names):
        return False
    size = done.size_of(invocation.argv[-1])
    # iree-opt leaves its output empty where --verify-diagnostics finds just the errors that the input expects.
    return size is None if invocation.tool == "iree-opt" else not size


def this_cpu() -> str:
    """This machine's CPU features. Workers share cached results, and `host` means another CPU on each."""
    try:
        with Path("/proc/cpuinfo").open() as info:
            return next((line for line in info if line.startswith(("flags", "Features"))), platform.machine())
    except OSError:
        return platform.machine()
