"""Where a link's files come from: the web, or a local folder."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

from bot.download import BadStatus, DownloadFailed, HostRefused, TooLarge, download
from bot.model.files import Download, File
from bot.report.links import Link
from bot.secrets import file_without_secrets
from bot.settings import MB, Settings
from bot.triage import gists
from bot.triage.archives import NoFile, Unpacker, Why

MAX_REDIRECTS = 5
MAX_GIST_DOWNLOADS = 20  # files that a gist's listing does not hold whole
DOWNLOAD_SECONDS = 120

_LFS_POINTER = b"version https://git-lfs"


class LinkSource(Protocol):
    def files(self, link: Link) -> list[File]:
        """Raises NoFile."""


class Copies(Protocol):
    def get(self, url: str) -> bytes | None: ...
    def put(self, url: str, content: bytes) -> None: ...


@dataclass(frozen=True)
class Folder:
    """Answers a link by its last path segment, and a gist by its id."""

    path: Path
    settings: Settings

    def files(self, link: Link) -> list[File]:
        entries = {entry.name: entry for entry in self.path.iterdir()}
        entry = entries.get(link.gist) or entries.get(link.name) or entries.get(link.url.rpartition("/")[2])
        if entry is None:
            raise NoFile(Why.DEAD if _is_listed(link.url, self.settings) else Why.UNLISTED)
        paths = sorted(path for path in entry.iterdir() if path.is_file()) if entry.is_dir() else [entry]
        limit = self.settings.triage_unpacked_mb
        if sum(path.stat().st_size for path in paths) > limit * MB:
            raise NoFile(Why.TOO_LARGE, f"the limit of {limit:g} MB of input")
        if link.gist and entry.is_dir():
            return gists.linked_files(link, {path.name: path.read_bytes for path in paths})
        return [File(path.name, path.read_bytes()) for path in paths]


@dataclass(frozen=True)
class Web:
    """Downloads from listed hosts only, and keeps a copy for when the link has died."""

    settings: Settings
    copies: Copies
    prefer_copies: bool = False

    def files(self, link: Link) -> list[File]:
        if not _is_listed(link.url, self.settings):
            raise NoFile(Why.UNLISTED)
        if link.gist and not gists.is_raw(link):
            return self._gist(link)
        # An attachment never changes, so its copy is as good as a download.
        is_attachment = re.fullmatch(r"(?:/[^/]+){0,2}/files/\d+/[^/]+", urlsplit(link.url).path) is not None
        content = self._content(url := _raw(link.url), unchanging=is_attachment)
        if content.startswith(_LFS_POINTER) and (stored := _in_lfs(url)):
            content = self._content(stored)
        return [File(link.name, content)]

    def _gist(self, link: Link) -> list[File]:
        """Without a token the API allows 60 calls an hour. The gist's archive is not counted among them."""
        revision = gists.revision(link)
        listing = f"{self._gist_api}{link.gist}/{revision}".rstrip("/")
        archive = _gist_archive(link)
        # One copy serves for both, so that it is always the one last seen.
        copy = self.copies.get(listing)
        if copy is not None and (self.prefer_copies or revision):
            with suppress(NoFile):
                return gists.linked_files(link, self._gist_contents(copy))
        try:
            content, contents = self._fetch_gist(listing, archive if link.host == "gist.github.com" else None)
        except NoFile as missing:
            if copy is None or missing.why not in (Why.DEAD, Why.FOR_NOW):
                raise
            return gists.linked_files(link, self._gist_contents(copy))
        self._keep(listing, content)
        return gists.linked_files(link, contents)

    def _fetch_gist(self, listing: str, archive: str | None) -> tuple[bytes, gists.Contents]:
        try:
            return (content := self._download(listing)), self._gist_contents(content)
        except NoFile as unlisted:
            if unlisted.why is Why.DEAD or not archive:
                raise
            try:
                return (content := self._download(archive)), self._gist_contents(content)
            except NoFile as unpacked:
                raise unpacked if unpacked.why is Why.TOO_LARGE else unlisted from None

    def _gist_contents(self, content: bytes) -> gists.Contents:
        if content.startswith(b"\x1f\x8b"):
            members = Unpacker(self.settings.triage_unpacked_mb).members(File("gist", content))
            return {file.name: partial(bytes, file.content) for file in members}
        try:
            listing = json.loads(content)
            whole = {name: _held_whole(file) for name, file in listing["files"].items()}
            rest = {name: str(listing["files"][name]["raw_url"]) for name in whole if whole[name] is None}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise NoFile(Why.FOR_NOW) from None
        if listing.get("truncated") or len(rest) > MAX_GIST_DOWNLOADS:
            raise NoFile(Why.TOO_LARGE, f"the limit of a gist's listing: 300 files, {MAX_GIST_DOWNLOADS} of them large")
        # Such an address names the content by its hash.
        return {
            name: partial(self._content, rest[name], unchanging=True) if held is None else partial(bytes, held)
            for name, held in whole.items()
        }

    def _content(self, url: str, unchanging: bool = False) -> bytes:
        if (self.prefer_copies or unchanging) and (copy := self.copies.get(url)) is not None:
            return copy
        try:
            content = self._download(url)
        except NoFile as missing:
            copy = self.copies.get(url) if missing.why in (Why.DEAD, Why.FOR_NOW) else None
            if copy is None:
                raise
            return copy
        self._keep(url, content)
        return content

    def _keep(self, url: str, content: bytes) -> None:
        """Store a copy without its secrets. Those in an archive cannot be blanked, so such an archive gets no copy."""
        file = File("download", content)
        try:
            members = Unpacker(self.settings.triage_unpacked_mb).unpack(file)
        except NoFile:
            return
        if members == [file]:
            self.copies.put(url, file_without_secrets(content))
        elif all(file_without_secrets(member.content) == member.content for member in members):
            self.copies.put(url, content)

    def _download(self, url: str) -> bytes:
        content, limit = io.BytesIO(), self.settings.triage_download_mb
        try:
            download(
                url,
                content.write,
                max_bytes=limit * MB,
                seconds=DOWNLOAD_SECONDS,
                is_allowed=self._is_allowed,
                max_redirects=MAX_REDIRECTS,
            )
        except HostRefused:
            raise NoFile(Why.UNLISTED) from None
        except TooLarge:
            raise NoFile(Why.TOO_LARGE, f"the download limit of {limit:g} MB") from None
        except BadStatus as answer:
            may_pass = answer.status in (403, 429) or answer.status >= 500
            raise NoFile(Why.FOR_NOW if may_pass else Why.DEAD) from None
        except DownloadFailed:
            raise NoFile(Why.FOR_NOW) from None
        return content.getvalue()

    def _is_allowed(self, url: str) -> bool:
        return url.startswith(self._gist_api) or _is_listed(url, self.settings)

    @property
    def _gist_api(self) -> str:
        return f"{self.settings.github_api_url.rstrip('/')}/gists/"


def origin_of(link: Link, is_packed: bool) -> Download:
    """Where anyone can download what a link leads to."""
    if link.gist and not gists.is_raw(link):
        return Download(_gist_archive(link), is_packed=True)
    return Download(_in_lfs(_raw(link.url)) or _raw(link.url), is_packed)


def _gist_archive(link: Link) -> str:
    return f"https://codeload.github.com/gist/{link.gist}/tar.gz/{gists.revision(link) or 'HEAD'}"


def _is_listed(url: str, settings: Settings) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    # URL parsers disagree on where the host is when there is a backslash or a user name.
    if "\\" in url or "@" in parts.netloc or parts.hostname not in settings.triage_download_hosts:
        return False
    return parts.hostname in ("127.0.0.1", "localhost") or (parts.scheme == "https" and port in (None, 443))


def _held_whole(file: dict[str, Any]) -> bytes | None:
    """A file's content, unless the gist's listing has cut it short or could not hold its bytes as text."""
    content: bytes = (file.get("content") or "").encode(errors="replace")
    return None if file.get("truncated") or file.get("size", len(content)) != len(content) else content


def _in_lfs(url: str) -> str | None:
    """The host of raw files gives only a pointer to Git LFS. GitHub's own address for them leads to the content."""
    parts = urlsplit(url)
    owner, repository, rest = (*parts.path[1:].split("/", 2), "", "")[:3]
    is_raw = parts.hostname == "raw.githubusercontent.com"
    return f"https://github.com/{owner}/{repository}/raw/{rest}" if is_raw else None


def _raw(url: str) -> str:
    """The address of a repository file's content, given that of its page."""
    parts = urlsplit(url)
    owner, repository, kind, rest = (*parts.path[1:].split("/", 3), "", "", "")[:4]
    if parts.hostname == "github.com" and kind == "blob":
        return f"https://raw.githubusercontent.com/{owner}/{repository}/{rest}"
    return url.partition("#")[0]
