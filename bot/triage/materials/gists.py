"""Reads a gist, through the API or from its archive, and picks the files that a link means."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import unquote, urlsplit

from bot.model.files import File
from bot.model.reproducer import HEAD
from bot.report.formats import TEXTS
from bot.report.links import Link
from bot.report.snippets import starts_as_mlir
from bot.report.text import decode, is_text
from bot.triage.materials.archives import Unpacker
from bot.triage.materials.downloader import COPY_SERVES, Downloader, gist_api
from bot.triage.materials.no_file import NoFile, OverLimit, Why

MAX_GIST_DOWNLOADS = 20  # files that a gist's listing does not hold whole

_GZIP_MAGIC = b"\x1f\x8b"

# Each file's name, and a way to its content, which may take a download.
_GistContents = Mapping[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Gists:
    """Gives the files behind links to gists."""

    downloader: Downloader

    def files(self, link: Link) -> list[File]:
        """A gist's linked files, from GitHub or else from the copy."""
        revision = _revision(link)
        listing = f"{gist_api(self.downloader.settings)}{link.gist}/{revision}".rstrip("/")
        archive = gist_archive(link)
        # One copy serves for both, so that it is always the one last seen.
        copy = self.downloader.copies.get(listing)
        if copy is not None and (self.downloader.prefer_copies or revision):
            with suppress(NoFile):
                return linked_gist_files(link, self._contents(copy))
        try:
            content, contents = self._fetch(listing, archive if link.host == "gist.github.com" else None)
        except NoFile as missing:
            if copy is None or missing.why not in COPY_SERVES:
                raise
            return linked_gist_files(link, self._contents(copy))
        self.downloader.keep(listing, content)
        return linked_gist_files(link, contents)

    def _fetch(self, listing: str, archive: str | None) -> tuple[bytes, _GistContents]:
        """Download a gist's listing, or failing that its archive, which is not among the API's 60 calls an hour."""
        try:
            content = self.downloader.download(listing)
            return content, self._contents(content)
        except NoFile as no_listing:
            if no_listing.why is Why.DEAD or not archive:
                raise
            try:
                content = self.downloader.download(archive)
                return content, self._contents(content)
            except NoFile as no_archive:
                if no_archive.why is Why.TOO_LARGE:
                    raise
                raise no_listing from None

    def _contents(self, content: bytes) -> _GistContents:
        """The files in a gist's archive or listing."""
        if content.startswith(_GZIP_MAGIC):
            members = Unpacker(self.downloader.settings.triage_unpacked_mb).members(File("gist", content))
            return {file.name: partial(bytes, file.content) for file in members}
        try:
            listing = json.loads(content)
            whole = {name: _held_whole(file) for name, file in listing["files"].items()}
            rest = {name: str(listing["files"][name]["raw_url"]) for name in whole if whole[name] is None}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise NoFile(Why.FOR_NOW) from None
        if listing.get("truncated") or len(rest) > MAX_GIST_DOWNLOADS:
            limit = f"the limit of a gist's listing: 300 files, {MAX_GIST_DOWNLOADS} of them large"
            raise OverLimit(limit, Why.TOO_MANY)
        contents: dict[str, Callable[[], bytes]] = {}
        for name, held in whole.items():
            if held is None:  # its address names the content by its hash, and so never changes
                contents[name] = partial(self.downloader.content, rest[name], unchanging=True)
            else:
                contents[name] = partial(bytes, held)
        return contents


def gist_archive(link: Link) -> str:
    return f"https://codeload.github.com/gist/{link.gist}/tar.gz/{_revision(link) or 'HEAD'}"


def _held_whole(file: dict[str, Any]) -> bytes | None:
    """A file's content, unless the gist's listing has cut it short or could not hold its bytes as text."""
    content: bytes = (file.get("content") or "").encode(errors="replace")
    return None if file.get("truncated") or file.get("size", len(content)) != len(content) else content


def is_a_gists_page(link: Link) -> bool:
    """Whether a link leads to a gist, and not to the raw content of one of its files."""
    return bool(link.gist) and _after_the_id(link)[:1] != ["raw"]


def _revision(link: Link) -> str:
    """The revision that a link to a gist names, or an empty string for the newest."""
    parts = _after_the_id(link)
    if parts[:1] == ["archive"]:
        parts = parts[1:]
    found = re.fullmatch(r"([0-9a-f]{7,40})(?:\.zip|\.tar\.gz)?", parts[0]) if parts else None
    return found[1] if found else ""


def linked_gist_files(link: Link, contents: _GistContents) -> list[File]:
    """All of a gist's files, or the one that the link's anchor names with the logs and scripts beside it."""
    linked = _anchored(link, contents)
    if linked is None:
        return [File(name, read()) for name, read in contents.items()]
    files = []
    for name, read in contents.items():
        if name == linked:
            files.append(File(name, read()))
        elif name.endswith((*TEXTS, ".sh")) and ".mlir" not in name:
            with suppress(NoFile):
                if is_text(content := read()) and not starts_as_mlir(decode(content[:HEAD])):
                    files.append(File(name, content))
    return files


def _anchored(link: Link, contents: _GistContents) -> str | None:
    """The name of the file that a link's `#file-...` anchor means, or None if it has no such anchor."""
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
