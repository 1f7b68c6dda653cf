"""Tries a reproducer on any build: its flags translated, its input ported where needed, and its module run."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from bot.builds.compiler import Compiler
from bot.builds.compilers import RuntimeUninstalled
from bot.builds.flag_translation import is_essential, respell_passes, translate, unbuilt_backends
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.sameness import Likeness
from bot.errors import TriageError
from bot.model.attempt import Attempt, Obstacle
from bot.model.build import Build
from bot.model.files import File, Output
from bot.model.reproducer import Reproducer
from bot.model.run import Invocation, Run
from bot.note import Note, listing, note
from bot.triage import importing, porting
from bot.triage.completion import ZERO_FILL
from bot.triage.workbench import Workbench

MAX_READERS = 2  # builds that are asked to port one input

Changes = tuple[Note, ...]


@dataclass(frozen=True)
class Runner:
    """Makes attempts, through the result cache. Triage, bisection and every other follow-up use it."""

    bench: Workbench
    sought: Sequence[Failure] = ()  # the failures to look for; they set the time limit, and end the porting
    repeat: int = 0  # another number compiles afresh

    def attempt(self, reproducer: Reproducer, build: Build, readers: Sequence[Attempt] = ()) -> Attempt:
        """What a build does with a reproducer. `readers` are attempts on other builds, which may port the input."""
        with ExitStack() as stack:
            try:
                compiler = self.bench.compilers.get(build)
                stack.enter_context(compiler.held())
            except TriageError as error:
                return Attempt.not_made(reproducer, build, Obstacle.NOT_INSTALLED, str(error))

            steps = _Steps(self, compiler, readers)
            try:
                attempt = steps.all_of(reproducer)
            except RuntimeUninstalled as error:
                attempt = Attempt.not_made(reproducer, build, Obstacle.NOT_INSTALLED, str(error))
            except TriageError as error:
                attempt = Attempt.not_made(reproducer, build, Obstacle.NOT_TRIED, str(error))
            return replace(attempt, runs=tuple(steps.runs))

    def again(self, first: Attempt, number: int) -> Attempt:
        """The same steps once more, past the cache. Its `runs` are empty unless it ends in another way."""
        afresh = replace(self, repeat=10 * number + self.repeat)
        steps = _Steps(afresh, self.bench.compilers.get(first.build))
        compiled = steps.compile(first.reproducer, replace(first.invocation, input=first.input), first.dropped)
        again = steps.run_module(replace(compiled, changes=first.changes), references_from=self)
        return again if again.run.ending == first.run.ending else replace(again, runs=(again.run,))

    @property
    def seeks_a_hang(self) -> bool:
        return any(failure.kind is Kind.HANG and failure.step.may_be(Step.COMPILE) for failure in self.sought)


@dataclass
class _Steps:
    """The work of one attempt on one installed build. A step that cannot be made raises TriageError."""

    runner: Runner
    compiler: Compiler
    readers: Sequence[Attempt] = ()
    runs: list[Run] = field(default_factory=list)  # all that it has made

    @property
    def bench(self) -> Workbench:
        return self.runner.bench

    @property
    def build(self) -> Build:
        return self.compiler.release

    def all_of(self, reproducer: Reproducer) -> Attempt:
        """Import the input, take it through any iree-opt steps, compile it, and run the module."""
        self._check_the_build_can_run(reproducer)
        input, changes = self._imported(reproducer)
        for flags in reproducer.prelude:
            step = self.all_of(
                replace(reproducer, tool="iree-opt", flags=flags, input=input, prelude=(), extras=(), call=None)
            )
            if not step.passed:
                return step
            input = self._output_of(step.invocation)
            command = " ".join((*step.invocation.argv[:-1], input.name))
            changes = (*changes, *step.changes, note("Made the input with {}.", command))

        first = self._translate_and_compile(reproducer, input, changes)
        if first.likeness(self.runner.sought) is Likeness.SAME:
            return first
        attempt = self.run_module(self._repaired(first, changes), references_from=self.runner)
        if attempt.module:
            self.runs.append(attempt.run)
        return attempt

    def compile(self, reproducer: Reproducer, invocation: Invocation, dropped: tuple[str, ...]) -> Attempt:
        """One compile, of an invocation that is already in this build's spelling."""
        for_hang, will_be_run = self.runner.seeks_a_hang, reproducer.call is not None and not reproducer.call.obstacle
        run = self.bench.run(self.compiler, invocation, for_hang=for_hang, repeat=self.runner.repeat, keep=will_be_run)
        self.runs.append(run)
        lost = tuple(flag for flag in dropped if is_essential(flag, invocation.tool))
        return Attempt(
            reproducer, self.build, invocation, steps=(run,), dropped=dropped, lost_essentials=lost, for_hang=for_hang
        )

    def run_module(self, compiled: Attempt, references_from: Runner) -> Attempt:
        """The attempt with its module run, if it compiled and the issue gives a way to run it."""
        call = compiled.reproducer.call
        if call is None or not compiled.passed:
            return compiled
        from bot.execution.judging import ModuleCheck  # slow to import, and most issues need none

        check = ModuleCheck(
            self.compiler,
            self.bench.modules,
            self.runner.sought,
            self.runner.repeat,
            compile=lambda invocation: self.bench.run(self.compiler, invocation, keep=True),
            attempt=references_from.attempt,
        )
        return check.after(compiled, call)

    def _check_the_build_can_run(self, reproducer: Reproducer) -> None:
        for tool in sorted(reproducer.tools):
            if not self.compiler.has_tool(tool):
                raise TriageError(f"it has no {tool}")
        if unbuilt := unbuilt_backends(self.compiler.backends, reproducer.flags, reproducer.input):
            raise TriageError(f"it was built without the back end {unbuilt[0]}")

    def _imported(self, reproducer: Reproducer) -> tuple[File, Changes]:
        """The input as IR. An ONNX model is imported, by this build if it has the bindings."""
        if not reproducer.is_onnx:
            return reproducer.input, ()
        importer = self.bench.compilers.with_bindings(self.build)
        model, flags = reproducer.input, reproducer.import_flags
        imported = self.bench.derived(importing.import_onnx, model, importer, flags)
        assert imported  # a failed import raises
        command = " ".join(("iree-import-onnx", model.safe_name, *flags, "-o", imported.name))
        origin = Output(model, importer.release.version, "iree-import-onnx", flags)
        return replace(imported, origin=origin), (
            note(f"Imported the model with {{}} of {importer.release}.", command),
        )

    def _output_of(self, step: Invocation) -> File:
        """The IR that an iree-opt step writes."""
        output = self.bench.derived(importing.output_of_opt, step.input, self.compiler, step.flags)
        assert output  # a missing output raises
        return replace(output, origin=Output(step.input, self.build.version, "iree-opt", step.flags))

    def _translate_and_compile(self, reproducer: Reproducer, input: File, changes: Changes, *added: str) -> Attempt:
        given = (*reproducer.flags, *added)
        given += porting.input_type_flags(input, given, self.build)
        flags = [self._with_passes_respelled(flag, reproducer) for flag in given]
        translation = translate(flags, self.build, self.compiler.flags(reproducer.tool))

        respelled = [(theirs, ours) for theirs, ours in zip(given, flags, strict=True) if theirs != ours]
        for theirs, ours in (*respelled, *translation.respelled):
            if ours:
                changes += (note("Wrote {} as {}.", theirs, ours),)
            else:
                changes += (note("Left out {}, which is not needed.", theirs),)
        if translation.dropped:
            changes += (listing("Left out {}, which this release does not have.", translation.dropped),)

        invocation = Invocation(reproducer.tool, translation.flags, input, reproducer.extras)
        return replace(self.compile(reproducer, invocation, translation.dropped), changes=changes)

    def _with_passes_respelled(self, flag: str, reproducer: Reproducer) -> str:
        if "pass-pipeline=" not in flag:
            return flag
        passes = self.compiler.flags("iree-opt") if self.compiler.has_tool("iree-opt") else {}
        return respell_passes(flag, reproducer.written_for, self.build, passes)

    def _repaired(self, first: Attempt, changes: Changes) -> Attempt:
        """The attempt after porting an input that this build cannot read, and filling in weights that it lacks.

        `changes` are those that gave `first` its input.
        """
        best, reproducer, input = first, first.reproducer, first.invocation.input
        # In generic form, a dialect that is gone still parses, and then fails in any number of ways.
        has_a_renamed_dialect = first.failed and porting.with_hlo_renamed(input, self.build) is not None
        if _cannot_read(first) or has_a_renamed_dialect:
            for ported, porting_changes in self._ports(reproducer, input):
                attempt = self._translate_and_compile(reproducer, ported, (*changes, *porting_changes))
                if not _cannot_read(attempt):
                    best, changes = attempt, (*changes, *porting_changes)
                    break
                if not _cannot_read(best):
                    best = attempt

        lacks_weights = best.run.failure and is_error_of_kind(best.run.failure.error, "missing_weights")
        if lacks_weights and (filled := porting.with_weights_filled(best.invocation.input)):
            change = note("Made up data for the constants that the input leaves out.")
            return self._translate_and_compile(reproducer, filled, (*changes, change), ZERO_FILL)
        return best

    def _ports(self, reproducer: Reproducer, input: File) -> Iterator[tuple[File, Changes]]:
        """Rewrites of the input that this build may be able to read, the cheapest first."""
        renaming = note("Renamed the dialect between {} and {}.", "mhlo", "stablehlo")
        if renamed := porting.with_hlo_renamed(input, self.build):
            yield renamed, (renaming,)
        for reader in [reader for reader in self.readers if _may_port(reader)][:MAX_READERS]:
            compiler, readable = self.bench.compilers.get(reader.build), reader.invocation.input
            generic = self.bench.derived(porting.in_generic_form, readable, compiler, reproducer.flags)
            if generic is None:
                continue
            generic = porting.traced_to(readable, generic, compiler, reproducer.flags)
            printing = note(f"Had {reader.build} print the input in generic form, as its syntax has changed.")
            if renamed := porting.with_hlo_renamed(generic, self.build):
                yield renamed, (printing, renaming)
            else:
                yield generic, (printing,)


def _may_port(reader: Attempt) -> bool:
    """Whether that attempt's build read the input, and is trusted to rewrite it for another."""
    if not reader.was_made or reader.build.is_foreign:
        return False
    return not _cannot_read(reader) and not reader.run.rejected_command


def _cannot_read(attempt: Attempt) -> bool:
    """Whether the input did not parse, or parsed in a dialect that the build lets through only to refuse it."""
    if attempt.run.rejected_input:
        return True
    failure = attempt.run.failure
    if failure is None or "hlo." not in failure.operation:
        return False
    return any("illegal operations were found" in wrapper for wrapper in failure.wrappers)
