"""Which compilers can be installed: releases from the package index, nightlies from IREE's page."""

import hashlib
import io
import json
import re
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from html.parser import HTMLParser
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from packaging import tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from bot.builds import package_index
from bot.disk import write_atomically
from bot.download import BadStatus, DownloadFailed, download
from bot.errors import TriageError
from bot.model.build import Release, known_releases, learn_nightly, parse_release
from bot.model.files import safe_name
from bot.settings import Settings

MAX_PAGE_BYTES = 64 * 1024 * 1024

RELEASE_LIST_SECONDS = 3600
PAGE_SECONDS = 600


@dataclass(frozen=True)
class NightlyChoice:
    """Which builds `nightly` may mean. By default it is the newest nightly that works."""

    preferred: tuple[Release, ...] = ()  # tried first, in this order; the rest applies only to what stands in
    nightlies_before: Release | None = None
    not_before: Release | None = None
    ruled_out: frozenset[Release] = frozenset()

    def allows(self, release: Release) -> bool:
        """Whether it may stand in where no preferred build works."""
        if release in self.ruled_out or (self.not_before and release < self.not_before):
            return False
        return not (release.is_nightly and self.nightlies_before and release >= self.nightlies_before)


class Catalog:
    """The releases and nightlies on offer. Each source is asked at most once, so one triage sees one state."""

    def __init__(self, settings: Settings) -> None:
        self._page_url = settings.triage_nightly_index
        self._folder = settings.triage_cache_dir / "lists"
        self.no_nightly_reason = "the nightly page lists no wheel for this platform"
        for version, printed in _read_json(self._folder / "nightly-names.json").items():
            learn_nightly(Release(version), printed)

    def note_banner(self, release: Release, banner: str) -> None:
        """Record which nightly a new release was cut from, which only its `--version` tells."""
        printed = re.search(r"compiler version (\S+)", banner)
        path = self._folder / "nightly-names.json"
        if printed and learn_nightly(release, printed[1]):
            write_atomically(path, json.dumps(_read_json(path) | {release.version: printed[1]}))

    def releases(self) -> list[Release]:
        """The releases, oldest first."""
        return self._releases

    def nightlies(self) -> list[Release]:
        """The nightlies, oldest first. With none, `no_nightly_reason` says why."""
        return sorted(map(Release, self._nightly_wheels))

    def has(self, release: Release) -> bool:
        if release.is_nightly:
            return release.version in self._nightly_wheels
        if release in known_releases():
            return True
        return release > known_releases()[-1] and release in self._releases

    def folder_name(self, release: Release) -> str:
        """Its folder in the cache. A nightly's names the page, so that a mirror's is never taken for IREE's own."""
        if not release.is_nightly:
            return release.version
        return f"{release.version}-{safe_name(urlsplit(self._page_url).hostname or 'unlisted')}"

    def requirement(self, release: Release) -> str:
        """What to ask pip for to get the compiler."""
        if not release.is_nightly:
            return f"{release.package}=={release.version}"
        if not self.has(release):
            raise TriageError(f"{release} is not on the nightly page")
        return self._nightly_wheels[release.version]

    def runtime_requirement(self, release: Release) -> str:
        """What to ask pip for to get the runtime."""
        if not release.is_nightly:
            return f"{release.runtime_package}=={release.version}"
        if release.version not in self._nightly_runtimes:
            raise TriageError(f"the runtime of {release} is not on the nightly page")
        return self._nightly_runtimes[release.version]

    @cached_property
    def _releases(self) -> list[Release]:
        path = self._folder / "releases.json"
        listing = _read_json(path)
        if time.time() - listing.get("listed_at", 0) > RELEASE_LIST_SECONDS:
            try:
                listing = {"listed_at": time.time(), "versions": package_index.versions_of("iree-base-compiler")}
                write_atomically(path, json.dumps(listing))
            except TriageError:
                pass  # an old list serves, and installing from a dead index gives its own error
        listed = filter(None, map(parse_release, listing.get("versions", ())))
        return sorted({*known_releases(), *(release for release in listed if not release.is_nightly)})

    @cached_property
    def _nightly_wheels(self) -> dict[str, str]:
        return self._listed("compiler")

    @cached_property
    def _nightly_runtimes(self) -> dict[str, str]:
        return self._listed("runtime")

    def _listed(self, package: str) -> dict[str, str]:
        if self._page_url == "off":
            self.no_nightly_reason = "nightlies are switched off"
            return {}
        try:
            return self._read_page(package)
        except (DownloadFailed, TriageError):
            self.no_nightly_reason = "the nightly page could not be read"
            return {}

    def _read_page(self, package: str) -> dict[str, str]:
        # The page has several MB and changes once a day, so it is fetched only when its ETag differs.
        name = "nightlies" if package == "compiler" else f"nightly-{package}s"
        path = self._folder / f"{name}-{hashlib.sha256(self._page_url.encode()).hexdigest()[:16]}.json"
        listing = _read_json(path)
        headers = {"If-None-Match": listing["etag"]} if "etag" in listing else {}
        page = io.BytesIO()
        try:
            source = download(
                self._page_url,
                page.write,
                max_bytes=MAX_PAGE_BYTES,
                seconds=PAGE_SECONDS,
                is_allowed=None,
                headers=headers,
            )
        except BadStatus as answer:
            if answer.status == HTTPStatus.NOT_MODIFIED and "wheels" in listing:
                return dict(listing["wheels"])
            raise
        wheels = read_nightlies(page.getvalue().decode(errors="replace"), source.url, package)
        if source.etag:
            write_atomically(path, json.dumps({"etag": source.etag, "wheels": wheels}))
        return wheels


def read_nightlies(page: str, page_url: str, package: str = "compiler") -> dict[str, str]:
    """The address of the best wheel for this machine, by nightly version."""
    links = _Links(f"iree_base_{package}-")
    links.feed(page)
    usable = list(tags.sys_tags())  # the best first
    if sys.version_info[:2] != (3, 11):
        usable += tags.cpython_tags((3, 11))
    rank = {tag: index for index, tag in enumerate(dict.fromkeys(usable))}
    wheels = []
    for link in links.found:
        try:
            _, version, _, offered = parse_wheel_filename(unquote(link.partition("#")[0].rpartition("/")[2]))
        except InvalidWheelFilename:
            continue
        if re.fullmatch(r"\d+\.\d+\.\d+rc20\d{6}", str(version)) and offered & rank.keys():
            wheels.append((min(rank[tag] for tag in offered if tag in rank), str(version), urljoin(page_url, link)))
    return {version: url for _, version, url in sorted(wheels, reverse=True)}  # the best comes last, and stays


class _Links(HTMLParser):
    """Collects a page's links to files whose names start with a prefix."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        link = dict(attrs).get("href") or ""
        if tag == "a" and link.rpartition("/")[2].startswith(self._prefix):
            self.found.append(link)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text()))
    except (OSError, ValueError):
        return {}
