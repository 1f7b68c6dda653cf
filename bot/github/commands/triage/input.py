from bot.errors import TriageError
from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.github.slash import unmarked
from bot.github.visit import Visit
from bot.report.issue import Aspect, Correction, Issue
from bot.report.report import links_in, read_report, snippets_in
from bot.triage.inputs import gather


def parse_input(arguments: str) -> str:
    text = unmarked(arguments)
    if not links_in(text) and not snippets_in(text):
        raise UsageError("It takes a link to a file or a gist, or IR in a code block")
    return text


def _require_an_input(visit: Visit, value: str) -> None:
    alone = Issue("", "", corrections=(Correction(Aspect.INPUT, value, visit.task.sender),))
    with visit.workbench() as bench:
        materials = gather(read_report(alone), bench.links, bench.settings.triage_unpacked_mb)
    if not materials.inputs:
        reason = next((str(one.reason) for one in materials.unfetched), "it holds nothing that the compiler reads")
        raise TriageError(f"The input stays as it was, since {reason}.")


COMMAND = correcting(
    Aspect.INPUT,
    {"/triage input LINK": "run this input in place of the issue's"},
    lambda _, arguments: [parse_input(arguments)],
    _require_an_input,
)
