"""The flags of a command line: their names and values, and finding, replacing and dropping them.

`Flag` is a string and `Flags` a tuple, so both keep the reporter's spelling in commands, JSON and cache keys.
"""

from collections.abc import Iterable
from typing import Self


class Flag(str):
    """One word of a command line: `--name=value`, or `--name` for a switch. LLVM's tools also take a single dash."""

    __slots__ = ()

    @classmethod
    def of(cls, name: str, value: str | None = None) -> Self:
        """The flag in its usual spelling."""
        return cls(f"--{name}" if value is None else f"--{name}={value}")

    @property
    def name(self) -> str:
        """The name, without its dashes."""
        return self.lstrip("-").partition("=")[0]

    @property
    def value(self) -> str | None:
        """What follows the first `=`, or None for a switch."""
        _, equals, value = self.partition("=")
        return value if equals else None

    def with_value(self, value: str | None) -> Self:
        return self.of(self.name, value)


class Flags(tuple[Flag, ...]):
    """The flags of one command, in order. Methods take names without their dashes."""

    __slots__ = ()

    def __new__(cls, flags: Iterable[str] = ()) -> Self:
        return super().__new__(cls, map(Flag, flags))

    @property
    def names(self) -> set[str]:
        return {flag.name for flag in self}

    def has(self, *names: str) -> bool:
        """Whether any of these flags is given."""
        return any(flag.name in names for flag in self)

    def values(self, name: str) -> list[str]:
        """Each value that is given to a flag that may be repeated, such as `--input`."""
        return [flag.value for flag in self if flag.name == name and flag.value is not None]

    def value(self, name: str) -> str | None:
        """The value that counts, which is the last one. Empty for a switch, and None if the flag is absent."""
        for flag in reversed(self):
            if flag.name == name:
                return flag.value or ""
        return None

    def only(self, *names: str) -> Self:
        return type(self)(flag for flag in self if flag.name in names)

    def without(self, *names: str) -> Self:
        return type(self)(flag for flag in self if flag.name not in names)

    def overridden_by(self, others: Iterable[str]) -> Self:
        """These flags followed by the others, which replace any of the same name."""
        added = Flags(others)
        return type(self)((*self.without(*added.names), *added))

    def extended_by(self, others: Iterable[str]) -> Self:
        """These flags followed by those of the others that are not among them."""
        return type(self)((*self, *(flag for flag in others if flag not in self)))
