"""Finding verdicts by any part of their title or their errors.

A search reads every row that its filters let through, as neither database's word index finds part of a word.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import ColumnElement, and_, false, func, or_

from bot.diagnosis.compiler_log import operation_in
from bot.diagnosis.error_names import names_of
from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import VERSION
from bot.note import CONTROL
from bot.store.tables import verdicts

MAX_WORDS = 4000  # characters for each issue
MAX_WORD = 200  # characters of a word that is searched for
_MAX_MESSAGE = 400
_START_OF_A_NAME = 24

_WORD = re.compile(r"[^\W_](?:\S*[^\W_])?")  # without the punctuation around it
_PUNCTUATION = re.compile(r"[\W_]")
_ENDING = re.compile(r"(?<=[a-z]{4})(?:ing|e[ds]|[es])$")


@dataclass(frozen=True)
class TextQuery:
    """Finds the issues that have every one of the words, those that have any of the errors, and the numbered one."""

    words: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # as `names_of` gives them
    number: int | None = None
    repository: str = ""  # of that number; empty for any

    def condition(self) -> ColumnElement[bool]:
        either = [_has_error(name) for name in self.errors]
        if self.words:
            either.append(and_(*map(_has_word, self.words)))
        if self.number is not None:
            in_repository = [verdicts.c.repository == self.repository] if self.repository else []
            either.append(and_(verdicts.c.number == self.number, *in_repository))
        return or_(false(), *either)

    @property
    def pattern(self) -> re.Pattern[str] | None:
        """Matches what the search finds in a text."""
        words = (*self.words, *map(_stem, self.words))
        found = [*map(re.escape, self.errors), *(_PUNCTUATION.sub(".", word) for word in words)]
        return re.compile("|".join(sorted(found, key=len, reverse=True)), re.IGNORECASE) if found else None


def words_in(text: str, most: int) -> tuple[str, ...]:
    """The first words of a search, such as `arith.sitofp`."""
    return tuple(word[0][:MAX_WORD] for word in islice(_WORD.finditer(text), most))


def words_of(failures: Iterable[Failure], more: Iterable[str] = ()) -> str:
    """What an issue is found by, besides its title: one thing on each line, the names of its errors first."""
    names: list[str] = []
    details: list[str] = []
    for failure in failures:
        names += names_of(failure)
        details += [failure.headline[:_MAX_MESSAGE], failure.operation, failure.operator]
        details += [operation_in(failure.source_line), failure.backend]
        details += [frame.function[:_MAX_MESSAGE] for frame in failure.frames[:3]]
        for failing_pass in failure.passes[:2]:
            details += [failing_pass.argument, f"{failing_pass.name.removesuffix('Pass')}Pass"]
    lines = dict.fromkeys(filter(None, (*names, *more, *details)))
    return CONTROL.sub(" ", "\n".join(lines))[:MAX_WORDS]


def lines_of(words: str, fingerprint: str | None) -> list[str]:
    """The lines in which a search may find an issue, besides its title."""
    return [*words.split("\n"), (fingerprint or "").partition(" ")[2]]


def may_have_any(names: Collection[str]) -> ColumnElement[bool]:
    """A condition that every issue with one of these errors meets. Names that start alike cost one comparison."""
    starts = {name[:_START_OF_A_NAME] for name in names}
    columns = verdicts.c.words, verdicts.c.fingerprint
    return or_(false(), *(column.contains(start, autoescape=True) for start in sorted(starts) for column in columns))


def _has_error(name: str) -> ColumnElement[bool]:
    fingerprints = [f"v{version} {name}" for version in range(1, VERSION + 1)]
    is_a_line = ("\n" + verdicts.c.words + "\n").contains(f"\n{name}\n", autoescape=True)
    return or_(verdicts.c.fingerprint.in_(fingerprints), is_a_line)


def _has_word(word: str) -> ColumnElement[bool]:
    """Punctuation within the word stands for any one character, so none has a meaning of its own."""
    like = f"%{_PUNCTUATION.sub('_', _stem(word))}%"
    # SQLite knows the upper case of no letter outside ASCII.
    spellings = {like} if like.isascii() else {like, like.lower(), like.upper(), like.title()}
    columns = verdicts.c.title, verdicts.c.words, func.substr(verdicts.c.fingerprint, len("v1 ") + 1)
    return or_(*(column.ilike(spelling) for spelling in sorted(spellings) for column in columns))


def _stem(word: str) -> str:
    """A plain word without its ending, so that "compiles" finds "compiled"."""
    return _ENDING.sub("", word.lower()) if word.isalpha() and word[1:].islower() else word
