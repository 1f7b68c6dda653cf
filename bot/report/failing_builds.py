"""The builds on which people say that it fails.

People word this in too many ways to list, so a build that the reporter names counts unless they say that it works.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from bot.issue.corrections import Aspect
from bot.report.clauses import Clause
from bot.report.report import Report
from bot.report.variations import names_a_setting
from bot.report.versions import COMMIT, corrects_the_version, versions_in, versions_printed_in
from bot.report.wording import Claim, words


@dataclass(frozen=True)
class FailingBuild:
    words: str
    version: str = ""  # empty for "the latest", which `day` then dates
    day: datetime | None = None
    commit: str = ""


def failing_builds(report: Report) -> list[FailingBuild]:
    found: list[FailingBuild] = []
    posts = {place: list(own) for place, own in groupby(report.clauses, lambda clause: clause.passage.place)}
    for place, own in posts.items():
        passages = [passage for passage in report.passages if passage.place == place and not passage.file]
        by_reporter, is_a_comment = own[0].passage.by_reporter, own[0].is_in_a_comment
        complains = any(clause.claim is Claim.FAILS or _persists(clause) for clause in own)
        is_content = is_a_comment and not complains and any(clause.claim is Claim.WORKS for clause in own)
        takes_back = is_content and any(clause.asserts("works_now") for clause in own)
        if by_reporter and (takes_back or any(map(corrects_the_version, passages))):
            found = []
        by_default = by_reporter and not is_content
        said, edited_in = list[FailingBuild](), None
        for clause in own:
            edited_in = clause.order if words("an_update").match(clause.wording) else edited_in
            said += _in_clause(clause, by_default, report.issue.created_at, edited_in == clause.order)
        printed = (version for passage in passages if by_default for version in versions_printed_in(passage))
        said += [FailingBuild(version, version) for version in printed]
        if by_default and is_a_comment:
            commits = (found[0] for clause in own for found in COMMIT.finditer(clause.wording))
            said += [FailingBuild(one, day=own[0].passage.written_at, commit=one) for one in commits]
            said += _confirmed(own[0], report)
        if not is_a_comment and report.correction(Aspect.VERSION):
            # The version that the issue gave is taken back. Word that it goes on failing is not.
            written = report.written_versions.reported
            said = [one for one in said if (one.version != written if one.version else one.day is None)]
        # In "I have moved to 3.9.0. It still fails", the second sentence is about that version.
        found += [one for one in said if one.version] or said
    return found


def _in_clause(clause: Clause, by_default: bool, opened: datetime | None, is_edit: bool) -> Iterator[FailingBuild]:
    if clause.is_of_another_issue or words("supposes").match(clause.wording):
        return

    def fails_at(position: int, unless_said: bool) -> bool:
        claim = clause.claim_at(position)
        is_done = not clause.text.endswith("?") and not words("intends").search(clause.wording)
        return claim is Claim.FAILS or (claim is Claim.NOTHING and (_persists(clause) or (unless_said and is_done)))

    named = versions_in(clause.text, is_expected=clause.is_in_a_comment)
    yield from (FailingBuild(clause.text, version) for position, version in named if fails_at(position, by_default))
    is_later = clause.is_in_a_comment or is_edit
    is_later = is_later or (opened is None and words("too").search(clause.wording) is not None)
    day = clause.passage.written_at if clause.is_in_a_comment else None if is_later else opened
    if named or not (is_later or day):
        return
    newest = words("newest_build").search(clause.wording)
    goes_on = is_later and _persists(clause) and not clause.introduces and not names_a_setting(clause)
    if goes_on or (newest and fails_at(newest.start(), by_default)):
        yield FailingBuild(clause.text, day=day)


def _confirmed(answer: Clause, report: Report) -> Iterator[FailingBuild]:
    """A bare yes to "does it still fail?" """
    asked = "".join(passage.text for passage in report.passages[max(0, answer.order - 1) : answer.order])[-400:]
    asked = "".join(sorted(line for line in answer.passage.quoted if line.endswith("?"))[-1:])[-400:] or asked
    question = "".join([clause for clause in re.split(r"(?<=[.!?])\s", asked) if clause.endswith("?")][-1:])
    if words("yes").match(answer.text) and words("persists").search(question):
        version = "".join(version for _, version in versions_in(question)[-1:])
        yield FailingBuild(f"{question} {answer.text}", version, answer.passage.written_at)


def _persists(clause: Clause) -> bool:
    return clause.claim is not Claim.WORKS and clause.asserts("persists")
