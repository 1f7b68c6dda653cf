"""What is learned after the verdict, by bisecting, reducing, investigating and checking pull requests.

All of it is stored, so give a new field a default, and never rename one.
"""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache

from pydantic import TypeAdapter

from bot.diagnosis.phrases import backend_in
from bot.model.attempt import Outcome
from bot.model.triage import Triage
from bot.repository_config import RepositoryConfig


class Change(StrEnum):
    """What a reduction may do to an input besides removing operations. The values are stored."""

    SHAPES = "shapes"
    DYNAMIC_SIZES = "dynamic sizes"
    CONSTANTS = "constants"
    SETTINGS = "settings"
    PASSES = "passes"


@dataclass(frozen=True)
class Reduction:
    """A smaller input that gives the same failure."""

    compiler: str
    name: str  # of the reduced input, as `argv` has it
    text: str
    argv: tuple[str, ...]
    operations_before: int
    operations_after: int
    compiler_runs: int
    is_complete: bool  # False when the time limit or Ctrl-C ended it
    was_interrupted: bool = False  # by Ctrl-C
    changes: tuple[Change, ...] = ()
    shapes: tuple[tuple[str, str], ...] = ()  # each that changed, as it was and as it is
    dropped_flags: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # the files that its flags name
    passes_on: str = ""  # the last good build, which was seen to compile it
    unchecked_on: str = ""  # the last good build, if that cannot read it

    @property
    def flags(self) -> tuple[str, ...]:
        """Its command without the tool, the input and the output."""
        return self.argv[2:-2]


@dataclass(frozen=True)
class Experiment:
    """A run on another build or with added flags, as it is stored and listed."""

    by: str  # a login
    build: str
    flags: tuple[str, ...]
    outcome: str
    error: str = ""
    left_out: tuple[str, ...] = ()  # flags that the build lacks, and those of `flags` that are not allowed
    input: str = ""  # its digest: an experiment says nothing of another input
    unknown: tuple[tuple[str, str], ...] = ()  # those that the build lacks, each with the nearest that it has
    is_reported: bool | None = None  # whether the error is the reported one; None where there is none to compare
    works_around: str = ""  # the subject of the failure that the build has without the flags, and not with them

    @property
    def used(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.flags if flag not in self.left_out)

    @property
    def refused(self) -> tuple[str, ...]:
        return tuple(flag for flag in self.left_out if flag not in dict(self.unknown))


class Finding(StrEnum):
    """What a pull request's build does with the reproducer, beside its base."""

    FIXES = "fixes it"  # passes there, and fails on its base
    BASE_PASSES = "passes, as does its base"
    BASE_UNCLEAR = "passes, with no control"
    STILL_FAILS = "still fails"
    FAILS_DIFFERENTLY = "fails differently"
    NO_ANSWER = "no answer"
    NOT_RUN = "not run"  # a fork's build, for which no maintainer has asked


@dataclass(frozen=True)
class PullRequestCheck:
    """What a pull request does to an issue's reproducer."""

    repository: str
    number: int
    head: str  # the commit that was tested
    artifact: int
    subject: str  # that of the triage it was made for
    finding: Finding
    base: str = ""  # the control's `version`
    detail: str = ""  # the other error, or why there is no answer
    is_overtaken: bool = False  # a later push has not been run
    needs_maintainer: bool = True  # to run that push; otherwise there is just no build of it, or none was asked for
    says_it_fixes: bool = False  # false where it has a line only because a maintainer had it tried
    is_merged: bool = False

    @property
    def is_settled(self) -> bool:
        """Whether another check would say no more. The base's own artifact may yet come."""
        return self.finding not in (Finding.BASE_UNCLEAR, Finding.NOT_RUN)


@dataclass(frozen=True)
class Measurement:
    """What one build did with an input, as it is stored."""

    version: str
    result: Outcome
    detail: str = ""  # the other error, or why it was skipped


@dataclass(frozen=True)
class Commit:
    """A commit of IREE's that a bisection names."""

    sha: str
    title: str
    paths: tuple[str, ...] = ()
    pull_request: int | None = None

    @property
    def moves_llvm(self) -> bool:
        return "third_party/llvm-project" in self.paths

    @property
    def only_moves_llvm(self) -> bool:
        """Whether it changes nothing but LLVM and the other projects that are built on it."""
        return self.moves_llvm and all(path.startswith("third_party/") for path in self.paths)


@dataclass(frozen=True)
class Bisection:
    """Where a failure went away or came, with every build that was measured on the way."""

    steps: tuple[Measurement, ...]  # oldest first
    first_good: str | None = None
    first_bad: str | None = None
    fails_since: str | None = None  # the oldest seen with today's error, where the one before does not compile either
    before: str | None = None  # the newest release that could run it on the other side of the boundary
    skipped: tuple[str, ...] = ()  # releases inside the boundary, which blur it
    compare_url: str | None = None
    suspects: tuple[Commit, ...] = ()
    commit: Commit | None = None  # the one that makes the change: it and its parent were both measured
    narrowed_to: tuple[str, str] | None = None  # the measured builds on each side, if commits brought them closer
    blurred_by: str = ""  # why there is no one commit
    unlisted: int = 0  # the newest commits of a range too long to list, among which no suspect was sought
    is_of_runs: bool = False  # a build passes if its module runs well
    further_back: "FurtherBack | None" = None

    def outcome_of(self, version: str) -> Outcome:
        """What one of the measured builds did."""
        return next(step.result for step in self.steps if step.version == version)

    def says(self, result: Outcome, what: str = "") -> str:
        """An outcome as the predicate of a sentence about a build. `what` is the object, where the verb takes one."""
        if result is not Outcome.PASSES:
            return result.value
        words = ("runs", what, "well") if self.is_of_runs else ("compiles", what)
        return " ".join(word for word in words if word)

    @property
    def home(self) -> str:
        """The address of the repository that has its commits, if that is known."""
        return (self.compare_url or "").rpartition("/compare/")[0]

    @property
    def ends(self) -> tuple[str, ...]:
        """The builds before and after the change, if one of them compiles the input."""
        after = self.first_bad or self.first_good
        return (self.before, after) if self.before and after else ()


@dataclass(frozen=True)
class FurtherBack:
    """A reduced input that shows the error on builds which stop earlier on the original."""

    reduction: Reduction
    bisection: Bisection


@dataclass(frozen=True)
class Dispatch:
    """The one dispatch of a model that fails when it is compiled alone."""

    name: str
    text: str
    argv: tuple[str, ...]


@dataclass(frozen=True)
class Workaround:
    """A change to the command with which the failure does not show."""

    kind: str  # "without", "with" or "backend"
    flags: tuple[str, ...]
    was_run: bool = False  # its module gave the right result

    @property
    def preposition(self) -> str:
        """The word to put before its flags."""
        return "for" if self.kind == "backend" else self.kind

    @property
    def backend(self) -> str:
        """The other back end that it compiles for. Empty if it keeps the back end."""
        return backend_in(self.flags) if self.kind == "backend" else ""


@dataclass(frozen=True)
class Divergence:
    """The first dispatch whose output is not that of a command which gives the right result."""

    dispatch: str
    difference: str
    good: Workaround
    text: str = ""  # its IR


@dataclass(frozen=True)
class Investigation:
    """What narrows a failure down, and the ways around it."""

    dispatch: Dispatch | None = None  # the one that fails alone
    failing_pass: str = ""
    ir_before: str = ""
    workarounds: tuple[Workaround, ...] = ()  # for the same hardware
    divergence: Divergence | None = None  # of a wrong result
    clues: tuple[Workaround, ...] = ()  # for another back end or other hardware, so of no use to the reporter

    def __post_init__(self) -> None:
        # Earlier releases stored other back ends among the workarounds.
        others = tuple(way for way in self.workarounds if way.backend)
        object.__setattr__(self, "clues", (*self.clues, *others))
        object.__setattr__(self, "workarounds", tuple(way for way in self.workarounds if way not in others))


@dataclass(frozen=True)
class RegressionTest:
    """A lit test that fails until the issue is fixed."""

    compiler: str  # the build that it was made on
    name: str  # of its file
    text: str  # the whole file, from its RUN line on
    argv: tuple[str, ...]  # the RUN line's command without FileCheck, on the file called `name`
    failing_pass: str = ""  # its name in a pipeline; empty where no pass is known
    folder: str = ""  # in IREE's tree, where it belongs
    why_whole: str = ""  # why it runs iree-compile and not one pass, as a clause in our own words
    needs: tuple[str, ...] = ()  # the files that its flags name, which must lie beside it
    steps: tuple[Measurement, ...] = ()  # the builds that it was run on, oldest first; `PASSES` means that it passes
    is_complete: bool = True  # False when the time limit or Ctrl-C ended its reduction
    was_interrupted: bool = False  # by Ctrl-C
    existing_file: str = ""  # in IREE's tree: the lit file of that pass
    can_append: bool = False  # that file has the same RUN line
    missing_tool: str = ""  # a program that the folder's BUILD.bazel does not list yet
    has_bazel: bool = True  # False where the folder's CMakeLists.txt is written by hand

    def seen(self, result: Outcome) -> tuple[str, ...]:
        """The versions on which the test had this outcome."""
        return tuple(step.version for step in self.steps if step.result is result)


@dataclass(frozen=True)
class Findings:
    """All that has been found for one triage. It lasts until the input, the command or the failure changes."""

    subject: str = ""  # that of the triage they were made for
    bisection: Bisection | None = None
    reduction: Reduction | None = None
    investigation: Investigation | None = None
    regression_test: RegressionTest | None = None

    def bisects(self, triage: Triage) -> bool:
        """Whether the bisection is of what the verdict now says: of the fix, or of the failure."""
        return self.bisection is not None and bool(self.bisection.first_good) != triage.is_failing

    def as_shown_for(self, triage: Triage) -> "Findings":
        """Without the investigation once the failure is gone, as a way around it is then of no use."""
        return self if triage.is_failing else replace(self, investigation=None)

    def added_to(self, earlier: "Findings") -> "Findings":
        """Only what a search has found since."""
        same = (name for name in _KINDS if getattr(self, name) == getattr(earlier, name))
        return replace(self, **{name: getattr(Findings, name) for name in same})

    def including(self, new: "Findings") -> "Findings":
        return replace(self, **{name: getattr(new, name) for name in _KINDS if getattr(new, name)})

    def to_json(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Findings":
        return _adapter().validate_json(text)


_KINDS = [field.name for field in fields(Findings) if field.name != "subject"]


def labels_for(triage: Triage, findings: Findings | None, config: RepositoryConfig) -> tuple[str, ...]:
    """The triage's labels, and that of a regression once a bisection has found a first bad build."""
    has_a_first_bad = findings and findings.bisection and findings.bisection.first_bad
    label = config.regression_label
    if label and has_a_first_bad and triage.could_be_a_regression and label not in triage.labels:
        return (*triage.labels, label)
    return triage.labels


@cache
def _adapter() -> TypeAdapter[Findings]:
    return TypeAdapter(Findings)
