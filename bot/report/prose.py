"""The prose of an issue, a clause at a time, and what it claims of the code beside it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property

from bot.diagnosis.compiler_log import is_diagnostic, is_usage_message
from bot.diagnosis.stack import is_frame
from bot.report.formats import IR, SCRIPTS
from bot.report.passages import Passage
from bot.resources import read_toml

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
_SUFFIX = "|".join(map(re.escape, (*IR, *SCRIPTS, ".txt", ".rsp", ".flags")))
_FILE_NAME = re.compile(rf"(?<![\w$.-])[\w$.-]{{1,120}}(?:{_SUFFIX})\b")

_NOT_PROSE = re.compile(
    r"""
    \s{0,40}
    (?: [%^}$@] | !(?!\[) | \#\w | // | (?:func|util)\.func[ ] | return[ ]%  # IR, or a prompt
      | Please[ ]report[ ]issues | PLEASE[ ]submit | Stack[ ]dump | Traceback
      | \d\.\s{1,8} Program[ ]arguments
      | (?:Segmentation[ ]fault|Aborted) (?: [ ]\(core[ ]dumped\) | :[ ]\d+ )? \s*$
    )
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"[-*] ")
_LINK = re.compile(r"https?://[^\s)>]{1,2000}")
_FLAG_OR_FILE = re.compile(
    r"""
      (?<![\w-]) --?[a-z][\w-]{1,120} (?: =[^\s`]{1,400} )?
    | (?<![\w./-]) [\w./-]{1,200} \.mlir\w{0,2} \b
    """,
    re.VERBOSE,
)
# How the text after some code starts when it is still about that code.
_RUNS_ON = re.compile(
    r"""
    [\s,]*
    (?: [a-z]
      | (?:This|That|It|Which|The[ ]above) [ ] (?:one[ ])? (?:works|compiles|passes|is[ ]fine)
    )
    """,
    re.VERBOSE,
)
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,400}~~")
_ANOTHER_ISSUE = re.compile(r"#\d{2}|/issues/\d|/pull/\d")
_THAT_ONE = re.compile(r"(?:but |whereas )?[Tt]hat(?: one| issue)? (?:is|was)\b")
_PART_END = re.compile(r", | and (?=\S{1,40} \S)| while | yet |\(|\)| - ")


class Claim(Enum):
    """What prose says of an input, a command or a version."""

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


def last_clause(prose: str) -> str:
    """The clause that leads up to whatever follows the prose. Empty if there is none."""
    found = clauses(prose)
    return found[-1] if found else ""


def first_clause(prose: str) -> str:
    found = clauses(prose)
    return found[0] if found else ""


def sentences(prose: str) -> list[str]:
    """Cut prose only where a sentence surely ends, so that commands and lists of numbers stay whole. Never empty."""
    return _SENTENCE_END.split(prose)


def is_asserted(name: str, clause: str) -> bool:
    """Whether a clause uses the words of a list in wording.toml, other than to deny, suppose or ask."""
    if clause.rstrip().endswith("?"):
        return False
    leads = (clause[max(0, found.start() - 120) : found.start()] for found in words(name).finditer(clause))
    return any(not words("denied").search(lead) for lead in leads)


def claim_in(clause: str) -> Claim:
    """The last claim that a clause makes, since that is the one about what follows."""
    return last_claim(clause, {"works": Claim.WORKS, "fails": Claim.FAILS})


def last_claim(text: str, claims: Mapping[str, Claim]) -> Claim:
    """The claim of the phrase that ends last in the text. `claims` gives that of each list in wording.toml."""
    phrases = [(found, claim) for name, claim in claims.items() for found in words(name).finditer(text)]
    if not phrases:
        return Claim.NOTHING
    # "no errors" holds "errors", and "does not work" holds "work": the longer phrase counts.
    _, claim = max(phrases, key=lambda phrase: (phrase[0].end(), len(phrase[0][0])))
    return claim


def claim_about(before: str, after: str = "") -> Claim:
    """What the sentence that leads up to some code says of it, or else the one that runs on after it."""
    leading = last_clause(before[-400:])
    # A finished sentence is about something earlier; one that ends in a colon introduces the code.
    introduces = not leading.startswith("###") and not leading.endswith(".")
    if introduces and (claim := claim_in(leading)) is not Claim.NOTHING:
        return claim
    if _RUNS_ON.match(after) and not (following := first_clause(after)).endswith(":"):
        return claim_in(following)
    return Claim.NOTHING


def file_named(before: str, suffix: str = "") -> str:
    """The file name that introduces a piece of code."""
    lines = before.strip().splitlines()[-2:]
    names = [name for name in _FILE_NAME.findall(" ".join(lines)[-200:]) if name.endswith(suffix)]
    return names[-1] if names else ""


def base_name(path: str) -> str:
    """The last part of a POSIX or Windows path."""
    return re.split(r"[/\\]", path)[-1]


@dataclass(frozen=True)
class Clause:
    """One clause of the reporter's or a maintainer's prose, with its place in the issue."""

    text: str
    passage: Passage
    order: int  # of its passage; the title's is -1
    introduces: bool = False  # code follows directly, and it leads up to that
    inherited: Claim = Claim.NOTHING  # for an item of a list, what the words above the list say
    previous: str = ""  # the clause before it in its passage

    @cached_property
    def wording(self) -> str:
        """The text with links, flags and file names blanked, as the words inside those claim nothing."""
        return _FLAG_OR_FILE.sub(_blank, _LINK.sub(_blank, self.text))

    @property
    def is_in_a_comment(self) -> bool:
        return self.passage.place.startswith("comment")

    @property
    def is_in_the_title(self) -> bool:
        return self.order < 0

    @property
    def is_of_another_issue(self) -> bool:
        """Whether it, or the clause that its "that one" points back to, names another issue."""
        about = self.previous if _THAT_ONE.match(self.text) else self.text
        return not self.is_in_the_title and _ANOTHER_ISSUE.search(about) is not None

    @cached_property
    def claim(self) -> Claim:
        own = claim_in(self.wording)
        return self.inherited if own is Claim.NOTHING else own

    def claim_at(self, position: int) -> Claim:
        """What is said of the name that stands there: by its own part of the clause, else by the nearest that says."""
        ends = [*(found.start() for found in _PART_END.finditer(self.wording)), len(self.text)]
        parts = [self.wording[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        own = next(index for index, end in enumerate(ends) if position <= end)
        if words("untried").search(parts[own]):
            return Claim.WORKS
        claims = (claim_in(part) for part in (*parts[own::-1], *parts[own + 1 :]))
        return next((claim for claim in claims if claim is not Claim.NOTHING), self.inherited)

    def asserts(self, name: str) -> bool:
        """Whether it uses the words of a list in wording.toml, other than to deny, suppose or ask."""
        return self.uses(name) and is_asserted(name, self.wording)

    def uses(self, name: str) -> bool:
        """Whether it has any of the words of a list in wording.toml. Several readers ask the same of every clause."""
        if name not in self._uses:
            self._uses[name] = words(name).search(self.wording) is not None
        return self._uses[name]

    @cached_property
    def _uses(self) -> dict[str, bool]:
        return {}


def read_clauses(title: Passage, passages: Sequence[Passage]) -> Iterator[Clause]:
    """The clauses of the title, and of the reporter's and the maintainers' prose."""
    yield from (Clause(text, title, -1) for text in _bounded_clauses(title.text))
    for order, passage in enumerate(passages):
        if passage.is_trusted and not passage.is_code:
            following = passages[order + 1 : order + 2]
            is_before_code = any(after.is_code and after.place == passage.place for after in following)
            yield from _clauses_of(passage, order, is_before_code)


def the_reporters(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The reporter's own clauses about this issue."""
    return (clause for clause in clauses if clause.passage.by_reporter and not clause.is_of_another_issue)


def _clauses_of(passage: Passage, order: int, is_before_code: bool) -> Iterator[Clause]:
    lines = (line for line in passage.text[:MAX_PROSE].split("\n") if not _is_output(line))
    # What a comment quotes is not its writer's word.
    own = "\n".join(line for line in lines if not line.strip() or line.strip() not in passage.quoted)
    texts = _bounded_clauses(_STRUCK_OUT.sub("", own))
    of_the_list, previous = Claim.NOTHING, ""
    for number, text in enumerate(texts, 1):
        introduces = is_before_code and number == len(texts)
        if _ITEM.match(text):
            yield Clause(text, passage, order, introduces, of_the_list, previous)
        else:
            yield Clause(text, passage, order, introduces, Claim.NOTHING, previous)
            of_the_list = claim_in(text) if text.endswith(":") else Claim.NOTHING
        previous = text


def _bounded_clauses(text: str) -> list[str]:
    return [clause[:MAX_CLAUSE] for clause in clauses(text)]


def _is_output(line: str) -> bool:
    if _NOT_PROSE.match(line) or is_frame(line[:400]) or is_usage_message(line):
        return True
    return is_diagnostic(line) and ".mlir:" in line[:400]


def _blank(found: re.Match[str]) -> str:
    return "_" * len(found[0])
