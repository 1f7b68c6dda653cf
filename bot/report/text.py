"""Text as editors, terminals and chat programs leave it."""

import codecs
import re

_COLOUR = re.compile(r"(?:\x1b|␛|\ufffd|\\x1b|\\033|\^\[)\[[0-9;]{0,20}[mK]")
_LOOKALIKES = {
    **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad\0\x1a", ""),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\r\u2028\u2029\x85\x0b\x0c", "\n"),
    "\u2026": "...",
    "\u2192": "->",
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_LONG_DASH = re.compile(r"(?<!\S)-?[\u2013\u2014]-?(?=[a-z]+\b)")
_CI_PREFIX = re.compile(r"^(?:[^\t\n]{0,100}\t[^\t\n]{0,100}\t)?20\d\d-\d\d-\d\dT[\d:.]{8,20}Z ?|^E {3,12}(?=\S)", re.M)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the bytes start as one of them does. PowerShell's `>` writes UTF-16."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0:40:2], head[1:40:2]
    if len(head) >= 8 and not any(odd) and all(even):
        return "utf-16-le"
    return "utf-16-be" if len(head) >= 8 and not any(even) and all(odd) else None


def is_text(content: bytes) -> bool:
    return wide_encoding(content[:40]) is not None or b"\0" not in content[:4096]


def decode(content: bytes) -> str:
    if encoding := wide_encoding(content[:40]):
        return content.decode(encoding, errors="replace")
    try:
        # Not final, as the bytes may be the head of a longer file.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(content)
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def tidy(text: str) -> str:
    """Plain line ends, spaces, quotes and dashes, without colour codes or the prefixes that CI logs add."""
    text = _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], re.sub(r"\r{1,2}\n", "\n", text))
    text = _LONG_DASH.sub(lambda found: "-" if found.string.startswith("o ", found.end()) else "--", text)
    return _CI_PREFIX.sub("", _COLOUR.sub("", text))
