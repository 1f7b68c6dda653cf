"""When a failure came, or went."""

from bot.compiler.release import Release
from bot.followups.findings import Bisection, Findings, Result
from bot.triage.case import Case, is_as_reported
from bot.triage.description import could_be_regression
from bot.triage.result import Triage


def is_regression(triage: Triage, findings: Findings) -> bool:
    older_compiles = triage.case is not None and any(control.compiled for control in triage.case.controls)
    return could_be_regression(triage) and (older_compiles or bool(findings.bisection and findings.bisection.first_bad))


def by_the_controls(triage: Triage) -> str:
    """Completes "Since", as far as the triage's own runs tell."""
    case = triage.case
    if not (case and case.target):
        return ""
    older = sorted((one for one in case.controls if one.release < case.target.release), key=lambda one: one.release)

    def named(release: Release) -> str:
        return f"{release}, the reporter's release" if release == triage.reported_release else str(release)

    if good := [one for one in older if one.compiled]:
        return f"some build after {named(good[-1].release)}, which compiles this"
    alike = next((one for one in older if is_as_reported(one.run, case)), None)
    if alike and is_as_reported(case.target.run, case):
        return f"at least {named(alike.release)}, which fails in the same way"
    return ""


def broken_since(bisection: Bisection) -> str:
    """Completes "Since"."""
    boundary, before = bisection.first_bad or bisection.fails_since, bisection.before
    assert boundary
    if not before:
        return f"{Release(boundary)}, the oldest release"
    result = next(step.result for step in bisection.steps if step.version == before)
    earlier = f"{Release(before)} {result}{' this' * (result is Result.COMPILES)}"
    facts = "; ".join(filter(None, (earlier, _blur(bisection), _changes(bisection))))
    is_another = bisection.first_bad and bisection.fails_since not in (None, bisection.first_bad)
    otherwise = f", with this error since {Release(bisection.fails_since or '')}" if is_another else ""
    return f"{Release(boundary)}{' or earlier' * bool(bisection.skipped)} ({facts}){otherwise}"


def fixed_by(bisection: Bisection, case: Case) -> str:
    """Completes "Fix". The heading has named the first good build."""
    before = Release(bisection.before or "")
    is_news = case.witness is None or before != case.witness.release
    among = f"is among [these changes]({bisection.compare_url})" if bisection.compare_url else "came in that build"
    return "; ".join(filter(None, (among, f"{before} still fails" * is_news, _blur(bisection))))


def _blur(bisection: Bisection) -> str:
    return f"{', '.join(bisection.skipped)} cannot run it" if bisection.skipped else ""


def _changes(bisection: Bisection) -> str:
    return f"[changes]({bisection.compare_url})" if bisection.compare_url else ""
