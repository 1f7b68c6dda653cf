"""The steps of a shell script, with untrusted text made inert in each."""

import base64
import codecs
import json
import re
import shlex
import zlib
from collections.abc import Sequence

from bot.model.files import Edit, File
from bot.report.issue import Issue

MAX_LINE = 110

_GZIP, _CHUNK = 31, 1 << 16

DIGEST = 16  # hex digits
MAX_POST = 4 * 65_536  # bytes in the longest text that GitHub takes

# A member is found by its digest, so that no name from an archive is ever a path.
_UNPACK = """\
import bz2, gzip, hashlib, io, lzma, pathlib, sys, tarfile, zipfile
def files(data, depth=6):
    yield data
    packed, inside = io.BytesIO(data), []
    if data[:4] == b"PK\\3\\4":
        inside = map((archive := zipfile.ZipFile(packed)).read, archive.infolist())
    elif data[257:262] == b"ustar":
        archive = tarfile.open(fileobj=packed)
        inside = (archive.extractfile(one).read() for one in archive if one.isfile())
    elif codec := {b"\\37\\213\\10": gzip, b"BZh": bz2, b"\\3757z": lzma}.get(data[:3]):
        inside = [codec.decompress(data)]
    for member in inside if depth else ():
        yield from files(member, depth - 1)
download, digest, name = sys.argv[1:]
for data in files(pathlib.Path(download).read_bytes()):
    if hashlib.sha256(data).hexdigest().startswith(digest):
        pathlib.Path(name).write_bytes(data)
        sys.exit()
sys.exit(f"the download no longer holds {name}")
"""
_EDIT = """\
import json, pathlib, re, sys
source, encoding, pattern, replacement, changes, name = sys.argv[1:]
text = pathlib.Path(source).read_bytes().decode(encoding, "replace")
lines = (re.sub(pattern, replacement, text) if pattern else text).split("\\n")
count, changed = json.loads(pathlib.Path(changes).read_text()) if changes else (len(lines), {})
lines = [changed[str(n)] if str(n) in changed else lines[n] for n in range(count)]
pathlib.Path(name).write_bytes("\\n".join(lines).encode())
"""
_QUOTE = """\
import hashlib, json, pathlib, re, sys
download, size, digest, name = sys.argv[1:]
found = json.loads(pathlib.Path(download).read_bytes())
for post in found if isinstance(found, list) else [found]:
    text = (post["body"] or "").replace("\\r\\n", "\\n").encode() + b"\\n"
    for line in re.finditer(b"(?m)^", text):
        if hashlib.sha256(data := text[line.start():][:int(size)]).hexdigest().startswith(digest):
            pathlib.Path(name).write_bytes(data)
            sys.exit()
sys.exit(f"the issue no longer holds {name}")
"""
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def word(text: str) -> str:
    """Text as one shell word. A terminal acts on a control character even in quotes, so those are spelled in octal."""
    if _is_plain(text):
        return shlex.quote(text)
    spelled = "".join(
        chr(byte) if bytes([byte]).isalnum() else f"\\{byte:03o}" for byte in text.encode(errors="replace")
    )
    return f"\"$(printf '{spelled}')\""


def command(argv: Sequence[str]) -> str:
    """A command line: on one line if it is short, else with a line for each flag."""
    words = list(map(word, argv))
    if sum(map(len, words)) + len(words) <= MAX_LINE:
        return " ".join(words)
    return words[0] + "".join(
        (" \\\n  " if raw.startswith("-") else " ") + quoted for raw, quoted in zip(argv[1:], words[1:], strict=True)
    )


def here_document(reader: str, text: str, then: str = "") -> str:
    """A command that reads this text. The delimiter is quoted so that nothing expands, and is not in the text."""
    end = "EOF"
    while end in text:
        end += "_" * len(end)
    return f"{reader} <<'{end}'{then}\n{text.removesuffix(chr(10))}\n{end}"


def writing_as_text(name: str, content: bytes) -> str | None:
    """A step that writes a file from plain text. None unless a page and a terminal both take it just as it is."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return None
    return here_document(f"cat > {word(name)}", text) if text and all(map(_is_plain, text.split("\n"))) else None


def writing_packed(name: str, content: bytes, limit: int) -> str | None:
    """A step that writes a file from gzip and base64. None past `limit` characters, seen without packing it all."""
    packer, packed = zlib.compressobj(wbits=_GZIP), b""
    for start in range(0, len(content), _CHUNK):
        if len(packed := packed + packer.compress(content[start : start + _CHUNK])) > limit:
            return None
    text = base64.encodebytes(packed + packer.flush()).decode()
    return here_document("base64 -d", text, then=f" | gzip -d > {word(name)}") if len(text) <= limit else None


def _is_plain(text: str) -> bool:
    # The bot finds its own hidden markers in a comment by this opening.
    return text.isprintable() and "<!--" not in text


def unpacked(download: str, file: File, name: str) -> str:
    """A step that takes a file out of a downloaded archive."""
    return _python(_UNPACK, download, file.digest[:DIGEST], name)


def edited(source: str, edit: Edit, changes: str, file: File, name: str) -> tuple[str, File | None]:
    """A step that repeats an edit, and the lines that differ beyond its pattern, which it reads from `changes`."""
    content = edit.source.content
    encoding = next((encoding for mark, encoding in _MARKS.items() if content.startswith(mark)), "utf-8-sig")
    text = content.decode(encoding, "replace")
    before = (re.sub(edit.pattern, edit.replacement, text) if edit.pattern else text).split("\n")
    after = file.content.decode(errors="replace").split("\n")
    changed = {number: line for number, line in enumerate(after) if before[number : number + 1] != [line]}
    lines = File(changes, json.dumps([len(after), changed]).encode()) if before != after else None
    return _python(_EDIT, source, encoding, edit.pattern, edit.replacement, changes if lines else "", name), lines


def quoted(issue: Issue, file: File, name: str) -> str:
    """A step that takes a file from the issue's own text. Empty where that does not have it line for line."""
    if len(file.content) > MAX_POST:
        return ""
    posts = [issue.body, *(comment.body for comment in issue.comments[:100])]
    holding = (b"\n" + file.content in f"\n{post}\n".replace("\r\n", "\n").encode(errors="replace") for post in posts)
    place = next((place for place, holds in enumerate(holding) if holds), None)
    if place is None or not issue.repository or issue.number is None:
        return ""
    path = f"/repos/{issue.repository}/issues/{issue.number}"
    if place > 0:
        path += "/comments?per_page=100"
    fetching = f'curl -fsSL -o {name}.json "${{GITHUB_API_URL:-https://api.github.com}}"{word(path)}'
    return f"{fetching}\n" + _python(_QUOTE, f"{name}.json", str(len(file.content)), file.digest[:DIGEST], name)


def _python(code: str, *arguments: str) -> str:
    return here_document(" ".join(("python3 -I -", *map(word, arguments))), code)
