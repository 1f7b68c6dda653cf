"""Makes the record of a triage: the comment, and all that it says as values."""

import base64
import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.comment import runs, wording
from bot.comment.failure_wording import MAX_ERROR, error_line, failure_shown
from bot.comment.next_step import next_step
from bot.comment.render import as_json
from bot.comment.script import stage_of
from bot.diagnosis.failure import Failure
from bot.diagnosis.sameness import likeness
from bot.execution.reruns import rerun_of
from bot.followups.findings import Bisection, Findings, Measurement, labels_for
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Release, parse_release
from bot.model.case import Case
from bot.model.record import (
    MAX_EXTRA_BYTES,
    MAX_INPUT_BYTES,
    BuildOutcome,
    Bundle,
    IssueRecord,
    RecordedRun,
    ShownError,
    Writeup,
)
from bot.model.run import Run
from bot.model.status import PROVEN, Status
from bot.model.triage import Triage
from bot.note import Note
from bot.repository_config import RepositoryConfig

MAX_BUILDS = 80

_AFTER_ALL = Release("99.999.999")


def record_of(
    triage: Triage, findings: Findings, config: RepositoryConfig, known_builds: Sequence[BuildOutcome] = ()
) -> IssueRecord:
    """The record of a new verdict. `known_builds` are what `builds_known_from` keeps of the last one."""
    writeup = _writeup(triage, findings, config, known_builds)
    now = int(time.time())
    question = triage.question
    asked_at = question.asked_at if question else now
    record = IssueRecord(
        status=triage.status,
        compiler=triage.compiler,
        since=now,
        next_step=next_step(triage, findings),
        labels=labels_for(triage, findings, config),
        has_comment=triage.status is not Status.NOT_APPLICABLE,
        has_reproducer=triage.case is not None,
        needed_gpu=triage.needed_gpu.kind if triage.needed_gpu else "",
        component=triage.component.name if triage.component else None,
        signature=triage.signature.id if triage.signature else None,
        hint=_hint(triage),
        fingerprint=triage.fingerprint,
        owners=triage.source.owners if triage.source else (),
        related=triage.related,
        is_regression=wording.is_regression(triage, findings),
        is_partly_fixed=bool(triage.loose_ends),
        confirmed_by=triage.confirmed_by,
        asked_at=asked_at if triage.status is Status.REPRODUCER_FIXED else 0,
        is_answered=bool(question and question.is_answered),
        writeup=writeup,
    )
    return _with_time_of_change(record, triage, findings, writeup.builds)


def builds_known_from(earlier: IssueRecord, subject: str, triage: Triage) -> Sequence[BuildOutcome]:
    """What an earlier record, whose verdict was about `subject`, says of other builds, as far as it still applies."""
    if writeup := earlier.writeup:
        if writeup.subject == triage.subject:
            return writeup.builds
        if writeup.reproducer == _reproducer_digest(triage.case):
            return [build for build in writeup.builds if build.passes]
        return ()
    # There is no writeup in the Action, or after pruning.
    passed = earlier.compiler if earlier.status in PROVEN else earlier.compiled_on
    if passed and triage.has_subject(subject):
        return [BuildOutcome(passed, Outcome.PASSES, Outcome.PASSES.value)]
    return ()


def _with_time_of_change(
    record: IssueRecord, triage: Triage, findings: Findings, builds: Sequence[BuildOutcome]
) -> IssueRecord:
    """The record with the builds between which the issue broke or was fixed, as far as they are known."""
    versions = [build.version for build in builds]
    older = builds[: versions.index(record.compiler)] if record.compiler and record.compiler in versions else ()
    newest_by_result = {build.result: build.version for build in older}
    if triage.is_proven:
        record = replace(record, failed_on=newest_by_result.get(Outcome.FAILS, ""))
    elif triage.is_failing and (compiled_on := newest_by_result.get(Outcome.PASSES)):
        is_regression = record.is_regression or triage.could_be_a_regression
        record = replace(record, compiled_on=compiled_on, is_regression=is_regression)

    bisection = findings.bisection
    if not (bisection and findings.bisects(triage)):
        return record
    record = replace(
        record, is_blurred=bool(bisection.skipped), commit=bisection.commit.sha if bisection.commit else ""
    )
    if triage.is_proven:
        return replace(record, fixed_in=bisection.first_good or "")
    if triage.is_failing:
        return replace(record, broken_in=bisection.first_bad or "")
    return record


def _hint(triage: Triage) -> str:
    if triage.status in (*PROVEN, Status.DIFFERENT_FAILURE, Status.NOT_APPLICABLE):
        return ""
    return triage.signature.hint if triage.signature and wording.signature_says_more(triage) else ""


def _writeup(
    triage: Triage, findings: Findings, config: RepositoryConfig, known_builds: Sequence[BuildOutcome]
) -> Writeup:
    answer = as_json(triage, findings, config)
    writeup = Writeup(
        heading=wording.headline(triage, findings),
        comment=answer["comment"],
        runs=_recorded_runs(triage, answer["runs"]),
        reported_version=answer["reported_version"],
        source=answer["source"],
        failure_log=triage.failure.log if triage.failure else "",
        backend=triage.failure.backend if triage.failure else "",
        findings=findings.to_json(),
        bundle=_bundle(triage),
    )
    if triage.status is Status.NOT_APPLICABLE:
        return writeup
    if measurement := wording.measurement(triage):
        writeup = replace(writeup, measurement=measurement, tested=wording.tested(triage))
    if len(triage.cases) > 1:
        writeup = replace(writeup, cases=tuple(runs.result_of(case, triage) for case in triage.cases))
    return replace(
        writeup,
        errors=_errors(triage),
        builds=_build_outcomes(triage, findings, known_builds),
        loose_ends=triage.loose_ends,
        untested=tuple(runs.untested(triage)),
        notes=_notes(triage),
        asks=triage.asks,
        component_reason=triage.component.reason if triage.component else None,
        component_is_guess=bool(triage.component and triage.component.is_guess),
        source_url=triage.source.url if triage.source else "",
        subject=triage.subject,
        reproducer=_reproducer_digest(triage.case),
    )


def _recorded_runs(triage: Triage, runs_as_json: Sequence[dict[str, Any]]) -> tuple[RecordedRun, ...]:
    made = [(run, case) for case in triage.all_cases for run in case.runs]
    return tuple(
        RecordedRun(
            compiler=printed["compiler"],
            step=printed["step"],
            argv=tuple(printed["argv"]),
            outcome=printed["outcome"],
            seconds=printed["seconds"],
            log=run.log,
            says=case.describe(run),
            input=runs.name_of(case, triage),
            is_set_aside=not any(case is judged for judged in triage.cases),
            limit=run.limit,
            device=str(run.device or ""),
        )
        for (run, case), printed in zip(made, runs_as_json, strict=True)
    )


def _bundle(triage: Triage) -> Bundle | None:
    """None where nothing was run, or the files are too large to store."""
    attempt = _leading_attempt(triage)
    if not attempt:
        return None
    stage = stage_of(attempt, triage)
    source, *extras = stage.files
    if not 0 < len(source.content) <= MAX_INPUT_BYTES or sum(len(file.content) for file in extras) > MAX_EXTRA_BYTES:
        return None
    rerun, needed = rerun_of(triage.current, attempt)
    if sum(len(file.content) for file in {*extras, *needed}) > MAX_EXTRA_BYTES:
        rerun, needed = None, ()
    return Bundle(
        compiler=attempt.build.version,
        command=tuple(attempt.invocation.argv),
        input_name=source.safe_name,
        run_command=tuple(attempt.module.argv) if attempt.module else (),
        extras={file.safe_name: base64.b64encode(file.content).decode() for file in (*extras, *needed)},
        run_index=next((index for index, run in enumerate(triage.runs) if _is_the_same(run, attempt.run)), None),
        input=source.content,
        rerun=rerun,
        check=stage.check,
        hides_its_error=stage.hides_its_error,
    )


def _is_the_same(run: Run, other: Run) -> bool:
    """Whether two runs did the same. A case lists only one of several such."""
    return (run.build, run.argv, run.log, run.ending) == (other.build, other.argv, other.log, other.ending)


def _notes(triage: Triage) -> tuple[Note, ...]:
    notes: list[Note | None] = []
    if case := triage.case:
        notes.append(case.reason)
        if case.reproducer.is_rebuilt:
            notes += case.reproducer.source
    notes += triage.notes
    if attempt := _leading_attempt(triage):
        notes += attempt.changes
    return tuple(filter(None, notes))


def _errors(triage: Triage) -> tuple[ShownError, ...]:
    case, shown = triage.case, failure_shown(triage)
    newest = case.current if case else None
    control = case.failing_control if case else None
    errors = []
    if newest and newest.run.limit and not shown:
        errors.append(ShownError(f"stopped at {newest.run.limit}", "limit", str(newest.build)))
    for failure in filter(None, (shown, _earlier_failure(triage))):
        text = error_line(failure)[: MAX_ERROR + 200]
        if newest and failure is newest.run.failure:
            errors.append(ShownError(text, "target", str(newest.build)))
        elif control:
            errors.append(ShownError(text, "control", str(control.build)))
        else:
            errors.append(ShownError(text, "report"))
    return tuple(errors)


def _reproducer_digest(case: Case | None) -> str:
    parts = None
    if case:
        reproducer = case.reproducer
        parts = reproducer.tool, reproducer.flags, reproducer.input.digest, reproducer.prelude
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _build_outcomes(triage: Triage, findings: Findings, known: Sequence[BuildOutcome]) -> tuple[BuildOutcome, ...]:
    """Every build that the deciding case was run or bisected on, now or earlier, oldest first."""
    case = triage.case
    if not case:
        return ()
    attempts = sorted(filter(None, (*case.controls, case.current)), key=lambda attempt: attempt.build)
    attempted = [
        BuildOutcome(attempt.build.version, _result(attempt, case), case.describe(attempt.run)) for attempt in attempts
    ]
    bisected = []
    if bisection := findings.bisection:
        bisected = [_of_step(step, bisection, case) for step in bisection.steps]

    latest = {build.version: build for build in (*known, *bisected, *attempted)}
    order = _sort_keys(attempted) | _sort_keys(known) | _sort_keys(bisected)
    ordered = [latest[version] for version in sorted(latest, key=order.__getitem__)]
    # Each sweep adds a nightly. Of several in a row with the same result, the first and the last say it all.
    redundant = set()
    for before, build, after in zip(ordered, ordered[1:], ordered[2:], strict=False):
        is_earlier_nightly = "rc" in build.version and build not in (*attempted, *bisected)
        if is_earlier_nightly and before.result == build.result == after.result:
            redundant.add(build.version)
    return tuple(build for build in ordered if build.version not in redundant)[-MAX_BUILDS:]


def _sort_keys(builds: Sequence[BuildOutcome]) -> dict[str, tuple[Release, int]]:
    """A commit's name does not say when it was built, so it sorts just before the release that follows it here."""
    keys = {}
    following, distance = _AFTER_ALL, 0
    for build in reversed(builds):
        if release := parse_release(build.version):
            following, distance = release, 0
        else:
            distance -= 1
        keys[build.version] = following, distance
    return keys


def _result(attempt: Attempt, case: Case) -> Outcome:
    """How an attempt is coloured on the strip of builds. `FAILS` stands for the issue's own failure."""
    if attempt.passed_in_full:
        return Outcome.PASSES
    now = case.current.failure if case.current else None
    if attempt is case.current and case.status in (Status.REPRODUCED, Status.DIFFERENT_FAILURE):
        return Outcome.FAILS if case.status is Status.REPRODUCED else Outcome.FAILS_DIFFERENTLY
    if case.is_as_reported(attempt.run):
        return Outcome.FAILS
    if attempt.failure is None:
        return Outcome.NO_ANSWER
    is_like_now = now is not None and bool(likeness(now, attempt.failure))
    if case.status is Status.REPRODUCED:
        return Outcome.FAILS if is_like_now else Outcome.FAILS_DIFFERENTLY
    return Outcome.FAILS_DIFFERENTLY if case.reported or is_like_now else Outcome.FAILS


def _of_step(step: Measurement, bisection: Bisection, case: Case) -> BuildOutcome:
    """A bisection follows today's failure, which for a different failure is not the reported one."""
    then = case.failing_control.run.failure if case.failing_control else None
    if case.status is Status.DIFFERENT_FAILURE and step.result is Outcome.FAILS:
        return BuildOutcome(step.version, Outcome.FAILS_DIFFERENTLY, "fails as it does now")
    if case.status is Status.DIFFERENT_FAILURE and then and step.detail and then.summary.startswith(step.detail):
        return BuildOutcome(step.version, Outcome.FAILS, "fails as reported")
    return BuildOutcome(step.version, step.result, bisection.says(step.result))


def _leading_attempt(triage: Triage) -> Attempt | None:
    """The attempt that shows the failure: the newest build's or, where the failure is gone, the control's."""
    case = triage.case
    if not (case and case.current):
        return None
    if case.failing_control and not case.current.run.failure:
        return case.failing_control
    return case.current


def _earlier_failure(triage: Triage) -> Failure | None:
    """The control's or the reporter's failure, where the comment shows it beside today's."""
    case, shown = triage.case, failure_shown(triage)
    then = case.failing_control.run.failure if case and case.failing_control else next(iter(triage.reported), None)
    is_news = then and then is not shown and triage.status is not Status.REPRODUCED and (shown or not then.is_vague)
    return then if is_news else None
