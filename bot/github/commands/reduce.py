"""`/reduce`: shrink a failing input and its flags."""

import shlex
from dataclasses import replace

from bot.comment.markdown import render
from bot.comment.wording import reduction_summary
from bot.followups.reduction.reducer import reduce
from bot.github.commands import MAX_SHOWN, Command, Reply, no_arguments
from bot.github.publish import report_link
from bot.github.searches import search_as_asked
from bot.github.visit import Visit


def shrink(visit: Visit, _: str) -> Reply:
    reduction = search_as_asked(
        visit, lambda triage, bench, found: replace(found, reduction=reduce(triage, bench))
    ).reduction
    assert reduction
    values = {"summary": reduction_summary(reduction), "link": report_link(visit), "room": MAX_SHOWN}
    return Reply(render("replies/reduced.md", reduction=reduction, command=shlex.join(reduction.argv), **values))


COMMAND = Command(
    {"/reduce": "shrink the input and the flags while the error stays the same"}, shrink, slow=True, check=no_arguments
)
