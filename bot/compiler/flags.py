"""A flag's parts, and the classes of flag that flags.toml lists."""

from functools import cache

from bot.diagnosis.phrases import matches
from bot.resources import read_toml


def split_flag(flag: str) -> tuple[str, str | None]:
    name, equals, value = flag.lstrip("-").partition("=")
    return name, value if equals else None


def join_flag(name: str, value: str | None) -> str:
    return f"--{name}" if value is None else f"--{name}={value}"


def value_of(flags: tuple[str, ...], name: str) -> str | None:
    """The last value given to a flag; empty for a switch, None when it is absent."""
    values = [value or "" for given, value in map(split_flag, flags) if given == name]
    return values[-1] if values else None


@cache
def _phrases(kind: str) -> list[str]:
    return list(read_toml("flags.toml")[kind])


def is_a(kind: str, name: str) -> bool:
    return any(matches(name, phrase) for phrase in _phrases(kind))
