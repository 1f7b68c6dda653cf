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
    tasks = sum(bool(words("open_task").match(line)) for line in prose.split("\n"))
    if words("tracking_title").search(title) or (tasks > 2 and not any(p.passage.is_code for p in certain)):
        return Topic.TRACKING
    title, prose = (words("compiles_well").sub("", text) for text in (title, prose))
    if not any(pasted.failure.error for pasted in certain) and _hangs(title, prose):
        return Topic.COMPILER_HANG
    if any(pasted.passage.by_reporter and not _is_overcome(pasted, title) for pasted in certain):
        return Topic.COMPILE_FAILURE
    # An error in a sentence, or in someone else's comment, counts unless another program's output says otherwise.
    is_quoted = any(pasted.failure.operation and not _is_overcome(pasted, title) for pasted in failures)
    topic = other_fault(own) or (Topic.COMPILE_FAILURE if is_quoted else _topic_in_words(title, prose, issue.labels))
    crashes = topic is Topic.UNCLEAR and not _named_topic(title) and words("ends_badly").search(title)
    return Topic.COMPILE_FAILURE if crashes and _only_compiles(own) else topic


def _only_compiles(passages: Sequence[Passage]) -> bool:
    """Whether the compiler is the only program that the reporter runs."""
    text = "\n".join(_ends(passage.text) for passage in passages)
    return ("iree-compile " in text or "iree-opt " in text) and not words("running").search(text)


def other_fault(passages: Sequence[Passage]) -> Topic | None:
    """What other programs than the compiler are seen to complain of."""
    text = "\n".join(_ends(passage.text) for passage in passages if passage.by_reporter)[: 5 * MAX_PROSE]
    return next((topic for topic in _OTHER_TOPICS if words(f"{topic.name.lower()}_output").search(text)), None)


def _ends(text: str) -> str:
    return text if len(text) <= MAX_PROSE else text[: MAX_PROSE // 2] + text[-MAX_PROSE // 2 :]


def _is_overcome(pasted: PastedFailure, title: str) -> bool:
    """Whether an error is only history, in a report whose title is about what came after."""
    around = f"{pasted.passage.before[-150:]} {pasted.passage.after[:150]}"
    moved_on = _named_topic(title) in (Topic.NUMERICS, Topic.RUNTIME, Topic.SPEED) and not words(
        "compile_fails"
    ).search(title)
    return moved_on and words("overcome").search(around) is not None


def _hangs(title: str, prose: str) -> bool:
    if said := words("hangs").search(title):
        return not words("running").search(said[0])
    said = words("hangs").search(prose)
    if not said or words("running").search(f"{title} {said[0]}"):
        return False
    return bool(words("never_ends").search(title)) or not words("compile_fails").search(title)


def _topic_in_words(title: str, prose: str, labels: Sequence[str]) -> Topic:
    """Where the words point both ways the topic is unclear, and the compiler decides."""
    other = _named_topic(title) or (Topic.REQUEST if any(label.startswith(_NOT_BUGS) for label in labels) else None)
    if words("compile_fails").search(title):
        return Topic.UNCLEAR if other else Topic.COMPILE_FAILURE
    if words("compile_fails").search(prose):
        return Topic.COMPILE_FAILURE if other is None else Topic.UNCLEAR if other is Topic.REQUEST else other
    if other or words("complaint").search(f"{title} {prose.replace('See error', '')}"):
        return other or Topic.UNCLEAR
    return _named_topic(prose) or Topic.UNCLEAR


def _named_topic(text: str) -> Topic | None:
    return next(
        (topic for topic in (*_OTHER_TOPICS, Topic.REQUEST) if words(f"{topic.name.lower()}_words").search(text)), None
    )
