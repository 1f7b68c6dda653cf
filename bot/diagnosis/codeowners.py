"""GitHub's CODEOWNERS: patterns as in .gitignore, of which the last that matches a path names its owners."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from bot.resources import read_table

MAX_OWNERS = 20
NOBODY = "@ghost"  # GitHub's stand-in for a deleted user, with which IREE marks a path as unowned

_OWNER = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?|[\w.+-]{1,64}@[\w.-]{1,200}", re.ASCII)
_FIELD = re.compile(r"(?:\\.|[^\s\\])+")


@dataclass(frozen=True)
class Rule:
    pattern: str
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        parts, wanted = path.split("/"), self.pattern.strip("/").split("/")
        if "/" not in self.pattern.rstrip("/"):
            wanted.insert(0, "**")
        matched = {0}  # how many of the path's parts the pattern so far can stand for
        for want in wanted:
            if want == "**":
                matched = set(range(min(matched), len(parts) + 1))
            else:
                literal = want.replace("[", "[[]")  # GitHub has no character ranges
                matched = {n + 1 for n in matched if n < len(parts) and fnmatchcase(parts[n], literal)}
            if not matched:
                return False
        if self.pattern.endswith("/"):
            return min(matched) < len(parts)
        # A pattern that names a folder covers all below it, except that `folder/*` stops at its own files.
        return len(parts) in matched or not self.pattern.endswith("/*")


def read_rules(text: str) -> list[Rule]:
    """A line with anything but owners after its pattern is skipped, as GitHub skips it."""
    rules = []
    for line in text.removeprefix("\ufeff").splitlines():
        fields = _FIELD.findall(re.split(r"(?<!\S)#", line)[0])
        if fields and all(map(_OWNER.fullmatch, fields[1:])):
            owners = dict.fromkeys(owner for owner in fields[1:] if owner.lower() != NOBODY)
            rules.append(Rule(re.sub(r"\\(.)", r"\1", fields[0]), tuple(owners)[:MAX_OWNERS]))
    return rules


def shipped_rules() -> list[Rule]:
    return [Rule(pattern, tuple(owners)) for pattern, *owners in read_table("owners.tsv")]


def owners_of(path: str, rules: Sequence[Rule]) -> tuple[str, ...]:
    return next((rule.owners for rule in reversed(rules) if rule.matches(path)), ())
