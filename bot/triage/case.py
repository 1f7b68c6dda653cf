"""The verdict on one reproducer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bot.compiler.release import Release
from bot.compiler.run import Outcome, Run
from bot.diagnosis.failure import Failure
from bot.diagnosis.likeness import Likeness, likeness
from bot.diagnosis.phrases import is_error_of_kind
from bot.note import Note, listing, note
from bot.reproducer.reproducer import Reproducer
from bot.status import Status
from bot.triage.controls import Controls
from bot.triage.trial import Attempt, Trial
from bot.triage.workbench import side_by_side

CRASH_REPEATS = 2

Ruling = tuple[Status, Note | None]


@dataclass(frozen=True)
class Case:
    reproducer: Reproducer
    status: Status
    reason: Note | None  # why, where the status alone does not say
    target: Attempt | None
    controls: tuple[Attempt, ...]
    witness: Attempt | None  # the control that failed as reported
    shows_the_report: bool  # some release gave the reported error for it
    runs: tuple[Run, ...]
    unavailable: tuple[Note, ...] = ()  # controls that could not be tried


def judge(trial: Trial, release: Release, controls: Controls) -> Case:
    target, tried = _attempts(trial, release, controls)
    witness = next((control for control in tried if _fails_as_reported(trial, control, controls)), None)
    reason: Note | None
    if target is None:
        status, reason = (
            Status.INCONCLUSIVE,
            note(f"It could not be tried on {release}: {{}}", trial.unavailable[release]),
        )
    elif target.run.outcome is Outcome.OK:
        status, reason = _compiles(trial, target, tried, witness, controls)
    elif trial.likeness(target.run) is Likeness.SAME:
        status, reason = Status.REPRODUCED, None
    elif target.failure:
        status, reason = _fails(trial, target, target.failure, tried)
    else:
        status, reason = _does_not_run(trial, target, tried, controls)
    if status in (Status.NOT_REPRODUCED, Status.OUTDATED_REPRODUCER) and (hindrance := _hindrance(trial, tried)):
        status, reason = Status.INCONCLUSIVE, hindrance
    shown = bool(trial.reported) and (witness is not None or (target is not None and bool(trial.likeness(target.run))))
    skipped = tuple(note(f"{r} could not be tried: {{}}", why) for r, why in trial.unavailable.items() if r != release)
    runs = sorted(trial.runs, key=lambda run: run.release, reverse=True)
    return Case(trial.reproducer, status, reason, target, tuple(tried), witness, shown, tuple(runs), skipped)


def _attempts(trial: Trial, release: Release, controls: Controls) -> tuple[Attempt | None, list[Attempt]]:
    certain = controls.releases if controls.is_the_reporters else ()
    target, *others = side_by_side([partial(trial.on, one) for one in (release, *certain)])
    tried = [control for control in others if control]
    if target is None or trial.likeness(target.run) is Likeness.SAME:
        return target, tried
    # Guessed controls each cost an install, so they are tried only while they could change the verdict.
    if not certain and not (target.run.limit and not target.for_hang) and (trial.reported or not target.failure):
        for guess in controls.releases if trial.reported or not target.compiled else ():
            tried += filter(None, [trial.on(guess, [target])])
            if tried and _fails_as_reported(trial, tried[-1], controls):
                break
    if target.run.rejected_input and tried:
        target = trial.on(release, tried) or target
    return target, tried


def _hindrance(trial: Trial, tried: Sequence[Attempt]) -> Note | None:
    """What kept a control from answering, where its answer could have changed the verdict."""
    if trial.uninstalled:
        return note(f"{trial.uninstalled[0]} is needed for comparison, and could not be installed just now.")
    stopped = (control for control in tried if control.run.limit and not control.failure)
    return next((note(f"On {one.release}, the compile was stopped at {one.run.limit}.") for one in stopped), None)


def _fails_as_reported(trial: Trial, control: Attempt, controls: Controls) -> bool:
    if not trial.reported:
        # With no error to compare, a failure on a guessed release could be any old bug.
        return controls.is_the_reporters and control.failure is not None
    needed = Likeness.PLAUSIBLE if controls.is_the_reporters else Likeness.SAME
    return trial.likeness(control.run) >= needed


def _fails(trial: Trial, target: Attempt, failure: Failure, tried: Sequence[Attempt]) -> Ruling:
    controls = [control.failure for control in tried if control.failure]
    if any(likeness(control, failure) is Likeness.SAME for control in controls):
        return Status.REPRODUCED, None
    # The reporter's own release says more about where it crashed than a trace without names.
    if trial.likeness(target.run) is Likeness.PLAUSIBLE or (not trial.reported and not controls):
        contradicted = controls and not any(likeness(control, failure) for control in controls)
        return Status.DIFFERENT_FAILURE if contradicted else Status.REPRODUCED, None
    if target.lost_essentials:
        return Status.OUTDATED_REPRODUCER, listing("The compiler no longer has {}.", target.lost_essentials)
    if trial.reproducer.refused:
        return Status.INCONCLUSIVE, listing(
            "It fails in another way, but was run without {}.", trial.reproducer.refused
        )
    return Status.DIFFERENT_FAILURE, None


def _compiles(
    trial: Trial, target: Attempt, tried: Sequence[Attempt], witness: Attempt | None, controls: Controls
) -> Ruling:
    reproducer = trial.reproducer
    if target.lost_essentials:
        return Status.OUTDATED_REPRODUCER, listing("The compiler no longer has {}.", target.lost_essentials)
    if any(is_error_of_kind(line, "ignored_cpu") for line in target.run.log.splitlines()):
        return Status.INCONCLUSIVE, note(
            "It compiles, but the compiler ignored the CPU or features that it was asked for."
        )
    if witness is None:
        if reproducer.refused:
            return Status.INCONCLUSIVE, listing("It compiles, but was run without {}.", reproducer.refused)
        if reproducer.foreign_host:
            return Status.INCONCLUSIVE, note(
                "It compiles for a generic CPU, but the command relies on the reporter's own."
            )
        return Status.NOT_REPRODUCED, _why_unconfirmed(trial, tried, controls)
    if reproducer.added:
        return Status.NOT_REPRODUCED, listing(
            "It compiles with {} added, which shows no fix for the command as reported.", reproducer.added
        )
    if unequal := _unequal(trial, target, witness, controls):
        return unequal
    # Some crashes depend on how threads interleave, and one lucky run must not pass for a fix.
    crashed = witness.run.outcome is Outcome.CRASH
    repeats = side_by_side([partial(trial.again, target, count + 1) for count in range(CRASH_REPEATS * crashed)])
    if unsteady := [run for run in repeats if run.outcome is not Outcome.OK]:
        trial.runs.append(unsteady[0])
        return Status.INCONCLUSIVE, note("The result is unsteady: the same compile passed once and then failed.")
    return Status.FIXED, None


def _unequal(trial: Trial, target: Attempt, witness: Attempt, controls: Controls) -> Ruling | None:
    """What the target had to do without may be what caused the failure, so the control must fail without it too."""
    only_on_target = [flag for flag in target.dropped if flag not in witness.dropped]
    filled = b"dense_resource<filled_" in target.invocation.input.content
    if not only_on_target and not filled:
        return None
    flags = tuple(flag for flag in trial.reproducer.flags if flag not in only_on_target)
    control = trial.varied(flags=flags, input=target.invocation.input if filled else witness.invocation.input).on(
        witness.release
    )
    if control and _fails_as_reported(trial, control, controls):
        return None
    if only_on_target:
        return Status.OUTDATED_REPRODUCER, listing(
            "The failure needs {}, which the compiler no longer has.", only_on_target
        )
    return Status.INCONCLUSIVE, note("It compiles with made-up weights, but so may the older release.")


def _why_unconfirmed(trial: Trial, tried: Sequence[Attempt], controls: Controls) -> Note | None:
    if any(failure.assertion for failure in trial.reported):
        return note("The report is of a failed assertion, and wheels are built without those: the fault may remain.")
    if controls.newer_reported:
        return note(f"The report is of {controls.newer_reported}, which is newer, so the bug may have come since.")
    if any(flag.endswith("=host") for flag in trial.reproducer.flags):
        return note("The command compiles for {}, and this machine's CPU may differ from the reporter's.", "host")
    if not trial.reported and not controls.is_the_reporters:
        return note(
            "The issue gives neither the error nor a version that can be installed, so no fix can be confirmed."
        )
    return None if tried else note("No older release could be tried for comparison.")


def _does_not_run(trial: Trial, target: Attempt, tried: Sequence[Attempt], controls: Controls) -> Ruling:
    run = target.run
    error = run.failure.summary if run.failure else ""
    if run.limit:
        return Status.INCONCLUSIVE, note(f"The compile was stopped at {run.limit}.")
    if run.is_our_fault:
        return Status.INCONCLUSIVE, note("The machine that runs the bot lacks something that this compile needs.")
    if run.rejected_command and controls.is_the_reporters and any(control.run.rejected_command for control in tried):
        return Status.NEEDS_REPRODUCER, note(
            f"Even {tried[0].release} refuses the command as it stands: {{}}", error[:200]
        )
    if run.rejected_command:
        return Status.OUTDATED_REPRODUCER, note("The compiler does not accept the command.")
    if any(not control.run.rejected_input for control in tried):
        return Status.OUTDATED_REPRODUCER, note("The compiler no longer reads this IR, and porting it did not help.")
    if trial.reproducer.is_cut or is_error_of_kind(error, "incomplete_input"):
        return Status.NEEDS_REPRODUCER, note(
            "The IR in the issue is incomplete, so it cannot be compiled: {}", error[:200]
        )
    if tried and controls.is_the_reporters:
        return Status.NEEDS_REPRODUCER, note(
            f"Even {tried[0].release} cannot read the IR as it stands in the issue: {{}}", error[:200]
        )
    return Status.OUTDATED_REPRODUCER, note(
        "The compiler does not read this IR, and no older release that was tried does."
    )
