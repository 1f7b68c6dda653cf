"""IREE's find-links page, the only list of nightlies."""

import re
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin

from packaging import tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

MAX_PAGE_BYTES = 64 * 1024 * 1024


def read_nightlies(page: str, page_url: str, package: str = "compiler") -> dict[str, str]:
    """The address of the best wheel for this machine, by nightly version."""
    links = _Links(f"iree_base_{package}-")
    links.feed(page)
    usable = [*tags.sys_tags(), *(tags.cpython_tags((3, 11)) if sys.version_info[:2] != (3, 11) else ())]
    rank = {tag: index for index, tag in reversed(list(enumerate(usable)))}
    wheels = []
    for link in links.found:
        try:
            _, version, _, offered = parse_wheel_filename(unquote(link.partition("#")[0].rpartition("/")[2]))
        except InvalidWheelFilename:
            continue
        if re.fullmatch(r"\d+\.\d+\.\d+rc20\d{6}", str(version)) and offered & rank.keys():
            wheels.append((min(rank[tag] for tag in offered if tag in rank), str(version), urljoin(page_url, link)))
    return {version: url for _, version, url in sorted(wheels, reverse=True)}


class _Links(HTMLParser):
    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix
        self.found: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        link = dict(attrs).get("href") or ""
        if tag == "a" and link.rpartition("/")[2].startswith(self._prefix):
            self.found.append(link)
