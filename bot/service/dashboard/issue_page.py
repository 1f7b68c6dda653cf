"""What an issue's page shows. All of it was decided when the verdict was stored."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.comment.synopsis import BuildOutcome, Synopsis, as_note
from bot.comment.wording import bisection_summary, experiment_summary, pull_request_finding, reduction_summary
from bot.followups.findings import Bisection, Commit, Findings, RegressionTest
from bot.github.state import IssueState
from bot.model.attempt import Outcome
from bot.model.build import known_releases, parse_release
from bot.model.status import FAILING
from bot.service.dashboard.bundle import has_bundle
from bot.service.dashboard.first_release import stored_hint, stored_synopsis
from bot.service.dashboard.queues import advice_for, next_step_of
from bot.store.listings import Fields, Listings
from bot.store.verdicts import Details, Verdicts

PREVIEW = 6000  # characters of a log or of IR

NOT_TRIED = "not tried"


def found(findings: Findings, is_failing: bool) -> Fields:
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


def asked_for(state: IssueState) -> Fields:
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


def _the_commit(bisection: Bisection, commit: Commit) -> Fields:
    effect = "fixed" if bisection.first_good else "broke"
    return _commit(bisection, commit) | {"effect": effect, "only_moves_llvm": commit.only_moves_llvm}


def _commit(bisection: Bisection, commit: Commit) -> Fields:
    home = bisection.home
    return {
        "sha": commit.sha,
        "title": commit.title,
        "url": f"{home}/commit/{commit.sha}" if home else None,
        "pull_request": commit.pull_request,
        "pull_request_url": f"{home}/pull/{commit.pull_request}" if home and commit.pull_request else None,
    }


def _test(test: RegressionTest) -> Fields:
    return {
        "name": test.name,
        "folder": test.folder,
        "text": test.text[:PREVIEW],
        "text_is_cut": len(test.text) > PREVIEW,
        "fails_on": test.seen(Outcome.FAILS),
        "passes_on": test.seen(Outcome.PASSES),
    }


def release_strip(builds: Sequence[BuildOutcome]) -> list[Fields]:
    """Oldest first, with the releases that lie between those tried. Nothing is guessed about these."""
    tried = [(release, build) for build in builds if (release := parse_release(build.version))]
    gaps = {
        build.version: [release.version for release in known_releases() if low < release < high]
        for (low, build), (high, _) in pairwise(tried)
    }
    strip: list[Fields] = []
    for build in builds:
        strip.append({"version": build.version, "result": build.result.value, "says": build.says})
        strip += [{"version": one, "result": NOT_TRIED, "says": NOT_TRIED} for one in gaps.get(build.version, ())]
    return strip


def issue_page(listings: Listings, issue: Fields, details: Details | None) -> Fields:
    """`details` is None once they have been pruned."""
    synopsis = stored_synopsis(details) if details else None
    verdict = Verdicts(listings.engine).get(issue["repository"], issue["number"])
    asked = asked_for(IssueState.from_json(verdict.memory if verdict else {}))
    size, advice = (
        listings.group_size(issue["fingerprint"]) if issue["fingerprint"] else 0,
        advice_for(issue, asked["pull_requests"]),
    )
    return {
        "issue": issue,
        "advice": {"means": advice.means, "who": advice.who, "how": advice.how},
        "confirmed_by": issue["confirmed_by"],
        "next_step": next_step_of(advice, details.result.get("next_step") if details else None),
        "hint": stored_hint(verdict, details),
        "group_size": size,
        "others_in_group": max(0, size - (issue["state"] == "open")),
        **asked,
        "details": _details(listings, issue, details, synopsis) if details and synopsis else None,
    }


def _details(listings: Listings, issue: Fields, details: Details, synopsis: Synopsis) -> Fields:
    findings, result = Findings.from_json(details.findings), details.result
    titles = dict(enumerate(synopsis.related_titles))
    return {
        "heading": synopsis.heading,
        "measurement": synopsis.measurement,
        "tested": synopsis.tested,
        "error": synopsis.errors[0].text.removeprefix("error: ") if synopsis.errors else "",
        "errors": synopsis.errors,
        "loose_ends": synopsis.loose_ends,
        "untested": synopsis.untested,
        "cases": synopsis.cases,
        "notes": synopsis.notes,
        "asks": synopsis.asks,
        "component_reason": synopsis.component_reason,
        "component_is_guess": synopsis.component_is_guess,
        "reported_version": result["reported_version"],
        "related": [_related(listings, issue, one, titles.get(n, "")) for n, one in enumerate(result["related"])],
        "comment": result["comment"] if issue["has_comment"] else None,
        "releases": release_strip(synopsis.builds),
        **found(findings, issue["status"] in FAILING),
        "source": result.get("source"),
        "source_url": synopsis.source_url,
        "runs": [
            run | vars(summary) | {"log": log[:PREVIEW], "log_is_cut": len(log) > PREVIEW}
            for run, summary, log in zip(result["runs"], synopsis.runs, details.logs, strict=True)
        ],
        "bundle": {"compiler": details.compiler, "argv": details.command} if has_bundle(details) else None,
    }


def _related(listings: Listings, issue: Fields, related: Fields, title: str) -> Fields:
    repository = related["repository"] or issue["repository"]
    if here := listings.issue(repository, related["number"]):
        return related | {"repository": repository, "title": here["title"], "state": here["state"], "has_page": True}
    # Another repository may have turned private since.
    return related | {"repository": repository, "title": title * (repository == issue["repository"]), "has_page": False}
