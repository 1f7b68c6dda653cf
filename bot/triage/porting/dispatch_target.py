"""The flags that pick the target for which a dispatch was dumped."""

import platform
import re

from bot.builds.flag_translation import BACKENDS
from bot.diagnosis.phrases import backend_named
from bot.flag import Flag
from bot.triage.planning.completion import CPU, FEATURES, TRIPLE

_WORD = r"[\w.,:+-]{1,8000}"  # all that a value may hold, as it comes from the issue and goes into a flag
_GPU_FLAGS = {"cuda": "iree-cuda-target", "rocm": "iree-rocm-target", "vulkan-spirv": "iree-vulkan-target"}


def target_flags(attribute: str) -> list[Flag]:
    """The flags for an `#hal.executable.target`. Empty if it names no back end that the bot knows."""
    named = re.search(rf'<"({_WORD})"', attribute)
    backend = backend_named(named[1]) if named else ""
    if not backend:
        return []
    flags = [Flag.of(BACKENDS, backend)]
    if backend == "llvm-cpu":
        flags += _cpu_flags(attribute)
    elif backend == "vmvx" and _value("ukernels", attribute) == "all":
        flags.append(Flag("--iree-vmvx-enable-microkernels"))
    elif backend in _GPU_FLAGS and (chip := _value("arch", attribute) or _value("target_arch", attribute)):
        flags.append(Flag.of(_GPU_FLAGS[backend], chip))
    return flags


def _cpu_flags(attribute: str) -> list[Flag]:
    cpu, features = _value("cpu", attribute) or "generic", _value("cpu_features", attribute)
    flags = [Flag.of(CPU, cpu)]
    # A named CPU implies its features, and the list of them changes with LLVM.
    if features and cpu.startswith("generic"):
        flags.append(Flag.of(FEATURES, features))
    triple = _value("target_triple", attribute)
    if triple and not triple.startswith(f"{platform.machine()}-"):
        flags.append(Flag.of(TRIPLE, triple))
    if ukernels := _value("ukernels", attribute):
        flags.append(Flag.of("iree-llvmcpu-enable-ukernels", ukernels))
    return flags


def _value(key: str, attribute: str) -> str:
    """The string that the attribute gives for a key. Empty if it gives none."""
    found = re.search(rf'\b{key} = "({_WORD})"', attribute)
    return found[1] if found else ""
