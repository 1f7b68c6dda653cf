"""Reads a failure from what iree-run-module printed. The same reader serves pasted output and our own runs."""

import re

from bot.diagnosis.failure import Failure, Kind, Step

# How a shell, a debugger or Python names each signal that a fault can raise.
SIGNALS = {
    "Segmentation fault": r"[Ss]egmentation fault|SIGSEGV|SIGBUS|[Bb]us error|EXC_BAD_ACCESS|AddressSanitizer",
    "Floating point exception": r"[Ff]loating point exception|SIGFPE",
    "Illegal instruction": r"[Ii]llegal (?:hardware )?instruction|SIGILL",
    "Aborted": r"\bAborted\b|SIGABRT|Assertion .{1,400} failed|double free|corrupted size|free\(\): ",
}
ILLEGAL_INSTRUCTION = "Illegal instruction"

_CODES = (
    "CANCELLED|UNKNOWN|INVALID_ARGUMENT|DEADLINE_EXCEEDED|NOT_FOUND|ALREADY_EXISTS|PERMISSION_DENIED|INCOMPATIBLE"
    "|RESOURCE_EXHAUSTED|FAILED_PRECONDITION|ABORTED|OUT_OF_RANGE|UNIMPLEMENTED|INTERNAL|UNAVAILABLE|DATA_LOSS"
)
_STATUS = re.compile(rf"(?m)(?<![\w-])({_CODES})(?:; ([^;\n]{{0,400}})|(?<=ABORTED) *$)")
_MISMATCH = re.compile(r"\[FAILED\] ([^\n]{1,400})")
_GPU_DRIVER = re.compile(r"drivers[/\\](hip|cuda|vulkan|metal|amdgpu)|\b(hip|CUDA|VK)(?:Error|_ERROR)")
_MISMATCHED = re.compile(
    r"version mismatch|signature mismatch|required module features|executable does not support this version"
)
_ANOTHER_DEVICE = re.compile(r"HAL device .{0,200} not found|no executable loader|no driver .{0,40} registered")
_NO_MEMORY = re.compile(r"RESOURCE_EXHAUSTED; .{0,80}(?:allocator failed|failed to allocate|out of memory|mmap)")
_MISCALLED = re.compile(
    r"input ?\d+ (?:shape|element type|encoding)|input list and function mismatch|parsing input"
    r"|no function .{1,200} exported|no function specified|--function= ?(?:flag|must)|function not found"
)


def read_status(text: str) -> Failure | None:
    """An error of the runtime's, as its code and first message."""
    found = _STATUS.search(text)
    if found is None:
        return None
    message = (found[2] or "").strip()
    driver = _GPU_DRIVER.search(text)
    # What follows a bare code only says where it came to light.
    error = f"{found[1]}; {message}" if message and not message.startswith("while ") else found[1]
    return Failure(Kind.ERROR, error, backend=(driver[1] or driver[2]).lower() if driver else "", step=Step.RUN)


def read_mismatch(text: str) -> str:
    """What the runtime's own --expected_output check says is wrong. Empty if it says nothing."""
    found = _MISMATCH.search(text)
    return found[1].partition("; expected that the view is equal")[0] if found else ""


def read_signal(text: str) -> Failure | None:
    name = next((name for name, sign in SIGNALS.items() if re.search(sign, text)), None)
    return Failure(Kind.CRASH, name, step=Step.RUN) if name else None


def is_a_mismatched_runtime(text: str) -> bool:
    return _MISMATCHED.search(text) is not None


def needs_another_device(text: str) -> bool:
    return _ANOTHER_DEVICE.search(text) is not None


def is_out_of_memory(text: str) -> bool:
    return _NO_MEMORY.search(text) is not None


def blames_the_call(text: str) -> bool:
    """Whether the runtime says that the function or its arguments were given wrongly. It is not always right."""
    return _MISCALLED.search(text) is not None
