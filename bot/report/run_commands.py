"""Finds the commands that run a compiled module, under the names of any tool and year."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.report import shell_words as shell
from bot.report.compile_commands import RUNNER, Session, logical_lines, remember, variants
from bot.report.passages import Passage
from bot.report.prose import Claim, base_name, clauses, sentences, words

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
_MORE_NUMBERS = re.compile(r"[][]{0,9}[-+]?(?:\.?\d|nan|inf)[][\d.,enaif+-]{0,2000}|[][]{1,9}", re.IGNORECASE)
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w{0,60})\}?\"?(?= )")
_LOOSE = re.compile(r"(?<![\w-])(?=--(?:input|function|expected_output)=)")


@dataclass(frozen=True)
class RunCommand:
    tool: str  # iree-run-module, iree-run-mlir, iree-check-module or iree-benchmark-module
    flags: tuple[str, ...]  # as --name or --name=value, in today's names
    passage: Passage
    position: tuple[int, int]  # passage, line
    claim: Claim = Claim.NOTHING  # what is said of its results

    def values(self, name: str) -> list[str]:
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


def find_run_commands(passage: Passage, order: int, session: Session) -> Iterator[RunCommand]:
    if "iree-" not in passage.text and "$" not in passage.text and "=" not in passage.text:
        return
    lines = passage.text.split("\n")
    for number, line in logical_lines(lines):
        remember(line, session)
        for variant, variables in variants(line, session) if "iree-" in line or "$" in line else ():
            for tool, rest in _invocations(variant, variables):
                rest = rest if passage.is_code else sentences(rest)[0]
                given = shell.read_command(f"tool {rest}", variables).words[1:]
                flags = read_run_flags(given, in_prose=not passage.is_code)
                is_direct = tool == "iree-run-mlir" and any(word.endswith(".mlir") for word in given)
                if is_direct or any(flag.partition("=")[0][2:] in _WITH_A_VALUE for flag in flags):
                    yield RunCommand(tool, flags, passage, (order, number), _claim(passage, lines, number, line))


def find_loose_run(passage: Passage, order: int) -> RunCommand | None:
    """The flags of a run, where a sentence gives them without their tool."""
    text = passage.text[: shell.MAX_LINE]
    spans = [part.partition("`")[0].partition("\n")[0] for part in _LOOSE.split(text, maxsplit=40)[1:]]
    given = [word for span in spans for word in shell.read_command(f"tool {span}", {}).words[1:]]
    flags = read_run_flags(given, in_prose=True)
    is_whole = any(flag.startswith("--input=") for flag in flags)
    return RunCommand("iree-run-module", flags, passage, (order, 0)) if is_whole else None


def read_run_flags(given: Sequence[str], in_prose: bool = False) -> tuple[str, ...]:
    flags: list[str] = []
    is_open = False  # the last flag may go on in the next word, as when a log has dropped the quotes
    for word in given:
        word = re.sub(r"[`'\"]{0,3}[.,;:)]?$", "", word) if in_prose else word.strip()
        if word == "--":
            break  # iree-run-mlir gives the rest to the compiler
        if is_open and _MORE_NUMBERS.fullmatch(word) and flags[-1][-1] != "=":
            flags[-1] += f" {word}"
        elif found := _FLAG.fullmatch(word):
            name = _RENAMED.get(found[1], found[1])
            value = _OLD_DRIVERS.get(found[3], found[3]) if name == "device" else found[3]
            is_ours = not name.startswith(("iree-", "Xcompiler", "mlir-", "split-input"))
            flags += [f"--{name}{found[2]}{value}"] * is_ours
            is_open = is_ours and name in ("input", "expected_output") and "=" in value
        elif flags and flags[-1][2:] in _WITH_A_VALUE:
            flags[-1] += f"={word}"
        else:
            flags += [f"--module={word}"] * word.endswith(".vmfb")
            is_open = False
    return tuple(flags)


def said_of_results(clause: str) -> Claim:
    """The last thing that a clause says of what a run gives. That it compiles says nothing of that."""
    clause = words("of_the_compile").sub("", clause[-600:])
    lists = {"right_results": Claim.WORKS, "wrong_results": Claim.FAILS}
    said = [(found.end(), len(found[0]), lists[name]) for name in lists for found in words(name).finditer(clause)]
    return max(said, key=lambda entry: entry[:2])[2] if said else Claim.NOTHING


def said_around(passage: Passage) -> Claim:
    """What the sentence that leads up to a block says of its results, or else the one that runs on after it."""
    leading = "".join(clauses(passage.before)[-1:]).rstrip() if passage.before else passage.heading
    if not leading.endswith(".") and (claim := said_of_results(leading)) is not Claim.NOTHING:
        return claim
    following = "".join(clauses(passage.after)[:1]).strip()
    runs_on = re.match(r"[,(]? ?(?:[a-z]|(?:This|That|It|Which)\b)", following) and not following.endswith(":")
    return said_of_results(following) if runs_on else Claim.NOTHING


def _invocations(line: str, variables: shell.Variables) -> Iterator[tuple[str, str]]:
    named = [(found, found[1]) for found in RUNNER.finditer(line)]
    for found in _VARIABLE.finditer(line, 0, 2000):
        value = " ".join(variables.get(found[1], [found[1].lower().replace("_", "-")]))
        named += [(found, runner[1])] if (runner := RUNNER.search(f"{value[-200:]} ")) else []
    for found, tool in named[:6]:
        rest = line[found.end() :]
        is_a_list = rest.startswith(",")  # as Python has a command
        yield tool, re.sub(r"(?<=['\"])(?:,|\]\)?$|\], .*)", " ", rest[1:]) if is_a_list else rest


def _claim(passage: Passage, lines: Sequence[str], number: int, line: str) -> Claim:
    if not passage.is_code:
        return said_of_results(
            "".join(clauses("\n".join(lines[max(0, number - 1) : number + 1]))[-1:]).partition("--")[0]
        )
    earlier = list(reversed(lines[max(0, number - 12) : number]))
    own = earlier[: next((n for n, above in enumerate(earlier) if RUNNER.search(above[:2000])), len(earlier))]
    remarks = [line.partition(" # ")[2], *(above for above in own if above.lstrip().startswith(("# ", "// ")))]
    said = (said_of_results(remark[:400]) for remark in remarks if "RUN:" not in remark)
    if claim := next((claim for claim in said if claim is not Claim.NOTHING), None):
        return claim
    is_alone = not any(RUNNER.search(other[:2000]) for other in (*lines[:number][-200:], *lines[number + 3 :][:200]))
    return said_around(passage) if is_alone else Claim.NOTHING
