"""Known families of failure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.failure import Failure
from bot.diagnosis.phrases import contains_any
from bot.resources import read_toml

_READ = 256 * 1024  # bytes of an input that are searched for signs


@dataclass(frozen=True)
class Signature:
    """A known family of failure. signatures.toml explains the fields."""

    id: str
    title: str
    patterns: tuple[str, ...]
    hint: str = ""
    component: str | None = None
    common: bool = False
    switches: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()

    def fits(self, input: bytes, flags: Sequence[str]) -> bool:
        """Whether the input or its flags show each sign of the cause that the hint names."""
        lines = [*flags, *input[:_READ].decode(errors="replace").splitlines()]
        shown = (any(contains_any(line, sign.split("|")) for line in lines) for sign in self.signs)
        return bool(self.signs) and all(shown)


@cache
def built_in_signatures() -> tuple[Signature, ...]:
    return tuple(
        Signature(**entry | {key: tuple(entry.get(key, ())) for key in ("patterns", "switches", "signs")})
        for entry in read_toml("signatures.toml")["signature"]
    )


def find_signature(failure: Failure, signatures: Iterable[Signature]) -> Signature | None:
    """The first signature that has a phrase of the failure's message, operation or innermost frame."""
    # People quote operation names in all sorts of marks, and newer releases append the whole operation.
    message = failure.error[:1000].partition(": %")[0]
    if failure.quoted and failure.operation and message.lower().startswith("failed to legalize"):
        message = f"failed to legalize operation '{failure.operation}' {message}"
    frame = failure.frames[0].function if failure.frames else ""
    subject = " | ".join(filter(None, (message, failure.operation, failure.operator, frame)))
    return next((signature for signature in signatures if contains_any(subject, signature.patterns)), None)
