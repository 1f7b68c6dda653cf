"""Changing parts of a comment that is already written.

It cannot be rendered again: that takes a new triage, which might give another verdict, and the Action keeps nothing
but the comment's text. So each function here finds its part by a mark that every release has written.
"""

import re
from collections.abc import Sequence

from bot.comment.experiment_wording import experiment_summary, pull_request_line
from bot.comment.markdown import NEXT, render, with_fact
from bot.comment.parts import line_of_the_step
from bot.followups.findings import Experiment, PullRequestCheck
from bot.model.record import IssueRecord
from bot.report.issue import BOT_MARKER

FOOTER = "\n<sub>`/retest"  # how templates/comment/footer.md.j2 starts

_EXPERIMENTS, _END = f"{BOT_MARKER}:experiments -->", f"{BOT_MARKER}:end -->"
_RELATED_LINE = re.compile(r"^\*\*(?:Related:|Like)\*\* \[.*\r?\n", re.MULTILINE)


def with_workarounds(comment: str, experiments: Sequence[Experiment], failure: str) -> str:
    """The comment with a line on the experiments that got past the failure with this subject."""
    helped = [experiment for experiment in experiments if failure and experiment.works_around == failure]
    line = render("comment/tried_workaround.md.j2", experiments=helped).strip() if helped else ""
    return with_fact(comment, "**Workaround", line)


def with_experiments(
    comment: str,
    experiments: Sequence[Experiment],
    under_way: Sequence[str] = (),
    pull_requests: Sequence[PullRequestCheck] = (),
) -> str:
    """The comment with these lists above its footer, in the place of any that it had."""
    text, found, footer = comment.rpartition(FOOTER) if FOOTER in comment else (comment, "", "")
    # Quoted text could hold the markers, but never as the last thing above the footer.
    if text.rstrip().endswith(f"\n{_END}"):
        text = text.rpartition(f"\n{_EXPERIMENTS}")[0]
    if experiments or under_way or pull_requests:
        lines = list(map(pull_request_line, pull_requests))
        fold = render(
            "comment/asked.md.j2",
            experiments=experiments,
            under_way=under_way,
            pull_requests=lines,
            experiment_summary=experiment_summary,
        )
        text += f"\n{_EXPERIMENTS}\n{fold}{_END}\n"
    return text + found + footer


def with_related_line(comment: str, record: IssueRecord, repository: str) -> str:
    """The comment with its line of related issues written anew from the record."""
    line = ""
    if record.related:
        line = render("comment/lines/related.md.j2", related=record.related, repository=repository)
    return _RELATED_LINE.sub(lambda _: line, comment)


def with_next_step(comment: str, text: str) -> str:
    """The comment with this in the place of its next step, and of the list below that."""
    lines = comment.split("\n")
    start = line_of_the_step(lines)
    if start is None:
        return comment
    end = start + 1
    while end < len(lines) and lines[end].startswith("- "):
        end += 1
    return "\n".join([*lines[:start], f"{NEXT}:** {text}", *lines[end:]])
