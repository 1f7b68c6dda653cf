"""Makes a draft read as a person's lit test would, in the style of IREE's own."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.builds.flag_translation import is_essential
from bot.diagnosis.phrases import backend_in
from bot.errors import TriageError
from bot.flag import Flag, Flags
from bot.followups.lit.boundary import Boundary
from bot.followups.lit.checks import checks_for
from bot.followups.lit.naming import case_name, main_function, with_named_values, with_symbol_renamed
from bot.followups.reduction import variants
from bot.mlir.lexer import STRING, without_comments, without_locations
from bot.model.attempt import Outcome
from bot.model.files import File
from bot.model.run import Invocation

MAX_FLAGS_TRIED = 12
WIDTH = 120  # of a RUN line

_SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,:=(){}\[\]+@%/-]*")
_FIRST_CASE_LINE = re.compile(r"^(?=[^#!\s])", re.MULTILINE)
# lit and FileCheck find their directives anywhere in a line, and lit hands what follows RUN: to a shell.
_DIRECTIVE = re.compile(
    r"""
      (?P<keyword> RUN | XFAIL | REQUIRES | UNSUPPORTED | ALLOW_RETRIES | DEFINE | COM | CHECK[\w{}, -]{0,40} ) :
    | END \.
    """,
    re.VERBOSE,
)
_STRING_OR_REST = re.compile(rf'(?P<string>{STRING})|[^"]+')
_ESCAPES = {":": r"\3A", ".": r"\2E"}
_SPLIT = "--split-input-file"
_AS_IR = "--compile-to=vm"
_AS_TEXT = "--iree-vm-bytecode-module-output-format=flatbuffer-text"


def finished(draft: Invocation, name: str, boundary: Boundary) -> tuple[Invocation, list[str]]:
    """A draft tidied into a test: its command with its input, and its FileCheck directives.

    Each tidying is kept only if the test still fails in the same way, and the boundary's builds still agree.
    """
    if draft.input.is_bytecode:
        raise TriageError("No test can be written: the input is bytecode, and fails in another way as text.")
    original, agreeing = boundary.original, boundary.agreeing(draft)

    def first_that_holds(*choices: Invocation) -> Invocation | None:
        failing = (choice for choice in choices if boundary.result(original.build, choice) is Outcome.FAILS)
        return next((choice for choice in failing if boundary.agreeing(choice) >= agreeing), None)

    def with_text(invocation: Invocation, text: str) -> Invocation:
        return replace(invocation, input=File(name, without_directives(text).encode()))

    text = without_comments(draft.input.content.decode(errors="replace"))
    plain = first_that_holds(with_text(draft, without_locations(text)), with_text(draft, text))
    if plain is None:
        raise TriageError("No test can be written: the failure is too unsteady, or needs the input's comments.")
    for flag in _needless_flags(plain):
        plain = first_that_holds(replace(plain, flags=tuple(kept for kept in plain.flags if kept != flag))) or plain
    plain = first_that_holds(*(replace(plain, flags=flags) for flags in _commands(plain))) or plain
    run = boundary.run(original.build, plain)
    assert run and run.failure
    text, line = plain.input.content.decode(), run.failure.line if run.failure.file == name else 0
    readable = _with_checked_names(text, boundary)
    renamed = with_symbol_renamed(readable, main_function(text, line), case_name(run.failure))
    test = first_that_holds(with_text(plain, renamed), with_text(plain, readable)) or plain
    return test, checks_for(test, line, run.failure, boundary)


def lit_file(invocation: Invocation, checks: Sequence[str], exits_with_success: bool = False) -> str:
    """The text of the test: its RUN line, and its input with the checks.

    `exits_with_success` is for an error after which the compiler goes on, so that only its message shows it.
    """
    text = invocation.input.content.decode()
    # Above the function and below its aliases, so that the two are copied together.
    case = _FIRST_CASE_LINE.search(text)
    place = case.start() if case else 0
    aliases = text[:place].rstrip("\n") + "\n\n" if place else ""
    width = max(check.index(":") for check in checks)  # IREE's tests line up the colons
    directives = "".join(f"// {' ' * (width - check.index(':'))}{check}\n" for check in checks)
    return f"{_run_line(invocation, exits_with_success)}\n\n{aliases}{directives}{text[place:]}"


def without_directives(text: str) -> str:
    """The same IR, in which lit and FileCheck find no directive and no marker to split at."""

    def escaped(directive: re.Match[str]) -> str:
        return directive[0][:-1] + _ESCAPES[directive[0][-1]]

    def spaced(directive: re.Match[str]) -> str:
        return f"{directive['keyword']} :" if directive["keyword"] else directive[0]

    def inert(part: re.Match[str]) -> str:
        if part["string"]:
            return _DIRECTIVE.sub(escaped, part[0]).replace("// --", r"// \2D-")
        return _DIRECTIVE.sub(spaced, part[0])

    return _STRING_OR_REST.sub(inert, text)


def _run_line(invocation: Invocation, exits_with_success: bool) -> str:
    beside = [file.safe_name for file in invocation.extras]
    words = [invocation.tool, *(_flag_for_lit(flag, beside) for flag in invocation.flags)]
    end = "%s 2>&1 | FileCheck %s --implicit-check-not=error:" if exits_with_success else "%s | FileCheck %s"
    lines = ["// RUN:"]
    for word in (*words, end):
        if len(lines[-1]) + len(word) + len("  \\") > WIDTH and not (word == end and len(lines) == 1):
            lines.append("// RUN:  ")
        lines[-1] += f" {word}"
    return " \\\n".join(lines)


def _flag_for_lit(flag: str, beside: list[str]) -> str:
    """A flag as a RUN line has it, so that neither lit, which replaces what starts with %, nor its shell changes it."""
    name, value = Flag(flag).name, Flag(flag).value
    if value is None:
        return flag
    value = value.replace("%", "%%")
    for file in beside:
        value = re.sub(rf"(?<![^=,]){re.escape(file)}(?![^@,])", f"%S/{file}", value)
    is_plain = shlex.quote(value) == value
    quoted = f'"{value}"' if _SAFE_IN_DOUBLE_QUOTES.fullmatch(value) else shlex.quote(value)
    return f"--{name}={value if is_plain else quoted}"


def _needless_flags(invocation: Invocation) -> list[Flag]:
    """The flags that a test is better without, if it fails alike: optional ones, and those that depend on the host."""
    backend = backend_in(invocation.flags)
    return [
        flag
        for flag in Flags(invocation.flags)
        if not is_essential(flag, invocation.tool) or flag.value == "host" or backend_in([flag]) not in ("", backend)
    ][:MAX_FLAGS_TRIED]


def _commands(invocation: Invocation) -> Iterator[tuple[str, ...]]:
    """The flags to try, the best first. FileCheck needs text, and cases can be appended only to input that is split."""
    flags = Flags(invocation.flags).without(Flag(_SPLIT).name)
    is_text = invocation.tool == "iree-opt" or flags.value("compile-to") not in (None, "end")
    if not is_text:
        flags = Flags(flag for flag in flags if flag != "--compile-to=end")
    # The last phase that gives IR comes before the bytecode is written, which may be what fails.
    outputs: list[tuple[str, ...]] = [()] if is_text else [(_AS_IR,), (_AS_TEXT,), ()]
    for output in outputs:
        yield (_SPLIT, *flags, *output)
        yield (*flags, *output)


def _with_checked_names(text: str, boundary: Boundary) -> str:
    """The IR with named values, if it and the original print alike. Otherwise the original."""
    bindings, named = boundary.bench.compilers.with_bindings(boundary.original.build), with_named_values(text)
    both = File(variants.REDUCED_NAME, f"{text}// -----\n{named}".encode())
    printed = [chunk.input for chunk in variants.reprint(bindings, both, variants.CUSTOM, is_split=True).variants]
    return named if len(printed) == 2 and printed[0] == printed[1] else text
