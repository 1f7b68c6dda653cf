"""All that the bot knows of one issue, as one value. `state_store` keeps it."""

import time
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from bot.comment.next_step import Who, next_step
from bot.errors import TriageError
from bot.followups.experiments import Experiment
from bot.followups.findings import Finding, Findings, PullRequestCheck
from bot.followups.regression_test import wants_test
from bot.github.task import TaskKind, digest
from bot.model.status import PROVEN, Status
from bot.model.triage import Request, Triage
from bot.report.excerpts import Excerpts
from bot.report.issue import Aspect, Confirmation, Correction, Question
from bot.store.verdicts import RowCopy, UnixTime
from bot.verdict.decide import RULES

MAX_EXPERIMENTS = 8
MAX_PULL_REQUESTS = 6
MAX_UNDER_WAY = 5
MAX_UNRELATED = 20

Spent = tuple[tuple[str, UnixTime], ...]


@dataclass(frozen=True)
class IssueState:
    """It outlives a deploy: give a new field a default, and never rename one."""

    subject: str = ""  # the input, command and failure of the standing verdict
    spec: str = "nightly"  # the standing target
    flags: tuple[str, ...] = ()  # before there were experiments, those of the last /retest
    baseline: Status | None = None  # the standing verdict, with which a sweep compares
    baseline_compiler: str | None = None
    wanted: tuple[TaskKind, ...] = ()  # follow-ups not yet done
    labels: tuple[str, ...] = ()  # the bot's now, counting those that a person took off
    digest: str = ""  # of the text that was read
    rules: int = 0  # the version of those that gave the verdict
    remains: str = ""  # a digest of the verdict's loose ends and of what it asks for
    findings: Findings | None = None
    experiments: tuple[Experiment, ...] = ()
    labels_ever_set: tuple[str, ...] = ()  # in lower case; in the Action, other workflows act under the same login
    spent: Spent = ()  # in the Action, the login and Unix time of each use of the quota
    corrections: tuple[Correction, ...] = ()  # those in force, oldest first
    reset_at: int = 0  # the Unix time of a maintainer's last `/triage reset`
    reporter_reset_at: int = 0  # and of the reporter's
    under_way: tuple[tuple[str, str], ...] = ()  # slow commands not yet answered: the reply's key, and the line
    pull_requests: tuple[PullRequestCheck, ...] = ()  # those that say they fix it, or that a maintainer had tried
    disputed_at: UnixTime = 0  # when it was last reopened though the verdict was `fixed`
    row: RowCopy | None = None  # in the Action, for the weekly report
    question: Question | None = None
    confirmation: Confirmation | None = None
    withdrawn_close: str = ""  # the time of a close that confirms nothing any more, as GitHub writes it
    next_for: Who | None = None  # whom the comment asks to act
    excerpts: Excerpts | None = None  # in the comment's copy, those that it shows; the database has all
    deleted_replies: tuple[str, ...] = ()  # the keys of replies that quoted removed text, and are not owed again
    has_comment: bool = False  # one was posted, and is posted again if it is deleted

    @property
    def request(self) -> Request:
        return Request(compiler=self.spec, flags=self.flags)

    @property
    def shows_an_experiment(self) -> bool:
        """Whether an earlier release let a /retest take the place of the verdict."""
        return not self.rules and self.request != Request()

    @property
    def standing_request(self) -> Request:
        return Request() if self.shows_an_experiment else self.request

    @property
    def is_proven_by_older_rules(self) -> bool:
        return self.baseline in PROVEN and self.rules < RULES

    @property
    def is_erased(self) -> bool:
        """Whether text was removed from the issue since the verdict was given."""
        return self.baseline is not None and not self.subject

    def is_about(self, triage: Triage) -> bool:
        """Whether the triage has the input, the failure and the result of the standing verdict."""
        standing = self.baseline or triage.status
        return triage.has_subject(self.subject) and triage.status.as_measured is standing.as_measured

    def says(self, triage: Triage) -> bool:
        """Whether the comment would stay as it is."""
        if not self.is_about(triage) or self.remains != _remains(triage) or self.shows_an_experiment:
            return False
        return not triage.is_proven or self.confirms_as(triage)

    def confirms_as(self, triage: Triage) -> bool:
        """Whether the comment on a proof is as far on the way to `fixed` as the triage is."""
        is_same_step = (self.baseline, self.next_for) == (triage.status, next_step(triage, Findings()).who)
        return is_same_step and triage.question is not None

    def after_asking(self, triage: Triage, last_comment: int, closed_at: str) -> "IssueState":
        """With the question and the confirmation as the triage leaves them."""
        state = replace(self, question=None if triage.is_failing else triage.question)
        if triage.is_proven and not state.question:
            state = replace(state, question=Question(triage.material, int(time.time()), last_comment))
        if triage.status is Status.FIXED and (given := triage.issue.confirmation):
            material, is_closed = given.material or triage.material, triage.issue.state != "open"
            return replace(state, confirmation=replace(given, material=material, is_closed=is_closed))
        # A limit or a fault of ours takes nobody's word back.
        if self.confirmation and (triage.is_failing or not self.confirmation.covers(triage.material)):
            return state.unconfirmed(closed_at)
        return state

    def confirmed(self, new: Confirmation, at: int) -> "IssueState":
        self._require_no_later_reset(at, new.by_maintainer)
        is_outranked = self.confirmation is not None and self.confirmation.by_maintainer and not new.by_maintainer
        if self.confirmation and is_outranked and new.material and self.confirmation.covers(new.material):
            return self
        return replace(self, confirmation=new)

    def unconfirmed(self, closed_at: str) -> "IssueState":
        return replace(self, confirmation=None, withdrawn_close=closed_at)

    def findings_for(self, triage: Triage) -> Findings:
        lasts = self.findings is not None and triage.has_subject(self.findings.subject)
        return replace(self.findings if self.findings and lasts else Findings(), subject=triage.subject)

    def with_verdict(self, triage: Triage, request: Request, findings: Findings) -> "IssueState":
        undone = {
            TaskKind.INVESTIGATE: triage.wants_investigation and not findings.investigation,
            TaskKind.BISECT: triage.wants_bisect and not findings.bisects(triage),
            TaskKind.WRITE_TEST: wants_test(triage, findings),
        }
        inputs = {case.reproducer.input.digest for case in triage.all_cases}
        return replace(
            self,
            subject=triage.subject,
            spec=request.compiler,
            flags=tuple(request.flags),
            baseline=triage.status,
            baseline_compiler=triage.compiler,
            wanted=tuple(kind for kind in undone if undone[kind]),
            rules=RULES,
            remains=_remains(triage),
            next_for=next_step(triage, findings).who,
            findings=findings,
            experiments=tuple(experiment for experiment in self.experiments if experiment.input in inputs),
            pull_requests=tuple(check for check in self.pull_requests if triage.has_subject(check.subject)),
        )

    def with_experiment(self, experiment: Experiment) -> "IssueState":
        others = (one for one in self.experiments if (one.build, one.flags) != (experiment.build, experiment.flags))
        return replace(self, experiments=(*others, experiment)[-MAX_EXPERIMENTS:])

    def pull_request(self, number: int) -> PullRequestCheck | None:
        return next((check for check in self.pull_requests if check.number == number), None)

    def with_pull_request(self, check: PullRequestCheck) -> "IssueState":
        """Where there are too many, those that only wait go first: anyone can open one."""
        checks = (*self.without_pull_request(check.number).pull_requests, check)
        kept = sorted(checks, key=lambda one: one.finding is not Finding.NOT_RUN)[-MAX_PULL_REQUESTS:]
        return replace(self, pull_requests=tuple(sorted(kept, key=lambda one: one.number)))

    def without_pull_request(self, number: int) -> "IssueState":
        return replace(self, pull_requests=tuple(check for check in self.pull_requests if check.number != number))

    def corrected(self, new: Correction) -> "IssueState":
        """A job may be retried after a later one is done, so the time at which each was asked for decides."""
        old = next((one for one in self.corrections if new.replaces(one)), None)
        self._require_no_later_reset(new.at, new.by_maintainer)
        if old and (old.by_maintainer, old.at) > (new.by_maintainer, new.at):
            raise TriageError("A later correction has overtaken it.")
        kept = tuple(one for one in self.corrections if one is not old)
        if new.aspect is Aspect.UNRELATED and sum(one.aspect is new.aspect for one in kept) >= MAX_UNRELATED:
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

    def doing(self, key: str, line: str) -> "IssueState":
        return replace(self, under_way=tuple((dict(self.under_way) | {key: line}).items())[-MAX_UNDER_WAY:])

    def no_longer_doing(self, key: str) -> "IssueState":
        return replace(self, under_way=tuple(entry for entry in self.under_way if entry[0] != key))

    def to_json(self) -> dict[str, Any]:
        """Without the findings, which are bulky and are stored beside it."""
        return dict(_ADAPTER.dump_python(self, mode="json", exclude={"findings"}))

    @staticmethod
    def from_json(record: object) -> "IssueState":
        return _ADAPTER.validate_python(record)


_ADAPTER = TypeAdapter(IssueState)


def _remains(triage: Triage) -> str:
    return digest(*map(str, (*triage.loose_ends, *triage.asks))) if triage.loose_ends or triage.asks else ""
