"""What people say goes wrong without showing it: crashes, hangs, wrong results, more inputs, later builds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.diagnosis.failure import Failure, Frame, Kind
from bot.report.clauses import Clause
from bot.report.variations import names_a_setting
from bot.report.versions import versions_in
from bot.report.wording import Claim, words

_FUNCTION = re.compile(r"\b(?:in|at|inside) `?((?:[A-Za-z_]\w{0,80}::){1,6}\w{1,80}|[a-z]+(?:[A-Z][a-z\d]+){2,8})")
_ANOTHER_ISSUE = re.compile(r"#\d{2}|/issues/\d|/pull/\d")


@dataclass(frozen=True)
class FailingBuild:
    words: str
    version: str = ""  # empty for "the latest", which `day` then dates
    day: datetime | None = None


def told_failures(clauses: Sequence[Clause], shown: Sequence[Failure]) -> list[Failure]:
    """The compiler's crash and hang, where the reporter tells of one and no log shows it."""
    told = [Failure(Kind.HANG, "")] * bool(hangs_told(clauses, any(failure.error for failure in shown)))
    crashes = crashes_told(clauses)
    if shown:  # people call any failure a crash, so it takes more to make this a second one
        crashes = [c for c in crashes if not c.introduces and (c.asserts("a_signal") or words("too").search(c.wording))]
    if crashes and not any(failure.kind is Kind.CRASH for failure in shown):
        named = [Frame(found[1]) for clause in crashes if (found := _FUNCTION.search(clause.text))]
        told.append(Failure(Kind.CRASH, "", frames=tuple(named[:1]), quoted=True))
    return told


def crashes_told(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in _of_compiling(clauses) if clause.asserts("a_signal") or clause.asserts("a_crash")]


def hangs_told(clauses: Sequence[Clause], shows_an_error: bool) -> list[Clause]:
    # Beside an error or a crash, a vague word such as "timed out" is about that.
    is_open = not shows_an_error and not crashes_told(clauses)
    return [c for c in _of_compiling(clauses) if c.asserts("a_hang") or (is_open and c.asserts("compiler_stalls"))]


def wrong_results(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in _the_reporters(clauses) if clause.asserts("wrong_result")]


def runtime_faults(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in _the_reporters(clauses) if _is_about_running(clause) and clause.asserts("goes_wrong")]


def further_failures(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """Word of another input or error, other than where the clause itself shows or links it, or names a setting."""
    for clause in _the_reporters(clauses):
        is_further = clause.asserts("another_failure") or (
            clause.claim is Claim.FAILS and words("too").search(clause.wording) and clause.asserts("another_input")
        )
        is_shown = clause.introduces or clause.has_link or names_a_setting(clause) or versions_in(clause.text)
        if is_further and clause.order >= 0 and not is_shown and not words("cut_down").search(clause.wording):
            yield clause


def withholds_the_input(clauses: Sequence[Clause]) -> bool:
    return any(words("withheld").search(clause.wording) for clause in _the_reporters(clauses))


def failing_builds(clauses: Sequence[Clause], opened: datetime | None) -> Iterator[FailingBuild]:
    """The builds on which it is said to fail, unless the reporter has since said that it works."""
    mended = (c.order for c in _the_reporters(clauses) if c.claim is Claim.WORKS and c.asserts("works_now"))
    since = max((order for order in mended if not _fails_in(order, clauses)), default=-2)
    for clause in clauses:
        if clause.order < since or _ANOTHER_ISSUE.search(clause.text):
            continue
        persists = clause.asserts("persists") and clause.claim is not Claim.WORKS
        named = versions_in(clause.text)
        for position, version in named:
            if clause.claim_at(position) is Claim.FAILS or (persists and clause.claim_at(position) is Claim.NOTHING):
                yield FailingBuild(clause.text, version)
        is_later = clause.passage.place.startswith("comment") or bool(words("an_update").match(clause.wording))
        day = clause.passage.written_at if is_later else opened
        newest = words("newest_build").search(clause.wording)
        if named or not (is_later or day):
            continue
        if newest and (clause.claim_at(newest.start()) is Claim.FAILS or persists):
            yield FailingBuild(clause.text, day=day)
        elif is_later and persists and not names_a_setting(clause) and not clause.introduces:
            yield FailingBuild(clause.text, _version_beside(clause, clauses), day)


def _version_beside(clause: Clause, clauses: Sequence[Clause]) -> str:
    """As in "I have moved to 3.9.0. It still fails." """
    same_comment = (other for other in clauses if other.passage.place == clause.passage.place)
    return "".join([version for other in same_comment for _, version in versions_in(other.text)][-1:])


def _fails_in(order: int, clauses: Sequence[Clause]) -> bool:
    return any(c.order == order and (c.claim is Claim.FAILS or c.asserts("persists")) for c in clauses)


def _the_reporters(clauses: Sequence[Clause]) -> Iterator[Clause]:
    return (clause for clause in clauses if clause.passage.by_reporter and not _ANOTHER_ISSUE.search(clause.text))


def _of_compiling(clauses: Sequence[Clause]) -> Iterator[Clause]:
    return (clause for clause in _the_reporters(clauses) if not _is_about_running(clause))


def _is_about_running(clause: Clause) -> bool:
    running = words("running").search(clause.wording)
    return running is not None and not words("compiler_fails").search(clause.wording)
