"""What the bot found out about an issue: its cases, its status, and what the failure is."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum

from bot.diagnosis.component import FRONT_ENDS, Component
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.signatures import Signature
from bot.diagnosis.source_files import Clue, Location
from bot.model.attempt import Attempt
from bot.model.build import Build, Release
from bot.model.case import Case
from bot.model.gpu import Device, Gpu
from bot.model.run import Run
from bot.model.status import FAILING, PROVEN, Status
from bot.note import Note
from bot.report.issue import Issue, Material, Question
from bot.report.reported_failures import Topic


@dataclass(frozen=True)
class Request:
    """What a triage is asked to do."""

    compiler: str = "nightly"  # or any other name of a build
    flags: tuple[str, ...] = ()  # added to the reporter's
    compile: bool = True  # otherwise only the text is read
    repeat: int = 0  # another number compiles afresh, past the result cache
    compare: bool = True  # otherwise no older build is tried


class Rule(StrEnum):
    """The rule of `decide` that gave a triage its status. `--explain` prints it."""

    SILENCE = "nobody says that the compiler fails, and the build under test does not"
    FAILS = "an input of the issue fails on the build under test"
    PROVEN = "an older build fails as reported, the build under test passes, and nothing is left untested"
    CONFIRMED = "there is a proof, and a person has confirmed that it settles the issue"
    LOOSE_END = "there is a proof, but part of the issue was not tested"
    HELD_BACK = "a limit or a fault of the bot's kept back something that could change the verdict"
    NO_PROOF = "nothing fails on the build under test, and there is no proof of a fix"
    NOT_RUN = "what was run passes, but the run that is said to go wrong was not made"
    NOTHING_TO_RUN = "the issue has no input that can be run"


class Symptom(StrEnum):
    """The kind of failure that an issue reports."""

    COMPILE = "compile"
    WRONG_RESULT = "wrong-result"
    RUNTIME_ERROR = "runtime-error"
    RUNTIME_CRASH = "runtime-crash"
    RUNTIME_HANG = "runtime-hang"


@dataclass(frozen=True)
class Source:
    """The file of IREE's in which a failure arises."""

    path: str
    owners: tuple[str, ...]  # as CODEOWNERS writes them
    clue: Clue
    url: str

    @property
    def location(self) -> Location:
        return Location(self.path, self.clue)


@dataclass(frozen=True)
class Related:
    """Another issue whose failure is like this one's. It is stored in the record."""

    repository: str
    number: int
    title: str
    state: str
    relation: str  # "duplicate" or "related"
    reason: Note

    @property
    def key(self) -> tuple[str, int]:
        return self.repository, self.number


@dataclass(frozen=True)
class Triage:
    """The result of triaging one issue on one build. The comment, the labels and the JSON are made from it."""

    # What was read, and what is tested.
    issue: Issue
    topic: Topic
    build: Build | None = None  # the build under test; None when nothing was compiled
    fallback: str | None = None  # why that is not the build that was asked for
    reported_release: Release | None = None
    good_release: Release | None = None  # one that the reporter says compiles it
    reported: tuple[Failure, ...] = ()
    symptom: Symptom | None = None
    material: Material = field(default_factory=Material)

    # What `decide` made of the runs.
    status: Status = Status.INCONCLUSIVE
    rule: Rule | None = None
    cases: tuple[Case, ...] = ()  # the one that gives the status comes first
    other_cases: tuple[Case, ...] = ()  # tried, but not what the issue is about
    notes: tuple[Note, ...] = ()  # what a reader must know to weigh the status
    asks: tuple[Note, ...] = ()  # what the reporter could supply
    loose_ends: tuple[Note, ...] = ()  # what the issue shows and no run covered, which blocks a proof
    unread: tuple[Note, ...] = ()  # each link that was not read and that none of those three names, with the reason

    # What the failure is.
    failure: Failure | None = None  # on the build under test, else on the control, else the pasted one
    signature: Signature | None = None
    component: Component | None = None
    component_label: str | None = None
    source: Source | None = None
    related: tuple[Related, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def case(self) -> Case | None:
        """The case that gives the status."""
        return self.cases[0] if self.cases else None

    @property
    def all_cases(self) -> tuple[Case, ...]:
        return (*self.cases, *self.other_cases)

    @property
    def current(self) -> Attempt | None:
        """That case's attempt on the build under test, if one was made."""
        return self.case.current if self.case else None

    @property
    def failing_control(self) -> Attempt | None:
        """That case's attempt on an older build that failed as reported, or like it."""
        return self.case.failing_control if self.case else None

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple(run for case in self.all_cases for run in case.runs)

    @property
    def compiler(self) -> str | None:
        """The version of the build under test."""
        return self.build.version if self.build else None

    @property
    def is_failing(self) -> bool:
        return self.status in FAILING

    @property
    def is_proven(self) -> bool:
        """Whether a case has a proof and the issue has no loose end."""
        return self.status in PROVEN

    @property
    def fails_when_run(self) -> bool:
        """Whether `failure` is the module's, and not the compiler's."""
        return self.failure is not None and self.failure.step is Step.RUN

    @property
    def without_their_gpu(self) -> tuple[Attempt, ...]:
        """The attempts that leave the issue open for want of a GPU. Strangers' inputs are not among them."""
        if self.status is not Status.INCONCLUSIVE or all(failure.step is Step.COMPILE for failure in self.reported):
            return ()
        return tuple(
            case.attempt
            for case in self.all_cases
            if case.attempt.gpu_lack and case.reproducer.provenance.is_trusted and not case.reproducer.is_said_right
            if case.reproducer.role.is_in_the_issue
        )

    @property
    def needed_gpu(self) -> Gpu | None:
        """The GPU on which a run could settle the issue: the bot had none, or not the reporter's model."""
        if self.without_their_gpu:
            return self.without_their_gpu[0].reproducer.gpu
        if self.status is Status.INCONCLUSIVE and self.case and self.case.attempt.is_ok and self.case.other_gpus:
            return None if self.case.has_a_proof else self.case.reproducer.gpu
        return None

    @property
    def devices(self) -> tuple[Device, ...]:
        """The GPUs on which modules were run."""
        return tuple(dict.fromkeys(run.device for run in self.runs if run.device))

    @property
    def passes_on_a_control(self) -> bool:
        """Whether an older build passes the very command that the build under test was given."""
        if self.case is None:
            return False
        current = self.case.attempt
        return any(
            control.passed_in_full
            and (control.step is Step.RUN or current.step is not Step.RUN)
            and not control.dropped_unlike(current)
            and not control.ignored_cpu_unlike(current)
            for control in self.case.controls
        )

    @property
    def could_be_a_regression(self) -> bool:
        """Whether it now crashes, or fails past input checking. A front end may reject old IR on purpose."""
        if not self.is_failing or self.failure is None:
            return False
        if self.fails_when_run or self.failure.kind is not Kind.ERROR:
            return True
        # Wheels have no assertions, so that an old one passed does not show that the input was ever sound.
        if any(reported.assertion for reported in self.reported):
            return False
        is_in_a_front_end = self.component is not None and self.component.name in FRONT_ENDS
        return bool(self.failure.passes) and not is_in_a_front_end

    @property
    def error(self) -> str | None:
        """The root diagnostic on the build under test."""
        failure = self.current.run.failure if self.current else None
        return failure.summary if failure else None

    @property
    def fingerprint(self) -> str | None:
        """What groups `failure` with others. A wrong result, or a module that crashes, shows too little to have one."""
        if self.failure and (self.failure.step is Step.COMPILE or self.failure.kind is Kind.ERROR):
            return fingerprint(self.failure)
        return None

    @property
    def confirmed_by(self) -> str | None:
        """The login that made the status `fixed`."""
        if self.status is Status.FIXED and self.issue.confirmation:
            return self.issue.confirmation.by or None
        return None

    @property
    def question(self) -> Question | None:
        """The request to confirm this proof, if the reporter has had one. A new input calls for a new request."""
        asked = self.issue.question
        if asked is None or self.material.adds_an_input_to(asked.material):
            return None
        return asked

    @property
    def is_worth_saying(self) -> bool:
        """Whether to comment unasked. That the bot cannot judge a run is no news to anyone."""
        if self.status is Status.NOT_APPLICABLE:
            return False
        if self.symptom in (None, Symptom.COMPILE) or self.is_failing or self.is_proven or self.needed_gpu:
            return True
        if any(case.second_opinion or case.failing_control or case.attempt.has_changed for case in self.cases):
            return True
        call = self.case.reproducer.call if self.case else None
        if call is None and self.asks and self.symptom is Symptom.WRONG_RESULT:
            return True
        is_out_of_reach = call is None or (call.obstacle is not None and call.ask is None)
        return not is_out_of_reach and self.status is not Status.INCONCLUSIVE

    @property
    def wants_bisect(self) -> bool:
        """Whether both ends of a search are known, so that it is worth making unasked."""
        return self.is_proven or (self.is_failing and (self.good_release is not None or self.passes_on_a_control))

    @property
    def wants_investigation(self) -> bool:
        """Whether the failure is one that an investigation can narrow down."""
        current = self.current
        if not self.is_failing or current is None or current.failure is None:
            return False
        if self.fails_when_run:
            return current.failure.kind is Kind.WRONG
        return current.invocation.tool == "iree-compile" and not current.for_hang

    @property
    def subject(self) -> str:
        """A digest of the input, command and failure. Findings are stored under it, and last while it holds."""
        call = self.case.reproducer.call if self.case else None
        if self.failure and self.fails_when_run and call:
            values = call.reference.values if call.reference else ()
            files = [file.digest for file in call.files]
            return self._digest(self.fingerprint or self.failure.kind, *call.flags, *files, *map(str, values))
        without_version = (self.fingerprint or "").partition(" ")[2]
        return self._digest(without_version)

    def has_subject(self, subject: str) -> bool:
        """Whether a stored subject is this triage's. Release 9ed8295 made them of the status and fingerprint v1."""
        if subject == self.subject:
            return True
        first_fingerprint = fingerprint(self.failure, version=1) if self.failure else None
        return any(subject == self._digest(status.value, first_fingerprint) for status in Status)

    def _digest(self, *more: str | None) -> str:
        parts: tuple[object, ...] = ()
        if self.case:
            reproducer = self.case.reproducer
            parts = reproducer.tool, reproducer.flags, reproducer.input.digest, *reproducer.prelude
        return hashlib.sha256(repr((*parts, *more)).encode()).hexdigest()[:16]
