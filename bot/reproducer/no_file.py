"""Why a link gave nothing."""

from enum import Enum


class Why(Enum):
    DEAD = "the link is dead"
    EMPTY = "it is empty, or only a pointer to Git LFS"
    UNLISTED = "files are not fetched from that host"
    TOO_LARGE = "it passes a limit"
    UNREADABLE = "it is damaged or encrypted"
    FOR_NOW = "it could not be fetched just now"
    UNCLEAR = "it fits several of the gist's files"


class NoFile(Exception):
    def __init__(self, why: Why, limit: str = "") -> None:
        self.why = why
        super().__init__(f"it passes {limit}" if limit else why.value)
