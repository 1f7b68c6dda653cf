"""The record of an issue's verdict. It is stored once, and the pages, reports and later edits only format it.

Databases and comments on GitHub hold these types. Give a new field a default. Any other change needs a higher
`FORMAT`, and a step in `bot.store.upgrade`.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from bot.diagnosis.failure import Kind
from bot.model.attempt import Outcome
from bot.model.status import Status
from bot.model.triage import Related
from bot.note import Note

FORMAT = 1
MAX_INPUT_BYTES = 8 * 1024 * 1024  # of a bundle's input
MAX_EXTRA_BYTES = 1024 * 1024  # of a bundle's other files, together

UnixTime = Annotated[int, Field(ge=0, lt=2**33)]
IssueKey = tuple[str, int]  # the repository and the number


class Who(StrEnum):
    """A person who can be asked to act on an issue."""

    REPORTER = "reporter"
    MAINTAINER = "maintainer"


@dataclass(frozen=True)
class NextStep:
    """Who should act on an issue next, if anyone, and how."""

    who: Who | None
    text: str  # Markdown


@dataclass(frozen=True)
class BuildOutcome:
    """What one build did with the reproducer that decides the verdict."""

    version: str
    result: Outcome  # `FAILS` stands for the issue's own failure
    says: str  # the same in the comment's words

    @property
    def passes(self) -> bool:
        return self.result is Outcome.PASSES


@dataclass(frozen=True)
class ShownError:
    """An error that the comment quotes, and where it was seen."""

    text: str
    source: Literal["target", "control", "report", "limit"]
    build: str = ""  # empty for what the reporter pasted


@dataclass(frozen=True)
class RecordedRun:
    """One process that the triage ran."""

    compiler: str
    step: str
    argv: tuple[str, ...]
    outcome: str
    seconds: float
    log: str
    says: str  # the outcome in the comment's words
    input: Note  # tells the issue's inputs and commands apart
    is_set_aside: bool = False  # the verdict does not rest on it
    limit: str = ""  # the one that stopped it
    device: str = ""  # the GPU that it ran on, with the version of its driver


@dataclass(frozen=True)
class Rerun:
    """What it takes to run a bundle's module on another build's CPU runtime, and how it ended on the last build."""

    flags: tuple[str, ...]
    fault: Kind | None = None
    error: str = ""
    expected: tuple[str, ...] = ()  # by result, as --expected_output spells a value; empty where it is not known
    allowed: float = 0  # this and the next two are the fields of a Slack
    relative: float = 0
    is_rounded: bool = False


@dataclass(frozen=True)
class ResultCheck:
    """What makes a script fail while a module's results are wrong."""

    commands: tuple[tuple[str, ...], ...]  # in the place of the plain run
    program: str  # Python, which reads what the last of them prints
    is_partial: bool = False  # it may leave out some elements


@dataclass(frozen=True)
class Bundle:
    """What it takes to repeat the run that shows the failure."""

    compiler: str  # the build under test or, for a fixed issue, the release that failed
    command: tuple[str, ...]
    input_name: str
    run_command: tuple[str, ...] = ()  # of the module that `command` makes, where that was run
    extras: dict[str, str] = field(default_factory=dict)  # the files that the flags name, in base64
    run_index: int | None = None  # which of the writeup's runs this is
    input: bytes = b""  # stored in a column of its own, and loaded only on request
    rerun: Rerun | None = None
    check: ResultCheck | None = None
    hides_its_error: bool = False  # the compiler prints one, and still exits with 0


@dataclass(frozen=True)
class Writeup:
    """The bulky part of a record: the comment, and all that it says as values."""

    heading: str
    comment: str
    measurement: Note | None = None  # of a proof: the input and both builds
    tested: Note | None = None
    errors: tuple[ShownError, ...] = ()  # first the one that the heading speaks of
    builds: tuple[BuildOutcome, ...] = ()  # oldest first
    runs: tuple[RecordedRun, ...] = ()
    cases: tuple[Note, ...] = ()  # where there are several
    loose_ends: tuple[Note, ...] = ()
    untested: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    asks: tuple[Note, ...] = ()
    reported_version: str | None = None
    component_reason: Note | None = None
    component_is_guess: bool = False
    source: dict[str, Any] | None = None  # the file of IREE's in which it fails, as `--json` prints it
    source_url: str = ""
    subject: str = ""  # a digest of the input, the command and the failure
    reproducer: str = ""  # a digest of the input and the command
    failure_log: str = ""  # of the failure that the issue is indexed by
    backend: str = ""  # on which that failure was seen
    findings: str = "{}"  # as `Findings.to_json` gives them
    bundle: Bundle | None = None

    def to_json(self) -> dict[str, Any]:
        return dict(_adapter(Writeup).dump_python(self, mode="json", exclude={"bundle": {"input"}}))

    @staticmethod
    def from_json(stored: object) -> "Writeup":
        writeup: Writeup = _adapter(Writeup).validate_python(stored)
        return writeup


@dataclass(frozen=True)
class IssueRecord:
    """An issue's verdict, and who acts on it next. The default stands for an issue that has no verdict yet."""

    format: int = FORMAT
    status: Status | None = None
    compiler: str | None = None  # the build under test
    since: UnixTime = 0  # from when the status has stood; 0 if that is not known
    next_step: NextStep | None = None  # earlier releases recorded none
    labels: tuple[str, ...] = ()  # those that the verdict calls for
    has_comment: bool = True  # false where the bot kept silent
    has_reproducer: bool = False
    needed_gpu: str = ""  # the kind on which a run could settle it, as in "an AMD GPU"

    # What fails.
    component: str | None = None
    signature: str | None = None
    hint: str = ""  # the signature's
    fingerprint: str | None = None
    owners: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()

    # When it broke or was fixed. A build's name is empty where it is not known.
    is_regression: bool = False
    is_partly_fixed: bool = False
    failed_on: str = ""  # the newest build seen to fail, of an issue that is fixed
    fixed_in: str = ""  # by bisection
    compiled_on: str = ""  # the newest build seen to compile, of an issue that fails
    broken_in: str = ""  # by bisection
    is_blurred: bool = False  # builds just before the one that the bisection names could not be run
    commit: str = ""  # the one that was measured to make the change

    # How far a fix is confirmed.
    confirmed_by: str | None = None
    asked_at: UnixTime = 0  # when the reporter was asked to confirm it
    is_answered: bool = False

    # It is stored apart from the rest and may be pruned. The copy in the bot's comment lacks it.
    writeup: Writeup | None = None

    @property
    def who_acts(self) -> Who | None:
        return self.next_step.who if self.next_step else None

    def without_writeup(self) -> "IssueRecord":
        return replace(self, writeup=None)

    def without_related(self, unwanted: Collection[IssueKey]) -> "IssueRecord":
        return replace(self, related=tuple(other for other in self.related if other.key not in unwanted))

    def without_issue_text(self) -> "IssueRecord":
        """The record with every field emptied that may quote the issue."""
        step = NextStep(self.next_step.who, "") if self.next_step else None
        return replace(self, next_step=step, fingerprint=None, related=(), writeup=None)

    def to_json(self) -> dict[str, Any]:
        """All but the writeup."""
        return dict(_adapter(IssueRecord).dump_python(self, mode="json", exclude={"writeup"}))

    @staticmethod
    def from_json(stored: object) -> "IssueRecord":
        record: IssueRecord = _adapter(IssueRecord).validate_python(stored or {})
        return record


@cache
def _adapter(stored_type: type) -> TypeAdapter[Any]:
    return TypeAdapter(stored_type)
