"""Which of a reporter's flags reach iree-run-module. Only known ones do, and none that names a file outside the job."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.diagnosis.phrases import matches
from bot.flag import Flag, Flags
from bot.model.files import File, safe_name
from bot.report.shell_expansion import UNKNOWN

_WORD, _COUNT = r"[\w.,-]{0,80}", r"\d{1,9}"
_ALLOWED = {
    "function": r"[\w$.-]{1,200}",
    "device": r"[a-z][\w-]{0,30}(?::(?://)?[\w:.-]{0,80})?",
    "device_allocator": r"(?:caching|debug)(?::[\w=;,*|]{1,200})?",
    "module_mode": "preload|mmap",
    "parameter_mode": "preload|mmap|file",
    "task_abort_on_failure": "|true|false",
    "task_topology_cpu_ids": r"[\d,]{1,80}",
    **dict.fromkeys(("task_topology_mode", "task_topology_nodes", "task_topology_performance_level"), _WORD),
    **dict.fromkeys(("task_topology_group_count", "task_topology_max_group_count"), _COUNT),
    **dict.fromkeys(("task_worker_spin_us", "task_worker_stack_size", "task_worker_local_memory"), _COUNT),
}
# Switches of a GPU's driver that change how it runs a module.
_GPU_OPTION = re.compile(
    r"""
    -- (?: (?:cuda|hip) _ (?: use_streams | allow_inline_execution | async_allocations | async_caching )
         | vulkan_ (?: robust_buffer_access | sparse_binding | sparse_residency | buffer_device_addresses
                     | dedicated_compute_queue | dispatch_abi )
       )
    (?: = \w{1,20} )?
    """,
    re.VERBOSE | re.ASCII,
)
# The bot gives the module, and compares the results before it has the runtime do so.
# The rest only report, time, or choose a GPU and its libraries.
_LEFT_OUT = (
    *("module", "expected_*", "equality_mode", "output_max_element_count", "print_*", "trace_execution"),
    *("instrument_file", "device_profiling_*", "device_capture_*", "device_replay_*"),
    *("benchmark_*", "batch_*", "time_unit", "gtest_*", "cuda_*", "hip_*", "vulkan_*", "metal_*", "amdgpu_*"),
)
_TOLERANCE = re.compile(r"--expected_\w{1,4}_threshold=[\d.ef-]{1,40}|--equality_mode=\w{1,20}", re.ASCII)
_NAMES_A_FILE = re.compile(
    r"""
    (?P<prefix>
        [@+*]                # an array file: its first array, its next one, or all of them
        | [^=]{1,200}=[@+]   # a type, and raw data
    )
    (?P<path> .* )
    """,
    re.VERBOSE | re.DOTALL,
)
_SIGNED_NUMBER = re.compile(r"\+(?:[\d.]+(?:[\s,e]|$)|inf)")
_INLINE = re.compile(
    r"""
    [\w&(] [][\w\s=,.+()-]*    # a type and its elements, or a word such as (null)
    | [-+]? [\d.] [\w.+-]*     # a scalar
    """,
    re.VERBOSE | re.ASCII,
)


@dataclass
class ScreenedRun:
    """A reporter's flags for the runtime, sorted into those that are passed on and those that cannot be."""

    flags: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)  # the reporter's own --output, which may be what fails
    gpu_options: list[str] = field(default_factory=list)  # passed on only where a GPU is used
    files: dict[str, File] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)  # files or values that the issue does not supply
    refused: list[str] = field(default_factory=list)


def screen_run(flags: Sequence[str], supplied: Mapping[str, File]) -> ScreenedRun:
    """Keep the flags that are safe to run, with each file that they name taken from the `supplied` ones."""
    screened = ScreenedRun()
    for flag in Flags(flags):
        name, value = flag.name, flag.value
        if name == "input":
            _add_value(screened, name, value or "", supplied)
        elif name == "output":
            kind = ".npy" if flag.endswith(".npy") else ".bin"
            written = f"@output{len(screened.outputs)}{kind}" if value not in ("", "-", None) else value or ""
            screened.outputs.append(f"--output={written}")
        elif name == "parameters":
            scope, equals, path = (value or "").rpartition("=")
            _add_file(screened, f"--parameters={safe_name(scope) + equals if scope else ''}", path, supplied)
        elif name == "flagfile" and not supplied_as(value or "", supplied):
            screened.missing.append((value or flag)[-200:].replace(UNKNOWN, "..."))
        elif name in _ALLOWED and re.fullmatch(_ALLOWED[name], value or "", re.ASCII):
            screened.flags.append(Flag.of(name, value))
        elif _GPU_OPTION.fullmatch(flag):
            screened.gpu_options.append(flag)
        elif not any(matches(name, phrase) for phrase in _LEFT_OUT):
            screened.refused.append(flag[:200].replace(UNKNOWN, "..."))
    # A further module would be the reporter's own library, or a file that was never compiled here.
    screened.refused += [flag[:200] for flag in flags if flag.startswith("--module=")][:-1]
    return screened


def screen_expected(flags: Sequence[str], supplied: Mapping[str, File]) -> ScreenedRun:
    """The flags with which the runtime itself compares the results."""
    screened = ScreenedRun()
    for flag in Flags(flags):
        name, value = flag.name, flag.value
        if name == "expected_output":
            _add_value(screened, name, value or "", supplied)
        elif _TOLERANCE.fullmatch(flag):
            screened.flags.append(flag)
    return screened


def file_in(value: str) -> tuple[str, str] | None:
    """What stands before the path in a value that names a file, and the path."""
    found = _NAMES_A_FILE.fullmatch(value.strip())
    if found is None or _SIGNED_NUMBER.match(found["prefix"][-1] + found["path"]):
        return None
    return found["prefix"], found["path"]


def supplied_as(path: str, supplied: Mapping[str, File]) -> File | None:
    """The issue's file of that name. GitHub accepts few extensions, so people add .txt to it."""
    name = safe_name(path).removesuffix(".txt")
    for added in ("", ".txt", ".log"):
        if file := supplied.get(name + added):
            return replace(file, name=name)
    return None


def _add_value(screened: ScreenedRun, name: str, value: str, supplied: Mapping[str, File]) -> None:
    named = file_in(value)
    if named and re.fullmatch(r"(?:&?\w{1,200}=)?.", named[0], re.ASCII):
        _add_file(screened, f"--{name}={named[0]}", named[1], supplied)
    elif UNKNOWN in value or "..." in value:
        screened.missing.append(f"--{name}={value[:60]}".replace(UNKNOWN, "..."))
    elif not named and _INLINE.fullmatch(value.strip()):
        screened.flags.append(f"--{name}={value.strip()}")
    else:
        screened.refused.append(f"--{name}={value[:200]}")


def _add_file(screened: ScreenedRun, start: str, path: str, supplied: Mapping[str, File]) -> None:
    if file := supplied_as(path, supplied):
        screened.files[file.safe_name] = file
        screened.flags.append(start + file.safe_name)
    else:
        screened.missing.append(path[-200:].replace(UNKNOWN, "..."))
