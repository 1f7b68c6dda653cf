"""Offers, on the first screen, the flags with which an experiment got around the failure."""

from collections.abc import Sequence

from bot.comment.first_screen import with_fact
from bot.comment.markdown import render
from bot.followups.experiment import Experiment


def with_workarounds(comment: str, experiments: Sequence[Experiment], failure: str) -> str:
    """`failure` is the subject of the standing verdict while that is a failing one."""
    helped = [one for one in experiments if failure and one.works_around == failure]
    line = render("comment/tried_workaround.md.j2", experiments=helped).strip() if helped else ""
    return with_fact(comment, "**Workaround", line)
