"""Picks from a verdict the facts that lists and the weekly report show."""

from bot.comment.history import is_regression
from bot.comment.synopsis import Synopsis
from bot.followups.findings import Findings, Result
from bot.status import Status
from bot.store.brief import Brief
from bot.triage.description import could_be_regression
from bot.triage.result import Triage


def brief_of(triage: Triage, findings: Findings, synopsis: Synopsis, has_comment: bool) -> Brief:
    bisection = findings.bisection if findings.bisects(triage) else None
    versions = [build.version for build in synopsis.builds]
    target = triage.target.release.version if triage.target else ""
    older = synopsis.builds[: versions.index(target)] if target in versions else ()
    newest = {build.result: build.version for build in older}
    compiled_on = newest.get(Result.COMPILES, "") if triage.is_failing else ""
    is_fixed = triage.status is Status.FIXED
    return Brief(
        has_comment=has_comment or triage.status is not Status.NOT_APPLICABLE,
        is_partly_fixed=bool(triage.loose_ends),
        is_regression=is_regression(triage, findings) or (bool(compiled_on) and could_be_regression(triage)),
        failed_on=newest.get(Result.FAILS, "") if is_fixed else "",
        fixed_in=(bisection.first_good or "") if bisection and is_fixed else "",
        compiled_on=compiled_on,
        broken_in=(bisection.first_bad or "") if bisection and triage.is_failing else "",
    )
