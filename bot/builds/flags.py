"""The kinds of flag in flags.toml, and which of a reporter's flags are safe to pass on."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.diagnosis.phrases import matches
from bot.flag import Flag, Flags
from bot.model.files import safe_name
from bot.resources import read_toml

MAX_FLAGS = 200
MAX_FLAG_LENGTH = 20_000

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,120}")
# Some values end up in the linker's command line, which the compiler hands to a shell.
_UNSAFE_VALUE = re.compile(
    r"""
    [;|&$`\\<>\x00-\x1f]                # what a shell acts on
    | (?:^|[\s=,:{("']) (?:/|~|\.\./)   # a path that leaves the working folder
    """,
    re.VERBOSE,
)
_PART_OF_VALUE = re.compile(
    r"""
    (?P<path> [^=,]+? \.\w+ (?=$|[@,]) )
    | [^=,]+  # anything else is consumed too, or the search would start again at each of its characters
    """,
    re.VERBOSE,
)


def is_a(kind: str, name: str) -> bool:
    """Whether flags.toml lists a flag's name under that kind, such as `dumps` or `essential`."""
    return any(matches(name, phrase) for phrase in read_toml("flags.toml")[kind])


@dataclass(frozen=True)
class Screened:
    """A reporter's flags, sorted into those that are passed on and those that are not."""

    flags: Flags  # what is passed on
    files: frozenset[str]  # the files that the flags name
    ignored: tuple[str, ...]  # left out, with no bearing on the result
    redirected: tuple[str, ...]  # passed on with another path
    refused: tuple[str, ...]  # left out, though they may matter


def screen(flags: Sequence[str], available: Collection[str] = (), with_dumps: bool = False) -> Screened:
    """Keep the flags that are safe to run, with every path in them moved into the working folder.

    `available` holds the safe names of the files that the issue supplies.
    """
    kept: list[Flag] = []
    files: set[str] = set()
    ignored: list[str] = []
    redirected: list[str] = []
    refused = list(flags[MAX_FLAGS : MAX_FLAGS + 1])
    for flag in Flags(flags[:MAX_FLAGS]):
        name, value = flag.name, flag.value
        if not _is_well_formed(flag):
            refused.append(flag)
        elif with_dumps and is_a("dumps", name):
            kept.append(local := _local_dump(flag))
            if local != flag:
                redirected.append(flag)
        elif is_a("incidental", name):
            ignored.append(flag)
        elif is_a("programs", name):
            refused.append(flag)
        elif value and (is_a("outputs", name) or is_a("inputs", name)):
            local = flag.with_value(_with_local_paths(value))
            needed = _files_read(local, available)
            if needed is None:
                refused.append(flag)
                continue
            kept.append(local)
            files |= needed
            if local.value != value:
                redirected.append(flag)
        elif value and _UNSAFE_VALUE.search(value):
            refused.append(flag)
        else:
            kept.append(Flag.of(name, value))
    return Screened(Flags(kept), frozenset(files), tuple(ignored), tuple(redirected), tuple(refused))


def paths_read(flag: Flag) -> list[str]:
    """The paths of the files that a flag reads, if it is one that would be passed on with them."""
    if not flag.value or not _is_well_formed(flag) or not is_a("inputs", flag.name):
        return []
    if any(is_a(kind, flag.name) for kind in ("incidental", "programs", "outputs")):
        return []
    return [path for path in _PART_OF_VALUE.findall(flag.value) if path]


def _is_well_formed(flag: Flag) -> bool:
    return flag.startswith("-") and _NAME.fullmatch(flag.name) is not None and len(flag) <= MAX_FLAG_LENGTH


def _local_dump(flag: Flag) -> Flag:
    if flag.name.endswith(("-to", "-file")):
        return flag.with_value("dump")
    return flag.with_value(safe_name(flag.value) if flag.value else flag.value)


def _with_local_paths(value: str) -> str:
    return _PART_OF_VALUE.sub(lambda part: safe_name(part["path"]) if part["path"] else part[0], value)


def _files_read(flag: Flag, available: Collection[str]) -> set[str] | None:
    """The files that a flag with local paths reads. None if it is still unsafe, or needs a file that is missing."""
    value = flag.value or ""
    if "/" in value or _UNSAFE_VALUE.search(value):
        return None
    if is_a("outputs", flag.name):
        return set()
    needed = {path for path in _PART_OF_VALUE.findall(value) if path}
    return needed if needed and all(name in available for name in needed) else None
