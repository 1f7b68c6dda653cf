"""The results that people paste: what a run printed, and what the tool or a test said they should have been."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from bot.diagnosis.tensor import MAX_RESULTS, TYPE, Tensor, read_tensor
from bot.issue.passages import Passage
from bot.report.commands import RUNNER
from bot.report.run_commands import RunCommand, said_around, said_of_results
from bot.report.wording import Claim

MAX_LINES = 5000

_START = re.compile(r"\s{0,8}(?:EXEC @([\w$.-]{1,200})|\[ RUN +\] (?:\w{1,200}\.)?([\w$.-]{1,200}))")
_RESULT = re.compile(r"\s{0,8}(\[FAILED\] )?result\[(\d{1,2})\]: ")
_LABEL = re.compile(r"\s{0,12}(expected|actual|lhs|rhs):\s*")
_VALUE = re.compile(rf"\s{{0,12}}{TYPE}=")
_CHECK_FAILED = re.compile(r"\[ +FAILED +\] \w|Expected (?:near )?equality of these values")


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
