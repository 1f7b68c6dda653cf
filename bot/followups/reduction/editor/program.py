"""An input as text and as IR."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property

from .bindings import ir
from .structure import Operation, ancestors, contents, count_operations, is_function, operations_in

CUSTOM, GENERIC, LOCATED = "custom", "generic", "located"

_SPLIT = re.compile(rb"^// -----[ \t\r]*$", re.MULTILINE)
_REPRODUCER = re.compile(rb'mlir_reproducer: *\{(?:"(?:[^"\\]|\\.)*+"|[^"{}\\])*+\}')
_BARE_MODULE = re.compile(r"^module \{\n((?:(?!\}\n|module \{\n).*\n)*+)\}\n", re.MULTILINE)
_LINE = re.compile(r'loc\("-":(\d+):')


def chunks_of(source: bytes) -> list[tuple[range, bytes]]:
    """The parts that --split-input-file compiles one by one, each with the numbers of its lines."""
    chunks, first = [], 1
    for chunk in _SPLIT.split(source):
        last = first + chunk.count(b"\n")
        chunks.append((range(first, last + 1), chunk))
        first = last
    return chunks


@dataclass
class Program:
    source: bytes
    line: int = 0  # that the error points at

    def __post_init__(self) -> None:
        self._module = ir.Module.parse(self.source)
        self.root: Operation = self._module.operation
        # The parser passes over a crash reproducer's pipeline, so that is carried along as text.
        found = _REPRODUCER.search(self.source, max(0, self.source.rfind(b"external_resources")))
        self.reproducer = found[0].decode() if found else ""

    def rewrite(self, text: str) -> None:
        self.source = text.encode()
        self.__post_init__()

    @cached_property
    def written(self) -> str:
        """The text that was parsed, for the edits that the bindings cannot make."""
        return self.source.decode()

    @cached_property
    def culprit(self) -> Operation | None:
        """The operation that the error points at."""
        for operation in contents(self.root) if self.line else ():
            found = _LINE.match(str(operation.location))
            if found and int(found[1]) == self.line and operation.name != "builtin.module":
                return operation
        return None

    @cached_property
    def spared(self) -> set[Operation]:
        """The culprit and what holds it. Without it, a like error would be some other operation's."""
        return set() if self.culprit is None else set(ancestors(self.culprit))

    @property
    def functions(self) -> list[Operation]:
        return [operation for operation in contents(self.root) if is_function(operation)]

    @property
    def size(self) -> tuple[int, int]:
        return count_operations(self.root), len(contents(self.root))

    def text(self, form: str) -> bytes:
        """Raises if what is printed would not parse."""
        if self.root.verify() is False:
            raise ValueError("the IR does not verify")
        text: str = self.root.get_asm(print_generic_op_form=form != CUSTOM, enable_debug_info=form == LOCATED)
        text = self._without_bare_module(text.rstrip() + "\n")
        try:
            ir.Module.parse(text)
        except Exception:
            if form != CUSTOM:
                raise
            return self.text(GENERIC)  # some operations print what they cannot parse
        return (text + self._trailer()).encode()

    def _without_bare_module(self, text: str) -> str:
        inside = operations_in(self._module.body)
        if not inside or inside[0].name == "builtin.module":
            return text
        return _BARE_MODULE.sub(lambda found: textwrap.dedent(found[1]), text, count=1)

    def _trailer(self) -> str:
        return f"\n{{-#\n  external_resources: {{\n    {self.reproducer}\n  }}\n#-}}\n" if self.reproducer else ""
