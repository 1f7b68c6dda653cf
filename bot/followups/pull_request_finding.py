"""What the check of a pull request found."""

from dataclasses import dataclass
from enum import StrEnum


class Finding(StrEnum):
    FIXES = "fixes it"  # passes there, and fails on its base
    BASE_PASSES = "passes, as does its base"
    BASE_UNCLEAR = "passes, with no control"
    STILL_FAILS = "still fails"
    FAILS_DIFFERENTLY = "fails differently"
    NO_ANSWER = "no answer"
    NOT_RUN = "not run"  # a fork's build, for which no maintainer has asked


@dataclass(frozen=True)
class PullRequestCheck:
    """It is stored: give a new field a default, and never rename one."""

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
        """The base's own artifact may yet come."""
        return self.finding not in (Finding.BASE_UNCLEAR, Finding.NOT_RUN)
