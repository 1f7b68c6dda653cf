"""What was learned after the verdict, and what people asked for, as an issue's page shows it."""

from dataclasses import replace

from bot.comment.pull_requests import pull_request_finding
from bot.comment.synopsis import as_note
from bot.comment.wording import bisection_summary, experiment_summary, reduction_summary
from bot.followups.findings import Bisection, Commit, Findings, RegressionTest, Result
from bot.github.state import IssueState
from bot.store.listings import Record

PREVIEW = 6000  # characters of a log or of IR


def found(findings: Findings, is_failing: bool) -> Record:
    """A way around a failure is no use once it is gone."""
    bisection, reduction = findings.bisection, findings.reduction
    investigation = findings.investigation if is_failing else None
    return {
        # The summary would have Markdown for a commit or a link, which have keys of their own.
        "bisection": bisection and bisection_summary(_without_links(bisection)),
        "compare_url": bisection and bisection.compare_url,
        "commit": _the_commit(bisection, bisection.commit) if bisection and bisection.commit else None,
        "no_commit_because": bisection.blurred_by if bisection else "",
        "suspects": [_commit(bisection, one) for one in bisection.suspects] if bisection else [],
        "reduction": reduction and {"summary": reduction_summary(reduction), "text": reduction.text[:PREVIEW]},
        "workarounds": investigation.workarounds if investigation else (),
        "test": findings.regression_test and _test(findings.regression_test),
    }


def asked_for(state: IssueState) -> Record:
    """These are kept with the verdict, so they outlast the pruning of its details."""
    return {
        "corrections": [vars(one) | {"value": one.value[:PREVIEW]} for one in state.corrections],
        "experiments": [vars(one) | {"says": as_note(experiment_summary(one))} for one in state.experiments],
        "pull_requests": [vars(one) | {"says": as_note(pull_request_finding(one))} for one in state.pull_requests],
    }


def _without_links(bisection: Bisection) -> Bisection:
    return replace(
        bisection, compare_url=None, commit=None, narrowed_to=None if bisection.commit else bisection.narrowed_to
    )


def _the_commit(bisection: Bisection, commit: Commit) -> Record:
    effect = "fixed" if bisection.first_good else "broke"
    return _commit(bisection, commit) | {"effect": effect, "only_moves_llvm": commit.only_moves_llvm}


def _commit(bisection: Bisection, commit: Commit) -> Record:
    home = bisection.home
    return {
        "sha": commit.sha,
        "title": commit.title,
        "url": f"{home}/commit/{commit.sha}" if home else None,
        "pull_request": commit.pull_request,
        "pull_request_url": f"{home}/pull/{commit.pull_request}" if home and commit.pull_request else None,
    }


def _test(test: RegressionTest) -> Record:
    return {
        "name": test.name,
        "folder": test.folder,
        "text": test.text[:PREVIEW],
        "text_is_cut": len(test.text) > PREVIEW,
        "fails_on": test.seen(Result.FAILS),
        "passes_on": test.seen(Result.COMPILES),
    }
