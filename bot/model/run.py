"""One process of a build: a compile, or a run of the compiled module. What it was given, and how it ended."""

import re
import signal
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from bot.diagnosis import runtime_log
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import backend_in, is_error_of_kind
from bot.diagnosis.runtime_log import Tensor
from bot.model.build import Build
from bot.model.files import File
from bot.model.gpu import Device

RUNTIME_TOOL = "iree-run-module"

_COULD_NOT_START = (126, 127)  # the exit codes for a program that cannot be executed or loaded
_STACK_FRAME = re.compile(r"^ *#\d+ 0x", re.MULTILINE)
_SUFFIX = re.compile(r"\.[^.]+$")


@dataclass(frozen=True)
class Invocation:
    """A compile that is ready to start: screened flags in one build's spelling, and the files that they need."""

    tool: str
    flags: tuple[str, ...]
    input: File
    extras: tuple[File, ...] = ()  # files that the flags name

    @property
    def argv(self) -> tuple[str, ...]:
        name = self.input.safe_name
        suffix = ".out.mlir" if self.tool == "iree-opt" else ".vmfb"
        return self.tool, name, *self.flags, "-o", _SUFFIX.sub("", name) + suffix

    @property
    def named_extras(self) -> tuple[File, ...]:
        """Those of the `extras` that a flag still names, after some flags were dropped."""
        return tuple(file for file in self.extras if any(file.safe_name in flag for flag in self.flags))


@dataclass(frozen=True)
class ModuleInvocation:
    """A run of a module that is ready to start: the compile that makes it, screened flags, and the files they name."""

    compile: Invocation
    flags: tuple[str, ...]
    files: tuple[File, ...] = ()
    outputs: tuple[str, ...] = ()  # --output flags
    device: Device | None = None  # None for the CPU

    @property
    def argv(self) -> tuple[str, ...]:
        return RUNTIME_TOOL, f"--module={self.compile.argv[-1]}", *self.flags, *self.outputs


@dataclass(frozen=True)
class Run:
    """A process that has ended. `step` says whether it was the compiler or the runtime."""

    build: Build
    argv: tuple[str, ...]
    exit_code: int  # negative for a signal
    seconds: float
    log: str
    limit: str = ""  # the limit that stopped it, in words
    timed_out: bool = False
    step: Step = Step.COMPILE
    # What a module returned: exact where the runtime could write the values, else as it printed them.
    results: tuple[Tensor | None, ...] = field(default=(), compare=False, repr=False)
    wrong: Failure | None = None  # how those differ from the right answer
    device: Device | None = None  # the GPU that a module ran on

    @property
    def ending(self) -> Literal["ok", "error", "crash", "timeout", "limit", "wrong"]:
        """How it ended, in the word that the JSON has for it."""
        if self.limit:
            return "timeout" if self.timed_out else "limit"
        if self.failure is None:
            return "ok"
        if self.failure.kind is Kind.CRASH:
            return "crash"
        return "wrong" if self.failure.kind is Kind.WRONG else "error"

    @property
    def is_ok(self) -> bool:
        return self.ending == "ok"

    @cached_property
    def failure(self) -> Failure | None:
        """What the log and the exit code say went wrong. A time limit reads as a hang, and other limits as nothing."""
        if self.limit and not self.timed_out:
            return None
        return self._runtime_failure() if self.step is Step.RUN else self._compiler_failure()

    @property
    def crashed_silently(self) -> bool:
        """Whether it died with no stack: after a stack overflow, but also when the program cannot be loaded."""
        return self.exit_code < 0 and not self.limit and not _STACK_FRAME.search(self.log)

    @property
    def rejected_command(self) -> bool:
        """Whether the program refused its flags."""
        if self.step is Step.RUN:
            return self.exit_code > 0 and "FLAGS ERROR" in self.log
        return self.failure is not None and self.failure.is_about_the_command

    @property
    def rejected_input(self) -> bool:
        """Whether the compiler stopped while parsing or verifying the IR, before any pass ran."""
        failure = self.failure
        if self.step is Step.RUN or failure is None or failure.kind is not Kind.ERROR:
            return False
        if failure.passes or not failure.error or not self.exit_code or self.rejected_command or self.is_our_fault:
            return False
        return not is_error_of_kind(" ".join((failure.error[:300], *failure.wrappers)), "after_the_passes")

    @cached_property
    def is_our_fault(self) -> bool:
        """Whether it failed because this machine lacks something."""
        if self.step is Step.RUN:
            return self.why_it_cannot_run_here is not None
        if self.failure is None:
            return False
        messages = (line[:400] for line in self.log.splitlines()[:200] if not line.startswith(" "))
        return self.exit_code in _COULD_NOT_START or any(is_error_of_kind(line, "our_faults") for line in messages)

    @property
    def why_it_cannot_run_here(self) -> str | None:
        """For a module's run that shows only that this machine cannot run the module, the reason."""
        if self.limit or not self.exit_code:
            return None
        if self.exit_code == -signal.SIGILL:
            return "it has an instruction that the bot's CPU lacks"
        if self.exit_code in _COULD_NOT_START:
            return "the runtime does not start on the bot's machine"
        if runtime_log.is_a_mismatched_runtime(self.log):
            return "the bot's runtime does not match the compiler"
        if runtime_log.needs_another_device(self.log):
            return "it is built for a device that the bot lacks"
        return None

    def _compiler_failure(self) -> Failure | None:
        if self.timed_out:
            kind = Kind.HANG
        elif self.exit_code < 0:
            kind = Kind.CRASH
        else:
            kind = Kind.ERROR
        failure = read_failure(self.log, kind)
        # An error line counts even with exit status 0, as for an unknown preprocessing pass.
        if failure is None or (self.exit_code == 0 and (not failure.error or failure.quoted)):
            return None
        return replace(failure, backend=failure.backend or backend_in(self.argv))

    def _runtime_failure(self) -> Failure | None:
        if self.limit:
            return Failure(Kind.HANG, "", step=Step.RUN)
        if self.exit_code < 0:
            name = signal.strsignal(-self.exit_code) or "an unknown signal"
            return runtime_log.read_signal(name) or Failure(Kind.CRASH, name, step=Step.RUN)
        if self.exit_code and not self.wrong:
            unexplained = Failure(Kind.ERROR, f"exit status {self.exit_code}", step=Step.RUN)
            return runtime_log.read_status(self.log) or unexplained
        return self.wrong
