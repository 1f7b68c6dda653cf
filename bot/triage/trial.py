"""One reproducer, tried on any release: its flags translated, and its input ported where that is needed."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from bot.builds.compiler import Compiler
from bot.builds.compiling import Invocation, Run
from bot.builds.flag_translation import respell_passes, translate, unbuilt_backends
from bot.builds.runtime import RuntimeUninstalled
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.sameness import Likeness, likeness
from bot.errors import TriageError
from bot.model.build import Build
from bot.model.files import File, Output
from bot.model.reproducer import Reproducer
from bot.note import Note, listing, note
from bot.triage import porting
from bot.triage.attempt import Attempt as Attempt
from bot.triage.completion import ZERO_FILL
from bot.triage.workbench import Workbench


@dataclass
class Trial:
    reproducer: Reproducer
    reported: Sequence[Failure]
    bench: Workbench
    repeat: int = 0
    runs: list[Run] = field(default_factory=list)  # every compile and run made for it
    unavailable: dict[Build, str] = field(default_factory=dict)  # releases that could not be tried, and why
    uninstalled: list[Build] = field(default_factory=list)  # those of them for which we are to blame

    def on(self, release: Build, readers: Sequence[Attempt] = ()) -> Attempt | None:
        """`readers` are attempts on other releases; one that could read the input may port it."""
        with ExitStack() as stack:
            try:
                compiler = self.bench.compilers.get(release)
                stack.enter_context(compiler.held())
            except TriageError as error:
                self.unavailable[release] = str(error)
                self.uninstalled.append(release)
                return None
            return self._on_installed(compiler, readers)

    def _on_installed(self, compiler: Compiler, readers: Sequence[Attempt]) -> Attempt | None:
        release = compiler.release
        try:
            if missing := [tool for tool in self.reproducer.tools if not compiler.has_tool(tool)]:
                raise TriageError(f"it has no {missing[0]}")
            if unbuilt := unbuilt_backends(compiler.backends, self.reproducer.flags, self.reproducer.input):
                raise TriageError(f"it was built without the back end {unbuilt[0]}")
            input, changes = self._input_for(compiler)
            for flags in self.reproducer.prelude:
                step = self.varied(tool="iree-opt", flags=flags, input=input, prelude=(), extras=(), call=None).on(
                    release, readers
                )
                if step is None or not step.compiled:
                    return step
                made = self.bench.derived(porting.output_of_opt, step.invocation.input, compiler, step.invocation.flags)
                assert made  # a missing output raises
                command = " ".join((*step.invocation.argv[:-1], made.name))
                made = _made_by(made, step.invocation.input, compiler, "iree-opt", step.invocation.flags)
                input, changes = made, (*changes, *step.changes, note("Made the input with {}.", command))
            first = self._attempt(compiler, input, changes)
            if self.likeness(first.run) is Likeness.SAME:
                return first
            attempt = self._run_too(self._repaired(first, changes, compiler, readers), compiler, self.repeat)
            self._list(attempt.run)
            return attempt
        except TriageError as error:
            self.unavailable[release] = str(error)
            if isinstance(error, RuntimeUninstalled):
                self.uninstalled.append(release)
            return None

    def varied(self, **changes: object) -> "Trial":
        """A trial of a changed reproducer, whose runs are listed with this one's."""
        return replace(self, reproducer=replace(self.reproducer, **changes))  # type: ignore[arg-type]

    def aside(self, **changes: object) -> "Trial":
        """The same, for runs that are no part of the report's story."""
        return replace(self.varied(**changes), runs=[], unavailable={}, uninstalled=[])

    def again(self, attempt: Attempt, repeat: int) -> Attempt:
        """Listed with the runs only if it ends in another way."""
        compiler = self.bench.compilers.get(attempt.release)
        invocation, repeat = replace(attempt.invocation, input=attempt.input), 10 * repeat + self.repeat
        run = self.bench.run(compiler, invocation, for_hang=self._for_hang, repeat=repeat, keep=self._is_run)
        again = self._run_too(
            Attempt(invocation, run, attempt.changes, attempt.dropped, self._for_hang), compiler, repeat
        )
        self.runs += [again.run] * (again.run.outcome is not attempt.run.outcome)
        return again

    @property
    def is_about_the_compile(self) -> bool:
        return bool(self.reported) and all(failure.step is Step.COMPILE for failure in self.reported)

    def likeness(self, run: Run) -> Likeness:
        """How well a run matches the closest of the reported failures."""
        failure = self.comparable(run)
        return max((likeness(reported, failure) for reported in self.reported if failure), default=Likeness.DIFFERENT)

    def comparable(self, run: Run) -> Failure | None:
        """The run's failure, if it is one that the report could be about."""
        failure = run.failure
        if failure is None or run.is_our_fault or (run.rejected_command and not failure.passes):
            return None
        # IR that a pass broke is invalid for every release, and would "reproduce" for ever.
        return None if run.rejected_input and (self.reproducer.doubt or self.reproducer.is_excerpt) else failure

    @property
    def _for_hang(self) -> bool:
        return any(failure.kind is Kind.HANG and failure.step.may_be(Step.COMPILE) for failure in self.reported)

    @property
    def _is_run(self) -> bool:
        return self.reproducer.call is not None and not self.reproducer.call.obstacle

    def _run_too(self, attempt: Attempt, compiler: Compiler, repeat: int) -> Attempt:
        if self.reproducer.call is None or not attempt.compiled:
            return attempt
        from bot.triage.judging import with_module_run  # slow to import, and most issues need none

        return with_module_run(self, self.reproducer.call, attempt, compiler, repeat)

    def _list(self, run: Run) -> None:
        if not any((one.release, one.argv, one.log) == (run.release, run.argv, run.log) for one in self.runs):
            self.runs.append(run)

    def _input_for(self, compiler: Compiler) -> tuple[File, tuple[Note, ...]]:
        if not self.reproducer.is_onnx:
            return self.reproducer.input, ()
        importer = self.bench.compilers.with_bindings(compiler.release)
        model, flags = self.reproducer.input, self.reproducer.import_flags
        imported = self.bench.derived(porting.import_onnx, model, importer, flags)
        assert imported  # a failed import raises
        command = " ".join(("iree-import-onnx", model.safe_name, *flags))
        return _made_by(imported, model, importer, "iree-import-onnx", flags), (
            note(f"Imported the model with {{}} of {importer.release}.", f"{command} -o {imported.name}"),
        )

    def _attempt(self, compiler: Compiler, input: File, changes: tuple[Note, ...], *added: str) -> Attempt:
        tool, release = self.reproducer.tool, compiler.release
        given = (*self.reproducer.flags, *added)
        given += porting.input_type_flags(input, given, release)
        flags = [self._with_passes_respelled(flag, compiler) for flag in given]
        translation = translate(flags, release, compiler.flags(tool))
        for theirs, ours in (
            *(pair for pair in zip(given, flags, strict=True) if pair[0] != pair[1]),
            *translation.respelled,
        ):
            changes += (
                note("Wrote {} as {}.", theirs, ours) if ours else note("Left out {}, which is not needed.", theirs),
            )
        if translation.dropped:
            changes += (listing("Left out {}, which this release does not have.", translation.dropped),)
        invocation = Invocation(tool, translation.flags, input, self.reproducer.extras)
        run = self.bench.run(compiler, invocation, for_hang=self._for_hang, repeat=self.repeat, keep=self._is_run)
        self._list(run)
        return Attempt(invocation, run, changes, translation.dropped, self._for_hang)

    def _with_passes_respelled(self, flag: str, compiler: Compiler) -> str:
        if "pass-pipeline=" not in flag:
            return flag
        passes = compiler.flags("iree-opt") if compiler.has_tool("iree-opt") else {}
        return respell_passes(flag, self.reproducer.written_for, compiler.release, passes)

    def _repaired(
        self, first: Attempt, made: tuple[Note, ...], compiler: Compiler, readers: Sequence[Attempt]
    ) -> Attempt:
        """`made` holds the changes that gave `first` its input."""
        best = first
        input = first.invocation.input
        # In generic form, a dialect that is gone still parses, and then fails in any number of ways.
        is_foreign = first.failure is not None and porting.with_hlo_renamed(input, compiler.release) is not None
        if _cannot_read(first) or is_foreign:
            for ported, changes in self._ports(input, compiler.release, readers):
                attempt = self._attempt(compiler, ported, (*made, *changes))
                if not _cannot_read(attempt):
                    best, made = attempt, (*made, *changes)
                    break
                best = best if _cannot_read(best) else attempt
        lacks_weights = best.run.failure and is_error_of_kind(best.run.failure.error, "missing_weights")
        if lacks_weights and (filled := porting.with_weights_filled(best.invocation.input)):
            change = note("Made up data for the constants that the input leaves out.")
            return self._attempt(compiler, filled, (*made, change), ZERO_FILL)
        return best

    def _ports(
        self, input: File, release: Build, readers: Sequence[Attempt]
    ) -> Iterator[tuple[File, tuple[Note, ...]]]:
        renaming = note("Renamed the dialect between {} and {}.", "mhlo", "stablehlo")
        if renamed := porting.with_hlo_renamed(input, release):
            yield renamed, (renaming,)
        able = [reader for reader in readers if not _cannot_read(reader) and not reader.run.rejected_command]
        for reader in [reader for reader in able if not reader.release.is_foreign][:2]:
            compiler = self.bench.compilers.get(reader.release)
            if generic := self.bench.derived(
                porting.in_generic_form, reader.invocation.input, compiler, self.reproducer.flags
            ):
                generic = porting.traced_to(reader.invocation.input, generic, compiler, self.reproducer.flags)
                printing = note(f"Had {reader.release} print the input in generic form, as its syntax has changed.")
                renamed = porting.with_hlo_renamed(generic, release)
                yield renamed or generic, (printing, renaming) if renamed else (printing,)


def _made_by(made: File, source: File, compiler: Compiler, tool: str, flags: tuple[str, ...]) -> File:
    return replace(made, origin=Output(source, compiler.release.version, tool, flags))


def _cannot_read(attempt: Attempt) -> bool:
    """It did not parse, or it parsed in a dialect that the release lets through only to refuse it."""
    failure = attempt.run.failure
    refused = failure is not None and any("illegal operations were found" in wrapper for wrapper in failure.wrappers)
    return attempt.run.rejected_input or (refused and failure is not None and "hlo." in failure.operation)
