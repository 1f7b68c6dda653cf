"""What people remove from an issue goes from all that the bot has written and stored, in any state and at no quota.

That includes its title where another issue lists it as related.
"""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.comment.amending import with_related_line
from bot.comment.markdown import plain, render
from bot.followups.findings import Findings
from bot.github.publish import retract_reply, retract_report
from bot.github.slash import find_commands
from bot.github.state_store import strings_in, without_memo
from bot.github.tasks import Task, TaskKind
from bot.github.thread import Thread, text_of
from bot.github.visit import Bot, Visit
from bot.github_api.client import NotFound
from bot.model.record import IssueKey, IssueRecord
from bot.model.triage import Related
from bot.report.excerpts import Excerpts, link_marks, links_in, packed, unpacked, word_marks
from bot.report.issue import BOT_MARKER, Correction, issue_from_json
from bot.store.issue_erasure import erase
from bot.store.issue_index import History, Mentions
from bot.store.ledgers import Withheld
from bot.store.repositories import Repositories
from bot.store.verdicts import Verdicts
from bot.triage.related import MAX_TITLE

_CODE = re.compile(r"(?<!`)(`++)(.*?)\1", re.DOTALL)
_COMMAND_KEY = re.compile(r"\d+-[0-9a-f]+")
_REPEATS_A_COMMAND = re.compile(r"`+ ?/")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Removal:
    """What was removed from an issue since the bot took text from it."""

    words: set[str]  # as marks
    has_a_link: bool  # the words of the file behind it are not known, so any quotation may be of them
    is_by_deletion: bool  # of a comment; an edit leaves its own history on GitHub

    def shows_in(self, *texts: str) -> bool:
        """Whether any of the texts may quote what was removed."""
        return self.has_a_link or bool(self.words & word_marks(*texts))

    def touches(self, value: object) -> bool:
        """Whether any string inside a value may quote what was removed."""
        return self.shows_in(*strings_in(value))


def erase_removed(visit: Visit) -> None:
    """Erase what came from text that the issue no longer has.

    It is safe to repeat after a failure, as the note of what was taken is written last.
    """
    thread, taken = visit.thread, visit.live.excerpts or _taken_unrecorded(visit)
    words, links = word_marks(*thread.texts), link_marks(*thread.texts)
    present = {comment["id"] for comment in thread.comments}
    withdrawn = [correction for correction in visit.state.corrections if not _is_still_asked_for(correction, thread)]
    sources = {*taken.comments, *(_comment_of(correction.source) for correction in withdrawn if correction.source)}
    removal = Removal(unpacked(taken.words) - words, bool(unpacked(taken.links) - links), not sources <= present)
    left = Excerpts(
        packed(unpacked(taken.words) & words),
        packed(unpacked(taken.links) & links),
        tuple(comment for comment in taken.comments if comment in present),
    )
    _retract_replies(visit, removal, present)
    if removal.words or removal.has_a_link or withdrawn:
        log.info("erasing removed text")
        if visit.live.has_verdict:
            _retract_verdict(visit, removal, withdrawn, left)
        kept_links = links_in(*thread.texts) if removal.has_a_link else None
        erase(visit.bot.engine, visit.task.repository, visit.task.number, is_gone=False, kept_links=kept_links)
        visit.live.reload_row()
    if visit.live.excerpts and left != taken:
        visit.live.store.excerpts.put(left)


def _taken_unrecorded(visit: Visit) -> Excerpts:
    """For a verdict with no record of what it took: what the event removed, where the bot holds that as code."""
    task, removed = visit.task, unpacked(visit.task.removed)
    if not removed:
        return Excerpts()
    bodies = [comment["body"] for comment in visit.thread.own]
    held = [found[2] for body in bodies for found in _CODE.finditer(body)]
    if writeup := Verdicts(visit.bot.engine).writeup(task.repository, task.number, with_input=True):
        held.append(writeup.failure_log)
        if writeup.bundle:
            held.append(writeup.bundle.input.decode(errors="replace"))
    comments = (task.comment_id,) if task.comment_id else ()
    return Excerpts(packed(removed & word_marks(*held)), packed(removed & link_marks(*bodies)), comments)


def _retract_replies(visit: Visit, removal: Removal, present: set[int]) -> None:
    for comment, marker in visit.thread.marked_replies:
        text, key = comment["body"].partition("\n")[2], _COMMAND_KEY.match(marker["key"])
        quotes = [found[2] for found in _CODE.finditer(text)]
        if not quotes or marker["order"] == "stop":
            continue
        if key and _REPEATS_A_COMMAND.match(text) and not visit.thread.has_command(key[0]):
            retract_reply(visit, comment, marker, is_deleted=_comment_of(key[0]) not in present)
        elif removal.shows_in(*quotes):
            retract_reply(visit, comment, marker, removal.is_by_deletion)


def _retract_verdict(visit: Visit, removal: Removal, withdrawn: list[Correction], left: Excerpts) -> None:
    """Clean the state, and empty the main comment if it or its memo may quote what was removed."""
    before = visit.state
    cleaned = replace(
        before,
        corrections=tuple(correction for correction in before.corrections if correction not in withdrawn),
        findings=before.findings and _cleaned_findings(before.findings, removal),
        experiments=tuple(experiment for experiment in before.experiments if not removal.touches(experiment)),
        pull_requests=tuple(
            replace(check, detail="") if removal.touches(check.detail) else check for check in before.pull_requests
        ),
        under_way=tuple(entry for entry in before.under_way if visit.thread.has_command(entry[0])),
        record=_cleaned_record(before.record, removal),
    )
    # With no subject, the next triage is written whatever it finds.
    visit.live.stage(replace(cleaned, subject="", digest="", wanted=(), excerpts=left))
    reports = visit.thread.reports
    if reports and (cleaned != before or removal.shows_in(without_memo(reports[0]["body"]))):
        text = render("replies/erased_report.md", links=visit.config.links)
        retract_report(visit, f"{BOT_MARKER} -->\n{text}", removal.is_by_deletion)
    visit.live.update(visit.state)


def _cleaned_record(record: IssueRecord, removal: Removal) -> IssueRecord:
    """The record without the fields that quote removed text."""
    emptied = record.without_issue_text()
    if removal.touches(record.fingerprint):
        record = replace(record, fingerprint=None)
    if removal.touches(record.next_step):
        record = replace(record, next_step=emptied.next_step)
    return record.without_related([other.key for other in record.related if removal.touches(other.reason.quoted)])


def _cleaned_findings(findings: Findings, removal: Removal) -> Findings:
    """The findings that quote no removed text. A bisection is dear, so it only loses the errors of its steps."""
    bisection = findings.bisection
    if bisection and removal.touches([step.detail for step in bisection.steps]):
        bisection = replace(bisection, steps=tuple(replace(step, detail="") for step in bisection.steps))
    if bisection and removal.touches(bisection.further_back):
        bisection = replace(bisection, further_back=None)
    kept = {
        name: found
        for name in ("reduction", "investigation", "regression_test")
        if (found := getattr(findings, name)) and not removal.touches(found)
    }
    return Findings(findings.subject, bisection, **kept)


def _is_still_asked_for(correction: Correction, thread: Thread) -> bool:
    """Whether the command that made a correction is still there."""
    if correction.source:
        return thread.has_command(correction.source)
    lines = (line for comment in thread.by_people for line in find_commands(text_of(comment)))
    is_verbatim = correction.aspect in ("command", "input")
    return any(correction.value in line if is_verbatim else correction.aspect in line.lower() for line in lines)


def _comment_of(key: str) -> int:
    return int(key.partition("-")[0])


# Titles of related issues.


class _Change(Enum):
    RETITLED = auto()
    GONE = auto()  # deleted, transferred or private


def unlisting_tasks(issues: Iterable[IssueKey], cause: str) -> list[Task]:
    """A task for each of these issues, which checks the issues that it lists as related."""
    return [Task(TaskKind.UNLIST, repository, number, cause) for repository, number in issues]


def tasks_for_issues_that_list(bot: Bot, task: Task) -> list[Task]:
    """A task for each issue that lists this task's issue as related."""
    return unlisting_tasks(Mentions(bot.engine).of_issue(task.repository, task.number), task.key)


def tasks_after_retitling(visit: Visit) -> list[Task]:
    """Where the issue has a new title, store it, and return a task for each issue that lists the old one."""
    task, title, row = visit.task, visit.thread.issue.title, visit.live.row
    known = row.title if row else History(visit.bot.engine).title(task.repository, task.number)
    if known is None or known in (title, title[:MAX_TITLE]):
        return []
    tasks = tasks_for_issues_that_list(visit.bot, task)
    if tasks:
        visit.live.sync_title_and_state()
        visit.live.index()
    return tasks


def unlist_outdated(visit: Visit) -> None:
    """Take out of the comment and the record each related issue that is gone, or has lost the title shown."""
    task, live, record = visit.task, visit.live, visit.state.record
    listed = set(record.related) if visit.thread.reports else set()
    if task.kind is TaskKind.UNLIST and live.row:
        listed.update(live.row.record.related)
    changes = {other.key: change for other in listed if (change := _change_of(visit, other))}
    if not changes:
        return
    shortened = record.without_related(changes)
    if shortened != record:
        live.stage(replace(visit.state, record=shortened))
        if visit.thread.reports:
            text = with_related_line(without_memo(visit.thread.reports[0]["body"]), shortened, task.repository)
            # Where no new comment may be posted, deleting this one would cost the issue its own verdict.
            retract_report(visit, text, is_deleted=visit.may_post and _Change.GONE in changes.values())
    Withheld(visit.bot.engine).forget(task.issue)
    live.unlist(changes)


def _change_of(visit: Visit, other: Related) -> _Change | None:
    """What has become of a related issue. GitHub is asked only where the history does not vouch for it."""
    history, own = History(visit.bot.engine), visit.task.repository
    name = Repositories(visit.bot.engine).current_name(other.repository)
    indexed = history.title(name, other.number)
    is_visible = name == own or name in history.public_repositories()
    if is_visible and indexed is not None and _is_shown_as(indexed, other.title):
        return None
    try:
        with visit.bot.account.reading(name) as repository:
            about = repository.api.doubting_404(repository.about)
            if about.private and about.name != own:
                return _Change.GONE
            issue = issue_from_json(repository.api.doubting_404(lambda: repository.issue(other.number)))
    except NotFound:
        return _Change.GONE
    if (issue.repository, issue.number) != (about.name, other.number):
        return _Change.GONE
    return None if _is_shown_as(issue.title, other.title) else _Change.RETITLED


def _is_shown_as(title: str, listed: str) -> bool:
    """Whether a listed title, which may be cut short, is still the issue's."""
    return plain(title).startswith(plain(listed.removesuffix("...")))
