"""The text of a lit test, in the style of IREE's own."""

import re
import shlex

from bot.compiler.flags import split_flag
from bot.compiler.run import Invocation

WIDTH = 120

_SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,:=(){}\[\]+@%/-]*")
_FIRST_CASE_LINE = re.compile(r"^(?=[^#!\s])", re.MULTILINE)


def lit_file(invocation: Invocation, label: str, exits_with_success: bool = False) -> str:
    """`exits_with_success` is for an error after which the compiler goes on, so that only its words tell of it."""
    text = invocation.input.content.decode()
    # Above the function and below its aliases, so that the two are copied together.
    case = _FIRST_CASE_LINE.search(text)
    place = case.start() if case else 0
    aliases = text[:place].rstrip("\n") + "\n\n" if place else ""
    return f"{_run_line(invocation, exits_with_success)}\n\n{aliases}// CHECK-LABEL: {label}\n{text[place:]}"


def _run_line(invocation: Invocation, exits_with_success: bool) -> str:
    beside = [file.safe_name for file in invocation.extras]
    words = [invocation.tool, *(_written(flag, beside) for flag in invocation.flags)]
    end = "%s 2>&1 | FileCheck %s --implicit-check-not=error:" if exits_with_success else "%s | FileCheck %s"
    lines = ["// RUN:"]
    for word in (*words, end):
        if len(lines[-1]) + len(word) + len("  \\") > WIDTH and not (word == end and len(lines) == 1):
            lines.append("// RUN:  ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)


def _written(flag: str, beside: list[str]) -> str:
    """So that neither lit, which replaces what starts with %, nor its shell changes the flag."""
    name, value = split_flag(flag)
    if value is None:
        return flag
    value = value.replace("%", "%%")
    for file in beside:
        value = re.sub(rf"(?<![^=,]){re.escape(file)}(?![^@,])", f"%S/{file}", value)
    is_plain = shlex.quote(value) == value
    quoted = f'"{value}"' if _SAFE_IN_DOUBLE_QUOTES.fullmatch(value) else shlex.quote(value)
    return f"--{name}={value if is_plain else quoted}"
