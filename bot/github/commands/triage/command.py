from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.github.slash import unmarked
from bot.report.issue import Aspect
from bot.report.report import commands_in


def parse_command(arguments: str) -> str:
    text = unmarked(arguments)
    if not commands_in(text):
        raise UsageError("It takes a command line of iree-compile or iree-opt, or its flags alone")
    return text


COMMAND = correcting(
    Aspect.COMMAND,
    {"/triage command CMD": "run this command in place of the issue's"},
    lambda _, arguments: [parse_command(arguments)],
)
