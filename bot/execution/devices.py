"""This machine's GPUs: finding them, taking turns on them, and checking that they work."""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bot.builds.compiler import Compiler
from bot.builds.compilers import Compilers, Runtime
from bot.builds.flag_translation import translate
from bot.diagnosis.runtime_log import read_status
from bot.errors import TriageError
from bot.model.files import KNOWN_GOOD, File
from bot.model.gpu import GPU_NAME, Device, chip_named
from bot.sandbox.drivers import DRIVERS

CHECK_SECONDS = 60
MAX_PRINTED = 1024 * 1024
MAX_NAME = 100

_BACKENDS = {"cuda": "cuda", "hip": "rocm", "vulkan": "vulkan-spirv"}
_VERSION_FILES = {"cuda": "/sys/module/nvidia/version", "hip": "/opt/rocm/.info/version"}
_KNOWN_INPUT, _KNOWN_RESULT = "4xf32=1 2 3 4", "4xf32=2 4 6 8"

# One device in the output of --dump_devices.
_ENTRY = re.compile(
    r"""
    ^\#[ ]--device= (?P<address> \S+ ) \n
    \#[ ]++ (?P<title> .+ ) \n
    \#[ ]===.* \n
    (?P<facts> (?: (?!\#).*\n )*+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_FACT = re.compile(r"(?m)^(?:- )?([\w-]+): (.+)$")


class DeviceFault(TriageError):
    """A GPU cannot be used, or failed for a reason that is not the module's.

    The message is a clause of ours and, after a colon, anything that the runtime printed.
    """


class LocalDevices:
    """The GPUs of this machine, for one job."""

    def __init__(self, compilers: Compilers) -> None:
        self._compilers, self._settings = compilers, compilers.sandbox.settings
        self._found: dict[str, list[Device]] = {}
        self._addresses: dict[tuple[Path, Device], str] = {}
        self._known_good: dict[tuple[Path, Device], File] = {}

    def of(self, driver: str) -> list[Device]:
        """The devices of a driver, as the newest release sees them. Raises DeviceFault if there are none."""
        if driver not in self._found:
            self._found[driver] = list(dict.fromkeys(_listed(self._newest_runtime(), driver).values()))
        return self._found[driver]

    def checked(self, driver: str) -> list[Device]:
        """The same, once a known-good module has run on each."""
        for device in self.of(driver):
            with self.using(device, self._newest_runtime()):
                pass
        return self.of(driver)

    @contextmanager
    def using(self, device: Device, runtime: Runtime) -> Iterator[tuple[Runtime, str]]:
        """Have the device alone, and get a runtime that may use it and its value for --device.

        Afterwards a known-good module must work there. If not, DeviceFault says that nothing seen can be believed.
        """
        runtime = replace(runtime, driver=DRIVERS[device.driver])
        with runtime.held():
            key = runtime.program, device
            if key not in self._addresses:
                self._addresses[key] = _address_of(device, runtime)
            if key not in self._known_good:
                self._known_good[key] = _known_good_module(device, runtime.compiler)
            with self._turn():
                yield runtime, self._addresses[key]
                _run_known_good(self._known_good[key], runtime, self._addresses[key])

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One lock for all devices, as two drivers may be for the same card."""
        with (self._settings.triage_cache_dir / "gpu.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _newest_runtime(self) -> Runtime:
        runtime = self._compilers.runtimes.of(self._compilers.get(self._compilers.target("stable").release))
        assert runtime  # every release has one
        return runtime


def _listed(runtime: Runtime, driver: str) -> dict[str, Device]:
    """The devices that a runtime sees, by their values for --device. Raises DeviceFault if there are none."""
    with replace(runtime, driver=DRIVERS[driver]).execute([f"--dump_devices={driver}"], [], CHECK_SECONDS) as done:
        printed = done.printed(MAX_PRINTED).decode(errors="replace")
    if devices := {entry["address"]: _device_in(entry, driver) for entry in _ENTRY.finditer(printed)}:
        return devices
    failure = read_status(printed)
    why = f": {failure.error[:200]}" if failure else ""
    raise DeviceFault(f"the runtime of {runtime.compiler.release} sees no {driver} device{why}")


def _device_in(entry: re.Match[str], driver: str) -> Device:
    facts = dict(_FACT.findall(entry["facts"]))
    name = _tidy(facts.get("name") or entry["title"])
    if driver == "cuda":
        chip = "sm_" + facts.get("gpu-compute-capability", "").replace(".", "")
    elif driver == "hip":
        chip = facts.get("gpu-arch-name", "").partition(":")[0]
    else:  # Vulkan tells only the name
        chips = map(chip_named, GPU_NAME.findall(name))
        chip = next((chip for chip in chips if chip.startswith(("gfx", "sm_"))), "")
    return Device(driver, name, _tidy(facts.get("driver_info") or _installed_version(driver)), chip)


def _installed_version(driver: str) -> str:
    """The version of a driver for which the runtime prints none."""
    try:
        return Path(_VERSION_FILES[driver]).read_text()
    except (KeyError, OSError):
        return "of unknown version"


def _tidy(text: str) -> str:
    """A driver's words, with nothing that Markdown or a note would act on."""
    return re.sub(r"[^A-Za-z0-9 .,()/+-]", "", text).strip()[:MAX_NAME]


def _address_of(device: Device, runtime: Runtime) -> str:
    """Releases differ in how they address a device, and some hide a few."""
    for address, seen in _listed(runtime, device.driver).items():
        if seen.name == device.name:
            return address
    raise DeviceFault(f"the runtime of {runtime.compiler.release} does not see {device.name}")


def _known_good_module(device: Device, compiler: Compiler) -> File:
    flags = [f"--iree-hal-target-backends={_BACKENDS[device.driver]}"]
    if device.driver == "hip":  # the others have a default that every device takes
        flags.append(f"--iree-hip-target={device.chip}")
    spelled = translate(flags, compiler.release, compiler.flags()).flags
    arguments = [KNOWN_GOOD.name, *spelled, "-o", "known_good.vmfb"]
    with compiler.execute("iree-compile", arguments, [KNOWN_GOOD], CHECK_SECONDS) as done:
        written = done.written("known_good.vmfb")
    if done.exit.code or not written:
        raise DeviceFault(f"{compiler.release} does not compile a known-good input for {device.name}")
    return written[0]


def _run_known_good(module: File, runtime: Runtime, address: str) -> None:
    arguments = [f"--module={module.name}", f"--device={address}", "--function=double", f"--input={_KNOWN_INPUT}"]
    with runtime.execute(arguments, [module], CHECK_SECONDS) as done:
        printed = done.printed(MAX_PRINTED).decode(errors="replace")
    if done.exit.code or _KNOWN_RESULT not in printed:
        failure = read_status(printed)
        why = done.exit.limit or (failure.error[:200] if failure else "a crash or a wrong result")
        raise DeviceFault(f"a known-good module fails on the device with {runtime.compiler.release}: {why}")
