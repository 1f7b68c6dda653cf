"""Reading a log that was pasted into the search box, which may have turned its line breaks into spaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from bot.comment.markdown import fence
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.error_names import names_of, results_in
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import VERSION
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.report.text import tidy

MAX_FAILURES = 6  # of one log
MAX_CUTS = 12
MAX_MESSAGE_WORDS = 60
MAX_CUT_TEXT = 20_000
MAX_OUTPUT = 200_000  # characters that are searched for a run's results

# Where a program or a shell would have begun a line.
_LINE_START = re.compile(
    r"""
    [ ] (?= \S{1,300}?:[ ](?:error|note|warning|remark):[ ]                # a diagnostic
          | \#\d+[ ]+0x | \d+[ ]+\S{1,200}[ ]+0x[0-9a-f]{8}               # a frame of a stack
          | \#\d+[ ]+[\w:]{1,200}[ ]?\( | (?:\*[ ])?frame[ ]\#\d           # and of a debugger's
          | \^~*(?:[ ]|$)                                                 # the caret under a source line
          | \$[ ] | >>>[ ] | EXEC[ ]@ | iree-[\w.-]{1,30}:[ ]
          | //[ ]-----// | Stack[ ]dump | Please[ ]report[ ]issues | PLEASE[ ]submit | Linking[ ]failed
          | LLVM[ ]ERROR | Segmentation[ ]fault | Aborted | Traceback[ ]\(
        )
    """,
    re.VERBOSE,
)
# Some programs drop a line break, and leave no space.
_RUN_TOGETHER = re.compile(
    r"""
      (?<=[^\s>]) (?= >>>[ ] | Stack[ ]dump | Please[ ]report[ ]issues | \[[ \d]\d\][ ]+(?:bytecode|native) )
    | (?<=//-----[ ]//) | (?<=hal\.buffer_view)
    """,
    re.VERBOSE,
)
_SEVERITY_AFTER_WORDS = re.compile(r"(?<!:)[ ](?=(?:error|note):[ ])")
_MAYBE_SOURCE = re.compile(r"(?<=\S)(?:  +| (?=%|\"?[a-z_]+\.[a-z_]|module |return |hal\.|failed to ))")


@dataclass(frozen=True)
class PastedLog:
    """The names of the errors that a paste shows."""

    names: tuple[str, ...]  # one for each failure, as it most likely reads
    other_names: tuple[str, ...]  # as it would read with a line ending elsewhere, or by an earlier release
    vague_names: tuple[str, ...]  # of failures that say no more than their kind


def read_pasted_log(text: str) -> PastedLog:
    """Read a paste as the bot reads a log in an issue."""
    text = tidy(text).strip()
    is_joined = "\n" not in text
    if is_joined:
        for line_start in (_LINE_START, _RUN_TOGETHER, _SEVERITY_AFTER_WORDS):
            text = line_start.sub("\n", text)
    failures = _failures_in(text)
    other_readings = [other for failure in failures for other in _other_readings(failure, text)] if is_joined else []
    readings = [*failures, *other_readings]
    names = [name for failure in failures if not failure.is_vague for name in names_of(failure)]
    # Rows that the first release wrote keep its fingerprint until a worker has been through them.
    versions = range(VERSION, 0, -1)
    others = (name for one in readings if not one.is_vague for version in versions for name in names_of(one, version))
    vague = (name for failure in readings if failure.is_vague for name in names_of(failure))
    return PastedLog(
        tuple(dict.fromkeys((*names, *results_in(text[-MAX_OUTPUT:])))),
        tuple(dict.fromkeys(others)),
        tuple(dict.fromkeys(vague)),
    )


def _failures_in(log: str) -> list[Failure]:
    report = read_report(Issue("", fence(log)))
    found = [*(pasted.failure for pasted in report.pasted), *report.running.faults]
    # A message that was joined to its command is not read as the command's output.
    if all(failure.is_vague for failure in found) and (whole := read_failure(log)):
        found.insert(0, whole)
    return found[:MAX_FAILURES]


def _other_readings(failure: Failure, log: str) -> Iterator[Failure]:
    """What else the failure may be. In a joined log nothing marks where a message ends, so each place is tried."""
    if not failure.error:
        return
    words = failure.error.split(maxsplit=MAX_MESSAGE_WORDS)[:MAX_MESSAGE_WORDS]
    for length in range(1, len(words) + 1):
        yield replace(failure, error=" ".join(words[:length]))
    start = log.find(failure.error[:100])
    if start < 0 or failure.kind is Kind.WRONG:
        return
    # The line of source that follows a message may be what names its operation.
    line_start = log.rfind("\n", 0, start) + 1
    for cut in islice(_MAYBE_SOURCE.finditer(log, start, start + len(failure.error)), MAX_CUTS):
        rest = log[cut.start() : cut.start() + MAX_CUT_TEXT]
        if other := read_failure(f"{log[max(line_start, start - MAX_CUT_TEXT) : cut.start()]}\n{rest}"):
            yield other
