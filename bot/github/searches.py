"""Going past the verdict: bisecting, reducing, investigating and writing a test, asked or unasked."""

import logging
from collections.abc import Callable
from dataclasses import replace

from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.findings import Findings
from bot.followups.investigation import investigate
from bot.followups.regression_test import write_test
from bot.github.publish import publish
from bot.github.tasks import Priority, StartOver, Task, TaskKind
from bot.github.visit import Visit
from bot.github_api.client import GitHubError
from bot.model.triage import Triage
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

# Adds one finding to those that there are.
Search = Callable[[Triage, Workbench, Findings], Findings]

log = logging.getLogger(__name__)


def with_bisection(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    bisection = bisect(triage, bench)
    return replace(findings, bisection=bisection)


def with_investigation(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    return replace(findings, investigation=investigate(triage, bench))


def with_quick_test(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    """Write a test that nobody asked for, and so with less time and no bisection of its own."""
    bisection = findings.bisection if findings.bisects(triage) else None
    test = write_test(triage, bench, bisection, bench.settings.triage_unasked_test_seconds)
    return replace(findings, regression_test=test)


_UNASKED: dict[TaskKind, Search] = {
    TaskKind.INVESTIGATE: with_investigation,
    TaskKind.BISECT: with_bisection,
    TaskKind.WRITE_TEST: with_quick_test,
}


def search_as_asked(visit: Visit, search: Search) -> Findings:
    """Search because a maintainer asked, on the issue's own build, and publish what is found."""
    request = visit.state.request_in_force
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        findings = _searched(visit, triage, bench, search)
        publish(visit, triage, request, findings, asked=True)
    return findings


def follow_up(visit: Visit) -> None:
    """Make a search that the verdict calls for, and that nobody asked for."""
    state, kind = visit.state, visit.task.kind
    if not (kind in state.wanted and visit.may_post):
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, state.request_in_force)
        if not state.is_about(triage):
            return  # an edit's own task, or the sweep, will report that
        try:
            findings = _searched(visit, triage, bench, _UNASKED[kind])
        except GitHubError:
            raise
        except TriageError:
            log.info("nothing found")  # the reason may quote the issue, and a log cannot be erased
        else:
            publish(visit, triage, state.request_in_force, findings)


def _searched(visit: Visit, triage: Triage, bench: Workbench, search: Search) -> Findings:
    """The search is made aside. What it finds is then added to the findings as they are once the task may write."""
    task, known = visit.task, visit.state.findings_for(triage)
    if task.found:
        found = Findings.from_json(task.found)
        if not triage.has_subject(found.subject):
            raise StartOver(task.aside_again(triage.subject))  # the issue was edited or corrected during the search
        return known.including(found)
    findings = search(triage, bench, known)
    if task.is_long_search:
        raise StartOver(task.resumed(findings.added_to(known).to_json()))
    return findings


def wanted_follow_ups(visit: Visit) -> list[Task]:
    """The searches that the verdict calls for. They are read from the state, so that they survive a crash."""
    task, state = visit.task, visit.state
    if not (visit.bot.settings.triage_follow_ups and visit.may_speak_unasked):
        return []
    cause = f"{state.subject} {state.record.compiler}"
    ends = state.findings.bisection.ends if state.findings and state.findings.bisection else ()
    causes = {TaskKind.WRITE_TEST: " ".join((cause, *ends))}  # a test after a bisection is no repeat of the one before
    return [
        Task(kind, task.repository, task.number, causes.get(kind, cause), Priority.UNASKED, delivery=task.delivery)
        for kind in state.wanted
        if kind is not task.kind
    ]
