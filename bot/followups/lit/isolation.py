"""Finds the one pass that fails in a compile, and the IR that it fails on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.builds.compiler import Compiler
from bot.builds.flags import screen
from bot.diagnosis.component import argument_of
from bot.diagnosis.failure import Kind
from bot.flag import Flag
from bot.followups.deadline import Deadline
from bot.followups.lit.boundary import is_same
from bot.followups.lit.pipelines import (
    dump_before_error,
    last_dump,
    only_pass,
    pipeline_flag,
    split_reproducer,
    without_options,
)
from bot.mlir.lexer import without_locations
from bot.model.attempt import Attempt
from bot.model.files import File
from bot.model.run import Invocation
from bot.settings import MB
from bot.triage.workbench import Workbench

_ONE_THREAD = "--mlir-disable-threading"
_BEFORE_THE_PASS = "before.mlir"
_WRITE_A_REPRODUCER = (
    "--mlir-pass-pipeline-local-reproducer",
    f"--mlir-pass-pipeline-crash-reproducer=r.{_BEFORE_THE_PASS}",
)
_NOT_FOR_ONE_PASS = ("pass-pipeline", "run-reproducer", "split-input-file", "verify-diagnostics", "o")

MAX_PRINTED = 64 * MB  # of IR dumps


@dataclass(frozen=True)
class Isolator:
    """The search for the failing pass of one compile."""

    original: Attempt
    bench: Workbench
    deadline: Deadline

    @property
    def compiler(self) -> Compiler:
        return self.bench.compilers.get(self.original.build)

    def one_pass(self) -> Attempt | None:
        """An iree-opt run of one pass that was seen to give the original's fingerprint, if one is found."""
        if not self.compiler.has_tool("iree-opt"):
            return None
        for text, pipeline in self._inputs_of_passes():
            flags = (pipeline_flag(self._without_defaults(pipeline)),)
            # The pipeline may be the reporter's, from a crash reproducer, and so has not been screened.
            if pipeline and screen(flags).flags == flags:
                for form in dict.fromkeys((without_locations(text), text)):
                    alone = Invocation(
                        "iree-opt", flags, File(_BEFORE_THE_PASS, form.encode()), self.original.invocation.extras
                    )
                    if found := self._if_alike(alone) or self._with_settings(alone):
                        return found
        return None

    def _inputs_of_passes(self) -> Iterator[tuple[str, str]]:
        """Guesses at the IR before the failing pass, each with that pass's pipeline.

        A hang writes no reproducer, and writing one can crash by itself. Then the IR is printed instead.
        """
        invocation, failure = self.original.invocation, self.original.run.failure
        arguments, files = [*invocation.argv[1:], _ONE_THREAD], [*invocation.extras, invocation.input]

        def dumps(flag: str) -> str:
            printing = [*arguments, flag, "--mlir-print-ir-module-scope"]
            with self.compiler.execute(invocation.tool, printing, files, self._seconds_left) as done:
                return done.printed(MAX_PRINTED).decode(errors="replace")

        if not self.original.run.timed_out:
            with self.compiler.execute(
                invocation.tool, [*arguments, *_WRITE_A_REPRODUCER], files, self._seconds_left
            ) as done:
                written = done.written(f"r.{_BEFORE_THE_PASS}")
            yield from (split_reproducer(file.content.decode(errors="replace")) for file in written)
        if failure and failure.passes and (name := argument_of(failure.passes[0])):
            yield last_dump(dumps(f"--mlir-print-ir-before={name}"), name)
        if failure and failure.kind is Kind.ERROR:
            # A pass may report the error and go on, so that the one which fails is a later one.
            yield dump_before_error(dumps("--mlir-print-ir-before-all"))

    @property
    def _seconds_left(self) -> float:
        settings = self.bench.settings
        limit = settings.triage_hang_seconds if self.original.run.timed_out else settings.triage_compile_seconds
        return max(1.0, min(limit, self.deadline.seconds_left))

    def _without_defaults(self, pipeline: str) -> str:
        """The pipeline without the options that are at their defaults, which other builds may not know."""
        bare = without_options(pipeline)
        if bare == pipeline:
            return pipeline
        empty = File(_BEFORE_THE_PASS, b"")
        with self.compiler.execute(
            "iree-opt", [_BEFORE_THE_PASS, pipeline_flag(bare), "--dump-pass-pipeline"], [empty]
        ) as done:
            printed = done.printed(MB).decode(errors="replace")
        line = next((line for line in printed.splitlines() if f"{only_pass(bare)}{{" in line), "")
        return without_options(pipeline, line)

    def _with_settings(self, alone: Invocation) -> Attempt | None:
        """The pass with as few of the original's flags as make it fail.

        Some passes read flags besides their options.
        """
        offered, given = self.compiler.flags("iree-opt"), self.original.invocation.flags
        settings = [flag for flag in given if (name := Flag(flag).name) in offered and name not in _NOT_FOR_ONE_PASS]
        found = self._if_alike(replace(alone, flags=(*settings, *alone.flags))) if settings else None
        for setting in settings:
            if found:
                rest = tuple(flag for flag in found.invocation.flags if flag != setting)
                found = self._if_alike(replace(alone, flags=rest)) or found
        return found

    def _if_alike(self, invocation: Invocation) -> Attempt | None:
        if self.deadline.has_passed:
            return None
        run = self.bench.run(self.compiler, invocation, for_hang=self.original.for_hang)
        return self.original.with_compile(invocation, run) if is_same(self.original.run, run) else None
