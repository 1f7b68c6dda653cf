"""Makes untrusted text inert in a shell, also where a terminal reads it as typed."""

import base64
import shlex
import zlib
from collections.abc import Sequence

MAX_LINE = 110

_GZIP, _CHUNK = 31, 1 << 16


def word(text: str) -> str:
    """A terminal would act on a tab or a control character even between quotes, so those are spelled in octal."""
    if _is_plain(text):
        return shlex.quote(text)
    spelled = "".join(
        chr(byte) if bytes([byte]).isalnum() else f"\\{byte:03o}" for byte in text.encode(errors="replace")
    )
    return f"\"$(printf '{spelled}')\""


def command(argv: Sequence[str]) -> str:
    """On one line, or with a line for each flag."""
    words = list(map(word, argv))
    if sum(map(len, words)) + len(words) <= MAX_LINE:
        return " ".join(words)
    return words[0] + "".join(
        (" \\\n  " if raw.startswith("-") else " ") + quoted for raw, quoted in zip(argv[1:], words[1:], strict=True)
    )


def here_document(reader: str, text: str, then: str = "") -> str:
    """The quoted delimiter keeps the shell from expanding anything, and the text nowhere holds it."""
    end = "EOF"
    while end in text:
        end += "_" * len(end)
    return f"{reader} <<'{end}'{then}\n{text.removesuffix(chr(10))}\n{end}"


def writing_as_text(name: str, content: bytes) -> str | None:
    """None unless a page shows the content, and a terminal takes it, just as it is."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return None
    return here_document(f"cat > {word(name)}", text) if text and all(map(_is_plain, text.split("\n"))) else None


def writing_packed(name: str, content: bytes, limit: int) -> str | None:
    """None where it takes over `limit` characters, which is seen without packing all of a large file."""
    packer, packed = zlib.compressobj(wbits=_GZIP), b""
    for start in range(0, len(content), _CHUNK):
        if len(packed := packed + packer.compress(content[start : start + _CHUNK])) > limit:
            return None
    text = base64.encodebytes(packed + packer.flush()).decode()
    return here_document("base64 -d", text, then=f" | gzip -d > {word(name)}") if len(text) <= limit else None


def _is_plain(text: str) -> bool:
    # The bot finds its own hidden markers in a comment by this opening.
    return text.isprintable() and "<!--" not in text
