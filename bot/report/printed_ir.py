"""Tells the IR that a command printed, or should have, from the IR that it was given."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.mlir.lexer import function_headers
from bot.report.compile_commands import CompileCommand
from bot.report.prose import last_clause, words
from bot.report.snippets import Snippet

MAX_SEARCHED = 100_000  # characters of a snippet

_PRINTS_IR = ("--compile-to=", "--mlir-print-ir-")
# The printer puts a module around the IR, and numbers the arguments anew.
_IN_A_MODULE = re.compile(r"(?m)^(?:module\b|\"builtin\.module\")")
_NAMED_ARGUMENT = re.compile(r"[(,] ?%(?!arg\d)[\w$.-]{1,80} ?:")


@dataclass(frozen=True)
class PrintedIr:
    """IR that the issue shows as the output of a command."""

    snippet: Snippet
    command: CompileCommand | None  # None where the issue only speaks of a pass


def find_printed(snippets: Sequence[Snippet], commands: Sequence[CompileCommand], title: str) -> Iterator[PrintedIr]:
    """The snippets that are the output of one of the commands, or of a pass that is named."""
    printing = [command for command in commands if _prints_ir(command)]
    if len(snippets) < 2 and not printing:
        return
    functions = {snippet: _functions_in(snippet) for snippet in snippets}
    for snippet in snippets:
        twins = [other for other in snippets if other is not snippet and functions[other] & functions[snippet]]
        has_an_earlier_twin = any(twin.position < snippet.position for twin in twins)
        # The name of the file that it was made from often stands just above it.
        if snippet.is_dump or (_is_given_to_a_command(snippet, commands) and not has_an_earlier_twin):
            continue

        lead = _lead(snippet)
        is_called_output = words("printed").search(lead) is not None and not words("given").search(lead)
        own = [command for command in printing if command.passage.place == snippet.passage.place]
        above = [command for command in own if command.position < snippet.position]
        if not own:
            is_printed = is_called_output and has_an_earlier_twin and bool(words("a_pass").search(f"{title} {lead}"))
        elif is_called_output:
            is_printed = bool(above or twins or words("a_pass").search(lead))
        else:
            follows_it = bool(above) and snippet.position[0] - above[-1].position[0] <= 1
            is_printed = follows_it and has_an_earlier_twin and _is_in_the_printers_form(snippet)
        if is_printed:
            yield PrintedIr(snippet, next(iter(above[-1:] or own), None))


def _prints_ir(command: CompileCommand) -> bool:
    return command.tool == "iree-opt" or any(flag.startswith(_PRINTS_IR) for flag in command.flags)


def _functions_in(snippet: Snippet) -> set[str]:
    return {header.name for header in function_headers(snippet.text[:MAX_SEARCHED])}


def _is_given_to_a_command(snippet: Snippet, commands: Sequence[CompileCommand]) -> bool:
    return any(
        command.input_name == snippet.name != "" or (command.is_in_ir and command.passage is snippet.passage)
        for command in commands
    )


def _lead(snippet: Snippet) -> str:
    """Its first comment, or else the words or the heading that lead up to it."""
    passage, first_line = snippet.passage, snippet.text[:200].partition("\n")[0]
    if first_line.lstrip().startswith("//"):
        return first_line
    above = passage.text.split("\n", snippet.position[1])[:-1]
    if passage.is_code and not any(map(str.strip, above)):
        return (last_clause(passage.before) or passage.heading)[-300:]
    return ""


def _is_in_the_printers_form(snippet: Snippet) -> bool:
    text = snippet.text[:MAX_SEARCHED]
    return _IN_A_MODULE.search(text) is not None and not _NAMED_ARGUMENT.search(text)
