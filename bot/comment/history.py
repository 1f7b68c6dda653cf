"""When a failure came, or went."""

from bot.comment.markdown import code
from bot.compiler.build import Build
from bot.compiler.build_names import in_words
from bot.followups.findings import Bisection, Findings, Result
from bot.triage.case import Case, is_as_reported
from bot.triage.description import could_be_regression
from bot.triage.result import Triage

MAX_NAMED = 4


def is_regression(triage: Triage, findings: Findings) -> bool:
    older_compiles = triage.case is not None and any(control.compiled for control in triage.case.controls)
    return could_be_regression(triage) and (older_compiles or bool(findings.bisection and findings.bisection.first_bad))


def by_the_controls(triage: Triage) -> str:
    """Completes "Fails since", as far as the triage's own runs tell."""
    case = triage.case
    if not (case and case.target):
        return ""
    older = sorted((one for one in case.controls if one.release < case.target.release), key=lambda one: one.release)

    def named(release: Build) -> str:
        return f"{release}, the reporter's release" if release == triage.reported_release else str(release)

    if good := [one for one in older if one.compiled]:
        passes = "runs this well" if good[-1].module else "compiles this"
        return f"some build after {named(good[-1].release)}, which {passes}"
    alike = next((one for one in older if is_as_reported(one.run, case) and one.run.step is case.target.run.step), None)
    if alike and is_as_reported(case.target.run, case):
        return f"at least {named(alike.release)}, which fails in the same way"
    return ""


def broken_since(bisection: Bisection) -> str:
    """Completes "Fails since"."""
    boundary, before = bisection.first_bad or bisection.fails_since, bisection.before
    assert boundary
    if not before:
        return f"{in_words(boundary)}, the oldest release"
    is_another = bisection.first_bad and bisection.fails_since not in (None, bisection.first_bad)
    otherwise = f", with this error since {in_words(bisection.fails_since or '')}" if is_another else ""
    if bisection.commit:
        return f"{the_commit(bisection)}{otherwise}"
    result = next(step.result for step in bisection.steps if step.version == before)
    earlier = f"{in_words(before)} {bisection.says(result, 'this')}"
    facts = "; ".join(filter(None, (earlier, _blur(bisection), _changes(bisection))))
    return f"{in_words(boundary)}{' or earlier' * bool(bisection.skipped)} ({facts}){otherwise}"


def fixed_by(bisection: Bisection, case: Case) -> str:
    """Completes "Fixed by". The heading has named the first good build."""
    if bisection.commit:
        return the_commit(bisection)
    before = bisection.before or ""
    is_news = case.witness is None or before != case.witness.release.version
    among = f"one of [these changes]({bisection.compare_url})" if bisection.compare_url else "a change in that build"
    return "; ".join(filter(None, (among, f"{in_words(before)} still fails" * is_news, _blur(bisection))))


def home_of(bisection: Bisection) -> str:
    """Links go by way of redirect.github.com, which leaves no trace on a commit or its pull request."""
    home = bisection.home or "https://github.com/iree-org/iree"
    return home.replace("//github.com", "//redirect.github.com")


def the_commit(bisection: Bisection) -> str:
    commit, home = bisection.commit, home_of(bisection)
    assert commit
    pull = f", [pull request {commit.pull_request}]({home}/pull/{commit.pull_request})" * bool(commit.pull_request)
    parent = "its parent " + ("still fails" if bisection.first_good else bisection.says(Result.COMPILES, "this"))
    llvm = "only moves LLVM, so the change itself lies there" if commit.only_moves_llvm else "also moves LLVM"
    facts = "; ".join(filter(None, ("measured", parent, f"it {llvm}" * commit.moves_llvm)))
    return f"[`{commit.sha[:7]}`]({home}/commit/{commit.sha}) {code(commit.title, 160)}{pull} ({facts})"


def skipped_builds(bisection: Bisection) -> str:
    names = list(map(in_words, bisection.skipped))
    return ", ".join(names) if len(names) <= MAX_NAMED else f"{len(names)} builds between"


def _blur(bisection: Bisection) -> str:
    narrowed = "after {} and by {}".format(*map(in_words, bisection.narrowed_to)) if bisection.narrowed_to else ""
    return narrowed or (f"{skipped_builds(bisection)} cannot run it" if bisection.skipped else "")


def _changes(bisection: Bisection) -> str:
    return f"[changes]({bisection.compare_url})" if bisection.compare_url else ""
