"""What an issue's page shows. All of it was decided when the verdict was stored."""

from dataclasses import replace

from bot.comment.synopsis import Synopsis
from bot.comment.wording import bisection_summary, reduction_summary
from bot.followups.findings import Findings
from bot.service.dashboard.bundle import has_bundle
from bot.service.dashboard.first_release import stored_synopsis
from bot.service.dashboard.queues import advice_for
from bot.service.dashboard.strip import release_strip
from bot.status import FAILING
from bot.store.listings import Listings, Record
from bot.store.verdicts import Details

LOG_PREVIEW = 6000  # characters; the rest is a link away


def issue_page(listings: Listings, issue: Record, details: Details | None) -> Record:
    """`details` is None once they have been pruned."""
    synopsis = stored_synopsis(details) if details else None
    size, advice = listings.group_size(issue["fingerprint"]) if issue["fingerprint"] else 0, advice_for(issue)
    return {
        "issue": issue,
        "advice": {"means": advice.means, "who": advice.who, "how": advice.how},
        "hint": synopsis.hint if synopsis else "",
        "group_size": size,
        "others_in_group": max(0, size - (issue["state"] == "open")),
        "details": _details(listings, issue, details, synopsis) if details and synopsis else None,
    }


def _details(listings: Listings, issue: Record, details: Details, synopsis: Synopsis) -> Record:
    findings, result = Findings.from_json(details.findings), details.result
    bisection, reduction = findings.bisection, findings.reduction
    investigation = findings.investigation if issue["status"] in FAILING else None
    titles = dict(enumerate(synopsis.related_titles))
    return {
        "heading": synopsis.heading,
        "error": synopsis.errors[0].text.removeprefix("error: ") if synopsis.errors else "",
        "errors": synopsis.errors,
        "loose_ends": synopsis.loose_ends,
        "untested": synopsis.untested,
        "cases": synopsis.cases,
        "notes": synopsis.notes,
        "asks": synopsis.asks,
        "component_reason": synopsis.component_reason,
        "reported_version": result["reported_version"],
        "related": [_related(listings, issue, one, titles.get(n, "")) for n, one in enumerate(result["related"])],
        "comment": result["comment"] if issue["has_comment"] else None,
        "releases": release_strip(synopsis.builds),
        "bisection": bisection and bisection_summary(replace(bisection, compare_url=None)),
        "compare_url": bisection and bisection.compare_url,
        "reduction": reduction and {"summary": reduction_summary(reduction), "text": reduction.text[:LOG_PREVIEW]},
        "workarounds": investigation.workarounds if investigation else (),
        "runs": [
            run | vars(summary) | {"log": log[:LOG_PREVIEW], "log_is_cut": len(log) > LOG_PREVIEW}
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
