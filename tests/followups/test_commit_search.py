import json

import pytest

from bot.comment.bisection_wording import bisection_summary
from bot.followups.bisection import bisect
from bot.followups.findings import Commit
from bot.github_api import upstream as upstream_history
from bot.triage.workbench import Workbench
from tests.support.builds import PASSING, failing
from tests.support.compiling import ROOT, report, triaged
from tests.support.direct import settings_for
from tests.support.reports import FIXED, PADDING_ERROR, PADDING_IR

SITOFP = ROOT / "examples" / "sitofp.md"


def bisected(command, github, first, last):
    ran = command("bisect", SITOFP, "--from", first.sha[:8], "--to", last.sha, "--json", **github.environment())
    return ran.fault or json.loads(ran.stdout)


@pytest.mark.slow
def test_the_fixing_and_the_breaking_commit_among_16_of_real_wheels(command, github, history):
    history.released("3.0.0")
    wheels = ["3.0.0"] * 9 + ["3.1.0"] * 7 + ["3.1.0"] * 3 + ["3.0.0"] * 12
    commits = [
        history.commit(f"Change {n} for @all (#{100 + n})", holds=None if n in (6, 23) else w)
        for n, w in enumerate(wheels)
    ]

    found = bisected(command, github, commits[0], commits[15])
    assert (found["commit"], found["first_good"], found["first_bad"]) == (commits[9].sha, commits[9].sha, None)
    assert len(history.downloads) <= 7
    assert (
        "`Change 9 for @all (#109)`" in found["comment"]
        and "redirect.github.com/iree-org/iree/pull/109" in found["comment"]
    )

    history.downloads.clear()
    found = bisected(command, github, commits[15], commits[30])
    assert (found["commit"], found["first_good"], found["first_bad"]) == (commits[19].sha, None, commits[19].sha)
    assert len(history.downloads) <= 7 - 1  # one end was at hand


def test_a_missing_artifact_at_the_boundary_gives_the_range_and_no_commit(command, github, history):
    commits = [history.commit(holds=None if n == 9 else failing() if n < 9 else PASSING) for n in range(16)]
    found = bisected(command, github, commits[15], commits[0])  # the ends may come in either order
    range_ = found["bisection"]["before"], found["bisection"]["skipped"], found["first_good"]
    assert found["commit"] is None and range_ == (commits[8].sha, [commits[9].sha], commits[10].sha)
    assert f"{commits[8].sha}...{commits[10].sha}" in found["comment"] and "is missing" in found["comment"]


def test_a_commit_that_is_broken_for_another_reason_is_never_named(command, github, history):
    wheels = [PASSING] * 4 + [failing("'func.func' op is something else")] + [PASSING] * 2 + [failing()] * 2
    commits = [history.commit(holds=wheel) for wheel in wheels]
    assert bisected(command, github, commits[0], commits[-1])["commit"] == commits[7].sha


def test_ends_that_agree_or_cannot_be_had_are_an_error(command, github, history):
    commits = [history.commit(holds=wheel) for wheel in (PASSING, PASSING, None)]
    assert "both compile it" in bisected(command, github, commits[0], commits[1])
    assert "is missing" in bisected(command, github, commits[0], commits[2])


def test_only_first_parents_are_tried_and_a_move_of_llvm_is_said(command, github, history):
    start = history.commit(holds=failing())
    side = history.commit("On a branch", parents=(start.sha,))
    merge = history.commit("Integrate LLVM", ["third_party/llvm-project"], holds=PASSING)
    merge.parents += (side.sha,)
    found = bisected(command, github, start, history.commit(holds=PASSING))
    assert found["commit"] == merge.sha and "it only moves LLVM" in found["comment"]
    assert not Commit("", "", ("third_party/llvm-project", "compiler/a.cpp")).only_moves_llvm


@pytest.mark.slow
def test_the_newest_commits_are_found_past_hundreds_that_have_expired(github, history, engine):
    history.released("3.0.0")
    commits = [history.commit(holds=None if n < 200 else failing() if n < 250 else PASSING) for n in range(300)]
    history.released("3.1.0")
    with Workbench(settings_for(github), engine) as bench:
        found = bisect(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0")), bench)
    assert (found.before, found.first_good, found.commit.sha) == ("3.0.0", "3.1.0", commits[250].sha)
    assert "first in 3.1.0" in bisection_summary(found) and not found.suspects


def test_a_range_that_was_cut_short_names_no_commit(command, github, history, monkeypatch):
    monkeypatch.setattr(upstream_history, "MAX_COMMITS", 3)
    commits = [history.commit(holds=failing() if n < 5 else PASSING) for n in range(6)]
    found = bisected(command, github, commits[0], commits[-1])
    assert found["commit"] is None and "the newest 2 commits of the range were not listed" in found["comment"]
    assert found["bisection"]["unlisted"] == 2


@pytest.mark.slow
def test_the_unasked_bisection_and_the_command_go_down_to_the_commit(direct, history, widget):
    history.released("3.0.0")
    commits = [history.commit(f"Change {n}", holds=failing() if n < 3 else PASSING) for n in range(5)]
    history.released("3.1.0")
    direct.restart(triage_follow_ups=True)
    issue = widget.open(*FIXED)
    direct.settle()
    assert "is fixed in 3.1.0" in issue.reports[0] and "`Change 3`" in issue.reports[0] and not issue.replies
    labels = list(issue.labels)
    issue.comment(f"/bisect {commits[0].sha[:7]} 3.1.0\n/bisect 3.0.0\n/bisect 3.0.0 ../build")
    direct.settle()
    answers = " ".join(issue.replies)
    assert "`Change 3`" in answers and "It takes two builds" in answers and "only from the command line" in answers
    assert issue.labels == labels
