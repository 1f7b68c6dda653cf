"""Finds compiler commands in scripts, terminal sessions, logs, sentences and Python."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress, count, islice, repeat
from typing import NamedTuple

from bot.diagnosis.compiler_log import is_diagnostic, is_usage_message
from bot.diagnosis.phrases import backend_named
from bot.report import shell_words as shell
from bot.report.formats import INPUTS
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.prose import Claim, base_name, claim_about, claim_in, sentences
from bot.report.shell_expansion import MAX_LINE, MAX_WORDS, UNKNOWN, Budget
from bot.report.shell_state import ASSIGNMENT, MAX_VARIANTS, ShellState, may_set_a_variable
from bot.resources import read_table

PIPE = "|"  # as the name of an input or output
EXPLICIT_PREFIX = "// iree-triage:"
MAX_SUBSTITUTION_LINES = 8
MAX_CALL = 4000  # characters of a Python expression
MAX_ADDITIONS = 8  # to one Python list
MAX_LOOKUPS = 60  # of names, in one passage: lists of names of lists would multiply them

_INPUTS = (*INPUTS, ".txt", ".ir", ".bc", ".tosa", ".linalg", ".mhlo", ".stablehlo", ".tempfile")
_FLAG = re.compile(r"--?[A-Za-z][\w.-]*(?:=|$)")


TOOL = re.compile(
    r"""
    (?: (?<![\w-])
        (?P<name> iree-compile | iree-opt | iree-import-onnx | iree-translate | iree-run-mlir | ireec ) (?:\.exe)?
      | \$\{? (?P<variable> [A-Za-z_]\w{0,60} ) \??\}?  # it may hold a tool
    )
    (?P<quote>['"]?) (?=[\s,]|$)
    """,
    re.VERBOSE,
)
_RUNNER_NAME = "iree-(?:(?:run|check|benchmark)-module|run-mlir)"
RUNNER = re.compile(rf"(?<![\w-])({_RUNNER_NAME})(?:\.exe)?['\"]?(?=[\s,]|$)")
_LIT_PREFIX = re.compile(r"(?<!\s)\s*+(?://|#|;) ?RUN: ?")
_CONTINUED = re.compile(r"(?:\\|(?<=\s)[\^`])$")  # in a POSIX shell, cmd or PowerShell
_COMMENTED_FLAG = re.compile(r"\s*+`?#++ *+--?[A-Za-z]")
_SECOND_PROMPT = re.compile(r"^\s*(?:More\? ?|>>? |\.\.\. )")
# A line that goes on with the command above it, though that has no continuation mark.
_RUNS_ON = re.compile(
    r"""
      ['"]? --?[A-Za-z]                            # a flag
    | \| [ ]? \S{0,200} iree-                      # a pipe into another tool
    | \S+\.mlir(?:bc)? (?: [ ]+-\S.* | [ ]*\\? )$  # the input
    """,
    re.VERBOSE,
)
_PIPED_FROM = re.compile(r"(?<![^\s/\\])[^\s/\\]+\.mlir(?:bc)?\b")
LOOSE_FLAG = re.compile(
    r"""
    (?<![\w-]) --? (?:iree|compile) - [\w-]+
    (?: = (?: '[^'\n]*' | "[^"\n]*" | [^\s`"']+ ) )?
    """,
    re.VERBOSE,
)
_ENDS_IN_A_PIPE = re.compile(r"(?<!\|)\| *+\S{0,300}+$")
_TOOL_NAMES = ("iree-compile", "iree-opt", "iree-import-onnx")


_CALL = re.compile(r"compile_(?<!\wcompile_)(?:str|file)(?=\()")  # a leading literal is found quickly
_FLAG_OF_KEYWORD = {"target_backends": "--iree-hal-target-backends", "input_type": "--iree-input-type"}


@dataclass(frozen=True)
class CompileCommand:
    """A command of the compiler's, as an issue gives it."""

    tool: str  # iree-compile, iree-opt or iree-import-onnx
    flags: tuple[str, ...]  # each one word, as --name or --name=value
    passage: Passage
    position: tuple[int, int]  # passage, line
    input_name: str = ""
    input_path: str = ""  # as it is written; empty for an input that is piped in
    output_name: str = ""
    response_files: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()  # flags whose value the issue does not give
    unread: tuple[str, ...] = ()  # words that may be flags, and that only a shell could work out
    has_a_gap: bool = False  # a word that may be flags is a placeholder, or a variable that the issue does not set
    claim: Claim = Claim.NOTHING
    is_guess: bool = False  # put together from flags that the issue names here and there
    borrowed: tuple[str, ...] = ()  # those of its flags that stand elsewhere in the issue
    prelude: tuple[tuple[str, ...], ...] = ()  # the flags of each iree-opt step that feeds it
    is_in_ir: bool = False  # written as a comment in a piece of IR, and so meant for that alone
    is_explicit: bool = False  # given in the form that wins over guessing
    is_cut: bool = False  # it was longer than a command may be


@dataclass
class Arguments:
    """A command's words, sorted by what they are. The fields mean what those of CompileCommand do."""

    flags: list[str]
    unreadable: list[str]
    response_files: list[str]
    input_name: str = ""
    input_path: str = ""
    output_name: str = ""
    has_a_gap: bool = False


class _Invocation(NamedTuple):
    """One tool on a line."""

    tool: str
    words: list[str]
    stdin: str = ""
    stdout: str = ""
    unread: tuple[str, ...] = ()


def find_commands(passage: Passage, order: int, state: ShellState) -> Iterator[CompileCommand]:
    """The compiler's commands in a passage. `order` is the passage's number, and `state` learns its variables."""
    lines = passage.text.split("\n")
    holds_ir = "func" in passage.text
    for number, line in logical_lines(lines, state):
        if state.is_full and "-iree-" not in line:
            continue
        state.remember(line)
        if ("iree" not in line and "$" not in line) or is_usage_message(line):
            continue
        is_explicit = line.startswith(EXPLICIT_PREFIX) and passage.is_trusted
        for variant, variables in state.variants(line):
            for call in _invocations(variant, variables, state.budget, passage.is_code):
                read = read_arguments(call.words, in_prose=not passage.is_code)
                if not (read.flags or read.input_name or read.response_files or read.unreadable or is_explicit):
                    state.statements += 1
                    continue  # the tool is only mentioned
                yield CompileCommand(
                    tool=call.tool,
                    flags=tuple(read.flags),
                    passage=passage,
                    position=(order, number),
                    input_name=read.input_name or call.stdin,
                    input_path=read.input_path,
                    output_name=PIPE if call.stdout == PIPE else read.output_name or call.stdout,
                    response_files=tuple(read.response_files),
                    unreadable=tuple(read.unreadable),
                    unread=_may_be_flags(call, read) if passage.is_code else (),
                    has_a_gap=read.has_a_gap and bool(read.input_name or call.stdin) and not call.unread,
                    claim=_claim(passage, lines, number, line),
                    is_in_ir=is_explicit or (holds_ir and lines[number].lstrip().startswith("//")),
                    is_explicit=is_explicit,
                    is_cut=len(call.words) >= MAX_WORDS - 1 or len(line) >= MAX_LINE,
                )
    if state.is_full and not state.stopped_in:
        state.stopped_in = passage


def _may_be_flags(call: _Invocation, read: Arguments) -> tuple[str, ...]:
    """The unread words of a command that stand alone, and are not its input or its output."""
    if read.output_name == UNKNOWN and not read.has_a_gap:
        return ()
    has_its_input = read.input_name or call.stdin
    return tuple(word for word in call.unread if has_its_input and word.lstrip('"').startswith(("$", "`")))


def find_loose_flags(passage: Passage, commands: Sequence[CompileCommand]) -> tuple[str, ...]:
    """The flags that a passage names outside any of its commands."""
    if not _may_have_a_flag(passage.text):
        return ()
    own = (command for command in commands if command.passage is passage)
    taken = {flag.partition("=")[0] for command in own for flag in (*command.flags, *command.unreadable)}
    lines = (line for line in passage.text.split("\n") if _may_have_a_flag(line) and not _is_output(line))
    in_use = (line for line in lines if not _COMMENTED_FLAG.match(line))
    found = (flag for line in in_use for flag in LOOSE_FLAG.findall(line[:MAX_LINE]))
    words = [re.sub("['\"]", "", flag) for flag in islice(found, MAX_WORDS)]
    flags = read_arguments(words, in_prose=True).flags
    return tuple(dict.fromkeys(flag for flag in flags if flag.partition("=")[0] not in taken and "$" not in flag))


def _may_have_a_flag(text: str) -> bool:
    return "-iree-" in text or "-compile-" in text


def _is_output(line: str) -> bool:
    if is_usage_message(line) or "cpu=..." in line or "features=..." in line:
        return True
    return is_diagnostic(line) and not line.rstrip().endswith("error:")  # a sentence may end in "this error:"


def read_arguments(words: Sequence[str], in_prose: bool = False) -> Arguments:
    """Sort a command's words into flags and files, and pass over the rest.

    In prose, a command ends in punctuation and has ordinary words between its flags.
    """
    words = [_without_punctuation(word) if in_prose else word.strip() for word in words]
    read, index = Arguments([], [], []), 0
    while index < len(words):
        word = re.sub(r"^--Xcompiler,-*", "--", words[index])
        index += 1
        if _FLAG.match(word):
            name, equals, value = word.lstrip("-").partition("=")
            may_follow = not value and index < len(words) and not words[index].startswith("-")
            if may_follow and (equals or _takes_value(name, words[index])):
                equals, value = "=", words[index]
                index += 1
            _add_flag(read, name, equals + value)
        elif word.startswith("@") and len(word) > 1:
            read.response_files.append(base_name(word[1:]))
        elif word.endswith(_INPUTS) and not read.input_name and UNKNOWN not in base_name(word):
            read.input_name, read.input_path = base_name(word), word
        elif word == UNKNOWN:
            read.has_a_gap = True
    return read


def is_known_flag(word: str) -> bool:
    """Whether some release of the compiler has this flag."""
    return word.lstrip("-").partition("=")[0] in _flag_kinds()


def _add_flag(read: Arguments, name: str, value: str) -> None:
    if name == "o":
        read.output_name = base_name(value[1:])
    elif UNKNOWN in base_name(value) or value == "=...":
        read.unreadable.append(f"--{name}{value}".replace(UNKNOWN, "..."))
    else:
        read.flags.append(f"--{name}{value}".replace(UNKNOWN, "."))


def _takes_value(name: str, following: str) -> bool:
    if name in _flag_kinds():
        return _flag_kinds()[name] == "value"
    return name in ("o", "pass-pipeline", "opset-version", "debug-only") or following.isdigit()


def _without_punctuation(word: str) -> str:
    word = word.strip("`*'\"").lstrip("(").rstrip(",;:!?`*'\"")
    if not word.endswith("..."):
        word = word.rstrip(".`")
    if word.endswith(")") and "(" not in word:
        word = word[:-1].rstrip("`")
    return word


@cache
def _flag_kinds() -> dict[str, str]:
    return {name: kind for name, kind, *_ in read_table("flag_history.tsv")}


def logical_lines(lines: Sequence[str], state: ShellState) -> Iterator[tuple[int, str]]:
    """The lines that may be a command or set a variable, each after its number and joined with its continuations."""
    end = 0
    for start in compress(count(), map(_may_matter, lines)):
        if start >= end and (not state.is_full or "iree" in lines[start]):
            parts, end = _with_continuations(lines, start)
            # A backslash before a space is a continuation whose line break was lost in pasting.
            yield start, " ".join(parts)[:MAX_LINE].replace(" \\ ", " ")


def _with_continuations(lines: Sequence[str], start: int) -> tuple[list[str], int]:
    """The parts of the logical line that starts there, and the number of the first line after it."""
    parts = [_without_lit_prefix(lines[start]).strip()]
    is_command = _names_a_tool(parts[0])
    closing = _unclosed(parts[0])
    index = start + 1
    while index < len(lines) and len(parts) < MAX_WORDS:
        following = _SECOND_PROMPT.sub("", _without_lit_prefix(lines[index])).strip()
        is_continued = _CONTINUED.search(parts[-1][-2:]) is not None
        is_a_comment = _COMMENTED_FLAG.match(following) or (is_continued and following.startswith(("# ", "`#")))
        if is_command and is_a_comment:
            # A shell would end the command here, but the flags below are meant to be part of it.
            if is_continued:
                parts[-1] = parts[-1][:-1].rstrip()
            following = ""
        elif is_continued:
            if following:
                parts[-1] = parts[-1][:-1]
        elif is_command and _is_in_a_substitution(parts):
            parts[-1] += "\n"  # which ends a statement there
        elif closing and (len(parts) == 1 or closing not in parts[-1]):
            following = "" if following.startswith("#") else following.partition(" #")[0]
        elif is_command and _is_broken_in_a_flag(parts[-1], following):
            parts[-1] += following
            following = ""
        elif not (is_command and (_RUNS_ON.match(following[:2000]) or parts[-1].endswith((" -o", " |")))):
            break
        if following:
            parts.append(following)
            is_command = is_command or _names_a_tool(following)
        index += 1
    return parts, index


def _without_lit_prefix(line: str) -> str:
    return _LIT_PREFIX.sub("", line, count=1) if "RUN:" in line else line


def _is_in_a_substitution(parts: Sequence[str]) -> bool:
    """Whether the last few parts of a line open a `$(` that they do not close."""
    _, opening, rest = " ".join(parts[-MAX_SUBSTITUTION_LINES:]).partition("$(")
    return bool(opening) and rest.count("(") >= rest.count(")")


def _may_matter(line: str) -> bool:
    """Whether a line may start a command or set a variable. Most lines of IR and of logs need no closer look."""
    if "iree" in line or "$" in line or "RUN:" in line:
        return True
    line = line.strip()
    if line.endswith(("\\", "^", "`")):
        return line.strip("^` ") != ""
    return may_set_a_variable(line)


def _names_a_tool(line: str) -> bool:
    return "iree" in line and (TOOL.search(line, 0, 2000) or RUNNER.search(line, 0, 2000)) is not None


def _is_broken_in_a_flag(line: str, following: str) -> bool:
    """Whether a terminal broke the line inside a flag, which the following line completes."""
    last, first = line[-200:].rpartition(" ")[2], following[:200].partition(" ")[0]
    if not last.startswith("-") or not first or is_diagnostic(following):
        return False
    return last.endswith("=") or (not is_known_flag(last) and is_known_flag(last + first))


def _unclosed(line: str) -> str:
    """The mark that will close an array, list or quotation which the line opens and which can hold flags."""
    if ASSIGNMENT.match(line) or "iree" in line[:2000]:
        for opening, closing in ("()", "[]"):
            if line.count(opening) > line.count(closing) and re.search(r"=\(|pipeline=|\[.{0,80}iree-", line[:2000]):
                return closing
        if line.count('"') == 1 and '="' in line:
            return '"'
    return ""


def _invocations(line: str, variables: shell.Variables, budget: Budget, is_code: bool) -> Iterator[_Invocation]:
    tools = [(found, tool) for found in TOOL.finditer(line) if (tool := _tool(found, variables))][:MAX_VARIANTS]
    if not tools:
        return
    starts = [found.start() for found, _ in tools]
    if is_diagnostic(line[: starts[0]] + " "):
        return
    is_piped = False  # the tool before this one feeds it
    for (found, tool), end in zip(tools, [*starts[1:], len(line)], strict=True):
        rest = line[found.end() : end]
        if not is_code:
            rest = RUNNER.split(sentences(rest)[0], maxsplit=1)[0]
        if rest.startswith(",") and found["quote"]:
            yield _Invocation(tool, _rest_of_a_python_list(rest))
            continue
        command = shell.read_command(f"tool {rest}", variables, budget)
        words = command.words[1:]
        if found["name"] == "iree-run-mlir":
            words = _for_the_compiler(words)
        stdin = PIPE if is_piped else base_name(command.stdin) or _file_piped_by(line[: found.start()])
        is_piped = tool == "iree-opt" and end < len(line) and _ENDS_IN_A_PIPE.search(rest[-300:]) is not None
        yield _Invocation(tool, words, stdin, PIPE if is_piped else base_name(command.stdout), command.unread)


def _file_piped_by(before: str) -> str:
    """The input of a command such as `cat model.mlir |`. Empty if there is none."""
    found = _PIPED_FROM.search(before[-1000:].rpartition("|")[0].rpartition("|")[2])
    return found[0] if found else ""


def _for_the_compiler(words: Sequence[str]) -> list[str]:
    """The words that iree-run-mlir hands to the compiler. Where none picks a target, its device does."""
    given = (word.removeprefix("--Xcompiler=") for word in words)
    ours = [word for word in given if "iree-" in word or word.endswith(".mlir")]
    devices = [word.partition("=")[2].partition(":")[0] for word in words if word.startswith("--device=")]
    if ours and devices and not any("iree-hal-target-" in word for word in ours):
        ours.append(f"--iree-hal-target-backends={backend_named(devices[0]) or 'llvm-cpu'}")
    return ours


def _rest_of_a_python_list(text: str) -> list[str]:
    if closing := re.search(r"""['"\s\w],?\](?!['"]\s*,)""", text):
        text = text[: closing.end()]
    return [single or double for single, double in re.findall(r"'([^']*)'|\"([^\"]*)\"", text)]


def _tool(found: re.Match[str], variables: shell.Variables) -> str:
    """Today's name of the tool that a match of TOOL stands for. Empty for a variable that holds none."""
    if found["name"]:
        return found["name"] if found["name"] in _TOOL_NAMES else "iree-compile"
    named = " ".join(variables.get(found["variable"], [found["variable"].lower().replace("_", "-")]))
    return next((tool for tool in _TOOL_NAMES if named.removesuffix(".exe").endswith(tool)), "")


def _claim(passage: Passage, lines: Sequence[str], number: int, line: str) -> Claim:
    """What is said of the command on a line: by a remark beside or above it, or else by the prose around its block."""
    if not passage.is_code:
        return claim_about("\n".join(lines[max(0, number - 2) : number]))
    above = lines[number - 1].strip() if number else ""
    remark = line.partition(" # ")[2]
    if not remark and above.startswith(("#", "//", "REM ")):
        remark = above
    claim = claim_in(remark[:400])
    if claim is not Claim.NOTHING or number >= 2:
        return claim
    return claim_about(passage.before, passage.after if len(lines) < 12 else "")


def find_python_calls(passage: Passage, order: int) -> Iterator[CompileCommand]:
    """The commands that calls of `compile_str` and `compile_file` stand for."""
    script = repeat(passage.text, MAX_LOOKUPS)
    for found in islice(_CALL.finditer(passage.text), MAX_OF_A_KIND + 1):
        call = _expression(passage.text, found.start())
        if not isinstance(call, ast.Call):
            continue
        words = []
        for keyword in call.keywords:
            values = _strings(keyword.value, script) if keyword.arg in ("extra_args", *_FLAG_OF_KEYWORD) else []
            if keyword.arg == "extra_args":
                words += values
            elif keyword.arg in _FLAG_OF_KEYWORD and values:
                words.append(f"{_FLAG_OF_KEYWORD[keyword.arg]}={','.join(values).lower()}")
        files = _strings(call.args[0], script) if call.args and found[0] == "compile_file" else []
        if flags := read_arguments(words).flags:
            position = (order, passage.text.count("\n", 0, found.start()))
            path = files[0] if files else ""
            yield CompileCommand("iree-compile", tuple(flags), passage, position, base_name(path), path)


def _expression(text: str, start: int) -> ast.expr | None:
    """The Python expression that starts there. It is parsed, never evaluated."""
    source, depth = re.sub(r"(?m)^(?:\.\.\.|>>>) ", "", text[start : start + MAX_CALL]), 0
    for end, character in enumerate(source, 1):
        if character in "([":
            depth += 1
        elif character in ")]":
            depth -= 1
        if depth <= 0 and character in ")]\n":
            with warnings.catch_warnings(action="ignore"):
                try:
                    return ast.parse(source[:end].strip(), mode="eval").body
                except (SyntaxError, ValueError, RecursionError, MemoryError):
                    return None
    return None


def _strings(node: ast.expr | None, script: Iterator[str], depth: int = 0) -> list[str]:
    """The strings in a Python expression. `script` gives its text once for each name that may still be looked up."""
    match node:
        case _ if depth > 3:
            return []
        case ast.Constant(value=str(value)):
            return [value]
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [value for item in items[:50] for value in _strings(item, script, depth + 1)]
        case ast.BinOp(left=ast.List() | ast.Name() as left, right=right):
            return _strings(left, script, depth + 1) + _strings(right, script, depth + 1)
        case ast.Attribute(attr="DEFAULT_TESTING_BACKENDS"):
            return ["llvm-cpu"]
        case ast.Attribute(attr=member) if member.isupper():  # InputType.STABLEHLO
            return [member]
        case ast.Starred(value=inner) | ast.Call(func=ast.Name(id="list"), args=[inner]):
            return _strings(inner, script, depth + 1)
        case ast.Name(id=name):
            return [
                value
                for part in _assigned_and_added(name, next(script, ""))
                for value in _strings(part, script, depth + 1)
            ]
    return []


def _assigned_and_added(name: str, text: str) -> Iterator[ast.expr | None]:
    """What a script first assigns to a name, and all that it adds to it."""
    text = text[:100_000]
    if assigned := re.search(rf"(?m)^ {{0,16}}{name}(?:: [\w\[\]]{{1,20}})? ?= ?", text):
        yield _expression(text, assigned.end())
    additions = re.finditer(rf"(?m)^ {{0,16}}{name}(?: ?\+= ?|\.(?:append|extend|insert)(?=\())", text)
    yield from (_expression(text, added.end()) for added in islice(additions, MAX_ADDITIONS))
