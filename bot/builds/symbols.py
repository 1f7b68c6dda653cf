"""Names the frames of our own crashes from the compiler's symbol table, so that no symbolizer is needed.

It imports nothing of ours: for a stranger's library it runs in the sandbox, as `symbols.py LIBRARY LOG NAMED`.
"""

import ctypes
import re
import struct
import sys
from array import array
from bisect import bisect_right
from pathlib import Path

# LLVM prints offsets only once a symbolizer has answered, so it is given one that knows nothing.
SILENT_SYMBOLIZER = "#!/bin/sh\nwhile read -r line; do printf '??\\n??:0:0\\n\\n'; done\n"

_BARE_FRAME = re.compile(r"^( *#\d+) 0x[0-9a-f]+ \((.*)\+0x([0-9a-f]+)\)$", re.MULTILINE)
_FUNCTION, _FILE = 2, 4  # ELF's types of symbol
_LOCAL = 0  # and one of its bindings
_FIELDS = 4  # address, size, and where in the library the name and the source file's name stand


def has_bare_frames(log: str) -> bool:
    """Whether the log has stack frames that give only an offset."""
    return _BARE_FRAME.search(log) is not None


def is_index(content: bytes) -> bool:
    """Whether stored bytes can be what `index_of` gave."""
    return bool(content) and not len(content) % (8 * _FIELDS)


def name_frames(log: str, library: Path, index: bytes) -> str:
    """The log with names in its stack frames, and offsets for addresses, which change with every run."""
    symbols = memoryview(index).cast("Q")
    with library.open("rb") as file:

        def text_at(position: int) -> bytes:
            file.seek(position)
            return file.read(4096).partition(b"\0")[0]

        def named(frame: re.Match[str]) -> str:
            number, module, offset = frame[1], Path(frame[2]).name, int(frame[3], 16)
            # A return address points after its call, which may be a function's last instruction.
            row = bisect_right(symbols[::_FIELDS], offset - 1) - 1
            address, size, name, source = symbols[row * _FIELDS : (row + 1) * _FIELDS] if row >= 0 else (0, 0, 0, 0)
            if module.partition(".so")[0] != library.name.partition(".so")[0] or offset > address + size:
                return f"{number} {offset:#010x} ({module})"
            place = f" {text_at(source).decode()}:0:0" if source else ""
            return f"{number} {offset:#010x} {_demangled(text_at(name))[:1500]}{place}"

        return _BARE_FRAME.sub(named, log)


def index_of(library: Path) -> bytes:
    """The library's functions in order of address, as rows of 64-bit fields."""
    from elftools.elf.elffile import ELFFile

    rows = []
    with library.open("rb") as file:
        elf = ELFFile(file)
        if table := elf.get_section_by_name(".symtab") or elf.get_section_by_name(".dynsym"):
            names, source = elf.get_section(table["sh_link"])["sh_offset"], 0
            # pyelftools takes a minute over these half a million symbols.
            for name, info, _, _, address, size in struct.iter_unpack("<IBBHQQ", table.data()):
                binding, kind = divmod(info, 16)
                if kind == _FILE:
                    source = names + name if name else 0
                elif kind == _FUNCTION and size:
                    rows.append((address, size, names + name, source if binding == _LOCAL else 0))
    return array("Q", [field for row in sorted(rows) for field in row]).tobytes()


def _demangled(symbol: bytes) -> str:
    runtime = ctypes.CDLL("libstdc++.so.6")  # the compiler itself needs it, so it is there
    demangle = runtime["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    result = demangle(symbol, None, None, ctypes.byref(ctypes.c_int())) if symbol.startswith(b"_Z") else None
    if result:
        symbol = ctypes.string_at(result)
        runtime.free(ctypes.c_void_p(result))
    return symbol.decode(errors="replace")


if __name__ == "__main__":
    _library, _log, _named = map(Path, sys.argv[1:])
    _named.write_bytes(name_frames(_log.read_bytes().decode(), _library, index_of(_library)).encode())
