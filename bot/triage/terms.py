"""The terms by which an issue is found again. Each is `kind:value`."""

import re
from collections.abc import Iterable, Sequence

from bot.compiler.flags import is_a, split_flag
from bot.diagnosis.failure import Failure
from bot.diagnosis.fingerprint import ELEMENT_TYPE, canonical_operation, complaint, element_types, fingerprint
from bot.diagnosis.log import operation_in
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.resources import read_toml

MAX_WORDS = 14
MAX_FLAGS = 6

_WORD = re.compile(r"[a-z][a-z0-9_]{2,30}")
_EMPTY_WORDS = frozenset(read_toml("errors.toml")["empty_words"].split())
_CONTAINERS = ("func.func", "builtin.module", "torch.operator", "")


def terms_of(title: str, failure: Failure | None, flags: Sequence[str] = ()) -> frozenset[str]:
    found: dict[str, Iterable[str]] = {"word": _words(title)[:MAX_WORDS]}
    if failure:
        signature = find_signature(failure, built_in_signatures())
        operations = {failure.operator, canonical_operation(failure.operation)}
        names = (
            name for name, _ in map(split_flag, flags) if name.startswith("iree-") and not is_a("incidental", name)
        )
        found |= {
            # Wrappers never relate two issues.
            "fingerprint": [] if failure.is_vague else [fingerprint(failure)],
            "error": [complaint(failure.error).lower() + failure.operator] if failure.error else [],
            # Any number of operations lack a lowering, each for its own reason.
            "signature": [signature.id] if signature and not failure.error.startswith("failed to legalize op") else [],
            "pass": [failed.name.removesuffix("Pass") for failed in failure.passes[:1]],
            "operation": operations.difference(_CONTAINERS),
            "source": {canonical_operation(operation_in(failure.source_line))}.difference(_CONTAINERS),
            "frame": [frame.short_name for frame in (failure.assertion, *failure.frames[:2]) if frame],
            "flag": [name for name in names if "target" not in name and name != "iree-input-type"][:MAX_FLAGS],
            "type": sorted(element_types(failure) or set(ELEMENT_TYPE.findall(title[:300])))[:4],
            "backend": [failure.backend],
        }
    return frozenset(f"{kind}:{value}" for kind, values in found.items() for value in values if value)


def _words(title: str) -> list[str]:
    words = (word for word in _WORD.findall(title[:300].lower()) if word not in _EMPTY_WORDS)
    return list(dict.fromkeys(words))


def of_kind(terms: frozenset[str], kind: str) -> list[str]:
    return sorted(term.partition(":")[2] for term in terms if term.startswith(f"{kind}:"))
