"""Known families of failure."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.failure import Failure
from bot.diagnosis.phrases import contains_any
from bot.resources import read_toml


@dataclass(frozen=True)
class Signature:
    id: str
    title: str
    patterns: tuple[str, ...]
    hint: str = ""
    component: str | None = None
    common: bool = False
    switches: tuple[str, ...] = ()


@cache
def built_in_signatures() -> tuple[Signature, ...]:
    return tuple(
        Signature(**entry | {"patterns": tuple(entry["patterns"]), "switches": tuple(entry.get("switches", ()))})
        for entry in read_toml("signatures.toml")["signature"]
    )


def find_signature(failure: Failure, signatures: Iterable[Signature]) -> Signature | None:
    # People quote operation names in all sorts of marks, and newer releases append the whole operation.
    message = failure.error[:1000].partition(": %")[0]
    if failure.quoted and failure.operation and message.lower().startswith("failed to legalize"):
        message = f"failed to legalize operation '{failure.operation}' {message}"
    frame = failure.frames[0].function if failure.frames else ""
    subject = " | ".join(filter(None, (message, failure.operation, failure.operator, frame)))
    return next((signature for signature in signatures if contains_any(subject, signature.patterns)), None)
