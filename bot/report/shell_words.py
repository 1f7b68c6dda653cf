"""Reads a command line into words, as a shell would. Nothing is ever run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

import tree_sitter
import tree_sitter_bash

MAX_LINE = 40_000
MAX_WORDS = 400
MAX_PARSING = 2_000_000  # operators and brackets times characters: the grammar may read the whole line again at each

# Stands for a value that the issue does not give: an unset variable, or a placeholder such as <path>.
UNKNOWN = "\ue000"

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
_ESCAPED = re.compile(r"\x1a([0-9a-f]{6})")


@dataclass(frozen=True)
class ShellCommand:
    """One command's words, and the files that its standard input and output are redirected to."""

    words: list[str]
    stdin: str = ""
    stdout: str = ""


def read_command(line: str, variables: Variables) -> ShellCommand:
    """The first command of a line, up to any pipe or `;`."""
    line = _PLACEHOLDER.sub(lambda found: f"{UNKNOWN}{found[1] or ''}", _WINDOWS_PATH.sub("/", line[:MAX_LINE]))
    line = _WINDOWS_VARIABLE.sub(lambda found: f"${{{found[1] or found[2]}}}", line)
    line = _with_pipelines_quoted(line)
    node = _parse(line)
    while node and node.type in ("program", "pipeline", "list") and node.named_children:
        node = node.named_children[0]
    if not node or node.has_error or node.type not in ("command", "redirected_statement"):
        # A sentence with an apostrophe or a bracket is no valid shell, but its flags still count.
        words = re.findall(r"""(?:'[^']*'|"[^"]*"|\S)++""", re.split(r" (?:[|;]|&&|[12&]?>)", line)[0])
        return ShellCommand([re.sub("['\"]", "", word) for word in words[:MAX_WORDS]])
    return _command(node, variables)


def read_assignments(line: str, variables: Variables) -> dict[str, list[str]]:
    """The variables that a line sets, each with its words."""
    root = _parse(_WINDOWS_PATH.sub("/", line[:MAX_LINE]))
    statements = [inner for node in root.named_children for inner in (node, *node.named_children)] if root else []
    assigned: dict[str, list[str]] = {}
    for node in statements:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if node.type == "variable_assignment" and name and value:
            parts = value.named_children if value.type == "array" else [value]
            words = [_value(part, variables)[:MAX_LINE] for part in parts[:MAX_WORDS] if part.type != "comment"]
            appends = any(child.type == "+=" for child in node.children)
            assigned[_text(name)] = _fitting([*variables.get(_text(name), []), *words] if appends else words)
    return assigned


def _fitting(words: list[str]) -> list[str]:
    """The words that fit on one line. Variables made of one another would otherwise grow to megabytes."""
    sizes = accumulate(map(len, words[:MAX_WORDS]))
    return [word for word, size in zip(words, sizes, strict=False) if size <= MAX_LINE]


def _command(node: tree_sitter.Node, variables: Variables) -> ShellCommand:
    words: list[str] = []
    files = {"<": "", ">": ""}
    for child in node.named_children:
        if child.type == "command":
            words += _command(child, variables).words
        elif child.type == "file_redirect":
            # The grammar takes the words after a redirection for more destinations.
            file, *rest = child.children_by_field_name("destination") or [child]
            files[_text(child)[0]] = _value(file, variables)
            words += [word for part in rest for word in _words(part, variables)]
        elif child.type not in ("comment", "heredoc_redirect", "herestring_redirect"):
            words += _words(child, variables)
        if len(words) > MAX_WORDS:
            break
    return ShellCommand(words[:MAX_WORDS], files["<"], files[">"])


def _words(node: tree_sitter.Node, variables: Variables) -> list[str]:
    """The words that a node of the syntax tree expands to."""
    if array := re.fullmatch(r'"?\$\{(\w+)\[@\]\}"?', _text(node)):
        return variables.get(array[1], [UNKNOWN])
    value = _value(node, variables)[:MAX_LINE]
    return value.split() if node.type in ("simple_expansion", "expansion") else [value]


def _value(node: tree_sitter.Node, variables: Variables, depth: int = 0) -> str:
    """The text that a node of the syntax tree stands for, without quotes and with variables expanded."""
    if node.type in ("simple_expansion", "expansion"):
        name, _, default = re.sub(r"^\$\{?|\[[@*]\]|\??\}$", "", _text(node).strip()).partition(":-")
        value = " ".join(variables[name]) if name in variables else default.strip("'\"") or UNKNOWN
        space = " " if _text(node).startswith(" ") else ""  # within a string, the grammar counts it as part of this
        return space + value[:MAX_LINE]
    if node.type in ("command_substitution", "process_substitution") or depth > 10:
        return UNKNOWN
    if node.type in ("string", "concatenation", "command_name"):
        parts = (_value(child, variables, depth + 1) for child in node.children[:100] if child.type != '"')
        return "".join(parts)[:MAX_LINE]
    return _text(node)[1:-1] if node.type == "raw_string" else re.sub(r"\\(.)", r"\1", _text(node))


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


def _text(node: tree_sitter.Node) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), (node.text or b"").decode())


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
