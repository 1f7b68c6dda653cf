"""Checking a fix before it merges: from a pull request to the issues that it names, and to a line in their comments."""

import logging
import random
import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from dataclasses import replace

from bot.builds.ci_builds import PullRequestBuild
from bot.comment.experiment_wording import pull_request_line
from bot.errors import TriageError
from bot.followups.experiments import check_pull_request, not_run
from bot.followups.findings import Finding, PullRequestCheck
from bot.github.publish import publish_state, reply
from bot.github.tasks import Priority, Task, TaskKind
from bot.github.visit import Bot, Visit
from bot.github_api.artifacts import NoArtifact, artifact_of_pull_request
from bot.github_api.client import GitHubError, NotFound, Unavailable
from bot.github_api.upstream import PullRequest, Upstream, open_pull_requests, pull_request
from bot.model.status import FAILING
from bot.store.verdicts import Verdicts, lines_by_pull_request
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench

LOOK_AGAIN_SECONDS = 3 * 3600  # at a check that is not settled
MAX_UNLISTED = 20  # pull requests that have a line and are no longer open, read in one poll

log = logging.getLogger(__name__)


def poll_task(bot: Bot) -> Task:
    """The task that looks at all of IREE's open pull requests.

    IREE's events reach only a bot that is installed there, and none comes when an issue begins to fail.
    """
    return Task(TaskKind.PULL_REQUEST, bot.settings.triage_upstream.lower(), 0, cause="poll")


def checks_due(bot: Bot, task: Task) -> list[Task]:
    """The checks for the pull request or the branch that the task names or, with neither, for all that are open."""
    if not bot.settings.triage_follow_ups:
        return []
    with closing(Upstream(bot.settings)) as upstream:
        try:
            if upstream.is_anonymous:
                return []  # no download would be allowed, and the 60 calls an hour are needed for other things
            lines = lines_by_pull_request(bot.engine, to_watch=not task.number)
            pulls = _pull_requests(upstream, task, lines)
            return [due for pull in pulls for due in _checks_of(pull, lines.get(pull.number, []), upstream, bot, task)]
        except Unavailable:
            raise
        except TriageError as error:  # without the permissions, all else carries on
            log.info("pull requests are not checked", extra={"reason": str(error)})
            return []


def check_fix(visit: Visit) -> None:
    """Bring the issue's line on a pull request up to date: add it, change it or take it away."""
    if not (visit.live.has_verdict and visit.thread.reports and visit.may_speak_unasked):
        return
    with visit.workbench(prefer_stored=True) as bench:
        try:
            pull = pull_request(bench.compilers.ci.upstream, int(visit.task.compiler.removeprefix("pr:")))
            _update_line(visit, pull, bench)
        except GitHubError:
            raise
        except TriageError as error:
            log.info("the pull request is not checked", extra={"reason": str(error)})


def check_as_asked(visit: Visit, spec: str) -> str | None:
    """Check a pull request for a maintainer's `/retest #N`, even a fork's. None where the issue does not fail."""
    state = visit.state
    if not (state.record.status in FAILING and visit.thread.reports):
        return None
    with visit.workbench(prefer_stored=True) as bench:
        build = bench.compilers.named(spec)
        assert isinstance(build, PullRequestBuild)
        check = check_pull_request(build, triage_issue(visit.thread.issue, bench, state.request_in_force), bench)
    publish_state(visit, state.with_pull_request(_up_to_date(check, build.pull, visit)))
    return f"{pull_request_line(check)}."


def _update_line(visit: Visit, pull: PullRequest, bench: Workbench) -> None:
    state = visit.state
    earlier = state.pull_request(pull.number)
    says_it_fixes = _says_it_fixes(pull, visit)
    if pull.is_abandoned or (earlier and earlier.says_it_fixes and not says_it_fixes):
        if earlier:
            publish_state(visit, state.without_pull_request(pull.number))
        return

    check = None
    if says_it_fixes and state.record.status in FAILING and visit.thread.issue.state == "open":
        with suppress(NoArtifact):
            check = _unasked_check(visit, pull, earlier, bench)
    # The reply goes first: once the state is stored, a job that is run again sees no change.
    earlier_finding = earlier.finding if earlier else None
    if check and check.finding not in (Finding.NOT_RUN, earlier_finding):
        key = f"pull-{check.number}-{check.artifact}-{check.finding.name}"
        reply(visit, key, f"{pull_request_line(check)}.")

    latest = check or earlier
    if latest is None:
        return
    line = _up_to_date(latest, pull, visit)
    if line != earlier:
        publish_state(visit, state.with_pull_request(line))


def _unasked_check(
    visit: Visit, pull: PullRequest, earlier: PullRequestCheck | None, bench: Workbench
) -> PullRequestCheck | None:
    """Run the issue on the pull request's build, if that is allowed. None where there is nothing new."""
    build = bench.compilers.named(f"pr:{pull.number}")
    assert isinstance(build, PullRequestBuild)
    was_run = earlier is not None and earlier.finding is not Finding.NOT_RUN
    is_the_same = earlier is not None and earlier.artifact == build.artifact.id
    if earlier and is_the_same and earlier.is_settled:
        return None
    # A maintainer's word is for the build that they saw, and not for what is pushed after it.
    is_allowed = not pull.is_from_fork or pull.is_collaborators or (was_run and is_the_same)
    if not (is_allowed or visit.repository.is_maintainer(pull.author)):
        if earlier and was_run:
            return replace(earlier, is_overtaken=True, needs_maintainer=True)
        return not_run(build, bench.compilers.ci.upstream.name, visit.state.subject)
    triage = triage_issue(visit.thread.issue, bench, visit.state.request_in_force)
    return check_pull_request(build, triage, bench) if visit.state.is_about(triage) else None


def _says_it_fixes(pull: PullRequest, visit: Visit) -> bool:
    return (visit.task.repository, visit.task.number) in pull.fixes


def _up_to_date(check: PullRequestCheck, pull: PullRequest, visit: Visit) -> PullRequestCheck:
    """The check with what has become of its pull request since it was made."""
    check = replace(check, says_it_fixes=_says_it_fixes(pull, visit), is_merged=pull.is_merged)
    if check.head == pull.head:
        return replace(check, is_overtaken=False)
    if check.is_overtaken or check.finding is Finding.NOT_RUN:
        return check
    return replace(check, is_overtaken=True, needs_maintainer=False)


def _pull_requests(upstream: Upstream, task: Task, with_a_line: Collection[int]) -> list[PullRequest]:
    if task.number:
        return [pull_request(upstream, task.number)]
    pulls = open_pull_requests(upstream, task.line)
    if task.line:
        return pulls
    # One that was closed is in no listing. They are drawn by lot, so that none is always left out.
    unlisted = list(set(with_a_line) - {pull.number for pull in pulls})
    for number in random.sample(unlisted, min(len(unlisted), MAX_UNLISTED)):
        try:
            pulls.append(pull_request(upstream, number))
        except Unavailable:
            raise
        except TriageError as error:
            log.info("the pull request is not checked", extra={"reason": str(error)})
    return pulls


def _checks_of(
    pull: PullRequest, with_its_line: list[tuple[str, int]], upstream: Upstream, bot: Bot, event: Task
) -> Iterator[Task]:
    """A task for each failing issue that the pull request has a build for, and for each that has a line on it."""
    named = {issue: subject for issue in pull.fixes if (subject := _subject(bot, *issue)) is not None}
    issues, built = dict.fromkeys(with_its_line, ""), ""
    if pull.is_abandoned:
        issues |= named  # the Action does not know which have a line
    elif named:
        with suppress(NoArtifact):
            built = str(artifact_of_pull_request(upstream, pull).id)
            issues |= named
    # A task with the cause of an earlier one is dropped, and a pull request can return to an earlier state.
    moment = f"{event.cause} {pull.updated_at} {time.time() // LOOK_AGAIN_SECONDS}"
    for (repository, number), subject in issues.items():
        cause = f"{pull.number} {pull.head} {built} {subject} {moment}"
        task = Task(TaskKind.CHECK_FIX, repository, number, cause, Priority.UNASKED, compiler=f"pr:{pull.number}")
        yield replace(task, delivery=event.delivery)


def _subject(bot: Bot, repository: str, number: int) -> str | None:
    """The subject of an open, failing issue; empty if only its comment can tell. None for any other issue."""

    def is_open() -> bool:
        with suppress(NotFound), bot.repository(repository) as source:
            return bool(source.issue(number)["state"] == "open")
        return False

    if not bot.serves(repository):
        return None
    if row := Verdicts(bot.engine).get(repository, number):
        is_failing = row.posted and row.state == "open" and row.status in FAILING
        return str(row.memory.get("subject", "")) if is_failing else None
    return "" if bot.store_for(repository, number).may_have_a_verdict_elsewhere(is_open) else None
