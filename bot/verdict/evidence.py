"""What could be run, and what came of running it. No value here knows what kind of build or step it describes."""

from dataclasses import dataclass, replace
from enum import StrEnum

from bot.diagnosis.failure import Failure, Step
from bot.model.reproducer import Standing
from bot.note import Note


@dataclass(frozen=True, order=True)
class Build:
    rank: int  # a later build has a higher one
    name: str
    checks_assertions: bool = False

    def __str__(self) -> str:
        return self.name


class Basis(StrEnum):
    """How near the controls are to the reporter's build."""

    REPORTED = "the reporter's own"
    DATED = "around the date of the reporter's"
    GUESSED = "guessed"


@dataclass(frozen=True)
class Candidate:
    """One input with one command."""

    id: int  # the likelier has the lower, which orders cases of equal status and decides nothing
    name: str
    input: str  # equal for candidates that differ only in their command
    standing: Standing
    controls: tuple[Build, ...] = ()  # in the order to try them
    basis: Basis = Basis.GUESSED
    refused: tuple[str, ...] = ()  # flags left out that may matter
    added: tuple[str, ...] = ()  # flags that make it an experiment
    is_cut: bool = False
    is_excerpt: bool = False
    is_someone_elses: bool = False
    is_trusted: bool = True  # no part of it comes from a stranger
    file_flags: tuple[str, ...] = ()  # those that name a file of the issue, such as a tuning spec
    is_wrapped: bool = False  # one operation, in a function of ours
    is_in_no_input: bool = False  # and no input of the issue has it as the error quotes it
    for_this_host: bool = False  # compiles for whichever CPU it runs on
    foreign_host: bool = False  # relies on a CPU of the reporter's that we could not stand in for
    needs_another_machine: bool = False  # to run its module, such as a GPU
    is_said_right: bool = False  # the report gives its run as one that works


class Setup(StrEnum):
    PLAIN = "as given"
    PORTED = "ported by a control"
    AS_ON_TARGET = "without what the target lacks"
    AGAIN = "a second time"
    ONCE_MORE = "a third time"
    WRAPPER_ALONE = "a sound operation in the same wrapper"
    OTHER_BACKEND = "on another CPU back end"
    WITHOUT_FILES = "without the files that its flags name"


@dataclass(frozen=True)
class Need:
    """One run."""

    candidate: int
    build: Build
    setup: Setup = Setup.PLAIN


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNREAD = "could not read the input"
    REFUSED = "refused the command"
    STOPPED = "stopped at a limit"
    OUR_FAULT = "failed for want of something here"
    UNINSTALLED = "could not be installed"
    UNTRIED = "not tried"
    OVER_THE_LIMIT = "not tried, as the issue has too much to run"


@dataclass(frozen=True)
class Observation:
    of: Need
    result: Result
    failure: Failure | None = None  # only one that may be compared with the report's
    detail: str = ""  # the error, the limit, or why it was not tried
    seconds: float = 0
    dropped: tuple[str, ...] = ()  # flags that the build lacks
    lost: tuple[str, ...] = ()  # those of them that pick the target or the pipeline
    made_up_weights: bool = False
    ignored_cpu: bool = False
    step: Step = Step.COMPILE  # the last that was made
    unchecked: Note | None = None  # why passing says nothing of the module: it was not run, or not judged
    lacks: Note | None = None  # what the reporter could supply to change that
    owes_a_run: bool = False  # the report gives a way to run it on a CPU, and it is the bot that could not
    is_judged: bool = False  # its results were compared with a right answer
    rounding: Note | None = None  # the size of the difference from that, where it is within rounding
    fails_its_own_check: bool = False  # the reporter's --expected_output fails on that difference
    mistake: Note | None = None  # of the reporter's, which explains the failure

    @property
    def build(self) -> Build:
        return self.of.build

    @property
    def passed(self) -> bool:
        """Whether it passed with the target and pipeline that were asked for."""
        return self.result is Result.PASSED and not self.lost

    @property
    def failed(self) -> bool:
        return self.result is Result.FAILED

    @property
    def ran(self) -> bool:
        return self.result not in (Result.UNINSTALLED, Result.UNTRIED, Result.OVER_THE_LIMIT)


@dataclass(frozen=True)
class Evidence:
    target: Build
    candidates: tuple[Candidate, ...] = ()
    observations: tuple[Observation, ...] = ()

    def including(self, observations: list[Observation]) -> "Evidence":
        return replace(self, observations=(*self.observations, *observations))


class Lacking(Exception):
    """A rule has asked for runs that the evidence does not hold. `decide` turns this into its answer."""

    def __init__(self, needs: tuple[Need, ...]) -> None:
        self.needs = needs


class Runs:
    """The evidence as the rules read it: by naming a run. One that no rule names can change nothing."""

    def __init__(self, evidence: Evidence) -> None:
        self.target = evidence.target
        self._observed = {observation.of: observation for observation in evidence.observations}

    def all(self, *needs: Need) -> list[Observation]:
        """Asked for together, they can be run side by side."""
        if lacking := tuple(need for need in dict.fromkeys(needs) if need not in self._observed):
            raise Lacking(lacking)
        return [self._observed[need] for need in needs]

    def one(self, candidate: Candidate, build: Build, setup: Setup = Setup.PLAIN) -> Observation:
        return self.all(Need(candidate.id, build, setup))[0]
