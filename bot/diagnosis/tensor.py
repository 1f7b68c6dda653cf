"""Values as iree-run-module takes and prints them, such as `2x2xf32=[1 2][3 4]`."""

import math
import re
from dataclasses import dataclass, field

MAX_WORDS = 100_000  # numbers in one written value
MAX_RESULTS = 64

NUMBER = r"[-+]?(?:(?:\d{1,40}(?:\.\d{0,60})?|\.\d{1,60})(?:e[-+]?\d{1,4})?|nan|inf(?:inity)?)"
TYPE = r"((?:\d{1,12}x){0,12})(bf16|c?f\d{1,3}(?:E\dM\d[A-Z]{0,4})?|[su]?i\d{1,2})"

_NUMBER = re.compile(NUMBER, re.IGNORECASE | re.ASCII)
_TYPE = re.compile(rf"&?{TYPE}", re.ASCII)
_RESULT = re.compile(r"(?m)^ {0,8}result\[(\d{1,3})\]: (?:hal\.buffer_view *\n {0,8})?(.*)")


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
