"""What an issue's page shows."""

from dataclasses import asdict, replace

from bot.comment.wording import bisection_summary, reduction_summary
from bot.diagnosis.signatures import built_in_signatures
from bot.followups.findings import Findings
from bot.service.dashboard.bundle import has_bundle
from bot.service.dashboard.strip import release_strip
from bot.store.listings import Listings, Record
from bot.store.verdicts import Details

LOG_PREVIEW = 6000  # characters; the rest is a link away


def issue_page(listings: Listings, issue: Record, details: Details | None) -> Record:
    """`details` is None once they have been pruned."""
    signature = next((one for one in built_in_signatures() if one.id == issue["signature"]), None)
    return {
        "issue": issue,
        "hint": signature.hint if signature else "",
        "group_size": listings.group_size(issue["fingerprint"]) if issue["fingerprint"] else 0,
        "details": _details(issue, details) if details else None,
    }


def _details(issue: Record, details: Details) -> Record:
    findings, result = Findings.from_json(details.findings), details.result
    bisection, reduction, investigation = findings.bisection, findings.reduction, findings.investigation
    runs = zip(result["runs"], details.logs, strict=True)
    return {
        "error": result["error"] or details.failure_log.strip().partition("\n")[0],
        "reported_version": result["reported_version"],
        "related": [one | {"repository": one["repository"] or issue["repository"]} for one in result["related"]],
        "comment": result["comment"],
        "releases": release_strip(details, bisection),
        "bisection": bisection and bisection_summary(replace(bisection, compare_url=None)),
        "compare_url": bisection and bisection.compare_url,
        "reduction": reduction and {"summary": reduction_summary(reduction), "text": reduction.text[:LOG_PREVIEW]},
        "workarounds": [asdict(one) for one in investigation.workarounds] if investigation else [],
        "runs": [run | {"log": log[:LOG_PREVIEW], "log_is_cut": len(log) > LOG_PREVIEW} for run, log in runs],
        "bundle": {"compiler": details.compiler, "argv": details.command} if has_bundle(details) else None,
    }
