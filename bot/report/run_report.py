"""What an issue says about running the compiled module: what it printed, what it should give, and what goes wrong."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.runtime_log import MAX_RESULTS, NUMBER, TYPE, Stated, Tensor, read_signal, read_status, read_tensor
from bot.report.compile_commands import RUNNER, TOOL
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.prose import MAX_PROSE, Claim, Clause, last_clause, sentences, the_reporters, words
from bot.report.python_scripts import is_python_that_runs_a_module
from bot.report.reported_failures import Topic, clauses_about_runtime_faults, clauses_about_wrong_results, other_fault
from bot.report.run_commands import (
    RunCommand,
    claim_about_results,
    claim_around_results,
    find_loose_run,
    find_run_commands,
)
from bot.report.shell_state import ShellState

MAX_LINES = 5000
MAX_STATED_TEXT = 20_000
MAX_IN_A_SENTENCE = 64

_CALL_STARTS = re.compile(
    r"""
    \s{0,8}
    (?: EXEC[ ]@ (?P<function>[\w$.-]{1,200})
      | \[[ ]RUN[ ]+\][ ] (?:\w{1,200}\.)? (?P<test>[\w$.-]{1,200})  # iree-check-module
    )
    """,
    re.VERBOSE,
)
_RESULT = re.compile(r"\s{0,8}(?P<failed>\[FAILED\] )?result\[(?P<index>\d{1,2})\]: ")
_LABEL = re.compile(r"\s{0,12}(expected|actual|lhs|rhs):\s*")
_VALUE = re.compile(rf"\s{{0,12}}{TYPE}=")
_FAILED_TEST = re.compile(r"\[ {1,8}FAILED {1,8}\] (?:\w{1,200}\.)?([\w$.-]{1,200})")
_CHECK_FAILED = re.compile(r"\[ +FAILED +\] \w|Expected (?:near )?equality of these values")


# A number in a sentence that is no part of a name, a version or a path.
_ELEMENT = rf"(?<![\w.@#%/^-])(?:{NUMBER}|true|false)(?![\w/%^]|\.\d|-[a-z]|\.\w)"
_SERIES = re.compile(
    rf"""
    (?: (?<![\w=]) {TYPE} = )?
    [\[( ]{{0,12}} {_ELEMENT}
    (?: [][(), `\n]{{1,40}}+
        (?: and[ ]`? (?= {_ELEMENT}[.,;`] | {_ELEMENT}$ ) )?  # before the last only
        {_ELEMENT}
    ){{0,4000}}
    (?P<cut> [], ]{{0,9}} (?:\.\.\.|\u2026) )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBERS = re.compile(_ELEMENT, re.IGNORECASE)
# Signs that a block is IR, a command, a script or a log.
_NOT_VALUES = re.compile(
    r"""
      func\.func | util\.func | iree-\w{1,9} | result\[\d{1,2}\]:[ ](?:hal|elem) | %\w{1,40}[ ]=[ ] | \bimport[ ]\w
    | \berror:[ ] | [A-Z_]{6};[ ] | \[[ ]RUN[ ] | \#\d{1,3}[ ]+0x
    """,
    re.VERBOSE,
)
# Parts of prose whose numbers are no results.
_NOISE = re.compile(
    r"""
      (?<![\w-]) --[\w-]{1,80} = (?: "[^"]{0,4000}" | \S{1,4000} )
    | https?://\S{1,2000}
    | (?m: ^[ ]{0,3} \d{1,2}\.[ ] )  # the number of a list's item
    """,
    re.VERBOSE,
)
_RESULT_LABEL = re.compile(r"\b(?:result|output)\[\d{1,2}\]")
_BOLD_LABEL = re.compile(r":\*\*|\*\*:")
_SPACED_TYPE = re.compile(rf"(?<![\w=]){TYPE} {{1,8}}= {{0,8}}")
_TABLE = re.compile(r"(?m)^\|.{1,400}\n\|[-:| ]{3,400}\n(?:\|.{1,2000}(?:\n|\Z)){1,64}")
_NAME_GIVEN = re.compile(r"\b(\w{1,20})`? ?=[ `]{0,4}$")
_TRUTHS = {"true": "1", "false": "0"}

_IN_THE_RUNTIME = re.compile(r"EXEC @|\biree_(?:hal|vm|task|runtime|tooling)_\w|iree-(?:run|check|benchmark)-module")
_IN_THE_COMPILER = re.compile(r"mlir::|llvm::|libIREECompiler|crash backtrace")
_BEFORE_A_COMMAND = re.compile(rf"(?m)^(?=.{{0,400}}?(?:{RUNNER.pattern}|iree-(?:compile|opt) ))")


@dataclass
class PastedOutput:
    """What one call of a function printed, as an issue shows it."""

    passage: Passage
    position: tuple[int, int]  # passage, line
    function: str = ""
    got: dict[int, Tensor] = field(default_factory=dict)  # by result
    expected: dict[int, Tensor] = field(default_factory=dict)
    is_a_mismatch: bool = False  # the tool says so
    claim: Claim = Claim.NOTHING


@dataclass(frozen=True)
class Running:
    """The part of a report that is about running the module. Each property is read when it is first asked for."""

    passages: Sequence[Passage]
    clauses: Sequence[Clause]
    topic: Topic

    @cached_property
    def commands(self) -> list[RunCommand]:
        """The commands that run the module, or failing those, one made of the flags in a sentence."""
        texts = (passage.text for passage in self.passages)
        if not any(RUNNER.search(text) or "--input=" in text or "_RUN_" in text for text in texts):
            return []
        state = ShellState()
        found = (command for order, passage in self._trusted for command in find_run_commands(passage, order, state))
        if commands := list(islice(found, MAX_OF_A_KIND)):
            return commands
        for order, passage in self._trusted:
            if not TOOL.search(passage.text[:MAX_PROSE]) and (loose := find_loose_run(passage, order)):
                return [loose]
        return []

    @cached_property
    def outputs(self) -> list[PastedOutput]:
        """What runs are shown to print."""
        found = (output for order, passage in self._trusted for output in find_outputs(passage, order))
        return list(islice(found, MAX_OF_A_KIND))

    @cached_property
    def failed_tests(self) -> set[str]:
        """The functions that a log of iree-check-module names as failed, in full or only in its summary."""
        shown = {output.function for output in self.outputs if output.is_a_mismatch}
        listed = (name for _, passage in self._trusted for name in _FAILED_TEST.findall(passage.text[-MAX_PROSE:]))
        return shown | set(listed)

    @cached_property
    def stated(self) -> list[Stated]:
        """The values that sentences give as right, or as what came out."""
        posts = ((order, passage) for order, passage in self._trusted if not passage.file)
        found = (stated for order, passage in posts for stated in find_stated(passage, order))
        return list(islice(found, 4 * MAX_OF_A_KIND))

    @cached_property
    def described_inputs(self) -> dict[Tensor, str]:
        """The distinct lists of numbers that the reporter's sentences give as what goes in, each with any name."""
        posts = (passage for passage in self.passages if passage.by_reporter and not passage.file)
        names: dict[Tensor, str] = {}
        for tensor, name in islice((found for passage in posts for found in _find_inputs(passage)), MAX_OF_A_KIND):
            names[tensor] = names.get(tensor) or name
        return names

    @cached_property
    def runners_in_python(self) -> list[Passage]:
        """The reporter's Python that runs a module."""
        code = (passage for passage in self.passages if passage.by_reporter and passage.is_code)
        return [passage for passage in code if is_python_that_runs_a_module(passage.text)]

    @cached_property
    def faults(self) -> list[Failure]:
        """The errors, crashes and hangs of the module: those that are pasted, then those that are only described."""
        pasted = self._pasted_faults
        # People call any fault an error or a crash, so only a signal or a hang is news beside a log.
        described = list(dict.fromkeys(filter(None, map(_described_kind, self._about_faults))))
        if self._about_faults and not pasted and not described and not self.has_wrong_results:
            described = [Kind.ERROR]
        shown = {fault.kind for fault in pasted}
        return pasted + [Failure(kind, "", step=Step.RUN, is_described=True) for kind in described if kind not in shown]

    @cached_property
    def has_wrong_results(self) -> bool:
        """Whether the reporter says or shows that the module's results are wrong."""
        own = [output for output in self.outputs if output.passage.by_reporter]
        if any(output.is_a_mismatch for output in own) or other_fault(self.passages) is Topic.NUMERICS:
            return True
        if self.topic is Topic.NUMERICS or clauses_about_wrong_results(self.clauses):
            return True
        if self.topic not in (Topic.UNCLEAR, Topic.RUNTIME):
            return False
        if not (self.commands or self.runners_in_python or self.topic is Topic.RUNTIME or self.described_inputs):
            return False
        scripts = (script.text[:MAX_STATED_TEXT] for script in self.runners_in_python)
        compares = any(map(words("compares_values").search, scripts))
        if compares and self.topic is Topic.UNCLEAR and not self._pasted_faults:
            return True
        # Beside a run and no log of a fault, a title need not say that it is the results that are wrong.
        title = (clause for clause in self.clauses if clause.is_in_the_title)
        if not self._pasted_faults and any(clause.asserts("is_wrong") for clause in title):
            return True
        # With no word for it, people set what they get beside what they should.
        claims = {output.claim for output in own}
        shows_the_outcome = Claim.NOTHING in claims or any(not stated.is_right for stated in self.stated)
        shows_the_answer = Claim.WORKS in claims or any(stated.is_right for stated in self.stated)
        return Claim.FAILS in claims or (shows_the_outcome and shows_the_answer)

    @cached_property
    def _pasted_faults(self) -> list[Failure]:
        found = (fault for passage in self.passages if passage.by_reporter for fault in self._faults_in(passage))
        return list(dict.fromkeys(islice(found, MAX_OF_A_KIND)))

    @cached_property
    def _about_faults(self) -> list[Clause]:
        found = clauses_about_runtime_faults(self.clauses)
        if self.topic is Topic.RUNTIME:  # then the title need not say again that it is about running
            title = (clause for clause in the_reporters(self.clauses) if clause.is_in_the_title)
            found += [clause for clause in title if clause.asserts("goes_wrong")]
        return found

    @property
    def _trusted(self) -> Iterator[tuple[int, Passage]]:
        """The numbered passages of the reporter and the maintainers. Only they say how to run a module."""
        return ((order, passage) for order, passage in enumerate(self.passages) if passage.is_trusted)

    def _faults_in(self, passage: Passage) -> Iterator[Failure]:
        pieces = _BEFORE_A_COMMAND.split(passage.text[-MAX_PROSE:], maxsplit=MAX_OF_A_KIND)
        for part in pieces[:: _BEFORE_A_COMMAND.groups + 1]:  # without the pattern's groups
            is_of_a_run = _IN_THE_RUNTIME.search(part) or (self.topic is Topic.RUNTIME and "iree-compile " not in part)
            if status := read_status(part):
                yield replace(status, quoted=not passage.is_code)
            elif is_of_a_run and not _IN_THE_COMPILER.search(part) and (passage.is_code or "EXEC @" in part):
                yield from filter(None, [read_signal(part)])


def find_outputs(passage: Passage, order: int) -> list[PastedOutput]:
    """The output of each call in a passage, with what is said of it. `order` is the passage's number in its issue."""
    if not any(sign in passage.text for sign in ("result[", "[ RUN ", "FAILED ")):
        return []
    lines = passage.text.split("\n", MAX_LINES)[:MAX_LINES]
    outputs = islice(_outputs(lines, passage, order), MAX_RESULTS)
    found = [output for output in outputs if output.got or output.is_a_mismatch]
    for output in found:
        number = output.position[1]
        above = lines[number - 1].strip() if number else ""
        if output.is_a_mismatch:
            output.claim = Claim.FAILS
        elif "--" not in above and "=" not in above:
            output.claim = claim_about_results(above)
        if output.claim is Claim.NOTHING and len(found) == 1 and passage.is_code:
            output.claim = claim_around_results(passage)
    return found


def printed_by(position: tuple[int, int], commands: Sequence[RunCommand], function: str = "") -> list[RunCommand]:
    """The commands that output at some place may be of: the one above it or, as in the bug form, any below."""
    fitting = [command for command in commands if not function or command.function in ("", function)]
    above = [command for command in fitting if command.position <= position]
    return above[-1:] or [command for command in fitting if command.claim is not Claim.WORKS]


def _outputs(lines: Sequence[str], passage: Passage, order: int) -> Iterator[PastedOutput]:
    output = PastedOutput(passage, (order, 0))
    index, label = 0, ""  # which result the next value is of, and on which side of a comparison
    for number, line in enumerate(lines):
        call, result = _CALL_STARTS.match(line), _RESULT.match(line)
        if call or RUNNER.search(line[:2000]) or (result and int(result["index"]) in output.got):
            yield output
            function = (call["function"] or call["test"]) if call else ""
            output = PastedOutput(passage, (order, number), function)
            index, label = 0, ""
        if result:
            index, label = int(result["index"]), "actual"
            line = line[result.end() :]
        elif labelled := _LABEL.match(line):
            label = labelled[1]
            line = line[labelled.end() :]
        if (result and result["failed"]) or _CHECK_FAILED.search(line[:200]):
            output.is_a_mismatch = True
        if label and _VALUE.match(line) and (tensor := read_tensor(line)):
            side = output.got if label in ("actual", "lhs") else output.expected
            side.setdefault(index, tensor)
            label = ""
    yield output


def find_stated(passage: Passage, order: int) -> Iterator[Stated]:
    """The values that the passage's sentences give as the right answer, or as what came out."""
    for number, sentence in enumerate(_sentences_with_values(passage)):
        found = list(islice(_values_in(sentence), MAX_IN_A_SENTENCE))
        for is_right in (True, False):
            if values := tuple(tensor for tensor, side in found if side is is_right):
                yield Stated(values, is_right, (order, number), words("every_element").search(sentence) is not None)


def _find_inputs(passage: Passage) -> Iterator[tuple[Tensor, str]]:
    """The values after words such as "for" or "input", with their names. A lone number counts only after the latter."""
    for sentence in _sentences_with_values(passage):
        start, follows_an_input = 0, False
        for series in islice(_SERIES.finditer(sentence), MAX_IN_A_SENTENCE):
            before, start = sentence[start : series.start()][-100:], series.end()
            tensor = _tensor(series)
            is_a_list = tensor is not None and (tensor.size > 1 or tensor.shape is not None or "[" in series[0])
            is_a_further_one = follows_an_input and before.strip("]) `,") == "and"
            lead = words("an_argument" if is_a_list else "called_an_input").search(before)
            follows_an_input = lead is not None or (is_a_further_one and is_a_list)
            if tensor and follows_an_input:
                named = _NAME_GIVEN.search(before)
                yield tensor, named[1] if named else ""


def _sentences_with_values(passage: Passage) -> list[str]:
    text = passage.text[:MAX_STATED_TEXT].replace("\u2212", "-")
    if passage.is_code and _NOT_VALUES.search(text):
        return []
    text = _SPACED_TYPE.sub(r"\1\2=", _RESULT_LABEL.sub(" ", _BOLD_LABEL.sub(":", text)))
    if passage.is_code:  # the words that lead up to a block are about the values in it
        lead = last_clause(passage.before) or passage.heading
        return [f"{_SERIES.split(lead)[-1]} {text}"]
    first, *rest = sentences(_NOISE.sub(" ", _TABLE.sub(_by_column, text)))
    if words("a_reference").search(passage.heading):
        first = f"{passage.heading}: {first}"
    return [first, *rest]


def _by_column(table: re.Match[str]) -> str:
    """A table with a column of expected values as one paragraph for each column. Any other table as it is."""
    headings, _, *rows = (line.strip().strip("|").split("|") for line in table[0].strip().split("\n"))
    if not any(map(words("a_reference").search, headings)) or any(len(row) != len(headings) for row in rows):
        return table[0]
    return "".join(f"\n\n{heading}: {', '.join(cells)}\n\n" for heading, *cells in zip(headings, *rows, strict=True))


def _values_in(sentence: str) -> Iterator[tuple[Tensor, bool]]:
    """Each series of numbers that the words around it call right (True) or call the outcome (False)."""
    carried, start = None, 0
    for series in _SERIES.finditer(sentence):
        before = sentence[start : series.start()][-300:]
        start = series.end()
        # What is said of one series holds for the next, as in "the first row should be 1 2 and the second 3 4".
        if (side := _side_before(before)) is not None:
            carried = side
        side = _side_after(sentence[start : start + 80])
        if side is None:
            side = carried
        if side is None or words("no_result").search(before) or _is_a_version(series[0], before):
            continue
        if tensor := _tensor(series):
            yield tensor, side


def _is_a_version(number: str, before: str) -> bool:
    """Whether a number stands as in "PyTorch 2.4"."""
    last_word = before.rpartition(" ")[2]
    return (
        re.fullmatch(r" \d{1,2}\.\d{1,2}", number) is not None and words("a_framework").fullmatch(last_word) is not None
    )


def _side_before(text: str) -> bool | None:
    """Whether the words before some numbers call them right. None if they say neither that nor the opposite."""
    reference = max((found.end() for found in words("a_reference").finditer(text)), default=-1)
    outcome = max((found.end() for found in words("an_outcome").finditer(text)), default=-1)
    if reference >= 0 or outcome >= 0:
        return reference >= outcome
    if (claim := claim_about_results(text)) is not Claim.NOTHING:
        return claim is Claim.WORKS
    return False if words("gives").search(text) else None


def _side_after(text: str) -> bool | None:
    """As `_side_before`, for words such as "(correct)" that follow the numbers."""
    found = words("said_afterwards").match(text)
    return claim_about_results(found[0]) is not Claim.FAILS if found else None


def _tensor(series: re.Match[str]) -> Tensor | None:
    if series[2]:  # the element type
        return read_tensor(series[0].replace("`", ""))
    numbers = tuple(_TRUTHS.get(word.lower(), word.rstrip(".")) for word in _NUMBERS.findall(series[0]))
    return Tensor(None, words=numbers, is_cut=bool(series["cut"]))


def _described_kind(clause: Clause) -> Kind | None:
    if clause.asserts("a_hang") or clause.asserts("stalls"):
        return Kind.HANG
    return Kind.CRASH if clause.asserts("a_signal") and not words("out_of_memory").search(clause.wording) else None
