"""Expands the nodes of a shell's syntax tree: variables, braces, and substitutions that only print words.

No shell and no program is started. Whatever would take one is marked as unread.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

import tree_sitter

from bot.report import shell_programs as programs

MAX_LINE = 40_000
MAX_WORDS = 400
MAX_STEPS = 20_000  # of loops and programs, in one issue
MAX_DEPTH = 12

# Stands for a value that the issue does not give: an unset variable, or a placeholder such as <path>.
UNKNOWN = "\ue000"
# Stands for a value that the issue does give, but only a shell could work out.
UNREAD = "\ue001"

Node = tree_sitter.Node

_ESCAPED = re.compile(r"\x1a([0-9a-f]{6})")
_VARIABLES = ("simple_expansion", "expansion")
_SEQUENCES = ("program", "list", "do_group", "declaration_command", "variable_assignments")
_COUNTING = re.compile(
    r"""
    for\(\( (?P<name>\w+) = (?P<first>[0-9]{1,9}) ;
    (?P=name) (?P<comparison> <=? ) (?P<limit>[0-9]{1,9}) ;
    (?: (?P=name)\+\+ | \+\+(?P=name) | (?P=name)\+=1 ) \)\)
    """,
    re.VERBOSE,
)
_FILE_READ = re.compile(r"""(?:\$\(|`) ?(?:cat |< ?)["']?([\w./-]{1,200})["']? ?[)`]""")
_MAKE_VARIABLE = re.compile(r"\$\((\w+)\)")


@dataclass
class Budget:
    """How many more steps may be taken. A short loop inside another could otherwise take millions."""

    steps: int = MAX_STEPS

    def spend(self, steps: int) -> bool:
        """Whether there were that many steps left."""
        self.steps -= steps
        return self.steps >= 0


@dataclass
class Expansion:
    """Works through one line, with the variables that it starts with and sets."""

    variables: dict[str, list[str]]
    budget: Budget
    assigned: set[str] = field(default_factory=set)

    def words(self, node: Node, depth: int = 0) -> list[str]:
        """The words that a node expands to. Those of `$(cat FILE)` are given as `@FILE`."""
        text = text_of(node)
        if array := re.fullmatch(r'"?\$\{(\w+)\[@\]\}"?', text):
            return self.variables.get(array[1], [UNKNOWN])
        if depth == 0 and (file := _FILE_READ.fullmatch(text)):
            return [f"@{file[1]}"]
        value = self.value(node, depth)[:MAX_LINE]
        if node.type in (*_VARIABLES, "command_substitution"):
            return value.split()
        if programs.has_braces(_unquoted_part(node)):
            words = programs.with_braces_expanded(value) if self.budget.spend(10) else None
            return words or [UNREAD]
        return [value]

    def value(self, node: Node, depth: int = 0) -> str:
        """The text that a node stands for, without quotes."""
        text = text_of(node)
        space = " " if text.startswith(" ") else ""  # within a string, the grammar counts it as part of an expansion
        if node.type in _VARIABLES:
            name, _, default = re.sub(r"^\$\{?|\[[@*]\]|\??\}$", "", text.strip()).partition(":-")
            value = " ".join(self.variables[name]) if name in self.variables else default.strip("'\"") or UNKNOWN
            return space + value[:MAX_LINE]
        if node.type in ("process_substitution", "arithmetic_expansion") or depth > MAX_DEPTH:
            return UNREAD
        if node.type == "command_substitution":
            return space + self._substituted(node, depth + 1)
        if node.type in ("string", "concatenation", "command_name"):
            parts = (self.value(child, depth + 1) for child in node.children[:100] if child.type != '"')
            return "".join(parts)[:MAX_LINE]
        if node.type == "string_content":
            return re.sub(r"\\([^n])", r"\1", text)  # printf needs its \n
        return text[1:-1] if node.type == "raw_string" else re.sub(r"\\(.)", r"\1", text)

    def assign(self, node: Node, depth: int = 0) -> None:
        """Carry out the assignments in a statement, those in its loops too."""
        if node.type == "variable_assignment":
            self._set(node, depth)
        elif depth > MAX_DEPTH:
            return
        elif node.type in ("for_statement", "c_style_for_statement"):
            for body in self._rounds(node, depth):
                self.assign(body, depth + 1)
        elif node.type in (*_SEQUENCES, "command") or depth <= 1:
            for child in node.named_children[:MAX_WORDS]:
                self.assign(child, depth + 1)

    def values_of_loop(self, loop: Node, depth: int = 0) -> tuple[str, list[str]]:
        """A loop's variable and its values. One that cannot be worked out has the one value UNREAD."""
        if variable := loop.child_by_field_name("variable"):
            parts = loop.children_by_field_name("value")[:MAX_WORDS]
            values = [word for part in parts for word in self.words(part, depth + 1)]
            is_known = values and not any(mark in value for value in values for mark in (UNKNOWN, UNREAD, "*"))
            return text_of(variable), values if is_known else [UNREAD]
        if counting := _COUNTING.match(text_of(loop)[:200].replace(" ", "")):
            end = int(counting["limit"]) + 1 if counting["comparison"] == "<=" else int(counting["limit"])
            numbers = range(int(counting["first"]), end)
            return counting["name"], list(map(str, numbers)) if len(numbers) <= programs.MAX_ITEMS else [UNREAD]
        return "", [UNREAD]

    def _rounds(self, loop: Node, depth: int) -> Iterator[Node]:
        """The loop's body, once for each value of its variable. If those are unknown, all that it sets is unread."""
        body = loop.child_by_field_name("body")
        if body is None:
            return
        name, values = self.values_of_loop(loop, depth) if self.budget.spend(10) else ("", [UNREAD])
        if values == [UNREAD] or not self.budget.spend(len(values) * (1 + len(body.text or b"") // 50)):
            for set_here in re.findall(r"(?<![\w=-])([A-Za-z_]\w{0,60})\+?=", text_of(body))[:10]:
                self.variables[set_here] = [UNREAD]
                self.assigned.add(set_here)
            self.budget.spend(1)
            return
        for value in values:
            self.variables[name] = [value]
            yield body

    def _set(self, assignment: Node, depth: int) -> None:
        target, value = assignment.child_by_field_name("name"), assignment.child_by_field_name("value")
        if target is None or value is None:
            return
        if value.type == "array":
            parts = (part for part in value.named_children[:MAX_WORDS] if part.type != "comment")
            words = [word for part in parts for word in _fitting(self.words(part, depth + 1))]
        else:
            words = [self.value(value, depth)[:MAX_LINE]]
        name = text_of(target)
        appends = any(child.type == "+=" for child in assignment.children)
        self.variables[name] = _fitting([*self.variables.get(name, []), *words] if appends else words)
        self.assigned.add(name)

    def _substituted(self, node: Node, depth: int) -> str:
        """What a command substitution gives. In a makefile, `$(NAME)` is a variable."""
        if variable := _MAKE_VARIABLE.fullmatch(text_of(node).strip()):
            return " ".join(self.variables.get(variable[1], [UNKNOWN]))[:MAX_LINE]
        output = self._printed_by_all(iter(node.named_children), depth)
        return UNREAD if output is None or len(output) > MAX_LINE else output.rstrip("\n")

    def _printed_by_all(self, statements: Iterator[Node], depth: int) -> str | None:
        output = ""
        for statement in statements:
            printed = self._printed_by(statement, depth + 1)
            if printed is None or len(output) > programs.MAX_OUTPUT:
                return None
            output += printed
        return output

    def _printed_by(self, statement: Node, depth: int) -> str | None:
        """What a statement prints, if that can be worked out."""
        if depth > MAX_DEPTH or not self.budget.spend(1):
            return None
        inner = statement.named_children
        match statement.type:
            case "command":
                output = programs.output_of(self._arguments(statement, depth))
                return output if output is not None and self.budget.spend(len(output) // 100) else None
            case "pipeline" if len(inner) == 2:
                return programs.output_of_pipe(*(self._arguments(command, depth) for command in inner))
            case "do_group":
                return self._printed_by_all(iter(inner), depth)
            case "for_statement" | "c_style_for_statement":
                return self._printed_by_all(self._rounds(statement, depth), depth) or None
        return None

    def _arguments(self, command: Node, depth: int) -> list[str]:
        """A command's words. Empty if one of them is not known, as it might stand for any number of words."""
        words = [word for child in command.named_children[:MAX_WORDS] for word in self.words(child, depth + 1)]
        return [] if UNREAD in words or UNKNOWN in words else words


def text_of(node: Node) -> str:
    """A node's source, with the characters restored that were escaped for the grammar."""
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), (node.text or b"").decode())


def _unquoted_part(node: Node) -> str:
    parts = node.children if node.type == "concatenation" else [node]
    return "".join(text_of(part) for part in parts if part.type in ("word", "number", "brace_expression"))


def _fitting(words: list[str]) -> list[str]:
    """The words that fit on one line. Variables made of one another would otherwise grow to megabytes."""
    sizes = accumulate(map(len, words[:MAX_WORDS]))
    return [word for word, size in zip(words, sizes, strict=False) if size <= MAX_LINE]
