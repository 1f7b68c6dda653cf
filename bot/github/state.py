"""All that the bot knows of one issue: the record of its verdict, and what people have said and asked for since."""

import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from pydantic import TypeAdapter

from bot.comment.next_step import next_step
from bot.errors import TriageError
from bot.followups.findings import Experiment, Finding, Findings, PullRequestCheck
from bot.followups.regression_test import wants_test
from bot.github.gpu_state import GpuRun, gpu_runs_of
from bot.github.tasks import TaskKind, digest
from bot.github.thread import Thread
from bot.github_api.repository import Repository
from bot.model.record import IssueRecord, UnixTime
from bot.model.status import PROVEN, Status
from bot.model.triage import Request, Triage
from bot.report.excerpts import Excerpts
from bot.report.issue import Aspect, Confirmation, Correction, Question
from bot.store.ledgers import Milestone
from bot.verdict.decide import RULES

DRY = " dry"  # ends the digest of what a dry run has read

MAX_EXPERIMENTS = 8
MAX_PULL_REQUESTS = 6
MAX_UNDER_WAY = 5
MAX_UNRELATED = 20

Spent = tuple[tuple[str, UnixTime], ...]


@dataclass(frozen=True)
class IssueState:
    """The state of one issue. It is stored: give a new field a default, and never rename one."""

    record: IssueRecord = field(default_factory=IssueRecord)
    subject: str = ""  # a digest of the input, command and failure that the comment was written for
    spec: str = "nightly"  # the build that the issue is tested on
    flags: tuple[str, ...] = ()  # before there were experiments, those of the last /retest
    wanted: tuple[TaskKind, ...] = ()  # follow-ups not yet done
    labels: tuple[str, ...] = ()  # the bot's now, counting those that a person took off
    digest: str = ""  # of the text that was read
    rules: int = 0  # the version of those that gave the verdict
    remains: str = ""  # a digest of the verdict's loose ends and of what it asks for
    findings: Findings | None = None
    experiments: tuple[Experiment, ...] = ()
    labels_ever_set: tuple[str, ...] = ()  # in lower case; in the Action, other workflows act under the same login
    spent: Spent = ()  # in the Action, the login and Unix time of each use of the quota
    spent_until: int = 0  # the id of the last comment that `spent` has counted
    corrections: tuple[Correction, ...] = ()  # those in force, oldest first
    reset_at: int = 0  # the Unix time of a maintainer's last `/triage reset`
    reporter_reset_at: int = 0  # and of the reporter's
    under_way: tuple[tuple[str, str], ...] = ()  # slow commands not yet answered: the reply's key, and the line
    pull_requests: tuple[PullRequestCheck, ...] = ()  # those that say they fix it, or that a maintainer had tried
    disputed_at: UnixTime = 0  # when it was last reopened though the verdict was `fixed`
    question: Question | None = None
    confirmation: Confirmation | None = None
    withdrawn_close: str = ""  # the time of a close that confirms nothing any more, as GitHub writes it
    excerpts: Excerpts | None = None  # in the comment's copy, those that it shows; the database has all
    deleted_replies: tuple[str, ...] = ()  # the keys of replies that quoted removed text, and are not owed again
    gpu_runs: tuple[GpuRun, ...] = ()
    has_comment: bool = False  # one was posted, and is posted again if it is deleted
    large_links: tuple[str, ...] = ()  # the marks of those over the download limit that a maintainer's /retest took
    revision: int = 0  # how often the subject or the measured status has changed
    answered_by_comment: str = ""  # the key of the command whose answer was the bot's first comment, and not a reply
    chosen_queue: Status | None = None  # by a maintainer's label
    written_for: str = ""  # `digest` when the verdict was written; a memo has only this, and is not edited for it

    @property
    def request(self) -> Request:
        return Request(compiler=self.spec, flags=self.flags)

    @property
    def shows_an_experiment(self) -> bool:
        """Whether an earlier release let a /retest take the place of the verdict."""
        return not self.rules and self.request != Request()

    @property
    def request_in_force(self) -> Request:
        """The build and flags that the issue's verdict is given on."""
        return Request() if self.shows_an_experiment else self.request

    @property
    def is_proven_by_older_rules(self) -> bool:
        return self.record.status in PROVEN and self.rules < RULES

    @property
    def is_erased(self) -> bool:
        """Whether text was removed from the issue since the verdict was given."""
        return self.record.status is not None and not self.subject

    def is_about(self, triage: Triage) -> bool:
        """Whether the triage has the input, the failure and the result of the standing verdict."""
        recorded = self.record.status or triage.status
        return triage.has_subject(self.subject) and triage.status.as_measured is recorded.as_measured

    def status_changes_with(self, triage: Triage) -> bool:
        """Whether the issue has a verdict, and the triage's runs give another."""
        return self.record.status is not None and self.record.status.as_measured is not triage.status.as_measured

    def has_the_result_of(self, triage: Triage) -> bool:
        """Whether the triage is about the same, and also leaves the same untested and asks for the same."""
        return self.is_about(triage) and self.remains == _remains(triage)

    @property
    def is_from_a_dry_run(self) -> bool:
        """Whether the verdict's comment and labels were withheld."""
        return self.digest.endswith(DRY)

    def comment_is_current(self, triage: Triage) -> bool:
        """Whether the comment would stay as it is."""
        if not self.has_the_result_of(triage) or self.shows_an_experiment:
            return False
        return self.knows_the_gpu_runs(triage) and (not triage.is_proven or self.confirms_as(triage))

    def knows_the_gpu_runs(self, triage: Triage) -> bool:
        """Whether the same runs need a GPU as in the triage, and wait for the same."""
        return self.gpu_runs == gpu_runs_of(triage, self.gpu_runs, last_comment=0)

    def confirms_as(self, triage: Triage) -> bool:
        """Whether the comment on a proof is as far on the way to `fixed` as the triage is."""
        is_same_step = (self.record.status, self.record.who_acts) == (triage.status, next_step(triage, Findings()).who)
        return is_same_step and triage.question is not None

    def after_asking(self, triage: Triage, last_comment: int, closed_at: str) -> "IssueState":
        """With the question and the confirmation as the triage leaves them."""
        state = replace(self, question=None if triage.is_failing else triage.question)
        if triage.is_proven and not state.question:
            asked_at = self.record.asked_at or int(time.time())
            state = replace(state, question=Question(triage.material, asked_at, last_comment))
        if triage.status is Status.FIXED and (given := triage.issue.confirmation):
            material, is_closed = given.material or triage.material, triage.issue.state != "open"
            return replace(state, confirmation=replace(given, material=material, is_closed=is_closed))
        # A limit or a fault of ours takes nobody's word back.
        if self.confirmation and (triage.is_failing or not self.confirmation.covers(triage.material)):
            return state.unconfirmed(closed_at)
        return state

    def confirmed(self, new: Confirmation, closed_at: str) -> "IssueState":
        """With a person's confirmation, unless a maintainer's or a later one covers the same already."""
        self._require_no_later_reset(new.at, new.by_maintainer)
        old = self.confirmation
        if old and new.material and not old.covers(new.material):
            # Else a reset of the new one would leave the close to confirm an input that came after it.
            return replace(self.unconfirmed(closed_at), confirmation=new)
        if old and (old.by_maintainer, old.at) > (new.by_maintainer, new.at) and not old.is_by_closing:
            return self
        return replace(self, confirmation=new)

    def after_reset(self, thread: Thread, by: str, by_maintainer: bool, at: int) -> "IssueState":
        """Without what was corrected and confirmed until then. The reporter can drop only their own.

        A command and a close may both confirm the issue, and each is withdrawn on its own.
        """

        def is_dropped(confirmation: Confirmation | None) -> bool:
            return confirmation is not None and confirmation.at <= at and (by_maintainer or confirmation.by == by)

        state = self.uncorrected(at, by_maintainer)
        if is_dropped(thread.confirmation_by_closing):
            state = replace(state, withdrawn_close=thread.closed_at)
        if not (self.confirmation and is_dropped(self.confirmation)):
            return state
        # A close that stays takes its place, and covers no input that has come since.
        close = state.close_in_force(thread)
        return replace(state, confirmation=replace(close, material=self.confirmation.material) if close else None)

    def close_in_force(self, thread: Thread) -> Confirmation | None:
        """The confirmation that the issue's close gives, unless that was withdrawn."""
        if thread.closed_at and thread.closed_at == self.withdrawn_close:
            return None
        return thread.confirmation_by_closing

    def unconfirmed(self, closed_at: str) -> "IssueState":
        """Without the confirmation. A close at `closed_at` no longer counts as one either."""
        return replace(self, confirmation=None, withdrawn_close=closed_at)

    def findings_for(self, triage: Triage) -> Findings:
        """What earlier follow-ups found, if it is about this triage's input and failure."""
        if self.findings and triage.has_subject(self.findings.subject):
            return replace(self.findings, subject=triage.subject)
        return Findings(triage.subject)

    def with_verdict(self, record: IssueRecord, triage: Triage, request: Request, findings: Findings) -> "IssueState":
        """With a new verdict, and without the experiments and checks that were made on another input or failure."""
        is_wanted = {
            TaskKind.INVESTIGATE: triage.wants_investigation and not findings.investigation,
            TaskKind.BISECT: triage.wants_bisect and not findings.bisects(triage),
            TaskKind.WRITE_TEST: wants_test(triage, findings),
        }
        inputs = {case.reproducer.input.digest for case in triage.all_cases}
        return replace(
            self,
            record=record,
            subject=triage.subject,
            revision=self.revision if self.is_about(triage) else self.revision + 1,
            spec=request.compiler,
            flags=tuple(request.flags),
            wanted=tuple(kind for kind in is_wanted if is_wanted[kind]),
            rules=RULES,
            remains=_remains(triage),
            findings=findings,
            experiments=tuple(experiment for experiment in self.experiments if experiment.input in inputs),
            pull_requests=tuple(check for check in self.pull_requests if triage.has_subject(check.subject)),
        )

    def with_experiment(self, experiment: Experiment) -> "IssueState":
        """With this experiment, in the place of any on the same build and flags."""
        others = (old for old in self.experiments if (old.build, old.flags) != (experiment.build, experiment.flags))
        return replace(self, experiments=(*others, experiment)[-MAX_EXPERIMENTS:])

    def pull_request(self, number: int) -> PullRequestCheck | None:
        return next((check for check in self.pull_requests if check.number == number), None)

    def with_pull_request(self, check: PullRequestCheck) -> "IssueState":
        """With this check. Where there are too many, those that only wait go first, as anyone can open one."""
        checks = (*self.without_pull_request(check.number).pull_requests, check)
        newest = sorted(checks, key=lambda kept: kept.finding is not Finding.NOT_RUN)[-MAX_PULL_REQUESTS:]
        return replace(self, pull_requests=tuple(sorted(newest, key=lambda kept: kept.number)))

    def without_pull_request(self, number: int) -> "IssueState":
        return replace(self, pull_requests=tuple(check for check in self.pull_requests if check.number != number))

    def corrected(self, new: Correction) -> "IssueState":
        """With a correction, in the place of any that it replaces.

        A job may be retried after a later one is done, so the time at which each was asked for decides.
        """
        old = next((earlier for earlier in self.corrections if new.replaces(earlier)), None)
        self._require_no_later_reset(new.at, new.by_maintainer)
        if old and (old.by_maintainer, old.at) > (new.by_maintainer, new.at):
            raise TriageError("A later correction has overtaken it.")
        kept = tuple(other for other in self.corrections if other is not old)
        if new.aspect is Aspect.UNRELATED and sum(other.aspect is new.aspect for other in kept) >= MAX_UNRELATED:
            raise TriageError(f"At most {MAX_UNRELATED} issues can be set aside as unrelated.")
        return replace(self, corrections=(*kept, new))

    def uncorrected(self, at: int, by_maintainer: bool) -> "IssueState":
        """Without the corrections made until then. The reporter can drop only their own."""
        if by_maintainer:
            later = tuple(correction for correction in self.corrections if correction.at > at)
            return replace(self, corrections=later, reset_at=max(at, self.reset_at))
        kept = tuple(correction for correction in self.corrections if correction.at > at or correction.by_maintainer)
        return replace(self, corrections=kept, reporter_reset_at=max(at, self.reporter_reset_at))

    def _require_no_later_reset(self, at: int, by_maintainer: bool) -> None:
        if at < self.reset_at or (not by_maintainer and at < self.reporter_reset_at):
            raise TriageError("A later reset has overtaken it.")

    def with_command_under_way(self, key: str, line: str) -> "IssueState":
        """With a slow command listed as under way."""
        return replace(self, under_way=tuple((dict(self.under_way) | {key: line}).items())[-MAX_UNDER_WAY:])

    def without_command_under_way(self, key: str) -> "IssueState":
        return replace(self, under_way=tuple(entry for entry in self.under_way if entry[0] != key))

    def milestones(self, now: datetime) -> list[tuple[Milestone, str, datetime]]:
        """What the weekly report counts, each with a key and a date. `now` dates those that carry no time."""
        reached = []
        for correction in self.corrections:
            key = digest(correction.aspect, correction.value, str(correction.at))
            reached.append((Milestone.CORRECTION, key, datetime.fromtimestamp(correction.at, UTC)))
        for check in self.pull_requests:
            if check.finding is not Finding.NOT_RUN:
                reached.append((Milestone.PULL_REQUEST, f"{check.number} {check.head} {check.finding}", now))
        if self.disputed_at:
            reached.append((Milestone.DISPUTE, str(self.disputed_at), datetime.fromtimestamp(self.disputed_at, UTC)))
        return reached

    def to_json(self) -> dict[str, Any]:
        """All but the record and the findings, which are stored beside it."""
        return dict(_ADAPTER.dump_python(self, mode="json", exclude={"record", "findings"}))

    @staticmethod
    def from_json(stored: object) -> "IssueState":
        return _ADAPTER.validate_python(stored)


_ADAPTER = TypeAdapter(IssueState)


def _remains(triage: Triage) -> str:
    """A digest of what the verdict leaves untested or unread, and of what it asks for; empty if there is none."""
    remains = (*triage.loose_ends, *triage.unread, *triage.asks)
    return digest(*map(str, remains)) if remains else ""


def with_state(thread: Thread, state: IssueState) -> Thread:
    """The thread with the corrections, the question and the confirmation that are in force."""
    question = state.question
    if question and thread.has_reply_after(question.last_comment):
        question = replace(question, is_answered=True)
    confirmation = state.confirmation or state.close_in_force(thread)
    return replace(thread, corrections=state.corrections, question=question, confirmation=confirmation)


def after_state_changes(state: IssueState, thread: Thread, repository: Repository) -> IssueState:
    """The state without its confirmation, if the issue was reopened since, or its close is no longer as completed."""
    confirmation = state.confirmation
    if thread.issue.state != "open":
        if confirmation and confirmation.is_by_closing and not thread.confirmation_by_closing:
            return replace(state, confirmation=None)
        return state
    if confirmation and (confirmation.is_closed or reopenings(thread, repository) > confirmation.reopenings):
        return replace(state.unconfirmed(closed_at=""), disputed_at=int(time.time()))
    return state


def reopenings(thread: Thread, repository: Repository, until: float = float("inf")) -> int:
    """How often an open issue had been reopened by that time. It may be closed and reopened between two jobs."""
    if thread.record.get("state_reason") != "reopened":
        return 0
    events = repository.events(thread.record["number"], "reopened")
    return sum(datetime.fromisoformat(event["created_at"]).timestamp() <= until for event in events)
