"""What kind of failure an issue describes, and whether it is about a failure at all."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from bot.diagnosis.failure import Failure, Frame, Kind
from bot.report.issue import Issue
from bot.report.passages import Passage
from bot.report.pasted_errors import PastedFailure, quoted_in
from bot.report.prose import MAX_PROSE, Clause, the_reporters, words

_FUNCTION = re.compile(r"\b(?:in|at|inside) `?((?:[A-Za-z_]\w{0,80}::){1,6}\w{1,80}|[a-z]+(?:[A-Z][a-z\d]+){2,8})")
_NOT_BUGS = ("enhancement", "documentation", "support")  # IREE's labels


def told_failures(clauses: Sequence[Clause], shown: Sequence[Failure]) -> list[Failure]:
    """The compiler's crash and hang, where the reporter tells of one and no log shows it."""
    told = []
    if hangs_told(clauses, shows_an_error=any(failure.error for failure in shown)):
        told.append(Failure(Kind.HANG, "", is_told=True))
    crashes = crashes_told(clauses)
    if shown:  # people call any failure a crash, so it takes more to make this a second one
        crashes = [c for c in crashes if not c.introduces and (c.asserts("a_signal") or words("too").search(c.wording))]
    if crashes and not any(failure.kind is Kind.CRASH for failure in shown):
        named = [Frame(found[1]) for clause in crashes if (found := _FUNCTION.search(clause.text))]
        told.append(Failure(Kind.CRASH, "", frames=tuple(named[:1]), quoted=True, is_told=True))
    return told


def crashes_told(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in _of_compiling(clauses) if clause.asserts("a_signal") or clause.asserts("a_crash")]


def hangs_told(clauses: Sequence[Clause], shows_an_error: bool) -> list[Clause]:
    # Beside an error or a crash, a vague word such as "timed out" is about that.
    is_open = not shows_an_error and not crashes_told(clauses)
    return [c for c in _of_compiling(clauses) if c.asserts("a_hang") or (is_open and c.asserts("compiler_stalls"))]


def wrong_results(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in the_reporters(clauses) if clause.asserts("wrong_result")]


def runtime_faults(clauses: Sequence[Clause]) -> list[Clause]:
    return [c for c in the_reporters(clauses) if _is_about_running(c) and c.asserts("goes_wrong")]


def _of_compiling(clauses: Sequence[Clause]) -> Iterator[Clause]:
    return (clause for clause in the_reporters(clauses) if not _is_about_running(clause))


def _is_about_running(clause: Clause) -> bool:
    running = words("running").search(clause.wording)
    return running is not None and not words("compiler_fails").search(clause.wording)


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


def read_topic(
    issue: Issue,
    passages: Sequence[Passage],
    clauses: Sequence[Clause],
    failures: Sequence[PastedFailure],
    has_ir: bool = False,
) -> Topic:
    """This decides only whether the bot speaks when no build is seen to fail. It keeps nothing from being run."""
    own = [passage for passage in passages if passage.by_reporter]
    said = [clause for clause in clauses if clause.passage.by_reporter]
    title = " ".join(clause.wording for clause in said if clause.order < 0)
    certain = [pasted for pasted in failures if pasted.is_certain]
    if any(words("feature_form").match(passage.heading or passage.text[:100]) for passage in own):
        return Topic.REQUEST
    tasks = sum(bool(words("open_task").match(clause.text)) for clause in said)
    if words("tracking_title").search(title) or (tasks > 2 and not any(p.passage.is_code for p in certain)):
        return Topic.TRACKING
    named = _named_topic(title) or (Topic.REQUEST if any(name.startswith(_NOT_BUGS) for name in issue.labels) else None)
    fails = [clause for clause in said if clause.asserts("compile_fails")]
    if any(clause.order < 0 and (not named or clause.asserts("compiler_fails")) for clause in fails):
        named = None
    runs_nothing_else = _only_compiles(own)
    only_compiles = runs_nothing_else and not runtime_faults(said)
    if not any(pasted.failure.error for pasted in certain) and _hangs(said, named, bool(fails) or only_compiles):
        return Topic.COMPILER_HANG
    if any(pasted.passage.by_reporter and not _is_overcome(pasted, named) for pasted in certain):
        return Topic.COMPILE_FAILURE
    # An error in a sentence, or in someone else's comment, counts unless another program's output says otherwise.
    is_quoted = any(pasted.failure.operation and not _is_overcome(pasted, named) for pasted in failures)
    is_quoted = is_quoted or (not named and quoted_in(issue.title[:1000]) is not None)
    ends_badly = words("ends_badly").search(title) is not None and only_compiles
    if other := other_fault(own):
        # The compiler evaluates constants with the runtime, and passes on its errors.
        is_the_compilers = other is Topic.RUNTIME and fails and not named and runs_nothing_else
        return Topic.COMPILE_FAILURE if is_the_compilers else other
    has_an_error = only_compiles and any(one.passage.by_reporter and one.passage.is_code for one in failures)
    if is_quoted or (not named and (fails or ends_badly or has_an_error or _nothing_else_can_fail(own, said, has_ir))):
        return Topic.COMPILE_FAILURE
    return named or Topic.UNCLEAR


def _nothing_else_can_fail(passages: Sequence[Passage], clauses: Sequence[Clause], has_ir: bool) -> bool:
    """Whether an error or a crash is told of, in an issue that gives work to the compiler alone."""
    others = words("running"), words("numerics_title"), words("speed_title")
    if any(other.search(clause.wording) for clause in clauses for other in others):
        return False
    only_compiles = _only_compiles(passages)
    told = (clause for clause in clauses if clause.order < 0 or (only_compiles and not clause.is_in_a_comment))
    is_run = any(words("runtime_tool").search(_ends(passage.text)) for passage in passages)
    return (only_compiles or has_ir) and not is_run and any(clause.asserts("an_error") for clause in told)


def _hangs(clauses: Sequence[Clause], named: Topic | None, is_of_compiling: bool) -> bool:
    told = hangs_told(clauses, shows_an_error=False)
    names_the_compiler = any(words("compiler").search(clause.wording) for clause in told)
    return bool(told) and named is not Topic.RUNTIME and (names_the_compiler or (is_of_compiling and not named))


def _only_compiles(passages: Sequence[Passage]) -> bool:
    """Whether the compiler is the only program that the reporter runs."""
    text = "\n".join(_ends(passage.text) for passage in passages)
    return ("iree-compile " in text or "iree-opt " in text) and not words("runtime_tool").search(text)


def other_fault(passages: Sequence[Passage]) -> Topic | None:
    """What other programs than the compiler are seen to complain of."""
    text = "\n".join(_ends(passage.text) for passage in passages if passage.by_reporter)[: 5 * MAX_PROSE]
    return next((topic for topic in _OTHER_TOPICS if words(f"{topic.name.lower()}_output").search(text)), None)


def _ends(text: str) -> str:
    return text if len(text) <= MAX_PROSE else text[: MAX_PROSE // 2] + text[-MAX_PROSE // 2 :]


def _is_overcome(pasted: PastedFailure, named: Topic | None) -> bool:
    """Whether an error is only history, in a report whose title is about what came after."""
    around = f"{pasted.passage.before[-150:]} {pasted.passage.after[:150]}"
    return named in (Topic.NUMERICS, Topic.RUNTIME, Topic.SPEED) and words("overcome").search(around) is not None


def _named_topic(title: str) -> Topic | None:
    topics = (*_OTHER_TOPICS, Topic.REQUEST)
    return next((topic for topic in topics if words(f"{topic.name.lower()}_title").search(title)), None)
