"""The loop between the rules and the compilers: ask `decide`, make the attempts that it lacks, and ask again."""

from dataclasses import replace
from functools import partial

from bot.builds.flags import screen
from bot.diagnosis.failure import Step
from bot.model.attempt import Attempt, Obstacle, Setup
from bot.model.build import Build
from bot.model.reproducer import Reference, Reproducer
from bot.model.triage import Triage
from bot.side_by_side import COMPILES_AT_ONCE, side_by_side
from bot.triage.planning.completion import ZERO_FILL, holds_its_target, other_backend_flags
from bot.triage.planning.controls import releases_before
from bot.triage.planning.rebuilding import wrapper_checks
from bot.triage.runner import Runner
from bot.verdict.decide import decide
from bot.verdict.evidence import Claims, Evidence, Need

MAX_RUN = 16  # reproducers of one issue
MAX_STOPPED = 2  # reproducers whose compiles ran into a limit: more of them would hold the worker for an hour


def gather_and_decide(undecided: Triage, claims: Claims, evidence: Evidence, runner: Runner) -> Triage:
    """`undecided` with its cases and its status, after as many attempts as those take."""
    with side_by_side(COMPILES_AT_ONCE) as pool:
        while not isinstance(answer := decide(undecided, claims, evidence), Triage):
            # A few reproducers at a time, so that the budget is checked between them.
            is_of_one_reproducer = len({need.reproducer for need in answer}) == 1
            needs = answer if is_of_one_reproducer else answer[:COMPILES_AT_ONCE]
            attempts = pool.map(partial(_meet, evidence=evidence, runner=runner), needs)
            evidence = evidence.including(dict(zip(needs, attempts, strict=True)))
    return answer


def _meet(need: Need, evidence: Evidence, runner: Runner) -> Attempt:
    if why := _why_over_budget(need.reproducer, evidence):
        attempt = Attempt.not_made(need.reproducer, need.build, Obstacle.OVER_BUDGET, why)
    else:
        attempt = _attempt_for(need, evidence, runner)
    return replace(attempt, setup=need.setup)


def _why_over_budget(reproducer: Reproducer, evidence: Evidence) -> str | None:
    """Why no further reproducer is started. Strangers' inputs use up nothing of the reporter's share."""
    counted = [
        (need.reproducer, attempt)
        for need, attempt in evidence.attempts.items()
        if need.reproducer.provenance.is_trusted or not reproducer.provenance.is_trusted
    ]
    started = {other for other, attempt in counted if attempt.was_made}
    stopped = {other for other, attempt in counted if attempt.obstacle is Obstacle.HIT_A_LIMIT}
    if reproducer in started:
        return None
    if len(stopped) >= MAX_STOPPED:
        return "other inputs of the issue have used up its time"
    if len(started) >= MAX_RUN:
        return f"the limit is {MAX_RUN} inputs and commands for one issue"
    return None


def _attempt_for(need: Need, evidence: Evidence, runner: Runner) -> Attempt:
    """Vary the reproducer as the need's setup says, and try it."""
    reproducer, build = need.reproducer, need.build
    current = _current_attempt(reproducer, evidence)
    if current is None:
        return _as_given(reproducer, build, evidence, runner)
    as_compiled = current.reproducer if current.port else reproducer
    match need.setup:
        case Setup.PLAIN:
            return _as_given(reproducer, build, evidence, runner)
        case Setup.PORTED:
            on_other_builds = [attempt for attempt in evidence.attempts_at(reproducer) if attempt.build != build]
            return runner.attempt(reproducer, build, readers=on_other_builds)
        case Setup.LAST_READER:
            return _on_the_last_reader(reproducer, evidence, runner)
        case Setup.LIKE_THE_CURRENT:
            return _like_the_current(reproducer, current, evidence.attempt(reproducer, build), runner)
        case Setup.SECOND_TIME:
            return runner.again(current, 1)
        case Setup.THIRD_TIME:
            return runner.again(current, 2)
        case Setup.WRAPPER_ALONE:
            return _wrapper_alone(reproducer, build, Runner(runner.bench))
        case Setup.OTHER_BACKEND:
            return _on_another_backend(as_compiled, current, runner)
        case Setup.AS_WRITTEN:
            return _as_written(as_compiled, build, runner)
        case Setup.WITHOUT_FILES:
            flags = tuple(flag for flag in as_compiled.flags if flag not in as_compiled.file_flags)
            return runner.attempt(replace(as_compiled, flags=flags, extras=(), call=None), build)


def _current_attempt(reproducer: Reproducer, evidence: Evidence) -> Attempt | None:
    """The attempt on the build under test that has been made so far, with the ported input if there is one."""
    for setup in (Setup.PORTED, Setup.PLAIN):
        attempt = evidence.attempts.get(Need(reproducer, evidence.build, setup))
        if attempt and attempt.was_made:
            return attempt
    return None


def _as_given(reproducer: Reproducer, build: Build, evidence: Evidence, runner: Runner) -> Attempt:
    if build == evidence.build:
        return runner.attempt(reproducer, build)
    # An older build may need newer syntax ported for it. The reporter's own does not, and runs beside the current one.
    current = _current_attempt(reproducer, evidence)
    readers = [current] if current and build != reproducer.written_for else []
    # Where only the compiler is said to fail, whether an older module runs is beside the point.
    if runner.sought and all(failure.step is Step.COMPILE for failure in runner.sought):
        reproducer = replace(reproducer, call=None)
    return runner.attempt(reproducer, build, readers)


def _on_the_last_reader(reproducer: Reproducer, evidence: Evidence, runner: Runner) -> Attempt:
    """The input as it stands, on the last release that reads it. If no build is known to, only the latest is tried."""
    known = [attempt for attempt in evidence.attempts_at(reproducer) if attempt.read_the_input and not attempt.port]
    last = max(known, key=lambda attempt: attempt.build, default=None)
    releases = releases_before(evidence.build, runner.bench.compilers.catalog)
    later = [release for release in releases if release > last.build] if last else releases[-1:]
    as_it_stands = replace(runner, may_port=False)
    while later:
        middle = len(later) // 2
        attempt = as_it_stands.attempt(replace(reproducer, call=None), later[middle])
        if not attempt.was_made:
            return attempt  # it may read the input, so no other can be called the last
        if attempt.read_the_input:
            last, later = attempt, later[middle + 1 :]
        else:
            later = later[:middle]
    return last or Attempt.not_made(reproducer, evidence.build, Obstacle.NOT_TRIED)


def _like_the_current(reproducer: Reproducer, current: Attempt, control: Attempt, runner: Runner) -> Attempt:
    """The control again, without the flags that the current build lacks, and with any weights made up for that."""
    if current.port and current.port.check:
        reproducer, control = current.reproducer, current.port.check
    flags = tuple(flag for flag in reproducer.flags if flag not in current.dropped_unlike(control))
    input = control.input
    if current.has_made_up_weights:
        input, flags = current.input, (*flags, ZERO_FILL)
    return runner.attempt(replace(reproducer, flags=flags, input=input, prelude=()), control.build)


def _as_written(reproducer: Reproducer, build: Build, runner: Runner) -> Attempt:
    """The compile with the issue's own flags, as far as they are safe."""
    flags = screen(reproducer.provenance.command.flags, [file.safe_name for file in reproducer.extras]).flags
    return replace(runner, may_respell=False).attempt(replace(reproducer, flags=flags, call=None), build)


def _wrapper_alone(reproducer: Reproducer, build: Build, runner: Runner) -> Attempt:
    """An attempt that passes unless the function that the bot put around an operation is to blame for its failure."""
    sound_operation, older_opset = wrapper_checks(reproducer.input)
    attempt = runner.attempt(replace(reproducer, input=sound_operation), build)
    if older_opset and runner.attempt(replace(reproducer, input=older_opset), build).passed:
        return Attempt.not_made(reproducer, build, Obstacle.NOT_TRIED)
    return attempt


def _on_another_backend(reproducer: Reproducer, current: Attempt, runner: Runner) -> Attempt:
    """The same call on a CPU: in place of a device that the bot lacks, or with the current results as the reference."""
    call = reproducer.call
    if call is None or holds_its_target(current.invocation.input):
        return Attempt.not_made(reproducer, current.build, Obstacle.NOT_TRIED)
    if current.step is Step.RUN:
        call = replace(call, reference=Reference("the reporter's back end", current.run.results), outputs=())
    flags = other_backend_flags(reproducer.flags, is_for_a_gpu=call.needs_another_machine)
    call = replace(call.on_the_cpu, obstacle=None, ask=None, is_said_right=True)
    return runner.attempt(replace(reproducer, flags=flags, call=call), current.build)
