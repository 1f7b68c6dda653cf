"""What a workflow's runner tells a step, and what the step tells it."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from bot.errors import TriageError
from bot.github.tasks import Task, repository_name
from bot.github_api.client import OverQuota
from bot.settings import MB

MAX_EVENT_BYTES = 25 * MB
MAX_SUMMARY = 250_000  # characters; GitHub refuses a summary over 1 MiB

# Why a task was rightly left undone.
PUT_OFF = "left for the next run"
OVERTAKEN = "left to its own run, which has rewritten the comment"


@dataclass(frozen=True)
class Workflow:
    """The event that set off this run of a workflow, and the files through which a step answers."""

    event: str
    payload: dict[str, Any]
    repository: str
    run: str
    summary_path: str | None
    output_path: str | None

    @classmethod
    def read(cls, environment: Mapping[str, str]) -> Self:
        for name in ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_REPOSITORY"):
            if not environment.get(name):
                raise TriageError(f"{name} is not set: `action` is a step of a GitHub workflow")
        return cls(
            environment["GITHUB_EVENT_NAME"],
            _read_event(Path(environment["GITHUB_EVENT_PATH"])),
            repository_name(environment["GITHUB_REPOSITORY"]),
            f"run-{environment.get('GITHUB_RUN_ID', 0)}",
            environment.get("GITHUB_STEP_SUMMARY"),
            environment.get("GITHUB_OUTPUT"),
        )

    def summarise(self, markdown: str) -> None:
        _append(self.summary_path, markdown[:MAX_SUMMARY])

    def set_output(self, name: str, value: str) -> None:
        _append(self.output_path, f"{name}={value}")


@dataclass
class ActionReport:
    """What one run has to say in its log and its summary."""

    lines: list[str] = field(default_factory=list)  # never issue text
    faults: list[str] = field(default_factory=list)
    status: str = ""  # the verdict, if this run reached one for its issue
    withheld: list[tuple[str, str]] = field(default_factory=list)
    needed: Counter[str] = field(default_factory=Counter)  # by version, how many swept issues ran on it

    def note_failures(self, failed: dict[Task, str]) -> None:
        """Note failed tasks. A fault fails the run, which mails whoever set it off; work left for later does not."""
        for task, reason in failed.items():
            if reason in (str(OverQuota(0)), OVERTAKEN):
                self.lines.append(f"Issue {task.number}: {reason}.")
            elif reason != PUT_OFF:
                self.faults.append(f"Issue {task.number}: {reason}.")


def _read_event(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_EVENT_BYTES + 1)
    except OSError as error:
        raise TriageError(f"cannot read GITHUB_EVENT_PATH: {error.strerror}") from None
    if len(content) > MAX_EVENT_BYTES:
        raise TriageError(f"the event is larger than {MAX_EVENT_BYTES // MB} MB")
    try:
        payload = json.loads(content)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise TriageError("GITHUB_EVENT_PATH does not hold a JSON object")
    return payload


def _append(path: str | None, text: str) -> None:
    if path:
        with Path(path).open("a", encoding="utf-8", errors="replace") as file:
            file.write(text + "\n")
