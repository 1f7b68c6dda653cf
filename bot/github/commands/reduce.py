"""`/reduce`: shrink a failing input and its flags."""

import shlex
from dataclasses import replace

from bot.comment.markdown import render
from bot.comment.reduction_wording import reduction_summary, what_changed
from bot.followups.findings import Findings
from bot.followups.reduction.reducer import reduce
from bot.github.commands import MAX_SHOWN, Command, Reply, no_arguments
from bot.github.publish import report_link
from bot.github.searches import search_as_asked
from bot.github.visit import Visit
from bot.model.triage import Triage
from bot.triage.workbench import Workbench


def _with_reduction(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    bisection = findings.bisection if findings.bisects(triage) else None
    return replace(findings, reduction=reduce(triage, bench, bisection, may_search=True))


def shrink(visit: Visit, _: str) -> Reply:
    reduction = search_as_asked(visit, _with_reduction).reduction
    assert reduction
    values = {"summary": reduction_summary(reduction), "link": report_link(visit), "room": MAX_SHOWN}
    command, changes = shlex.join(reduction.argv), what_changed(reduction)
    return Reply(render("replies/reduced.md", reduction=reduction, command=command, changes=changes, **values))


COMMAND = Command(
    {"/reduce": "shrink the input and the flags while the error stays the same"}, shrink, slow=True, check=no_arguments
)
