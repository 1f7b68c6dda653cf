"""How a file came to be, for whoever has to make it again without the bot."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.compiler.files import File


@dataclass(frozen=True)
class Download:
    url: str
    is_packed: bool = False  # the address gives an archive, which has the file somewhere inside


@dataclass(frozen=True)
class Output:
    """What a tool of some build wrote for another file."""

    source: "File"
    build: str  # its version
    tool: str
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Edit:
    """Another file, as UTF-8, with a pattern replaced throughout. Single lines may differ besides."""

    source: "File"
    pattern: str = ""
    replacement: str = ""


Origin = Download | Output | Edit
