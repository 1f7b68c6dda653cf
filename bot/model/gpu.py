"""The GPU that a run needs, the device that a machine has, and whether the one will do for the other."""

import hashlib
import re
from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatch

from bot.note import Note, note
from bot.resources import read_toml

_KINDS = {"cuda": "an NVIDIA GPU", "hip": "an AMD GPU", "vulkan": "a GPU with Vulkan"}
_NVIDIA_CHIP = re.compile(r"sm_(\d{2,3})", re.ASCII)

# A maker, model or chip, as people and drivers write it.
GPU_NAME = re.compile(
    r"""
    \b (?:
        (?i: NVIDIA | GeForce | Radeon | Adreno | Mali | PowerVR | Jetson | SwiftShader | llvmpipe | lavapipe
           | (?: AMD | Intel | Apple | Qualcomm ) (?= [ ] (?: i?GPU | card | graphics | Radeon | Arc | Iris | M\d ) )
           | MI -? \d{2,3} [AX]?
           | [RG]TX [ ]? A? \d{3,4} (?: [ ]? Ti )?
           | (?: RX [ ]? \d{3,4} | \d{4} (?= [ ]? XT ) ) (?: [ ]? XTX? )?
           | [ABH][12]00 | gfx \d{2,3} [\da] | sm_ \d{2,3}
        )
      | [RW] \d{4} | G[BH]200 | [PV]100 | A[134]0G? | L40?S? | T4
    ) \b
    """,
    re.VERBOSE | re.ASCII,
)


class GpuLack(StrEnum):
    """Why a module was not run on the GPU that it needs. The values are stored."""

    DEVICE = "no device"
    CONSENT = "no maintainer has asked"
    TURN = "waits for the device"
    FAULT = "the device failed"


@dataclass(frozen=True)
class Gpu:
    """The GPU that the run of a module needs."""

    driver: str  # cuda, hip or vulkan
    chip: str = ""  # that the module is compiled for; empty if any will do
    named: tuple[str, ...] = ()  # the makers, models and chips that the issue speaks of
    digest: str = ""  # of the input, the commands and their files, which is what a maintainer consents to
    has_consent: bool = False

    @property
    def kind(self) -> str:
        """As in "an AMD GPU"."""
        return _KINDS[self.driver]

    @property
    def in_words(self) -> Note:
        """As in "an AMD GPU (`gfx942`)"."""
        return note(f"{self.kind} ({{}})", self.chip) if self.chip else note(self.kind)


@dataclass(frozen=True)
class Device:
    """A model of GPU with one version of its driver. Two that are equal are taken to give the same results."""

    driver: str
    name: str
    version: str  # of the driver
    chip: str = ""  # empty where it is not known

    def __str__(self) -> str:
        return f"{self.name}, driver {self.version}"

    @property
    def key(self) -> str:
        return f"{self.driver}-{hashlib.sha256(str(self).encode()).hexdigest()[:12]}"

    def can_run(self, gpu: Gpu) -> bool:
        """Whether a module for that GPU is built for this one. Code for an NVIDIA chip is also for all later ones."""
        if gpu.driver != self.driver:
            return False
        built_for, own = _NVIDIA_CHIP.fullmatch(gpu.chip), _NVIDIA_CHIP.fullmatch(self.chip)
        if built_for and own:
            return int(built_for[1]) <= int(own[1])
        return gpu.chip in ("", self.chip)

    def unlike(self, gpu: Gpu) -> list[str]:
        """What the issue says of its GPU that is not true of this one. With no word on it, the target counts."""
        own = {self.chip, *map(_plain, GPU_NAME.findall(self.name))}
        said = gpu.named or ([gpu.chip] if gpu.chip else [])
        return [name for name in said if _plain(name) not in own]


def chip_named(name: str) -> str:
    """The chip, such as gfx942, for a model or a family. Any other name is returned in lower case."""
    name = name.lower().replace(" ", "")
    chips = read_toml("gpus.toml")["chips"]
    return next((chip for chip, names in chips.items() if any(fnmatch(name, other) for other in names)), name)


def _plain(name: str) -> str:
    """One spelling for all of a name's."""
    plain = re.sub(r"[ -]", "", name.lower()).removeprefix("rx")
    return "llvmpipe" if plain == "lavapipe" else plain
