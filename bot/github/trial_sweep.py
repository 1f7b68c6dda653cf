"""Which open issues a developer's build fixes or breaks. Nothing is posted, and no verdict is stored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.compiler.compilers import Compilers
from bot.errors import TriageError
from bot.followups.effect import Effect, Tried, try_on
from bot.github.thread import Thread
from bot.github.visit import Bot, Visit
from bot.store.verdicts import Verdicts
from bot.tasks.task import Kind, Task
from bot.triage.pipeline import triage_issue


@dataclass(frozen=True)
class TriedIssue:
    name: str
    title: str
    tried: Tried


def issues_to_try(bot: Bot, repository: str | None) -> list[tuple[str, int]]:
    """Every open issue of a repository or, with none named, those that the bot has a reproducer of."""
    if repository is None:
        return [issue for issue in Verdicts(bot.engine).worth_sweeping(datetime.now(UTC)) if bot.serves(issue[0])]
    with bot.repository(repository) as source:
        return [(repository, issue["number"]) for page in source.issue_pages(state="open") for issue in page.body]


def try_issues(
    bot: Bot, spec: str, issues: list[tuple[str, int]], progress: Callable[[str], None]
) -> Iterator[TriedIssue]:
    """Each is run on its standing target too, so that the build is compared with today's and not with a stored word."""
    with Compilers(bot.settings, progress=progress, folders=True) as compilers:
        build = compilers.target(spec).release
        for done, (name, number) in enumerate(issues):
            progress(f"Trying {name}#{number}, {done + 1} of {len(issues)}")
            title = ""
            try:
                with bot.repository(name) as repository:
                    thread = Thread.read(repository, number, bot.account.login)
                    visit = Visit.begin(bot, Task(Kind.SURVEY, name, number, spec), repository, thread)
                    title, request = thread.issue.title, visit.state.standing_request
                    with visit.workbench(prefer_stored=True) as bench:
                        triage = triage_issue(thread.issue, bench, request)
                        if thread.issue.state != "open" or not triage.cases:
                            continue
                        tried = try_on(build, triage, bench)
            except TriageError as error:
                tried = Tried(Effect.NO_ANSWER, str(error))
            yield TriedIssue(f"{name}#{number}", title, tried)
