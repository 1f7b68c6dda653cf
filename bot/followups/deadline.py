"""How long a search may go on, and who is told how far it has come."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Watcher:
    """The person who waits for a search. They see its progress, and may end it early with Ctrl-C."""

    show: Callable[[str], None] = lambda _: None
    has_interrupted: bool = False

    @contextmanager
    def may_interrupt(self) -> Iterator[None]:
        """A block that the first Ctrl-C ends quietly, so that the best result is kept. A second one ends everything."""
        try:
            yield
        except KeyboardInterrupt:
            if self.has_interrupted:
                raise
            self.has_interrupted = True
            self.show("Keeping the best result so far. Ctrl-C again stops at once")


@dataclass(frozen=True)
class Deadline:
    """The moment at which a search gives its best result so far. Ctrl-C brings it forward to now."""

    moment: float  # on the monotonic clock
    watcher: Watcher = field(default_factory=Watcher)

    @classmethod
    def after(cls, seconds: float, watcher: Watcher | None = None) -> "Deadline":
        return cls(time.monotonic() + seconds, watcher or Watcher())

    @property
    def seconds_left(self) -> float:
        return 0 if self.watcher.has_interrupted else max(0, self.moment - time.monotonic())

    @property
    def has_passed(self) -> bool:
        return self.seconds_left == 0

    def halfway(self) -> "Deadline":
        """An earlier deadline, which leaves half of the time for what follows."""
        return Deadline.after(self.seconds_left / 2, self.watcher)
