"""What an issue's page shows. All of it was decided when the verdict was stored."""

from bot.comment.synopsis import Synopsis
from bot.followups.findings import Findings
from bot.github.state import IssueState
from bot.service.dashboard.bundle import has_bundle
from bot.service.dashboard.findings import PREVIEW, asked_for, found
from bot.service.dashboard.first_release import stored_hint, stored_synopsis
from bot.service.dashboard.queues import advice_for, next_step_of
from bot.service.dashboard.strip import release_strip
from bot.status import FAILING
from bot.store.listings import Listings, Record
from bot.store.verdicts import Details, Verdicts


def issue_page(listings: Listings, issue: Record, details: Details | None) -> Record:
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


def _details(listings: Listings, issue: Record, details: Details, synopsis: Synopsis) -> Record:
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


def _related(listings: Listings, issue: Record, related: Record, title: str) -> Record:
    repository = related["repository"] or issue["repository"]
    if here := listings.issue(repository, related["number"]):
        return related | {"repository": repository, "title": here["title"], "state": here["state"], "has_page": True}
    # Another repository may have turned private since.
    return related | {"repository": repository, "title": title * (repository == issue["repository"]), "has_page": False}
