"""Adds to a decided triage what its failure is: the signature, component, source file, related issues and labels."""

from contextlib import suppress
from dataclasses import replace

from bot.builds.compilers import Compilers
from bot.diagnosis.component import Component, find_component
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.signatures import Signature, find_signature
from bot.diagnosis.source_files import Clue, locate, source_table
from bot.errors import TriageError
from bot.model.build import Build
from bot.model.status import Status
from bot.model.triage import Source, Triage
from bot.note import note
from bot.report.issue import Aspect, correction_of
from bot.report.report import Report
from bot.repository_config import RepositoryConfig
from bot.triage.related import Results, find_related
from bot.triage.workbench import Workbench


def described(triage: Triage, report: Report, bench: Workbench) -> Triage:
    """The triage with a description of the failure on the build under test, else the control's, else the pasted one."""
    if triage.status is Status.NOT_APPLICABLE:
        return triage
    config, control, title = bench.config, triage.failing_control, triage.issue.title
    now = triage.current.run.failure if triage.current and triage.is_failing else None
    then = control.run.failure if control else None

    first_reported = triage.reported[0] if triage.reported else None
    main = now or then or first_reported
    if main and main.step is Step.RUN:
        # Signatures, passes and source files are the compiler's. A module's fault points to none of them.
        related = find_related(bench.engine, report, None, config)
        return _labelled(replace(triage, failure=main, related=related), None, config)

    pasted = report.failure
    failure = now or then or pasted
    flags = triage.case.reproducer.flags if triage.case else report.flags
    own_signature = _first_signature([failure], config)
    component = find_component(failure or Failure(Kind.ERROR, ""), own_signature, flags, title, bool(now or then))
    if triage.status is Status.DIFFERENT_FAILURE and (pasted or then):
        signature = _first_signature([pasted, then], config)  # it follows the reported fault, which `now` is not
    else:
        signature = _first_signature([now, then, pasted], config)
    failed_on = control.build if control and failure is then else triage.build

    triage = replace(
        triage,
        failure=failure,
        signature=signature,
        source=find_source(failure, (" ".join(flags), title), failed_on, bench) if failure else None,
        related=find_related(bench.engine, report, failure, config, _results(triage)),
    )
    return _labelled(triage, component, config)


def find_source(failure: Failure, named_in: tuple[str, ...], build: Build | None, bench: Workbench) -> Source | None:
    """The file of IREE's in which a failure arises. `named_in` holds texts that may name its pass."""
    found = locate(failure, named_in)
    # The passes and messages that are known are the compiler's, and say nothing of a module that fails as it runs.
    if found is None or (failure.step is Step.RUN and found.clue is not Clue.FRAME):
        return None
    commit = _commit_with(found.path, build, bench.compilers)
    url = f"https://github.com/{bench.settings.triage_upstream}/blob/{commit}/{found.path}"
    return Source(found.path, bench.owners.of(found.path), found.clue, url)


def _commit_with(path: str, build: Build | None, compilers: Compilers) -> str:
    """The build's commit, or the table's where that is unknown or from before the file was at this path."""
    table = source_table()
    if build and (build.day is None or build.day.isoformat() > table.added.get(path, "")):
        with suppress(TriageError):
            if commit := compilers.get(build).commit:
                return commit
    return table.commit if path in table.added else "HEAD"


def _first_signature(failures: list[Failure | None], config: RepositoryConfig) -> Signature | None:
    for failure in failures:
        if failure and (signature := find_signature(failure, config.signatures)):
            return signature
    return None


def _results(triage: Triage) -> Results:
    """Which builds pass and which fail, to compare with those of a possible duplicate."""
    attempts = (triage.case.attempt, *triage.case.controls) if triage.case else ()
    settled = [attempt for attempt in attempts if attempt.passed_in_full or attempt.failed]
    return Results(triage.status, {attempt.build.version: attempt.passed_in_full for attempt in settled})


def _labelled(triage: Triage, component: Component | None, config: RepositoryConfig) -> Triage:
    """The triage with its component, or the one that a maintainer set, and its labels."""
    if corrected := correction_of(Aspect.COMPONENT, triage.issue.corrections):
        place = component.place if component and not component.is_guess else ""
        component = Component(corrected.value, note("{} says", corrected.by), place, is_guess=False)
    component_label = config.component_label(component.name) if component else None
    triage = replace(triage, component=component, component_label=component_label)

    labels = [config.queue_label(triage.status), component_label]
    if triage.passes_on_a_control and triage.could_be_a_regression:
        labels.append(config.regression_label)
    if triage.needed_gpu:
        labels.append(config.gpu_label)
    return replace(triage, labels=tuple(label for label in labels if label))
