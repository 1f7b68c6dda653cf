"""Lists of several failures, in a table, a task list or a test run's summary."""

import re
from collections.abc import Iterator

from bot.report.clauses import MAX_PROSE, the_reporters
from bot.report.report import Report
from bot.report.topic import Topic
from bot.report.variations import names_a_setting
from bot.report.versions import versions_in
from bot.report.wording import words

_FAILED_TESTS = re.compile(
    r"\b(\d{1,5}) (?:tests )?failed(?:,| in | out of )|FAILED \(\w{1,9}=(\d{1,5})|Failed {0,20}: {1,9}(\d{1,5})\b"
)


def failures_counted(report: Report) -> int:
    """The most failures that one of the reporter's lists has."""
    tasks = sum(clause.text[1:5] == " [ ]" for clause in report.clauses) if report.topic is Topic.TRACKING else 0
    return max((tasks, _failing_rows(report), *_failed_tests(report)))


def _failing_rows(report: Report) -> int:
    """Those that name a build or a setting are left out, since they are run."""
    rows = [clause for clause in the_reporters(report.clauses) if clause.text.startswith("|")]
    if any(names_a_setting(row) or versions_in(row.text, is_expected=True) for row in rows):
        return 0
    return sum(words("fails").search(row.wording) is not None for row in rows[2:])  # past the heading and its rule


def _failed_tests(report: Report) -> Iterator[int]:
    for passage in report.passages:
        if passage.by_reporter and passage.is_code:
            yield from (int(max(counts)) for counts in _FAILED_TESTS.findall(passage.text[-MAX_PROSE:]))
