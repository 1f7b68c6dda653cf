from bot.comment.markdown import render
from bot.comment.wording import headline
from bot.github.commands import Command, Reply, no_arguments
from bot.github.commands.triage.correcting import triage_afresh
from bot.github.publish import report_link
from bot.github.visit import Visit


def reset(visit: Visit, _: str) -> Reply:
    triage = triage_afresh(visit, visit.state.uncorrected(int(visit.task.created_at)))
    summary = f"No correction is in force now. {headline(triage, visit.findings(triage))}"
    return Reply(render("replies/done.md", summary=summary, link=report_link(visit)))


COMMAND = Command({"/triage reset": "drop the corrections"}, reset, check=no_arguments)
