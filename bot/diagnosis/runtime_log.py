"""Reads what iree-run-module prints, whether pasted or from our own runs: values, traces and failures."""

import math
import re
from dataclasses import dataclass, field

from bot.diagnosis.failure import Failure, Kind, Step

MAX_WORDS = 100_000  # numbers in one written value
MAX_RESULTS = 64

NUMBER = r"[-+]?(?:(?:\d{1,40}(?:\.\d{0,60})?|\.\d{1,60})(?:e[-+]?\d{1,4})?|nan|inf(?:inity)?)"
TYPE = r"((?:\d{1,12}x){0,12})(bf16|c?f\d{1,3}(?:E\dM\d[A-Z]{0,4})?|[su]?i\d{1,2})"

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

TRACE = "--iree-flow-trace-dispatch-tensors"

_OUTPUTS = re.compile(r"(?m)^=== ([\w$.:-]{1,400}) outputs ===\n((?:[^\n=]{1,200}=[^\n]*+\n){0,64})\n")


@dataclass(frozen=True)
class Tensor:
    """It holds either `words` or `data`."""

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
        return -(-self.size * (8 if self.bits == 1 else self.bits) // 8)

    @property
    def kind(self) -> str:
        return "".join(f"{extent}x" for extent in self.shape or ()) + self.type

    def __str__(self) -> str:
        return f"{self.kind}=" * bool(self.type) + " ".join(self.words) + "..." * self.is_cut


def read_type(text: str) -> Tensor | None:
    found = _TYPE.fullmatch(text.strip())
    return found and Tensor(tuple(map(int, found[1].split("x")[:-1])), found[2])


def read_tensor(text: str) -> Tensor | None:
    """None unless it is well formed: no numbers (for zeros), one, or one for each element."""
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
    return Tensor(typed.shape, typed.type, words if words or dots or not typed.size else ("0",), is_cut=bool(dots))


def printed_results(log: str) -> list[Tensor | None]:
    """What one call printed, by result. None stands for one that is no tensor, such as a list."""
    results: list[Tensor | None] = []
    for found in _RESULT.finditer(log):
        if int(found[1]) != len(results) or len(results) > MAX_RESULTS:
            break
        typed = read_type(found[2].partition("=")[0])
        results.append(read_tensor(found[2]) or (typed and Tensor(typed.shape, typed.type, is_cut=True)))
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


@dataclass(frozen=True)
class Traced:
    """One call of a dispatch."""

    name: str  # executable::function
    outputs: tuple[Tensor | None, ...]


def read_trace(log: str) -> list[Traced]:
    """In the order of the calls, up to where the log was cut."""
    found = _OUTPUTS.findall(log.partition("\n[...]\n")[0])
    return [Traced(name, tuple(map(read_tensor, lines.splitlines()))) for name, lines in found]


@dataclass(frozen=True)
class Stated:
    """The values that one sentence gives as right, or as what came out."""

    values: tuple[Tensor, ...]
    is_right: bool
    position: tuple[int, int]  # passage, sentence
    is_for_all: bool = False
