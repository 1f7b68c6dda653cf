"""Tries a reproducer on any build: its flags translated, its input ported where needed, and its module run."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from bot.builds.compiler import Compiler
from bot.builds.compilers import RuntimeUninstalled
from bot.builds.flag_translation import input_type_flags, is_essential, respell_passes, translate, unbuilt_backends
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.sameness import Likeness, shows_a_reported_stack
from bot.errors import TriageError
from bot.model.attempt import Attempt, Obstacle
from bot.model.build import Build
from bot.model.files import File, Output
from bot.model.reproducer import Reproducer
from bot.model.run import Invocation, Run
from bot.note import Note, listing, note
from bot.triage import importing
from bot.triage.planning.completion import ZERO_FILL
from bot.triage.porting.renames import with_hlo_renamed
from bot.triage.weights import with_weights_filled
from bot.triage.workbench import Workbench

Changes = tuple[Note, ...]


@dataclass(frozen=True)
class Runner:
    """Makes attempts, through the result cache. Triage, bisection and every other follow-up use it."""

    bench: Workbench
    sought: Sequence[Failure] = ()  # the failures to look for; they set the time limit, and end the porting
    repeat: int = 0  # another number compiles afresh
    may_port: bool = True
    may_respell: bool = True  # the flags, for the build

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
        again = steps.run_module(replace(compiled, changes=first.changes, port=first.port), references_from=self)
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
        """Import the input and take it through its steps. If this build cannot read it, do so again with a port."""
        self._check_the_build_can_run(reproducer)
        input, changes = self._imported(reproducer)
        attempt = self._from_ir(reproducer, input, changes)
        if not self.runner.may_port or attempt.likeness(self.runner.sought) is Likeness.SAME:
            return attempt
        as_ir = replace(reproducer, input=input)
        if attempt.rejected_the_input:
            return self._ported(as_ir, attempt, changes)
        if attempt.failed and reproducer.holds_a_dispatch and self.readers:
            # Its old configuration may cause this other failure, and hide the one that is looked for.
            ported = self._ported(as_ir, attempt, changes)
            return ported if ported.likeness(self.runner.sought) is Likeness.SAME else attempt
        return attempt

    def _from_ir(self, reproducer: Reproducer, input: File, changes: Changes) -> Attempt:
        """Take the input through any iree-opt steps, compile it, and run the module."""
        for flags in reproducer.prelude:
            of_the_step = replace(
                reproducer, tool="iree-opt", flags=flags, input=input, prelude=(), extras=(), call=None
            )
            step = self._from_ir(of_the_step, input, ())
            if not step.passed:
                return step
            input = self._output_of(step.invocation)
            command = " ".join((*step.invocation.argv[:-1], input.name))
            changes = (*changes, *step.changes, note("Made the input with {}.", command))

        first = self._translate_and_compile(reproducer, input, changes)
        if first.likeness(self.runner.sought) is Likeness.SAME:
            return first
        if _is_outdated(first):
            return replace(first, is_outdated=True)
        attempt = self.run_module(self._with_weights(first, changes), references_from=self.runner)
        if attempt.module:
            self.runs.append(attempt.run)
        return attempt

    def compile(self, reproducer: Reproducer, invocation: Invocation, dropped: tuple[str, ...]) -> Attempt:
        """One compile, of an invocation that is already in this build's spelling."""
        for_hang, will_be_run = self.runner.seeks_a_hang, reproducer.call is not None and not reproducer.call.obstacle
        run = self.bench.run(self.compiler, invocation, for_hang=for_hang, repeat=self.runner.repeat, keep=will_be_run)
        if run.limit and not run.timed_out and shows_a_reported_stack(run.log, self.runner.sought):
            run = replace(run, limit="")  # a memory fault may ask for any amount of memory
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
        """The input as IR. A script exports it and an ONNX model is imported, by this build if it has the bindings."""
        input = self.bench.exporter.input_for(reproducer, self.build) if reproducer.export else reproducer.input
        if not reproducer.is_onnx:
            return input, ()
        importer = self.bench.compilers.with_bindings(self.build)
        model, flags = input, reproducer.import_flags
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
        if not self.runner.may_respell:
            return self.compile(reproducer, Invocation(reproducer.tool, given, input, reproducer.extras), ())
        given += input_type_flags(input, given, self.build)
        flags = [self._with_passes_respelled(flag, reproducer) for flag in given]
        translation = translate(flags, self.build, self.compiler.flags(reproducer.tool), reproducer.tool)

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

    def _with_weights(self, first: Attempt, changes: Changes) -> Attempt:
        """The attempt once more with made-up weights, if it failed for lack of them. `changes` gave it its input."""
        lacks_weights = first.run.failure and is_error_of_kind(first.run.failure.error, "missing_weights")
        if lacks_weights and (filled := with_weights_filled(first.invocation.input)):
            change = note("Made up data for the constants that the input leaves out.")
            attempt = self._translate_and_compile(first.reproducer, filled, (*changes, change), ZERO_FILL)
            return replace(attempt, has_made_up_weights=True)
        return first

    def _ported(self, reproducer: Reproducer, rejected: Attempt, changes: Changes) -> Attempt:
        """The attempt with a port that counts, or else the rejected one. `changes` gave the reproducer its input."""
        from bot.triage.porting.porter import Porter  # slow to import, and most inputs need no port

        as_it_stands = replace(self.runner, may_port=False).attempt
        ported = Porter(reproducer, self.build, self.readers, self.runner.sought, self.bench, as_it_stands).best()
        if ported is None or ported.port is None or not ported.port.counts:
            return replace(rejected, failed_port=ported)
        rewriting = ported.port.in_words.within(f"As {self.build} cannot read the input, the bot {{}}.")
        return replace(ported, changes=(*changes, rewriting, *ported.changes))


def _is_outdated(attempt: Attempt) -> bool:
    """Whether an input that parses has failed only because it was written for another release."""
    if attempt.failure is None:
        return False
    if attempt.reproducer.holds_a_dispatch and is_error_of_kind(attempt.failure.error, "outdated_target"):
        return True
    # In generic form, a dialect that is gone still parses, and then fails in any number of ways.
    return with_hlo_renamed(attempt.invocation.input, attempt.build) is not None
