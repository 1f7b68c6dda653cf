from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.issue.corrections import Aspect
from bot.report.corrected import commands_in
from bot.tasks.slash import unmarked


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
