"""The prose of an issue, a clause at a time, and what it claims of the code beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from bot.diagnosis.compiler_log import is_diagnostic
from bot.diagnosis.stack import is_frame
from bot.report.passages import Passage
from bot.resources import read_toml

_FILE_NAME = re.compile(r"(?<![\w$.-])[\w$.-]{1,120}\.(?:mlir|mlirbc|txt|rsp|flags|sh|py)\b")

MAX_PROSE = 100_000  # of one passage; an issue has said what goes wrong by then
MAX_CLAUSE = 600
_SENTENCE_END = re.compile(
    r"""
      (?<!\.\.) [.!?] \s+ (?=[A-Z`(*])  # an ellipsis ends nothing, as it stands among flags and numbers
    | \n \s* \n
    """,
    re.VERBOSE,
)
_CLAUSE_END = re.compile(
    r"""
      (?<=[\w)`\]*]) (?<!\be\.g) (?<!\bi\.e) (?<!\betc) (?<!\bvs) [.!;] \s
    | (?<=\?) \s                        # a question keeps its mark
    | \n (?= [A-Z*#|>\n-] | \d\.[ ] )   # a line that starts a sentence, an item, a heading or a row
    | (?= [ ] (?:but|whereas|however|although|though|except) \b )
    | ,[ ] (?=while[ ])
    """,
    re.VERBOSE,
)

_NOT_PROSE = re.compile(
    r"\s{0,40}(?:[%^}$@]|!(?!\[)|#\w|//|(?:func|util)\.func |return %"
    r"|Please report issues|PLEASE submit|Stack dump|Traceback"
    r"|\d\.\s{1,8}Program arguments|(?:Segmentation fault|Aborted)(?: \(core dumped\)|: \d+)?\s*$)"
)
_ITEM = re.compile(r"[-*] ")
_LINK = re.compile(r"https?://[^\s)>]{1,2000}")
_NAME = re.compile(r"(?<![\w-])--?[a-z][\w-]{1,120}(?:=[^\s`]{1,400})?|(?<![\w./-])[\w./-]{1,200}\.mlir\w{0,2}\b")
_ANOTHER_ISSUE = re.compile(r"#\d{2}|/issues/\d|/pull/\d")
_THAT_ONE = re.compile(r"(?:but |whereas )?[Tt]hat(?: one| issue)? (?:is|was)\b")
_PART = re.compile(r", | and (?=\S{1,40} \S)| while | yet |\(|\)| - ")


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
    """Cut prose finely, so that each part makes one claim: "it works on 3.0 but fails on 3.1" has two."""
    return [clause for clause in map(str.strip, _CLAUSE_END.split(prose)) if clause]


def sentences(prose: str) -> list[str]:
    """Cut prose only where a sentence surely ends, so that commands and lists of numbers stay whole. Never empty."""
    return _SENTENCE_END.split(prose)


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


@dataclass(frozen=True)
class Clause:
    text: str
    passage: Passage
    order: int  # of its passage; the title's is -1
    introduces: bool = False  # code follows directly, and it leads up to that
    inherited: Claim = Claim.NOTHING  # for an item of a list, what the words above the list say
    previous: str = ""  # the clause before it in its passage

    @cached_property
    def wording(self) -> str:
        """The text with links, flags and file names blanked, as the words inside those claim nothing."""
        return _NAME.sub(_blank, _LINK.sub(_blank, self.text))

    @property
    def is_in_a_comment(self) -> bool:
        return self.passage.place.startswith("comment")

    @property
    def is_of_another_issue(self) -> bool:
        about = self.previous if _THAT_ONE.match(self.text) else self.text
        return self.order >= 0 and _ANOTHER_ISSUE.search(about) is not None

    @cached_property
    def claim(self) -> Claim:
        own = claim_in(self.wording)
        return self.inherited if own is Claim.NOTHING else own

    def claim_at(self, position: int) -> Claim:
        """What is said of the name that stands there: by its own part of the clause, else by the nearest that says."""
        ends = [*(found.start() for found in _PART.finditer(self.wording)), len(self.text)]
        parts = [self.wording[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        own = next(index for index, end in enumerate(ends) if position <= end)
        if words("untried").search(parts[own]):
            return Claim.WORKS
        claims = (claim_in(part) for part in (*parts[own::-1], *parts[own + 1 :]))
        return next((claim for claim in claims if claim is not Claim.NOTHING), self.inherited)

    def asserts(self, name: str) -> bool:
        """Whether it uses the words of a list, other than to deny, suppose or ask."""
        return not self.text.rstrip().endswith("?") and any(
            not words("denied").search(self.wording[max(0, found.start() - 120) : found.start()])
            for found in words(name).finditer(self.wording)
        )


def read_clauses(title: Passage, passages: Sequence[Passage]) -> Iterator[Clause]:
    """Those of the reporter and the maintainers. What a comment quotes is not its writer's word."""
    yield from (Clause(text, title, -1) for text in _bounded_clauses(title.text))
    for order, passage in enumerate(passages):
        if passage.is_code or not passage.is_trusted:
            continue
        lines = (line for line in passage.text[:MAX_PROSE].split("\n") if not _is_output(line))
        own = "\n".join(line for line in lines if not line.strip() or line.strip() not in passage.quoted)
        texts = _bounded_clauses(re.sub(r"~~[^~\n]{1,400}~~", "", own))
        before_code = any(after.is_code and after.place == passage.place for after in passages[order + 1 : order + 2])
        above = Claim.NOTHING
        for index, (previous, text) in enumerate(zip(["", *texts], texts, strict=False), 1):
            is_item, introduces = _ITEM.match(text) is not None, before_code and index == len(texts)
            yield Clause(text, passage, order, introduces, above if is_item else Claim.NOTHING, previous)
            above = above if is_item else claim_in(text) if text.endswith(":") else Claim.NOTHING


def the_reporters(clauses: Sequence[Clause]) -> Iterator[Clause]:
    return (clause for clause in clauses if clause.passage.by_reporter and not clause.is_of_another_issue)


def _bounded_clauses(text: str) -> list[str]:
    return [clause[:MAX_CLAUSE] for clause in clauses(text)]


def _is_output(line: str) -> bool:
    return bool(_NOT_PROSE.match(line)) or is_frame(line[:400]) or (is_diagnostic(line) and ".mlir:" in line[:400])


def _blank(found: re.Match[str]) -> str:
    return "_" * len(found[0])
