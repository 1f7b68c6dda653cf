"""Back ends, under the many names that flags, devices and old releases give them."""

import re
from collections.abc import Iterable

from bot.diagnosis.phrases import contains_any
from bot.resources import read_toml

GPUS = ("rocm", "cuda", "vulkan-spirv")  # by how many reports each has

_TARGET_FLAG = re.compile(r"--?iree-hal-(?:target-backends|target-device|local-target-device-backends)=(.*)")
_OPTION_FLAG = re.compile(r"--?iree-(?:hal-)?(\w+)-(?:llvm-)?target")


def backend_named(name: str) -> str:
    """The current name of a back end, or of the one that a device uses; empty when unknown."""
    backends = read_toml("flags.toml")["backends"]
    name = name.lower().rpartition("=")[2].partition("[")[0]
    return next((backend for backend, entry in backends.items() if name in (backend, *entry["names"])), "")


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
