"""Where a link's files come from: the web, or a local folder."""

import io
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit

from bot.download import BadStatus, DownloadFailed, HostRefused, TooLarge, download
from bot.model.files import Download, File
from bot.report.links import Link
from bot.report.report import Report
from bot.report.snippets import starts_as_mlir
from bot.report.text import decode, is_text
from bot.secrets import file_without_secrets
from bot.settings import MB, Settings
from bot.triage.archives import Unpacker
from bot.triage.named_files import NamedFile, Use
from bot.triage.no_file import NoFile, OverLimit, Why

MAX_REDIRECTS = 5
MAX_GIST_DOWNLOADS = 20  # files that a gist's listing does not hold whole
DOWNLOAD_SECONDS = 120

LFS_POINTER = b"version https://git-lfs"
_GZIP_MAGIC = b"\x1f\x8b"
_ATTACHMENT_PATH = re.compile(r"(?:/[^/]+){0,2}/files/\d+/[^/]+")
_HEAD_BYTES = 256 * 1024
_LOG_OR_SCRIPT = re.compile(r"\.(?:txt|log|sh)$")

# Each file's name, and a way to its content, which may take a download.
_GistContents = Mapping[str, Callable[[], bytes]]


class LinkSource(Protocol):
    """Gives the files behind an issue's links."""

    def files(self, link: Link) -> list[File]:
        """The files that a link leads to, or NoFile with the reason."""

    def named(self, named: NamedFile, report: Report) -> File | None:
        """The file that the issue names by a path. Where there is none, None or NoFile with a reason."""


class Copies(Protocol):
    """The store of earlier downloads, by address."""

    def get(self, url: str) -> bytes | None: ...
    def put(self, url: str, content: bytes) -> None: ...


@dataclass(frozen=True)
class Folder:
    """Answers links from a local folder: a file by its last path segment, and a gist by its id."""

    path: Path
    settings: Settings

    def files(self, link: Link) -> list[File]:
        entries = {entry.name: entry for entry in self.path.iterdir()}
        entry = entries.get(link.gist) or entries.get(link.name) or entries.get(link.url.rpartition("/")[2])
        if entry is None:
            raise NoFile(Why.DEAD if _is_listed(link.url, self.settings) else Why.UNLISTED)
        paths = sorted(path for path in entry.iterdir() if path.is_file()) if entry.is_dir() else [entry]
        self._check_size(paths)
        if link.gist and entry.is_dir():
            return _linked_gist_files(link, {path.name: path.read_bytes for path in paths})
        return [File(path.name, path.read_bytes()) for path in paths]

    def named(self, named: NamedFile, report: Report) -> File | None:
        entry = next((entry for entry in self.path.iterdir() if entry.name == named.name), None)
        if entry is None or not entry.is_file() or named.use is Use.MENTION:
            return None
        self._check_size([entry])
        return File(entry.name, entry.read_bytes())

    def _check_size(self, paths: list[Path]) -> None:
        limit = self.settings.triage_unpacked_mb
        if sum(path.stat().st_size for path in paths) > limit * MB:
            raise OverLimit(f"the limit of {limit:g} MB of input")


@dataclass(frozen=True)
class Web:
    """Downloads from listed hosts only, and keeps a copy for when the link has died."""

    settings: Settings
    copies: Copies
    prefer_copies: bool = False

    def files(self, link: Link) -> list[File]:
        if not _is_listed(link.url, self.settings):
            raise NoFile(Why.UNLISTED)
        if link.gist and not _is_raw_gist(link):
            return self._gist(link)
        # An attachment never changes, so its copy is as good as a download.
        is_attachment = _ATTACHMENT_PATH.fullmatch(urlsplit(link.url).path) is not None
        url = _raw(link.url)
        content = self._content(url, unchanging=is_attachment)
        if content.startswith(LFS_POINTER) and (stored := _in_lfs(url)):
            content = self._content(stored)
        return [File(link.name, content)]

    def named(self, named: NamedFile, report: Report) -> File | None:
        return None

    def _gist(self, link: Link) -> list[File]:
        """A gist's linked files, from GitHub or else from the copy."""
        revision = _gist_revision(link)
        listing = f"{self._gist_api}{link.gist}/{revision}".rstrip("/")
        archive = _gist_archive(link)
        # One copy serves for both, so that it is always the one last seen.
        copy = self.copies.get(listing)
        if copy is not None and (self.prefer_copies or revision):
            with suppress(NoFile):
                return _linked_gist_files(link, self._gist_contents(copy))
        try:
            content, contents = self._fetch_gist(listing, archive if link.host == "gist.github.com" else None)
        except NoFile as missing:
            if copy is None or missing.why not in (Why.DEAD, Why.FOR_NOW):
                raise
            return _linked_gist_files(link, self._gist_contents(copy))
        self._keep(listing, content)
        return _linked_gist_files(link, contents)

    def _fetch_gist(self, listing: str, archive: str | None) -> tuple[bytes, _GistContents]:
        """Download a gist's listing, or failing that its archive, which is not among the API's 60 calls an hour."""
        try:
            content = self._download(listing)
            return content, self._gist_contents(content)
        except NoFile as no_listing:
            if no_listing.why is Why.DEAD or not archive:
                raise
            try:
                content = self._download(archive)
                return content, self._gist_contents(content)
            except NoFile as no_archive:
                if no_archive.why is Why.TOO_LARGE:
                    raise
                raise no_listing from None

    def _gist_contents(self, content: bytes) -> _GistContents:
        """The files in a gist's archive or listing."""
        if content.startswith(_GZIP_MAGIC):
            members = Unpacker(self.settings.triage_unpacked_mb).members(File("gist", content))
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
                contents[name] = partial(self._content, rest[name], unchanging=True)
            else:
                contents[name] = partial(bytes, held)
        return contents

    def _content(self, url: str, unchanging: bool = False) -> bytes:
        """What an address holds: a download, or the copy if that is preferred or the download fails."""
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
            raise OverLimit(f"the download limit of {limit:g} MB") from None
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
    if link.gist and not _is_raw_gist(link):
        return Download(_gist_archive(link), is_packed=True)
    return Download(_in_lfs(_raw(link.url)) or _raw(link.url), is_packed)


def _gist_archive(link: Link) -> str:
    return f"https://codeload.github.com/gist/{link.gist}/tar.gz/{_gist_revision(link) or 'HEAD'}"


def _is_listed(url: str, settings: Settings) -> bool:
    """Whether TRIAGE_DOWNLOAD_HOSTS allows an address. All but loopback must be HTTPS on the usual port."""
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
    """For a raw file's address, the one that leads to its content in Git LFS, and not to a pointer. Else None."""
    parts = urlsplit(url)
    if parts.hostname != "raw.githubusercontent.com":
        return None
    owner, repository, rest = _split_path(parts.path, 3)
    return f"https://github.com/{owner}/{repository}/raw/{rest}"


def _raw(url: str) -> str:
    """The address of a repository file's content, given that of its page."""
    parts = urlsplit(url)
    owner, repository, kind, rest = _split_path(parts.path, 4)
    if parts.hostname == "github.com" and kind == "blob":
        return f"https://raw.githubusercontent.com/{owner}/{repository}/{rest}"
    return url.partition("#")[0]


def _split_path(path: str, count: int) -> list[str]:
    """Exactly `count` parts of a path. The last holds all that remains, and those that are missing are empty."""
    parts = path[1:].split("/", count - 1)
    while len(parts) < count:
        parts.append("")
    return parts


def _is_raw_gist(link: Link) -> bool:
    return _after_the_id(link)[:1] == ["raw"]


def _gist_revision(link: Link) -> str:
    """The revision that a link to a gist names, or an empty string for the newest."""
    parts = _after_the_id(link)
    if parts[:1] == ["archive"]:
        parts = parts[1:]
    found = re.fullmatch(r"([0-9a-f]{7,40})(?:\.zip|\.tar\.gz)?", parts[0]) if parts else None
    return found[1] if found else ""


def _linked_gist_files(link: Link, contents: _GistContents) -> list[File]:
    """All of a gist's files, or the one that the link's anchor names with the logs and scripts beside it."""
    linked = _anchored(link, contents)
    if linked is None:
        return [File(name, read()) for name, read in contents.items()]
    files = []
    for name, read in contents.items():
        if name == linked:
            files.append(File(name, read()))
        elif _LOG_OR_SCRIPT.search(name) and ".mlir" not in name:
            with suppress(NoFile):
                if is_text(content := read()) and not starts_as_mlir(decode(content[:_HEAD_BYTES])):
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
