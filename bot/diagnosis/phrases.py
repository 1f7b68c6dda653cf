"""Matching text against the phrases in the data files: kinds of error, and the many names of back ends.

Repositories supply these too, so matching is linear in the text, which a regular expression need not be.
"""

import re
from collections.abc import Iterable, Mapping

from bot.resources import read_toml

GPUS = ("rocm", "cuda", "vulkan-spirv")  # by how many reports each has

_TARGET_FLAG = re.compile(r"--?iree-hal-(?:target-backends|target-device|local-target-device-backends)=(.*)")
_UNREGISTERED = re.compile(r"""(?:target backend|device alias) ['"]([^'"]{1,80})['"](?: not registered|;)""")
_OPTION_FLAG = re.compile(r"--?iree-(?:hal-)?(\w+)-(?:llvm-)?target")


def any_of(*patterns: str, flags: int = 0) -> re.Pattern[str]:
    """One regular expression for a list of messages. In a list they read better than under re.VERBOSE."""
    return re.compile("|".join(patterns), flags)


def contains(text: str, phrase: str) -> bool:
    return contains_any(text, (phrase,))


def contains_any(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text has one of the phrases, in any case. A `*` in a phrase stands for any text."""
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


def backend_named(name: str) -> str:
    """The current name of a back end, or of the one that a device uses; empty when unknown."""
    backends = read_toml("flags.toml")["backends"]
    name = name.lower().rpartition("=")[2].partition("[")[0]
    return next((backend for backend, entry in backends.items() if name in (backend, *entry["names"])), "")


def unregistered_backend(message: str) -> str:
    """The back end or device that an error says the compiler does not have. Empty for any other error."""
    found = _UNREGISTERED.search(message[:400])
    return found[1] if found else ""


def unknown_local_backend(flags: Iterable[str]) -> str:
    """The back end that flags give the local device, if they give it none of IREE's own."""
    lists = (flag.partition("=")[2] for flag in flags if flag.startswith("--iree-hal-local-target-device-backends="))
    names = [name for listed in lists for name in listed.split(",")]
    return names[0] if names and not any(map(backend_named, names)) else ""


def backend_in(flags: Iterable[str]) -> str:
    """The back end that flags select or, failing that, the one that they set options for."""
    flags = list(flags)
    selected = (name for flag in flags if (found := _TARGET_FLAG.match(flag)) for name in found[1].split(","))
    configured = (found[1] for flag in flags if (found := _OPTION_FLAG.match(flag)))
    return next(filter(None, map(backend_named, (*selected, *configured))), "")


def backend_in_log(text: str) -> str:
    """The back end whose own passes, operations or chips the text names."""
    backends = read_toml("flags.toml")["backends"]
    return next((name for name, entry in backends.items() if contains_any(text, entry.get("signs", ()))), "")
