"""One piece of work on one issue. It names the issue, whose text is read afresh."""

import hashlib
import time
from dataclasses import asdict, dataclass, field, fields, replace
from enum import IntEnum, StrEnum
from typing import Any, Self


class TaskKind(StrEnum):
    TRIAGE = "triage"  # opened, edited or reopened
    REFRESH = "refresh"  # commented on, closed, moved or deleted: matters only to an issue already known
    COMMAND = "command"
    INVESTIGATE = "investigate"
    BISECT = "bisect"
    WRITE_TEST = "write-test"
    RECHECK = "recheck"  # a sweep's silent run
    ANNOUNCE = "announce"  # a sweep's word on a changed verdict
    SURVEY = "survey"  # an old issue's verdict, stored and not posted
    ADOPT = "adopt"  # an old issue's verdict, posted
    PULL_REQUEST = "pull-request"  # of IREE's: the one of that number, or with 0 that of the branch in `line`
    CHECK_FIX = "check-fix"  # run the issue on the pull request in `compiler`
    GIVE_UP = "give-up"  # the word that a command's job was parked
    UNLIST = "unlist"  # an issue that it lists as related has gone, or has another title


class Priority(IntEnum):
    NOW = 1
    ASKED = 2
    UNASKED = 3
    SWEEP = 4


@dataclass(frozen=True)
class Task:
    """Queued tasks outlive a deploy: give a new field a default, and never rename a kind."""

    kind: TaskKind
    repository: str
    number: int
    cause: str  # a delivery's id, or whatever else tells this task from a repeat of it
    priority: Priority = Priority.NOW
    sender: str = ""
    comment_id: int = 0
    line: str = ""  # a command as it was typed
    compiler: str = ""  # a sweep's
    delivery: str = ""  # the one that set this off, for the logs
    delay: float = 0
    created_at: float = field(default_factory=time.time, compare=False)
    misses: int = field(default=0, compare=False)  # attempts that ended in a 404
    is_resumed: bool = False  # it has done its long part aside, and is back to write
    found: str = field(default="", compare=False, repr=False)  # by that part, as Findings.to_json gives it
    adds_a_comment: bool = False  # and so has removed nothing
    removed: str = field(default="", compare=False, repr=False)  # the marks of the words that the event took out

    @property
    def issue(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def key(self) -> str:
        """The same for every attempt, and for a delivery that comes twice."""
        parts = self.cause, self.priority.name, str(self.comment_id), self.line, *["resumed"] * self.is_resumed
        return f"{self.kind}/{self.issue}/{digest(*parts)}"

    @property
    def reply_key(self) -> str:
        """Marks the reply to a command."""
        return command_key(self.comment_id, self.line)

    @property
    def is_aside(self) -> bool:
        """A long search runs beside the issue's other tasks, so that they need not wait. It may not store anything."""
        return self.priority in (Priority.ASKED, Priority.UNASKED)

    @property
    def lane(self) -> str:
        """Tasks of one lane run one at a time."""
        return f"{self.issue} aside" if self.is_aside else self.issue

    def resumed(self, found: str = "") -> Self:
        """This task in the issue's own lane, where it may write."""
        return replace(self, priority=Priority.NOW, is_resumed=True, found=found)

    def given_up(self) -> Self:
        """The task that tells the sender of this command that it kept failing."""
        return replace(self, kind=TaskKind.GIVE_UP, priority=Priority.NOW, found="")

    def without_text(self) -> Self:
        return replace(self, line="", found="", removed="")

    def aside_again(self, cause: str) -> Self:
        return replace(self, cause=digest(self.cause, cause), priority=Priority.ASKED, is_resumed=False, found="")

    @property
    def tells_of_removal(self) -> bool:
        """The cause of a task for an `issues` event ends in the event's action."""
        return self.cause.endswith((" deleted", " transferred"))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"kind": self.kind.value, "priority": self.priority.value}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        known = {item.name: record[item.name] for item in fields(cls) if item.name in record}
        known.update(kind=TaskKind(record["kind"]), priority=Priority(record["priority"]))
        return cls(**known)


class StartOver(Exception):
    """Ends a task, which starts over as this one, on the issue and the state as they are by then."""

    def __init__(self, task: Task) -> None:
        self.task = task


def command_key(comment_id: int, line: str) -> str:
    return f"{comment_id}-{digest(line)}"


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
