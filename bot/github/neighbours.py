"""An issue's title is repeated where it is listed as related. It must go from there when it may no longer be shown."""

import re
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto

from bot.comment.markdown import plain
from bot.github.memo import without_memo
from bot.github.retracting import retract_report
from bot.github.stored_verdict import index, note_state
from bot.github.task import Task, TaskKind
from bot.github.visit import Bot, Visit
from bot.github_api.client import NotFound
from bot.report.issue import issue_from_json
from bot.store.issue_index import History, Mentions
from bot.store.ledgers import Withheld
from bot.store.repositories import Repositories
from bot.store.verdicts import Verdicts
from bot.triage.related import MAX_RELATED, MAX_TITLE

_LINE = re.compile(r"^(\*\*(?:Related:|Like)\*\* )(\[.*)\r?\n", re.MULTILINE)
# A title's own brackets are escaped, so it cannot pass for the start of an entry.
_BETWEEN_ENTRIES = re.compile(r"; (?=\[(?:[^\[\]\\]|\\.){1,250}\]\(https://redirect\.github\.com/)")
_LINK = re.compile(r"\(https://redirect\.github\.com/([\w.-]+/[\w.-]+)/issues/(\d{1,9})\)")
_SHOWN_TITLE = re.compile(r' "(.*)" \((?:open|closed)[,;]')

Listed = tuple[str, int]


class _Change(Enum):
    RETITLED = auto()
    GONE = auto()  # deleted, transferred or private


def tasks_for_neighbours(issues: Iterable[Listed], cause: str) -> list[Task]:
    return [Task(TaskKind.UNLIST, repository, number, cause) for repository, number in issues]


def neighbours_of(bot: Bot, task: Task) -> list[Task]:
    return tasks_for_neighbours(Mentions(bot.engine).of_issue(task.repository, task.number), task.key)


def neighbours_with_an_old_title(visit: Visit) -> list[Task]:
    """Where the issue has a new title, this records it, and gives a task for each issue that lists the old one."""
    task, title = visit.task, visit.thread.issue.title
    indexed = History(visit.bot.engine).title(task.repository, task.number)
    known = visit.verdict.title if visit.verdict else indexed
    if known is None or known in (title, title[:MAX_TITLE]) or not (neighbours := neighbours_of(visit.bot, task)):
        return []
    note_state(visit)
    index(visit)
    return neighbours


def unlist_outdated(visit: Visit) -> None:
    """Take out of the comment and the stored verdict each related issue that is gone, or has lost the title shown."""
    task, verdicts = visit.task, Verdicts(visit.bot.engine)
    comment = without_memo(visit.thread.reports[0]["body"]) if visit.thread.reports else ""
    details = verdicts.details(task.repository, task.number) if task.kind is TaskKind.UNLIST else None
    shown = set(_titles_in(comment))
    if details:
        titles = (details.synopsis or {}).get("related_titles", ())
        listed = [(other["repository"] or task.repository, other["number"]) for other in details.result["related"]]
        shown |= {(other, plain(title)) for other, title in zip(listed, titles, strict=False)}
    changes = {other: change for other, title in shown if (change := _change_of(visit, other, title))}
    if not changes:
        return
    if (text := _without(comment, changes)) != comment:
        # Where no new comment may be posted, deleting this one would cost the issue its own verdict.
        retract_report(visit, text, is_deleted=visit.may_post and _Change.GONE in changes.values())
    Withheld(visit.bot.engine).forget(task.issue)
    if details := details or verdicts.details(task.repository, task.number):
        related = details.result["related"]
        listed = [(other["repository"] or task.repository, other["number"]) for other in related]
        kept = [place for place, other in enumerate(listed) if other not in changes]
        result = {
            "related": [related[place] for place in kept],
            "comment": _without(details.result["comment"], changes),
        }
        titles = (details.synopsis or {}).get("related_titles", ())
        synopsis = details.synopsis and details.synopsis | {"related_titles": [titles[n] for n in kept if titles]}
        assert visit.verdict
        stored = verdicts.get(task.repository, task.number) or visit.verdict
        verdicts.save(stored, replace(details, result=details.result | result, synopsis=synopsis))
        Mentions(visit.bot.engine).record(task.repository, task.number, (listed[place] for place in kept))


def _change_of(visit: Visit, other: Listed, shown: str) -> _Change | None:
    """GitHub is asked only where the history does not vouch for the entry."""
    history, own = History(visit.bot.engine), visit.task.repository
    name, number = Repositories(visit.bot.engine).current_name(other[0]), other[1]
    indexed = history.title(name, number)
    if indexed is not None and _begins(indexed, shown) and (name == own or name in history.public_repositories()):
        return None
    try:
        with visit.bot.account.reading(name) as repository:
            about = repository.api.doubting_404(repository.about)
            if about.private and about.name != own:
                return _Change.GONE
            issue = issue_from_json(repository.api.doubting_404(lambda: repository.issue(number)))
    except NotFound:
        return _Change.GONE
    if (issue.repository, issue.number) != (about.name, number):
        return _Change.GONE
    return None if _begins(issue.title, shown) else _Change.RETITLED


def _begins(title: str, shown: str) -> bool:
    """A long title is shown cut short."""
    return plain(title).startswith(shown.removesuffix("..."))


def _titles_in(comment: str) -> list[tuple[Listed, str]]:
    line, found = _LINE.search(comment), []
    for entry in _BETWEEN_ENTRIES.split(line[2])[:MAX_RELATED] if line else ():
        if link := _LINK.search(entry):
            title = _SHOWN_TITLE.match(entry, link.end())
            found.append(((link[1], int(link[2])), title[1] if title else ""))
    return found


def _without(comment: str, unwanted: Iterable[Listed]) -> str:
    links = [f"(https://redirect.github.com/{name}/issues/{number})" for name, number in unwanted]

    def shortened(line: re.Match[str]) -> str:
        kept = [entry for entry in _BETWEEN_ENTRIES.split(line[2]) if not any(link in entry for link in links)]
        return f"{line[1]}{'; '.join(kept)}\n" if kept else ""

    return _LINE.sub(shortened, comment)
