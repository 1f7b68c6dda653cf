"""The comment."""

from collections.abc import Sequence

from bot.comment import history, proof, regression_test, runs, wording
from bot.comment.first_screen import fitted
from bot.comment.markdown import render
from bot.comment.next_step import MAX_ASKS, next_step, request_for_asks
from bot.comment.pull_requests import pull_request_line
from bot.comment.run_it_yourself import run_it_yourself
from bot.comment.wording import headline
from bot.diagnosis.failure import Kind
from bot.followups.experiment import Experiment
from bot.followups.findings import Findings
from bot.followups.pull_request_finding import PullRequestCheck
from bot.issue.issue import BOT_MARKER
from bot.triage.case import describe_run
from bot.triage.result import Triage

MAX_COMMENT = 48_000  # GitHub's limit, less room for the experiments and the hidden memo, with its corrections

_FOOTER = "\n<sub>`/retest"
_EXPERIMENTS, _END = f"{BOT_MARKER}:experiments -->", f"{BOT_MARKER}:end -->"


def render_comment(triage: Triage, findings: Findings | None = None) -> str:
    """The same for the same results, so that a retest which changes nothing writes nothing."""
    case = triage.case
    then = case.witness.run.failure if case and case.witness else next(iter(triage.reported), None)
    values = {
        "triage": triage,
        "case": case,
        "then": then,
        "findings": (findings or Findings()).as_shown_for(triage),
        "shown": wording.failure_shown(triage),
        "say": wording,
        "history": history,
        "runs": runs,
        "lit": regression_test,
        "proof": proof,
        "next_step": next_step,
        "request_for_asks": request_for_asks,
        "MAX_ASKS": MAX_ASKS,
        "run_it_yourself": run_it_yourself,
        "Kind": Kind,
        "describe_run": describe_run,
    }
    # Blocks of IR and output shrink until it fits; with no room at all, the folded parts go.
    for room in (16_000, 6_000, 1_000, 0):
        comment = f"{BOT_MARKER} -->\n" + fitted(render("comment.md.j2", room=room, **values))
        if len(comment) <= MAX_COMMENT:
            return comment
    return f"{BOT_MARKER} -->\n### {headline(triage, findings)}\n"


def with_experiments(
    comment: str,
    experiments: Sequence[Experiment],
    under_way: Sequence[str] = (),
    pull_requests: Sequence[PullRequestCheck] = (),
) -> str:
    """The comment with these lists above its last line. The rest stays as it is, so no new verdict can slip in."""
    text, found, footer = comment.rpartition(_FOOTER) if _FOOTER in comment else (comment, "", "")
    # Quoted text could hold the markers, but never as the last thing above the footer.
    if text.rstrip().endswith(f"\n{_END}"):
        text = text.rpartition(f"\n{_EXPERIMENTS}")[0]
    if experiments or under_way or pull_requests:
        lines = list(map(pull_request_line, pull_requests))
        fold = render(
            "comment/asked.md.j2", experiments=experiments, under_way=under_way, pull_requests=lines, say=wording
        )
        text += f"\n{_EXPERIMENTS}\n{fold}{_END}\n"
    return text + found + footer
