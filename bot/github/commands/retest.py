import re
import shlex

from bot.comment.markdown import render
from bot.comment.render import headline
from bot.github.commands import Command, Reply, UsageError
from bot.github.publish import publish, report_link
from bot.github.records import index
from bot.github.visit import Visit
from bot.triage.pipeline import triage_issue
from bot.triage.result import Request

_ARGUMENTS = re.compile(
    r"(?:(?P<name>nightly|stable|reported)|v?(?P<version>\d{1,8}\.[\da-z.]{1,30}))?(?:(?:^|\s+)--\s+(?P<flags>-.*))?",
    re.IGNORECASE | re.ASCII,
)


def parse_request(arguments: str) -> Request:
    found = _ARGUMENTS.fullmatch(arguments)
    if not found:
        raise UsageError
    try:
        flags = tuple(shlex.split(found["flags"] or ""))
    except ValueError:
        raise UsageError from None
    return Request(compiler=(found["name"] or found["version"] or "nightly").lower(), flags=flags)


def retest(visit: Visit, arguments: str) -> Reply:
    request = parse_request(arguments)
    with visit.workbench() as bench:
        triage = triage_issue(visit.thread.issue, bench, request)
        if request == Request():
            index(visit, triage)
        publish(visit, triage, request, asked=True)
    return Reply(render("replies/done.md", summary=headline(triage), link=report_link(visit)))


COMMAND = Command(
    {"/retest [nightly|stable|reported|VERSION] [-- FLAGS]": "run the reproducer again, with any flags added"},
    retest,
    for_author=True,
)
