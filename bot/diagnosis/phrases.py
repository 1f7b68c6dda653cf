"""The one kind of pattern that data files use: a case-insensitive phrase in which `*` is any run of characters.

Repositories supply these too, so matching is linear in the text, which a regular expression need not be.
"""

import re
from collections.abc import Iterable, Mapping

from bot.resources import read_toml


def contains(text: str, phrase: str) -> bool:
    return contains_any(text, (phrase,))


def contains_any(text: str, phrases: Iterable[str]) -> bool:
    text = text.lower()
    for phrase in phrases:
        position = 0
        for part in phrase.lower().split("*"):
            position = text.find(part, position)
            if position < 0:
                break
            position += len(part)
        else:
            return True
    return False


def matches(name: str, phrase: str) -> bool:
    """Whether the phrase covers the whole name."""
    return contains(f"\0{name}\0", f"\0{phrase}\0")


def look_up(table: Mapping[str, str], *names: str) -> str | None:
    """The value of the first key that covers one of the names."""
    return next((value for key, value in table.items() if any(matches(name, key) for name in names)), None)


def is_error_of_kind(message: str, kind: str) -> bool:
    """Whether the start of a message has one of the phrases that errors.toml lists under `kind`."""
    return contains_any(message[:400], read_toml("errors.toml")[kind])


def stems(text: str) -> set[str]:
    """The starts of the words that could tell one failure from another."""
    empty = read_toml("errors.toml")["empty_words"].split()
    return {word[:6] for word in re.findall(r"[a-z][a-z0-9]{2,}", text[:20_000].lower()) if word not in empty}
