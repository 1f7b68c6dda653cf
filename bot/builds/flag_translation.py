"""Spells a command's flags as one build wants them, and says which back ends they need."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.builds.flags import is_a
from bot.diagnosis.phrases import backend_named
from bot.flag import Flag, Flags
from bot.model.build import Build, Release
from bot.model.files import File
from bot.resources import read_toml

BACKENDS = "iree-hal-target-backends"
DEVICE = "iree-hal-target-device"
LOCAL_BACKENDS = "iree-hal-local-target-device-backends"

_MAX_SPELLINGS = 50
_INPUT_TYPES = {b"tosa.": "tosa", b"mhlo.": "mhlo", b"tm_tensor.": "tm_tensor"}
_BACKEND_IN_IR = re.compile(rb'#hal\.executable\.target<"([\w-]{1,40})"')
_PASS_IN_PIPELINE = re.compile(r"(?<![\w=-])iree-[\w-]+")
_NESTED_ON_FUNCTION = re.compile(r"\b(?:func|util)\.func\(")


@dataclass(frozen=True)
class Translation:
    """A command's flags in the spelling of one build."""

    flags: Flags
    respelled: tuple[tuple[str, str], ...] = ()  # the reporter's flag, and what stands for it
    dropped: tuple[str, ...] = ()  # unknown to the build


def translate(
    flags: Sequence[str], build: Build, offered: Mapping[str, bool], tool: str = "iree-compile"
) -> Translation:
    """Respell flags for a build. `offered` holds the build's flags, each with whether it needs a value."""
    command = Flags(flags)
    kept: list[Flag] = []
    respelled: list[tuple[str, str]] = []
    dropped: list[str] = []
    for flag in command:
        translated = _translate_flag(flag, command, build, offered)
        if translated is None:
            dropped.append(flag)
            continue
        for spelled in translated:
            # A pass that is named twice runs twice, and a device that is named twice is two devices.
            if spelled not in kept or tool == "iree-opt" or spelled.name == flag.name == DEVICE:
                kept.append(spelled)
        if translated != [flag]:
            respelled.append((flag, " ".join(translated)))
    return Translation(Flags(kept), tuple(respelled), tuple(dropped))


def respell_passes(flag: str, written_for: Release | None, build: Build, passes: Mapping[str, bool]) -> str:
    """A pipeline flag with each pass under the name that the build has for it."""
    flag = Flag(flag)
    if flag.value is None:
        return flag
    pipeline = _PASS_IN_PIPELINE.sub(lambda found: _offered_spelling(found[0], passes) or found[0], flag.value)
    has_util_func = since("util_func", build)
    if flag.name.startswith("iree-preprocessing") and written_for and since("util_func", written_for) != has_util_func:
        # A pipeline nested on the wrong kind of function is accepted, and silently does nothing.
        pipeline = _NESTED_ON_FUNCTION.sub("util.func(" if has_util_func else "func.func(", pipeline)
    return flag.with_value(pipeline)


def input_type_flags(input: File, flags: Sequence[str], build: Build) -> tuple[str, ...]:
    """The flag that names the input's dialect, for the first releases, which do not detect it."""
    if since("input_detection", build) or Flags(flags).has("iree-input-type"):
        return ()
    return tuple(f"--iree-input-type={kind}" for dialect, kind in _INPUT_TYPES.items() if dialect in input.content)[:1]


def is_essential(flag: str, tool: str) -> bool:
    """Whether the flag picks the target or the pipeline. Any flag of iree-opt may be a pass."""
    name = Flag(flag).name
    return is_a("essential", name) or (tool == "iree-opt" and not name.startswith("mlir-"))


def since(change: str, build: Build) -> bool:
    """Whether the build has a change that flags.toml dates under `since`."""
    return build >= Release(read_toml("flags.toml")["since"][change])


def unbuilt_backends(built: Collection[str] | None, flags: Sequence[str], input: File) -> list[str]:
    """The back ends that the flags or the IR name and a build lacks. `built` is None for a build that has all."""
    if built is None:
        return []
    names = [name.decode() for name in _BACKEND_IN_IR.findall(input.content)]
    for flag in Flags(flags).only(BACKENDS, DEVICE, LOCAL_BACKENDS):
        names += (flag.value or "").split(",")
    backends = {backend_named(name) for name in names if name not in built}
    return sorted(backend for backend in backends if backend and backend not in built)


@lru_cache(maxsize=1024)
def spellings(name: str) -> tuple[str, ...]:
    """Every name that a flag or pass may have had, the closest first."""
    found = [name]
    for known in found:  # grows as it goes, so that renames chain
        found += [other for other in dict.fromkeys(_renamed(known)) if other not in found]
        if len(found) > _MAX_SPELLINGS:
            break
    return tuple(found)


def _renamed(name: str) -> Iterator[str]:
    """The names that one rename in flags.toml leads to. A `*` there stands for the rest of a name."""
    for group in read_toml("flags.toml")["renames"]:
        for spelling in group:
            stem = spelling.removesuffix("*")
            if name == spelling or (spelling.endswith("*") and name.startswith(stem)):
                yield from (other.replace("*", name[len(stem) :]) for other in reversed(group))


def _offered_spelling(name: str, offered: Collection[str]) -> str | None:
    return next((spelling for spelling in spellings(name) if spelling in offered), None)


def _translate_flag(flag: Flag, command: Flags, build: Build, offered: Mapping[str, bool]) -> list[Flag] | None:
    """The flags that stand for one: none if the build needs no such flag, and None if it cannot express it."""
    name, value = flag.name, flag.value
    if name == BACKENDS and value:
        return _translate_backends(value, offered)
    if name == DEVICE and value:
        return _translate_device(value, command, build, offered)
    if name == LOCAL_BACKENDS and DEVICE not in offered:
        return []
    spelling = _offered_spelling(name, offered)
    if spelling is None:
        return [] if is_a("obsolete", name) else None
    if spelling == "iree-input-type" and value:
        value = _input_type(value, build)
    elif spelling in ("iree-vulkan-target", "iree-vulkan-target-triple") and value:
        value = _vulkan_target(value, spelling, build)
    elif spelling != name:
        value = _switch_value(name, spelling, value)
    return [Flag.of(spelling, value)]


def _translate_backends(value: str, offered: Mapping[str, bool]) -> list[Flag]:
    backends = [_usual_backend_name(name) for name in value.split(",")]
    if BACKENDS in offered:
        return [Flag.of(BACKENDS, ",".join(backends))]
    return [flag for backend in backends for flag in _device_flags(backend, "")]


def _usual_backend_name(name: str) -> str:
    if name == "vmvx-inline":  # a back end of its own, which `backend_named` counts as vmvx
        return name
    return backend_named(name) or name


def _translate_device(value: str, command: Flags, build: Build, offered: Mapping[str, bool]) -> list[Flag] | None:
    device, bracket, ordinal = value.partition("[")
    if DEVICE not in offered:
        backend = command.value(LOCAL_BACKENDS) if device.startswith("local") else backend_named(device)
        return [Flag.of(BACKENDS, backend)] if backend else None
    if device in ("llvm-cpu", "vmvx") and since("local_devices", build):
        return _device_flags(device, bracket + ordinal)
    return [Flag.of(DEVICE, value)]


def _device_flags(backend: str, ordinal: str) -> list[Flag]:
    """The flags that select a back end by its device."""
    device = read_toml("flags.toml")["backends"].get(backend, {}).get("device", backend)
    flags = [Flag.of(DEVICE, device + ordinal)]
    if device == "local":
        flags.append(Flag.of(LOCAL_BACKENDS, backend))
    return flags


def _input_type(value: str, build: Build) -> str:
    history = read_toml("flags.toml")["input_types"].get(value, {})
    if "gone_in" in history and build >= Release(history["gone_in"]):
        return str(history["becomes"])
    if "new_in" in history and build < Release(history["new_in"]):
        return str(history["was"])
    return value


def _vulkan_target(value: str, spelling: str, build: Build) -> str:
    """Old builds take a triple such as `rdna3-unknown-linux`, and new ones its first part."""
    is_triple = value.count("-") == 2
    if not since("vulkan_names", build):
        return value if is_triple else f"{value}-unknown-unknown"
    if is_triple and spelling == "iree-vulkan-target":
        return value.partition("-")[0]
    return value


def _switch_value(name: str, spelling: str, value: str | None) -> str | None:
    """The value under a flag's other name, where a switch became a choice or a choice a switch."""
    values = read_toml("flags.toml")["switch_values"]
    if spelling in values:
        return str(values[spelling]["false" if value in ("false", "0") else "true"])
    if name in values:
        return "false" if value == values[name]["false"] else "true"
    return value
