"""What one build did with a reproducer."""

from dataclasses import dataclass

from bot.builds.compiling import Invocation, Outcome, Run
from bot.builds.flag_translation import is_essential
from bot.diagnosis.failure import Failure
from bot.execution.run_module import ModuleInvocation
from bot.model.build import Build
from bot.model.files import File
from bot.note import Note


@dataclass(frozen=True)
class Attempt:
    invocation: Invocation  # of the compile
    run: Run  # of the last step that was made
    changes: tuple[Note, ...] = ()  # made for this release
    dropped: tuple[str, ...] = ()  # flags that this release lacks
    for_hang: bool = False
    module: ModuleInvocation | None = None  # where the module was run
    compile: Run | None = None  # and the compile before that
    as_given: File | None = None  # the input, where it was changed so that it could be run
    must_run: bool = False  # the report is of what the module does
    unchecked: Note | None = None  # why the module was not run, or its results not judged
    owes_a_run: bool = False  # the report gives a way to run it on a CPU, and it is the bot that could not
    is_judged: bool = False
    rounding: Note | None = None  # the size of the difference from the right answer, where it is within rounding
    fails_its_own_check: bool = False  # the reporter's --expected_output fails on that difference
    has_changed: bool = False  # with nothing to judge them by, its results are no longer those that the issue shows
    mistake: Note | None = None  # of the reporter's, which explains the failure

    @property
    def release(self) -> Build:
        return self.run.release

    @property
    def input(self) -> File:
        return self.as_given or self.invocation.input

    @property
    def commands(self) -> tuple[tuple[str, ...], ...]:
        return (self.invocation.argv, self.module.argv) if self.module else (self.run.argv,)

    @property
    def has_made_up_weights(self) -> bool:
        return b"dense_resource<filled_" in self.invocation.input.content

    @property
    def other_files(self) -> tuple[File, ...]:
        """Those that the commands' flags name."""
        return (*self.invocation.extras, *(self.module.files if self.module else ()))

    @property
    def compile_log(self) -> str:
        return (self.compile or self.run).log

    @property
    def lost_essentials(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.dropped if is_essential(flag, self.invocation.tool))

    @property
    def compiled(self) -> bool:
        """Whether it passed every step that counts, with the target and pipeline that were asked for."""
        return self.run.outcome is Outcome.OK and not self.lost_essentials and not (self.must_run and self.unchecked)

    @property
    def failure(self) -> Failure | None:
        """How the compiler or the module failed. Rejecting the input, a limit or a fault of ours is no such failure."""
        run = self.run
        if run.rejected_input or run.rejected_command or run.is_our_fault or (run.limit and not self.for_hang):
            return None
        return run.failure
