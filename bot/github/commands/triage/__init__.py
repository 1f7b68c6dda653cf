"""`/triage WORD`. Each word has a module here that defines `COMMAND`, as a command of its own would."""

import re

from bot.comment.markdown import render
from bot.github.commands import Command, Refused, Reply, UsageError, help_text, no_arguments
from bot.github.commands.triage import cc, command, component, confirm, input, reset, unrelated, version
from bot.github.visit import Visit

WORDS = {
    "confirm": confirm.COMMAND,
    "command": command.COMMAND,
    "input": input.COMMAND,
    "version": version.COMMAND,
    "component": component.COMMAND,
    "unrelated": unrelated.COMMAND,
    "cc": cc.COMMAND,
    "reset": reset.COMMAND,
    "stop": Command(
        {"/triage stop": "leave this issue alone until a maintainer's next command"},
        lambda *_: Reply(render("replies/stopped.md"), stop=True),
        check=no_arguments,
    ),
    "help": Command(
        {"/triage help": "show this list"},
        lambda *_: Reply(help_text(), stop=None),
        for_author=True,
        check=no_arguments,
    ),
}


def split_word(arguments: str) -> tuple[str, str]:
    found = re.fullmatch(r"([A-Za-z]+):?(?:\s+(.*))?", arguments.strip() or "help", re.DOTALL)
    if not found or found[1].lower() not in WORDS:
        raise UsageError
    return found[1].lower(), found[2] or ""


def check(visit: Visit, arguments: str) -> None:
    word, rest = split_word(arguments)
    if not WORDS[word].for_author and not visit.sender_is_maintainer:
        raise Refused(f"Only a maintainer, with the triage role or a higher one, may use /triage {word}.")
    WORDS[word].check(visit, rest)


def control(visit: Visit, arguments: str) -> Reply:
    word, rest = split_word(arguments)
    return WORDS[word].run(visit, rest)


COMMAND = Command(
    {form: purpose for one in WORDS.values() for form, purpose in one.usage.items()},
    control,
    for_author=True,
    check=check,
    for_maintainers=tuple(form for one in WORDS.values() if not one.for_author for form in one.usage),
)
