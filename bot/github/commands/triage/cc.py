import re

from bot.comment.markdown import render
from bot.errors import TriageError
from bot.github.commands import Command, Reply, no_arguments
from bot.github.visit import Visit
from bot.report.issue import BOT_MARKER
from bot.triage.pipeline import triage_issue

MAX_PINGED = 10

_PINGED = f"{BOT_MARKER}:cc -->"
_HANDLE = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w-]{1,100})?", re.ASCII)


def cc(visit: Visit, _: str) -> Reply:
    """The reply is itself the record, so no crash can come between the two."""
    if earlier := visit.thread.reply_starting(_PINGED):
        return Reply(render("replies/done.md", summary="The owners were pinged before", link=earlier.get("html_url")))
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, visit.state.standing_request)
    if triage.source is None:
        raise TriageError("The file in which it fails is not known, so there is nobody to ping.")
    owners = list(filter(_HANDLE.fullmatch, triage.source.owners))[:MAX_PINGED]
    if not owners:
        raise TriageError(f"No owner is known for {triage.source.path}.")
    return Reply(f"{_PINGED}\n" + render("replies/cc.md", owners=owners, path=triage.source.path, by=visit.task.sender))


COMMAND = Command({"/triage cc": "ping the owners of the failing file, once"}, cc, check=no_arguments)
