"""The one owner of an issue's state. It lives in the database, with a copy in the bot's comment."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Engine

from bot.comment.render import with_experiments, with_workarounds
from bot.followups.findings import Findings
from bot.github.briefing import milestones_in
from bot.github.excerpting import strings_in
from bot.github.memo import memo_in, with_memo, without_memo
from bot.github.state import IssueState
from bot.github.thread import Thread
from bot.model.status import FAILING
from bot.report.excerpts import Excerpts, link_marks, packed, unpacked, word_marks
from bot.store.issue_erasure import StoredExcerpts
from bot.store.ledgers import Milestones
from bot.store.verdicts import Details, VerdictRow, Verdicts


@dataclass(frozen=True)
class StateStore:
    engine: Engine
    repository: str
    number: int

    @property
    def excerpts(self) -> StoredExcerpts:
        return StoredExcerpts(self.engine, self.repository, self.number)

    def load(self, thread: Thread) -> tuple[VerdictRow | None, IssueState | None]:
        """The database is written last, so it never claims what a failed job left undone, and is read first."""
        verdicts = Verdicts(self.engine)
        verdict = verdicts.get(self.repository, self.number)
        state, findings = memo_in(thread)
        if verdict and verdict.posted:
            state = IssueState.from_json(verdict.memory)
            if details := verdicts.details(self.repository, self.number, with_input=False):
                findings = Findings.from_json(details.findings)
        return verdict, state and replace(state, findings=findings)

    def save(self, state: IssueState, verdict: VerdictRow, details: Details) -> VerdictRow:
        verdict = replace(verdict, memory=state.to_json())
        comment = _with_what_was_asked(details.result["comment"], state)
        findings = (state.findings or Findings()).to_json()
        Verdicts(self.engine).save(
            verdict, replace(details, findings=findings, result=details.result | {"comment": comment})
        )
        self._note_milestones(state)
        return verdict

    def update(self, state: IssueState, with_comment: bool = False) -> None:
        """Store a state whose verdict and findings are as they were."""
        verdicts = Verdicts(self.engine)
        verdict = verdicts.get(self.repository, self.number) if with_comment else None
        if verdict and (details := verdicts.details(self.repository, self.number)):
            self.save(state, verdict, details)
        else:
            verdicts.update(self.repository, self.number, memory=state.to_json())
            self._note_milestones(state)

    def _note_milestones(self, state: IssueState) -> None:
        Milestones(self.engine).note(self.repository, self.number, milestones_in(state, datetime.now(UTC)))

    def in_comment(self, comment: str, state: IssueState, thread: Thread) -> str:
        """The comment with this state in the place of any that it had."""
        text = _with_what_was_asked(without_memo(comment), state)
        if taken := self.excerpts.get() or state.excerpts:
            replies = (reply["body"] for reply, _ in thread.marked_replies)
            shown = word_marks(text, *replies, *strings_in(state)) & word_marks(*thread.texts) & unpacked(taken.words)
            links = link_marks(*thread.texts) & unpacked(taken.links)
            state = replace(state, excerpts=Excerpts(packed(shown), packed(links), _holders(thread, taken)))
        return with_memo(text, state, state.findings)


def _holders(thread: Thread, taken: Excerpts) -> tuple[int, ...]:
    present = {comment["id"] for comment in thread.comments}
    return tuple(comment for comment in taken.comments if comment in present)


def _with_what_was_asked(comment: str, state: IssueState) -> str:
    comment = with_workarounds(comment, state.experiments, state.subject if state.baseline in FAILING else "")
    return with_experiments(comment, state.experiments, [line for _, line in state.under_way], state.pull_requests)
