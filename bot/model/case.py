"""A reproducer, its attempts, and what they show."""

from dataclasses import dataclass
from functools import cached_property

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.attempt import Attempt, Obstacle, Setup
from bot.model.reproducer import Reproducer
from bot.model.run import Run
from bot.model.status import Status
from bot.note import Note, note

_VERBS = {Kind.ERROR: "fails", Kind.CRASH: "crashes", Kind.HANG: "hangs", Kind.WRONG: "gives a wrong result"}

# These check the bot's own reasoning, and are no part of what the comment lists.
_UNLISTED = (Setup.WRAPPER_ALONE, Setup.OTHER_BACKEND)


@dataclass(frozen=True, eq=False)
class Case:
    """What one reproducer shows, on the build under test and on its controls. An issue may have several."""

    reproducer: Reproducer
    attempt: Attempt  # on the build under test, even if it could not be made
    controls: tuple[Attempt, ...] = ()  # on older builds; only those that were made
    failing_control: Attempt | None = None  # one of them that failed as reported or, with no proof, only like it
    attempts: tuple[Attempt, ...] = ()  # all that were asked for, in that order
    reported: tuple[Failure, ...] = ()  # what the issue shows or describes, to compare with
    status: Status = Status.INCONCLUSIVE  # `reproducer-fixed` with a proof, though the issue may have loose ends
    reason: Note | None = None  # why, where the status alone does not say
    ask: Note | None = None  # what the reporter could supply to remove that reason
    second_opinion: Note | None = None  # what another back end shows, or the compile without its files

    @property
    def current(self) -> Attempt | None:
        """The attempt on the build under test, if it could be made."""
        return self.attempt if self.attempt.was_made else None

    @property
    def has_a_proof(self) -> bool:
        """Whether `failing_control` fails as reported, and the build under test passes the same steps."""
        return self.status is Status.REPRODUCER_FIXED

    @property
    def shows_the_report(self) -> bool:
        """Whether some build gave a reported failure for it, or one like it."""
        return bool(self.reported) and (self.failing_control is not None or self.attempt.resembles(self.reported))

    @property
    def other_gpus(self) -> list[str]:
        """What the issue says of the reporter's GPU that is not true of the one on which the module was run."""
        gpu, device = self.reproducer.gpu, self.attempt.run.device if self.current else None
        return device.unlike(gpu) if gpu and device else []

    @cached_property
    def runs(self) -> tuple[Run, ...]:
        """Each distinct compile and run that was made for it, the newest build's first."""
        distinct: dict[object, Run] = {}
        for attempt in self._listed_attempts:
            for run in (*attempt.runs, *attempt.runs_of_ports):
                distinct.setdefault((run.build, run.argv, run.log, run.ending), run)
        return tuple(sorted(distinct.values(), key=lambda run: run.build, reverse=True))

    @property
    def unavailable(self) -> tuple[Note, ...]:
        """A sentence on each control that could not be tried."""
        reasons = {
            attempt.build: attempt.why_skipped
            for attempt in self._listed_attempts
            if attempt.skipped in (Obstacle.NOT_INSTALLED, Obstacle.NOT_TRIED) and attempt.build != self.attempt.build
        }
        not_run = (
            note(f"{attempt.build} gives no control.").then(attempt.unchecked)
            for attempt in self._listed_attempts
            if attempt.gpu_lack and attempt.unchecked and self.attempt.step is Step.RUN
        )
        return *(note(f"{build} could not be tried: {{}}", why) for build, why in reasons.items()), *not_run

    def is_of_a_rewritten_input(self, run: Run) -> bool:
        return any(run is other for attempt in self.attempts for other in attempt.runs_of_ports)

    def is_as_reported(self, run: Run) -> bool:
        """Whether the run gave a reported failure, or the same failure as a run that did."""
        for other in self._runs_as_reported:
            if run == other:
                return True
            if run.failure and other.failure and likeness(other.failure, run.failure) is Likeness.SAME:
                return True
        return False

    def describe(self, run: Run) -> str:
        """What a build did in one of its runs, as the predicate of a sentence, such as "crashes as reported"."""
        return f"{self._what_it_did(run)} on {run.device.name}" if run.device else self._what_it_did(run)

    def _what_it_did(self, run: Run) -> str:
        if run.is_ok:
            return "compiles" if run.step is Step.COMPILE else "runs"
        if run.failure is None or (run.limit and not self.attempt.for_hang):
            return f"stopped at {run.limit}"
        verb = _VERBS[run.failure.kind]
        if run.step is Step.RUN and run.failure.kind is not Kind.WRONG:
            verb += " when run"
        if self.is_as_reported(run):
            return f"{verb} as reported"
        if run.rejected_input:
            return "cannot read the input"
        if run.rejected_command:
            return "refuses the command"
        return f"{verb} in another way" if self.reported and not self._counts_as_reproduced(run) else verb

    def _counts_as_reproduced(self, run: Run) -> bool:
        """Whether the run has the failure for which this case is `reproduced`, though the issue words it otherwise."""
        current = self.attempt.comparable_failure
        if self.status is not Status.REPRODUCED or current is None or run.failure is None:
            return False
        return likeness(current, run.failure) is Likeness.SAME

    @property
    def _listed_attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.setup not in _UNLISTED]

    @cached_property
    def _runs_as_reported(self) -> list[Run]:
        # A control that only looks like the report is worth showing, but is not "as reported".
        look_alike = self.failing_control if self.status is Status.NEEDS_REPRODUCER else None
        return [
            attempt.run
            for attempt in (*self.attempts, *(other for attempt in self.attempts for other in attempt.with_ports))
            if attempt.setup not in (Setup.OTHER_BACKEND, Setup.WITHOUT_FILES)
            and attempt is not look_alike
            and attempt.resembles(self.reported)
        ]
