"""Whether an issue is about a compile failure at all."""

from collections.abc import Sequence
from enum import StrEnum

from bot.report.issue import Issue
from bot.report.passages import Passage
from bot.report.pasted import PastedFailure
from bot.report.wording import words

MAX_PROSE = 100_000  # an issue has said what it is about by then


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


_OTHER_TOPICS = (Topic.NUMERICS, Topic.RUNTIME, Topic.BUILD, Topic.SPEED)
_NOT_BUGS = ("enhancement", "documentation", "support")  # IREE's labels


def read_topic(issue: Issue, passages: Sequence[Passage], failures: Sequence[PastedFailure]) -> Topic:
    own = [passage for passage in passages if passage.by_reporter]
    prose = "\n".join(passage.text for passage in own if not passage.is_code)[:MAX_PROSE]
    title = issue.title[:500]
    certain = [pasted for pasted in failures if pasted.is_certain]
    if any(words("feature_form").match(passage.heading or passage.text[:100]) for passage in own):
        return Topic.REQUEST
    is_checklist = prose.count("- [ ]") + prose.count("- [x]") > 3 and not any(p.passage.is_code for p in certain)
    if is_checklist or words("tracking_title").search(title):
        return Topic.TRACKING
    if not any(pasted.failure.error for pasted in certain) and _hangs(title, prose):
        return Topic.COMPILER_HANG
    if any(pasted.passage.by_reporter for pasted in certain):
        return Topic.COMPILE_FAILURE
    return other_fault(own) or _topic_in_words(title, prose, issue.labels, others_saw_an_error=bool(certain))


def other_fault(passages: Sequence[Passage]) -> Topic | None:
    """What other programs than the compiler are seen to complain of."""
    text = "\n".join(_ends(passage.text) for passage in passages if passage.by_reporter)[: 5 * MAX_PROSE]
    return next((topic for topic in _OTHER_TOPICS if words(f"{topic.name.lower()}_output").search(text)), None)


def _ends(text: str) -> str:
    return text if len(text) <= MAX_PROSE else text[: MAX_PROSE // 2] + text[-MAX_PROSE // 2 :]


def _hangs(title: str, prose: str) -> bool:
    if words("hangs").search(title):
        return not words("running").search(title)
    said = words("hangs").search(prose)
    if not said or words("running").search(f"{title} {said[0]}"):
        return False
    return bool(words("never_ends").search(title)) or not words("compile_fails").search(title)


def _topic_in_words(title: str, prose: str, labels: Sequence[str], others_saw_an_error: bool) -> Topic:
    in_title = _named_topic(title)
    if words("compile_fails").search(title) and in_title not in (Topic.BUILD, Topic.NUMERICS, Topic.RUNTIME):
        return Topic.COMPILE_FAILURE
    if in_title or any(label.startswith(_NOT_BUGS) for label in labels):
        return in_title or Topic.REQUEST
    if others_saw_an_error or words("compile_fails").search(words("compiles_well").sub("", prose)):
        return Topic.COMPILE_FAILURE
    if words("complaint").search(f"{title} {prose.replace('See error', '')}"):
        return Topic.UNCLEAR
    return _named_topic(prose) or Topic.UNCLEAR


def _named_topic(text: str) -> Topic | None:
    return next(
        (topic for topic in (*_OTHER_TOPICS, Topic.REQUEST) if words(f"{topic.name.lower()}_words").search(text)), None
    )
