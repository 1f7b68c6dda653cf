"""A flag's parts, and which of a reporter's flags are safe to pass on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.phrases import matches
from bot.model.files import safe_name
from bot.resources import read_toml

MAX_FLAGS = 200
MAX_FLAG_LENGTH = 20_000

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,120}")
# Some values end up in the linker's command line, which the compiler hands to a shell.
_UNSAFE_VALUE = re.compile(r"[;|&$`\\<>\x00-\x1f]|(?:^|[\s=,:{(\"'])(?:/|~|\.\./)")
# What is no path is taken too, or the search would start again at each of its characters.
_PATH_IN_VALUE = re.compile(r"([^=,]+?\.\w+(?=$|[@,]))|[^=,]+")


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


@dataclass(frozen=True)
class Screened:
    flags: tuple[str, ...]
    files: frozenset[str]  # the files that the flags name
    ignored: tuple[str, ...]  # left out, with no bearing on the result
    redirected: tuple[str, ...]
    refused: tuple[str, ...]  # left out, though they may matter


def screen(flags: Sequence[str], available: Collection[str] = (), with_dumps: bool = False) -> Screened:
    """`available` holds the safe names of the files that the issue supplies."""
    kept, files, ignored, redirected = [], set(), [], []
    refused = list(flags[MAX_FLAGS : MAX_FLAGS + 1])
    for flag in flags[:MAX_FLAGS]:
        name, value = split_flag(flag)
        if not flag.startswith("-") or not _NAME.fullmatch(name) or len(flag) > MAX_FLAG_LENGTH:
            refused.append(flag)
        elif with_dumps and is_a("dumps", name):
            kept.append(join_flag(name, "dump" if name.endswith(("-to", "-file")) else value and safe_name(value)))
            redirected += [flag] * (kept[-1] != flag)
        elif is_a("incidental", name):
            ignored.append(flag)
        elif is_a("programs", name):
            refused.append(flag)
        elif value and (is_a("outputs", name) or is_a("inputs", name)):
            local = _PATH_IN_VALUE.sub(lambda part: safe_name(part[1]) if part[1] else part[0], value)
            needed = set() if is_a("outputs", name) else set(_PATH_IN_VALUE.findall(local)) - {""}
            if "/" in local or _UNSAFE_VALUE.search(local) or not (is_a("outputs", name) or _among(needed, available)):
                refused.append(flag)
                continue
            kept.append(join_flag(name, local))
            files |= needed
            redirected += [flag] * (local != value)
        elif value and _UNSAFE_VALUE.search(value):
            refused.append(flag)
        else:
            kept.append(join_flag(name, value))
    return Screened(tuple(dict.fromkeys(kept)), frozenset(files), tuple(ignored), tuple(redirected), tuple(refused))


def _among(needed: set[str], available: Collection[str]) -> bool:
    return bool(needed) and all(name in available for name in needed)
