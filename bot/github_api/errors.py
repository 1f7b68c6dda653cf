from bot.errors import TriageError


class GitHubError(TriageError):
    """GitHub refused a call. `status` is 0 where no answer came."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class NotFound(GitHubError):
    """Deleted, never there, or hidden from the bot."""


class ReadOnly(GitHubError):
    """The issue is locked or the repository archived."""


class Unavailable(GitHubError):
    """A fault that should pass. A write that met it may have taken effect."""

    def __init__(self, message: str, status: int = 0, seconds: float = 0) -> None:
        super().__init__(message, status)
        self.seconds = seconds  # the least time to wait before trying again


class RateLimited(Unavailable):
    """Nothing is wrong but the hour."""


class OverQuota(TriageError):
    """A stranger has made the bot spend enough for now."""

    def __init__(self, seconds: float) -> None:
        super().__init__("over the hourly quota")
        self.seconds = seconds
