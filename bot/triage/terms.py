"""The terms by which an issue is found again. Each is `kind:value`."""

import re

from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import canonical_operation, complaint, element_types, fingerprint
from bot.diagnosis.log import operation_in

MAX_WORDS = 14

_WORD = re.compile(r"[a-z][a-z0-9_]{2,30}")
_EMPTY_WORDS = frozenset(
    """the and for with from when while that this not does doesn are was has have but can cannot into after before
    fail fails failed failing failure error errors crash crashes compile compiles compiling compilation compiler iree
    bug issue model models mlir assertion asserts assert legalize legalized legalization operation explicitly marked
    illegal segfault using use unable regression pass ops""".split()
)
_CONTAINERS = ("func.func", "builtin.module", "torch.operator", "")


def terms_of(title: str, failure: Failure | None) -> frozenset[str]:
    words = [word for word in dict.fromkeys(_WORD.findall(title[:300].lower())) if word not in _EMPTY_WORDS]
    terms = {f"word:{word}" for word in words[:MAX_WORDS]}
    if failure is None:
        return frozenset(terms)
    operations = {failure.operator, canonical_operation(failure.operation)}
    found = {
        # Wrappers never relate two issues.
        "fingerprint": [] if failure.is_vague else [fingerprint(failure)],
        "error": [complaint(failure.error).lower() + failure.operator] if failure.error else [],
        "pass": [failed.name.removesuffix("Pass") for failed in failure.passes[:1]],
        "operation": operations.difference(_CONTAINERS),
        "source": {canonical_operation(operation_in(failure.source_line))}.difference(_CONTAINERS),
        "frame": [frame.short_name for frame in (failure.assertion, *failure.frames[:2]) if frame],
        "type": sorted(element_types(failure))[:4],
        "backend": [failure.backend],
    }
    return frozenset(terms | {f"{kind}:{value}" for kind, values in found.items() for value in values if value})


def of_kind(terms: frozenset[str], kind: str) -> list[str]:
    return sorted(term.partition(":")[2] for term in terms if term.startswith(f"{kind}:"))
