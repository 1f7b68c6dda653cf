"""Which back ends a compile needs. A developer's build has only those that it was configured with."""

import re
from collections.abc import Collection, Sequence

from bot.compiler.files import File
from bot.compiler.flags import split_flag
from bot.compiler.translation import BACKENDS, DEVICE, LOCAL_BACKENDS
from bot.diagnosis.backends import backend_named

_IN_IR = re.compile(rb'#hal\.executable\.target<"([\w-]{1,40})"')


def unbuilt_backends(built: Collection[str] | None, flags: Sequence[str], input: File) -> list[str]:
    """Those that the flags or the IR name, and that the build lacks. `built` is None for one that has them all."""
    if built is None:
        return []
    selecting = (value or "" for name, value in map(split_flag, flags) if name in (BACKENDS, DEVICE, LOCAL_BACKENDS))
    names = [name for value in selecting for name in value.split(",")]
    names += [name.decode() for name in _IN_IR.findall(input.content)]
    return sorted({backend for name in names if name not in built and (backend := backend_named(name))} - set(built))
