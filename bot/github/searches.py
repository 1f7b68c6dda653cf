"""Going past the verdict: bisecting, reducing, investigating and writing a test, asked or unasked."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.findings import Findings
from bot.followups.investigation import investigate
from bot.followups.regression_test import wants_test, write_test
from bot.github.publish import publish
from bot.github.tasks import Priority, StartOver, Task, TaskKind
from bot.github.visit import Visit
from bot.github_api.client import GitHubError
from bot.model.triage import Triage
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

# Adds findings to those that there are.
Search = Callable[[Triage, Workbench, Findings], Findings]

log = logging.getLogger(__name__)


def with_all_that_is_wanted(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    """Make each search that the verdict calls for. One that finds nothing does not stop the others."""
    if triage.wants_investigation and not findings.investigation:
        with _may_find_nothing():
            findings = replace(findings, investigation=investigate(triage, bench))
    if triage.wants_bisect and not findings.bisects(triage):
        with _may_find_nothing():
            findings = replace(findings, bisection=bisect(triage, bench))
    if wants_test(triage, findings):
        # Nobody asked for it, so it has less time and no bisection of its own.
        bisection = findings.bisection if findings.bisects(triage) else None
        with _may_find_nothing():
            test = write_test(triage, bench, bisection, bench.settings.triage_unasked_test_seconds)
            findings = replace(findings, regression_test=test)
    return findings


@contextmanager
def _may_find_nothing() -> Iterator[None]:
    try:
        yield
    except GitHubError:
        raise
    except TriageError:
        log.info("nothing found")  # the reason may quote the issue, and a log cannot be erased


def search_as_asked(visit: Visit, search: Search) -> Findings:
    """Search because a maintainer asked, on the issue's own build, and publish what is found."""
    request = visit.state.request_in_force
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        findings = _searched(visit, triage, bench, search)
        publish(visit, triage, request, findings, asked=True)
    return findings


def follow_up(visit: Visit) -> None:
    """Make the searches that nobody asked for, and add all that they find to the comment in one edit."""
    state = visit.state
    if not (state.wanted and visit.may_post):
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, state.request_in_force)
        if not state.is_about(triage):
            return  # an edit's own task, or the sweep, will report that
        findings = _searched(visit, triage, bench, with_all_that_is_wanted)
        if findings != state.findings_for(triage):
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
    """The task for the searches that the verdict calls for. They are read from the state, to survive a crash."""
    task, state = visit.task, visit.state
    if not (state.wanted and visit.bot.settings.triage_follow_ups and visit.may_speak_unasked):
        return []
    # A task with the cause of an earlier one is dropped. That must not happen to a verdict that has come back
    # without its findings, or to a test that a bisection has since found builds for.
    ends = state.findings.bisection.ends if state.findings and state.findings.bisection else ()
    cause = " ".join((state.subject, str(state.revision), str(state.record.compiler), *ends))
    kind = TaskKind.BISECT if TaskKind.BISECT in state.wanted else state.wanted[0]  # a sweep budgets its calls by this
    return [Task(kind, task.repository, task.number, cause, Priority.UNASKED, delivery=task.delivery)]
