"""Reads what iree-run-module prints, whether pasted or from our own runs: values, traces and failures."""

import math
import re
from dataclasses import dataclass, field

from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.phrases import any_of

MAX_WORDS = 100_000  # numbers in one written value
MAX_RESULTS = 64

_DECIMAL = r"\d{1,40}(?:\.\d{0,60})?|\.\d{1,60}"
_EXPONENT = r"e[-+]?\d{1,4}"
NUMBER = rf"[-+]?(?:(?:{_DECIMAL})(?:{_EXPONENT})?|nan|inf(?:inity)?)"

_EXTENTS = r"(?:\d{1,12}x){0,12}"
_ELEMENT_TYPE = r"bf16|c?f\d{1,3}(?:E\dM\d[A-Z]{0,4})?|[su]?i\d{1,2}"
TYPE = rf"({_EXTENTS})({_ELEMENT_TYPE})"  # as in 2x3xf32

_NUMBER = re.compile(NUMBER, re.IGNORECASE | re.ASCII)
_TYPE = re.compile(rf"&?{TYPE}", re.ASCII)
_RESULT = re.compile(r"(?m)^ {0,8}result\[(\d{1,3})\]: (?:hal\.buffer_view *\n {0,8})?(.*)")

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
_FAILED_CHECK = re.compile(r"\[FAILED\] ([^\n]{1,400})")
_GPU_DRIVER = re.compile(r"drivers[/\\](hip|cuda|vulkan|metal|amdgpu)|\b(hip|CUDA|VK)(?:Error|_ERROR)")
_OTHER_RUNTIME = any_of(
    "version mismatch",
    "signature mismatch",
    "required module features",
    "executable does not support this version",
)
_ANOTHER_DEVICE = re.compile(r"HAL device .{0,200} not found|no executable loader|no driver .{0,40} registered")
_NO_MEMORY = re.compile(r"RESOURCE_EXHAUSTED; .{0,80}(?:allocator failed|failed to allocate|out of memory|mmap)")
_MISCALLED = any_of(
    r"input ?\d+ (?:shape|element type|encoding)",
    "input list and function mismatch",
    "parsing input",
    "no function .{1,200} exported",
    "no function specified",
    "--function= ?(?:flag|must)",
    "function not found",
)

TRACE = "--iree-flow-trace-dispatch-tensors"

_TRACED_OUTPUTS = re.compile(r"(?m)^=== ([\w$.:-]{1,400}) outputs ===\n((?:[^\n=]{1,200}=[^\n]*+\n){0,64})\n")


@dataclass(frozen=True)
class Tensor:
    """A value that the runtime printed or wrote, or that a person gave. It holds either `words` or `data`."""

    shape: tuple[int, ...] | None  # None where only the numbers are known
    type: str = ""
    words: tuple[str, ...] = ()  # one stands for all, unless it is cut
    data: bytes | None = field(default=None, repr=False)  # little-endian, in row order
    is_cut: bool = False  # only the first elements are known

    @property
    def size(self) -> int:
        return len(self.words) if self.shape is None else math.prod(self.shape)

    @property
    def bits(self) -> int:
        found = re.search(r"\d+", self.type)
        return int(found[0]) if found else 0

    @property
    def bytes_needed(self) -> int:
        bits = 8 if self.bits == 1 else self.bits  # a boolean takes a byte
        return (self.size * bits + 7) // 8

    @property
    def kind(self) -> str:
        """Its shape and element type, as in 2x3xf32."""
        return "".join(f"{extent}x" for extent in self.shape or ()) + self.type

    def __str__(self) -> str:
        text = " ".join(self.words)
        if self.type:
            text = f"{self.kind}={text}"
        return f"{text}..." if self.is_cut else text


@dataclass(frozen=True)
class Slack:
    """How far the reporter lets a float be off, on top of the bot's own tolerance."""

    absolute: float = 0
    relative: float = 0
    is_rounded: bool = False  # a person wrote the numbers, and may have cut them to a few digits


NO_SLACK = Slack()


@dataclass(frozen=True)
class Stated:
    """The values that one sentence gives as right, or as what came out."""

    values: tuple[Tensor, ...]
    is_right: bool
    position: tuple[int, int]  # passage, sentence
    is_for_all: bool = False  # one number stands for every element


@dataclass(frozen=True)
class Traced:
    """One call of a dispatch."""

    name: str  # executable::function
    outputs: tuple[Tensor | None, ...]


def read_type(text: str) -> Tensor | None:
    """A tensor without elements, from a type such as 2x3xf32."""
    found = _TYPE.fullmatch(text.strip())
    if found is None:
        return None
    return Tensor(tuple(map(int, found[1].split("x")[:-1])), found[2])


def read_tensor(text: str) -> Tensor | None:
    """A value such as `2xf32=1 2`, or a bare number.

    None unless it is well formed: with no numbers (for zeros), one, or one for each element, or cut short by dots.
    """
    head, equals, body = text.strip().partition("=")
    typed = read_type(head)
    if typed is None:
        return Tensor(None, words=(head,)) if not equals and _NUMBER.fullmatch(head) else None
    body, dots, _ = body.partition("...")
    words = tuple(re.sub(r"[][,]", " ", body).split(maxsplit=MAX_WORDS))
    if not all(map(_NUMBER.fullmatch, words)) or len(words) > max(typed.size, 1):
        return None
    if not dots and len(words) not in (0, 1, typed.size):
        return None
    if not words and not dots and typed.size:
        words = ("0",)
    return Tensor(typed.shape, typed.type, words, is_cut=bool(dots))


def printed_results(log: str) -> list[Tensor | None]:
    """What one call printed, by result. None stands for one that is no tensor, such as a list."""
    results: list[Tensor | None] = []
    for found in _RESULT.finditer(log):
        if int(found[1]) != len(results) or len(results) > MAX_RESULTS:
            break
        typed = read_type(found[2].partition("=")[0])
        unreadable = Tensor(typed.shape, typed.type, is_cut=True) if typed else None
        results.append(read_tensor(found[2]) or unreadable)
    return results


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
    found = _FAILED_CHECK.search(text)
    return found[1].partition("; expected that the view is equal")[0] if found else ""


def read_signal(text: str) -> Failure | None:
    """The crash of a run, if the text names a signal."""
    name = next((name for name, sign in SIGNALS.items() if re.search(sign, text)), None)
    return Failure(Kind.CRASH, name, step=Step.RUN) if name else None


def is_a_mismatched_runtime(text: str) -> bool:
    """Whether the runtime says that the module was compiled by another release."""
    return _OTHER_RUNTIME.search(text) is not None


def needs_another_device(text: str) -> bool:
    return _ANOTHER_DEVICE.search(text) is not None


def is_out_of_memory(text: str) -> bool:
    return _NO_MEMORY.search(text) is not None


def blames_the_call(text: str) -> bool:
    """Whether the runtime says that the function or its arguments were given wrongly. It is not always right."""
    return _MISCALLED.search(text) is not None


def read_trace(log: str) -> list[Traced]:
    """The dispatches that a run with TRACE printed, in the order of their calls, up to where the log was cut."""
    found = _TRACED_OUTPUTS.findall(log.partition("\n[...]\n")[0])
    return [Traced(name, tuple(map(read_tensor, lines.splitlines()))) for name, lines in found]
