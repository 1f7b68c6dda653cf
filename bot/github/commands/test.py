"""`/test`: write a lit test for an issue."""

from dataclasses import replace

from bot.comment.lit_wording import how_to_add, summary_of_test
from bot.comment.markdown import render
from bot.followups.findings import Findings
from bot.followups.regression_test import bisection_for_test, write_test
from bot.github.commands import MAX_SHOWN, Command, Reply, no_arguments
from bot.github.publish import report_link
from bot.github.searches import search_as_asked
from bot.github.visit import Visit
from bot.model.triage import Triage
from bot.triage.workbench import Workbench


def _with_test(triage: Triage, bench: Workbench, findings: Findings) -> Findings:
    bisection = findings.bisection if findings.bisects(triage) else bisection_for_test(triage, bench)
    test = write_test(triage, bench, bisection, may_search=triage.is_failing)
    return replace(findings, bisection=bisection or findings.bisection, regression_test=test)


def write(visit: Visit, _: str) -> Reply:
    test = search_as_asked(visit, _with_test).regression_test
    assert test
    values = {"summary": summary_of_test(test), "how_to_add": how_to_add(test), "link": report_link(visit)}
    return Reply(render("replies/test.md", test=test, room=MAX_SHOWN, **values))


COMMAND = Command({"/test": "write a lit test that fails until this is fixed"}, write, slow=True, check=no_arguments)
