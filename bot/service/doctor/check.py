from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    WARNING = "warn"  # the bot works, but not fully
    FAULT = "FAIL"


@dataclass(frozen=True)
class Check:
    subject: str
    health: Health
    found: str
    mend: str = ""
