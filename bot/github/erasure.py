"""What people remove from an issue goes from all that the bot has written and stored, in any state and at no quota."""

import logging
import re
from dataclasses import dataclass, replace

from bot.comment.markdown import render
from bot.followups.findings import Findings
from bot.github.excerpting import strings_in
from bot.github.memo import without_memo
from bot.github.retracting import retract_reply, retract_report
from bot.github.slash import find_commands
from bot.github.thread import Thread, text_of
from bot.github.visit import Visit
from bot.report.excerpts import Excerpts, link_marks, links_in, packed, unpacked, word_marks
from bot.report.issue import BOT_MARKER, Correction
from bot.store.issue_erasure import erase
from bot.store.verdicts import Verdicts

_CODE = re.compile(r"(?<!`)(`++)(.*?)\1", re.DOTALL)
_COMMAND_KEY = re.compile(r"\d+-[0-9a-f]+")
_REPEATS_A_COMMAND = re.compile(r"`+ ?/")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Removal:
    words: set[str]  # as marks
    has_a_link: bool  # the words of the file behind it are not known, so any quotation may be of them
    is_by_deletion: bool  # of a comment; an edit leaves its own history on GitHub

    def shows_in(self, *texts: str) -> bool:
        return self.has_a_link or bool(self.words & word_marks(*texts))

    def touches(self, value: object) -> bool:
        return self.shows_in(*strings_in(value))


def erase_removed(visit: Visit) -> None:
    """Safe to repeat after a failure, as the record of what was taken is written last."""
    thread, taken = visit.thread, visit.excerpts or _taken_unrecorded(visit)
    words, links = word_marks(*thread.texts), link_marks(*thread.texts)
    present = {comment["id"] for comment in thread.comments}
    withdrawn = [correction for correction in visit.state.corrections if not _stands(correction, thread)]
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
        if visit.memory:
            _retract_verdict(visit, removal, withdrawn, left)
        kept_links = links_in(*thread.texts) if removal.has_a_link else None
        erase(visit.bot.engine, visit.task.repository, visit.task.number, is_gone=False, kept_links=kept_links)
        visit.reload_verdict()
    if visit.excerpts and left != taken:
        visit.store.excerpts.put(left)


def _taken_unrecorded(visit: Visit) -> Excerpts:
    """For a verdict with no record of what it took: what the event removed, where the bot holds that as code."""
    task, removed = visit.task, unpacked(visit.task.removed)
    if not removed:
        return Excerpts()
    bodies = [comment["body"] for comment in visit.thread.own]
    held = [found[2] for body in bodies for found in _CODE.finditer(body)]
    if details := Verdicts(visit.bot.engine).details(task.repository, task.number):
        held += [details.failure_log, (details.input or b"").decode(errors="replace")]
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
    before = visit.state
    cleaned = replace(
        before,
        corrections=tuple(correction for correction in before.corrections if correction not in withdrawn),
        findings=before.findings and _cleaned(before.findings, removal),
        experiments=tuple(experiment for experiment in before.experiments if not removal.touches(experiment)),
        pull_requests=tuple(
            replace(check, detail="") if removal.touches(check.detail) else check for check in before.pull_requests
        ),
        under_way=tuple(entry for entry in before.under_way if visit.thread.has_command(entry[0])),
        row=replace(before.row, fingerprint=None) if before.row and removal.touches(before.row) else before.row,
    )
    # With no subject, the next triage is written whatever it finds.
    visit.memory = replace(cleaned, subject="", digest="", wanted=(), excerpts=left)
    reports = visit.thread.reports
    if reports and (cleaned != before or removal.shows_in(without_memo(reports[0]["body"]))):
        retract_report(visit, f"{BOT_MARKER} -->\n{render('replies/erased_report.md')}", removal.is_by_deletion)
    visit.store.update(visit.memory)


def _cleaned(findings: Findings, removal: Removal) -> Findings:
    """A bisection is dear, and quotes the issue only in the errors of its steps."""
    bisection = findings.bisection
    if bisection and removal.touches([step.detail for step in bisection.steps]):
        bisection = replace(bisection, steps=tuple(replace(step, detail="") for step in bisection.steps))
    kept = {
        name: found
        for name in ("reduction", "investigation", "regression_test")
        if (found := getattr(findings, name)) and not removal.touches(found)
    }
    return Findings(findings.subject, bisection, **kept)


def _stands(correction: Correction, thread: Thread) -> bool:
    """Whether the command that made a correction is still there."""
    if correction.source:
        return thread.has_command(correction.source)
    lines = (line for comment in thread.by_people for line in find_commands(text_of(comment)))
    is_verbatim = correction.aspect in ("command", "input")
    return any(correction.value in line if is_verbatim else correction.aspect in line.lower() for line in lines)


def _comment_of(key: str) -> int:
    return int(key.partition("-")[0])
