"""Makes up data for constants whose weights an input leaves out."""

import math
import re

from bot.model.files import Edit, File
from bot.settings import MB

MAX_FILLED_BYTES = 4 * MB

_RESOURCE = re.compile(rb"dense_resource<([\w.$-]+)> : tensor<((?:\d+x)*)(?:bf|f|[su]?i)(\d+)>")
_RESOURCES = b"\n{-#\n  dialect_resources: {\n    builtin: {\n      %s\n    }\n  }\n#-}\n"


def with_weights_filled(input: File) -> File | None:
    """The input with data for the small constants that were printed without it, which the zero-fill flag misses.

    None if there are none.
    """
    blobs: list[bytes] = []
    room = MAX_FILLED_BYTES

    def filled(found: re.Match[bytes]) -> bytes:
        nonlocal room
        size = math.prod(map(int, found[2].split(b"x")[:-1])) * math.ceil(int(found[3]) / 8)
        if found[1] in supplied:
            return found[0]
        if size > room:
            return found[0].replace(found[1], b"__elided__", 1)
        room -= size
        # The first four bytes give the alignment. Ones and zeros in turn keep the constant from being a splat.
        blobs.append(b'filled_%d: "0x40000000%s"' % (len(blobs), (b"01" + b"00" * size)[: 2 * size]))
        return found[0].replace(found[1], b"filled_%d" % (len(blobs) - 1), 1)

    if input.is_bytecode:
        return None
    supplied = set(re.findall(rb'(?<![\w.$-])([\w.$-]+): "0x', input.trailer(b"dialect_resources")))
    content = _RESOURCE.sub(filled, input.content)
    if blobs:
        content += _RESOURCES % b",\n      ".join(blobs)
    return File(input.name, content, Edit(input)) if content != input.content else None
