"""What an issue shows in a form that yields no input, command or failure, so that no run accounts for it."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from bot.diagnosis.diagnostics import read_diagnostics, source_line
from bot.diagnosis.log import MAX_ERRORS
from bot.issue.passages import Passage
from bot.report.clauses import MAX_PROSE, the_reporters
from bot.report.report import Report
from bot.report.topic import other_fault
from bot.report.versions import versions_printed_in
from bot.report.wording import Claim, claim_about, words

_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\(|<img ")
_ROW_OF_NUMBERS = re.compile(r"(?:\| {0,8}-?\d{1,9}\.\d{1,20} {0,8}){3}\|")
# A measured value, a comparison's answer or a complaint: what a version or a line of a script is not.
_A_FINDING = re.compile(
    r"(?im)(?<![\w.])\d{1,9}\.\d{3,20}(?![\w.])|\de[-+]\d|^\W{0,4}False\b|\b(?:nan|inf|fail\w{0,4}|mismatch\w{0,3}"
    r"|killed|timed? ?out|abort\w{0,2}|fatal|fault)\b|(?:error|exception)\b(?!s?: 0)"
)
_PYTHON = re.compile(r"(?m)^ {0,12}(?:def|class|import|from) \w")
_LOOP = re.compile(r"\bfor \w{1,40} in ([^;\n$*]{1,400}+)(?:; ?|\n {0,8})do\b")
_FUNCTION = re.compile(r"\b(?:func|util)\.func (?:public )?(@[\w$.]{1,100})\([^\n]{0,400}\{")
_LAST_LATIN, _A_SENTENCE = "\u03ff", 8  # Greek letters are mathematics


def unread(report: Report) -> Iterator[str]:
    """What the reporter adds in a form that the bot cannot read, and so cannot account for."""
    clauses = list(the_reporters(report.clauses))
    for before, clause in zip([*clauses[:1], *clauses], clauses, strict=False):
        is_harmless = words("a_picture").search(f"{before.wording} {clause.wording}") and not clause.asserts("an_error")
        if _IMAGE.search(clause.text) and not is_harmless:
            yield "a picture"
        if clause.is_in_a_comment and _ROW_OF_NUMBERS.search(clause.text):
            yield "a table of numbers"
        without_names = "".join(word for word in clause.text.split() if not word.istitle() or word[0] <= _LAST_LATIN)
        if sum(letter.isalpha() and letter > _LAST_LATIN for letter in without_names) >= _A_SENTENCE:
            yield "text that is not in English"
    yield from (f"a block of output in {passage.place}" for passage in _blocks_of_nothing_known(report))


def _blocks_of_nothing_known(report: Report) -> Iterator[Passage]:
    """A block shows trouble, unless it is a listing, source, or said to work. A run's output is read elsewhere."""
    is_run = report.running.commands or other_fault(report.passages)
    known = {one.position[0] for one in report.commands} | {one.position[0] for one in report.pasted}
    known |= {one.position[0] for one in report.snippets}
    with_flags = [passage for passage, _ in report.loose_flags]
    for order, passage in enumerate(report.passages):
        is_elsewhere = is_run and not passage.place.startswith("comment")
        if passage.is_code and passage.by_reporter and not (passage.file or is_elsewhere or order in known):
            lines = {line.strip() for line in passage.text[:MAX_PROSE].split("\n")} - {""}
            is_read = lines <= passage.quoted or passage in with_flags or versions_printed_in(passage)
            works = claim_about(passage.before, passage.after) is Claim.WORKS
            is_source = _PYTHON.search(passage.text[:MAX_PROSE]) and "Traceback" not in passage.text
            if not (is_read or works or is_source) and _A_FINDING.search(passage.text[:MAX_PROSE]):
                yield passage


def foreign_lines(report: Report, inputs: Collection[bytes]) -> Iterator[str]:
    """Lines that no input has, quoted by output in which there is no error or trace to compare with a run's."""
    starts = {command.position: False for command in report.commands}
    starts |= {pasted.position: not pasted.failure.is_vague for pasted in report.pasted}
    for order, passage in enumerate(report.passages):
        lines = passage.text[:MAX_PROSE].split("\n") if passage.by_reporter and passage.is_code else []
        for diagnostic in islice(read_diagnostics(lines), MAX_ERRORS):
            start = max((one for one in starts if (order, 0) <= one <= (order, diagnostic.index)), default=None)
            line = source_line(lines, diagnostic)[:120]
            if not (start and starts[start]) and "%" in line and not any(line.encode() in text for text in inputs):
                yield line


def functions_in_prose(report: Report, inputs: Collection[bytes]) -> Iterator[str]:
    """The names of functions that stand in the reporter's prose and are in no input."""
    prose = (one.text[:MAX_PROSE] for one in report.passages if one.by_reporter and not one.is_code)
    names = (found[1] for text in prose for found in islice(_FUNCTION.finditer(text), MAX_ERRORS))
    logged = [failure.log for failure in report.failures]
    return (
        name for name in names if not any(name.encode() in t for t in inputs) and not any(name in t for t in logged)
    )


def untried_in_loops(report: Report, tried: Collection[bytes]) -> Iterator[str]:
    """The values for which a shell loop repeats the compile, and that no input or flag has."""
    scripts = {command.position[0]: command.passage for command in report.commands if command.passage.by_reporter}
    for passage in scripts.values():
        for loop in islice(_LOOP.finditer(passage.text[:MAX_PROSE]), 5):
            values = (value.strip("\"'") for value in loop[1].split())
            yield from (value for value in values if not any(value.encode() in text for text in tried))
