"""Where an issue's state is kept: in the database, and in a hidden memo that ends the bot's comment.

The service reads the database first. The Action's database ends with its run, so it has only the memo.
"""

import base64
import json
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, fields, is_dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import Enum
from typing import Any, ClassVar

from sqlalchemy import Engine

from bot.comment.amending import with_experiments, with_related_line, with_workarounds
from bot.comment.queues import with_step_in_queue
from bot.followups.findings import Findings
from bot.github.slash import MAX_COMMENT
from bot.github.state import IssueState, Spent
from bot.github.thread import MEMO, Thread
from bot.github_api.repository import Repository
from bot.model.record import IssueKey, IssueRecord
from bot.model.status import FAILING
from bot.report.excerpts import Excerpts, link_marks, packed, unpacked, word_marks
from bot.report.issue import BOT_MARKER
from bot.report.passages import Passage
from bot.store.issue_erasure import StoredExcerpts
from bot.store.issue_index import Mentions
from bot.store.ledgers import Milestones, Spending
from bot.store.upgrade import memory_from_ledger, record_from_memo
from bot.store.verdicts import VerdictRow, Verdicts

_MAX_MEMO_BYTES = 2 * 1024 * 1024
_FINAL_MEMO = re.compile(MEMO.pattern + r"\s*\Z", MEMO.flags)
# The first release's Action kept a second block, in the comment's first line.
_LEDGER = re.compile(re.escape(BOT_MARKER) + r":ledger ([A-Za-z0-9+/=]{0,2000}) -->\r?\n")
_DAMAGED = (ValueError, KeyError, TypeError, RecursionError, zlib.error)


@dataclass(frozen=True)
class StateStore(ABC):
    """Loads and saves one issue's state. The two subclasses hold what differs between the service and the Action."""

    engine: Engine
    repository: str
    number: int

    keeps_quota: ClassVar[bool]  # whether quota can be checked and spent without reading and editing the comment
    runs_forks: ClassVar[bool]  # whether a build of a fork may be run
    accepted_build_lasts: ClassVar[timedelta | None]  # how long verdicts wait for a sweep to accept a newer one
    where_faults_are_shown: ClassVar[str]  # a sentence

    @abstractmethod
    def quota_to_carry(self, repository: Repository) -> Spent:
        """The uses of the quota that the memo must hold."""

    @abstractmethod
    def is_memo_good_enough(self, memo: IssueState, state: IssueState) -> bool:
        """Whether a memo may stay in the place of this state's, to spare an edit that nobody would see."""

    @abstractmethod
    def labels_on_record(self, state: IssueState) -> Collection[str]:
        """The labels that may be the bot's, besides those of the repository's settings."""

    @abstractmethod
    def is_own_label_event(self, label: str, ever_set: Collection[str]) -> bool:
        """Whether a change of this label under the bot's login was made by the bot."""

    @abstractmethod
    def may_have_a_verdict_elsewhere(self, is_open: Callable[[], bool]) -> bool:
        """Whether an open issue that has no row may still have a verdict. `is_open` asks GitHub."""

    @property
    def excerpts(self) -> StoredExcerpts:
        return StoredExcerpts(self.engine, self.repository, self.number)

    def load_row(self) -> VerdictRow | None:
        """The issue's row, with its whole record."""
        verdicts = Verdicts(self.engine)
        row = verdicts.get(self.repository, self.number)
        if row is None:
            return None
        return replace(row, record=replace(row.record, writeup=verdicts.writeup(self.repository, self.number)))

    def load(self, thread: Thread) -> tuple[VerdictRow | None, IssueState | None]:
        """The issue's row and its state.

        The database is written last, so it never claims what a failed job left undone, and is preferred to the memo.
        """
        row, copy = self.load_row(), memo_in(thread)
        if not (row and row.posted):
            return row, copy
        record = row.record.without_writeup()
        # The memo knows best which titles its comment shows, and those may have to be taken back.
        if copy and [other.key for other in copy.record.related] != [other.key for other in record.related]:
            record = replace(record, related=copy.record.related)
        findings = copy.findings if copy else None
        if row.record.writeup:
            findings = Findings.from_json(row.record.writeup.findings)
        return row, replace(IssueState.from_json(row.memory), record=record, findings=findings)

    def save(self, row: VerdictRow, state: IssueState) -> None:
        """Store a new verdict."""
        if writeup := row.record.writeup:
            writeup = replace(writeup, comment=_with_what_was_asked(writeup.comment, state))
            row = replace(row, record=replace(row.record, writeup=writeup))
        Verdicts(self.engine).save(row)
        Mentions(self.engine).record(self.repository, self.number, (other.key for other in row.record.related))
        self._note_milestones(state)

    def update(self, state: IssueState, with_comment: bool = False) -> None:
        """Store a state whose verdict and findings are as they were, and if asked update the stored comment."""
        verdicts = Verdicts(self.engine)
        verdicts.update(self.repository, self.number, memory=state.to_json())
        if with_comment and (writeup := verdicts.writeup(self.repository, self.number)):
            comment = _with_what_was_asked(writeup.comment, state)
            verdicts.replace_writeup(self.repository, self.number, replace(writeup, comment=comment))
        self._note_milestones(state)

    def unlist(self, unwanted: Collection[IssueKey]) -> None:
        """Take related issues out of the stored record."""
        row, verdicts = self.load_row(), Verdicts(self.engine)
        if row is None:
            return
        record = row.record.without_related(unwanted)
        if writeup := record.writeup:
            comment = with_related_line(writeup.comment, record, self.repository)
            verdicts.replace_writeup(self.repository, self.number, replace(writeup, comment=comment))
        verdicts.update(self.repository, self.number, record=record.to_json())
        if writeup or record.related:  # otherwise the record may not know all that its comment lists
            Mentions(self.engine).record(self.repository, self.number, (other.key for other in record.related))

    def in_comment(self, comment: str, state: IssueState, thread: Thread) -> str:
        """The comment with this state's experiments and memo, in the place of any that it had."""
        state = replace(state, record=state.record.without_writeup())
        text = _with_what_was_asked(without_memo(comment), state)
        if taken := self.excerpts.get() or state.excerpts:
            replies = (reply["body"] for reply, _ in thread.marked_replies)
            shown = word_marks(text, *replies, *strings_in(state)) & word_marks(*thread.texts) & unpacked(taken.words)
            links = link_marks(*thread.texts) & unpacked(taken.links)
            present = {comment["id"] for comment in thread.comments}
            sources = tuple(comment_id for comment_id in taken.comments if comment_id in present)
            state = replace(state, excerpts=Excerpts(packed(shown), packed(links), sources))
        return with_memo(text, state)

    def _note_milestones(self, state: IssueState) -> None:
        Milestones(self.engine).note(self.repository, self.number, state.milestones(datetime.now(UTC)))


class DatabaseStore(StateStore):
    """The service's store: the database lasts, and the bot has a login of its own."""

    keeps_quota = True
    runs_forks = True
    accepted_build_lasts = None
    where_faults_are_shown = "On the bot's server, `iree-triage jobs` shows why."

    def quota_to_carry(self, repository: Repository) -> Spent:
        return ()

    def is_memo_good_enough(self, memo: IssueState, state: IssueState) -> bool:
        # The command line reads what people said from the memo, and one on another subject may quote removed text.
        people_said_the_same = (memo.corrections, memo.confirmation) == (state.corrections, state.confirmation)
        return people_said_the_same and memo.subject == state.subject

    def labels_on_record(self, state: IssueState) -> Collection[str]:
        return state.labels

    def is_own_label_event(self, label: str, ever_set: Collection[str]) -> bool:
        return True

    def may_have_a_verdict_elsewhere(self, is_open: Callable[[], bool]) -> bool:
        return False


class CommentStore(StateStore):
    """The Action's store: only the comment lasts, and other workflows act under the same login."""

    keeps_quota = False
    runs_forks = False
    # A workflow may have lost its schedule, and must not stay on the build of its last sweep for ever.
    accepted_build_lasts = timedelta(days=14)
    where_faults_are_shown = "The workflow run's summary says why."

    def quota_to_carry(self, repository: Repository) -> Spent:
        # A run for an event spends quota on one issue only. Maintainers have none, and leaving them out spares an
        # edit after each of their comments.
        return tuple(
            (login, at) for login, at in Spending(self.engine).current() if not repository.is_maintainer(login)
        )

    def is_memo_good_enough(self, memo: IssueState, state: IssueState) -> bool:
        # The quota that a comment used is counted from the thread.
        memo = replace(memo, spent=state.spent, spent_until=state.spent_until)
        # With an older digest, a sweep only reads the issue once more than it had to.
        memo = replace(memo, written_for=state.written_for)
        # A search that found nothing to show is made again with the next triage.
        if memo.findings and state.findings and not memo.findings.investigation:
            findings = replace(memo.findings, investigation=state.findings.investigation)
            memo = replace(memo, findings=findings, wanted=state.wanted)
        return memo == state

    def labels_on_record(self, state: IssueState) -> Collection[str]:
        return (*state.labels, *state.labels_ever_set)  # the memo is written before the labels, so lacks the newest

    def is_own_label_event(self, label: str, ever_set: Collection[str]) -> bool:
        return label in ever_set

    def may_have_a_verdict_elsewhere(self, is_open: Callable[[], bool]) -> bool:
        return is_open()


def with_memo(comment: str, state: IssueState) -> str:
    """The comment with a memo of the state at its end, within GitHub's limit.

    Where there is no room, the findings go first, as they can be found again, and then the oldest entries.
    """
    state = replace(state, labels=(), digest="")  # these are known only after the comment is written
    while len(whole := _append_memo(comment, state)) > MAX_COMMENT:
        if state.findings:
            state = replace(state, findings=None)
        elif state.experiments:
            state = replace(state, experiments=state.experiments[1:])
        elif state.spent:
            state = replace(state, spent=state.spent[1:])
        elif state.excerpts:
            state = replace(state, excerpts=None)
        else:
            break
    return whole


def read_memo(comment: str, labels: Collection[str] = ()) -> IssueState | None:
    """The state in a comment's memo, or None where that is missing or damaged. `labels` are those on its issue."""
    found = _FINAL_MEMO.search(comment)
    if not found:
        return None
    try:
        memo = dict(_decode(found[1]))
        state = IssueState.from_json(memo["memory"])
        record = IssueRecord.from_json(memo["record"]) if "record" in memo else record_from_memo(memo, comment, labels)
        findings = Findings.from_json(memo["findings"]) if "findings" in memo else None
    except _DAMAGED:
        return None
    return _with_ledger(replace(state, record=record, findings=findings), comment)


def memo_in(thread: Thread) -> IssueState | None:
    """The state in the memo of the bot's comment on this thread."""
    if not thread.reports:
        return None
    return read_memo(thread.reports[0]["body"], [label["name"] for label in thread.record.get("labels") or ()])


def without_memo(comment: str) -> str:
    if ledger := _LEDGER.match(comment):
        comment = comment[ledger.end() :]
    return _FINAL_MEMO.sub("", comment).rstrip()


def strings_in(value: object) -> Iterator[str]:
    """All text in a value, without the passages that say where it was found."""
    if isinstance(value, Enum | Passage):
        return
    if isinstance(value, str):
        yield value
    elif is_dataclass(value):
        yield from strings_in([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, dict):
        yield from strings_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from strings_in(item)


def _with_what_was_asked(comment: str, state: IssueState) -> str:
    """The comment with the state's queue, experiments, checked pull requests and commands under way."""
    comment = with_step_in_queue(comment, state.record.next_step, state.record.status, state.chosen_queue)
    failure = state.subject if state.record.status in FAILING else ""
    comment = with_workarounds(comment, state.experiments, failure)
    return with_experiments(comment, state.experiments, [line for _, line in state.under_way], state.pull_requests)


def _with_ledger(state: IssueState, comment: str) -> IssueState:
    found = _LEDGER.match(comment)
    if not found:
        return state
    try:
        ledger = IssueState.from_json(memory_from_ledger(_decode(found[1])))
    except _DAMAGED:
        return state
    return replace(state, spent=ledger.spent, labels_ever_set=ledger.labels_ever_set)


def _decode(block: str) -> Any:
    return json.loads(zlib.decompressobj().decompress(base64.b64decode(block), _MAX_MEMO_BYTES))


def _append_memo(comment: str, state: IssueState) -> str:
    memo: dict[str, Any] = {"memory": state.to_json(), "record": state.record.to_json()}
    if state.findings:
        memo["findings"] = state.findings.to_json()
    block = base64.b64encode(zlib.compress(json.dumps(memo, sort_keys=True).encode(), level=9)).decode()
    return f"{comment.rstrip()}\n\n{BOT_MARKER}:memo {block} -->"
