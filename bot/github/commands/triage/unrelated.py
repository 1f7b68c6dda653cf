import re

from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.github.slash import unmarked
from bot.report.issue import Aspect

MAX_AT_ONCE = 5

_REPOSITORY = r"([\w.-]{1,100}/[\w.-]{1,100})"
_ISSUE = re.compile(
    rf"(?:https?://[^/]{{1,200}}/{_REPOSITORY}/issues/|{_REPOSITORY}#|#|gh-)?([1-9]\d{{0,8}})(?:[/#?]\S*)?", re.ASCII
)


def parse_issues(arguments: str, repository: str) -> list[str]:
    """Each as owner/name#12."""
    words = [word for word in re.findall(r"[^\s,`]+", unmarked(arguments).rstrip(".").lower()) if word != "and"]
    found = list(filter(None, map(_ISSUE.fullmatch, words)))
    if len(found) != len(words) or not 0 < len(found) <= MAX_AT_ONCE:
        raise UsageError(f"It takes up to {MAX_AT_ONCE} issues, each as a number or a link")
    return [f"{one[1] or one[2] or repository}#{one[3]}" for one in found]


COMMAND = correcting(
    Aspect.UNRELATED,
    {"/triage unrelated #N": "stop listing that issue as related"},
    lambda visit, arguments: parse_issues(arguments, visit.task.repository),
)
