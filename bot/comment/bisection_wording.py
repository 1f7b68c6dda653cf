"""The sentences that say where a failure came or went away."""

from bot.builds.build_names import in_words
from bot.comment.markdown import code
from bot.followups.findings import Bisection
from bot.model.attempt import Outcome
from bot.model.case import Case

MAX_BUILDS_NAMED = 4


def bisection_summary(bisection: Bisection) -> str:
    """A bisection's result in whole sentences, for a reply or a page."""
    boundary, before = bisection.first_good or bisection.first_bad, bisection.before
    if not (boundary and before):
        return f"It fails since {broken_since(bisection)}."

    earlier = f"{in_words(before)} {_before_the_change(bisection, before)}"
    link = f" ({_link_to_the_changes(bisection)})" if bisection.compare_url else ""
    verb = "Fixed" if bisection.first_good else "Broken"
    if bisection.commit:
        text = f"{verb} by {the_commit(bisection)}"
        if boundary != bisection.commit.sha:
            text += f", first in {in_words(boundary)}"
    else:
        if bisection.skipped:
            text = f"{verb} {_between(before, boundary)}; {skipped_builds(bisection)} cannot run it"
        else:
            text = f"First {'good' if bisection.first_good else 'bad'}: {in_words(boundary)}; {earlier}"
        if bisection.narrowed_to:
            text += f". The change came {_between(*bisection.narrowed_to)}"
        text += link

    if bisection.fails_since and bisection.fails_since != boundary:
        since = in_words(bisection.fails_since)
        return f"{text}. The error was another one at first, and is this one since at least {since}."
    return f"{text}."


def broken_since(bisection: Bisection) -> str:
    """Completes "Fails since", from a bisection."""
    boundary, before = bisection.first_bad, bisection.before
    if not (boundary and before):
        return _at_least_since(bisection)

    if bisection.commit:
        since = the_commit(bisection)
    else:
        since = f"{in_words(boundary)} or earlier" if bisection.skipped else in_words(boundary)
        earlier = f"{in_words(before)} {bisection.says(bisection.outcome_of(before), 'this')}"
        since += f" ({_clauses(earlier, _blur(bisection), _link_to_the_changes(bisection))})"
    if bisection.fails_since and bisection.fails_since != boundary:
        since += f", with this error since at least {in_words(bisection.fails_since)}"
    return since


def _at_least_since(bisection: Bisection) -> str:
    """Completes "Fails since" where no build was seen to pass. The fault may be older, hidden by an earlier error."""
    assert bisection.fails_since
    since, before = f"at least {in_words(bisection.fails_since)}", bisection.before
    if not before:
        return f"{since}, the oldest release"
    has_another_error = bisection.outcome_of(before) is Outcome.FAILS_DIFFERENTLY
    obstacle = "stops on another error" if has_another_error else "cannot run this input and command"
    since += f". The older {in_words(before)} {obstacle}"
    if not bisection.further_back:
        return since
    further = bisection.further_back.bisection
    verb = "was broken by" if further.commit else "fails since"
    return f"{since}. A reduced input {verb} {broken_since(further)}"


def fixed_by(bisection: Bisection, case: Case) -> str:
    """Completes "Fixed by". The heading has named the first good build."""
    if bisection.commit:
        return the_commit(bisection)
    facts = [f"one of [these changes]({bisection.compare_url})" if bisection.compare_url else "a change in that build"]
    last_bad = bisection.before or ""
    if case.failing_control is None or last_bad != case.failing_control.build.version:  # which is named above
        facts.append(f"{in_words(last_bad)} {_before_the_change(bisection, last_bad)}")
    return _clauses(*facts, _blur(bisection))


def _before_the_change(bisection: Bisection, version: str | None) -> str:
    """What a build on the older side does. It may fail with another error than the reported one."""
    outcome = next((step.result for step in bisection.steps if step.version == version), Outcome.FAILS)
    return "still fails" if outcome is Outcome.FAILS else bisection.says(outcome)


def home_of(bisection: Bisection) -> str:
    """The address for links to commits. By way of redirect.github.com, they leave no trace on what they link to."""
    home = bisection.home or "https://github.com/iree-org/iree"
    return home.replace("//github.com", "//redirect.github.com")


def the_commit(bisection: Bisection) -> str:
    """The measured commit: its link, title and pull request, and what its parent does."""
    commit, home = bisection.commit, home_of(bisection)
    assert commit
    name = f"[`{commit.sha[:7]}`]({home}/commit/{commit.sha}) {code(commit.title, 160)}"
    if commit.pull_request:
        name += f", [pull request {commit.pull_request}]({home}/pull/{commit.pull_request})"

    parent = bisection.narrowed_to[0] if bisection.narrowed_to else bisection.before
    did = _before_the_change(bisection, parent) if bisection.first_good else bisection.says(Outcome.PASSES, "this")
    facts = [f"its parent {did}"]
    if commit.only_moves_llvm:
        facts.append("it only moves LLVM, so the change itself lies there")
    elif commit.moves_llvm:
        facts.append("it also moves LLVM")
    return f"{name} ({_clauses(*facts)})"


def skipped_builds(bisection: Bisection) -> str:
    names = list(map(in_words, bisection.skipped))
    return ", ".join(names) if len(names) <= MAX_BUILDS_NAMED else f"{len(names)} builds between"


def _blur(bisection: Bisection) -> str:
    """What makes the boundary sharper or less sharp than its two releases say."""
    if bisection.narrowed_to:
        return _between(*bisection.narrowed_to)
    return f"the range is no narrower, as {skipped_builds(bisection)} could not be tested" if bisection.skipped else ""


def _between(earlier: str, later: str) -> str:
    return f"after {in_words(earlier)} and by {in_words(later)}"


def _clauses(*clauses: str) -> str:
    return "; ".join(clause for clause in clauses if clause)


def _link_to_the_changes(bisection: Bisection) -> str:
    return f"[changes]({bisection.compare_url})" if bisection.compare_url else ""
