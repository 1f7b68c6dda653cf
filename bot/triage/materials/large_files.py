"""Which of an issue's links may pass TRIAGE_DOWNLOAD_MB, because a maintainer asked for them."""

from dataclasses import dataclass, field

from bot.report.excerpts import link_marks
from bot.report.links import Link
from bot.settings import MB


@dataclass
class LargeFiles:
    """The room for an issue's large downloads, which they share."""

    granted: set[str] = field(default_factory=set)  # the marks of links that were taken before
    is_asked: bool = False  # a maintainer's /retest, which takes any link of the reporter's or a maintainer's
    _sizes: dict[str, int] = field(default_factory=dict)  # by address, as a job may fetch one twice

    def allows(self, link: Link) -> bool:
        return link.passage.is_trusted if self.is_asked else not self.granted.isdisjoint(link_marks(link.url))

    def room_for(self, link: Link, total_mb: float) -> float:
        """The megabytes that a link may take: what the others leave of the total, or none."""
        if not self.allows(link):
            return 0
        return max(0, total_mb - sum(size for url, size in self._sizes.items() if url != link.url) // MB)

    def took(self, link: Link, size: int) -> None:
        """Note a large download, so that later runs of the issue may repeat it."""
        self._sizes[link.url] = size
        self.granted |= link_marks(link.url)
