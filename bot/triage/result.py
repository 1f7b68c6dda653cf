"""What a triage is asked to do, and what it found."""

import hashlib
from dataclasses import dataclass, field

from bot.builds.compilers import Target
from bot.builds.compiling import Run
from bot.diagnosis.component import Component
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.signatures import Signature
from bot.model.build import Release
from bot.model.status import FAILING, PROVEN, Status
from bot.note import Note
from bot.report.issue import Issue, Material, Question
from bot.report.topic import Topic
from bot.triage.case import Case
from bot.triage.claims import Symptom
from bot.triage.related import Related
from bot.triage.source import Source
from bot.verdict.decide import Rule
from bot.verdict.evidence import Evidence


@dataclass(frozen=True)
class Request:
    compiler: str = "nightly"  # or any other name of a build
    flags: tuple[str, ...] = ()  # added to the reporter's
    compile: bool = True
    repeat: int = 0  # another number compiles afresh


@dataclass(frozen=True)
class Triage:
    issue: Issue
    topic: Topic
    status: Status
    target: Target | None = None  # None when nothing was compiled
    reported_release: Release | None = None
    good_release: Release | None = None  # one that the reporter says compiles it
    reported: tuple[Failure, ...] = ()
    cases: tuple[Case, ...] = ()  # the one that decides the verdict first
    set_aside: tuple[Case, ...] = ()  # tried, but not what the issue is about
    failure: Failure | None = None  # the target's, else the control's, else the pasted one
    signature: Signature | None = None
    component: Component | None = None
    component_label: str | None = None
    related: tuple[Related, ...] = ()
    labels: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()  # what a reader must know to weigh the verdict
    asks: tuple[Note, ...] = ()  # what the reporter could supply
    loose_ends: tuple[Note, ...] = ()  # what keeps a proof from being a fix
    evidence: Evidence | None = None
    rule: Rule | None = None  # the one that decided
    symptom: Symptom | None = None
    source: Source | None = None  # the file of IREE's in which `failure` arises
    material: Material = field(default_factory=Material)

    @property
    def case(self) -> Case | None:
        return self.cases[0] if self.cases else None

    @property
    def is_failing(self) -> bool:
        return self.status in FAILING

    @property
    def is_proven(self) -> bool:
        return self.status in PROVEN

    @property
    def confirmed_by(self) -> str | None:
        """The login that made the status `fixed`."""
        confirmation = self.issue.confirmation if self.status is Status.FIXED else None
        return (confirmation.by or None) if confirmation else None

    @property
    def question(self) -> Question | None:
        """The one that the reporter was asked about this proof. A new input calls for a new one."""
        asked = self.issue.question
        return asked if asked and not self.material.adds_an_input_to(asked.material) else None

    @property
    def fails_when_run(self) -> bool:
        """Whether the failure at hand is the module's, and not the compiler's."""
        return self.failure is not None and self.failure.step is Step.RUN

    @property
    def is_worth_saying(self) -> bool:
        """Whether to comment unasked. That the bot cannot judge a run is no news to anyone."""
        if self.status is Status.NOT_APPLICABLE:
            return False
        if self.symptom in (None, Symptom.COMPILE) or self.is_failing or self.is_proven:
            return True
        if any(case.finding or case.witness or (case.target and case.target.has_changed) for case in self.cases):
            return True
        call = self.case.reproducer.call if self.case else None
        is_out_of_reach = call is None or (call.obstacle is not None and call.ask is None)
        return not is_out_of_reach and self.status is not Status.INCONCLUSIVE

    @property
    def error(self) -> str | None:
        """The target's root diagnostic."""
        failure = self.case.target.run.failure if self.case and self.case.target else None
        return failure.summary if failure else None

    @property
    def fingerprint(self) -> str | None:
        """Two wrong results, or two modules that crash, show nothing that could make them one bug."""
        is_telling = self.failure and (self.failure.step is Step.COMPILE or self.failure.kind is Kind.ERROR)
        return fingerprint(self.failure) if self.failure and is_telling else None

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(run for case in (*self.cases, *self.set_aside) for run in case.runs)

    @property
    def subject(self) -> str:
        """Equal for two triages of one input, command and failure, whatever has become of that failure."""
        if self.failure and self.fails_when_run and self.case and (call := self.case.reproducer.call):
            values = call.reference.values if call.reference else ()
            files = (file.digest for file in call.files)
            return self._digest(self.fingerprint or self.failure.kind, *call.flags, *files, *map(str, values))
        return self._digest((self.fingerprint or "").partition(" ")[2])

    def has_subject(self, subject: str) -> bool:
        """The first release made subjects of the verdict too, and of the first fingerprint."""
        first = fingerprint(self.failure, version=1) if self.failure else None
        return subject == self.subject or any(subject == self._digest(status.value, first) for status in Status)

    def _digest(self, *more: str | None) -> str:
        reproducer = self.case.reproducer if self.case else None
        parts = (reproducer.tool, reproducer.flags, reproducer.input.digest, *reproducer.prelude) if reproducer else ()
        return hashlib.sha256(repr((*parts, *more)).encode()).hexdigest()[:16]

    @property
    def wants_bisect(self) -> bool:
        return self.is_proven or (self.is_failing and self.good_release is not None)

    @property
    def wants_investigation(self) -> bool:
        target = self.case.target if self.case and self.is_failing else None
        if target and target.failure and self.fails_when_run:
            return target.failure.kind is Kind.WRONG
        return bool(target and target.failure and target.invocation.tool == "iree-compile" and not target.for_hang)


def compiler_of(triage: Triage) -> str | None:
    return triage.target.release.version if triage.target else None
