"""Makes the runs that `decide` asks for, and writes down what each showed."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from bot.builds.compiling import Outcome
from bot.diagnosis.compiler_log import named_operation
from bot.diagnosis.phrases import is_error_of_kind
from bot.model.build import Build
from bot.model.status import Status
from bot.note import note
from bot.triage.attempt import Attempt
from bot.triage.case import Case
from bot.triage.other_backend import on_other_backend
from bot.triage.planning import wrapper_checks
from bot.triage.trial import Trial
from bot.verdict.claims import Claims
from bot.verdict.decide import Verdict, decide
from bot.verdict.evidence import Evidence, Need, Observation, Result, Setup
from bot.verdict.ruling import Ruling, resemblance

MAX_CANDIDATES = 16
MAX_STOPPED = 2  # candidates whose compiles ran into a limit: more of them would hold the worker for an hour
SIDE_BY_SIDE = 2

_NO_CALL = note("The issue gives no command that runs it.")


@dataclass
class Gathering:
    trials: Sequence[Trial]  # by the candidate's id
    releases: Sequence[Build]  # by the build's rank
    evidence: Evidence
    _attempts: dict[Need, Attempt] = field(default_factory=dict)

    def verdict(self, claims: Claims) -> Verdict:
        with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
            while not isinstance(answer := decide(claims, self.evidence), Verdict):
                needs = answer[:SIDE_BY_SIDE] if len({need.candidate for need in answer}) > 1 else answer
                self.evidence = self.evidence.including(list(pool.map(self._observe, needs)))
        return answer

    def case(self, ruling: Ruling, claims: Claims) -> Case:
        trial, target = self.trials[ruling.candidate.id], self.releases[self.evidence.target.rank]
        own = (
            run
            for run in self.evidence.observations
            if run.of.candidate == ruling.candidate.id
            and run.of.setup not in (Setup.OTHER_BACKEND, Setup.WITHOUT_FILES)
        )
        # A control that only looks like the report is worth showing, but is not "as reported".
        look_alike = ruling.witness if ruling.status is Status.NEEDS_REPRODUCER else None
        reported = [run for run in own if resemblance(run, claims) and run is not look_alike]
        return Case(
            trial.reproducer,
            Status.REPRODUCER_FIXED if ruling.proof else ruling.status,
            ruling.reason,
            self._attempts.get(ruling.target.of),
            tuple(self._attempts[control.of] for control in ruling.controls),
            self._attempts[ruling.witness.of] if ruling.witness else None,
            ruling.shows_the_report,
            tuple(sorted(trial.runs, key=lambda run: run.release, reverse=True)),
            tuple(note(f"{r} could not be tried: {{}}", why) for r, why in trial.unavailable.items() if r != target),
            tuple(self._attempts[run.of].run for run in reported),
            ruling.candidate.id,
            bool(claims.failures),
            ruling.finding,
        )

    def _observe(self, need: Need) -> Observation:
        trial, release = self.trials[need.candidate], self.releases[need.build.rank]
        if why := self._out_of_budget(need):
            return Observation(need, Result.OVER_THE_LIMIT, detail=why)
        attempt = self._attempt(need, trial, release)
        if attempt is None:
            result = Result.UNINSTALLED if release in trial.uninstalled else Result.UNTRIED
            return Observation(need, result, detail=trial.unavailable.get(release, ""))
        self._attempts[need], run = attempt, attempt.run
        failure, call = trial.comparable(run), trial.reproducer.call
        if failure and trial.reproducer.is_trivial:  # where it points in our own input says nothing
            failure = replace(failure, source_line="", current_operation="", operation=named_operation(failure.error))
        return Observation(
            need,
            _result(attempt),
            failure and replace(failure, log=""),
            run.limit or (run.failure.summary[:300] if run.failure else ""),
            run.seconds,
            attempt.dropped,
            attempt.lost_essentials,
            made_up_weights=attempt.has_made_up_weights,
            ignored_cpu=any(is_error_of_kind(line, "ignored_cpu") for line in attempt.compile_log.splitlines()),
            step=run.step,
            unchecked=attempt.unchecked or (_NO_CALL if run.outcome is Outcome.OK and not call else None),
            lacks=call.ask if call else None,
            owes_a_run=attempt.owes_a_run,
            is_judged=attempt.is_judged,
            rounding=attempt.rounding,
            fails_its_own_check=attempt.fails_its_own_check,
            mistake=attempt.mistake,
        )

    def _out_of_budget(self, need: Need) -> str:
        observed = self.evidence.observations
        if self.trials[need.candidate].reproducer.is_trusted:  # strangers' inputs use up nothing of theirs
            observed = tuple(run for run in observed if self.trials[run.of.candidate].reproducer.is_trusted)
        begun = {run.of.candidate for run in observed if run.ran}
        if need.candidate in begun:
            return ""
        if len({run.of.candidate for run in observed if run.result is Result.STOPPED}) >= MAX_STOPPED:
            return "other inputs of the issue have used up its time"
        if len(begun) >= MAX_CANDIDATES:
            return f"the limit is {MAX_CANDIDATES} inputs and commands for one issue"
        return ""

    def _attempt(self, need: Need, trial: Trial, release: Build) -> Attempt | None:
        earlier = {made: attempt for made, attempt in list(self._attempts.items()) if made.candidate == need.candidate}
        first, ported = (
            earlier.get(Need(need.candidate, self.evidence.target, s)) for s in (Setup.PLAIN, Setup.PORTED)
        )
        target = ported or first
        if need.setup is Setup.PLAIN or target is None:
            # An older release may need newer syntax ported for it. The reporter's own runs beside the target.
            is_guess = need.build != self.evidence.target and release != trial.reproducer.written_for
            # Where only the compiler is said to fail, whether an older module runs is beside the point.
            is_beside = need.build != self.evidence.target and trial.is_about_the_compile
            return (trial.varied(call=None) if is_beside else trial).on(
                release, [target] if target and is_guess else []
            )
        if need.setup is Setup.PORTED:
            return trial.on(release, [attempt for attempt in earlier.values() if attempt.release != release])
        if need.setup is Setup.AS_ON_TARGET:
            return _as_on_target(trial, target, earlier[replace(need, setup=Setup.PLAIN)])
        if need.setup is Setup.WRAPPER_ALONE:
            return _wrapper_alone(trial, release)
        if need.setup is Setup.WITHOUT_FILES:
            flags = tuple(flag for flag in trial.reproducer.flags if flag not in trial.reproducer.file_flags)
            return trial.varied(flags=flags, extras=(), call=None).on(release, [target])
        if need.setup is Setup.OTHER_BACKEND:
            return on_other_backend(trial, target)
        return trial.again(target, 1 if need.setup is Setup.AGAIN else 2)


def _result(attempt: Attempt) -> Result:
    run = attempt.run
    if run.outcome is Outcome.OK:
        return Result.PASSED
    if attempt.failure:
        return Result.FAILED
    if run.limit:
        return Result.STOPPED
    return Result.OUR_FAULT if run.is_our_fault else Result.REFUSED if run.rejected_command else Result.UNREAD


def _as_on_target(trial: Trial, target: Attempt, control: Attempt) -> Attempt | None:
    flags = tuple(flag for flag in trial.reproducer.flags if flag not in target.dropped or flag in control.dropped)
    input = (target if target.has_made_up_weights else control).input
    return trial.varied(flags=flags, input=input, prelude=()).on(control.release)


def _wrapper_alone(trial: Trial, release: Build) -> Attempt | None:
    """An attempt that compiles unless the wrapper is to blame for the failure."""
    good, older = (
        Trial(replace(trial.reproducer, input=file), (), trial.bench).on(release) if file else None
        for file in wrapper_checks(trial.reproducer.input)
    )
    return None if older and older.compiled else good
