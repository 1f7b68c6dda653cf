"""What the attempts at one reproducer show. A case may hold a proof, but only `decide` gives the issue its status."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.failure import Failure, Step
from bot.diagnosis.phrases import backend_named, is_error_of_kind, unknown_local_backend, unregistered_backend
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.attempt import Attempt, Obstacle, Setup
from bot.model.build import Release
from bot.model.case import Case
from bot.model.reproducer import Basis, Reproducer, Role
from bot.model.status import FAILING, Status
from bot.note import Note, listing, note
from bot.verdict.evidence import Claims, Conclusion, Evidence, Need
from bot.verdict.module_runs import (
    ask_another_backend,
    conclude_from_the_run,
    doubt_about_the_answer,
    note_on_a_race,
    note_on_other_values,
    why_unchecked,
)
from bot.verdict.old_inputs import on_older_builds, ported_if_possible, why_it_is_outdated
from bot.verdict.proof import fails_as_reported, prove

MAX_BLIND_CONTROLS = 2  # tried for an input that passes, when the issue gives no failure to look for


def judge_case(reproducer: Reproducer, claims: Claims, evidence: Evidence, thorough: bool = True) -> Case:
    """The case of one reproducer, with its status. Unless `thorough`, a clean compile is compared with no control."""
    current, asked_controls = _attempts_to_compare(reproducer, claims, evidence, thorough)
    # A release that cannot use the GPU which the build under test ran on is no control.
    controls = tuple(
        control for control in asked_controls if control.was_made and not (control.gpu_lack and current.module)
    )
    as_reported = next((control for control in controls if fails_as_reported(reproducer, control, claims)), None)
    case = Case(
        reproducer=reproducer,
        attempt=current,
        controls=controls,
        failing_control=as_reported or _control_like_the_report(reproducer, controls, claims),
        attempts=evidence.attempts_at(reproducer),
        reported=claims.failures,
    )

    if is_about_its_output(case, claims):
        return _concluded(replace(case, failing_control=None), _its_output_cannot_be_judged(reproducer))

    if doubt := doubt_about_the_answer(case, claims):
        return _concluded(replace(case, failing_control=None), doubt)

    if as_reported and current.passed and not current.ignored_cpu:
        case = _concluded(case, prove(reproducer, as_reported, current, claims, evidence))
        return replace(case, second_opinion=ask_another_backend(case, claims, evidence)) if case.has_a_proof else case

    if conclusion := conclude_from_the_run(case, claims):
        case = _concluded(case, conclusion)
        return replace(case, second_opinion=ask_another_backend(case, claims, evidence)) if thorough else case

    case = _concluded(case, _conclude_without_a_proof(case, claims, evidence))
    if case.status in (Status.NOT_REPRODUCED, Status.OUTDATED_REPRODUCER):
        last_readers = [attempt for attempt in evidence.attempts_at(reproducer) if attempt.setup is Setup.LAST_READER]
        if hindrance := _why_a_control_gave_no_answer([*asked_controls, *last_readers]):
            return _concluded(case, Conclusion(Status.INCONCLUSIVE, hindrance))
    elif case.status in FAILING and thorough:
        return replace(case, second_opinion=_try_without_its_files(case, evidence))
    return case


def first_needs(reproducer: Reproducer, evidence: Evidence) -> list[Need]:
    """The attempts that are made whatever they show. The reporter's own build tells a regression from an old bug."""
    builds = [evidence.build]
    if reproducer.role is Role.SAID_TO_FAIL and reproducer.controls.basis is Basis.REPORTED:
        builds += reproducer.controls.builds
    return [Need(reproducer, build) for build in builds]


def is_about_its_output(case: Case, claims: Claims) -> bool:
    """Whether the issue shows the IR that a pass makes of the input, and no failure. Its own command must succeed."""
    provenance = case.reproducer.provenance
    if not provenance.printed or any(failure.step is Step.COMPILE for failure in claims.failures):
        return False
    return case.attempt.passed or not provenance.has_a_command


def _its_output_cannot_be_judged(reproducer: Reproducer) -> Conclusion:
    if reproducer.provenance.has_a_command:
        wording = "The command succeeds. The issue is about the IR that it prints, which the bot cannot judge."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    reason = note("The issue is about the IR that a pass makes, and has no command that runs that pass.")
    return Conclusion(Status.INCONCLUSIVE, reason, note("The {} command that prints that IR.", "iree-opt"))


def _concluded(case: Case, conclusion: Conclusion) -> Case:
    return replace(case, status=conclusion.status, reason=conclusion.reason, ask=conclusion.ask)


def _attempts_to_compare(
    reproducer: Reproducer, claims: Claims, evidence: Evidence, thorough: bool
) -> tuple[Attempt, list[Attempt]]:
    """The attempt on the build under test, and those on as many controls as could change the status."""
    current, *controls = evidence.require(*first_needs(reproducer, evidence))
    if not current.was_made or current.likeness(claims.failures) is Likeness.SAME:
        return current, controls

    if not controls and _controls_could_matter(reproducer, current, claims, thorough):
        # Each guess costs an install, so they end with the first that fails as reported.
        for build in reproducer.controls.builds:
            controls.append(evidence.attempt(reproducer, build))
            if fails_as_reported(reproducer, controls[-1], claims):
                break
            if current.passed and not claims.failures and len(controls) == MAX_BLIND_CONTROLS:
                break

    if current.obstacle is Obstacle.REJECTED_INPUT:
        return ported_if_possible(reproducer, current, controls, claims, evidence), controls
    shows_the_report = any(control.resembles(claims.failures) for control in controls)
    if current.failed and reproducer.holds_a_dispatch and shows_the_report:
        return evidence.attempt(reproducer, evidence.build, Setup.PORTED), controls
    return current, controls


def _controls_could_matter(reproducer: Reproducer, current: Attempt, claims: Claims, thorough: bool) -> bool:
    if current.obstacle is Obstacle.HIT_A_LIMIT:
        return False
    if (backend := _backend_it_lacks(current)) and not backend_named(backend):
        return False  # no release has ever had it
    if not thorough and (current.passed or not reproducer.role.is_the_reporters):
        return False
    is_only_about_the_run = bool(claims.failures) and all(failure.step is Step.RUN for failure in claims.failures)
    if is_only_about_the_run and why_unchecked(reproducer, current):
        return False  # what kept this module from being run or judged would hold for a control's too

    basis = reproducer.controls.basis
    if basis is Basis.REPORTED or not (current.passed or current.failed):
        return True
    if basis is Basis.DATED:
        return bool(claims.failures) or (current.passed and (claims.says_it_fails or claims.complains))
    return any(not failure.is_vague for failure in claims.failures)


def _control_like_the_report(reproducer: Reproducer, controls: Sequence[Attempt], claims: Claims) -> Attempt | None:
    """The first control whose failure resembles a reported one. On the reporter's own build, less will do."""
    needed = Likeness.PLAUSIBLE if reproducer.controls.basis is Basis.REPORTED else Likeness.SAME
    return next((control for control in controls if control.likeness(claims.failures) >= needed), None)


def _why_a_control_gave_no_answer(controls: Sequence[Attempt]) -> Note | None:
    for control in controls:
        if control.obstacle is Obstacle.NOT_INSTALLED:
            return note(f"{control.build} is needed for comparison, and could not be installed just now.")
        if control.obstacle is Obstacle.HIT_A_LIMIT:
            return note(f"On {control.build}, the {control.step} was stopped at {control.detail}.")
    return None


def _try_without_its_files(case: Case, evidence: Evidence) -> Note | None:
    """Says so if it compiles without its tuning spec or transform script, which may ask what no compiler could do."""
    reproducer, current = case.reproducer, case.attempt
    if not reproducer.file_flags or current.step is not Step.COMPILE or not current.failed:
        return None
    if evidence.attempt(reproducer, current.build, Setup.WITHOUT_FILES).passed:
        return listing(f"On {current.build} it compiles without {{}}.", reproducer.file_flags)
    return None


def _conclude_without_a_proof(case: Case, claims: Claims, evidence: Evidence) -> Conclusion:
    current = case.attempt
    if not current.was_made:
        return Conclusion(Status.INCONCLUSIVE, note(f"It could not be tried on {current.build}: {{}}", current.detail))
    if current.is_ok:
        return _it_passes(case, claims, evidence)
    if conclusion := _its_backend_is_lacking(case):
        return conclusion
    if current.likeness(claims.failures) is Likeness.SAME:
        remark = _who_accepts_the_input(case) or note_on_a_race(current) or note_on_other_values(current, claims)
        return Conclusion(Status.REPRODUCED, remark)
    if current.failed and current.comparable_failure:
        return _it_fails(case, current.comparable_failure, claims)
    if current.obstacle is Obstacle.HIT_A_LIMIT:
        return Conclusion(Status.INCONCLUSIVE, note(f"The {current.step} was stopped at {current.detail}."))
    if current.obstacle is Obstacle.OUR_FAULT:
        wording = "The machine that runs the bot lacks something that this compile needs."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    if current.obstacle is Obstacle.REJECTED_COMMAND:
        return _its_command_is_rejected(case)
    return _its_input_is_rejected(case, claims, evidence)


def _who_accepts_the_input(case: Case) -> Note | None:
    """For a reported error that comes from parsing or verifying the input, whether any build takes it as valid."""
    current = case.attempt
    if current.obstacle is not Obstacle.REJECTED_INPUT:
        return None
    for control in case.controls:
        if control.passed or control.failed:
            return note(f"{current.build} rejects the input as invalid IR, and {control.build} accepts it.")
    tried = (current, *case.controls)
    rejecting = sorted(attempt.build for attempt in tried if attempt.obstacle is Obstacle.REJECTED_INPUT)
    return note(f"No release that was tried accepts the input as valid IR ({', '.join(map(str, rejecting))}).")


def _it_passes(case: Case, claims: Claims, evidence: Evidence) -> Conclusion:
    reproducer, current = case.reproducer, case.attempt
    if conclusion := _only_the_command_fails(case, claims, evidence):
        return conclusion
    if current.lost_essentials:
        return _lost_essentials(current)
    if current.ignored_cpu:
        wording = "It compiles, but the compiler ignored the CPU or features that it was asked for."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    if reproducer.refused:
        return _run_without_some_flags("It compiles, but was run without {}.", reproducer)
    if reproducer.foreign_host:
        wording = "It compiles for a generic CPU, but the command relies on the reporter's own."
        return Conclusion(Status.INCONCLUSIVE, note(wording))
    for control in case.controls:
        if control.failed and control.step is Step.RUN:
            wording = (
                f"It runs on {current.build}. On {control.build} it goes wrong, but not just as reported, "
                "so the reported bug may remain."
            )
            return Conclusion(Status.INCONCLUSIVE, note(wording))
    if case.failing_control:
        wording = (
            f"This input compiles on {current.build}. On {case.failing_control.build} its failure only looks like the "
            "reported one: the operation, its types or the crashing function differ, so the reported bug may remain."
        )
        return Conclusion(Status.NEEDS_REPRODUCER, note(wording))
    return Conclusion(Status.NOT_REPRODUCED, _why_there_is_no_proof(case, claims, evidence))


def _only_the_command_fails(case: Case, claims: Claims, evidence: Evidence) -> Conclusion | None:
    """For a report of a refused command that passes only because the bot has put its flags right."""
    reproducer, current = case.reproducer, case.attempt
    is_the_issues = reproducer.provenance.has_a_command and reproducer.role.is_in_the_issue
    if not is_the_issues or not any(failure.is_about_the_command for failure in claims.failures):
        return None
    written = evidence.attempt(reproducer, current.build, Setup.AS_WRITTEN)
    if written.obstacle is not Obstacle.REJECTED_COMMAND:
        return None
    wording = f"{current.build} refuses the command as it is written. This one succeeds: {{}}"
    ask = note("An input and a command that fail, if the command above does not do what you need.")
    return Conclusion(Status.NEEDS_REPRODUCER, note(wording, shlex.join(current.invocation.argv)), ask)


def _why_there_is_no_proof(case: Case, claims: Claims, evidence: Evidence) -> Note | None:
    if any(failure.assertion for failure in claims.failures) and not evidence.has_assertions:
        return note("The report is of a failed assertion, and wheels are built without those: the fault may remain.")
    if claims.newer_build:
        return note(f"The report is of {claims.newer_build}, which is newer, so the bug may have come since.")
    if any(flag.endswith("=host") for flag in case.reproducer.flags):
        return note("The command compiles for {}, and this machine's CPU may differ from the reporter's.", "host")
    if case.controls:
        return None
    if all(failure.is_vague for failure in claims.failures):
        wording = "The issue gives neither the error nor a version that can be installed, so no fix can be confirmed."
        return note(wording)
    return note("No older release could be tried for comparison.")


def _it_fails(case: Case, failure: Failure, claims: Claims) -> Conclusion:
    """For a failure on the build under test that is not clearly a reported one: whether it is the same bug."""
    reproducer, current = case.reproducer, case.attempt
    has_the_reporters_build = reproducer.controls.basis is Basis.REPORTED
    earlier = {control: then for control in case.controls if control.failed and (then := control.comparable_failure)}

    # The reporter's build stands for the report, unless that describes another kind of failure.
    stands_for_the_report = not claims.failures or (
        has_the_reporters_build and any(reported.kind is failure.kind for reported in claims.failures)
    )
    for control, earlier_failure in earlier.items():
        is_unchanged = likeness(earlier_failure, failure) is Likeness.SAME
        if is_unchanged and (control is case.failing_control or not claims.failures):
            return Conclusion(Status.REPRODUCED)
        if is_unchanged and stands_for_the_report:
            wording = f"This is not the failure that the issue shows, but the reporter's {control.build} gives it too."
            return Conclusion(Status.REPRODUCED, note(wording))

    if current.likeness(claims.failures) is Likeness.PLAUSIBLE or (not claims.failures and not earlier):
        # The reporter's build also says more about where it crashed than a trace without names.
        theirs = next(iter(earlier.values()), None) if has_the_reporters_build else None
        if theirs and likeness(theirs, failure) is Likeness.DIFFERENT:
            return Conclusion(Status.DIFFERENT_FAILURE)
        return Conclusion(Status.REPRODUCED)

    if current.lost_essentials:
        return _lost_essentials(current)
    if reproducer.refused:
        return _run_without_some_flags("It fails in another way, but was run without {}.", reproducer)
    return Conclusion(Status.DIFFERENT_FAILURE)


def _run_without_some_flags(wording: str, reproducer: Reproducer) -> Conclusion:
    ask = reproducer.missing_for_the_compile
    return Conclusion(
        Status.NEEDS_REPRODUCER if ask else Status.INCONCLUSIVE, listing(wording, reproducer.refused), ask
    )


def _lost_essentials(current: Attempt) -> Conclusion:
    return Conclusion(Status.OUTDATED_REPRODUCER, listing("The compiler no longer has {}.", current.lost_essentials))


def _on_the_reporters_build(case: Case) -> Attempt | None:
    if case.controls and case.reproducer.controls.basis is Basis.REPORTED:
        return case.controls[0]
    return None


def _backend_it_lacks(attempt: Attempt) -> str:
    """The back end or device for want of which an attempt failed. Empty if there is none."""
    if attempt.obstacle is Obstacle.REJECTED_COMMAND and (backend := unregistered_backend(attempt.detail)):
        return backend
    # The local device passes over a back end that it does not know, and then fails for having none.
    is_a_wheels_error = isinstance(attempt.build, Release) and attempt.failed and attempt.step is Step.COMPILE
    return unknown_local_backend(attempt.reproducer.flags) if is_a_wheels_error else ""


def _its_backend_is_lacking(case: Case) -> Conclusion | None:
    """For a back end that no build which was tried has. One that an older release has makes the command outdated."""
    backend = _backend_it_lacks(case.attempt)
    if not backend or not all(map(_backend_it_lacks, case.controls)):
        return None
    if not backend_named(backend):
        ask = "A command that fails with one of IREE's own back ends. If only {} fails, please tell those who make it."
        reason = note("IREE's wheels have no back end named {}. It may come from a plugin or a fork.", backend)
        return Conclusion(Status.NEEDS_REPRODUCER, reason, note(ask, backend))
    wording = "The wheels that were tried have no back end {}, so this takes a build from source."
    return Conclusion(Status.INCONCLUSIVE, note(wording, backend))


def _its_command_is_rejected(case: Case) -> Conclusion:
    theirs = _on_the_reporters_build(case)
    if theirs and theirs.obstacle is Obstacle.REJECTED_COMMAND:
        wording = f"Even {theirs.build} refuses the command as it stands: {{}}"
        ask = note("The command exactly as it was run.")
        return Conclusion(Status.NEEDS_REPRODUCER, note(wording, case.attempt.detail), ask)
    return Conclusion(Status.OUTDATED_REPRODUCER, note("The compiler does not accept the command."))


def _its_input_is_rejected(case: Case, claims: Claims, evidence: Evidence) -> Conclusion:
    error = case.attempt.detail
    older = on_older_builds(case.reproducer, case.attempt, case.controls, claims, evidence)
    if any(not attempt.rejected_the_input for attempt in older):
        return Conclusion(Status.OUTDATED_REPRODUCER, why_it_is_outdated(case, evidence))
    if not case.reproducer.provenance.input.is_whole or is_error_of_kind(error, "incomplete_input"):
        wording = "The IR in the issue is incomplete, so it cannot be compiled: {}"
        return Conclusion(Status.NEEDS_REPRODUCER, note(wording, error))
    if theirs := _on_the_reporters_build(case):
        wording = f"Even {theirs.build} cannot read the IR as it stands in the issue: {{}}"
        return Conclusion(Status.NEEDS_REPRODUCER, note(wording, error))
    wording = "The compiler does not read this IR, and no older release that was tried does."
    return Conclusion(Status.OUTDATED_REPRODUCER, note(wording))
