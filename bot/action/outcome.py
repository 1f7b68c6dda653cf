"""What a run has to say in its log and summary."""

from collections import Counter
from dataclasses import dataclass, field

from bot.action.budget import PUT_OFF
from bot.action.overlap import OVERTAKEN
from bot.github_api.errors import OverQuota
from bot.tasks.task import Task


@dataclass
class Outcome:
    lines: list[str] = field(default_factory=list)  # never issue text
    faults: list[str] = field(default_factory=list)
    status: str = ""  # the verdict, if this run reached one for its issue
    withheld: list[tuple[str, str]] = field(default_factory=list)
    needed: Counter[str] = field(default_factory=Counter)  # by version, how many swept issues ran on it

    def note_failures(self, failed: dict[Task, str]) -> None:
        """A fault fails the run, which mails whoever set it off. Work that was rightly left undone is none."""
        for task, reason in failed.items():
            if reason in (str(OverQuota(0)), OVERTAKEN):
                self.lines.append(f"Issue {task.number}: {reason}.")
            elif reason != PUT_OFF:
                self.faults.append(f"Issue {task.number}: {reason}.")
