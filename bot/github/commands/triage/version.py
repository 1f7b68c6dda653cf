from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.issue.corrections import Aspect
from bot.report.corrected import version_in
from bot.tasks.slash import unmarked


def parse_version(arguments: str) -> str:
    found = version_in(unmarked(arguments))
    if not (found.reported or found.commit):
        raise UsageError("It takes a version of IREE such as 3.9.0, a nightly's number, or a commit's hash")
    return found.reported or found.commit


COMMAND = correcting(
    Aspect.VERSION,
    {"/triage version V": "take this as the version on which it failed"},
    lambda _, arguments: [parse_version(arguments)],
)
