"""Spells a command's flags as one build wants them, and says which back ends they need."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.builds.flags import is_a, join_flag, split_flag, value_of
from bot.diagnosis.phrases import backend_named
from bot.model.build import Build, Release
from bot.model.files import File
from bot.resources import read_toml

BACKENDS, DEVICE, LOCAL_BACKENDS = (
    "iree-hal-target-backends",
    "iree-hal-target-device",
    "iree-hal-local-target-device-backends",
)

_IN_IR = re.compile(rb'#hal\.executable\.target<"([\w-]{1,40})"')


@dataclass(frozen=True)
class Translation:
    flags: tuple[str, ...]
    respelled: tuple[tuple[str, str], ...] = ()  # the reporter's flag, and what stands for it
    dropped: tuple[str, ...] = ()  # unknown to the release


def translate(flags: Sequence[str], release: Build, offered: Mapping[str, bool]) -> Translation:
    """`offered` holds the release's flags, each with whether it needs a value."""
    kept: list[str] = []
    respelled, dropped = [], []
    for flag in flags:
        translated = _translated(flag, tuple(flags), release, offered)
        if translated is None:
            dropped.append(flag)
            continue
        kept += translated
        if translated != [flag]:
            respelled.append((flag, " ".join(translated)))
    return Translation(tuple(dict.fromkeys(kept)), tuple(respelled), tuple(dropped))


def respell_passes(flag: str, written_for: Release | None, release: Build, passes: Mapping[str, bool]) -> str:
    """A pipeline flag with each pass under the name that the release has for it."""
    name, value = split_flag(flag)
    if value is None:
        return flag
    value = re.sub(
        r"(?<![\w=-])iree-[\w-]+", lambda found: next((s for s in spellings(found[0]) if s in passes), found[0]), value
    )
    if (
        name.startswith("iree-preprocessing")
        and written_for
        and since("util_func", written_for) != since("util_func", release)
    ):
        # A pipeline nested on the wrong kind of function is accepted, and silently does nothing.
        value = re.sub(r"\b(?:func|util)\.func\(", "util.func(" if since("util_func", release) else "func.func(", value)
    return join_flag(name, value)


def is_essential(flag: str, tool: str) -> bool:
    """Whether the flag picks the target or the pipeline. Any flag of iree-opt may be a pass."""
    name = split_flag(flag)[0]
    return is_a("essential", name) or (tool == "iree-opt" and not name.startswith("mlir-"))


def since(change: str, release: Build) -> bool:
    return release >= Release(read_toml("flags.toml")["since"][change])


@lru_cache(maxsize=1024)
def spellings(name: str) -> tuple[str, ...]:
    """Every name that the flag may have had, the closest first."""
    found = [name]
    for known in found:  # grows as it goes, so that renames chain
        found += [other for other in dict.fromkeys(_renamed(known)) if other not in found]
        if len(found) > 50:
            break
    return tuple(found)


def _renamed(name: str) -> Iterator[str]:
    for group in read_toml("flags.toml")["renames"]:
        for spelling in group:
            stem = spelling.removesuffix("*")
            if name == spelling or (stem != spelling and name.startswith(stem)):
                yield from (other.replace("*", name[len(stem) :]) for other in reversed(group))


def _translated(flag: str, flags: tuple[str, ...], release: Build, offered: Mapping[str, bool]) -> list[str] | None:
    name, value = split_flag(flag)
    if name == BACKENDS and value:
        return _backends(value, offered)
    if name == DEVICE and value:
        return _device(value, flags, release, offered)
    if name == LOCAL_BACKENDS and DEVICE not in offered:
        return []
    spelling = next((spelling for spelling in spellings(name) if spelling in offered), None)
    if spelling is None:
        return [] if is_a("obsolete", name) else None
    if spelling == "iree-input-type" and value:
        value = _input_type(value, release)
    elif spelling in ("iree-vulkan-target", "iree-vulkan-target-triple") and value:
        value = _vulkan_target(value, spelling, release)
    elif spelling != name:
        value = _switch_value(name, spelling, value)
    return [join_flag(spelling, value)]


def _backends(value: str, offered: Mapping[str, bool]) -> list[str]:
    backends = [name if name == "vmvx-inline" else backend_named(name) or name for name in value.split(",")]
    if BACKENDS in offered:
        return [join_flag(BACKENDS, ",".join(backends))]
    return [flag for backend in backends for flag in _device_flags(backend, "")]


def _device(value: str, flags: tuple[str, ...], release: Build, offered: Mapping[str, bool]) -> list[str] | None:
    device, bracket, ordinal = value.partition("[")
    if DEVICE not in offered:
        backend = value_of(flags, LOCAL_BACKENDS) if device.startswith("local") else backend_named(device)
        return [join_flag(BACKENDS, backend)] if backend else None
    if device in ("llvm-cpu", "vmvx") and since("local_devices", release):
        return _device_flags(device, bracket + ordinal)
    return [join_flag(DEVICE, value)]


def _device_flags(backend: str, ordinal: str) -> list[str]:
    device = read_toml("flags.toml")["backends"].get(backend, {}).get("device", backend)
    return [join_flag(DEVICE, device + ordinal), *([join_flag(LOCAL_BACKENDS, backend)] if device == "local" else [])]


def _input_type(value: str, release: Build) -> str:
    history = read_toml("flags.toml")["input_types"].get(value, {})
    if "gone_in" in history and release >= Release(history["gone_in"]):
        return str(history["becomes"])
    if "new_in" in history and release < Release(history["new_in"]):
        return str(history["was"])
    return value


def _vulkan_target(value: str, spelling: str, release: Build) -> str:
    if not since("vulkan_names", release):
        return value if value.count("-") == 2 else f"{value}-unknown-unknown"
    return value.partition("-")[0] if value.count("-") == 2 and spelling == "iree-vulkan-target" else value


def _switch_value(name: str, spelling: str, value: str | None) -> str | None:
    values = read_toml("flags.toml")["switch_values"]
    if spelling in values:
        return str(values[spelling]["false" if value in ("false", "0") else "true"])
    if name in values:
        return "false" if value == values[name]["false"] else "true"
    return value


def unbuilt_backends(built: Collection[str] | None, flags: Sequence[str], input: File) -> list[str]:
    """Those that the flags or the IR name, and that the build lacks. `built` is None for one that has them all."""
    if built is None:
        return []
    selecting = (value or "" for name, value in map(split_flag, flags) if name in (BACKENDS, DEVICE, LOCAL_BACKENDS))
    names = [name for value in selecting for name in value.split(",")]
    names += [name.decode() for name in _IN_IR.findall(input.content)]
    return sorted({backend for name in names if name not in built and (backend := backend_named(name))} - set(built))
