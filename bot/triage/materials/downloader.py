"""Downloads for an issue: from listed hosts only, within its limits, with a copy kept for when a link has died."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from tempfile import SpooledTemporaryFile
from typing import Protocol
from urllib.parse import urlsplit

from bot import disk
from bot.download import BadStatus, DownloadFailed, HostRefused, NotPublic, TooLarge, download
from bot.model.files import File
from bot.note import note
from bot.report.formats import SIGNATURE_BYTES
from bot.secrets import file_without_secrets
from bot.settings import AZURE_HOSTS, MB, MODEL_HOSTS, Settings
from bot.triage.materials.archives import Unpacker
from bot.triage.materials.no_file import NoFile, Why

MAX_REDIRECTS = 5
DOWNLOAD_SECONDS = 120
LARGE_DOWNLOAD_SECONDS = 600
IN_MEMORY_BYTES = 4 * MB  # past this, a download goes to disk until it is known to be whole

COPY_SERVES = (Why.DEAD, Why.PRIVATE, Why.FOR_NOW)
_REFUSALS = (401, 403, 409)  # how model hosts answer for a private file; Azure gives the last


class Copies(Protocol):
    """The store of earlier downloads, by address."""

    def get(self, url: str) -> bytes | None: ...
    def put(self, url: str, content: bytes) -> None: ...
    def forget(self, url: str) -> None: ...


class Oversized(NoFile):
    """A download passed its limit. How it starts may still tell what it is."""

    def __init__(self, limit_mb: float, size: int | None, start: bytes) -> None:
        self.size = size  # as its host states it
        self.start = start
        subject = f"at {size / MB:,.0f} MB it" if size and size >= (limit_mb + 1) * MB else "it"
        super().__init__(Why.TOO_LARGE, note(f"{subject} passes the download limit of {limit_mb:g} MB"))


@dataclass(frozen=True)
class Downloader:
    """Gives what an address holds, or NoFile with the reason."""

    settings: Settings
    copies: Copies
    prefer_copies: bool = False

    def content(self, url: str, unchanging: bool = False, large_mb: float = 0) -> bytes:
        """A download, or the copy if that is preferred or the download fails. `large_mb` raises the limit."""
        if (self.prefer_copies or unchanging) and (copy := self.copies.get(url)) is not None:
            return copy
        try:
            content = self.download(url, large_mb)
        except NoFile as missing:
            copy = self.copies.get(url) if missing.why in COPY_SERVES else None
            if copy is None:
                raise
            return copy
        self.keep(url, content)
        return content

    def keep(self, url: str, content: bytes) -> None:
        """Store a copy in the place of any earlier one. If there can be none, the earlier one goes all the same."""
        copy = self._without_secrets(content) if self._is_small(content) else None
        if copy is None:
            self.copies.forget(url)
        else:
            self.copies.put(url, copy)

    def _is_small(self, content: bytes) -> bool:
        """A few larger files would push every other issue's copies out of the store."""
        return len(content) <= self.settings.triage_download_mb * MB

    def _without_secrets(self, content: bytes) -> bytes | None:
        """None for an archive that may hold a secret anywhere, as that cannot be blanked."""
        file = File("download", content)
        try:
            members = Unpacker(self.settings.triage_unpacked_mb, everything=True).unpack(file)
        except NoFile:
            return None
        if members == [file]:
            return file_without_secrets(content)
        is_clean = all(file_without_secrets(member.content) == member.content for member in members)
        return content if is_clean else None

    def download(self, url: str, large_mb: float = 0) -> bytes:
        """What an address holds now."""
        limit, folder = max(self.settings.triage_download_mb, large_mb), self.settings.triage_cache_dir
        with disk.writing_to("TRIAGE_CACHE_DIR"), SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder)) as file:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                download(
                    url,
                    file.write,
                    max_bytes=limit * MB,
                    seconds=LARGE_DOWNLOAD_SECONDS if large_mb else DOWNLOAD_SECONDS,
                    is_allowed=lambda url: url.startswith(gist_api(self.settings)) or is_listed(url, self.settings),
                    must_be_public=self._must_be_public,
                    max_redirects=MAX_REDIRECTS,
                )
            except TooLarge as fault:
                file.seek(0)
                raise Oversized(limit, fault.size, file.read(SIGNATURE_BYTES)) from None
            except DownloadFailed as fault:
                raise NoFile(_why(fault, url)) from None
            file.seek(0)
            return file.read()

    def _must_be_public(self, url: str) -> bool:
        """Only a host that the settings name outright, and that is no model host, may be on a private network."""
        if url.startswith(gist_api(self.settings)):
            return False
        host = urlsplit(url).hostname
        return host in MODEL_HOSTS or host not in self.settings.triage_download_hosts


def gist_api(settings: Settings) -> str:
    return f"{settings.github_api_url.rstrip('/')}/gists/"


def is_listed(url: str, settings: Settings) -> bool:
    """Whether TRIAGE_DOWNLOAD_HOSTS allows an address. All but loopback must be HTTPS on the usual port."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    # URL parsers disagree on where the host is when there is a backslash or a user name.
    if "\\" in url or "@" in parts.netloc or not _is_among(url, settings.triage_download_hosts):
        return False
    return parts.hostname in ("127.0.0.1", "localhost") or (parts.scheme == "https" and port in (None, 443))


def _is_among(url: str, hosts: tuple[str, ...]) -> bool:
    return any(fnmatchcase(urlsplit(url).hostname or "", pattern) for pattern in hosts)


def _why(fault: DownloadFailed, url: str) -> Why:
    match fault:
        case NotPublic():
            return Why.NOT_PUBLIC
        case HostRefused():
            return Why.UNLISTED
        case BadStatus(status=status) if status in _REFUSALS and _is_among(url, MODEL_HOSTS):
            return Why.PRIVATE
        case BadStatus(status=404) if _is_among(url, (AZURE_HOSTS,)):  # which hides a private container so
            return Why.PRIVATE
        case BadStatus(status=status) if status not in (403, 429) and status < 500:
            return Why.DEAD
    return Why.FOR_NOW
