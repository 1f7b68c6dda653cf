"""Retesting many issues on one build: a new nightly, the backlog, or a developer's own."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.builds.compilers import Compilers
from bot.comment.parts import parts_of
from bot.comment.replies import changed_verdict
from bot.errors import TriageError
from bot.followups.experiments import Effect, Tried, TriedIssue, try_on
from bot.github.accepted_build import accept, held_builds, hold, nightly_choice
from bot.github.publish import reply, report_link, require_the_turn, write_verdict
from bot.github.state import IssueState
from bot.github.state_store import without_memo
from bot.github.tasks import Priority, Task, TaskKind
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.model.build import Release
from bot.model.record import IssueRecord
from bot.model.status import PASSING, Status
from bot.model.triage import Request, Triage
from bot.store.sweeps import AWAITS_RELEASE, SweepCheck, Sweeps, SweepState
from bot.store.verdicts import VerdictRow, Verdicts
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench
from bot.verdict.decide import RULES

WATCHED_AFTER_CLOSING = timedelta(days=90)
WORTH_RETESTING = tuple(status for status in Status if status not in (Status.NEEDS_REPRODUCER, Status.NOT_APPLICABLE))
# Without a loose end, these say something about the bot or its stored inputs, not about the new compiler.
_NO_NEWS = (Status.INCONCLUSIVE, Status.NEEDS_REPRODUCER, Status.NOT_APPLICABLE)

# Has the tasks done, here or by the workers, and returns when they are.
TaskExecutor = Callable[[Sequence[Task]], object]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Swept:
    """What came of a sweep."""

    compiler: str
    issues: int
    changes: list[SweepCheck]
    held: bool


def sweep_target(bot: Bot, spec: str = "nightly", release: bool = False) -> str:
    """Install the compiler, and return its version."""
    if release and spec == "nightly" and (held := held_builds(bot.engine)):
        spec = held[-1].version  # the one whose changes the person saw, though a newer one may have come since
    with Workbench(bot.settings, bot.engine) as bench:
        target = bench.compilers.target(spec)
    if target.fallback and bot.settings.triage_nightly_index != "off":
        # On an older compiler, every bug fixed since would seem to be back.
        raise TriageError(f"no nightly to sweep with: {target.fallback}")
    return target.release.version


def backlog_target(bot: Bot, spec: str) -> str:
    """The version for a backlog's verdicts. No sweep can hold those back, so `nightly` is the last accepted one."""
    newest = sweep_target(bot, spec)
    choice = nightly_choice(bot.settings, bot.engine, IssueRecord())
    with Workbench(bot.settings, bot.engine, nightly=choice) as bench:
        return bench.compilers.target(spec).release.version if spec == "nightly" else newest


def sweep(
    bot: Bot,
    compiler: str,
    run: TaskExecutor,
    release: bool = False,
    issues: Iterable[tuple[str, int]] | None = None,
    share_checked: Callable[[], float] = lambda: 1,
) -> Swept:
    """Begin the compiler's sweep, or go on with it. `issues` are the stored ones unless given.

    `share_checked` says how many of them `run` got to, from 0 to 1.
    """
    sweeps = Sweeps(bot.engine)
    state = sweeps.begin(compiler).state
    if state is SweepState.DONE and compiler in sweeps.accepted():
        accept(bot.engine, compiler)  # it stays so, should new rules hold its sweep now
    if issues is None:
        issues = Verdicts(bot.engine).worth_sweeping(datetime.now(UTC) - WATCHED_AFTER_CLOSING)
    issues = [issue for issue in issues if bot.serves(issue[0])]
    public = set(issues).intersection(Verdicts(bot.engine).public_with_a_reproducer())
    sweeps.set_size(compiler, len(issues), len(public))
    checked = {(check.repository, check.number) for check in sweeps.checks(compiler)}
    pending = set(issues) - (checked - Verdicts(bot.engine).judged_before(RULES))
    run([_task(TaskKind.RECHECK, *issue, compiler) for issue in issues if issue in pending])

    changes = [check for check in sweeps.checks(compiler) if check.before != check.after]
    # A finished sweep has posted its changes, but new rules may bring more.
    unposted = [
        change for change in changes if state is not SweepState.DONE or (change.repository, change.number) in pending
    ]
    # A sweep that was cut short is held by fewer changes, or a broken nightly would be posted a few at a time.
    most = math.ceil(bot.settings.triage_sweep_flips * share_checked())
    if len(unposted) > most and not release and state is not SweepState.RELEASED:
        log.error(f"sweep held: {compiler} changes {len(changes)} verdicts; `iree-triage sweep --release` posts them")
        hold(bot.engine, compiler)
        return Swept(compiler, len(issues), changes, held=True)
    if sweeps.checks(compiler) or not issues or release:  # one that reached no issue says nothing for its build
        accept(bot.engine, compiler)
    sweeps.set_state(compiler, SweepState.RELEASED)
    run([_task(TaskKind.ANNOUNCE, change.repository, change.number, compiler) for change in unposted])
    waiting = [check for check in sweeps.checks(compiler) if check.compared_with == AWAITS_RELEASE]
    run([_task(TaskKind.RECHECK, check.repository, check.number, compiler, "released") for check in waiting])
    sweeps.set_state(compiler, SweepState.DONE)
    return Swept(compiler, len(issues), changes, held=False)


def recheck(visit: Visit) -> None:
    """Run an issue on the sweep's build, and note whether its verdict would change. A change is not posted yet."""
    task, live = visit.task, visit.live
    if not task.is_long_search:
        live.sync_title_and_state()
    if not _is_watched(visit):
        return
    state, request = visit.state, Request(compiler=task.compiler)
    compared_with = state.record.compiler
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        before = after = state.record.status or triage.status
        is_unchanged = triage.status.as_measured is before.as_measured
        is_out_of_date = state.shows_an_experiment or (triage.is_proven and not state.confirms_as(triage))
        is_out_of_date = is_out_of_date or not state.knows_the_gpu_runs(triage)
        shows_another_failure = live.row is not None and not state.is_about(triage)
        is_out_of_date = is_out_of_date or shows_another_failure
        if is_unchanged and is_out_of_date and not _is_released(visit):
            compared_with = AWAITS_RELEASE
        elif is_unchanged and is_out_of_date:
            # The comment is out of date, but not through this compiler: that is no news, and holds no sweep.
            before = after = triage.status
            written = write_verdict(visit, triage, Request(), state.findings_for(triage))
            live.save_verdict(triage, written, quietly=True)
        elif is_unchanged:
            _save_unchanged(visit, triage)
        elif _is_news(triage, state):
            second = triage_issue(visit.thread.issue, bench, replace(request, repeat=1))
            after = triage.status if second.status == triage.status else before
    require_the_turn(task)
    check = SweepCheck(task.compiler, task.repository, task.number, before.value, after.value, compared_with)
    Sweeps(visit.bot.engine).record(check)


def _save_unchanged(visit: Visit, triage: Triage) -> None:
    """Store the runs that confirmed a verdict. The comment is not rewritten, so the record keeps its words."""
    require_the_turn(visit.task)
    shown, findings = visit.state.record, visit.state.findings_for(triage)
    record = replace(visit.live.new_record(triage, findings, visit.config), compiler=visit.task.compiler)
    if visit.thread.reports and record.writeup:
        posted = without_memo(visit.thread.reports[0]["body"]) + "\n"
        writeup = replace(record.writeup, comment=posted, heading=parts_of(posted).heading)
        record = replace(record, next_step=shown.next_step, related=shown.related, writeup=writeup)
    visit.live.save_verdict(triage, replace(visit.state, record=record, findings=findings, rules=RULES), quietly=True)


def announce(visit: Visit) -> None:
    """Post a verdict that the sweep's build has changed, with a reply that notifies the issue's subscribers."""
    compiler, state = visit.task.compiler, visit.state
    before = state.record.status
    if not (before and _is_watched(visit)):
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, Request(compiler=compiler))
        if triage.status.as_measured is before.as_measured or not _is_news(triage, state):
            return
        visit.live.index(triage)
        written = write_verdict(visit, triage, Request(), state.findings_for(triage))
        # That a closed issue's fix has reached the nightly is news to nobody.
        if visit.thread.issue.state == "open" or (before in PASSING and triage.is_failing):
            key = f"sweep-{compiler}-rules-{RULES}" if state.is_proven_by_older_rules else f"sweep-{compiler}"
            reply(visit, key, changed_verdict(triage, state.findings_for(triage), before, report_link(visit)))
        visit.live.save_verdict(triage, written, changed_by=compiler)


def _is_news(triage: Triage, state: IssueState) -> bool:
    """Whether a changed status tells of the compiler, and not of the bot or its stored inputs."""
    return triage.status not in _NO_NEWS or bool(triage.loose_ends) or state.is_proven_by_older_rules


def _is_released(visit: Visit) -> bool:
    return visit.task.compiler in Sweeps(visit.bot.engine).in_state(SweepState.RELEASED, SweepState.DONE)


def _is_watched(visit: Visit) -> bool:
    """Whether sweeps cover the issue: it is open or was fixed lately, and its verdict is from no newer build."""
    if not (visit.live.has_verdict and visit.may_speak_unasked):
        return False
    last = visit.state.record.compiler
    if last and Release(visit.task.compiler) < Release(last):
        return False
    if closed_at := visit.thread.closed_as_fixed_at:
        return datetime.now(UTC) - closed_at < WATCHED_AFTER_CLOSING
    return visit.thread.issue.state == "open"


def _task(kind: TaskKind, repository: str, number: int, compiler: str, stage: str = "") -> Task:
    cause = f"{compiler} {RULES} {stage}".rstrip()
    return Task(kind, repository, number, cause=cause, priority=Priority.SWEEP, compiler=compiler)


def take_in_backlog(bot: Bot, name: str, compiler: str, run: TaskExecutor, post: bool) -> list[VerdictRow]:
    """Triage every open issue that the bot has not answered. Returns the verdicts of all that are open."""
    with bot.repository(name) as repository:
        numbers = [issue["number"] for page in repository.issue_pages(state="open") for issue in page.body]
    verdicts, kind = Verdicts(bot.engine), TaskKind.ADOPT if post else TaskKind.SURVEY

    tasks = []
    for number in numbers:
        task = Task(kind, name, number, compiler, Priority.SWEEP, compiler=compiler)
        verdict = verdicts.get(name, number)
        if verdict is None or (not verdict.posted and (post or verdict.compiler != compiler)):
            tasks.append(task)
        elif post and IssueState.from_json(verdict.memory).is_from_a_dry_run:
            # With the same cause, the queue would take it for the dry run's task, which is done.
            tasks.append(replace(task, cause=f"{compiler} after {verdict.triaged_at}"))
    run(tasks)
    return [verdict for number in numbers if (verdict := verdicts.get(name, number))]


def issues_to_try(bot: Bot, repository: str | None) -> list[tuple[str, int]]:
    """Every open issue of a repository or, with none named, those that the bot has a reproducer of."""
    if repository is None:
        return [issue for issue in Verdicts(bot.engine).worth_sweeping(datetime.now(UTC)) if bot.serves(issue[0])]
    with bot.repository(repository) as source:
        return [(repository, issue["number"]) for page in source.issue_pages(state="open") for issue in page.body]


def try_issues(
    bot: Bot, spec: str, issues: list[tuple[str, int]], progress: Callable[[str], None]
) -> Iterator[TriedIssue]:
    """Run issues on a build, and on their own too, so that it is compared with a fresh result and not a stored one."""
    with Compilers(bot.settings, progress=progress, folders=True) as compilers:
        build = compilers.target(spec).release
        for done, (name, number) in enumerate(issues):
            progress(f"Trying {name}#{number}, {done + 1} of {len(issues)}")
            title = ""
            try:
                with bot.repository(name) as repository:
                    thread = Thread.read(repository, number, bot.account.login)
                    visit = Visit.begin(bot, Task(TaskKind.SURVEY, name, number, spec), repository, thread)
                    title, request = thread.issue.title, visit.state.request_in_force
                    with visit.workbench(prefer_stored=True) as bench:
                        triage = triage_issue(thread.issue, bench, request)
                        if thread.issue.state != "open" or not triage.cases:
                            continue
                        tried = try_on(build, triage, bench)
            except TriageError as error:
                tried = Tried(Effect.NO_ANSWER, str(error))
            yield TriedIssue(f"{name}#{number}", title, tried)
