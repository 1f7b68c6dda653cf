"""Which words are public: those that the compiler itself holds, and ONNX's names for attributes."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from bot.builds.compiler import Compiler

MAX_LOOKUPS = 2000  # each searches tens of MB; past the limit, every word counts as private
MAX_LENGTH = 200
SHORT = 5


@dataclass
class Vocabulary:
    """The strings in a compiler's library. A word that is among them tells nothing, and the compiler may act on it."""

    compiler: Compiler
    _known: dict[str, bool] = field(default_factory=dict)

    def __contains__(self, word: str) -> bool:
        if word not in self._known and len(self._known) < MAX_LOOKUPS and len(word) <= MAX_LENGTH:
            # A linker may keep a string only as the end of a longer one, but a short word ends many by chance.
            start = "\0" if len(word) <= SHORT else ""
            self._known[word] = f"{start}{word}\0".encode() in self._constants
        return self._known.get(word, False)

    @cached_property
    def _constants(self) -> bytes:
        with self.compiler.held(), self.compiler.layout.library.open("rb") as file, suppress(ELFError):
            if section := ELFFile(file).get_section_by_name(".rodata"):
                return bytes(section.data())
        return b""

    def has_all(self, text: str, separators: str) -> bool:
        """Whether it has the text, or each of the words between these separators."""
        return text in self or all(word in self for word in re.split(f"[{re.escape(separators)}]", text))

    def has_attribute(self, name: str) -> bool:
        """Whether an attribute's name is a public one. The compiler has none of an ONNX operator that it lacks."""
        if name.startswith("torch.onnx.") and name.removeprefix("torch.onnx.") in _onnx_attributes():
            return True
        dialect, dot, _ = name.partition(".")
        return self.has_all(name, ".") and (not dot or f"\0{dialect}.".encode() in self._constants)


@cache
def _onnx_attributes() -> frozenset[str]:
    from onnx.defs import get_all_schemas_with_history  # slow to import

    return frozenset(name for schema in get_all_schemas_with_history() for name in schema.attributes)
