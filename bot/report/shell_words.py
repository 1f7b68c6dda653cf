"""Reads a command line into words, as a shell would. Nothing is ever run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import tree_sitter
import tree_sitter_bash

from bot.report.shell_expansion import MAX_LINE, MAX_WORDS, UNKNOWN, UNREAD, Budget, Expansion, text_of

MAX_PARSING = 2_000_000  # operators and brackets times characters: the grammar may read the whole line again at each

Variables = Mapping[str, list[str]]

_PLACEHOLDER = re.compile(
    r"""
      < (?![<\s]) [^<>|\n]{0,60}? (\.mlir(?:bc)?)? > (?![&>])  # <path> or <model.mlir>, but no redirection
    | \{\{ [^{}]{1,60} \}\}
    """,
    re.VERBOSE,
)
_WINDOWS_VARIABLE = re.compile(r"%([A-Za-z_]\w+)%|\$env:(\w+)")
_WINDOWS_PATH = re.compile(r"(?<=[\w.:])\\(?=[\w.$-])")
_QUOTED_OR_PIPELINE = re.compile(r"""'[^']*'|"[^"]*"|(?<=[\w-]=)[\w.-]+[({]""")
# The grammar's native scanner uses a character as an index into a table of 256, and so crashes on high ones.
_TO_ESCAPE = re.compile(r"[^\x00-\x19\x1b-\x7f]")
_SUBSTITUTION = re.compile(r"(?<!\S)\"?\$\(\s*\w+\s.*", re.DOTALL)


@dataclass(frozen=True)
class ShellCommand:
    """One command's words, and the files that its standard input and output are redirected to."""

    words: list[str]
    stdin: str = ""
    stdout: str = ""
    unread: tuple[str, ...] = ()  # the source of each word that only a shell could work out; it stands as UNKNOWN


def read_command(line: str, variables: Variables, budget: Budget | None = None) -> ShellCommand:
    """The first command of a line, up to any pipe or `;`."""
    line = _PLACEHOLDER.sub(lambda found: f"{UNKNOWN}{found[1] or ''}", _with_forward_slashes(line))
    line = _WINDOWS_VARIABLE.sub(lambda found: f"${{{found[1] or found[2]}}}", line)
    line = _with_pipelines_quoted(line)
    node = _parse(line)
    while node and node.type in ("program", "pipeline", "list") and node.named_children:
        node = node.named_children[0]
    if not node or node.has_error or node.type not in ("command", "redirected_statement"):
        return _split_at_spaces(line)
    return _command(node, Expansion(dict(variables), budget or Budget()))


def read_assignments(line: str, variables: Variables, budget: Budget | None = None) -> dict[str, list[str]]:
    """The variables that a line sets, each with its words."""
    expansion = Expansion(dict(variables), budget or Budget())
    if root := _parse(_with_forward_slashes(line)):
        expansion.assign(root)
    return {name: expansion.variables[name] for name in expansion.assigned}


def read_loop(header: str, variables: Variables, budget: Budget) -> tuple[str, list[str]] | None:
    """The variable and the values of a loop that starts so, as in `for size in 8 16`. None if it is no loop."""
    root = _parse(f"{_with_forward_slashes(header)}; do :; done") if budget.spend(10) else None
    if root is None or not root.named_children or not root.named_children[0].type.endswith("for_statement"):
        return None
    name, values = Expansion(dict(variables), budget).values_of_loop(root.named_children[0])
    return (name, values) if name and values else None


def _with_forward_slashes(line: str) -> str:
    return line[:MAX_LINE] if "printf " in line else _WINDOWS_PATH.sub("/", line[:MAX_LINE])


def _split_at_spaces(line: str) -> ShellCommand:
    """A sentence with an apostrophe or a bracket is no valid shell, but its flags still count."""
    unread = tuple(_SUBSTITUTION.findall(line))
    command = re.split(r" (?:[|;]|&&|[12&]?>)", _SUBSTITUTION.sub("", line))[0]
    words = re.findall(r"""(?:'[^']*'|"[^"]*"|\S)++""", command)
    return ShellCommand([re.sub("['\"]", "", word) for word in words[:MAX_WORDS]], unread=unread)


def _command(node: tree_sitter.Node, expansion: Expansion) -> ShellCommand:
    parts: list[tree_sitter.Node] = []
    files = {"<": "", ">": ""}
    for child in node.named_children:
        if child.type == "command":
            parts += child.named_children
        else:
            parts.append(child)

    words: list[str] = []
    unread: list[str] = []
    for part in parts:
        sources = [] if part.type in ("comment", "heredoc_redirect", "herestring_redirect") else [part]
        if part.type == "file_redirect":
            # The grammar takes the words after a redirection for more destinations.
            file, *sources = part.children_by_field_name("destination") or [part]
            files[text_of(part)[0]] = expansion.value(file).replace(UNREAD, UNKNOWN)
        for source in sources:
            expanded = expansion.words(source)
            if any(UNREAD in word.rpartition("/")[2] for word in expanded):  # a file's folder is of no use anyway
                unread.append(text_of(source))
            words += [word.replace(UNREAD, UNKNOWN) for word in expanded]
        if len(words) > MAX_WORDS:
            break
    return ShellCommand(words[:MAX_WORDS], files["<"], files[">"], tuple(unread))


def _with_pipelines_quoted(line: str) -> str:
    """The line with quotes around each pass pipeline, which stack dumps and logs print without."""
    done, position = [], 0
    while found := _QUOTED_OR_PIPELINE.search(line, position):
        if found[0][0] in "'\"":
            end = found.end()
            done.append(line[position:end])
        else:
            end = _end_of_pipeline(line, found.end())
            pipeline = line[found.start() : end].replace("'", "")
            done.append(f"{line[position : found.start()]}'{pipeline}'")
        position = end
    return "".join(done) + line[position:]


def _end_of_pipeline(line: str, start: int) -> int:
    """The position after the bracket that closes the one just before `start`, or else the line's end."""
    depth = 1
    for index in range(start, len(line)):
        if line[index] in "({":
            depth += 1
        elif line[index] in ")}":
            depth -= 1
            if depth == 0:
                return index + 1
    return len(line)


def _parse(line: str) -> tree_sitter.Node | None:
    """The line's syntax tree. None for a line so intricate that parsing it would be slow."""
    line = _TO_ESCAPE.sub(lambda found: f"\x1a{ord(found[0]):06x}", line)
    marks = sum(map(line.count, "|&;<>()[]{}$`")) + len(line.split()) // 5  # a word costs about a fifth as much
    if marks * len(line) > MAX_PARSING:
        return None
    # A parser is not safe to share between threads, and costs little to make.
    return tree_sitter.Parser(_bash()).parse(line.encode()).root_node


@cache
def _bash() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())
