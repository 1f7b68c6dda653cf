"""What the words around a piece of code say of it."""

import re
from enum import Enum
from functools import cache

from bot.resources import read_toml

_CLAUSE_END = re.compile(r"(?<=[a-z\d)`])[.!?;]\s+|\n\s*\n|\n(?=[A-Z*#-])|,? (?:but|whereas|while|however,?) ")
_FILE_NAME = re.compile(r"(?<![\w$.-])[\w$.-]{1,120}\.(?:mlir|mlirbc|txt|rsp|flags|sh|py)\b")


class Claim(Enum):
    WORKS = "works"
    FAILS = "fails"
    NOTHING = "nothing"


@cache
def words(name: str) -> re.Pattern[str]:
    """One of the lists in wording.toml, as a pattern."""
    pattern = "|".join(read_toml("wording.toml")[name])
    return re.compile(re.sub(r"<([a-z_]+)>", lambda other: f"(?:{words(other[1]).pattern})", pattern), re.IGNORECASE)


def clauses(prose: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(prose) if clause.strip()]


def claim_in(clause: str) -> Claim:
    """The last claim that a clause makes, since that is the one about what follows."""
    # "no errors" holds "errors", and "does not work" holds "work": the longer phrase counts.
    said = [
        (found.end(), len(found[0]), claim)
        for claim in (Claim.WORKS, Claim.FAILS)
        for found in words(claim.value).finditer(clause)
    ]
    return max(said, key=lambda entry: entry[:2])[2] if said else Claim.NOTHING


def claim_about(before: str, after: str = "") -> Claim:
    """What the sentence that leads up to some code says of it, or else the one that runs on after it."""
    leading = next((c for c in reversed(clauses(before[-400:])[-1:]) if not c.lstrip().startswith("###")), "")
    # A finished sentence is about something earlier; one that ends in a colon introduces the code.
    if not leading.rstrip().endswith(".") and (claim := claim_in(leading)) is not Claim.NOTHING:
        return claim
    runs_on = re.match(
        r"[\s,]*(?:[a-z]|(?:This|That|It|Which|The above) (?:one )?(?:works|compiles|passes|is fine))", after
    )
    following = clauses(after)[:1] if runs_on else []
    return claim_in(following[0]) if following and not following[0].rstrip().endswith(":") else Claim.NOTHING


def file_named(before: str, suffix: str = "") -> str:
    """The file name that introduces a piece of code."""
    lines = before.strip().splitlines()[-2:]
    names = [name for name in _FILE_NAME.findall(" ".join(lines)[-200:]) if name.endswith(suffix)]
    return names[-1] if names else ""


def base_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]
