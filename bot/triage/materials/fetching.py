"""Where the files that an issue links to or names come from: the web, or a local folder."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from bot.model.files import Download, File
from bot.note import note
from bot.report.formats import LFS_POINTER, format_of
from bot.report.links import Link
from bot.report.model_hosts import on_the_hub, public_address
from bot.report.prose import base_name
from bot.report.report import Report
from bot.settings import MB, Settings
from bot.triage.materials.archives import Stub
from bot.triage.materials.downloader import Copies, Downloader, Oversized, is_listed
from bot.triage.materials.gists import Gists, gist_archive, is_a_gists_page, linked_gist_files
from bot.triage.materials.hub_folders import file_meant
from bot.triage.materials.large_files import LargeFiles
from bot.triage.materials.named_files import NamedFile, Use
from bot.triage.materials.no_file import NoFile, OverLimit, Why
from bot.triage.materials.repository_files import from_a_repository

_SIGNED = re.compile(r"[?&](?:sig|(?:x-goog-)?signature)=", re.IGNORECASE)
_ATTACHMENT_PATH = re.compile(r"(?:/[^/]+){0,2}/files/\d+/[^/]+")


class LinkSource(Protocol):
    """Gives the files behind an issue's links."""

    def files(self, link: Link) -> list[File]:
        """The files that a link leads to, or NoFile with the reason."""

    def named(self, named: NamedFile, report: Report) -> File | None:
        """The file that the issue names by a path. Where there is none, None or NoFile with a reason."""


@dataclass(frozen=True)
class Folder:
    """Answers links from a local folder: a file by its last path segment, and a gist by its id."""

    path: Path
    settings: Settings

    def files(self, link: Link) -> list[File]:
        entries = {entry.name: entry for entry in self.path.iterdir()}
        entry = entries.get(link.gist) or entries.get(link.name) or entries.get(link.url.rpartition("/")[2])
        if entry is None and link.is_a_folder:
            raise NoFile(Why.FOLDER)
        if entry is None:
            raise NoFile(Why.DEAD if is_listed(_address_of(link), self.settings) else Why.UNLISTED)
        paths = sorted(path for path in entry.iterdir() if path.is_file()) if entry.is_dir() else [entry]
        self._check_size(paths)
        if link.gist and entry.is_dir():
            return linked_gist_files(link, {path.name: path.read_bytes for path in paths})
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


class Web:
    """Downloads what links lead to, and takes what paths name from a repository."""

    def __init__(
        self, settings: Settings, copies: Copies, prefer_copies: bool = False, large_files: LargeFiles | None = None
    ) -> None:
        self._settings = settings
        self._downloader = Downloader(settings, copies, prefer_copies)
        self._large_files = large_files or LargeFiles()

    def files(self, link: Link) -> list[File]:
        if not is_listed(public_address(link.url) or link.url, self._settings):
            raise NoFile(Why.UNLISTED)
        if is_a_gists_page(link):
            return Gists(self._downloader).files(link)
        if not link.is_a_folder:
            return [self._file(link, link.name, _address_of(link))]
        if folder := on_the_hub(link.url):
            url = file_meant(link, folder, self._downloader)
            return [replace(self._file(link, base_name(unquote(url)), url), origin=Download(url))]
        raise NoFile(Why.FOLDER)

    def named(self, named: NamedFile, report: Report) -> File | None:
        if named.use is Use.SCRIPT:
            return None  # a repository's scripts need the rest of it
        file = from_a_repository(named, report, self._settings, self._downloader.copies)
        if file and file.content.startswith(LFS_POINTER) and file.version.url:
            return replace(file, content=self._downloader.content(file.version.url, unchanging=True))
        return file

    def _file(self, link: Link, name: str, url: str) -> File:
        """One download. Of a model in another format that is too large, the start is enough."""
        room = self._large_files.room_for(link, self._settings.triage_unpacked_mb)
        # An attachment never changes, so its copy is as good as a download.
        is_attachment = _ATTACHMENT_PATH.fullmatch(urlsplit(link.url).path) is not None and not public_address(url)
        try:
            content = self._downloader.content(url, is_attachment, room)
            if content.startswith(LFS_POINTER) and (stored := _in_lfs(url)):
                content = self._downloader.content(stored, large_mb=room)
        except Oversized as oversized:
            format = format_of(oversized.start)
            if format and name not in link.wanted:
                return Stub(name, oversized.start)
            raise self._with_the_way_out(oversized, link) from None
        except NoFile as missing:
            if missing.why is Why.PRIVATE and _SIGNED.search(link.url):
                raise NoFile(Why.PRIVATE, note("it is not public, and the bot uses no link's access token")) from None
            raise
        if len(content) > self._settings.triage_download_mb * MB:
            self._large_files.took(link, len(content))
        return File(name, content)

    def _with_the_way_out(self, oversized: Oversized, link: Link) -> NoFile:
        """The reason, with what a maintainer's /retest allows if that may be enough."""
        most = self._settings.triage_unpacked_mb
        may_fit = (oversized.size or self._settings.triage_download_mb * MB + 1) <= most * MB
        if not may_fit or not link.passage.is_trusted or self._large_files.allows(link):
            return oversized
        return NoFile(oversized.why, oversized.reason + note(f" (a maintainer's `/retest` takes up to {most:g} MB)"))


def origin_of(link: Link, is_packed: bool) -> Download:
    """Where anyone can download what a link leads to."""
    if is_a_gists_page(link):
        return Download(gist_archive(link), is_packed=True)
    url = _address_of(link)
    return Download(_in_lfs(url) or url, is_packed)


def _address_of(link: Link) -> str:
    return public_address(link.url) or _raw(link.url)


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
