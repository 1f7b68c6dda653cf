"""Which IREE the reporter used, among the versions of everything else, and on which CPU."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import NamedTuple

from bot.report.passages import Passage
from bot.report.prose import Claim, claim_in, clauses, is_asserted, last_clause, words
from bot.resources import read_table

MAX_MENTIONS = 200
# How surely a number is the compiler's version. Other weights stand where they are used.
_EXPLICIT = 50
_OF_ANOTHER_WHEEL = 3

_NUMBER = re.compile(
    r"""
    (?<![\w.]) (?<!\d-) v?
    (?P<version>
        20\d{6} \. \d{1,4}                                 # 20240621.931
      | \d \. \d{1,2} (?:\.\d{1,2})? (?:\.?rc20\d{6})?     # 3.1, 3.1.0 or 3.1.0rc20250101
    )
    (?P<development> \.dev\d{0,20} (?:\+[0-9a-f]{7,40})? )?
    (?! [\w] | \.\d )
    """,
    re.ASCII | re.VERBOSE,
)
COMMIT = re.compile(r"(?<![\w-])(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{7,40}(?![\w-])")  # has a letter and a digit
_COMMIT_CUE = re.compile(
    r"""
    (?: commit | head | sha | hash | rev(?:ision)? | iree | main | built[ ](?:at|from) | @ | /tree )
    \W{0,4} (?: is[ ] | at[ ] | id:?[ ] )? `? $
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What directly precedes a number, and how surely that makes it the compiler's.
_CUES = [
    (re.compile(cue + "$", re.IGNORECASE), weight)
    for cue, weight in (
        (r"// iree-triage-version: *", _EXPLICIT),
        (r"IREE compiler version:? *", 9),
        (r"iree[-_](?:base[-_])?compiler(?:\[\w+\])?(?!\))[\s=:|`*(-]{0,40}(?:version:? ?)?", 8),
        (r"import iree\.compiler[\w ]{0,30}# ?", 8),
        (r"(?:candidate-|iree-|releases/tag/)", 7),
        (r"\bIREE(?:[ -](?:compiler?|version|release|nightly|is|was))*[\s=:|`*()]{0,12}", 6),
        (r"iree[-_](?:base[-_])?(?:runtime|tools-\w+)[\s=:|`*-]{0,40}", _OF_ANOTHER_WHEEL),
    )
]
# What directly precedes the version of something else.
_OTHER_PRODUCT = re.compile(
    r"""
    (?:
        (?i: python | cpython | py | cmake | gcc | clang | llvm | cuda | rocm | ubuntu | debian | fedora | macos
           | tensorflow | tf | keras | numpy | (?:jax|onnx)\w{0,70} | torch[\w-]{0,70} | opset | vulkan | mesa
           | driver | kernel | ninja | bazel | turbine | protobuf | sdk | ndk | tosa | stablehlo | conda | llama
           | spir-v
        )
        (?i: [ ]version | [ ]is | [ ]was )? [\s=:|`*(/-]{0,40}
      | [\w\]] (?: == | >= | [-/_] )  # a requirement, or part of a path
      | ^[a-z][\w.-]* [ ]{2,60}       # a row of `pip list`
    )$
    """,
    re.VERBOSE,
)
# As in "with Triton 3.1.0".
_A_NAME = re.compile(r"[a-z,] (?!(?:Version|Release|Nightly|Compiler|PyPI)\b)[A-Z][A-Za-z]{2,20} $")
_LLVM_VERSION = re.compile(r"(?i)llvm\D{1,10}(\d\d)\.\d\.\dgit")
# pip names the package that needs another, and then that other one's version.
_A_DEPENDENCY = re.compile(r"(?:already satisfied:|Collecting) (?!iree)|\(from (?!-r)[^()]{1,200}\) \($")
# How a line starts in which a diff, uv or pip takes a version away.
_REMOVES = re.compile(r"""[ ]?-\s{0,8}['"]?iree[-_](?:base[-_])?compiler|\s*+Found existing installation""")
_BETWEEN = re.compile(r"(?i)\bbetween (?:\S{1,30} )?`?$")
_WHOSE_COMMIT = re.compile(r"(?i)llvm|torch|gist|turbine|shark|(?P<ours>(?<![/-])\biree\b(?![/-]))")
_A_MEASURE = re.compile(r" ?(?:[mun]?s|[KMG]i?B|%|x|sec\w*|min\w*|GHz|times)\b")

_RISCV = re.compile(r"riscv_?64")
_TARGET = re.compile(r'#hal\.executable\.target<"llvm-cpu", "[\w-]*?(x86_64|arm_64|riscv_64)"(.{0,6000})')


@dataclass(frozen=True)
class Versions:
    """The versions of IREE that a report names."""

    reported: str = ""  # as written: a release, a nightly, a tag's number, or a development build such as 3.1.0.dev
    commit: str = ""
    good: str = ""  # one that the reporter says compiled it
    broke_after: str = ""  # one that was said to work when the issue was opened, which is then about a later build
    gone_in: str = ""  # one on which they say that the failure is gone
    later: str = ""  # one that came out after the issue was opened, and that a comment names without saying it fails
    llvm: str = ""  # LLVM's major version, which dates a source build


@dataclass(frozen=True)
class Host:
    """The machine that the reporter compiles on, as far as the issue shows it."""

    architecture: str = ""  # as a target triple spells it
    cpu: str = ""
    features: str = ""


class _Said(Enum):
    """What the words around a version or a commit say of it."""

    FAILS = auto()
    NOTHING = auto()
    COMPILED_WITH = auto()  # which may mean that it works, or only that it was used
    REMOVED = auto()  # by a diff or an installer
    WORKS = auto()
    GONE = auto()  # the failure is not seen on it

    @property
    def is_good(self) -> bool:
        return self in (_Said.WORKS, _Said.GONE)


class _Mention(NamedTuple):
    version: str
    weight: int  # how surely it is the version that the report is about
    said: _Said
    passage: Passage


def read_versions(passages: Sequence[Passage], opened: str = "", is_about_running: bool = False) -> Versions:
    """The versions that the reporter names, or that a maintainer sets with `// iree-triage-version:`.

    `opened` is the issue's day, as YYYYMMDD. If it `is_about_running`, a version is not good just for compiling.
    """
    own = [
        passage for passage in passages if passage.by_reporter or (passage.is_trusted and _sets_the_version(passage))
    ]
    named = list(islice((mention for passage in own for mention in _mentions(passage, is_about_running)), MAX_MENTIONS))
    named = _without_the_upgraded(named)
    later = [mention for mention in named if _is_a_later_try(mention, opened)]
    mentions = [_settled(mention, named) for mention in named if mention not in later]
    good = [mention.version for mention in mentions if mention.said.is_good]
    reported = _reported(mentions, good)
    said_to_work = [mention.version for mention in named if mention.said.is_good] if is_about_running else good

    # `--version` prints a commit beside the number, and what holds for the one holds for the other.
    not_reported = {*good, *(mention.version for mention in later)} - {reported}
    commits = (commit for passage in own for commit in _commits(passage, not_reported, is_about_running))
    llvm = (found[1] for passage in own if (found := _LLVM_VERSION.search(passage.ends)))
    return Versions(
        reported=reported,
        commit=_commit_in(reported) or next(commits, ""),
        good=next((version for version in said_to_work if version != reported), ""),
        broke_after=next((one.version for one in mentions if _worked_when_opened(one, opened)), ""),
        gone_in=next((one.version for one in mentions if one.said is _Said.GONE and one.version != reported), ""),
        later=later[-1].version if later and not reported else "",
        llvm=next(llvm, ""),
    )


def versions_named(passages: Sequence[Passage]) -> list[str]:
    """Every version of IREE that the reporter or a maintainer names, unless as one that works."""
    mentions = (mention for passage in passages if passage.is_trusted for mention in _mentions(passage))
    named = (mention.version for mention in islice(mentions, MAX_MENTIONS) if not mention.said.is_good)
    return list(dict.fromkeys(named))


def read_host(passages: Sequence[Passage]) -> Host:
    """The reporter's machine, by a target that their log prints or else by their words."""
    own = [passage for passage in passages if passage.by_reporter]
    if target := next(filter(None, (_TARGET.search(passage.text) for passage in own)), None):
        cpu, features = (re.search(rf'\b{key} = "([\w+,.-]+)"', target[2]) for key in ("cpu", "cpu_features"))
        architecture = {"arm_64": "aarch64", "riscv_64": "riscv64"}.get(target[1], target[1])
        return Host(architecture, cpu[1] if cpu else "", features[1] if features else "")
    # A triple in a command says what they compile for, not what they compile on.
    texts = [re.sub(r"-target-triple[= ]\S+", "", passage.ends) for passage in own]
    if any(map(words("arm_host").search, texts)):
        return Host("aarch64")
    return Host("riscv64" if any(map(_RISCV.search, texts)) else "")


def _reported(mentions: Sequence[_Mention], good: Sequence[str]) -> str:
    failing = [mention for mention in mentions if not mention.said.is_good]
    # A version that works in one sentence is not the reported one for standing in a pip line as well.
    likely = [mention for mention in failing if mention.version not in good or mention.weight >= _EXPLICIT] or failing
    return max(likely, key=lambda mention: mention.weight).version if likely else ""


def _is_a_later_try(mention: _Mention, opened: str) -> bool:
    """Whether a comment names a build that did not exist when the issue was opened, and does not say how it went."""
    if not opened or mention.said not in (_Said.NOTHING, _Said.COMPILED_WITH):
        return False
    if not mention.passage.place.startswith("comment") or _sets_the_version(mention.passage):
        return False
    return _day_of(mention.version) > opened


def _worked_when_opened(mention: _Mention, opened: str) -> bool:
    """Whether the issue was opened with the word that this version works. An edit may add a later one with the fix."""
    if mention.said is not _Said.WORKS or mention.passage.place.startswith("comment"):
        return False
    return not opened or _day_of(mention.version) <= opened


def _without_the_upgraded(mentions: Sequence[_Mention]) -> list[_Mention]:
    """The mentions but those of a version that a diff or an installer's output replaces with a later one."""
    removed = [mention for mention in mentions if mention.said is _Said.REMOVED]
    kept = [mention for mention in mentions if mention not in removed]
    upgraded = {(id(old.passage), old.version) for old in removed if any(_replaces(new, old) for new in kept)}
    return [mention for mention in mentions if (id(mention.passage), mention.version) not in upgraded]


def _replaces(new: _Mention, old: _Mention) -> bool:
    """Whether one block names both as surely the compiler's, and the new one is the later version."""
    return new.passage is old.passage and new.weight >= old.weight and _age(new.version) > _age(old.version)


def _age(version: str) -> tuple[int, ...]:
    """A key that sorts versions from old to new. Those that are numbered by date came first."""
    return (0, *_numbers(version)) if version.startswith("20") else _numbers(version)


def _settled(mention: _Mention, mentions: Sequence[_Mention]) -> _Mention:
    """In "compiled with 3.8.0", that version is a good one only if another stands out as the one that fails."""
    if mention.said is not _Said.COMPILED_WITH:
        return mention
    others = (other for other in mentions if other.version != mention.version and not other.said.is_good)
    has_a_rival = any(other.said is _Said.FAILS or other.weight >= mention.weight for other in others)
    return mention._replace(said=_Said.WORKS if has_a_rival else _Said.NOTHING)


def _sets_the_version(passage: Passage) -> bool:
    return "iree-triage-version" in passage.text


def _mentions(passage: Passage, is_about_running: bool = False) -> Iterator[_Mention]:
    """Each number in the passage that may be a version of IREE."""
    heading = passage.heading.lower()
    in_version_field = "version" in heading or "environment" in heading
    of_the_passage = _weight_of_passage(passage, in_version_field)
    text = re.sub(r"~~[^~\n]{1,100}~~", "", passage.ends)
    for found in islice(_NUMBER.finditer(text), 5000):
        before, after = _line_around(found)
        version = found["version"].replace(".rc", "rc")
        weight = next((weight for cue, weight in _CUES if cue.search(before[-70:])), 0)
        if not weight and not _is_anothers(before, after):
            weight = _weight_without_cue(version, found[0] + after, in_version_field, passage.is_code)
        is_untried = "Could not find" in before or words("untried").search(before[-40:].rpartition(",")[2])
        # A cue makes a number the compiler's, but no cue makes one that IREE never used.
        if not weight or is_untried or not (_is_release(version) or _has_a_date(version)):
            continue
        # A build on the way to a release bears its number. One with a date in its number is placed by that.
        if found["development"] and not _has_a_date(version):
            version += found["development"]
        said = _said_of(before, after, passage, is_about_running)
        if said is _Said.FAILS:
            weight += 2
        yield _Mention(version, weight + of_the_passage, said, passage)


def _weight_of_passage(passage: Passage, in_version_field: bool) -> int:
    """What its place adds to the weight of each version in a passage."""
    weight = 0
    if in_version_field:
        weight += 2
    if passage.file:
        weight -= 3
    if passage.place.startswith("comment"):
        if words("correction").search(passage.text[:300]):
            weight += 10
        elif not _sets_the_version(passage):
            # A later comment mostly names the version of a second try. That of the first is the better control.
            weight -= 4
    return weight


def _line_around(number: re.Match[str]) -> tuple[str, str]:
    """The text of its line before and after a number."""
    text = number.string
    # pip show and lock files put the version on the line after the name.
    earlier = re.sub(r'(?i)"?\nversion ?[:=] "?$', " ", text[max(0, number.start() - 200) : number.start()])
    return earlier.rpartition("\n")[2], text[number.end() : number.end() + 200].partition("\n")[0]


def _day_of(version: str) -> str:
    """When a version was built, as YYYYMMDD. Empty if that is not known."""
    if in_the_number := re.search(r"20\d{6}", version.partition("+")[0]):
        return in_the_number[0]
    days = (day for release, *_, day in read_table("releases.tsv") if release in (version, f"{version}.0"))
    return next(days, "").replace("-", "")


def _has_a_date(version: str) -> bool:
    return len(version) > 8


def _is_anothers(before: str, after: str) -> bool:
    """Whether the words around a number make it another product's version, or a measure."""
    in_parentheses_after_python = re.search(r"(?i)python[\w ]{0,20}\($", before)
    return bool(
        _OTHER_PRODUCT.search(before[-70:])
        or _A_NAME.search(before)
        or _A_MEASURE.match(after)
        or in_parentheses_after_python
        or _A_DEPENDENCY.search(before)
    )


def _weight_without_cue(version: str, written: str, in_version_field: bool, in_code: bool) -> int:
    if _has_a_date(version):  # only IREE numbers its builds by date
        return 5
    if in_version_field:
        return 4
    is_plainly_a_version = version.count(".") == 2 or re.match(r"v|\S+ (?:release|wheel)", written)
    return 2 if is_plainly_a_version and not in_code else 0


def _said_of(before: str, after: str, passage: Passage, is_about_running: bool) -> _Said:
    """What is said of the version or commit that stands between these two parts of a line."""
    if passage.is_code and _REMOVES.match(before) and "#" not in after:
        return _Said.REMOVED
    if passage.is_code:
        introduced = "" if len(passage.text) > 600 else last_clause(passage.before)
        return _said_in(after.partition("#")[2] or (introduced if introduced.endswith(":") else ""), is_about_running)

    # The marker keeps the number's own dots from ending a sentence.
    clause = next(clause for clause in clauses(f"{before}x\0x{after}") if "\0" in clause)
    left, _, right = map(str.strip, clause.partition("x\0x"))
    of_the_clause = _said_in(f"{left} {right}", is_about_running)
    # A move from one version to another broke it, unless the sentence says that it helped.
    starts_a_range = _BETWEEN.search(before) and re.match(r"`? and ", after) and not words("every_element").search(left)
    if starts_a_range or re.match(r"`? ?(?:to|-+>|=>) `?v?\d", after):
        return _Said.FAILS if of_the_clause is _Said.GONE else _Said.WORKS
    part = re.split(r",| and ", left)[-1] + " " + re.split(r",|(?:^| )and ", right)[0]
    said = _said_in(part, is_about_running)
    if said is _Said.NOTHING and of_the_clause.is_good and words("a_retry").search(part):
        return of_the_clause  # as in "I upgraded to 3.5.0, and the error is gone"
    return said


def _said_in(text: str, is_about_running: bool) -> _Said:
    if is_asserted("gone", text):
        return _Said.GONE
    claim = claim_in(text)
    if claim is not Claim.WORKS:
        return _Said.FAILS if claim is Claim.FAILS else _Said.NOTHING
    without_the_compile = words("only_compiles" if is_about_running else "compiled_with").sub("", text)
    return _Said.WORKS if claim_in(without_the_compile) is Claim.WORKS else _Said.COMPILED_WITH


def _commit_in(version: str) -> str:
    """The hash in a CI wheel's version, which is X.dev0+SHA."""
    return version.partition("+")[2]


def _commits(passage: Passage, not_reported: set[str], is_about_running: bool) -> Iterator[str]:
    """The hashes that are said to be commits of IREE, but for good ones and those beside a version `not_reported`."""
    for found in islice(COMMIT.finditer(passage.ends), 200):
        before, after = _line_around(found)
        owners = list(_WHOSE_COMMIT.finditer(before[-50:]))
        is_anothers = bool(owners) and not owners[-1]["ours"]  # the nearest name counts
        if is_anothers or not (_COMMIT_CUE.search(before[-80:]) or "version" in passage.heading.lower()):
            continue
        numbered = _NUMBER.findall(before[-40:] + found[0])
        is_of_another_version = bool(numbered) and "".join(numbered[-1]) in not_reported
        if not is_of_another_version and not _said_of(before, after, passage, is_about_running).is_good:
            yield found[0]


def _is_release(version: str) -> bool:
    """Whether it is a known release, or one of the next few."""
    major, minor, *_ = _numbers(_releases()[-1])
    is_upcoming = (major, minor) <= _numbers(version)[:2] <= (major, minor + 12) or version.startswith(f"{major + 1}.")
    return is_upcoming or version in _releases() or f"{version}.0" in _releases()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


@cache
def _releases() -> list[str]:
    return [row[0] for row in read_table("releases.tsv")]
