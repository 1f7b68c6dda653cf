"""Reads NumPy's array files. Only the header is interpreted, so nothing is ever unpickled."""

import io
import math
import tokenize

from bot.diagnosis.tensor import MAX_RESULTS, Tensor

MAGIC = b"\x93NUMPY"

_KINDS = {"f": "f", "i": "i", "u": "ui", "c": "cf"}


def read_npy(content: bytes) -> list[Tensor] | None:
    """Its arrays, of which IREE's tools put several in one file. None if it is damaged or holds other than numbers."""
    import numpy as np  # slow to import, and most issues need none

    stream, tensors = io.BytesIO(content), list[Tensor]()
    try:
        while stream.tell() < len(content) and len(tensors) < MAX_RESULTS:
            is_first = np.lib.format.read_magic(stream) == (1, 0)
            read = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
            shape, is_fortran, dtype = read(stream)
            # A type that NumPy lacks, such as bf16, is saved as plain bytes.
            if dtype.kind not in "fiucbV" or dtype.names or dtype.subdtype or min(shape, default=0) < 0:
                return None
            array = np.frombuffer(stream.read(math.prod(shape) * dtype.itemsize), dtype)
            array = array.reshape(shape, order="F" if is_fortran else "C").astype(dtype.newbyteorder("<"))
            name = f"{_KINDS[dtype.kind]}{8 * dtype.itemsize}" if dtype.kind in _KINDS else "i1" * (dtype.kind == "b")
            tensors.append(Tensor(tuple(shape), name, data=array.tobytes()))
    except (ValueError, TypeError, OverflowError, SyntaxError, MemoryError, RecursionError, tokenize.TokenError):
        return None
    return tensors or None
