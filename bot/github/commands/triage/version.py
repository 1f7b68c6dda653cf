from bot.github.commands import UsageError
from bot.github.commands.triage.correcting import correcting
from bot.github.slash import unmarked
from bot.report.issue import Aspect
from bot.report.report import version_in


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
