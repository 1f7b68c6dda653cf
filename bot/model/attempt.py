"""One reproducer on one build: its steps, and what came of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, reduce

from bot.diagnosis.compiler_log import named_operation
from bot.diagnosis.failure import Failure, Step
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.build import Build
from bot.model.files import File
from bot.model.gpu import GpuLack
from bot.model.reproducer import Reference, Reproducer
from bot.model.run import Invocation, ModuleInvocation, Run
from bot.note import Note, note


class Outcome(StrEnum):
    """What a build does with a reproducer, beside the failure that is looked for. The values are stored."""

    PASSES = "compiles"
    FAILS = "fails"
    FAILS_DIFFERENTLY = "fails in another way"
    NO_ANSWER = "cannot run it"


class Obstacle(StrEnum):
    """Why an attempt neither passed nor failed. With the last three, it was not made at all."""

    REJECTED_INPUT = "could not read the input"
    REJECTED_COMMAND = "refused the command"
    HIT_A_LIMIT = "stopped at a limit"
    OUR_FAULT = "failed for want of something here"
    NOT_INSTALLED = "could not be installed"
    NOT_TRIED = "not tried"
    OVER_BUDGET = "not tried, as the issue has too much to run"


class Setup(StrEnum):
    """How a reproducer is varied for an attempt. `triage/gathering.py` makes each of these."""

    PLAIN = "as given"
    PORTED = "ported by a control"
    LAST_READER = "on the last release that reads the input"
    LIKE_THE_CURRENT = "without what the build under test lacks"
    SECOND_TIME = "a second time"
    THIRD_TIME = "a third time"
    WRAPPER_ALONE = "a sound operation in the same wrapper"
    OTHER_BACKEND = "on another CPU back end"
    AS_WRITTEN = "with no flag added or respelled"
    WITHOUT_FILES = "without the files that its flags name"


@dataclass(frozen=True, eq=False)
class Port:
    """How an input was rewritten for a build that cannot read it, and whether the result stands for the original."""

    how: tuple[Note, ...]  # phrases to follow "the bot"
    check: "Attempt | None"  # of the result, on a build that reads the original; None if that cannot read the result
    counts: bool  # it passed that check or, with none, it gives the failure that is looked for

    @property
    def in_words(self) -> Note:
        """All that was done, as one phrase."""
        *earlier, last = self.how
        if not earlier:
            return last
        return reduce(lambda phrase, other: phrase + note(", ") + other, earlier) + note(" and ") + last


@dataclass(frozen=True, eq=False)
class Attempt:
    """What one build did with one reproducer. One that could not be made has no steps, and says why."""

    reproducer: Reproducer
    build: Build
    invocation: Invocation  # of the compile, in this build's spelling
    steps: tuple[Run, ...] = ()  # the compile, and then the module's run if there was one
    runs: tuple[Run, ...] = ()  # all that it took: also iree-opt steps, and compiles before the input was ported
    setup: Setup = Setup.PLAIN
    skipped: Obstacle | None = None
    why_skipped: str = ""
    changes: tuple[Note, ...] = ()  # made for this build, on top of those of `reproducer`
    dropped: tuple[str, ...] = ()  # flags that this build lacks
    lost_essentials: tuple[str, ...] = ()  # those of them that pick the back end or the pipeline
    for_hang: bool = False  # a hang is looked for, so reaching the time limit is a failure
    is_outdated: bool = False  # the input parses, but failed for being written for another release
    has_made_up_weights: bool = False  # the bot filled in constants that the input leaves out
    port: Port | None = None  # where the input was rewritten; `reproducer` then holds the result
    failed_port: "Attempt | None" = None  # with a rewrite that this build reads, but that does not count

    # The rest is about the compiled module.
    module: ModuleInvocation | None = None  # how it was run
    as_given: File | None = None  # the input, where it was changed so that it could be run
    must_run: bool = False  # the report is of what the module does
    unchecked: Note | None = None  # why it was not run, or its results not judged
    owes_a_run: bool = False  # the report gives a way to run it on a CPU, and it is the bot that could not
    gpu_lack: GpuLack | None = None  # what kept it from the GPU that it needs
    is_judged: bool = False  # its results were compared with a right answer
    answer: Reference | None = None  # that answer, as plain values
    rounding: Note | None = None  # the size of the difference from that, where it is within rounding
    fails_its_own_check: bool = False  # the reporter's --expected_output fails on that difference
    passes_before: int = 0  # on a GPU, the runs that passed before this one went wrong
    has_changed: bool = False  # with nothing to judge them by, its results are no longer those that the issue shows
    mistake: Note | None = None  # of the reporter's, which explains the failure

    @classmethod
    def not_made(cls, reproducer: Reproducer, build: Build, obstacle: Obstacle, why: str = "") -> "Attempt":
        invocation = Invocation(reproducer.tool, reproducer.flags, reproducer.input, reproducer.extras)
        return cls(reproducer, build, invocation, skipped=obstacle, why_skipped=why)

    def with_compile(self, invocation: Invocation, run: Run) -> "Attempt":
        """An attempt at the same failure by another compile, such as one of a reduced input."""
        return Attempt(self.reproducer, run.build, invocation, steps=(run,), for_hang=self.for_hang)

    @property
    def was_made(self) -> bool:
        return bool(self.steps)

    @property
    def run(self) -> Run:
        """The last step. Only an attempt that `was_made` has one."""
        return self.steps[-1]

    @property
    def step(self) -> Step:
        """How far it got."""
        return self.run.step if self.was_made else Step.COMPILE

    @property
    def is_ok(self) -> bool:
        """Whether its last step succeeded, whatever had to be left out."""
        return self.was_made and self.run.is_ok

    @property
    def passed(self) -> bool:
        """Whether it succeeded with the back end and pipeline that were asked for."""
        return self.is_ok and not self.lost_essentials

    @property
    def passed_in_full(self) -> bool:
        """Whether it passed, and its module was also run and judged if the report is about that."""
        return self.passed and not (self.must_run and self.unchecked)

    @property
    def lacks_its_machine(self) -> bool:
        """Whether only the lack of a GPU or of another architecture kept its module from being run."""
        return self.gpu_lack is not None or self.reproducer.needs_another_machine

    @property
    def failure(self) -> Failure | None:
        """How the compiler or the module failed. Rejecting the input, a limit or a fault of ours is no such failure."""
        if not self.was_made:
            return None
        run = self.run
        if self.rejected_the_input or run.rejected_command or run.is_our_fault or (run.limit and not self.for_hang):
            return None
        return run.failure

    @property
    def rejected_the_input(self) -> bool:
        return self.was_made and (self.run.rejected_input or self.is_outdated)

    @property
    def read_the_input(self) -> bool:
        """Whether the build got as far as its passes."""
        return self.was_made and not self.rejected_the_input and not self.run.rejected_command

    @property
    def failed(self) -> bool:
        return self.failure is not None

    @property
    def obstacle(self) -> Obstacle | None:
        """Why it neither succeeded nor failed."""
        if not self.was_made:
            return self.skipped
        if self.is_ok or self.failed:
            return None
        if self.run.limit:
            return Obstacle.HIT_A_LIMIT
        if self.run.is_our_fault:
            return Obstacle.OUR_FAULT
        return Obstacle.REJECTED_COMMAND if self.run.rejected_command else Obstacle.REJECTED_INPUT

    @property
    def detail(self) -> str:
        """The error, the limit that stopped it, or why it was not made."""
        if not self.was_made:
            return self.why_skipped
        if self.run.limit:
            return self.run.limit
        return self.run.failure.summary[:300] if self.run.failure else ""

    @cached_property
    def comparable_failure(self) -> Failure | None:
        """The failure to compare with a reported one. Unlike `failure`, it may be a parser's error or a time limit."""
        if not self.was_made or (failure := self.run.failure) is None:
            return None
        # A compiler that complains of its command and then goes on has shown an error all the same.
        stopped_at_the_command = self.run.rejected_command and not failure.passes and self.run.exit_code != 0
        if self.run.is_our_fault or stopped_at_the_command:
            return None
        provenance = self.reproducer.provenance
        if self.run.rejected_input and (provenance.doubt or provenance.is_excerpt):
            return None  # IR that a pass broke is invalid for every release, and would "reproduce" for ever
        if self.reproducer.is_trivial:  # where it points in our own input says nothing
            return replace(failure, source_line="", current_operation="", operation=named_operation(failure.error))
        return failure

    def likeness(self, failures: Sequence[Failure]) -> Likeness:
        """How like the closest of these failures its own is."""
        own = self.comparable_failure
        if own is None:
            return Likeness.DIFFERENT
        return max((likeness(failure, own) for failure in failures), default=Likeness.DIFFERENT)

    def resembles(self, failures: Sequence[Failure]) -> bool:
        return self.likeness(failures) is not Likeness.DIFFERENT

    def outcome(self, sought: Sequence[Failure]) -> Outcome:
        """Whether it passes, or fails like one of the `sought` failures. With none of those, any failure will do."""
        if self.passed_in_full:
            return Outcome.PASSES
        if self.resembles(sought) or (self.failed and not sought):
            return Outcome.FAILS
        if not self.failed or self.lost_essentials or (self.must_run and self.unchecked):
            return Outcome.NO_ANSWER
        return Outcome.FAILS_DIFFERENTLY

    def dropped_unlike(self, other: "Attempt") -> list[str]:
        """The flags that this attempt had to do without, and the other had."""
        return [flag for flag in self.dropped if flag not in other.dropped]

    def ignored_cpu_unlike(self, other: "Attempt") -> bool:
        """Whether it was compiled for a generic CPU, and the other for the one that was asked for."""
        return self.ignored_cpu and not other.ignored_cpu

    @property
    def input(self) -> File:
        """The input as this build reads it, before any change that only serves to run the module."""
        return self.as_given or self.invocation.input

    @property
    def with_ports(self) -> list["Attempt"]:
        """The attempts with a rewritten input that went into this one: on its build, and to check the rewrite."""
        ported = self if self.port else self.failed_port
        if ported is None or ported.port is None:
            return []
        return [ported, ported.port.check] if ported.port.check else [ported]

    @property
    def runs_of_ports(self) -> list[Run]:
        return [run for attempt in self.with_ports for run in attempt.steps]

    @property
    def other_files(self) -> tuple[File, ...]:
        """The files that the commands' flags name."""
        if self.module:
            return (*self.invocation.extras, *self.module.files)
        return self.invocation.extras

    @property
    def commands(self) -> tuple[tuple[str, ...], ...]:
        return (self.invocation.argv, self.module.argv) if self.module else (self.run.argv,)

    @cached_property
    def ignored_cpu(self) -> bool:
        """Whether the compiler warned that it does not know the CPU or the features that it was asked for."""
        return self.was_made and any(is_error_of_kind(line, "ignored_cpu") for line in self.steps[0].log.splitlines())
