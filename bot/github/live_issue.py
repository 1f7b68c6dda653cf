"""An issue's thread and state while a task works on them. Nothing else in a task changes."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from bot.comment.recording import builds_known_from, record_of
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.error_names import results_in
from bot.diagnosis.failure import Failure, Kind
from bot.followups.findings import Findings
from bot.github.slash import find_commands
from bot.github.state import IssueState, after_state_changes, with_state
from bot.github.state_store import StateStore, strings_in
from bot.github.thread import Thread, text_of, with_notes
from bot.github_api.repository import About, Json, Repository
from bot.model.record import IssueKey, IssueRecord
from bot.model.status import Status
from bot.model.triage import Symptom, Triage
from bot.report.excerpts import Excerpts, link_marks, packed, word_marks
from bot.report.report import read_report
from bot.repository_config import RepositoryConfig
from bot.store.full_text import words_of
from bot.store.ledgers import Milestone, Milestones
from bot.store.verdicts import VerdictRow, Verdicts
from bot.triage.related import index_issue

# The other arguments of commands are names of builds and components, which the bot's own wording has too.
_FREE_ARGUMENTS = re.compile(r"\s(?:input\b|command\b|[-\u2013\u2014])(.*)", re.DOTALL | re.IGNORECASE)


class LiveIssue:
    """The current thread, state and row of one issue. Each method that writes one also keeps this view up to date."""

    def __init__(self, store: StateStore, repository: Repository, about: About, thread: Thread) -> None:
        self.store = store
        self._repository, self._about = repository, about
        self._row, self._state = store.load(thread)
        if self._state:
            self._state = after_state_changes(self._state, thread, repository)
        # Every triage starts from the thread's issue, so none can forget a correction or a confirmation.
        self._thread = with_state(thread, self.state)

    @property
    def thread(self) -> Thread:
        return self._thread

    @property
    def row(self) -> VerdictRow | None:
        """The issue's row in the database, which a survey has too."""
        return self._row

    @property
    def state(self) -> IssueState:
        """Empty until the bot has a verdict."""
        return self._state or IssueState()

    @property
    def has_verdict(self) -> bool:
        return self._state is not None

    # The bot's comments.

    def post_comment(self, body: str) -> None:
        self._thread = self._thread.with_comment(self._repository.create_comment(self.store.number, body))

    def edit_comment(self, comment: Json, body: str) -> None:
        """Change one of the bot's comments, and keep the notes that people have added to it."""
        self._repository.edit_comment(comment["id"], with_notes(comment, body))
        self._thread = self._thread.with_comment(comment | {"body": body})

    def delete_comment(self, comment: Json) -> None:
        """In an archived repository the comment stays on GitHub, and is only disregarded."""
        if not self._about.archived:
            self._repository.delete_comment(comment["id"])
        self._thread = self._thread.without_comment(comment["id"])

    # The state.

    def stage(self, state: IssueState) -> None:
        """Go on with this state, and its corrections and confirmation. It is stored by the next write, if any."""
        self._state = state
        self._thread = with_state(self._thread, state)

    def update(self, state: IssueState, with_comment: bool = False) -> None:
        """Store a state whose verdict is as it was."""
        self._state = state
        self.store.update(state, with_comment)

    def mark_read(self, digest: str) -> None:
        """Note which text of the issue has been read."""
        if self._state and self._row:
            self.update(replace(self._state, digest=digest))

    def unlist(self, unwanted: Collection[IssueKey]) -> None:
        """Take related issues out of the stored record."""
        self.store.unlist(unwanted)
        self.reload_row()

    def reload_row(self) -> None:
        self._row = self.store.load_row()

    # The verdict.

    def new_record(self, triage: Triage, findings: Findings, config: RepositoryConfig) -> IssueRecord:
        """The record of a triage, with all that still holds of the issue's last one."""
        last = self.state.record
        with_writeup = self._row.record if self._row and self._row.record.writeup else last
        record = record_of(triage, findings, config, builds_known_from(with_writeup, self.state.subject, triage))
        if last.status is record.status and last.since:
            record = replace(record, since=last.since)
        return replace(record, has_comment=record.has_comment or bool(self._thread.reports))

    def save_verdict(
        self, triage: Triage, state: IssueState, *, posted: bool = True, quietly: bool = False, changed_by: str = ""
    ) -> None:
        """Store a state that holds the record of this triage.

        `quietly` is for a run that only confirmed what was known. `changed_by` is the build whose sweep changed it.
        """
        record, old, now = state.record, self._row, datetime.now(UTC)
        row = verdict_row(self.store.repository, self.store.number, self._thread, state, now)
        row = replace(row, private=self._about.private, posted=posted, words=_search_words(triage))
        if changed_by:
            row = replace(row, previous_status=self.state.record.status, changed_by=changed_by)
        elif old and old.status == row.status:
            row = replace(row, previous_status=old.previous_status, changed_by=old.changed_by)
        elif old:
            row = replace(row, previous_status=old.status)
        if old and quietly:
            row = replace(row, triaged_at=old.triaged_at)
        if old and (old.status, old.posted) == (row.status, posted):
            row = replace(row, status_since=old.status_since or old.triaged_at)

        self.store.save(row, state)
        self._row, self._state = row, replace(state, record=record.without_writeup())
        if record.is_regression and not (old and old.record.is_regression):
            reached = Milestone.REGRESSION, str(row.status_since), now
            Milestones(self.store.engine).note(row.repository, row.number, [reached])

    def sync_title_and_state(self) -> None:
        """Store a closing, a reopening or a new title, whichever event it was learnt from."""
        old, issue, engine = self._row, self._thread.issue, self.store.engine
        current = {"title": issue.title, "state": issue.state, "closed_as_fixed_at": self._thread.closed_as_fixed_at}
        if not old or all(getattr(old, column) == value for column, value in current.items()):
            return
        self.index()
        if (old.state, issue.state) == ("closed", "open"):
            self.mark_read("")
        Verdicts(engine).update(old.repository, old.number, **current)

    def sync_what_people_did(self, queue: Status | None) -> None:
        """Store the queue that a maintainer chose, a stop, and whether anyone is assigned."""
        old, current = self._row, _what_people_did(self._thread, queue)
        if old and any(getattr(old, column) != value for column, value in current.items()):
            Verdicts(self.store.engine).update(old.repository, old.number, **current)
            self._row = replace(old, **current)

    def index(self, triage: Triage | None = None) -> None:
        """Bring the issue's entry in the history up to date."""
        if triage:
            issue, failure = self._thread.issue, triage.failure
        else:
            # The comments are left out, since nothing would note what was taken from them.
            issue, failure = replace(self._thread.issue, comments=(), corrections=()), self._stored_failure()
        index_issue(self.store.engine, issue, private=self._about.private, failure=failure)

    def _stored_failure(self) -> Failure | None:
        """Our own run's failure, which says more than the pasted one, and which closing an issue should not lose."""
        writeup = self._row.record.writeup if self._row else None
        if writeup and (failure := read_failure(writeup.failure_log)):
            return replace(failure, backend=writeup.backend)
        return None

    # What the bot takes from the issue is noted, so that its removal can be noticed.

    @property
    def excerpts(self) -> Excerpts | None:
        return self.store.excerpts.get() or self.state.excerpts

    def note_what_a_triage_reads(self) -> None:
        """Note the code, commands, errors, values and links. Prose is left out, so rewording it erases nothing."""
        report = read_report(self._thread.issue)
        running, arguments = report.running, []
        for comment in self._thread.by_people:
            for line in find_commands(text_of(comment)):
                if found := _FREE_ARGUMENTS.search(line):
                    arguments.append(found[1])
        parts = (
            # Any block may prove to be a file that a command or a linked script reads.
            [passage.text for passage in report.passages if passage.is_code and not passage.is_in_a_sentence],
            (report.snippets, report.scripts, report.commands, report.loose_flags, report.failures),
            [variation.flags for variation in report.variations],
            [pasted.failure for pasted in report.pasted if pasted.is_certain],
            (running.commands, running.outputs, running.faults, running.stated, list(running.described_inputs)),
            arguments,
        )
        self.note_quoted(list(strings_in(parts)), links=[*arguments, *(link.url for link in report.links)])

    def note_quoted(self, texts: Collection[str], links: Collection[str] = ()) -> None:
        """Note those words of the texts, and those of the links, that the thread has."""
        taken_words = word_marks(*texts) & word_marks(*self._thread.texts)
        taken_links = link_marks(*links) & link_marks(*self._thread.texts)
        sources = tuple(
            comment["id"]
            for comment in self._thread.by_people
            if word_marks(text_of(comment)) & taken_words or link_marks(text_of(comment)) & taken_links
        )
        taken = Excerpts(packed(taken_words), packed(taken_links), sources)
        self.store.excerpts.put(taken.including(self.excerpts or Excerpts()))


def verdict_row(repository: str, number: int, thread: Thread, state: IssueState, now: datetime) -> VerdictRow:
    """The row of a public issue whose first verdict was posted at `now`."""
    record, issue = state.record, thread.issue
    assert record.status
    return VerdictRow(
        repository=repository,
        number=number,
        title=issue.title,
        state=issue.state,
        closed_as_fixed_at=thread.closed_as_fixed_at,
        private=False,
        posted=True,
        status=record.status.value,
        component=record.component,
        signature=record.signature,
        fingerprint=record.fingerprint,
        compiler=record.compiler,
        has_reproducer=record.has_reproducer,
        opened_at=issue.created_at,
        triaged_at=now,
        checked_at=now,
        previous_status=None,
        changed_by=None,
        memory=state.to_json(),
        record=record,
        status_since=now,
        **_what_people_did(thread, state.chosen_queue),
    )


def _what_people_did(thread: Thread, queue: Status | None) -> dict[str, Any]:
    return {
        "chosen_queue": queue.value if queue else None,
        "is_stopped": thread.stopped_by is not None,
        "is_assigned": bool(thread.record.get("assignees") or thread.record.get("assignee")),
    }


def _search_words(triage: Triage) -> str:
    """What a search finds the issue by: the failures that were run, and all that its logs show."""
    report = read_report(triage.issue)
    attempts = [attempt for case in triage.cases for attempt in (case.current, case.failing_control) if attempt]
    pasted = (pasted.failure for pasted in report.pasted if pasted.is_certain)
    failures = (triage.failure, *(attempt.run.failure for attempt in attempts), *triage.reported, *pasted)
    outputs = [attempt.run.log for attempt in attempts if attempt.failure and attempt.failure.kind is Kind.WRONG]
    if triage.symptom is Symptom.WRONG_RESULT:
        outputs += [str(value) for output in report.running.outputs for value in output.got.values()]
    return words_of(filter(None, failures), (name for output in outputs for name in results_in(output)))
