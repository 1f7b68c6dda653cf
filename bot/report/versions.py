"""Which IREE the reporter used, among the versions of everything else, and on which CPU."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from bot.report.passages import Passage
from bot.report.prose import Claim, claim_in, clauses, words
from bot.resources import read_table

MAX_MENTIONS = 200
EXPLICIT, OF_ANOTHER_WHEEL = 50, 3

_NUMBER = re.compile(
    r"(?<![\w.])(?<!\d-)v?(20\d{6}\.\d{1,4}|\d\.\d{1,2}(?:\.\d{1,2})?(?:\.?rc20\d{6})?)"
    r"(?P<development>\.dev\d{0,20}(?:\+[0-9a-f]{7,40})?)?(?![\w]|\.\d)",
    re.ASCII,
)
COMMIT = re.compile(r"(?<![\w-])(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{7,40}(?![\w-])")
_COMMIT_CUE = re.compile(
    r"(?:commit|head|sha|hash|rev(?:ision)?|iree|main|built (?:at|from)|@|/tree)\W{0,4}(?:is |at |id:? )?`?$", re.I
)
# What directly precedes a number, and how surely that makes it the compiler's.
_CUES = [
    (re.compile(cue + "$", re.IGNORECASE), weight)
    for cue, weight in (
        (r"// iree-triage-version: *", EXPLICIT),
        (r"IREE compiler version:? *", 9),
        (r"iree[-_](?:base[-_])?compiler(?:\[\w+\])?(?!\))[\s=:|`*(-]{0,40}(?:version:? ?)?", 8),
        (r"(?:candidate-|iree-|releases/tag/)", 7),
        (r"\bIREE(?:[ -](?:compiler?|version|release|nightly|is|was))*[\s=:|`*()]{0,12}", 6),
        (r"iree[-_](?:base[-_])?(?:runtime|tools-\w+)[\s=:|`*-]{0,40}", OF_ANOTHER_WHEEL),
    )
]
_OTHER_PRODUCT = re.compile(
    r"(?:(?i:python|cpython|py|cmake|gcc|clang|llvm|cuda|rocm|ubuntu|debian|fedora|macos|tensorflow|tf|keras|numpy"
    r"|(?:jax|onnx)\w{0,70}|torch[\w-]{0,70}"
    r"|opset|vulkan|mesa|driver|kernel|ninja|bazel|turbine|protobuf|sdk|ndk|tosa|stablehlo|conda|llama|spir-v)"
    r"(?i: version| is| was)?[\s=:|`*(/-]{0,40}|[\w\]](?:==|>=|[-/_])|^[a-z][\w.-]* {2,60})$"
)
_A_NAME = re.compile(
    r"[a-z,] (?!(?:Version|Release|Nightly|Compiler|PyPI)\b)[A-Z][A-Za-z]{2,20} $"
)  # as in "with Triton 3.1.0"
# pip names the package that needs another, and then that other one's version.
_A_DEPENDENCY = re.compile(r"(?:already satisfied:|Collecting) (?!iree)|\(from (?!-r)[^()]{1,200}\) \($")
_A_MEASURE = re.compile(r" ?(?:[mun]?s|[KMG]i?B|%|x|sec\w*|min\w*|GHz|times)\b")

_RISCV = re.compile(r"riscv_?64")
_TARGET = re.compile(r'#hal\.executable\.target<"llvm-cpu", "[\w-]*?(x86_64|arm_64|riscv_64)"(.{0,6000})')


@dataclass(frozen=True)
class Versions:
    reported: str = ""  # as written: a release, a nightly, a tag's number, or a development build such as 3.1.0.dev
    commit: str = ""
    good: str = ""  # one that the reporter says compiled it
    llvm: str = ""  # LLVM's major version, which dates a source build


def read_versions(passages: Sequence[Passage]) -> Versions:
    own = [
        passage
        for passage in passages
        if passage.by_reporter or (passage.is_trusted and "iree-triage-version" in passage.text)
    ]
    weighed = ((weight - 4 * _is_a_retry(one), name, claim) for one in own for weight, name, claim in _mentions(one))
    mentions = list(islice(weighed, MAX_MENTIONS))
    good = [version for _, version, claim in mentions if claim is Claim.WORKS]
    failing = [
        (weight + 2 * (claim is Claim.FAILS), version)
        for weight, version, claim in mentions
        if claim is not Claim.WORKS
    ]
    # A version that works in one sentence is not the reported one for standing in a pip line as well.
    failing = [mention for mention in failing if mention[1] not in good or mention[0] >= EXPLICIT] or failing
    reported = max(failing, key=lambda mention: mention[0])[1] if failing else ""
    llvm = next(
        (found[1] for passage in own if (found := re.search(r"(?i)llvm\D{1,10}(\d\d)\.\d\.\dgit", passage.ends))), ""
    )
    working = {_commit_in(version) for version in good}
    commits = (commit for passage in own for commit in _commits(passage) if commit not in working)
    commit = _commit_in(reported) or next(commits, "")
    return Versions(reported, commit, next((version for version in good if version != reported), ""), llvm)


def versions_named(passages: Sequence[Passage]) -> list[str]:
    """Every version of IREE that the reporter or a maintainer names, unless as one that works."""
    mentions = (mention for passage in passages if passage.is_trusted for mention in _mentions(passage))
    named = (version for _, version, claim in islice(mentions, MAX_MENTIONS) if claim is not Claim.WORKS)
    return list(dict.fromkeys(named))


def _is_a_retry(passage: Passage) -> bool:
    """A later comment mostly names the version of a second try, and that of the first failure is the better control."""
    is_chosen = _is_a_correction(passage) or "iree-triage-version" in passage.text
    return passage.place.startswith("comment") and not is_chosen


def _is_a_correction(passage: Passage) -> bool:
    return passage.place.startswith("comment") and words("correction").search(passage.text[:300]) is not None


def _mentions(passage: Passage) -> Iterator[tuple[int, str, Claim]]:
    in_version_field = "version" in passage.heading.lower() or "environment" in passage.heading.lower()
    corrects = _is_a_correction(passage)
    text = re.sub(r"~~[^~\n]{1,100}~~", "", passage.ends)
    for _, weight, version, around in _numbers_in(text, in_version_field, passage.is_code):
        yield weight + 2 * in_version_field + 10 * corrects - 3 * bool(passage.file), version, _claim(*around, passage)


def _numbers_in(text: str, in_version_field: bool, in_code: bool) -> Iterator[tuple[int, int, str, tuple[str, str]]]:
    """Each version that may be IREE's: its position, how surely it is, and the text on both sides."""
    for found in islice(_NUMBER.finditer(text), 5000):
        # pip show and lock files put the version on the line after the name.
        earlier = re.sub(r'(?i)"?\nversion ?[:=] "?$', " ", text[max(0, found.start() - 200) : found.start()])
        before, after = earlier.rpartition("\n")[2], text[found.end() : found.end() + 200].partition("\n")[0]
        version = found[1].replace(".rc", "rc")
        weight = next((weight for cue, weight in _CUES if cue.search(before[-70:])), 0)
        if not weight and not _is_anothers(before, after):
            weight = _weight_without_cue(version, found[0] + after, in_version_field, in_code)
        is_untried = "Could not find" in before or words("untried").search(before[-40:].rpartition(",")[2])
        # A cue makes a number the compiler's, but no cue makes one that IREE never used.
        if weight and (_is_release(version) or len(version) > 8) and not is_untried:
            # A build on the way to a release bears its number. One with a date in its number is placed by that.
            development = found["development"] if found["development"] and len(version) <= 8 else ""
            yield found.start(), weight, version + development, (before, after)


def _is_anothers(before: str, after: str) -> bool:
    in_parentheses_after_python = re.search(r"(?i)python[\w ]{0,20}\($", before)
    return bool(
        _OTHER_PRODUCT.search(before[-70:])
        or _A_NAME.search(before)
        or _A_MEASURE.match(after)
        or in_parentheses_after_python
        or _A_DEPENDENCY.search(before)
    )


def _weight_without_cue(version: str, written: str, in_version_field: bool, in_code: bool) -> int:
    if len(version) > 8:  # only IREE numbers its builds by date
        return 5
    if in_version_field:
        return 4
    is_plainly_a_version = version.count(".") == 2 or re.match(r"v|\S+ (?:release|wheel)", written)
    return 2 if is_plainly_a_version and not in_code else 0


def _claim(before: str, after: str, passage: Passage) -> Claim:
    if passage.is_code:
        introduced = "" if len(passage.text) > 600 else "".join(clauses(passage.before)[-1:])
        return claim_in(after.partition("#")[2] or (introduced if introduced.rstrip().endswith(":") else ""))
    # An upgrade goes from the one that worked to the one that does not.
    if re.match(r"`? ?(?:to|-+>|=>) `?v?\d", after):
        return Claim.WORKS
    # The marker keeps the number's own dots from ending a sentence.
    clause = next(clause for clause in clauses(f"{before}x\0x{after}") if "\0" in clause)
    left, _, right = clause.partition("\0")
    return claim_in(re.split(r",| and ", left)[-1] + re.split(r",| and ", right)[0])


def _commit_in(version: str) -> str:
    """The hash in a CI wheel's version, which is X.dev0+SHA."""
    return version.partition("+")[2]


def _commits(passage: Passage) -> Iterator[str]:
    for found in islice(COMMIT.finditer(passage.ends), 200):
        before = passage.ends[max(0, found.start() - 80) : found.start()].rpartition("\n")[2]
        if not re.search(r"(?i)llvm|torch|gist|turbine|shark", before[-50:]) and (
            _COMMIT_CUE.search(before) or "version" in passage.heading.lower()
        ):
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


@dataclass(frozen=True)
class Host:
    architecture: str = ""  # as a target triple spells it
    cpu: str = ""
    features: str = ""


def read_host(passages: Sequence[Passage]) -> Host:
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
