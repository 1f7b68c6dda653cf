"""The input in the other sizes that sentences give for it, such as "with 400 for 64 it fails too"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bot.compiler.files import File
from bot.note import note
from bot.report.clauses import Clause, the_reporters
from bot.report.report import Report
from bot.report.wording import Claim
from bot.reproducer.pair import Pair
from bot.reproducer.standing import Standing

MAX_RESIZED = 2
MAX_TEXT = 65_536  # a larger input is no hand-made example

_TENSOR = re.compile(r"tensor<((?:(?:\d{1,9}|\?)x){1,8}+)([a-z]\w{0,20})")
_NUMBER = re.compile(r"(?<![\w.#:/=-])\d{2,6}(?![\w/%-]|[.,:]\d| ?(?:[kKMG]i?(?:B|Hz)|bits?|bytes|m?s)\b)")


def resized_in_prose(pairs: Sequence[Pair], report: Report) -> list[Pair]:
    """The edit may be a misreading, so it counts only where it gives the reported failure or is said to fail."""
    base = next((pair for pair in pairs if pair.standing is Standing.PRESENTED), None)
    if base is None or base.input.is_linked or len(base.input.file.content) > MAX_TEXT or report.running.commands:
        return []
    text = base.input.file.content.decode()
    edits = ((clause, *edit) for clause in the_reporters(report.clauses) for edit in resizings(clause, text))
    return [
        replace(
            base,
            input=replace(base.input, file=File(base.input.file.name, edited.encode())),
            standing=Standing.ASIDE,
            doubt=note("a sentence only names {}", new),
            said_to_fail=(note("the input with {}", new),) * (clause.claim is Claim.FAILS),
            changes=(*base.changes, note("Put {} for {} in the input, as a sentence of the issue says.", new, old)),
        )
        for clause, old, new, edited in islice(edits, MAX_RESIZED)
    ]


def resizings(clause: Clause, text: str) -> Iterator[tuple[str, str, str]]:
    """Each as the old size, the new one, and the edited text."""
    if clause.claim is Claim.WORKS:
        return
    named, numbers = _TENSOR.findall(clause.text), set(_NUMBER.findall(clause.wording))
    if not named and len(numbers) != 2:
        return
    types = _TENSOR.findall(text)
    for shape, element in (one for one in named if one not in types):
        alike = (own for own, its in types if its == element and own.count("x") == shape.count("x"))
        if old := next(alike, None):
            yield old[:-1], shape[:-1], text.replace(f"<{old}", f"<{shape}")
    sizes = {size for shape, _ in types for size in shape.split("x")}
    if not named and len(numbers & sizes) == 1:
        (old,), (new,) = numbers & sizes, numbers - sizes
        yield old, new, re.sub(rf"(?:(?<=[\d?]x)|(?<![\w%.#@])){old}(?=x|[], ])", new, text)
