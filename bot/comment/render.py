"""A triage as the comment, and as JSON."""

from dataclasses import asdict
from typing import Any

from bot.builds.build_names import in_words
from bot.comment import bisection_wording, exports, failure_wording, lit_wording, reduction_wording, runs, wording
from bot.comment.markdown import fitted, render
from bot.comment.next_step import MAX_ASKS, next_step, request_for_asks
from bot.comment.queues import step_in_queue, with_step_in_queue
from bot.comment.script import run_it_yourself
from bot.comment.wording import headline
from bot.diagnosis.failure import Kind
from bot.followups.findings import Findings, labels_for
from bot.model.status import Status
from bot.model.triage import Triage
from bot.report.issue import BOT_MARKER
from bot.repository_config import RepositoryConfig

MAX_COMMENT = 48_000  # GitHub's limit, less room for the experiments and the hidden memo, with its corrections


def render_comment(triage: Triage, findings: Findings | None = None, config: RepositoryConfig | None = None) -> str:
    """The bot's comment. It is the same for the same results, so a retest that changes nothing writes nothing."""
    values = template_values(triage, findings) | {"links": (config or RepositoryConfig()).links}
    # Blocks of IR and output shrink until it fits; with no room at all, the folded parts go.
    for room in (16_000, 6_000, 1_000, 0):
        comment = f"{BOT_MARKER} -->\n" + fitted(render("comment.md.j2", room=room, **values))
        if len(comment) <= MAX_COMMENT:
            step = next_step(triage, findings or Findings())
            return with_step_in_queue(comment, step, triage.status, _queue(triage))
    return f"{BOT_MARKER} -->\n### {headline(triage, findings)}\n"


def template_values(triage: Triage, findings: Findings | None) -> dict[str, object]:
    """What the comment's templates may use."""
    case = triage.case
    then = case.failing_control.run.failure if case and case.failing_control else next(iter(triage.reported), None)
    return {
        "triage": triage,
        "case": case,
        "related": triage.related,
        "repository": triage.issue.repository,
        "then": then,
        "findings": (findings or Findings()).as_shown_for(triage),
        "shown": failure_wording.failure_shown(triage),
        "say": wording,
        "failures": failure_wording,
        "lit": lit_wording,
        "in_words": in_words,
        "bisected": bisection_wording,
        "reduced": reduction_wording,
        "runs": runs,
        "exports": exports,
        "next_step": next_step,
        "request_for_asks": request_for_asks,
        "MAX_ASKS": MAX_ASKS,
        "run_it_yourself": run_it_yourself,
        "Kind": Kind,
    }


def as_json(triage: Triage, findings: Findings | None = None, config: RepositoryConfig | None = None) -> dict[str, Any]:
    findings = findings or Findings()
    bisection, step = findings.bisection, step_in_queue(next_step(triage, findings), triage.status, _queue(triage))
    return {
        "status": triage.status.value,
        "queue": _queue(triage).value,
        "confirmed_by": triage.confirmed_by,
        "next_step": {"who": step.who and step.who.value, "text": step.text},
        "symptom": triage.symptom.value if triage.symptom else None,
        "compiler": triage.compiler,
        "reported_version": triage.reported_release.version if triage.reported_release else None,
        "error": triage.error,
        "fingerprint": triage.fingerprint,
        "signature": triage.signature.id if triage.signature else None,
        "component": triage.component.name if triage.component else None,
        "source": asdict(triage.source) | {"owners": list(triage.source.owners)} if triage.source else None,
        "related": [
            {
                "number": other.number,
                "relation": other.relation,
                "repository": other.repository or None,
                "state": other.state,
                "reason": str(other.reason),
            }
            for other in triage.related
        ],
        "labels": list(labels_for(triage, findings, config or RepositoryConfig())),
        "comment": render_comment(triage, findings, config),
        "runs": [
            {
                "compiler": run.build.version,
                "step": run.step.value,
                "argv": list(run.argv),
                "outcome": run.ending,
                "device": asdict(run.device) if run.device else None,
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


def _queue(triage: Triage) -> Status:
    return Status(triage.issue.chosen_queue or triage.status)
