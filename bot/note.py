"""Sentences that quote untrusted text, which each medium makes inert in its own way."""

import re
from collections.abc import Callable
from dataclasses import dataclass

# What could steer a terminal, break a line, or make untrusted text read as other than it is. Tab and newline stay.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Note:
    """A sentence of ours, kept apart from the untrusted text that it quotes at each `{}`."""

    wording: str
    quoted: tuple[str, ...] = ()

    def written(self, quote: Callable[[str], str]) -> str:
        """The sentence, with each quotation passed through `quote`."""
        first, *rest = self.wording.split("{}")
        return first + "".join(quote(text) + after for text, after in zip(self.quoted, rest, strict=True))

    def __add__(self, other: "Note") -> "Note":
        return Note(self.wording + other.wording, (*self.quoted, *other.quoted))

    def then(self, other: "Note") -> "Note":
        """This sentence, followed by another."""
        return self + Note(" ") + other

    def within(self, wording: str) -> "Note":
        """This phrase, put in place of the one `{}` of a longer sentence."""
        return Note(wording.replace("{}", self.wording), self.quoted)

    def __str__(self) -> str:
        return self.written(str)


def note(wording: str, *quoted: object) -> Note:
    """A note that quotes one value at each `{}`."""
    return Note(wording, tuple(map(str, quoted)))


def literally(words: str) -> str:
    """Words of ours that were stored or built elsewhere, made safe to stand in a wording: no `{}` is left in them."""
    return words.replace("{}", "{ }")


def listing(wording: str, items: tuple[str, ...] | list[str], most: int = 8) -> Note:
    """A note whose one `{}` stands for several quoted items."""
    shown = tuple(items[:most])
    places = ", ".join("{}" for _ in shown)
    if len(items) > most:
        places += f" and {len(items) - most} more"
    return Note(wording.replace("{}", places), shown)
