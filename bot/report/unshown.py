"""Word of further inputs and errors that the issue does not show, so that no run can account for them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from bot.diagnosis.diagnostics import read_diagnostics, source_line
from bot.diagnosis.failure import Kind
from bot.diagnosis.log import MAX_ERRORS
from bot.diagnosis.phrases import stems
from bot.issue.passages import Passage
from bot.report.clauses import MAX_CLAUSE, MAX_PROSE, Clause, the_reporters
from bot.report.remarks import trouble_in
from bot.report.report import Report
from bot.report.variations import names_a_setting
from bot.report.versions import corrects_the_version, versions_in, versions_printed_in
from bot.report.wording import Claim, claim_about, words
from bot.report.wording import clauses as clauses_in

# The scores that make a sentence a loose end. The later it stands, the less it can be about the first failure.
AT_FIRST, AFTER_THE_LOG, IN_A_COMMENT, FAILS_TOO = 2.0, 1.0, 0.0, -0.75

# Only the operations of front ends, since people also name those that passes make when they explain a bug.
_OPERATION = re.compile(r"\b(?:stablehlo|mhlo|chlo|tosa|onnx|(?:torch\.)?aten)\.(?!mlir)([A-Za-z]\w{1,60})")
_POINTS_ON = re.compile(r"(?i)\b(?:below|following)\b")
_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\(|<img ")
_ROW_OF_NUMBERS = re.compile(r"(?:\| {0,8}-?\d{1,9}\.\d{1,20} {0,8}){3}\|")
_SIZE = re.compile(r"(?<![\d.#])(?<![a-wyz])\d{2,9}(?=x|\b(?!\.\d))")
_A_LIMIT = re.compile(r"\d bytes|\blimit|\bexceed|\btoo (?:large|many|big)|\blarge\b")
# A measured value, a comparison's answer or a complaint: what a version or a line of a script is not.
_A_FINDING = re.compile(
    r"(?im)(?<![\w.])\d{1,9}\.\d{3,20}(?![\w.])|\de[-+]\d|^\W{0,4}False\b|\b(?:nan|inf|fail\w{0,4}|mismatch\w{0,3}"
    r"|killed|timed? ?out|abort\w{0,2}|fatal|fault)\b|(?:error|exception)\b(?!s?: 0)"
)
_LAST_LATIN, _A_SENTENCE = "\u03ff", 8  # Greek letters are mathematics
_TYPE = re.compile(
    r"\b(?:bf16|bfloat16|(?:f|fp|float)(?:16|32|64)|f8E\dM\d\w{0,6}|(?:[su]?i|u?int)(?:4|8|16|32|64)|complex)\b"
)


def unshown_failures(report: Report, inputs: Mapping[bytes, int]) -> Iterator[Clause]:
    """`inputs` holds those that are run, each with the number of its passage."""
    shown = [*inputs, *(pasted.passage.text.encode() for pasted in report.pasted if pasted.passage.is_code)]
    first_log = min((pasted.position[0] for pasted in report.pasted), default=len(report.passages))
    clauses = list(the_reporters(report.clauses))
    for before, clause in zip([None, *clauses], clauses, strict=False):
        if names_what_is_not_shown(clause, shown) or (
            _tells_of_more(clause, before, first_log) and not _shows_it(clause, report, inputs.values())
        ):
            yield clause


def kept_open(report: Report) -> Iterator[str]:
    """Word that there is more to the issue than its example. A reporter's plea to keep it open says no such thing."""
    yield from (clause.text for clause in the_reporters(report.clauses) if clause.asserts("an_example"))
    replies = (one.text[:MAX_PROSE] for one in report.passages if not one.by_reporter and not one.is_code)
    yield from (text for reply in replies for text in clauses_in(reply) if words("keep_open").search(text))


def asks_for_something_else(report: Report, inputs: Collection[bytes]) -> bool:
    """Whether the title asks for a feature that no input and no error has a word of."""
    title = report.issue.title[:MAX_CLAUSE]
    request = words("request_title").search(title)
    shown = " ".join((*(text[:20_000].decode(errors="replace") for text in inputs), *report.flags))
    wanted = stems(title[request.end() :]) if request and report.failures else set()
    known = stems(shown).union(*(stems(failure.log) for failure in report.failures))
    return len(wanted - known) > 3 * len(wanted & known)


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
    """People come back with a block to show trouble, unless it lists their machine or is said to work."""
    known = {one.position[0] for one in report.commands} | {one.position[0] for one in report.pasted}
    known |= {one.position[0] for one in report.snippets}
    with_flags = [passage for passage, _ in report.loose_flags]
    for order, passage in enumerate(report.passages):
        if passage.is_code and passage.by_reporter and passage.place.startswith("comment") and order not in known:
            lines = {line.strip() for line in passage.text[:MAX_PROSE].split("\n")} - {""}
            is_read = lines <= passage.quoted or passage in with_flags or versions_printed_in(passage)
            works = claim_about(passage.before, passage.after) is Claim.WORKS
            if not (is_read or works) and _A_FINDING.search(passage.text[:MAX_PROSE]):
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


def other_sizes(report: Report, inputs: Collection[bytes]) -> Iterator[Clause]:
    """Word of the sizes that an input was cut down from, where the failure is of a kind that goes by size."""
    if any(failure.kind is Kind.HANG or _A_LIMIT.search(failure.error[:400]) for failure in report.failures):
        for clause in the_reporters(report.clauses):
            sizes = _SIZE.findall(clause.wording.replace(",", "")) if words("their_size").search(clause.wording) else []
            if any(all(size.encode() not in text for text in inputs) for size in sizes):
                yield clause


def names_what_is_not_shown(clause: Clause, shown: Collection[bytes]) -> bool:
    """Whether it speaks of an operation or element type that is in no input and no log."""
    is_of_theirs = words("an_input" if clause.is_in_a_comment else "too").search(clause.wording)
    is_of_theirs = is_of_theirs or words("open_task").match(clause.text)
    names = [(found.start(), found[1]) for found in _OPERATION.finditer(clause.wording)]
    names += [(found.start(), _as_in_ir(found[0])) for found in _TYPE.finditer(clause.wording)]
    return any(
        clause.claim_at(position) in ((Claim.FAILS, Claim.NOTHING) if is_of_theirs else (Claim.FAILS,))
        and not any(name.encode() in text for text in shown)
        for position, name in names
    )


def _as_in_ir(name: str) -> str:
    return re.sub(r"^(?:[su]?i|u?int)(?=\d)", "i", re.sub(r"f(?:p|loat)", "f", name))


def _tells_of_more(clause: Clause, before: Clause | None, first_log: int) -> bool:
    if clause.order < 0 or words("supposes").search(clause.wording):
        return False
    if clause.asserts("retracts") or (clause.claim is Claim.FAILS and words("an_edit").search(clause.wording)):
        return True
    goes_on = before is not None and before.order == clause.order and clause.text[0].islower()
    sentence = f"{before.wording} {clause.wording}" if before and goes_on else clause.wording
    if clause.claim is Claim.FAILS and words("also").search(clause.wording):
        return trouble_in(sentence) > FAILS_TOO
    if clause.is_in_a_comment:
        return trouble_in(sentence) > IN_A_COMMENT and not corrects_the_version(clause.passage)
    is_opening = clause.order < first_log or clause.claim is Claim.WORKS
    return trouble_in(sentence) > (AT_FIRST if is_opening else AFTER_THE_LOG)


def _shows_it(clause: Clause, report: Report, inputs: Iterable[int]) -> bool:
    """Whether it leads to an input, command, log, setting or build, each of which is accounted for on its own."""
    beside = {clause.order + 1} if clause.introduces or _POINTS_ON.search(clause.wording) else set()
    positions = [command.position[0] for command in report.commands] + [one.position[0] for one in report.pasted]
    positions += inputs
    is_linked = any(link.url in clause.text for link in report.links)
    return bool(beside & set(positions) or is_linked or names_a_setting(clause) or versions_in(clause.text))
