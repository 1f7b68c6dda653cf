"""Tells which GPU a call needs, from its flags and its IR."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace

from bot.diagnosis.phrases import backend_in
from bot.model.gpu import GPU_NAME, Gpu, chip_named
from bot.model.reproducer import Call, Reproducer
from bot.report.prose import MAX_PROSE
from bot.report.report import Report

MAX_NAMES = 8

# By the names that flags and IR have for a back end or a device.
_DRIVERS = {"cuda": "cuda", "hip": "hip", "rocm": "hip", "vulkan": "vulkan", "vulkan-spirv": "vulkan"}

_CHIP_FLAG = re.compile(
    r"""
    --?iree-(?:hal-)? (?P<device> hip|rocm|cuda|vulkan ) -(?:llvm-)? target (?:-arch|-chip|-triple)?
    = (?P<chip> strix-[a-z]{4,5} | \w{1,24} )
    """,
    re.VERBOSE | re.ASCII,
)
_CHIP_IN_THE_IR = re.compile(rb'arch = "(gfx\w{3,4}|sm_\w{2,4})')
_ANY_CHIP = ("unknown", "vp_")  # Vulkan's profiles


def on_a_gpu(call: Call, reproducer: Reproducer, machine: str, options: Sequence[str], report: Report) -> Call | None:
    """The call as it is made on a GPU, with the driver's `options`. None for a `machine` that is no such GPU."""
    driver, backend, devices = _DRIVERS.get(machine), backend_in(reproducer.flags), call.values("device")
    if driver is None or len(devices) > 1 or (backend and _DRIVERS.get(backend) != driver):
        return None
    if devices and _DRIVERS.get(devices[0].partition(":")[0]) != driver:
        return None
    device_flags = () if devices else (f"--device={driver}",)
    call = replace(call, flags=(*device_flags, *call.flags, *options))
    gpu = Gpu(driver, _chip_of(reproducer, driver), _gpus_named_in(report), _digest(reproducer, call))
    return replace(call, gpu=gpu)


def _chip_of(reproducer: Reproducer, driver: str) -> str:
    """The chip that the module is compiled for. Empty if any will do."""
    if in_the_ir := _CHIP_IN_THE_IR.search(reproducer.input.content):
        return in_the_ir[1].decode()
    for flag in reversed(reproducer.flags):
        found = _CHIP_FLAG.match(flag)
        if found and _DRIVERS[found["device"]] == driver:
            return "" if found["chip"].startswith(_ANY_CHIP) else chip_named(found["chip"])
    return ""


def _gpus_named_in(report: Report) -> tuple[str, ...]:
    prose = (passage.text[:MAX_PROSE] for passage in report.passages if passage.by_reporter and not passage.is_code)
    names = (name for text in (report.issue.title[:MAX_PROSE], *prose) for name in GPU_NAME.findall(text))
    return tuple(dict.fromkeys(names))[:MAX_NAMES]


def _digest(reproducer: Reproducer, call: Call) -> str:
    """A digest of all that the issue gives for this run. Flags that a command adds are not among it."""
    checks = call.reference.flags if call.reference else ()
    files = (reproducer.input, *reproducer.extras, *call.files, *(call.reference.files if call.reference else ()))
    commands = reproducer.import_flags, reproducer.prelude, reproducer.provenance.command.flags, call.flags, checks
    given = [list(commands), [file.digest for file in files]]
    return hashlib.sha256(json.dumps(given).encode()).hexdigest()[:32]
