"""The fake GitHub's rate limits."""

import time
from dataclasses import dataclass, field


@dataclass
class Allowance:
    """The calls that one account may make in a period. A test may set `used`, as if others had made them."""

    limit: int
    seconds: int = 3600
    resource: str = "core"
    used: int = 0
    started: float = field(default_factory=time.time)

    def spend(self):
        """Count a call, or answer False if none is left."""
        if time.time() >= self.started + self.seconds:
            self.renew()
        if self.used >= self.limit:
            return False
        self.used += 1
        return True

    def renew(self):
        self.used, self.started = 0, time.time()

    def headers(self):
        facts = {"Limit": self.limit, "Remaining": self.limit - self.used, "Used": self.used}
        facts |= {"Reset": int(self.started + self.seconds), "Resource": self.resource}
        return {f"X-RateLimit-{name}": str(value) for name, value in facts.items()}
