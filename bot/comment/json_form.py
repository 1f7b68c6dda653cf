"""A triage as `--json` prints it, and as it is stored."""

from dataclasses import asdict
from typing import Any

from bot.comment.next_step import next_step
from bot.comment.render import render_comment
from bot.followups.findings import Findings, labels_for
from bot.repository_config import RepositoryConfig
from bot.triage.result import Triage, compiler_of


def as_json(triage: Triage, findings: Findings | None = None, config: RepositoryConfig | None = None) -> dict[str, Any]:
    findings = findings or Findings()
    bisection, step = findings.bisection, next_step(triage, findings)
    return {
        "status": triage.status.value,
        "confirmed_by": triage.confirmed_by,
        "next_step": {"who": step.who and step.who.value, "text": step.text},
        "symptom": triage.symptom.value if triage.symptom else None,
        "compiler": compiler_of(triage),
        "reported_version": triage.reported_release.version if triage.reported_release else None,
        "error": triage.error,
        "fingerprint": triage.fingerprint,
        "signature": triage.signature.id if triage.signature else None,
        "component": triage.component.name if triage.component else None,
        "source": asdict(triage.source) | {"owners": list(triage.source.owners)} if triage.source else None,
        "related": [
            {
                "number": r.number,
                "relation": r.relation,
                "repository": r.repository or None,
                "state": r.state,
                "reason": str(r.reason),
            }
            for r in triage.related
        ],
        "labels": list(labels_for(triage, findings, config or RepositoryConfig())),
        "comment": render_comment(triage, findings),
        "runs": [
            {
                "compiler": run.release.version,
                "step": run.step.value,
                "argv": list(run.argv),
                "outcome": run.outcome.value,
                "seconds": round(run.seconds, 3),
            }
            for run in triage.runs
        ],
        "number": triage.issue.number,
        "cases": [{"input": case.reproducer.input.safe_name, "status": case.status.value} for case in triage.cases],
        "loose_ends": list(map(str, triage.loose_ends)),
        "first_good": bisection.first_good if bisection else None,
        "first_bad": bisection.first_bad if bisection else None,
        "commit": bisection.commit.sha if bisection and bisection.commit else None,
        "bisection": asdict(bisection) if bisection else None,
        "investigation": asdict(findings.investigation) if findings.investigation else None,
        "regression_test": asdict(findings.regression_test) if findings.regression_test else None,
    }
