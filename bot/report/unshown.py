"""Word of further inputs and errors that the issue does not show, so that no run can account for them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from bot.diagnosis.failure import Kind
from bot.diagnosis.phrases import stems
from bot.report.clauses import MAX_CLAUSE, MAX_PROSE, Clause, the_reporters
from bot.report.remarks import trouble_in
from bot.report.report import Report
from bot.report.told import HARMLESS
from bot.report.variations import names_a_setting
from bot.report.versions import corrects_the_version, versions_in
from bot.report.wording import Claim, claim_in, words
from bot.report.wording import clauses as clauses_in

# The scores that make a sentence a loose end. The later it stands, the less it can be about the first failure.
AT_FIRST, AFTER_THE_LOG, IN_A_COMMENT, FAILS_TOO = 2.0, 0.5, -0.5, -0.75

# Only the operations of front ends, since people also name those that passes make when they explain a bug.
_OPERATION = re.compile(r"\b(?:stablehlo|mhlo|chlo|tosa|onnx|(?:torch\.)?aten)\.(?!mlir)([A-Za-z]\w{1,60})")
_POINTS_ON = re.compile(r"(?i)\b(?:below|following)\b")
_BUT = re.compile(r"(?i)(?:but|however|except|although|though)\b")
_SIZE = re.compile(r"(?<![\d.#])(?<![a-wyz])\d{2,9}(?=x|\b(?!\.\d))")
_A_LIMIT = re.compile(r"\d bytes|\blimit|\bexceed|\btoo (?:large|many|big)|\blarge\b")
_LINUX = re.compile(r"(?i)\b(?:linux|ubuntu|debian|fedora|rhel|centos|wsl2?)\b")
_OTHER_SYSTEM = re.compile(r"\b(?:Windows|(?i:mac ?os|macbook|macs?|os ?x))\b")
_IN_TICKS = re.compile(r"`([^`\n]{1,400}+)`")
_A_MESSAGE = re.compile(r"[A-Za-z] [a-z]{2,20} [a-z]{2}")
_TYPE = re.compile(
    r"\b(?:bf16|bfloat16|(?:f|fp|float)(?:16|32|64)|f[468]E\dM\d\w{0,6}|(?:[su]?i|u?int)(?:4|8|16|32|64)|complex)\b"
)


def unshown_failures(report: Report, inputs: Mapping[bytes, int]) -> Iterator[Clause]:
    """`inputs` holds those that are run, each with the number of its passage."""
    shown = [*inputs, *(pasted.passage.text.encode() for pasted in report.pasted if pasted.passage.is_code)]
    first_log = min((pasted.position[0] for pasted in report.pasted), default=len(report.passages))
    clauses = list(the_reporters(report.clauses))
    for before, clause in zip([None, *clauses], clauses, strict=False):
        if (
            names_what_is_not_shown(clause, shown)
            or _quotes_other_output(clause, report)
            or (_tells_of_more(clause, before, first_log) and not _shows_it(clause, report, inputs.values()))
        ):
            yield clause


def kept_open(report: Report) -> Iterator[str]:
    """Word that there is more to the issue than its example. A reporter's plea to keep it open says no such thing."""
    yield from (clause.text for clause in the_reporters(report.clauses) if clause.asserts("an_example"))
    replies = (one.text[:MAX_PROSE] for one in report.passages if not one.by_reporter and not one.is_code)
    yield from (text for reply in replies for text in clauses_in(reply) if words("keep_open").search(text))


def other_systems(report: Report) -> Iterator[Clause]:
    """Word that it works on Linux, where the bot runs, beside another system that is not said to work."""
    clauses = [clause for clause in the_reporters(report.clauses) if clause.is_in_a_comment]
    on_linux = {one.passage.place for one in clauses if _LINUX.search(one.wording) and one.claim is not Claim.FAILS}
    for clause in (one for one in clauses if one.passage.place in on_linux):
        if any(clause.claim_at(found.start()) is not Claim.WORKS for found in _OTHER_SYSTEM.finditer(clause.wording)):
            yield clause


def asks_for_something_else(report: Report, inputs: Collection[bytes]) -> bool:
    """Whether the title asks for a feature that no input and no error has a word of."""
    title = report.issue.title[:MAX_CLAUSE]
    request = words("request_title").search(title)
    shown = " ".join((*(text[:20_000].decode(errors="replace") for text in inputs), *report.flags))
    wanted = stems(title[request.end() :]) if request and report.failures else set()
    known = stems(shown).union(*(stems(failure.log) for failure in report.failures))
    return len(wanted - known) > 3 * len(wanted & known)


def other_sizes(report: Report, inputs: Collection[bytes]) -> Iterator[Clause]:
    """Word of the sizes that an input was cut down from, where the failure is of a kind that goes by size."""
    if any(failure.kind is Kind.HANG or _A_LIMIT.search(failure.error[:400]) for failure in report.failures):
        for clause in the_reporters(report.clauses):
            sizes = _SIZE.findall(clause.wording.replace(",", "")) if words("their_size").search(clause.wording) else []
            if any(all(size.encode() not in text for text in inputs) for size in sizes):
                yield clause


def names_what_is_not_shown(clause: Clause, shown: Collection[bytes]) -> bool:
    """Whether it speaks of an operation or element type that is in no input and no log."""
    is_of_theirs = (
        clause.order < 0  # a title names what the issue is about, whatever its verb
        or words("an_input" if clause.is_in_a_comment else "too").search(clause.wording)
        or words("open_task").match(clause.text)
    )
    names = [(found.start(), found[1]) for found in _OPERATION.finditer(clause.wording)]
    names += [(found.start(), _as_in_ir(found[0])) for found in _TYPE.finditer(clause.wording)]
    if words("open_task").match(clause.text):
        names += [(found.start(), found[1]) for found in _IN_TICKS.finditer(clause.text)]
    return any(
        clause.claim_at(position) in ((Claim.FAILS, Claim.NOTHING) if is_of_theirs else (Claim.FAILS,))
        and not any(name.encode() in text for text in shown)
        for position, name in names
    )


def _quotes_other_output(clause: Clause, report: Report) -> bool:
    """Whether it quotes a message, of the compiler's or not, that is in no block and was not read as a failure."""
    quotations = (found[1].strip(". ") for found in _IN_TICKS.finditer(clause.text))
    messages = [text for text in quotations if _A_MESSAGE.search(text) and "iree-" not in text]
    if not messages or clause.claim is not Claim.FAILS or not any(one.passage.is_code for one in report.pasted):
        return False
    known = [*(one.text for one in report.passages if one.is_code), *(one.error for one in report.failures)]
    return any(all(message not in text for text in known) for message in messages)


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
    if clause.is_in_a_comment and claim_in(clause.previous) is Claim.WORKS and _BUT.match(clause.text):
        return trouble_in(clause.wording) > HARMLESS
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
    # Those runs answer for a compile that fails or works, and for no other trouble that is told of them.
    is_of_a_compile = clause.claim is not Claim.NOTHING or not clause.is_in_a_comment
    names_a_run = is_of_a_compile and (names_a_setting(clause) or versions_in(clause.text))
    return bool(beside & set(positions) or is_linked or names_a_run)
