"""Names the frames of our own crashes from the compiler's symbol table, so that no symbolizer is needed."""

import ctypes
import re
import struct
from array import array
from bisect import bisect_right
from pathlib import Path

from bot.compiler.files import write_atomically

# LLVM prints offsets only once a symbolizer has answered, so it is given one that knows nothing.
SILENT_SYMBOLIZER = "#!/bin/sh\nwhile read -r line; do printf '??\\n??:0:0\\n\\n'; done\n"

_BARE_FRAME = re.compile(r"^( *#\d+) 0x[0-9a-f]+ \((.*)\+0x([0-9a-f]+)\)$", re.MULTILINE)
_FUNCTION, _FILE, _LOCAL = 2, 4, 0
_FIELDS = 4  # address, size, and where in the library the name and the source file's name stand


def name_frames(log: str, library: Path, notes: Path) -> str:
    """The log with names in its stack frames, and offsets for addresses, which change with every run."""
    if not _BARE_FRAME.search(log):
        return log
    # One release has another library in each Python's wheel, and environments share their notes.
    index = notes / f"symbols-{library.stat().st_size}"
    if not index.exists() or not (length := index.stat().st_size) or length % (8 * _FIELDS):
        write_atomically(index, _index_of(library).tobytes())
    symbols = memoryview(index.read_bytes()).cast("Q")
    with library.open("rb") as file:

        def text_at(position: int) -> bytes:
            file.seek(position)
            return file.read(4096).partition(b"\0")[0]

        def named(frame: re.Match[str]) -> str:
            number, module, offset = frame[1], Path(frame[2]).name, int(frame[3], 16)
            # A return address points after its call, which may be a function's last instruction.
            row = bisect_right(symbols[::_FIELDS], offset - 1) - 1
            address, size, name, source = symbols[row * _FIELDS : (row + 1) * _FIELDS] if row >= 0 else (0, 0, 0, 0)
            if module != library.name or offset > address + size:
                return f"{number} {offset:#010x} ({module})"
            place = f" {text_at(source).decode()}:0:0" if source else ""
            return f"{number} {offset:#010x} {_demangled(text_at(name))[:1500]}{place}"

        return _BARE_FRAME.sub(named, log)


def _index_of(library: Path) -> "array[int]":
    from elftools.elf.elffile import ELFFile

    rows = []
    with library.open("rb") as file:
        elf = ELFFile(file)
        if table := elf.get_section_by_name(".symtab") or elf.get_section_by_name(".dynsym"):
            names, source = elf.get_section(table["sh_link"])["sh_offset"], 0
            # pyelftools takes a minute over these half a million symbols.
            for name, info, _, _, address, size in struct.iter_unpack("<IBBHQQ", table.data()):
                if info & 15 == _FILE:
                    source = names + name if name else 0
                elif info & 15 == _FUNCTION and size:
                    rows.append((address, size, names + name, source if info >> 4 == _LOCAL else 0))
    return array("Q", [field for row in sorted(rows) for field in row])


def _demangled(symbol: bytes) -> str:
    runtime = ctypes.CDLL("libstdc++.so.6")  # the compiler itself needs it, so it is there
    demangle = runtime["__cxa_demangle"]
    demangle.restype = ctypes.c_void_p
    result = demangle(symbol, None, None, ctypes.byref(ctypes.c_int())) if symbol.startswith(b"_Z") else None
    if result:
        symbol = ctypes.string_at(result)
        runtime.free(ctypes.c_void_p(result))
    return symbol.decode(errors="replace")
