"""Short hashes of an issue's words and links. They tell that text was removed, without keeping the text."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass

from bot.report.links import URL

MAX_REMOVED = 2000  # marks that a task carries of the words that its event took out

_MARK = 8  # hex digits
# A shorter word or number gives nothing away, and IR has thousands of them.
_WORD = re.compile(r"(?!\d{3}(?![^\W_]))(?<![^\W_])[^\W_]{3,}")


def word_marks(*texts: str) -> set[str]:
    """The hash of each word of the texts."""
    return {_mark(word) for word in set(_WORD.findall(" ".join(texts).lower()))}


def links_in(*texts: str) -> set[str]:
    return {link.rstrip(".,;:!?*") for link in URL.findall(" ".join(texts))}


def link_marks(*texts: str) -> set[str]:
    """The hash of each link in the texts."""
    return set(map(_mark, links_in(*texts)))


def packed(marks: Iterable[str]) -> str:
    """The marks as one string, for storing."""
    return "".join(sorted(marks))


def unpacked(text: str) -> set[str]:
    return {text[start : start + _MARK] for start in range(0, len(text), _MARK)}


@dataclass(frozen=True)
class Excerpts:
    """What the bot has taken from an issue. It is stored: give a new field a default, and never rename one."""

    words: str = ""  # the packed marks of the words of its inputs, commands and errors
    links: str = ""  # and of its links to files
    comments: tuple[int, ...] = ()  # those that hold any of these, by id

    def including(self, other: "Excerpts") -> "Excerpts":
        return Excerpts(
            packed(unpacked(self.words + other.words)),
            packed(unpacked(self.links + other.links)),
            tuple(sorted({*self.comments, *other.comments})),
        )


def _mark(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=_MARK // 2).hexdigest()
