"""Why a link, a path or an archive gave no file."""

from enum import Enum

from bot.note import Note, note


class Why(Enum):
    """The kinds of reason, in the words of the comment."""

    DEAD = "the link is dead"
    PRIVATE = "it is private, or no longer there"
    EMPTY = "it is empty"
    POINTER = "it is only a pointer to Git LFS"
    UNLISTED = "files are not fetched from that host"
    NOT_PUBLIC = "it leads to an address that is not public"
    TOO_LARGE = "it passes a limit on size"
    TOO_MANY = "it passes a limit on the number of files"
    UNREADABLE = "it is damaged or encrypted"
    FOR_NOW = "it could not be fetched just now"
    UNCLEAR = "it fits several of the gist's files"
    FOLDER = "it leads to a folder, and the issue does not say which file is meant"
    NOT_IN_THE_TREE = "it is not in the repository"
    NO_INPUT = "it holds nothing that the compiler reads"


class NoFile(Exception):
    """A link, a path or an archive gave no file. `reason` is a clause that says why, as exactly as is known."""

    def __init__(self, why: Why, reason: Note | None = None) -> None:
        self.why = why
        self.reason = reason or note(why.value)
        super().__init__(str(self.reason))


class OverLimit(NoFile):
    """A limit of the bot's kept a file from being read."""

    def __init__(self, limit: str, why: Why = Why.TOO_LARGE) -> None:
        super().__init__(why, note(f"it passes {limit}"))
