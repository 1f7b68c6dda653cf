"""What each GPU driver gets beyond the sandbox of a module that runs on the CPU. docs/gpus.md lists the same."""

import os
from dataclasses import dataclass
from pathlib import Path

# The second byte of an ioctl's number says which kernel driver it is for.
_NVIDIA, _NVIDIA_MEMORY, _DRM, _AMD_COMPUTE = ord("F"), 0, ord("d"), ord("K")

_NVIDIA_NODES = ("/dev/nvidiactl", "/dev/nvidia[0-9]*")
_RENDER_NODES = "/dev/dri/renderD*"
_RENDER_DESCRIPTIONS = "/sys/class/drm/renderD*/device"
_MEMORY_LAYOUT = "/sys/devices/system/node"


@dataclass(frozen=True)
class DriverAccess:
    """The files, system calls and variables that one driver needs. A path may be a pattern. The default adds none."""

    node_patterns: tuple[str, ...] = ()  # device files, to read, write and control
    readable_patterns: tuple[str, ...] = ()
    ioctl_kinds: tuple[int, ...] = ()
    calls: tuple[str, ...] = ()
    inspects_itself: bool = False  # it reads its own maps and status in /proc, and names its threads there
    variables: tuple[str, ...] = ()  # with which the operator chooses among devices
    path_variables: tuple[str, ...] = ()  # that list more files or folders to read

    @property
    def nodes(self) -> list[Path]:
        return _matching(self.node_patterns)

    @property
    def readable(self) -> list[Path]:
        listed = (Path(entry) for name in self.path_variables for entry in os.environ.get(name, "").split(":"))
        return [*_matching(self.readable_patterns), *filter(Path.is_absolute, listed)]

    @property
    def environment(self) -> dict[str, str]:
        return {name: os.environ[name] for name in (*self.variables, *self.path_variables) if name in os.environ}


NO_DRIVER = DriverAccess()

DRIVERS = {
    "cuda": DriverAccess(
        node_patterns=(*_NVIDIA_NODES, "/dev/nvidia-uvm"),
        readable_patterns=(_MEMORY_LAYOUT, "/usr/local/nvidia/lib64"),
        ioctl_kinds=(_NVIDIA, _NVIDIA_MEMORY),
        calls=("bind",),  # it does without a socket, which it is denied, but stops if this call is unknown
        inspects_itself=True,
        variables=("CUDA_VISIBLE_DEVICES",),
        path_variables=("LD_LIBRARY_PATH",),
    ),
    # Not measured.
    "hip": DriverAccess(
        node_patterns=("/dev/kfd", _RENDER_NODES),
        readable_patterns=(_MEMORY_LAYOUT, _RENDER_DESCRIPTIONS, "/sys/devices/virtual/kfd", "/opt/rocm*"),
        ioctl_kinds=(_AMD_COMPUTE, _DRM),
        variables=("HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"),
        path_variables=("LD_LIBRARY_PATH",),
    ),
    # Measured only with Mesa's software driver, which needs just the list of drivers.
    "vulkan": DriverAccess(
        node_patterns=(_RENDER_NODES, *_NVIDIA_NODES),
        readable_patterns=("/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d", _RENDER_DESCRIPTIONS),
        ioctl_kinds=(_DRM, _NVIDIA),
        path_variables=("LD_LIBRARY_PATH", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"),
    ),
}


def _matching(patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(Path("/").glob(pattern.removeprefix("/")))]
