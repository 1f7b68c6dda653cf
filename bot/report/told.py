"""What people say goes wrong without showing it: crashes, hangs, wrong results, runtime faults."""

import re
from collections.abc import Iterator, Sequence

from bot.diagnosis.failure import Failure, Frame, Kind
from bot.report.clauses import Clause, the_reporters
from bot.report.wording import words

_FUNCTION = re.compile(r"\b(?:in|at|inside) `?((?:[A-Za-z_]\w{0,80}::){1,6}\w{1,80}|[a-z]+(?:[A-Z][a-z\d]+){2,8})")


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
