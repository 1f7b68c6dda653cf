"""Which compilers can be installed: releases from the package index, nightlies from their page."""

import hashlib
import json
import re
import time
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bot.compiler import package_index
from bot.compiler.files import safe_name, write_atomically
from bot.compiler.release import Release, known_releases, learn_nightly, parse_release
from bot.errors import TriageError
from bot.settings import Settings

RELEASE_LIST_SECONDS = 3600
PAGE_TIMEOUT_SECONDS = 30


class Catalog:
    """Asks each source at most once, so that one triage sees one state of the world."""

    def __init__(self, settings: Settings) -> None:
        self._page_url = settings.triage_nightly_index
        self._folder = settings.triage_cache_dir / "lists"
        self.no_nightly_reason = "the nightly page lists no wheel for this platform"
        for version, printed in _read(self._folder / "nightly-names.json").items():
            learn_nightly(Release(version), printed)

    def note_banner(self, release: Release, banner: str) -> None:
        """Which nightly a new release was cut from is known only once it is installed."""
        printed, path = re.search(r"compiler version (\S+)", banner), self._folder / "nightly-names.json"
        if printed and learn_nightly(release, printed[1]):
            write_atomically(path, json.dumps(_read(path) | {release.version: printed[1]}))

    def releases(self) -> list[Release]:
        """Oldest first."""
        return self._releases

    def nightlies(self) -> list[Release]:
        """Oldest first; empty when the page is off or unreachable, and `no_nightly_reason` then says which."""
        return sorted(map(Release, self._nightly_wheels))

    def has(self, release: Release) -> bool:
        if release.is_nightly:
            return release.version in self._nightly_wheels
        return release in known_releases() or (release > known_releases()[-1] and release in self._releases)

    def folder_name(self, release: Release) -> str:
        """A nightly's says whose it is, so that a mirror's or a test's is never taken for IREE's own."""
        return (
            f"{release.version}-{safe_name(urlsplit(self._page_url).hostname or 'unlisted')}"
            if release.is_nightly
            else release.version
        )

    def requirement(self, release: Release) -> str:
        """What to ask pip for."""
        if not release.is_nightly:
            return f"{release.package}=={release.version}"
        if not self.has(release):
            raise TriageError(f"{release} is not on the nightly page")
        return self._nightly_wheels[release.version]

    def runtime_requirement(self, release: Release) -> str:
        if not release.is_nightly:
            return f"{release.runtime_package}=={release.version}"
        if release.version not in self._nightly_runtimes:
            raise TriageError(f"the runtime of {release} is not on the nightly page")
        return self._nightly_runtimes[release.version]

    @cached_property
    def _releases(self) -> list[Release]:
        path = self._folder / "releases.json"
        listing = _read(path)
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
        import requests  # slow to import, and most local runs need none

        try:
            return self._read_page(package)
        except (requests.RequestException, TriageError):
            self.no_nightly_reason = "the nightly page could not be read"
            return {}

    def _read_page(self, package: str) -> dict[str, str]:
        import requests

        from bot.compiler.nightly_page import MAX_PAGE_BYTES, read_nightlies

        # The page has several MB and changes once a day, so it is fetched only when its ETag differs.
        name = "nightlies" if package == "compiler" else f"nightly-{package}s"
        path = self._folder / f"{name}-{hashlib.sha256(self._page_url.encode()).hexdigest()[:16]}.json"
        listing = _read(path)
        headers = {"If-None-Match": listing["etag"]} if "etag" in listing else {}
        with requests.get(self._page_url, headers=headers, timeout=PAGE_TIMEOUT_SECONDS, stream=True) as response:
            response.raise_for_status()
            if response.status_code == 304:
                return dict(listing["wheels"])
            page = bytearray()
            for chunk in response.iter_content(1 << 20):
                page += chunk
                if len(page) > MAX_PAGE_BYTES:
                    raise TriageError("the nightly page is too large")
        wheels = read_nightlies(page.decode(errors="replace"), response.url, package)
        if etag := response.headers.get("ETag"):
            write_atomically(path, json.dumps({"etag": etag, "wheels": wheels}))
        return wheels


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text()))
    except (OSError, ValueError):
        return {}
