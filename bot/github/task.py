"""One piece of work on one issue. It names the issue but carries none of its text, which is read afresh."""

import hashlib
import time
from dataclasses import asdict, dataclass, field, fields
from enum import IntEnum, StrEnum
from typing import Any, Self


class Kind(StrEnum):
    TRIAGE = "triage"  # opened, edited or reopened
    REFRESH = "refresh"  # commented on, closed, moved or deleted: matters only to an issue already known
    COMMAND = "command"
    INVESTIGATE = "investigate"
    BISECT = "bisect"
    RECHECK = "recheck"  # a sweep's silent run
    ANNOUNCE = "announce"  # a sweep's word on a changed verdict
    SURVEY = "survey"  # an old issue's verdict, stored and not posted
    ADOPT = "adopt"  # an old issue's verdict, posted


class Priority(IntEnum):
    NOW = 1
    ASKED = 2
    UNASKED = 3
    SWEEP = 4


@dataclass(frozen=True)
class Task:
    """Queued tasks outlive a deploy: give a new field a default, and never rename a kind."""

    kind: Kind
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

    @property
    def issue(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def key(self) -> str:
        """The same for every attempt, and for a delivery that comes twice."""
        return f"{self.kind}/{self.issue}/{digest(self.cause, self.priority.name, str(self.comment_id), self.line)}"

    @property
    def tells_of_removal(self) -> bool:
        """The cause of a task for an `issues` event ends in the event's action."""
        return self.cause.endswith((" deleted", " transferred"))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"kind": self.kind.value, "priority": self.priority.value}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        known = {item.name: record[item.name] for item in fields(cls) if item.name in record}
        known.update(kind=Kind(record["kind"]), priority=Priority(record["priority"]))
        return cls(**known)


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()
