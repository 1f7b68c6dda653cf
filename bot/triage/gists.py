"""Which revision and which files of a gist a link means."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from bot.model.files import File
from bot.report.links import Link
from bot.report.snippets import starts_as_mlir
from bot.report.text import decode, is_text
from bot.triage.archives import NoFile, Why

_HEAD = 256 * 1024
_LOG_OR_SCRIPT = re.compile(r"\.(?:txt|log|sh)$")

# Each file's name, and a way to its content, which may take a download.
Contents = Mapping[str, Callable[[], bytes]]


def is_raw(link: Link) -> bool:
    return _after_the_id(link)[:1] == ["raw"]


def revision(link: Link) -> str:
    """Empty for the newest."""
    parts = _after_the_id(link)
    named = (parts[1:] if parts[:1] == ["archive"] else parts)[:1]
    found = re.fullmatch(r"([0-9a-f]{7,40})(?:\.zip|\.tar\.gz)?", "".join(named))
    return found[1] if found else ""


def linked_files(link: Link, contents: Contents) -> list[File]:
    """All of them, or the one that the link's anchor names with the logs and scripts beside it, and no other input."""
    linked = _anchored(link, contents)
    if linked is None:
        return [File(name, read()) for name, read in contents.items()]
    files = []
    for name, read in contents.items():
        if name == linked:
            files.append(File(name, read()))
        elif _LOG_OR_SCRIPT.search(name) and ".mlir" not in name:
            with suppress(NoFile):
                if is_text(content := read()) and not starts_as_mlir(decode(content[:_HEAD])):
                    files.append(File(name, content))
    return files


def _anchored(link: Link, contents: Contents) -> str | None:
    found = re.fullmatch(r"file[-_](.+?)(?:-L\d+(?:C\d+)?){0,2}", unquote(link.anchor))
    if not found:
        return None
    matching = [name for name in contents if _slug(name) == _slug(found[1])]
    if len(matching) != 1:
        raise NoFile(Why.UNCLEAR if matching else Why.DEAD)
    return matching[0]


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")


def _after_the_id(link: Link) -> list[str]:
    parts = urlsplit(link.url).path.split("/")
    return parts[parts.index(link.gist) + 1 :]
