"""Which command a line that was not understood was meant to be."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from bot.github.commands import all_commands
from bot.github.slash import NAMES, split_command

_NAME = re.compile(r"/[a-z]+(?: [a-z]+)?")  # of a form, which writes its arguments in capitals


@dataclass(frozen=True)
class Usage:
    """One form of a command."""

    name: str  # such as "/triage version"
    form: str  # such as "/triage version V"
    purpose: str
    is_guess: bool  # the line has its name misspelt


def usage_for(line: str) -> Usage | None:
    """The form that a command's line is closest to. None where the word after its name is like no known one."""
    typed, arguments = split_command(line)
    [name] = get_close_matches(typed, NAMES, n=1, cutoff=0)
    forms = {
        found[0]: (form, purpose)
        for command in all_commands().values()
        for form, purpose in command.usage.items()
        if (found := _NAME.match(form))
    }
    if f"/{name}" in forms:
        return Usage(f"/{name}", *forms[f"/{name}"], is_guess=name != typed)

    # It takes a word. People also write `/triage retest` for `/retest`.
    word = re.split(r"[^a-z]", arguments[:40].lower())[0] if arguments else "help"
    by_last_word = {re.split("[/ ]", known)[-1]: known for known in forms}
    for close in get_close_matches(word, by_last_word, n=1):
        meant = by_last_word[close]
        return Usage(meant, *forms[meant], is_guess=meant != f"/{typed} {word}")
    return None
