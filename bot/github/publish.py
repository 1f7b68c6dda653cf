"""Writing to the issue: the one comment, its labels, and short replies. Each write is safe to repeat."""

from dataclasses import replace

from bot.comment.markdown import render
from bot.comment.render import render_comment
from bot.followups.findings import Findings, labels_for
from bot.github.labels import apply_labels
from bot.github.memory import Memory, with_memo
from bot.github.records import compiler_of, save_verdict
from bot.github.task import Kind
from bot.github.thread import Order, reply_marker
from bot.github.visit import Visit
from bot.github_api.repository import CONFIG_PATH
from bot.status import Status
from bot.triage.result import Request, Triage

_MAX_FAULT = 300


def publish(
    visit: Visit, triage: Triage, request: Request, findings: Findings | None = None, asked: bool = False
) -> None:
    findings = findings or visit.findings(triage)
    save_verdict(visit, triage, findings, write_verdict(visit, triage, request, findings, asked))


def write_verdict(visit: Visit, triage: Triage, request: Request, findings: Findings, asked: bool = False) -> Memory:
    memory = _memory(visit, triage, request, findings)
    if asked or triage.status is not Status.NOT_APPLICABLE or visit.thread.reports:
        _write_comment(visit, with_memo(_text(visit, triage, findings), memory, findings))
        memory = replace(memory, labels=apply_labels(visit, list(labels_for(triage, findings, visit.config))))
    return memory


def reply(visit: Visit, key: str, text: str, order: Order | None = None) -> None:
    if not visit.thread.replies(key):
        body = f"{reply_marker(key, order, visit.task.comment_id)}\n{text.strip()}"
        visit.thread = visit.thread.with_comment(visit.repository.create_comment(visit.task.number, body))


def report_link(visit: Visit) -> str | None:
    return visit.thread.reports[0].get("html_url") if visit.thread.reports else None


def _memory(visit: Visit, triage: Triage, request: Request, findings: Findings) -> Memory:
    memory = replace(
        visit.memory or Memory(),
        subject=triage.subject,
        spec=request.compiler,
        flags=tuple(request.flags),
        wanted=(),
        digest=visit.digest,
    )
    if request.compiler != "nightly" or request.flags:
        return memory
    undone = {
        Kind.INVESTIGATE: triage.wants_investigation and not findings.investigation,
        Kind.BISECT: triage.wants_bisect and not findings.bisection,
    }
    wanted = tuple(kind for kind in undone if undone[kind])
    return replace(memory, baseline=triage.status, baseline_compiler=compiler_of(triage), wanted=wanted)


def _text(visit: Visit, triage: Triage, findings: Findings) -> str:
    text = render_comment(triage, findings)
    if visit.config_fault:
        note = render("replies/bad_config.md", path=CONFIG_PATH, fault=visit.config_fault[:_MAX_FAULT])
        return f"{text.rstrip()}\n\n{note}"
    return text


def _write_comment(visit: Visit, body: str) -> None:
    if not visit.thread.reports:
        visit.thread = visit.thread.with_comment(visit.repository.create_comment(visit.task.number, body))
    elif _normal((current := visit.thread.reports[0])["body"]) != _normal(body):
        visit.repository.edit_comment(current["id"], body)
        visit.thread = visit.thread.with_comment(current | {"body": body})


def _normal(body: str) -> str:
    return body.replace("\r\n", "\n").strip()
