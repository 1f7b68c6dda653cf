"""Adds to a verdict what the failure is: its signature, component, related issues and labels."""

from dataclasses import replace

from bot.diagnosis.component import FRONT_ENDS, Component, find_component
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.signatures import find_signature
from bot.model.status import Status
from bot.note import note
from bot.report.issue import Aspect, correction_of
from bot.report.report import Report
from bot.repository_config import RepositoryConfig
from bot.triage.related import Results, find_related
from bot.triage.result import Triage
from bot.triage.source import find_source
from bot.triage.workbench import Workbench


def described(triage: Triage, report: Report, bench: Workbench) -> Triage:
    if triage.status is Status.NOT_APPLICABLE:
        return triage
    config, case = bench.config, triage.case
    now = case.target.run.failure if case and case.target and triage.is_failing else None
    then = case.witness.run.failure if case and case.witness else None
    pasted = report.failure
    flags = case.reproducer.flags if case else report.flags
    failure = now or then or pasted
    of_the_run = next((one for one in (now, then, *triage.reported) if one), None)
    if of_the_run and of_the_run.step is Step.RUN:
        # Signatures, passes and source files are the compiler's. A module's fault points to none of them.
        related = find_related(bench.engine, report, None, config)
        return _labelled(replace(triage, failure=of_the_run, related=related), None, config)

    # The signature follows the reported fault, which a different failure is not.
    faults = (pasted, then) if triage.status is Status.DIFFERENT_FAILURE and (pasted or then) else (now, then, pasted)
    signature = next(filter(None, (find_signature(fault, config.signatures) for fault in faults if fault)), None)
    of_failure = find_signature(failure, config.signatures) if failure else None
    was_run = bool(now or then)
    component = find_component(failure or Failure(Kind.ERROR, ""), of_failure, flags, triage.issue.title, was_run)
    tested = triage.target.release if triage.target else None
    tested = case.witness.release if case and case.witness and failure is then else tested
    triage = replace(
        triage,
        failure=failure,
        signature=signature,
        source=find_source(failure, (" ".join(flags), triage.issue.title), tested, bench) if failure else None,
        related=find_related(bench.engine, report, failure, config, _results(triage)),
    )
    return _labelled(triage, component, config)


def _results(triage: Triage) -> Results:
    case = triage.case
    attempts = [attempt for attempt in (case.target, *case.controls) if attempt] if case else []
    settled = (attempt for attempt in attempts if attempt.compiled or attempt.failure)
    return Results(triage.status, {attempt.release.version: attempt.compiled for attempt in settled})


def _labelled(triage: Triage, component: Component | None, config: RepositoryConfig) -> Triage:
    if corrected := correction_of(Aspect.COMPONENT, triage.issue.corrections):
        place = component.place if component and not component.is_guess else ""
        component = Component(corrected.value, note("{} says", corrected.by), place, is_guess=False)
    component_label = config.component_label(component.name) if component else None
    triage = replace(triage, component=component, component_label=component_label)
    older_passes = triage.case is not None and any(control.compiled for control in triage.case.controls)
    regression = config.regression_label if older_passes and could_be_regression(triage) else None
    return replace(triage, labels=tuple(filter(None, (config.queue_label(triage.status), component_label, regression))))


def could_be_regression(triage: Triage) -> bool:
    """Whether it now crashes or fails past input checking. A front end may reject old IR on purpose."""
    if not triage.is_failing or triage.failure is None:
        return False
    if triage.fails_when_run:
        return True
    # Wheels have no assertions, so that an old one passed does not show that the input was ever sound.
    if triage.failure.kind is Kind.ERROR and any(reported.assertion for reported in triage.reported):
        return False
    in_front_end = triage.component is not None and triage.component.name in FRONT_ENDS
    return triage.failure.kind is not Kind.ERROR or (bool(triage.failure.passes) and not in_front_end)
