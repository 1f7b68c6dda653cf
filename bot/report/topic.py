"""Whether an issue is about a compile failure at all."""

import re
from collections.abc import Sequence
from enum import StrEnum

from bot.report.issue import Issue
from bot.report.passages import Passage
from bot.report.pasted import PastedFailure


class Topic(StrEnum):
    COMPILE_FAILURE = "a compile failure"
    COMPILER_HANG = "a compiler that hangs"
    UNCLEAR = "something that may not be a compile failure"
    REQUEST = "a request or a question"
    TRACKING = "the tracking of other work"
    BUILD = "building or installing IREE"
    RUNTIME = "a fault at run time"
    NUMERICS = "wrong results"
    SPEED = "speed"

    @property
    def may_be_compile_failure(self) -> bool:
        return self in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG, Topic.UNCLEAR)


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("\n    ", ""), re.IGNORECASE)


_COMPILER = (
    r"(?:iree[- ]compile\b|iree-opt|compiler|compilation|compiling|compile|codegen|lowering|legali[sz]ation|\bpass\b)"
)
_COMPILE_FAILS = _words(
    rf"""{_COMPILER}[^.\n]{{0,60}}?\b(?:crash|segfault|seg fault|segmentation|fail|abort|assert|error|stops|dies|gives up|reject|refus|is killed)
    |(?:fail\w*|unable|cannot|can't|can not|not|n't|no longer|error|crash\w*|segfault\w*|assert\w*|trouble)(?: \w+){{0,3}} (?:compil|lower|legali[sz]|bufferiz)
    |no longer builds? with|unresolved materialization|left illegal|no lowering|verif(?:ier|ication) (?:error|fail)|\bICE\b
    |(?:crash|segfault|assert)\w* (?:in|with|from|during) \S*(?:iree-compile|iree-opt|pass\b|codegen)"""
)
_NEVER_ENDS = r"(?:\bhang(?:s|ing)?\b|\bhung\b|never (?:finish|terminat|return|end|complet|converg)|infinite(?:ly)? loop|loops forever|\bstuck\b|forever|(?:not|n't) (?:finish|terminate)|\bspins?\b|non-?terminat)"
_HANGS = _words(
    rf"{_COMPILER}[^.\n]{{0,80}}?{_NEVER_ENDS}|{_NEVER_ENDS}[^.\n]{{0,40}}?(?:in|during|while|when) \S*{_COMPILER}"
)
_RUNS = _words(r"iree-(?:run|benchmark|check)-module|\bruntime\b|run time|inference|execut(?:ing|ion)|running")
_TRACKING_TITLE = _words(r"\b(?:track(?:ing|er)|umbrella|epic|roadmap|RFC|burndown|meta[- ]issue)\b")
_FEATURE_FORM = _words(r"^\W*(?:Request description|Is your feature request related|Describe the solution you)")

# What other programs print, which settles the matter.
_OUTPUT = {
    Topic.NUMERICS: _words(
        r"\[FAILED\] result\[|does not match the expected|Mismatched elements|Not equal to tolerance|are not close"
    ),
    Topic.RUNTIME: re.compile(
        r"\.cc?:\d+: [A-Z_]{7,};|\b(?:INVALID_ARGUMENT|RESOURCE_EXHAUSTED|FAILED_PRECONDITION|OUT_OF_RANGE|NOT_FOUND|ABORTED"
        r"|UNIMPLEMENTED|UNAVAILABLE|INTERNAL|PERMISSION_DENIED|DEADLINE_EXCEEDED);|Error invoking function|\biree_(?:hal|vm|task)_\w+"
    ),
    Topic.BUILD: re.compile(
        r"CMake Error|ninja: (?:error|build stopped)|\.(?:cc?|cpp|h|hpp|inc)(?::\d+:\d+|\(\d+(?:,\d+)?\)): (?:fatal )?error"
        r"|undefined reference to|collect2: error|error LNK\d|No matching distribution|command not found|ModuleNotFoundError"
        r"|ImportError|is not a supported wheel|Failed building wheel|ld(?:\.lld)?: error|make(?:\[\d\])?: \*\*\*"
    ),
    Topic.SPEED: re.compile(r"BM_\w+/process_time|items_per_second="),
}
_SAID = {
    Topic.NUMERICS: _words(
        r"""numeric|miscompil|\bNaNs?\b|accuracy|correctness|(?:wrong|incorrect|different|bad|garbage|unexpected|mismatch\w*|inconsistent)
    (?: \w+)? (?:results?|outputs?|values?|answers?)|(?:results?|outputs?)(?: \w+){0,2} (?:wrong|incorrect|differs?|mismatch)"""
    ),
    Topic.SPEED: _words(
        r"\bslow|\bperf\b|performance|latency|throughput|speed ?up|\bfaster|takes? (?:too long|\d+ ?(?:s|min|h))|compile[- ]time|memory usage"
    ),
    Topic.BUILD: _words(
        r"""\bcmake|\bbazel|pip install|\binstall(?:ing|ation)?\b|\bwheels?\b|\bmsvc\b|(?:build|compil)(?:e|ing)? (?:of )?(?:iree\b(?!-)|the runtime|from source)
    |\bbuild (?:fail|error|break)|(?:fails?|failed|unable) to build|\bCI\b|flak[ey]"""
    ),
    Topic.RUNTIME: _words(
        r"iree-(?:run|benchmark|check)-module|\bruntime\b|at run ?time|during (?:inference|execution)|(?:when|while) (?:running|executing|invoking)|deadlock|memory leak"
    ),
    Topic.REQUEST: _words(
        r"^\W*(?:\[[^\]]*\]\W*)*(?:how|what|why|is (?:it|there)|can (?:i|we)|add|support|implement|allow|enable|expose|document|improve|remove|refactor|migrate|update|question|feature|proposal|docs?)\b"
    ),
}
_COMPLAINT = _words(
    r"\b(?:fail|crash|error|segfault|broken|abort|assert|refus|reject|illegal|unsupported|not supported|(?:not|n't) work)"
)


def read_topic(issue: Issue, passages: Sequence[Passage], failures: Sequence[PastedFailure]) -> Topic:
    own = [passage for passage in passages if passage.by_reporter]
    prose = "\n".join(passage.text for passage in own if not passage.is_code)[:200_000]
    title = issue.title[:500]
    certain = [pasted for pasted in failures if pasted.is_certain]
    if any(_FEATURE_FORM.match(passage.heading or passage.text[:100]) for passage in own):
        return Topic.REQUEST
    if _TRACKING_TITLE.search(title) or (
        prose.count("- [ ]") + prose.count("- [x]") > 3 and not any(p.passage.is_code for p in certain)
    ):
        return Topic.TRACKING
    if _hangs(title, prose, has_error=any(pasted.failure.error for pasted in certain)):
        return Topic.COMPILER_HANG
    if any(pasted.passage.by_reporter for pasted in certain):
        return Topic.COMPILE_FAILURE
    return other_fault(own) or _topic_in_words(title, prose, issue.labels, bool(certain))


def other_fault(passages: Sequence[Passage]) -> Topic | None:
    """What other programs than the compiler are seen to complain of."""
    return next(
        (topic for topic, form in _OUTPUT.items() if any(form.search(p.text) for p in passages if p.by_reporter)), None
    )


def _hangs(title: str, prose: str, has_error: bool) -> bool:
    if _RUNS.search(title) and not _HANGS.search(title):
        return False
    if _HANGS.search(title) or (re.search(_NEVER_ENDS, title, re.IGNORECASE) and _HANGS.search(prose)):
        return not has_error
    said = _HANGS.search(prose)
    return bool(said and not has_error and not _RUNS.search(said[0]) and not _COMPILE_FAILS.search(title))


def _topic_in_words(title: str, prose: str, labels: Sequence[str], others_saw_an_error: bool) -> Topic:
    in_title = next((topic for topic, words in _SAID.items() if words.search(title)), None)
    if _COMPILE_FAILS.search(title) and in_title not in (Topic.BUILD, Topic.NUMERICS, Topic.RUNTIME):
        return Topic.COMPILE_FAILURE
    if in_title or any(label.startswith(("enhancement", "documentation", "support")) for label in labels):
        return in_title or Topic.REQUEST
    if others_saw_an_error or _COMPILE_FAILS.search(
        re.sub(r"(?i)compil\w+ (?:\w+ )?(?:without|with no|fine|and|but)\b", "", prose)
    ):
        return Topic.COMPILE_FAILURE
    if _COMPLAINT.search(title) or _COMPLAINT.search(prose.replace("See error", "")):
        return Topic.UNCLEAR
    return next((topic for topic, words in _SAID.items() if words.search(prose)), Topic.UNCLEAR)
