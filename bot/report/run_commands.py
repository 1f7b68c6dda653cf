"""Finds the commands that run a compiled module, under the names of any tool and year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from bot.report import shell_words as shell
from bot.report.compile_commands import RUNNER, logical_lines
from bot.report.passages import Passage
from bot.report.prose import Claim, base_name, first_clause, last_claim, last_clause, sentences, words
from bot.report.shell_expansion import MAX_LINE, MAX_WORDS, UNKNOWN
from bot.report.shell_state import ShellState

_RENAMED = {
    "function_input": "input",
    "function-input": "input",
    "input-value": "input",
    "inputs": "input",
    "entry_function": "function",
    "module_file": "module",
    "driver": "device",
    "expected-output": "expected_output",
}
_WITH_A_VALUE = ("input", "expected_output", "function", "module", "device", "output", "parameters", "flagfile")
_OLD_DRIVERS = {"dylib": "local-task", "vmvx": "local-task", "dylib-sync": "local-sync", "vmvx-sync": "local-sync"}
_FLAG = re.compile(r"--?([A-Za-z][\w,-]{0,80})(=?)(.*)", re.DOTALL)
_MORE_NUMBERS = re.compile(
    r"""
      [][]{0,9} [-+]? (?: \.?\d | nan | inf ) [][\d.,enaif+-]{0,2000}
    | [][]{1,9}
    """,
    re.IGNORECASE | re.VERBOSE,
)
_RUNS_ON = re.compile(r"[,(]? ?(?:[a-z]|(?:This|That|It|Which)\b)")
_OF_THE_COMPILER = ("iree-", "Xcompiler", "mlir-", "split-input")  # how its flags start
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w{0,60})\}?\"?(?= )")
_FED_BY_XARGS = re.compile(r"^.{1,400}?\| ?xargs(?= )")
_LOOSE = re.compile(r"(?<![\w-])(?=--(?:input|function|expected_output)=)")


@dataclass(frozen=True)
class RunCommand:
    """A command that runs a compiled module, as an issue gives it."""

    tool: str  # iree-run-module, iree-run-mlir, iree-check-module or iree-benchmark-module
    flags: tuple[str, ...]  # as --name or --name=value, in today's names
    passage: Passage
    position: tuple[int, int]  # passage, line
    claim: Claim = Claim.NOTHING  # what is said of its results
    unread: tuple[str, ...] = ()  # parts of it that only a shell could work out, as written
    is_cut: bool = False  # it is longer than a command may be
    is_described: bool = False  # put together from the values in a sentence
    has_a_gap: bool = False  # an unset variable or a placeholder stands among its flags

    def values(self, name: str) -> list[str]:
        """The value of each use of a flag."""
        return [flag.partition("=")[2] for flag in self.flags if flag.partition("=")[0] == f"--{name}"]

    @property
    def module(self) -> str:
        return base_name("".join(self.values("module")[-1:]))

    @property
    def function(self) -> str:
        return "".join(self.values("function")[-1:])

    def calls_as(self, other: "RunCommand") -> bool:
        """Whether both should give the same results."""
        is_same_function = self.function == other.function or not (self.function and other.function)
        return is_same_function and self.values("input") == other.values("input")


def find_run_commands(passage: Passage, order: int, state: ShellState) -> Iterator[RunCommand]:
    """The runs in a passage. `order` is the passage's number, and `state` learns its variables."""
    if "iree-" not in passage.text and "$" not in passage.text and "=" not in passage.text:
        return
    lines = passage.text.split("\n")
    for number, line in logical_lines(lines, state):
        state.remember(line)
        if "iree-" not in line and "$" not in line:
            continue
        for variant, variables in state.variants(line):
            for tool, rest in _invocations(variant, variables):
                rest = rest if passage.is_code else sentences(rest)[0]
                command = shell.read_command(f"tool {rest}", variables, state.budget)
                given = command.words[1:]
                flags = read_run_flags(given, in_prose=not passage.is_code)
                is_direct = tool == "iree-run-mlir" and any(word.endswith(".mlir") for word in given)
                if is_direct or any(flag.partition("=")[0][2:] in _WITH_A_VALUE for flag in flags):
                    yield RunCommand(
                        tool,
                        flags,
                        passage,
                        (order, number),
                        _claim(passage, lines, number, line),
                        unread=(*command.unread, *_FED_BY_XARGS.findall(line)) if passage.is_code else (),
                        is_cut=len(command.words) >= MAX_WORDS or len(line) >= MAX_LINE,
                        has_a_gap=UNKNOWN in given or "..." in given,
                    )


def find_loose_run(passage: Passage, order: int) -> RunCommand | None:
    """The flags of a run, where a sentence gives them without their tool."""
    text = passage.text[:MAX_LINE]
    spans = [part.partition("`")[0].partition("\n")[0] for part in _LOOSE.split(text, maxsplit=40)[1:]]
    given = [word for span in spans for word in shell.read_command(f"tool {span}", {}).words[1:]]
    flags = read_run_flags(given, in_prose=True)
    is_whole = any(flag.startswith("--input=") for flag in flags)
    return RunCommand("iree-run-module", flags, passage, (order, 0)) if is_whole else None


def read_run_flags(given: Sequence[str], in_prose: bool = False) -> tuple[str, ...]:
    """The runtime's flags among a command's words, each as one word and in today's spelling."""
    flags: list[str] = []
    is_open = False  # the last flag may go on in the next word, as when a log has dropped the quotes
    for word in given:
        word = re.sub(r"[`'\"]{0,3}[.,;:)]?$", "", word) if in_prose else word.strip()
        if word == "--":
            break  # iree-run-mlir gives the rest to the compiler
        if is_open and _MORE_NUMBERS.fullmatch(word) and not flags[-1].endswith("="):
            flags[-1] += f" {word}"
        elif found := _FLAG.fullmatch(word):
            name, equals, value = found.groups()
            name = _RENAMED.get(name, name)
            if name == "device":
                value = _OLD_DRIVERS.get(value, value)
            if not name.startswith(_OF_THE_COMPILER):
                flags.append(f"--{name}{equals}{value}")
            is_open = name in ("input", "expected_output") and "=" in value
        elif flags and flags[-1][2:] in _WITH_A_VALUE:
            flags[-1] += f"={word}"
        else:
            if word.endswith(".vmfb"):
                flags.append(f"--module={word}")
            elif word.startswith("@") and not in_prose:
                flags.append(f"--flagfile={word[1:]}")
            is_open = False
    return tuple(flags)


def claim_about_results(clause: str) -> Claim:
    """The last thing that a clause says of what a run gives. That it compiles says nothing of that."""
    clause = words("of_the_compile").sub("", clause[-600:])
    return last_claim(clause, {"right_results": Claim.WORKS, "wrong_results": Claim.FAILS})


def claim_around_results(passage: Passage) -> Claim:
    """What the sentence that leads up to a block says of its results, or else the one that runs on after it."""
    leading = last_clause(passage.before) if passage.before else passage.heading
    if not leading.endswith(".") and (claim := claim_about_results(leading)) is not Claim.NOTHING:
        return claim
    following = first_clause(passage.after)
    if _RUNS_ON.match(following) and not following.endswith(":"):
        return claim_about_results(following)
    return Claim.NOTHING


def _invocations(line: str, variables: shell.Variables) -> Iterator[tuple[str, str]]:
    """Each tool that the line names, outright or by a variable, with the rest of the line."""
    named = [(found, found[1]) for found in RUNNER.finditer(line)]
    for found in _VARIABLE.finditer(line, 0, 2000):
        value = " ".join(variables.get(found[1], [found[1].lower().replace("_", "-")]))
        if runner := RUNNER.search(f"{value[-200:]} "):
            named.append((found, runner[1]))
    for found, tool in named[:6]:
        rest = line[found.end() :]
        if rest.startswith(","):  # a Python list
            rest = re.sub(r"(?<=['\"])(?:,|\]\)?$|\], .*)", " ", rest[1:])
        yield tool, rest


def _claim(passage: Passage, lines: Sequence[str], number: int, line: str) -> Claim:
    """What is said of a run's results: by a remark since the last run, or else by the prose around its block."""
    if not passage.is_code:
        sentence = last_clause("\n".join(lines[max(0, number - 1) : number + 1]))
        return claim_about_results(sentence.partition("--")[0])
    since_the_last_run = takewhile(lambda above: not _is_a_run(above), reversed(lines[max(0, number - 12) : number]))
    comments = (above for above in since_the_last_run if above.lstrip().startswith(("# ", "// ")))
    for remark in (line.partition(" # ")[2], *comments):
        if "RUN:" not in remark and (claim := claim_about_results(remark[:400])) is not Claim.NOTHING:
            return claim
    others = (*lines[:number][-200:], *lines[number + 3 :][:200])
    return Claim.NOTHING if any(map(_is_a_run, others)) else claim_around_results(passage)


def _is_a_run(line: str) -> bool:
    return RUNNER.search(line[:2000]) is not None
