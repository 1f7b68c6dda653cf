"""What a shell would remember from one line of an issue to the next: its variables and its loops."""

import re
from dataclasses import dataclass, field
from itertools import islice, product

from bot.report import shell_words as shell
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.shell_expansion import Budget

MAX_VARIANTS = MAX_OF_A_KIND + 1  # of one line: one more than are kept, so that the report knows of any left out
MAX_VARIABLES = 200
MAX_LOOPS = 20
MAX_NESTING = 3
MAX_STATEMENTS = 3000  # assignments, loops and mere mentions of a tool in one issue; each is slow to parse

ASSIGNMENT = re.compile(r"^(?:\$ )?(?:(?:export|declare(?: -\w)?|local|readonly) )?([A-Za-z_]\w*)(\+?)=")
_WINDOWS_ASSIGNMENT = re.compile(r"(?:set \"?|\$(?:env:)?)([A-Za-z_]\w*) ?= ?@?(.*)", re.IGNORECASE)
_LOOP = re.compile(r"(?:\$ )?(for (?:\w+ in [^;]+|\(\([^()]{1,100}\)\)))")
_END_OF_LOOP = re.compile(r"(?:^|; ?)done\b")
_ALTERNATIVES = re.compile(r"=[{<\[]([\w-]{1,40}(?:[,|][\w-]{1,40}){1,9})[}>\]](?= |$)")  # ={a,b} or =<a|b>


@dataclass
class ShellState:
    """The variables and loops that an issue's lines have set up so far."""

    variables: dict[str, list[str]] = field(default_factory=dict)
    loops: dict[str, list[str]] = field(default_factory=dict)  # the values of each loop's variable
    open_loops: list[str] = field(default_factory=list)  # the headers of those whose `done` has not come
    budget: Budget = field(default_factory=Budget)
    statements: int = 0
    stopped_in: Passage | None = None  # where MAX_STATEMENTS was reached

    @property
    def is_full(self) -> bool:
        """Whether so many statements were read that no more are remembered."""
        return self.statements >= MAX_STATEMENTS

    def remember(self, line: str) -> None:
        """Note the variables or the loop that a line sets, in the syntax of a POSIX shell, cmd or PowerShell."""
        if len(self.variables) > MAX_VARIABLES or self.is_full:
            return
        if assignment := ASSIGNMENT.match(line):
            self._assign(line.removeprefix("$ "), assignment)
        elif assignment := _WINDOWS_ASSIGNMENT.match(line):
            self.variables[assignment[1]] = re.findall(r"[^\s\"',()]+", assignment[2])
        elif loop := _LOOP.match(line):
            self._enter(loop[1], line.removeprefix("$ "))
        elif self.open_loops and _END_OF_LOOP.search(line):
            self.open_loops.pop()

    def variants(self, line: str) -> list[tuple[str, shell.Variables]]:
        """The commands that a line stands for, each with its variables.

        There are several when it uses a loop's variable, or lists values as in {a,b}.
        """
        loops = {name: values for name, values in self.loops.items() if f"${name}" in line or f"${{{name}}}" in line}
        if loops:
            rounds = (zip(loops, values, strict=True) for values in islice(product(*loops.values()), MAX_VARIANTS))
            return [(line, self.variables | {name: [value] for name, value in bound}) for bound in rounds]
        if listed := _ALTERNATIVES.search(line):
            values = re.split("[,|]", listed[1])[:MAX_VARIANTS]
            return [(line.replace(listed[0], f"={value}", 1), self.variables) for value in values]
        return [(line, self.variables)]

    def _assign(self, line: str, assignment: re.Match[str]) -> None:
        self.statements += 1
        name, appends = assignment.groups()
        if appends or re.search(rf"\$\{{?{name}\b", line):  # it grows with each round of the loops around it
            for header in reversed(self.open_loops):
                line = f"{header}; do {line}\ndone"
        self.variables |= shell.read_assignments(line, self.variables, self.budget)

    def _enter(self, header: str, line: str) -> None:
        self.statements += 1
        if len(self.loops) < MAX_LOOPS and (loop := shell.read_loop(header, self.variables, self.budget)):
            self.loops[loop[0]] = loop[1][:MAX_VARIANTS]
        if _END_OF_LOOP.search(line):
            self.variables |= shell.read_assignments(line, self.variables, self.budget)
        else:
            self.open_loops = [*self.open_loops, header][-MAX_NESTING:]


def may_set_a_variable(line: str) -> bool:
    """Whether a line is one that `ShellState.remember` has a use for."""
    if "=" not in line and "for " not in line:
        return line.startswith("done")
    return any(pattern.match(line) for pattern in (ASSIGNMENT, _WINDOWS_ASSIGNMENT, _LOOP))
