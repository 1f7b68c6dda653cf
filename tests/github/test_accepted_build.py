"""No verdict is published on a nightly that no sweep has accepted."""

import pytest

from bot.github.sweep import sweep, sweep_target
from bot.github.task_runner import perform_all
from tests.support.builds import PASSING, failing
from tests.support.direct import Direct
from tests.support.nightly_page import nightly_page
from tests.support.reports import FAILING, FIXED, SOLVE_ERROR

# Real releases under nightly names. The padding bug is fixed in the first and the last, and back in the second.
GOOD, BROKEN, NEXT = ("3.2.0rc20250110", "3.1.0"), ("3.2.0rc20250120", "3.0.0"), ("3.15.0rc20261224", "3.14.0")
SWEEPING = {"TRIAGE_SWEEP": "true", "TRIAGE_SWEEP_FLIPS": "1"}


@pytest.fixture
def page():
    with nightly_page(dict([GOOD])) as page:
        yield page


@pytest.fixture
def direct(github, engine, page):
    return Direct(github, engine, triage_nightly_index=page.url, triage_sweep=True, triage_sweep_flips=1)


def swept(direct, **how):
    direct.settle()
    return sweep(direct.bot, sweep_target(direct.bot), direct.run, **how)


def is_on(nightly, issue):
    """Whether the comment's verdict rests on that nightly."""
    return nightly[0] in issue.reports[0].partition("**Build:**")[0].partition("<details")[0]


@pytest.fixture
def issues(direct, widget, page):
    """Two whose reproducer is fixed on the accepted nightly. A broken one has appeared, and is not swept yet."""
    issues = [widget.open(*FIXED) for _ in range(2)]
    assert not swept(direct).held
    page.add(*BROKEN)
    return issues


@pytest.mark.slow
@pytest.mark.parametrize("is_held", [False, True])
def test_every_event_stays_on_the_accepted_nightly(direct, widget, issues, is_held):
    first, second = issues
    if is_held:
        assert swept(direct).held
    for event, status in (
        (lambda: first.comment("Thanks", by="someone"), "reproducer-fixed"),
        (lambda: first.edit(FIXED[1] + "\nThanks."), "reproducer-fixed"),
        (lambda: first.comment("/retest"), "reproducer-fixed"),
        (lambda: first.comment(f"/retest {BROKEN[0]}"), "reproducer-fixed"),
        (lambda: first.comment("/triage version 3.0.0"), "reproducer-fixed"),
        (lambda: first.comment("/triage confirm"), "fixed"),
    ):
        event()
        direct.settle()
        assert (first.queue, direct.verdict(first).compiler) == ([status], GOOD[0])
    second.close()
    new = widget.open(*FIXED)
    direct.settle()
    assert (second.queue, new.queue) == (["fixed"], ["reproducer-fixed"])
    assert is_on(GOOD, new) and f"no sweep has accepted nightly {BROKEN[0]}" in new.reports[0]


@pytest.mark.slow
@pytest.mark.parametrize("is_released", [True, False])
def test_a_release_or_the_next_nightly_ends_the_wait(direct, widget, page, issues, is_released):
    assert swept(direct).held
    if not is_released:
        page.add(*NEXT)
    assert not swept(direct, release=is_released).held
    new = widget.open(*FIXED)
    direct.settle()
    assert is_on(BROKEN if is_released else NEXT, new) and "stands in" not in new.reports[0]


@pytest.mark.slow
def test_a_first_sweep_that_is_held_keeps_its_nightly_out(direct, widget, page):
    issues = [widget.open(*FIXED) for _ in range(2)]
    direct.settle()
    page.add(*BROKEN)
    assert swept(direct).held
    issues[0].comment("Thanks", by="someone")
    issues.append(widget.open(*FIXED))
    direct.settle()
    assert all(is_on(GOOD, issue) for issue in issues)


@pytest.mark.slow
def test_follow_ups_and_pull_request_checks_go_on_while_a_sweep_is_held(direct, widget, history, page):
    history.commit(holds=failing(SOLVE_ERROR))
    issue, _, _ = widget.open(*FAILING), widget.open(*FIXED), widget.open(*FIXED)
    swept(direct)
    page.add(*BROKEN)
    assert swept(direct).held
    direct.restart(triage_follow_ups=True)
    history.open_pull(f"Fixes acme/widget#{issue.number}").build(PASSING)
    direct.settle()
    direct.restart(triage_follow_ups=False)
    issue.comment("/reduce")
    direct.settle()
    assert is_on(GOOD, issue) and "fails on its base" in issue.reports[0] and "Reduced from" in issue.reports[0]


@pytest.mark.slow
def test_a_held_sweep_rewrites_no_comment_that_is_out_of_date_until_released(direct, github, widget, page):
    """The issues were closed while the bot was away, which confirms their fix."""
    page.wheels = {}
    page.add(*BROKEN)
    flipping = [widget.open(*FIXED) for _ in range(2)]
    direct.settle()
    page.add(*NEXT)
    direct.restart(triage_sweep=False)
    closed = widget.open(*FIXED)
    direct.settle()
    closed.close()
    github.outbox.clear()
    writes = github.writes
    assert swept(direct).held and github.writes == writes
    swept(direct, release=True)
    assert [issue.queue for issue in (closed, *flipping)] == [["fixed"], ["reproducer-fixed"], ["reproducer-fixed"]]
    assert not closed.replies


def test_where_the_accepted_nightly_is_gone_no_older_build_changes_a_verdict(direct, widget, page, tmp_path):
    page.add(*NEXT)
    issue = widget.open(*FAILING)
    swept(direct)
    page.wheels = {path.replace("1224", "1225"): wheel for path, wheel in page.wheels.items() if NEXT[0] in path}
    direct.restart(triage_cache_dir=tmp_path / "a new machine")
    [comment], downloads = issue.reports, list(page.downloads)
    issue.edit(FAILING[1] + "\nThanks.")
    new = widget.open(*FAILING)
    [reason] = perform_all(direct.bot, direct.take_tasks()).values()
    assert f"{NEXT[0]} is not on the nightly page" in reason and issue.reports == [comment]
    assert direct.verdict(new).compiler == "3.14.0" and page.downloads == downloads


@pytest.mark.slow
def test_a_release_is_of_the_held_nightly_and_not_of_one_that_came_since(direct, github, page, issues, command):
    assert swept(direct).held
    page.add(*NEXT)
    command("sweep", "--release", **github.environment() | SWEEPING | {"TRIAGE_NIGHTLY_INDEX": page.url})
    assert all(is_on(BROKEN, issue) for issue in issues)


@pytest.mark.slow
def test_the_command_line_posts_nothing_of_a_held_nightly(direct, github, widget, page, issues, command):
    assert swept(direct).held
    environment = github.environment() | SWEEPING | {"TRIAGE_NIGHTLY_INDEX": page.url}
    assert "is held" in command("run", "acme/widget#1", "--post", **environment).fault
    old = widget.open(*FIXED, announce=False)
    command("sweep", "--backlog", "acme/widget", "--post", **environment)
    assert is_on(GOOD, old) and is_on(GOOD, issues[0])


@pytest.mark.slow
def test_the_action_knows_the_accepted_nightly_from_its_cache_or_else_from_the_comment(runner, page):
    runner.settings |= SWEEPING | {"TRIAGE_NIGHTLY_INDEX": page.url}

    def opened():
        issue = runner.repository.open(*FIXED)
        runner.answer()
        return issue

    first, _ = opened(), opened()
    assert runner.run("schedule").fault is None
    page.add(*BROKEN)
    assert is_on(GOOD, opened())
    assert "changed at once" in runner.run("schedule").fault
    first.comment("/retest")
    runner.answer()
    assert is_on(GOOD, first)

    runner.history.unlink()
    first.comment("Thanks", by="someone")
    runner.answer()
    assert is_on(GOOD, first)
    assert "changed at once" in runner.run("schedule").fault and is_on(GOOD, opened())
    assert runner.run("workflow_dispatch", {}, "--release").fault is None and is_on(BROKEN, opened())
