"""What the words around a piece of code say of it."""

import re
from enum import Enum

_WORKS = re.compile(
    r"\b(?:work(?:s|ed|ing)|compile[sd]|pass(?:es|ed|ing)|succe\w+|fine|ok|okay|go(?:es)? through|went through|good|accepted"
    r"|no (?:problems?|errors?|issues?)|without (?:any )?(?:trouble|problems?|errors?|issues?|complaint)|for comparison"
    r"|sanity|workaround|work around|gave me a vmfb|go(?:es)? away|avoids?|(?:does not|doesn't|no longer) (?:fail|crash)\w*)\b",
    re.IGNORECASE,
)
_FAILS = re.compile(
    r"\b(?:fail\w*|crash\w*|segfault\w*|errors?|br(?:eaks?|oken?)|dies|bad|refus\w+|reject\w+|assert\w*|hangs?|regress\w+|trigger\w*"
    r"|repro\w*|(?:not|n't|no longer|never|cannot|unable to|stopped)(?: \w+)? (?:work|compil|pass|build|lower|go)\w*|does not:?$)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"(?<=[a-z\d)`])[.!?;]\s+|\n\s*\n|\n(?=[A-Z*#-])|,? (?:but|whereas|while|however,?) ")
_FILE_NAME = re.compile(r"(?<![\w$.-])[\w$.-]{1,120}\.(?:mlir|mlirbc|txt|rsp|flags|sh|py)\b")


class Claim(Enum):
    WORKS = "works"
    FAILS = "fails"
    NOTHING = "nothing"


def clauses(prose: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(prose) if clause.strip()]


def claim_in(clause: str) -> Claim:
    """The last claim that a clause makes, since that is the one about what follows."""
    works = [found.span() for found in _WORKS.finditer(clause)]
    fails = [found.span() for found in _FAILS.finditer(clause)]
    # "no errors" holds "errors", and "does not work" holds "work": the longer phrase counts.
    ends = [(end, end - start, Claim.WORKS) for start, end in works] + [
        (end, end - start, Claim.FAILS) for start, end in fails
    ]
    return max(ends, key=lambda claim: claim[:2])[2] if ends else Claim.NOTHING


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
