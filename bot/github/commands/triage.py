from bot.comment.markdown import render
from bot.github.commands import Command, Reply, UsageError, help_text
from bot.github.visit import Visit


def control(_: Visit, arguments: str) -> Reply:
    match arguments.lower():
        case "help" | "":
            return Reply(help_text(), stop=None)
        case "stop":
            return Reply(render("replies/stopped.md"), stop=True)
    raise UsageError


COMMAND = Command(
    {"/triage stop": "leave this issue alone until a maintainer's next command", "/triage help": "show this list"},
    control,
)
