"""What the runs of one candidate show. It may hold a proof, but only `decide` gives the issue its status."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.diagnosis.failure import Failure, Step
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.sameness import Likeness, likeness
from bot.model.reproducer import Standing
from bot.model.status import FAILING, Status
from bot.note import Note, listing, note
from bot.verdict.claims import Claims
from bot.verdict.evidence import Basis, Candidate, Need, Observation, Result, Runs, Setup
from bot.verdict.proof import Flaw, Proof, as_reported, prove
from bot.verdict.running import other_values, run_finding, second_opinion

Finding = tuple[Status, Note | None]


@dataclass(frozen=True)
class Ruling:
    candidate: Candidate
    target: Observation
    controls: tuple[Observation, ...]
    witness: Observation | None = None  # the control that failed like the report
    shows_the_report: bool = False  # the target or the witness gave a reported failure, or one like it
    status: Status = Status.INCONCLUSIVE
    reason: Note | None = None  # why, where the status alone does not say
    proof: Proof | None = None
    finding: Note | None = None  # what another back end shows, or the compile without its files


def rule_on(candidate: Candidate, claims: Claims, runs: Runs, thorough: bool = True) -> Ruling:
    """Unless `thorough`, a clean compile is not compared with any control."""
    target, asked = _observed(candidate, claims, runs, thorough)
    controls = tuple(control for control in asked if control.ran)
    exact = next((control for control in controls if as_reported(candidate, control, claims)), None)
    witness = exact or next((control for control in controls if _is_like_the_report(candidate, control, claims)), None)
    shown = bool(claims.failures) and (witness is not None or bool(resemblance(target, claims)))
    ruling = Ruling(candidate, target, controls, witness, shown)
    if target.passed and not target.ignored_cpu and exact:
        found = prove(candidate, exact, target, claims, runs)
        if isinstance(found, Flaw):
            return replace(ruling, status=found.status, reason=found.reason)
        finding = second_opinion(candidate, target, claims, runs, is_mended=True)
        return replace(ruling, status=Status.NOT_REPRODUCED, proof=found, finding=finding)
    if of_the_run := run_finding(target, controls, claims):
        finding = second_opinion(candidate, target, claims, runs, is_mended=False) if thorough else None
        return replace(ruling, status=of_the_run[0], reason=of_the_run[1], finding=finding)
    status, reason = _finding(ruling, claims)
    if status in (Status.NOT_REPRODUCED, Status.OUTDATED_REPRODUCER) and (hindrance := _hindrance(asked)):
        status, reason = Status.INCONCLUSIVE, hindrance
    finding = _without_its_files(candidate, target, runs) if thorough and status in FAILING else None
    return replace(ruling, status=status, reason=reason, finding=finding)


def resemblance(run: Observation, claims: Claims) -> Likeness:
    """How well a run matches the closest of the reported failures, in the loose sense."""
    alike = (likeness(reported, run.failure) for reported in claims.failures if run.failure)
    return max(alike, default=Likeness.DIFFERENT)


def first_needs(candidate: Candidate, runs: Runs) -> list[Need]:
    """The reporter's own build is always worth a run: it tells a regression from an old bug."""
    is_certain = candidate.standing is Standing.PRESENTED and candidate.basis is Basis.REPORTED
    return [Need(candidate.id, build) for build in (runs.target, *(candidate.controls if is_certain else ()))]


def _observed(
    candidate: Candidate, claims: Claims, runs: Runs, thorough: bool
) -> tuple[Observation, list[Observation]]:
    target, *controls = runs.all(*first_needs(candidate, runs))
    if not target.ran or resemblance(target, claims) is Likeness.SAME:
        return target, controls
    if not controls and _could_change_the_ruling(candidate, target, claims, thorough):
        # Each guess costs an install, so they end with the first that fails as reported.
        most = len(candidate.controls) if claims.failures else 2
        for build in candidate.controls:
            controls.append(runs.one(candidate, build))
            if as_reported(candidate, controls[-1], claims) or (target.passed and len(controls) == most):
                break
    if target.result is Result.UNREAD and any(control.passed or control.failed for control in controls):
        ported = runs.one(candidate, runs.target, Setup.PORTED)
        target = ported if ported.ran else target
    return target, controls


def _could_change_the_ruling(candidate: Candidate, target: Observation, claims: Claims, thorough: bool) -> bool:
    if target.result is Result.STOPPED or (target.passed and not thorough) or _is_out_of_reach(target, claims):
        return False
    if not thorough and not candidate.standing.is_the_reporters:
        return False
    if candidate.basis is Basis.REPORTED or not (target.passed or target.failed):
        return True
    if candidate.basis is Basis.DATED:
        return bool(claims.failures) or (target.passed and (claims.says_it_fails or claims.complains))
    return any(not failure.is_vague for failure in claims.failures)


def _is_out_of_reach(target: Observation, claims: Claims) -> bool:
    """What kept the target's module from being run or judged would hold for a control's too."""
    return bool(target.unchecked and claims.failures) and all(one.step is Step.RUN for one in claims.failures)


def _is_like_the_report(candidate: Candidate, control: Observation, claims: Claims) -> bool:
    needed = Likeness.PLAUSIBLE if candidate.basis is Basis.REPORTED else Likeness.SAME
    return resemblance(control, claims) >= needed


def _hindrance(controls: Sequence[Observation]) -> Note | None:
    """What kept a control from answering, where its answer could have changed the ruling."""
    for control in controls:
        if control.result is Result.UNINSTALLED:
            return note(f"{control.build} is needed for comparison, and could not be installed just now.")
        if control.result is Result.STOPPED:
            return note(f"On {control.build}, the {control.step} was stopped at {control.detail}.")
    return None


def _finding(ruling: Ruling, claims: Claims) -> Finding:
    target = ruling.target
    if not target.ran:
        return Status.INCONCLUSIVE, note(f"It could not be tried on {target.build}: {{}}", target.detail)
    if target.result is Result.PASSED:
        return _passes(ruling, claims)
    if resemblance(target, claims) is Likeness.SAME:
        return Status.REPRODUCED, _who_accepts_it(ruling) or other_values(target, claims)
    if target.failed and target.failure:
        return _fails(ruling, target.failure, claims)
    return _does_not_run(ruling)


def _who_accepts_it(ruling: Ruling) -> Note | None:
    """For a reported error that comes from parsing or verifying the input, before any pass has run."""
    if ruling.target.result is not Result.UNREAD:
        return None
    if accepting := next((control for control in ruling.controls if control.passed or control.failed), None):
        return note(f"{ruling.target.build} rejects the input as invalid IR, and {accepting.build} accepts it.")
    rejecting = sorted(run.build for run in (ruling.target, *ruling.controls) if run.result is Result.UNREAD)
    return note(f"No release that was tried accepts the input as valid IR ({', '.join(map(str, rejecting))}).")


def _without_its_files(candidate: Candidate, target: Observation, runs: Runs) -> Note | None:
    """A tuning spec or a transform script can ask for what no compiler could do."""
    if not candidate.file_flags or target.step is not Step.COMPILE or not target.failed:
        return None
    if runs.one(candidate, target.build, Setup.WITHOUT_FILES).passed:
        return listing(f"On {target.build} it compiles without {{}}.", candidate.file_flags)
    return None


def _passes(ruling: Ruling, claims: Claims) -> Finding:
    candidate, target = ruling.candidate, ruling.target
    if target.lost:
        return Status.OUTDATED_REPRODUCER, listing("The compiler no longer has {}.", target.lost)
    if target.ignored_cpu:
        wording = "It compiles, but the compiler ignored the CPU or features that it was asked for."
        return Status.INCONCLUSIVE, note(wording)
    if candidate.refused:
        return Status.INCONCLUSIVE, listing("It compiles, but was run without {}.", candidate.refused)
    if candidate.foreign_host:
        return Status.INCONCLUSIVE, note("It compiles for a generic CPU, but the command relies on the reporter's own.")
    if faulty := next((one for one in ruling.controls if one.failed and one.step is Step.RUN), None):
        return Status.INCONCLUSIVE, note(
            f"It runs on {target.build}. On {faulty.build} it goes wrong, but not just as reported, "
            "so the reported bug may remain."
        )
    if ruling.witness:
        return Status.NEEDS_REPRODUCER, note(
            f"This input compiles on {target.build}. On {ruling.witness.build} its failure only looks like the "
            "reported one: the operation, its types or the crashing function differ, so the reported bug may remain."
        )
    return Status.NOT_REPRODUCED, _why_unconfirmed(ruling, claims)


def _why_unconfirmed(ruling: Ruling, claims: Claims) -> Note | None:
    if any(failure.assertion for failure in claims.failures) and not ruling.target.build.checks_assertions:
        return note("The report is of a failed assertion, and wheels are built without those: the fault may remain.")
    if claims.newer_build:
        return note(f"The report is of {claims.newer_build}, which is newer, so the bug may have come since.")
    if ruling.candidate.for_this_host:
        return note("The command compiles for {}, and this machine's CPU may differ from the reporter's.", "host")
    if all(failure.is_vague for failure in claims.failures) and not ruling.controls:
        wording = "The issue gives neither the error nor a version that can be installed, so no fix can be confirmed."
        return note(wording)
    return None if ruling.controls else note("No older release could be tried for comparison.")


def _fails(ruling: Ruling, failure: Failure, claims: Claims) -> Finding:
    candidate, target = ruling.candidate, ruling.target
    earlier = [(control, control.failure) for control in ruling.controls if control.failed and control.failure]
    # The reporter's build stands for the report, unless that tells of another kind of failure.
    is_theirs = candidate.basis is Basis.REPORTED and any(one.kind is failure.kind for one in claims.failures)
    for control, then in earlier:
        if likeness(then, failure) is Likeness.SAME and (control is ruling.witness or is_theirs or not claims.failures):
            return Status.REPRODUCED, None
    # The reporter's build also says more about where it crashed than a trace without names.
    if resemblance(target, claims) is Likeness.PLAUSIBLE or (not claims.failures and not earlier):
        is_contradicted = candidate.basis is Basis.REPORTED and earlier and not likeness(earlier[0][1], failure)
        return Status.DIFFERENT_FAILURE if is_contradicted else Status.REPRODUCED, None
    if target.lost:
        return Status.OUTDATED_REPRODUCER, listing("The compiler no longer has {}.", target.lost)
    if candidate.refused:
        return Status.INCONCLUSIVE, listing("It fails in another way, but was run without {}.", candidate.refused)
    return Status.DIFFERENT_FAILURE, None


def _does_not_run(ruling: Ruling) -> Finding:
    target, controls = ruling.target, ruling.controls
    theirs = controls[0] if controls and ruling.candidate.basis is Basis.REPORTED else None
    if target.result is Result.STOPPED:
        return Status.INCONCLUSIVE, note(f"The {target.step} was stopped at {target.detail}.")
    if target.result is Result.OUR_FAULT:
        return Status.INCONCLUSIVE, note("The machine that runs the bot lacks something that this compile needs.")
    if target.result is Result.REFUSED and theirs and theirs.result is Result.REFUSED:
        return Status.NEEDS_REPRODUCER, note(
            f"Even {theirs.build} refuses the command as it stands: {{}}", target.detail
        )
    if target.result is Result.REFUSED:
        return Status.OUTDATED_REPRODUCER, note("The compiler does not accept the command.")
    if any(control.result is not Result.UNREAD for control in controls):
        return Status.OUTDATED_REPRODUCER, note("The compiler no longer reads this IR, and porting it did not help.")
    if ruling.candidate.is_cut or is_error_of_kind(target.detail, "incomplete_input"):
        wording = "The IR in the issue is incomplete, so it cannot be compiled: {}"
        return Status.NEEDS_REPRODUCER, note(wording, target.detail)
    if theirs:
        wording = f"Even {theirs.build} cannot read the IR as it stands in the issue: {{}}"
        return Status.NEEDS_REPRODUCER, note(wording, target.detail)
    wording = "The compiler does not read this IR, and no older release that was tried does."
    return Status.OUTDATED_REPRODUCER, note(wording)
