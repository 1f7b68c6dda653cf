"""The results that people give: what a run printed, and what a tool or a sentence says they should be."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from bot.diagnosis.runtime_log import MAX_RESULTS, NUMBER, TYPE, Stated, Tensor, read_tensor
from bot.report.compile_commands import RUNNER
from bot.report.passages import Passage
from bot.report.prose import Claim, clauses, sentences, words
from bot.report.run_commands import RunCommand, said_around, said_of_results

MAX_LINES = 5000

_START = re.compile(r"\s{0,8}(?:EXEC @([\w$.-]{1,200})|\[ RUN +\] (?:\w{1,200}\.)?([\w$.-]{1,200}))")
_RESULT = re.compile(r"\s{0,8}(\[FAILED\] )?result\[(\d{1,2})\]: ")
_LABEL = re.compile(r"\s{0,12}(expected|actual|lhs|rhs):\s*")
_VALUE = re.compile(rf"\s{{0,12}}{TYPE}=")
_CHECK_FAILED = re.compile(r"\[ +FAILED +\] \w|Expected (?:near )?equality of these values")

MAX_TEXT = 20_000
MAX_IN_A_SENTENCE = 64

_ONE = rf"(?<![\w.@#%/^-])(?:{NUMBER}|true|false)(?![\w/%^]|\.\d|-[a-z]|\.\w)"
_RUN = re.compile(
    rf"(?:(?<![\w=]){TYPE}=)?[\[( ]{{0,12}}{_ONE}"
    rf"(?:[][(), `\n]{{1,40}}+(?:and `?(?={_ONE}[.,;`]|{_ONE}$))?{_ONE}){{0,4000}}"
    r"(?P<cut>[], ]{0,9}(?:\.\.\.|\u2026))?",
    re.IGNORECASE,
)
_NUMBERS = re.compile(_ONE, re.IGNORECASE)
_NOT_VALUES = re.compile(
    r"func\.func|util\.func|iree-\w{1,9}|result\[\d{1,2}\]: (?:hal|elem)|%\w{1,40} = |\bimport \w"
    r"|\berror: |[A-Z_]{6}; |\[ RUN |#\d{1,3} +0x"
)
_NOISE = re.compile(
    r"(?<![\w-])--[\w-]{1,80}=(?:\"[^\"]{0,4000}\"|\S{1,4000})|https?://\S{1,2000}|(?m:^ {0,3}\d{1,2}\. )"
)
_RESULT_LABEL = re.compile(r"\b(?:result|output)\[\d{1,2}\]")
_SPACED_TYPE = re.compile(rf"(?<![\w=]){TYPE} {{1,8}}= {{0,8}}")
_TRUTHS = {"true": "1", "false": "0"}


# one number, for every element


@dataclass
class Output:
    """What one call printed."""

    passage: Passage
    position: tuple[int, int]  # passage, line
    function: str = ""
    got: dict[int, Tensor] = field(default_factory=dict)  # by result
    expected: dict[int, Tensor] = field(default_factory=dict)
    is_a_mismatch: bool = False  # the tool says so
    claim: Claim = Claim.NOTHING


def find_outputs(passage: Passage, order: int) -> list[Output]:
    if not any(sign in passage.text for sign in ("result[", "[ RUN ", "FAILED ")):
        return []
    lines = passage.text.split("\n", MAX_LINES)[:MAX_LINES]
    found = [one for one in islice(_outputs(lines, passage, order), MAX_RESULTS) if one.got or one.is_a_mismatch]
    for output in found:
        above = lines[output.position[1] - 1].strip() if output.position[1] else ""
        said = said_of_results(above) if "--" not in above and "=" not in above else Claim.NOTHING
        said = said_around(passage) if said is Claim.NOTHING and len(found) == 1 and passage.is_code else said
        output.claim = Claim.FAILS if output.is_a_mismatch else said
    return found


def printed_by(position: tuple[int, int], commands: Sequence[RunCommand], function: str = "") -> list[RunCommand]:
    """The commands that output at some place may be of: the one above it or, as in the bug form, any below."""
    fitting = [one for one in commands if not (function and one.function) or one.function == function]
    above = [one for one in fitting if one.position <= position]
    return above[-1:] or [one for one in fitting if one.claim is not Claim.WORKS]


def _outputs(lines: Sequence[str], passage: Passage, order: int) -> Iterator[Output]:
    output, index, label = Output(passage, (order, 0)), -1, ""
    for number, line in enumerate(lines):
        start, result = _START.match(line), _RESULT.match(line)
        if start or RUNNER.search(line[:2000]) or (result and int(result[2]) in output.got):
            yield output
            output, index, label = Output(passage, (order, number), (start and (start[1] or start[2])) or ""), -1, ""
        if result:
            index, label, line = int(result[2]), "actual", line[result.end() :]
            output.is_a_mismatch |= bool(result[1])
        elif labelled := _LABEL.match(line):
            index, label, line = max(index, 0), labelled[1], line[labelled.end() :]
        output.is_a_mismatch |= _CHECK_FAILED.search(line[:200]) is not None
        if label and _VALUE.match(line) and (tensor := read_tensor(line)):
            (output.got if label in ("actual", "lhs") else output.expected).setdefault(index, tensor)
            label = ""
    yield output


def find_stated(passage: Passage, order: int) -> Iterator[Stated]:
    text = passage.text[:MAX_TEXT].replace("\u2212", "-")
    if passage.is_code and _NOT_VALUES.search(text):
        return
    text = _SPACED_TYPE.sub(r"\1\2=", _RESULT_LABEL.sub(" ", text))
    if passage.is_code:  # the words that lead up to a block are about the values in it
        lead = "".join(clauses(passage.before)[-1:]) or passage.heading
        texts = [f"{_RUN.split(lead)[-1]} {text}"]
    else:
        texts = sentences(_NOISE.sub(" ", text))
        texts[0] = f"{passage.heading}: " * bool(words("a_reference").search(passage.heading)) + texts[0]
    for number, sentence in enumerate(texts):
        found = list(islice(_values_in(sentence), MAX_IN_A_SENTENCE))
        for is_right in (True, False):
            if values := tuple(tensor for tensor, side in found if side is is_right):
                yield Stated(values, is_right, (order, number), words("every_element").search(sentence) is not None)


def _values_in(sentence: str) -> Iterator[tuple[Tensor, bool]]:
    """Each run of numbers that the words before it, or just after it, call right or call the outcome."""
    side, start = None, 0
    for run in _RUN.finditer(sentence):
        before, after, start = sentence[start : run.start()][-300:], sentence[run.end() : run.end() + 80], run.end()
        # What is said of one run holds for the next, as in "the first row should be 1 2 and the second 3 4".
        side = next((said for said in (_side_before(before), side) if said is not None), None)
        said = _side_after(after)
        said = side if said is None else said
        if said is not None and not words("no_result").search(before) and (tensor := _tensor(run)):
            yield tensor, said


def _side_before(text: str) -> bool | None:
    right = max((found.end() for found in words("a_reference").finditer(text)), default=-1)
    wrong = max((found.end() for found in words("an_outcome").finditer(text)), default=-1)
    if right < 0 and wrong < 0:
        said = said_of_results(text)
        return said is Claim.WORKS if said is not Claim.NOTHING else False if words("gives").search(text) else None
    return right >= wrong


def _side_after(text: str) -> bool | None:
    found = words("said_afterwards").match(text)
    return said_of_results(found[0]) is not Claim.FAILS if found else None


def _tensor(run: re.Match[str]) -> Tensor | None:
    if run[2]:
        return read_tensor(run[0].replace("`", ""))
    numbers = tuple(_TRUTHS.get(word.lower(), word.rstrip(".")) for word in _NUMBERS.findall(run[0]))
    return Tensor(None, words=numbers, is_cut=bool(run["cut"]))
